"""A worker's copy of the project, in which its programs run, and which is put right after each of them."""

import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

from lessonbake.layout import CACHE, CONTENT, SITE
from lessonbake.read.clutter import is_clutter
from lessonbake.signatures import Signature, signature

PREFIX, COPY, TEMPORARY = "lessonbake-", "project", "tmp"
TO_MAKE_ROOM = "The environment variable TMPDIR can name a folder for them on another disk."

_LEFT_OUT = {"__pycache__"}
_LEFT_OUT_AT_TOP = {SITE, CACHE}
_LINKED = {".git", ".venv", "node_modules"}  # large, and not the lesson's own


def link(path: Path, target: Path) -> None:
    with suppress(PermissionError if os.name != "nt" else OSError):  # Windows grants links only in Developer Mode
        path.symlink_to(target, target_is_directory=target.is_dir())


class Scratch:
    """content/ is copied, so that not even a child process or C code can change it. The rest is linked."""

    def __init__(self, project: Path, base: Path) -> None:
        """`base` is an empty folder, which leaving the `with` removes."""
        self.real_project = project
        self.real_content = (project / CONTENT).resolve()
        self.base = base.resolve()
        self.project = self.base / COPY
        self._laid: dict[str, Signature] = {}
        self._originals: dict[str, Signature] = {}
        self._watched: list[str] = []
        self.is_touched = True  # set it when Python sees a program write a file or start a process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.chdir(self.base.parent)
        with suppress(OSError):
            _remove(str(self.base))

    def make_ready(self) -> None:
        """Writes from C, which set no `is_touched`, are found by looking at every folder and data file.

        Pages are too many to look at after each program, and are not what C libraries write.
        """
        if not self.is_touched and all(signature(path) == self._laid[path] for path in self._watched):
            return
        self.is_touched = False
        temporary = self.base / TEMPORARY
        _remove(str(temporary))
        temporary.mkdir()
        tempfile.tempdir = os.environ["TMPDIR"] = str(temporary)
        self._lay_folder(self.real_project, self.project, is_top=True)
        self._laid = {path: laid for path, laid in self._laid.items() if os.path.lexists(path)}
        self._watched = [path for path in self._laid if not path.endswith((".md", ".lock"))]

    def _lay_folder(self, source: Path, copy: Path, is_top: bool = False) -> None:
        if copy.is_symlink() or not copy.is_dir():
            _remove(str(copy))
            copy.mkdir()
        copy.chmod(0o755)
        left_out = _LEFT_OUT | (_LEFT_OUT_AT_TOP if is_top else set())
        wanted = {name for name in os.listdir(source) if name not in left_out and not is_clutter(name)}
        for name in set(os.listdir(copy)) - wanted:
            _remove(str(copy / name))
        with os.scandir(source) as entries:
            for entry in sorted((entry for entry in entries if entry.name in wanted), key=lambda entry: entry.name):
                if is_top and entry.name == CONTENT:
                    self._lay_folder(self.real_content, copy / entry.name)
                elif not is_top and _is_folder_to_copy(entry):
                    self._lay_folder(Path(entry), copy / entry.name)
                else:
                    self._lay_file(entry, os.path.join(copy, entry.name), is_linked=is_top)
        os.utime(copy, ns=(0, source.stat().st_mtime_ns))
        self._laid[str(copy)] = signature(str(copy))

    def _lay_file(self, source: os.DirEntry[str], copy: str, is_linked: bool) -> None:
        original = signature(source.path)
        if copy in self._laid and (signature(copy), original) == (self._laid[copy], self._originals.get(copy)):
            return
        self._originals[copy] = original
        _remove(copy)
        if not is_linked and source.is_file(follow_symlinks=False) and os.access(source, os.R_OK):
            with suppress(FileNotFoundError):  # an editor's, gone already
                shutil.copy2(source, copy)
        elif (real := Path(os.path.realpath(source))).is_relative_to(self.real_content):
            link(Path(copy), self.project / CONTENT / real.relative_to(self.real_content))
        else:
            link(Path(copy), real)
        self._laid[copy] = signature(copy)


def _is_folder_to_copy(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and entry.name not in _LINKED and os.access(entry, os.R_OK | os.X_OK)


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(path).st_mode):
            os.chmod(path, 0o700)  # a program may have left its folders read-only
            for folder, subfolders, _ in os.walk(path):
                for subfolder in (Path(folder, name) for name in subfolders):
                    if not subfolder.is_symlink():
                        subfolder.chmod(0o700)
            shutil.rmtree(path)
        else:
            os.unlink(path)
