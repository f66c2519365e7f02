"""One problem, as a compiler shows it or as GitHub Actions annotates it."""

import functools
import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import click

from lessonbake.problems import Problem
from lessonbake.signatures import Signature, signature

_WIDEST_LINE = 110
_MOST_READ = 10_000_000  # characters; the problem may be that the file is huge
_COLOURS = {"error": "red", "warning": "yellow"}


def annotation(problem: Problem, project: Path) -> str:
    """A workflow command. GitHub wants the file's path from the top of the repository."""

    def escaped(text: str, special: str) -> str:
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", text)

    file = Path(os.path.relpath(project / problem.file, os.path.realpath(os.environ.get("GITHUB_WORKSPACE", "."))))
    place = f"file={escaped(file.as_posix(), ':,')},line={problem.line}"
    return f"::{problem.severity} {place}::{escaped(problem.whole_message, '')}"


def described(problem: Problem, project: Path, label: str | None = None) -> str:
    colour, margin = _COLOURS[problem.severity], " " * (len(str(problem.line)) + 2)
    severity = click.style(f"{label or problem.severity}:", fg=colour, bold=True)
    place = click.style(f"{printable(problem.file)}:{problem.line}:", bold=True)
    lines = [f"{place} {severity} {printable(problem.message)}"]
    file = project / problem.file
    source = _lines_of(file, signature(str(file), follow_links=True))[problem.line - 1 : problem.line]
    if source and source[0].strip():
        shown, underline = _excerpt(printable(source[0]).rstrip(), printable(problem.mark.partition("\n")[0]))
        lines.append(f"  {problem.line} | {shown}")
        if underline:
            lines.append(f"{margin} | {click.style(underline, fg=colour, bold=True)}")
    for detail in map(printable, problem.details):
        colour = {"- ": "red", "+ ": "green"}.get(detail[:2], "")
        lines.append(f"{margin} {click.style(detail, fg=colour) if colour else f'= {detail}'}")
    if problem.advice:
        lines.append(f"{margin} {click.style('help:', fg='cyan')} {printable(problem.advice)}")
    return "\n".join(lines) + "\n"


@functools.lru_cache(maxsize=1)
def _lines_of(file: Path, _: Signature) -> list[str]:
    with suppress(OSError):
        if file.is_file():
            with file.open(encoding="utf-8-sig", errors="replace") as text:
                return text.read(_MOST_READ).split("\n")
    return []


def printable(text: str) -> str:
    """Later lines are marked, so that none of an author's text can pass for a line of ours, or a CI command."""
    text = text.encode(errors="backslashreplace").decode()
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text).replace("\n", "\n    | ")


def _excerpt(line: str, mark: str) -> tuple[str, str]:
    """The line, cut around the mark if it is long, and carets to go under the mark."""
    found = mark and (re.search(rf"(?<!\w){re.escape(mark)}(?!\w)", line) or re.search(re.escape(mark), line))
    start = found.start() if found else 0
    cut = max(0, min(start - _WIDEST_LINE // 3, len(line) - _WIDEST_LINE))
    lead, shown = "…" if cut else "", line[cut : cut + _WIDEST_LINE]
    underline = " " * _width(lead + line[cut:start]) + "^" * _width(shown[start - cut :][: len(mark)]) if found else ""
    return lead + shown + ("…" if cut + _WIDEST_LINE < len(line) else ""), underline


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
