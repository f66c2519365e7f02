"""A lock as it is stored."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
import yaml

from lessonbake.layout import CONTENT
from lessonbake.locks import columns
from lessonbake.problems import Problem
from lessonbake.read.lock_version import VERSION_LINE
from lessonbake.read.text_files import Unreadable, read_text

VERSION = 2

_DEEPEST = 10
_HEADER = "# lessonbake lock: the figures that this page last published. Only `lessonbake accept` should write it.\n"
_CONFLICT = re.compile(r"^(?:<{7}|={7}|>{7})(?: |$)", re.MULTILINE)


class LockedChart(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    labels: list[str] = []  # only in format 1, in place of `words`
    words: dict[str, list[str]] = {}  # by where they stand
    typed: list[str] = []  # those of them that stood in the page's code
    series: dict[str, dict[str, Annotated[str, msgspec.Meta(pattern=columns.PATTERN)]]] = {}


class LockedProgram(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """One with no `id` is known by its first line and a digest of its code."""

    id: str = ""
    starts: str = ""
    code: str = ""
    quotes: dict[str, str | list[str]] = {}  # a list where one expression has other values after other blocks
    output: str = ""
    charts: list[LockedChart] = []


class LockedSweep(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A table of figures by settings, as a digest of each row and each column. Each field has spaces between."""

    controls: list[str]  # each its name, "in", and its values
    settings: Annotated[str, msgspec.Meta(pattern=r"^(?:\w+(?:/-?\d+\.\d+)?(?: |$))+$")]  # after "/", its charts' check
    figures: str


class Lock(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    version: Annotated[int, msgspec.Meta(ge=1)]
    quotes: dict[str, str | list[str]] = {}  # those that name their programs
    programs: list[LockedProgram] = []
    sweeps: list[LockedSweep] = []


class UnusableLock(Exception):
    def __init__(self, problem: Problem, must_stay: bool = False) -> None:
        """It `must_stay` if it may be sound, for some other program."""
        super().__init__(problem.message)
        self.problem, self.must_stay = problem, must_stay


def is_ours(path: Path) -> bool:
    """Other tools have `.lock` files too."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return b"# lessonbake lock" in file.read(1000)
    return False


def read_lock(content: Path, path: str) -> Lock | None:
    """None if there is none. Raises UnusableLock."""
    file = f"{CONTENT}/{path}"

    def damaged(line: int, how: str) -> UnusableLock:
        advice = "Restore it from version control; or read the page, and run `lessonbake accept` to write it anew."
        return UnusableLock(Problem(file, line, f"this lock is damaged: {how}", advice))

    if not os.path.exists(content / path):
        return None
    try:
        text = read_text(content / path)
    except Unreadable as error:
        raise damaged(error.line, f"it {error.message}") from None
    if (version := VERSION_LINE.search(text)) and int(version[1]) > VERSION:
        message = f"this lock is in format {version[1]}, from a newer lessonbake; this one reads format {VERSION}"
        line = text.count("\n", 0, version.start()) + 1
        raise UnusableLock(Problem(file, line, message, "Upgrade lessonbake."), must_stay=True)
    if not (version or is_ours(content / path) or _HEADER.startswith(text.strip())):  # uv.lock, beside uv.md
        advice = "Rename the page, or move this file. If it is only what is left of a lock, delete it."
        raise UnusableLock(Problem(file, 1, "this file is where a page's lock goes, but is not one", advice), True)
    if conflict := _CONFLICT.search(text):
        raise damaged(text.count("\n", 0, conflict.start()) + 1, "a merge left its conflict markers in it")
    try:
        if line := _line_of_excess(text):
            raise damaged(line, "it has an alias, or nests deeper than a lock does")
        return msgspec.convert(yaml.load(text, yaml.CBaseLoader), Lock, strict=False)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise damaged(text.count("\n", 0, mark.index if mark else 0) + 1, "it is not valid YAML") from None
    except msgspec.ValidationError as error:
        raise damaged(1, re.sub(r" matching regex .*( - at)", r" of a chart's values\1", str(error))) from None


def _line_of_excess(text: str) -> int:
    """Or 0. Aliases can multiply a small file without bound, and libyaml's loader recurses in C."""
    depth = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST or isinstance(event, yaml.AliasEvent):
            return text.count("\n", 0, event.start_mark.index if event.start_mark else 0) + 1
    return 0


def as_text(lock: Lock) -> str:
    return _HEADER + yaml.dump(
        msgspec.to_builtins(lock), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9
    )


class _Dumper(yaml.SafeDumper):
    """Printed text goes line by line, as a diff needs it."""

    def represent_text(self, text: str) -> yaml.Node:
        breaks_oddly = re.search("[\x85\u2028\u2029]", text)  # YAML would read these as line ends
        return self.represent_scalar(
            "tag:yaml.org,2002:str", text, '"' if breaks_oddly else "|" if "\n" in text else None
        )


_Dumper.add_representer(str, _Dumper.represent_text)
