"""Stop a program from being misled by what its scratch copy lacks, or from writing to the real project."""

import errno
import os
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

from lessonbake.running import errors
from lessonbake.workers.files.listings import tidy_listings
from lessonbake.workers.files.places import Places, is_within, to_share
from lessonbake.workers.files.renames import allow_renames
from lessonbake.workers.inputs import observe
from lessonbake.workers.wrapping import LOOKS, looking_away, wrap

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events that change a file, each with the positions of its paths.
CHANGES = {
    "open": (0,),
    "os.chmod": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
STARTS = {"os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"}
LISTS = {"os.listdir", "os.scandir", "os.chdir"}
_MAY_WRITE_UNSEEN = {*STARTS, "ctypes.dlopen", "ctypes.dlsym"}
HEARD = frozenset({*CHANGES, *LISTS, *_MAY_WRITE_UNSEEN, "import"})


class OutOfReach(Exception):
    """Not an OSError, which `glob` and `os.path.exists` would take to mean that nothing is there."""


class Guard:
    def __init__(
        self,
        places: Places,
        on_first_touch: Callable[[], None] = lambda: None,
        on_refusal: Callable[[str, str], None] = lambda message, advice: None,
    ) -> None:
        """A touch is anything by which the program may write a file."""
        self._places, self._on_first_touch, self._on_refusal = places, on_first_touch, on_refusal
        self._is_touched = False
        self.refuses_everything = False  # while a quote is answered
        tidy_listings(list(filter(os.path.islink, map(places.copy_of, places.shared))))
        for module, name in LOOKS:
            wrap(module, name, self._hear_look)
        if sys.platform == "linux":
            allow_renames(places)

    def touch(self) -> None:
        if not self._is_touched and not self.refuses_everything:
            self._is_touched = True
            self._on_first_touch()

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """For any audit event, while looking away."""
        if event in _MAY_WRITE_UNSEEN or (event == "import" and observe.may_use_files_unseen(*arguments[:2])):
            self.touch()
        elif event in LISTS or (event == "open" and not arguments[2] & _WRITING):
            self._check_reach("." if arguments[0] is None else arguments[0], event)
        elif event in CHANGES:
            for typed in (arguments[position] for position in CHANGES[event]):
                if not isinstance(typed, int):
                    self._check_change(os.fsdecode(typed), event)
            self.touch()

    def _hear_look(self, arguments: tuple[Any, ...], frame: FrameType) -> None:
        with looking_away():
            self._check_reach(arguments[0] if arguments else None, "look")

    def _check_change(self, name: str, event: str) -> None:
        places, is_database = self._places, event == "sqlite3.connect"
        if is_database and name.startswith("file:"):
            name = unquote(urlsplit(name).path)
        self._check_reach(name, event)
        if is_database:  # which it may only read
            return
        path = os.path.realpath(name)
        if self.refuses_everything and is_within(path, places.mirror):
            raise PermissionError(errno.EACCES, "a quote cannot change files", os.path.basename(path))
        if not is_within(path, places.base, *places.shared) and not places.why_missing(path):
            raise PermissionError(errno.EACCES, "a program cannot write there; use a relative path", path)

    def _check_reach(self, typed: object, event: str) -> None:
        places = self._places
        if not isinstance(typed, str | bytes | os.PathLike) or "\0" in (name := os.fsdecode(typed)):
            return
        if os.path.isabs(name) and not name.startswith(places.base):
            return
        if not is_within(path := os.path.realpath(name), places.mirror):
            return
        if not (why := places.why_missing(real := places.real_of(path))):
            return
        if event in ("look", "open", "os.chdir", "os.mkdir") and os.path.isdir(path) and real not in places.withheld:
            return  # a folder on the way down to the project
        if (event == "look" or event in LISTS) and not os.path.lexists(real):
            return  # then "not there" is the truth
        if event == "look" and _is_wording_advice():
            return
        advice = to_share(os.path.relpath(real, places.content).replace(os.sep, "/"))
        if not os.path.lexists(real):
            advice = "A program runs in its page's folder, so paths start from there."
        elif is_within(places.content, real):
            advice = "Name a file or a folder in it, and list that under `shared:` in site.yaml."
        self._on_refusal(message := f"`{os.path.relpath(path)}` {why}", advice)
        raise OutOfReach(f"{message}. {advice}")


def _is_wording_advice() -> bool:
    """For a file that is not found, it looks in the folders above."""
    return any(frame.f_globals is vars(errors) for frame, _ in traceback.walk_stack(sys._getframe()))
