"""What a command prints: problems as a compiler shows them, a summary, or both as JSON."""

import functools
import json
import re
import unicodedata
from pathlib import Path

import click

from lessonbake.build import Outcome
from lessonbake.problems import Problem

_WIDEST_LINE = 110
_COLOURS = {"error": "red", "warning": "yellow"}


def print_for_people(project: Path, outcome: Outcome, seconds: float) -> None:
    for problem in outcome.problems:
        click.echo(_described(problem, project), err=True)
    if outcome.errors:
        click.secho(f"{_count(outcome.errors, 'error')}. site/ was left as it was.", bold=True, err=True)
    else:
        ran = f", running {_count(outcome.programs_run, 'program')}," if outcome.programs_run else ""
        click.echo(f"Built {_count(outcome.pages, 'page')} into site/{ran} in {seconds:.1f} s.")


def print_json(outcome: Outcome) -> None:
    problems = [
        {"file": problem.file, "line": problem.line, "severity": problem.severity, "message": problem.whole_message}
        for problem in outcome.problems
    ]
    counts = {"pages": outcome.pages, "programs_run": outcome.programs_run, "programs_cached": 0}
    click.echo(json.dumps({**counts, "problems": problems}, indent=2))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _described(problem: Problem, project: Path) -> str:
    colour, margin = _COLOURS[problem.severity], " " * (len(str(problem.line)) + 2)
    severity = click.style(f"{problem.severity}:", fg=colour, bold=True)
    lines = [f"{click.style(f'{problem.file}:{problem.line}:', bold=True)} {severity} {_printable(problem.message)}"]
    source = _lines_of(project / problem.file)[problem.line - 1 : problem.line]
    if source and source[0].strip():
        shown, underline = _excerpt(_printable(source[0]), _printable(problem.mark.partition("\n")[0]))
        lines.append(f"  {problem.line} | {shown}")
        if underline:
            lines.append(f"{margin} | {click.style(underline, fg=colour, bold=True)}")
    lines += [f"{margin} = {_printable(detail)}" for detail in problem.details]
    if problem.advice:
        lines.append(f"{margin} {click.style('help:', fg='cyan')} {_printable(problem.advice)}")
    return "\n".join(lines) + "\n"


@functools.cache
def _lines_of(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError:  # a problem with a folder, or with a file that cannot be read
        return []


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text)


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
