"""The files that a browser needs to run Python. Each part is fetched once, into a cache that all projects share."""

import functools
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

import lessonbake
from lessonbake.for_browser.packages import Packages
from lessonbake.for_browser.pins import EDITOR, FOR_DRAWING, MATPLOTLIB, NOT_FOR_DRAWING, PYODIDE, WHEELS
from lessonbake.problems import Problem
from lessonbake.running import simulators

if TYPE_CHECKING:
    from lessonbake.read.installed import InstalledPackage

FOLDER = "_browser"  # in the site
RUNTIME = "runtime"  # the part that is our own code
PYTHON = "Pyodide and the editor"
_PINS: dict[str, object] = {PYTHON: (PYODIDE, EDITOR), **WHEELS, MATPLOTLIB: (FOR_DRAWING, NOT_FOR_DRAWING)}
PARTS = tuple(_PINS)  # that are downloaded. Any other part is an installed package's name and fingerprint.

LOADED_BY_BROWSERS = (
    "words",
    "messages",
    "drawing",
    "running",
    "simulation",
    "stand_ins",
    "in_browser",
)  # of our packages
_CONTENTS = "contents.json"
_SECONDS_BEFORE_TRYING_AGAIN = 600


class BrowserFiles:
    def __init__(self, on_fetch: Callable[[str], None] = lambda part: None, insists: bool = False) -> None:
        """Unless it `insists`, a part that could not be fetched lately is not tried again."""
        self._on_fetch, self._insists = on_fetch, insists
        self._files: dict[str, dict[str, Path]] = {}
        self.packages = functools.cache(Packages)  # so that a build looks at what is installed only once
        self.lacking: dict[str, str] = {}  # why, for each part that was wanted and could not be had

    def among(self, parts: Iterable[str]) -> frozenset[str]:
        """Those that it has, or can get now."""
        return frozenset(part for part in sorted(parts) if part == RUNTIME or self._obtain(part))

    def files(self, parts: Iterable[str]) -> dict[str, bytes | Path]:
        """By path in the site, for parts that it has."""
        found: dict[str, bytes | Path] = {}
        for part in parts:
            found |= dict([runtime()]) if part == RUNTIME else self._obtain(part)
        return found

    @functools.cached_property
    def cache(self) -> Path:
        import platformdirs

        return Path(os.environ.get("LESSONBAKE_CACHE") or platformdirs.user_cache_dir("lessonbake")).absolute()

    def _obtain(self, part: str) -> dict[str, Path]:
        if part not in self._files:
            if part not in PARTS and not _installed_as(part):  # it has changed since a page asked for it
                return {}
            folder = self.cache / _name_of(part)
            if not (files := _whole(folder)) and (reason := self._fetch(part, folder)):
                self.lacking[part] = reason
            self._files[part] = files or _whole(folder)
        return self._files[part]

    def _fetch(self, part: str, folder: Path) -> str | None:
        """Why it failed, if it did."""
        failure = folder.with_suffix(".failed")
        if part in PARTS and not self._insists and os.environ.get("LESSONBAKE_OFFLINE"):
            return "LESSONBAKE_OFFLINE is set"
        with suppress(OSError):
            if not self._insists and time.time() - failure.stat().st_mtime < _SECONDS_BEFORE_TRYING_AGAIN:
                return failure.read_text(encoding="utf-8")
        from lessonbake.for_browser.fetch import Unavailable

        self._on_fetch(part if part in PARTS else part.split()[0])
        try:
            _download(part, folder)
        except (Unavailable, OSError) as error:
            with suppress(OSError):
                failure.write_text(str(error), encoding="utf-8")
            return str(error)
        failure.unlink(missing_ok=True)
        return None


class BrowserUse(Struct, frozen=True):
    """What came of offering one page's programs to the browser."""

    held: frozenset[str] = frozenset()  # the parts that the site must hold for it
    lacked: frozenset[str] = frozenset()
    notes: tuple[Problem, ...] = ()  # on those that cannot run there

    def holds_with(self, browser_files: BrowserFiles) -> bool:
        return browser_files.among(self.held | self.lacked) == self.held


def path_of_package(part: str) -> str:
    """Within FOLDER."""
    return WHEELS[part].path if part in WHEELS else f"packages/{_name_of(part)}.tar.xz"


def _name_of(part: str) -> str:
    """Which changes with its contents."""
    return f"{part.split()[0].lower()}-{hashlib.sha256(repr(_PINS.get(part, part)).encode()).hexdigest()[:12]}"


def _installed_as(part: str) -> "InstalledPackage | None":
    from lessonbake.read.installed import installed_package

    name, fingerprint = part.split()
    package = installed_package(name)
    return package if package and package.fingerprint == fingerprint else None


def _download(part: str, folder: Path) -> None:
    from lessonbake.for_browser.bundles import files_for_drawing, write_bundle
    from lessonbake.for_browser.fetch import fetch_python, fetch_wheels

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="fetching-", dir=folder.parent) as temporary:
        downloads, ready = Path(temporary), Path(temporary, "ready")
        if part == PYTHON:
            fetch_python(downloads, ready)
        elif part in WHEELS:
            fetch_wheels([WHEELS[part]], (ready / path_of_package(part)).parent)
        elif part == MATPLOTLIB:
            write_bundle(files_for_drawing(fetch_wheels(FOR_DRAWING, downloads)), ready / path_of_package(part))
        elif package := _installed_as(part):
            write_bundle(package.files(), ready / path_of_package(part))
        files = sorted(path for path in ready.rglob("*") if path.is_file())
        contents = {path.relative_to(ready).as_posix(): (_stamp(path), _digest(path)) for path in files}
        (ready / _CONTENTS).write_text(json.dumps(contents), encoding="utf-8")
        if not _whole(folder):  # another build may have got there first
            shutil.rmtree(folder, ignore_errors=True)
            ready.rename(folder)


def _whole(folder: Path) -> dict[str, Path]:
    """A part's files, or none if any is missing or damaged. Only those that have been touched are read."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        contents = json.loads((folder / _CONTENTS).read_bytes())
        paths = {name: folder / name for name in contents}
        if all(_stamp(paths[name]) == stamp or _digest(paths[name]) == sha for name, (stamp, sha) in contents.items()):
            return {f"{FOLDER}/{name}": path for name, path in paths.items()}
    return {}


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def runtime() -> tuple[str, bytes]:
    """The very files that run a program in the build, as one file of the site: its path, and its contents."""
    ours = Path(lessonbake.__path__[0])
    sources = {"lessonbake/__init__.py": ours / "__init__.py"}
    for top, package in (
        *((ours, ours / name) for name in LOADED_BY_BROWSERS),
        *((Path(each), Path(each)) for each in simulators.folders()),
    ):
        sources |= {path.relative_to(top.parent).as_posix(): path for path in package.rglob("*.py")}
    data = json.dumps({name: path.read_text(encoding="utf-8") for name, path in sorted(sources.items())}).encode()
    return f"{FOLDER}/runtime-{hashlib.sha256(data).hexdigest()[:12]}.json", data
