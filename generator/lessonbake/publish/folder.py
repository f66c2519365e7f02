"""Bring site/ into line with the build, touching only the files that the build owns."""

import errno
import filecmp
import functools
import itertools
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

from lessonbake.layout import SITE
from lessonbake.problems import Problem
from lessonbake.publish.ownership import MANIFEST, REPLACEABLE, Ownership, manifest
from lessonbake.read.paths import folded
from lessonbake.signatures import Signature, settled_signature, signature

_STAGING = ".lessonbake-staging"
_MOVE_IT = "Move it out of site/ if it is yours, or delete it if it is an old copy. Then build again."

Stamp = tuple[Signature, Signature]
"""Of a file in the site, and of the one that it was copied from."""


class SiteFolder:
    """Everything is written aside first and moved in by `commit`, so an error or a full disk leaves the old site whole.

    Use it in a `with`, which clears away whatever was not committed. Its methods raise OSError.
    """

    def __init__(self, folder: Path, placed: Mapping[str, Stamp]) -> None:
        """`placed` is the last build's, and saves reading files that nobody has touched since."""
        self.path, self._placed_before = folder, placed
        self._staging = folder / _STAGING
        self._existed = folder.exists()
        self._staged: dict[str, Path] = {}
        self._sources: dict[str, Signature] = {}  # every file of the new site; for a copy, its original's
        self._copied: set[str] = set()
        self._numbers = itertools.count()
        shutil.rmtree(self._staging, ignore_errors=True)  # left by a build that was killed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        if not self._existed:
            with suppress(OSError):
                self.path.rmdir()

    def is_as_placed(self, path: str, source: Signature = None) -> bool:
        is_untouched = self._placed_before.get(path) == (signature(f"{self.path}/{path}"), source)
        return is_untouched or (not source and self._ownership.is_left_to_author(path))

    def keep(self, path: str) -> None:
        """One that `is_as_placed`."""
        self._sources.setdefault(path, None)

    def put(self, path: str, source: bytes | Path) -> None:
        original = self._sources[path] = None if isinstance(source, bytes) else settled_signature(str(source))
        self._staged.pop(path, None)
        if isinstance(source, Path):
            self._copied.add(path)
        if original and self.is_as_placed(path, original):
            return
        # On a disk that ignores letter case, an unlisted path may reach a listed file that is about to be removed.
        if path not in self._ownership.paths or not _holds(self.path / path, source):
            self._staged[path] = self._stage(source)

    @functools.cached_property
    def _ownership(self) -> Ownership:
        return Ownership(self.path)

    def _stage(self, source: bytes | Path) -> Path:
        self._staging.mkdir(parents=True, exist_ok=True)
        staged = self._staging / str(next(self._numbers))
        _write(staged, source)
        return staged

    def commit(self, paths: Collection[str]) -> dict[str, Stamp]:
        """Make the site exactly these files, each of which was put or kept. Gives `placed` for the next build."""
        site, ownership = self.path, self._ownership
        before = ownership.paths | {
            path for path in self._placed_before.keys() - ownership.paths if self.is_as_placed(path)
        }
        replaced = {path for path in REPLACEABLE if self._is_replaced(path)}
        before = (before | {path for path in REPLACEABLE if (site / path).is_file()}) - replaced
        paths = {*paths} - (replaced - self._copied)
        changed, stale = [path for path in self._staged if path in paths], _inside(site, before - paths)
        versions = {path: [self._staged.get(path, site / path)] for path in REPLACEABLE if path in paths}
        listing = manifest(paths, versions)
        if changed or stale or listing.decode() != ownership.text:
            if blocked := _obstacle(site, changed, stale) or self._authors_own(changed, before):
                raise FileExistsError(
                    errno.EEXIST, "something that the build did not make is in the way", site / blocked
                )
            both = {path: [site / path, *versions.get(path, [])] for path in REPLACEABLE if path in before | paths}
            during, after = self._stage(manifest(before | paths, both)), self._stage(listing)
            _make_way(site, changed, stale)
            os.replace(during, site / MANIFEST)
            for path in stale:
                _remove(site, path)
            for path in changed:
                (site / path).parent.mkdir(parents=True, exist_ok=True)
                os.replace(self._staged[path], site / path)
            os.replace(after, site / MANIFEST)
        return {path: (signature(f"{site}/{path}"), self._sources[path]) for path in paths}

    def _is_replaced(self, path: str) -> bool:
        if self._placed_before.get(path, (None,))[0] == signature(f"{self.path}/{path}"):
            return False
        return self._ownership.is_replaced(path, self._staged.get(path))

    def _authors_own(self, changed: list[str], owned: set[str]) -> str | None:
        """A file that would be lost. On a disk that ignores letter case, it may be ours by another spelling."""
        spellings = {folded(path): self.path / path for path in owned}
        for path in sorted({*changed} - owned):
            file, twin = self.path / path, spellings.get(folded(path))
            is_twin = twin and signature(str(twin)) == signature(str(file))
            if os.path.lexists(file) and not (file.is_dir() or is_twin or _holds(file, self._staged[path])):
                return path
        return None


def writing_problem(project: Path, error: OSError) -> Problem:
    path = Path(os.path.relpath(error.filename, project)).as_posix() if error.filename else SITE
    advice = "Check that the disk has room, that you may write to site/, and that you may read what the pages link to."
    is_obstacle = isinstance(error, FileExistsError)
    file = SITE if _STAGING in path else path
    return Problem(file, 1, f"the site could not be written: {error.strerror}", _MOVE_IT if is_obstacle else advice)


def _inside(site: Path, paths: set[str]) -> set[str]:
    top = os.path.realpath(site)
    return {path for path in paths if Path(os.path.realpath((site / path).parent)).is_relative_to(top)}


def _holds(path: Path, source: bytes | Path) -> bool:
    if not path.is_file():
        return False
    return path.read_bytes() == source if isinstance(source, bytes) else filecmp.cmp(path, source, shallow=False)


def _obstacle(site: Path, changed: list[str], stale: set[str]) -> str | None:
    """Somebody else's file where a folder must go, or their folder where a file must."""
    for folder in sorted({parent.as_posix() for path in changed for parent in Path(path).parents}):
        if (site / folder).is_file() and folder not in stale:
            return folder
    for path in changed:
        if (site / path).is_dir():
            inside = {each.relative_to(site).as_posix() for each in (site / path).rglob("*") if each.is_file()}
            if not inside or inside - stale:
                return path
    return None


def _make_way(site: Path, changed: list[str], stale: set[str]) -> None:
    """Raises OSError, with nothing changed, for whatever would stop the files being moved in halfway."""
    made = []
    try:
        for folder in sorted({parent for path in changed for parent in Path(path).parents}):
            if not (site / folder).is_dir() and stale.isdisjoint(each.as_posix() for each in (folder, *folder.parents)):
                (site / folder).mkdir()
                made.append(site / folder)
        for folder in sorted({(site / path).parent for path in (*changed, *stale)}):
            if folder.is_dir() and not os.access(folder, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), folder)
        for path in changed:
            with suppress(FileNotFoundError, NotADirectoryError):
                os.lstat(site / path)  # which fails for a name that is too long
    except OSError:
        for folder in reversed(made):
            folder.rmdir()
        raise


def _write(path: Path, source: bytes | Path) -> None:
    if isinstance(source, bytes):
        path.write_bytes(source)
    else:
        shutil.copyfile(source, path)


def _remove(site: Path, path: str) -> None:
    """With the folders that it leaves empty."""
    if (site / path).is_file():
        (site / path).unlink()
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            (site / folder).rmdir()
