"""A plain copy of what a survey found, kept in step with it."""

import functools
import os
import shutil
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from lessonbake.signatures import Signature, signature
from lessonbake.workers.files.survey import Survey

MOST_BYTES, MOST_FILES = 250_000_000, 5_000  # outside content/

_LEAST_WEIGHT = MOST_BYTES // MOST_FILES
_TOO_LARGE = (
    f"does not fit in the {MOST_BYTES // 10**6} MB or {MOST_FILES:,} files that can be copied for programs"
    " on this computer"
)


class Copy:
    def __init__(self) -> None:
        self.laid: dict[str, Signature] = {}  # everything in it, by its path there
        self._origins: dict[str, object] = {}  # what each file and link was made from

    def follow(self, survey: Survey, mounted: Collection[str]) -> None:
        """`mounted` are folders to leave empty. It withholds what is past the limit."""
        self._survey, self._places, self._mounted = survey, survey.places, mounted
        self._is_new_survey = True
        self._withhold_largest([root for root in self._places.roots if root not in mounted])
        self._above: dict[str, set[str]] = {}  # by their paths in the copy, with the names that lead down
        for real in (*self._places.roots, *self._places.shared):
            path = self._places.copy_of(real)
            while path != self._places.mirror:
                path, name = os.path.split(path)
                self._above.setdefault(path, set()).add(name)

    def put_right(self) -> None:
        self._before, self.laid = self.laid, {}
        self._lay(self._places.mirror)
        self._is_new_survey = False

    def made_above(self) -> str | None:
        """The real path of something that the last program made above the project, where it found nothing."""
        changed = (path for path in self._above if signature(path) != self.laid.get(path))
        for folder in (path for path in changed if self._places.why_missing(self._places.real_of(path))):
            os.chmod(folder, 0o700)
            for name in sorted(set(os.listdir(folder)) - self._above[folder]):
                return self._places.real_of(os.path.join(folder, name))
        return None

    def changed_files(self, folder: str) -> Iterator[str]:
        return (path for path in files_under(folder) if signature(path) != self.laid.get(path))

    def _withhold_largest(self, roots: list[str]) -> None:
        folders, withheld = self._survey.folders, self._places.withheld

        def inside(folder: str) -> list[str]:
            return [os.path.join(folder, name) for name in folders[folder]]

        @functools.cache
        def weight(path: str) -> int:
            if path == self._places.content or path in self._survey.links:
                return 0
            if path not in folders:
                return max(_LEAST_WEIGHT, (signature(path) or (0, 0, 0))[2])
            return MOST_BYTES + 1 if len(folders[path]) > MOST_FILES else sum(map(weight, inside(path)))

        def fit(paths: Iterable[str], room: int) -> int:
            """Gives the room that is left."""
            for path in sorted(paths, key=lambda path: (weight(path), path)):
                if weight(path) <= room:
                    room -= weight(path)
                elif path == self._places.project or (path in folders and len(folders[path]) * _LEAST_WEIGHT <= room):
                    room = fit(inside(path), room)
                else:
                    withheld[path] = _TOO_LARGE
            return room

        fit(roots, MOST_BYTES)

    def _lay(self, copy: str) -> None:
        before = None if self._is_new_survey else self._before.get(copy)
        if before and not stat.S_ISDIR(before[1]) and signature(copy) == before:
            self.laid[copy] = before
            return
        real = self._places.real_of(copy)
        if real in self._survey.links:
            self._lay_link(copy, self._survey.links[real])
        elif real in self._places.withheld:
            self._lay_obstacle(copy, real in self._survey.folders)
        elif real in self._survey.folders:
            self._lay_folder(copy, () if real in self._mounted else self._survey.folders[real])
            with suppress(OSError):
                take_mode_and_dates(real, copy)
        elif copy in self._above:
            self._lay_folder(copy, self._above[copy])
            os.utime(copy, ns=(0, 0))
            if sys.platform == "linux":  # so that listing it is an error. Elsewhere, `getcwd` may have to list it.
                os.chmod(copy, 0o311)
        elif not self._keeps(copy, signature(real)):
            _copy_file(real, copy)
        self.laid[copy] = signature(copy)

    def _keeps(self, copy: str, origin: object) -> bool:
        """Whether what is there was made from the same and is untouched. If not, it is removed."""
        if self._origins.get(copy) == origin and signature(copy) == self._before.get(copy, False):
            return True
        self._origins[copy] = origin
        remove(copy)
        return False

    def _lay_folder(self, copy: str, names: Collection[str]) -> None:
        if os.path.islink(copy) or not os.path.isdir(copy):
            remove(copy)
            os.mkdir(copy)
        os.chmod(copy, 0o700)
        for name in set(os.listdir(copy)).difference(names):
            remove(os.path.join(copy, name))
        for name in names:
            self._lay(os.path.join(copy, name))

    def _lay_link(self, copy: str, text: str) -> None:
        if not self._keeps(copy, text):
            os.symlink(text, copy, os.path.isdir(self._places.real_of(copy)))

    def _lay_obstacle(self, copy: str, is_folder: bool) -> None:
        """A link to itself, which is an error even for C code and for the superuser."""
        if self._keeps(copy, is_folder):
            return
        if is_folder:
            os.mkdir(copy)
        loop = os.path.join(copy, "too large to copy") if is_folder else copy
        with suppress(OSError):  # Windows grants links only in Developer Mode
            os.symlink(os.path.basename(loop), loop)
        if is_folder:
            os.chmod(copy, 0)


def _copy_file(real: str, copy: str) -> None:
    with suppress(FileNotFoundError):  # an editor's, gone already
        if not (stat.S_ISREG(mode := os.stat(real).st_mode) or stat.S_ISDIR(mode)):  # a pipe, say: nothing to lose
            os.symlink(real, copy)
        elif stat.S_ISREG(mode) and os.access(real, os.R_OK):
            shutil.copyfile(real, copy)
            take_mode_and_dates(real, copy)
        else:
            os.close(os.open(copy, os.O_CREAT, 0))


def take_mode_and_dates(real: str, copy: str) -> None:
    status = os.stat(real)
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    os.chmod(copy, stat.S_IMODE(status.st_mode))


def files_under(top: str) -> Iterator[str]:
    """The ordinary files, without following any link."""
    for folder, _, names in () if os.path.islink(top) else os.walk(top):
        for path in (os.path.join(folder, name) for name in names):
            if (found := signature(path)) and stat.S_ISREG(found[1]):
                yield path


def remove(path: str) -> None:
    """Whatever it is, and whatever permissions a program has left it."""
    with suppress(FileNotFoundError):
        mode = os.lstat(path).st_mode
        if stat.S_ISDIR(mode):
            os.chmod(path, 0o700)
            for name in os.listdir(path):
                remove(os.path.join(path, name))
            os.rmdir(path)
        else:
            if sys.platform == "win32" and stat.S_ISREG(mode):  # which will not delete a read-only file
                os.chmod(path, 0o600)
            os.unlink(path)
