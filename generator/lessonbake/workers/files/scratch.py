"""A worker's copy of the project, in which its programs run, and which is put right after each of them."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from lessonbake.layout import CONTENT
from lessonbake.messages.results import Failure
from lessonbake.signatures import Signature, signature
from lessonbake.workers.files import mounts
from lessonbake.workers.files.copies import Copy, remove
from lessonbake.workers.files.overlays import Overlays, can_overlay
from lessonbake.workers.files.places import TEMPORARY, Places, is_within, to_share
from lessonbake.workers.files.survey import Survey


class Scratch:
    """Overlays where the system allows them, and otherwise a plain copy. Only what is shared leads to a real file."""

    def __init__(self, project: Path, base: Path) -> None:
        """`base` is an empty folder, which leaving the `with` removes. Make it before any thread starts."""
        self._project, self._base = os.path.realpath(project), os.path.realpath(base)
        self._temporary = os.path.join(self._base, TEMPORARY)
        self._copy = Copy()
        self._overlays: Overlays | None = None
        self._watched: dict[str, Signature] = {}
        self.is_touched = False  # set it when a program may have written a file
        self.refresh(())
        self._may_mount = (
            sys.platform == "linux"
            and os.environ.get("LESSONBAKE_FILES") != "copy"
            and (os.geteuid() != 0 or can_overlay(Survey(self.places)))  # or root could not even read others' files
            and mounts.go_private()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.chdir(os.path.dirname(self._base))
        self._close_overlays()
        with suppress(OSError):
            remove(self._base)

    def refresh(self, shared: tuple[str, ...]) -> None:
        """Call it when the real files may have changed. `shared` are real paths."""
        self._close_overlays()
        self.places = Places(self._base, self._project, os.path.realpath(os.path.join(self._project, CONTENT)), shared)
        self._is_laid = False

    def make_ready(self) -> None:
        if not self._is_laid:
            self._lay_afresh()
        elif self._may_be_changed():
            self._put_right()
        self.is_touched = False

    def written(self) -> Iterator[tuple[str, Path]]:
        """The files under content/ that the last program made or wrote to, by any means, in order.

        Each is a POSIX path relative to content/, and where to read it until the next `make_ready` or `refresh`.
        """
        content = self.places.copy_of(self.places.content)
        if self._overlays:
            found = self._overlays.changed_files(self.places.content)
        else:
            found = self._copy.changed_files(content) if self._may_be_changed() else iter(())
        return ((Path(path).relative_to(content).as_posix(), Path(path)) for path in sorted(found))

    def trespass(self) -> Failure | None:
        """Compiled code and child processes pass the guard by, and take a file above the project for a new one."""
        if not (real := self._copy.made_above()):
            return None
        path = os.path.relpath(real, self.places.content).replace(os.sep, "/")
        return Failure("stopped", f"this program opened `{path}`, which is outside the project", to_share(path))

    def is_as_laid(self) -> bool:
        """Whether the program that is running has changed nothing so far."""
        if self._overlays and self._overlays.are_changed():
            return False
        return all(signature(path) == laid for path, laid in (self._copy.laid | self._watched).items())

    def _may_be_changed(self) -> bool:
        if self._overlays.are_changed() if self._overlays else self.is_touched:
            return True
        return any(signature(path) != laid for path, laid in self._watched.items())

    def _lay_afresh(self) -> None:
        survey = Survey(self.places)
        if self._may_mount and can_overlay(survey):
            try:
                self._overlays = Overlays(survey)
                self._overlays.prepare()
                self._copy.follow(survey, self._overlays.folders)
                self._put_right()
            except OSError:  # a disk that cannot be overlaid, or a mount inside the project
                self._close_overlays()
        if not self._overlays:
            self._copy.follow(survey, ())
            self._put_right()
        self._is_laid = True

    def _put_right(self) -> None:
        if self._overlays:
            self._overlays.unmount()
        remove(self._temporary)
        os.mkdir(self._temporary)
        os.utime(self._temporary, ns=(0, 0))  # so that a change shows, however soon it comes
        tempfile.tempdir = os.environ["TMPDIR"] = self._temporary
        self._copy.put_right()
        watched = list(self._copy.laid)
        if self._overlays:
            self._overlays.mount()
        else:  # in case a write sets no `is_touched`. The rest are too many to look at after every program.
            content = self.places.copy_of(self.places.content)
            watched = [path for path in watched if is_within(path, content) and not path.endswith((".md", ".lock"))]
        self._watched = {path: signature(path) for path in (self._temporary, *watched)}

    def _close_overlays(self) -> None:
        if self._overlays:
            self._overlays.close()
        self._overlays = None
