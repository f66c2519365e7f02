"""What a program can depend on, as text that changes when the thing does.

A program's process observes its scratch copy, and a later build the real project, so the two must agree.
"""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Callable

from lessonbake.layout import CACHE, CONTENT
from lessonbake.read.clutter import is_clutter

# Their files are covered by their versions, and their C code opens no file except through Python.
_KNOWN_BY_VERSION = """
    PIL bugbot cloudpickle contourpy cycler dateutil fontTools joblib kiwisolver lessonbake markupsafe matplotlib
    mpl_toolkits mpmath narwhals num2words numpy packaging pandas psutil pyparsing pytz scipy seaborn six sklearn sympy
    threadpoolctl tzdata yaml
"""
KNOWN_PACKAGES = frozenset({*_KNOWN_BY_VERSION.split(), *sys.stdlib_module_names})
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
    if (found := kind(path)) not in ("file", "folder"):
        return found
    status = os.stat(path)
    return f"{status.st_mtime_ns} {status.st_size} {status.st_mode}" if found == "file" else str(status.st_mtime_ns)


def _names(path: str, projects: tuple[str, ...]) -> list[str]:
    """Without what the scratch copy leaves out, which it can do only in a folder that it copies and does not link."""
    real = os.path.realpath(path)
    is_copied = any(
        real == top or (real + os.sep).startswith(os.path.realpath(os.path.join(top, CONTENT)) + os.sep)
        for top in projects
    )
    try:
        with os.scandir(path) as entries:
            kept = (entry for entry in entries if not (is_copied and is_clutter(entry.name)))
            return sorted(entry.name + "/" * entry.is_dir() for entry in kept if entry.name not in _NOT_IN_SCRATCH)
    except OSError:
        return [f"/{kind(path)}"]


def _module(path: str) -> str:
    return " ".join(kind(path + ending) for ending in (".py", "", "/__init__.py"))


def _shadows(folder: str) -> str:
    """The modules in a folder that take a library's place."""
    names = (
        sorted({name.removesuffix(".py") for name in os.listdir(folder)} & KNOWN_PACKAGES)
        if kind(folder) == "folder"
        else []
    )
    return " ".join(f"{name} {_module(os.path.join(folder, name))}" for name in names)


def digest(data: str | bytes) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode(errors="surrogatepass")).hexdigest()[:32]


def variable(value: str | None) -> str:
    """A digest, since it may be a secret."""
    return MISSING if value is None else digest(value)


def day() -> str:
    return time.strftime("%F", time.localtime())


def path(aspect: str, subject: str, projects: tuple[str, ...] = ()) -> str:
    """`projects` are the folders that stand for the project, within which a link's target is relative."""
    if aspect == "listing":
        return digest("\0".join(_names(subject, projects)))
    if aspect != "target":
        return _ASPECTS[aspect](subject)
    real = os.path.realpath(subject)
    return next((os.path.relpath(real, top) for top in projects if (real + os.sep).startswith(top + os.sep)), real)


_ASPECTS: dict[str, Callable[[str], str]] = {
    "contents": _contents,
    "kind": kind,
    "details": _details,
    "module": _module,
    "shadows": _shadows,
}
