"""Show a survey's folders in the scratch copy without copying them. Linux copies a file when it is changed."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from lessonbake.run import mounts
from lessonbake.run.copies import files_under, remove, take_mode_and_dates
from lessonbake.run.places import is_within
from lessonbake.run.survey import Survey


def can_overlay(survey: Survey) -> bool:
    """In its namespace, a process could not change a folder that has another owner or group."""
    for folder in survey.folders:
        with suppress(OSError):
            status = os.stat(folder)
            if (status.st_uid, status.st_gid) != (os.geteuid(), os.getegid()) and os.access(folder, os.W_OK):
                return False
    return True


class Overlays:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._places = survey, survey.places
        tops = (*self._places.roots, *[self._places.content] * os.path.islink(self._content_as_typed))
        self.folders = sorted({top for top in tops if top in survey.folders}, key=self._places.copy_of)
        self._layers = os.path.join(self._places.base, "layers")
        self._mounted: list[str] = []
        remove(self._layers)
        self._make_masks()

    @property
    def _content_as_typed(self) -> str:
        return self._places.copy_of(self._places.content)[len(self._places.mirror) :]

    def _layer(self, kind: str, folder: str) -> str:
        return os.path.join(self._layers, kind, str(self.folders.index(folder)))

    def _in_layer(self, kind: str, real: str) -> str | None:
        top = max((folder for folder in self.folders if is_within(real, folder)), key=len, default=None)
        return top and self._layer(kind, top) + real[len(top) :]

    def _make_masks(self) -> None:
        """A mask holds what differs from the real folder."""
        survey = self._survey
        for real in (*survey.hidden, *survey.changed_links):
            if path := self._in_layer("mask", real):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                if real in survey.changed_links:
                    os.symlink(survey.links[real], path)
                else:
                    os.mknod(path, stat.S_IFCHR)  # which is how an overlay spells "not here"
        if self._places.content in self.folders:
            os.makedirs(self._in_layer("mask", self._content_as_typed) or "")
        for top in self.folders:
            os.makedirs(mask := self._layer("mask", top), exist_ok=True)
            for folder, _, _ in os.walk(mask, topdown=False):
                take_mode_and_dates(top + folder[len(mask) :], folder)

    def mount(self) -> None:
        """With nothing changed. The real folders become read-only, for code that knows their absolute paths."""
        for kind in ("upper", "work"):
            remove(os.path.join(self._layers, kind))
        for folder in self.folders:
            mask, upper, work = (self._layer(kind, folder) for kind in ("mask", "upper", "work"))
            os.makedirs(upper)
            os.makedirs(work)
            take_mode_and_dates(folder, upper)
            mounts.overlay(self._places.copy_of(folder), mask, folder, upper, work)
            self._mounted.append(self._places.copy_of(folder))
        shared = [path for path in self._places.shared if is_within(path, *self._places.roots)]
        for path in (*self._places.roots, *shared):
            mounts.cover(path)
            self._mounted.append(path)
            mounts.set_read_only(path, path not in shared)

    def unmount(self) -> None:
        while self._mounted:
            with suppress(OSError):  # the author has moved or deleted it, which unmounts it too
                mounts.unmount(self._mounted.pop())

    def are_changed(self) -> bool:
        for folder in self.folders:
            upper = self._layer("upper", folder)
            if not os.access(upper, os.R_OK) or os.listdir(upper):
                return True
        return False

    def changed_files(self, real: str) -> Iterator[str]:
        """Under that folder, by their paths in the scratch copy."""
        upper = self._in_layer("upper", real) or ""
        return (self._places.copy_of(real) + path[len(upper) :] for path in files_under(upper))
