"""A lock as it is stored."""

import posixpath
import re
from pathlib import Path
from typing import Annotated

import msgspec
import yaml

from lessonbake.layout import CONTENT
from lessonbake.locks import columns
from lessonbake.problems import Problem

VERSION = 1
SUFFIX = ".lock"

_HEADER = "# lessonbake lock: the figures that this page last published. Only `lessonbake accept` should write it.\n"
_VERSION_LINE = re.compile(r"""^version: *['"]?(\d{1,9})\b""", re.MULTILINE)
_CONFLICT = re.compile(r"^(?:<{7}|={7}|>{7})(?: |$)", re.MULTILINE)


class LockedChart(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    labels: list[str] = []
    series: dict[str, dict[str, Annotated[str, msgspec.Meta(pattern=columns.PATTERN)]]] = {}


class LockedProgram(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """One with no `id` is known by its first line and a digest of its code."""

    id: str = ""
    starts: str = ""
    code: str = ""
    quotes: dict[str, str | list[str]] = {}  # a list where one expression has other values after other blocks
    output: str = ""
    charts: list[LockedChart] = []


class Lock(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    version: int
    quotes: dict[str, str | list[str]] = {}  # those that name their programs
    programs: list[LockedProgram] = []


class UnusableLock(Exception):
    def __init__(self, problem: Problem, is_newer: bool = False) -> None:
        super().__init__(problem.message)
        self.problem, self.is_newer = problem, is_newer


def lock_path(page_path: str) -> str:
    return posixpath.splitext(page_path)[0] + SUFFIX


def is_ours(path: Path) -> bool:
    """Other tools have `.lock` files too."""
    try:
        with path.open("rb") as file:
            return b"# lessonbake lock" in file.read(1000)
    except OSError:
        return False


def read_lock(content: Path, path: str) -> Lock | None:
    """None if there is none. Raises UnusableLock."""
    file = f"{CONTENT}/{path}"

    def damaged(line: int, how: str) -> UnusableLock:
        advice = "Restore it from version control; or read the page, and run `lessonbake accept` to write it anew."
        return UnusableLock(Problem(file, line, f"this lock is damaged: {how}", advice))

    try:
        text = (content / path).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise damaged(1, f"it cannot be read ({error.strerror})") from None
    except UnicodeDecodeError:
        raise damaged(1, "it is not UTF-8 text") from None
    if (version := _VERSION_LINE.search(text)) and int(version[1]) > VERSION:
        message = f"this lock is in format {version[1]}, from a newer lessonbake; this one reads format {VERSION}"
        line = text.count("\n", 0, version.start()) + 1
        raise UnusableLock(Problem(file, line, message, "Upgrade lessonbake."), is_newer=True)
    if conflict := _CONFLICT.search(text):
        raise damaged(text.count("\n", 0, conflict.start()) + 1, "a merge left its conflict markers in it")
    try:
        return msgspec.convert(yaml.load(text, yaml.CBaseLoader), Lock, strict=False)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise damaged(mark.line + 1 if mark else 1, "it is not valid YAML") from None
    except msgspec.ValidationError as error:
        raise damaged(1, re.sub(r" matching regex .*( - at)", r" of a chart's values\1", str(error))) from None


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
