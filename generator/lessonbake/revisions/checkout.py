"""Lay out a commit's project, and lend it the data that git does not hold."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.read.site import read_site
from lessonbake.revisions.git import LINK, SUBMODULE, Commit, Entry, GitFailed, ignored_in
from lessonbake.workers.files.places import holds_packages, is_hidden

_MOST_BYTES_COPIED, _MOST_FILES_COPIED = 100_000_000, 5_000  # of each thing that is lent


class Checkout:
    """It repeats the folders above the project, so that a relative path or link means what it did."""

    def __init__(self, commit: Commit, project: Path, folder: Path) -> None:
        """`folder` is empty, and all paths are real. Raises WrongCall and OSError."""
        self._commit, self._real_project, self._folder = commit, project, folder
        self._entries, self._written = commit.entries(), set[Entry]()
        self.project = self._stand_in(project)
        self._provide(project)
        (self.project / CONTENT).mkdir(parents=True, exist_ok=True)
        typed = (each.text.replace("\0", "") for each in read_site(self.project, []).settings.shared)
        relative = (path for path in typed if not os.path.isabs(os.path.expanduser(path)))
        shared = [Path(os.path.normpath(project / CONTENT / path)) for path in relative]
        for path in shared:
            self._provide_data(path)
        # The links that lead from above the project to shared data, which its scratch copy would otherwise lack.
        outside = (self._stand_in(path) for path in shared if not path.is_relative_to(project))
        self.links_to_shared = tuple(str(path) for path in outside if path.is_symlink())

    def _stand_in(self, real: Path) -> Path:
        return self._folder / real.relative_to(real.anchor)

    def _provide(self, real: Path) -> bool:
        """What the commit has there, and what git ignores there now. False if the commit has nothing there."""
        top = self._commit.top
        prefix = "" if top.is_relative_to(real) else f"{real.relative_to(top).as_posix()}/"
        # A link or a submodule may be above it.
        held = [
            each for each in self._entries if (path := f"{each.path}/").startswith(prefix) or prefix.startswith(path)
        ]
        if wanted := [entry for entry in held if entry not in self._written]:
            self._written.update(wanted)
            self._commit.write((entry.path for entry in wanted), self._stand_in(top))
        for entry in wanted:
            if entry.mode == SUBMODULE and (top / entry.path / ".git").exists():
                self._write_submodule(Commit(top / entry.path, entry.name))
        with suppress(GitFailed):  # as it does for a path beyond a link
            for ignored in ignored_in(top, top / prefix):
                self._lend(ignored if ignored.is_relative_to(real) else real)
        for entry in wanted:
            if entry.mode == LINK:
                self._follow(top / entry.path)
        return bool(held)

    def _write_submodule(self, commit: Commit) -> None:
        with suppress(GitFailed):  # its commit was never fetched, and whatever needs its files will say so
            commit.write((entry.path for entry in commit.entries()), self._stand_in(commit.top))

    def _provide_data(self, real: Path) -> None:
        """Data of which the commit has nothing is as it is today."""
        if not (real.is_relative_to(self._commit.top) and self._provide(real)):
            self._lend(real)

    def _follow(self, real: Path) -> None:
        """Provides what the stand-in for this link leads to."""
        if (link := self._stand_in(real)).is_symlink():
            target = Path(os.path.normpath(real.parent / link.readlink()))
            if not link.exists() and not self._real_project.is_relative_to(target):
                self._provide_data(target)

    def _lend(self, real: Path) -> None:
        """As a copy, so that old programs cannot change it even if it is shared; or if it is large, as a link."""
        own, content = self._stand_in(real), self._real_project / CONTENT
        is_in_content = real.is_relative_to(content)
        if is_hidden(real.name, real.parent == self._real_project, is_in_content) or holds_packages(str(real)):
            return
        if not real.exists() or own.is_symlink() or own.is_file() or not own.resolve().is_relative_to(self._folder):
            return
        if self._real_project.is_relative_to(real):
            return
        own.parent.mkdir(parents=True, exist_ok=True)
        with suppress(PermissionError):  # and then programs cannot read it either
            if real.is_symlink():
                own.symlink_to(real.readlink())
                self._follow(real)
            # Nothing is published through a link that leaves content/, so a folder there is never one.
            elif real.is_dir() and (is_in_content or own.exists() or _is_small(real)):
                own.mkdir(exist_ok=True)
                for inner in real.iterdir():
                    self._lend(inner)
            elif real.is_file() and _is_small(real):
                shutil.copy2(real, own)
            else:
                own.symlink_to(real)


def _is_small(path: Path) -> bool:
    size = path.stat().st_size
    inside = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    for number, file in enumerate(inside, 1):
        size += os.lstat(file).st_size
        if number > _MOST_FILES_COPIED or size > _MOST_BYTES_COPIED:
            return False
    return size <= _MOST_BYTES_COPIED
