"""Show a survey's folders in the scratch copy without copying them. Linux copies a file when it is changed."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from lessonbake.layout import CONTENT
from lessonbake.workers.files import mounts
from lessonbake.workers.files.copies import files_under, remove, take_mode_and_dates
from lessonbake.workers.files.places import enclosing, is_within
from lessonbake.workers.files.survey import Survey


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
        self._usual_content = os.path.join(self._places.project, CONTENT)
        tops = {*self._places.roots} | ({self._places.content} - {self._usual_content})
        in_order = sorted(tops & survey.folders.keys(), key=self._places.copy_of)  # the project before its content/
        self.folders = {folder: str(number) for number, folder in enumerate(in_order)}  # with their layers' names
        self._layers = os.path.join(self._places.base, "layers")
        self._overlaid: list[str] = []
        self._covered: list[str] = []

    def prepare(self) -> None:
        """The real folders become read-only too, for code that knows their absolute paths."""
        remove(self._layers)
        self._make_masks()
        shared = [path for path in self._places.shared if enclosing(path, self.folders)]
        for path in (*self.folders, *shared):
            mounts.cover(path)
            self._covered.append(path)
            mounts.set_read_only(path, path not in shared)

    def _layer(self, kind: str, top: str, real: str = "") -> str:
        """The layer of one of our folders, or the place in it of something in that folder."""
        return os.path.join(self._layers, kind, self.folders[top]) + real[len(top) :]

    def _make_masks(self) -> None:
        """A mask holds what differs from the real folder."""
        survey, project = self._survey, self._places.project
        for real in (*survey.hidden, *survey.changed_links):
            # Where content/ is a link to another folder of the project, both show the same files.
            for top in filter(None, {enclosing(real, self.folders), project if is_within(real, project) else None}):
                os.makedirs(os.path.dirname(path := self._layer("mask", top, real)), exist_ok=True)
                if real in survey.changed_links:
                    os.symlink(survey.links[real], path)
                else:
                    os.mknod(path, stat.S_IFCHR)  # which is how an overlay spells "not here"
        if self._places.content in self.folders:
            os.makedirs(self._layer("mask", project, self._usual_content))
        for top in self.folders:
            os.makedirs(mask := self._layer("mask", top), exist_ok=True)
            for folder, _, _ in os.walk(mask, topdown=False):
                take_mode_and_dates(top + folder[len(mask) :], folder)

    def mount(self) -> None:
        """With nothing changed."""
        for folder in self.folders:
            mask, upper, work = (self._layer(kind, folder) for kind in ("mask", "upper", "work"))
            for layer in (upper, work):
                remove(layer)
                os.makedirs(layer)
            take_mode_and_dates(folder, upper)
            mounts.overlay(self._places.copy_of(folder), mask, folder, upper, work)
            self._overlaid.append(self._places.copy_of(folder))

    def unmount(self) -> None:
        _unmount_all(self._overlaid)

    def close(self) -> None:
        self.unmount()
        _unmount_all(self._covered)

    def are_changed(self) -> bool:
        uppers = (self._layer("upper", folder) for folder in self.folders)
        return any(not os.access(upper, os.R_OK) or os.listdir(upper) for upper in uppers)

    def changed_files(self, real: str) -> Iterator[str]:
        """Under that folder, by their paths in the scratch copy."""
        upper = self._layer("upper", enclosing(real, self.folders) or real, real)
        return (self._places.copy_of(real) + path[len(upper) :] for path in files_under(upper))


def _unmount_all(paths: list[str]) -> None:
    while paths:
        with suppress(OSError):  # the author has deleted it, which unmounts it too
            mounts.unmount(paths.pop())
