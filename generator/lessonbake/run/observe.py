"""What a program can depend on, as text that changes when the thing does.

A program's process observes its scratch copy, and a later build the real project, so the two must agree.
"""

import hashlib
import os
import stat
import sys
from collections.abc import Callable

from lessonbake.layout import CACHE

# Their files are covered by their versions, and their C code opens no file except through Python.
KNOWN_PACKAGES = frozenset(
    {
        *("PIL", "bugbot", "contourpy", "cycler", "dateutil", "fontTools", "kiwisolver", "lessonbake", "markupsafe"),
        *("matplotlib", "mpl_toolkits", "mpmath", "num2words", "numpy", "packaging", "pandas", "pyparsing", "pytz"),
        *("scipy", "seaborn", "six", "sklearn", "sympy", "tzdata", "yaml", *sys.stdlib_module_names),
    }
)
MISSING = "missing"
_NOT_IN_SCRATCH = {"__pycache__", CACHE}


def kind(path: str) -> str:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return MISSING
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "device"


def _contents(path: str) -> str:
    if (found := kind(path)) != "file":
        return found
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return "unreadable"


def _details(path: str) -> str:
    if (found := kind(path)) != "file":
        return found
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_mode}"


def _names(path: str) -> list[str]:
    try:
        with os.scandir(path) as entries:
            return sorted(entry.name + "/" * entry.is_dir() for entry in entries if entry.name not in _NOT_IN_SCRATCH)
    except OSError:
        return [f"/{kind(path)}"]


def _module(path: str) -> str:
    return " ".join(kind(path + ending) for ending in (".py", "", "/__init__.py"))


def _shadows(folder: str) -> str:
    """The modules in a folder that take a library's place."""
    return " ".join(name for name in _names(folder) if name.removesuffix(".py").removesuffix("/") in KNOWN_PACKAGES)


def digest(data: str | bytes) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode(errors="surrogatepass")).hexdigest()[:32]


def variable(value: str | None) -> str:
    """A digest, since it may be a secret."""
    return MISSING if value is None else digest(value)


OF_PATH: dict[str, Callable[[str], str]] = {
    "contents": _contents,
    "kind": kind,
    "details": _details,
    "listing": lambda path: digest("\0".join(_names(path))),
    "module": _module,
    "shadows": _shadows,
}
