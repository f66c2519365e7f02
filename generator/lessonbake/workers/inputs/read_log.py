"""What one program has read or looked for, each as it was before the program acted on it."""

import os
import re
from typing import Any

from lessonbake.messages.results import Reads
from lessonbake.workers.files.places import Places, is_within
from lessonbake.workers.helpers import READS_DATE
from lessonbake.workers.inputs import observe

_GOES_BACK_UP = re.compile(r"[^./\\][/\\]+\.\.")  # compiled here, or each fork would compile it again

# These cannot be watched as they happen, so they are looked for in the code.
_COMMENT = re.compile(r"""(?m)#[^\n"']*$""")
_UNTRACKED_CODE = {
    READS_DATE: "it reads the date",
    re.compile(r"[({](?:created|msecs|relativeCreated)\b"): "it logs the time",
    re.compile(r"\bpsutil\b"): "it asks about the machine",
    re.compile(r"\.(?:st_[ac]time|st_ino)|\b(?:get[ac]time|fstat|fwalk)\(|dir_fd="): "it looks at a file's identity",
}
_READS_UNSEEN = re.compile(r"""pyarrow|read_(?:parquet|feather|orc)|\btruetype\(|(?i:\battach +(?:database|["'?]))""")
_MAY_ASSUME_TODAY = re.compile(r"dateutil|Timestamp|to_datetime|parse_dates|date_range")  # given only a time of day


class ReadLog:
    def __init__(self, places: Places) -> None:
        self._places, self._scratch, self._project = places, places.copy_of(places.project), places.project
        self._environment = dict(os.environ)
        self._seen: dict[tuple[str, str], str] = {}
        self._written: set[str] = set()
        self._listings_before_writing: dict[str, str] = {}
        self.untracked: str | None = None
        self._may_lack_files = False

    def reads(self) -> Reads:
        seen = frozenset((*key, found) for key, found in self._seen.items())
        return Reads(seen, self.untracked, self._may_lack_files)

    def give_up(self, reason: str) -> None:
        self.untracked = self.untracked or reason

    def lose_sight(self, reason: str) -> None:
        """Give up, because data may reach the program unseen."""
        self.give_up(reason)
        self._may_lack_files = True

    def note_code(self, code: str, is_installed: bool = False) -> None:
        """A package that only might read the date, as most do somewhere, makes a result last for the day."""
        code = _COMMENT.sub("", code)
        if (READS_DATE if is_installed else _MAY_ASSUME_TODAY).search(code):
            self._seen["day", ""] = observe.day()
        for pattern, reason in () if is_installed else _UNTRACKED_CODE.items():
            if pattern.search(code):
                self.give_up(reason)
        if not is_installed and _READS_UNSEEN.search(code):
            self.lose_sight("it calls compiled code that reads files unseen")

    def note_variable(self, name: object) -> object:
        """Gives the name back."""
        key = os.fsdecode(name) if isinstance(name, str | bytes) else ""
        if ("variable", key) not in self._seen and key not in ("PWD", "TMPDIR"):  # which name the scratch copy
            self._seen["variable", key] = observe.variable(self._environment.get(key))
        return name

    def note(self, aspect: str, typed: Any) -> None:
        path = os.path.abspath(name := os.fsdecode(typed))
        if _GOES_BACK_UP.search(name) and os.path.realpath(name) != os.path.realpath(path):
            self.give_up(f"it reads {name}, which goes up from a link")
        if aspect == "details" and os.path.isdir(path):  # or it would count among the files that were read
            self.note("kind", path)
            aspect = "date"
        subjects = self._subjects(path)
        if not subjects or (aspect, subjects[0]) in self._seen or path in self._written:
            return
        found = self._listings_before_writing.get(path) if aspect == "listing" else None
        found = found or self._observe(aspect, path)
        if found == "device" or path.startswith(("/proc/", "/sys/")):
            self.give_up(f"it reads {path}")
        elif aspect == "contents" and path.endswith(".py") and observe.kind(path) == "file":
            with open(path, encoding="utf-8", errors="replace") as file:
                self.note_code(file.read(), is_installed=bool(observe.INSTALLED.search(path)))
        self._seen |= {(aspect, subject): found for subject in subjects}

    def _observe(self, aspect: str, path: str) -> str:
        mirror = self._places.mirror
        return observe.path(aspect, path, *((self._scratch, mirror) if is_within(path, mirror) else (self._project,)))

    def _subjects(self, path: str) -> list[str]:
        """The names under which a later build is to look at it."""
        if is_within(path, self._places.mirror):
            return [os.path.relpath(path, self._scratch)]
        if is_within(path, self._places.base) or path == os.devnull or observe.is_covered_by_versions(path):
            return []
        # One in the real project may have been reached by a path that moves with the project.
        return [path, os.path.relpath(path, self._project)] if path.startswith(self._project + os.sep) else [path]

    def note_write(self, typed: Any, is_whole: bool = False) -> None:
        """What it finds there later depends on what was there at first, unless the write `is_whole`."""
        path = os.path.abspath(os.fsdecode(typed))
        if is_within(path, self._places.mirror) and path not in self._written:
            folder = os.path.dirname(path)
            self.note("kind", folder)
            self.note("room" if is_whole else "contents", path)
            if folder not in self._listings_before_writing:
                self._listings_before_writing[folder] = self._observe("listing", folder)
            if observe.kind(path) != "folder":
                self._written.add(path)

    def note_module(self, name: str, file: str) -> None:
        if observe.may_use_files_unseen(name, file):
            self.lose_sight(f"it uses {name.partition('.')[0]}, whose compiled code may read files unseen")
        elif file:
            self.note("contents", file)
