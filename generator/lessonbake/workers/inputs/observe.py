"""What a program can depend on, as text that changes when the thing does.

A program's process observes its scratch copy, and a later build the real project, so the two must agree.
"""

import hashlib
import os
import re
import stat
import sys
import sysconfig
import time
from collections.abc import Callable
from importlib.machinery import EXTENSION_SUFFIXES

import lessonbake
from lessonbake.layout import CONTENT
from lessonbake.running import simulators
from lessonbake.workers.files.places import holds_packages, is_hidden, is_within

# Their files are covered by their versions, and their C code opens no file except through Python.
_KNOWN_BY_VERSION = """
    PIL cloudpickle contourpy cycler dateutil fontTools joblib kiwisolver lessonbake markupsafe matplotlib
    mpl_toolkits mpmath narwhals num2words numpy packaging pandas psutil pyparsing pytz scipy seaborn six sklearn sympy
    threadpoolctl tzdata yaml
"""
KNOWN_PACKAGES = frozenset(
    {*_KNOWN_BY_VERSION.split(), simulators.PLUG_INS, *simulators.packages(), *sys.stdlib_module_names}
)
MISSING = "missing"
INSTALLED = re.compile(r"[/\\](?:site|dist)-packages(?:$|[/\\](\w+))")

_STANDARD_LIBRARY = tuple({sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib")})
_OUR_PACKAGES = tuple(folder + os.sep for folder in (*lessonbake.__path__, *simulators.folders()))
_OPENS_FROM_C = ("_dbm", "_gdbm", "_tkinter", "scipy.io._fast_matrix_market._fmm_core")


def is_covered_by_versions(path: str) -> bool:
    if installed := INSTALLED.search(path):
        return installed[1] is None or installed[1] in KNOWN_PACKAGES
    return path.startswith((*_STANDARD_LIBRARY, *_OUR_PACKAGES))


def may_use_files_unseen(module: str, file: str | None) -> bool:
    is_compiled = str(file).endswith(tuple(EXTENSION_SUFFIXES))
    return module in _OPENS_FROM_C or (is_compiled and not is_covered_by_versions(str(file)))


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


def _names(path: str, project: str) -> list[str]:
    """Without what the scratch copy leaves out."""
    real = os.path.realpath(path)
    is_at_top, is_in_content = real == project, is_within(real, os.path.realpath(os.path.join(project, CONTENT)))
    try:
        with os.scandir(path) as entries:
            kept = (entry for entry in entries if not is_hidden(entry.name, is_at_top, is_in_content))
            kinds = ((entry, os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()) for entry in kept)
            return sorted(
                entry.name + "/" * is_folder
                for entry, is_folder in kinds
                if not (is_folder and holds_packages(entry.path))
            )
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


def path(aspect: str, subject: str, project: str, mirror: str = "") -> str:
    """`project` is the real one or its copy, and `mirror` is what a copy puts before every real path."""
    if aspect == "listing":
        return digest("\0".join(_names(subject, project)))
    if aspect == "link":
        try:
            return os.readlink(subject).removeprefix(mirror)
        except (OSError, ValueError):
            return kind(subject)
    if aspect != "target":
        return _ASPECTS[aspect](subject)
    real = os.path.realpath(subject)
    return os.path.relpath(real, project) if is_within(real, project) else real.removeprefix(mirror)


_ASPECTS: dict[str, Callable[[str], str]] = {
    "contents": _contents,
    "kind": kind,
    "room": kind,  # for a file that is to be written anew
    "details": _details,
    "date": _details,
    "module": _module,
    "shadows": _shadows,
}
