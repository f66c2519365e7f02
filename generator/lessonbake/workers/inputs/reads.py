"""Watch for everything that a program reads or looks for, and for whatever would make that unknowable.

Audit hooks see files opened and folders listed. They miss `stat`, the environment and the clock, so those are wrapped.
"""

import functools
import os
import random
import re
import sys
import time
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any
from urllib.parse import unquote

from lessonbake.messages.job import Job
from lessonbake.messages.results import Reads
from lessonbake.workers.files.guard import CHANGES, LISTS, STARTS
from lessonbake.workers.files.places import Places
from lessonbake.workers.inputs import observe
from lessonbake.workers.inputs.read_log import ReadLog
from lessonbake.workers.wrapping import LOOKS, Before, Wrapper, looking_away, wrap

_AUTHOR = "the author"

_UNSEEN = {
    **dict.fromkeys([*STARTS, "os.fork", "os.forkpty"], "it starts another process"),
    **dict.fromkeys(
        ["socket.connect", "socket.getaddrinfo", "socket.gethostname", "socket.sendto"], "it uses a socket"
    ),
    **dict.fromkeys(["ctypes.dlopen", "ctypes.dlsym"], "it calls C code through ctypes"),
    **dict.fromkeys(["os.link", "os.symlink"], "it makes a link to a file"),
}
HEARD = frozenset({*_UNSEEN, *CHANGES, *LISTS})
_CLOCKS = ("time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns", "process_time")
_CALENDARS = ("asctime", "ctime", "gmtime", "localtime", "strftime")
_ONLY_WAIT_OR_LOG = {"asyncio", "concurrent", "logging", "matplotlib", "queue", "selectors", "threading"}
_PASS_THROUGH = {
    "collections",
    "_collections_abc",
    "ctypes",
    "genericpath",
    "glob",
    "ntpath",
    "os",
    "pathlib",
    "posixpath",
}
_WANT_ONLY_KIND = re.compile(
    r"l?exists|is_?(?:file|dir|link|symlink)|.*realpath|resolve|samefile|(?:check|update)cache"
)


class ReadTracker:
    def __init__(self, job: Job, places: Places, is_authors: Callable[[str], bool]) -> None:
        """The current folder is the page's, in the scratch copy."""
        self._log, self._is_authors = ReadLog(places), functools.cache(is_authors)
        self._folder = os.getcwd()
        self._modules_before, self._path_before = set(sys.modules), set(sys.path)
        self.note_code(job)
        with looking_away():
            self._log.note("shadows", self._folder)
            self._log.note("kind", "matplotlibrc")  # which matplotlib looks for as it loads, perhaps before the fork
        self._wrap_what_hooks_miss()
        sys.meta_path.insert(0, self)

    def note_code(self, job: Job) -> None:
        for block in job.blocks:
            self._log.note_code("\n".join([block.code, *(expression.text for expression in block.expressions)]))

    def reads(self) -> Reads:
        """Call it at the end: it looks at the modules that have been loaded."""
        with looking_away():
            for name in sys.modules.keys() - self._modules_before:
                self._log.note_module(name, str(getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""))
        return self._log.reads()

    def files(self) -> frozenset[str]:
        return self._log.reads().files

    def _asker(self, frame: FrameType | None) -> str | None:
        """The package that is asking, or _AUTHOR. None if it is our own code, or a known package as it loads."""
        first = last = None
        while frame:
            file = frame.f_code.co_filename
            if file == "<quote>" or self._is_authors(file):
                return first or _AUTHOR
            if file.startswith("<frozen importlib"):
                return None if last is None or last in observe.KNOWN_PACKAGES else first
            if (package := str(frame.f_globals.get("__name__")).partition(".")[0]) not in _PASS_THROUGH:
                if package == "lessonbake" and first is None:
                    return None
                first, last = first or package, package
            frame = frame.f_back
        return first

    def hear(self, event: str, arguments: tuple[Any, ...], frame: FrameType) -> None:
        """For the audit events in HEARD, while looking away."""
        asker = self._asker(frame)
        if event in _UNSEEN:
            if asker not in (None, "threadpoolctl"):  # which looks into BLAS for scipy and scikit-learn
                self._log.lose_sight(_UNSEEN[event])
        elif event == "sqlite3.connect":
            self._log.give_up("it uses SQLite")  # whose SQL can read the clock, or other files
            if path := re.sub(r"^file:([^?#]*).*", lambda uri: unquote(uri[1]), os.fsdecode(arguments[0])):
                self._log.note("contents", path)
        elif event == "open":
            self._hear_open(arguments[0], arguments[2], asker)
        elif event in CHANGES:
            paths = [arguments[position] for position in CHANGES[event] if not isinstance(arguments[position], int)]
            if event == "os.rename" and os.path.isdir(paths[0]):
                self._log.give_up("it moves a folder")
            if event == "os.rmdir" and asker != "shutil":
                self._log.note("listing", paths[0])
            for position, path in enumerate(paths):
                self._log.note_write(path, is_whole=event in ("os.mkdir", "os.remove") or position == 1)
        elif asker and not isinstance(path := "." if arguments[0] is None else arguments[0], int):
            self._log.note("kind" if event == "os.chdir" else "listing", path)
            is_direct = str(frame.f_globals.get("__name__")).partition(".")[0] not in (*_PASS_THROUGH, "shutil")
            if event == "os.scandir" and is_direct and os.path.isdir(path):  # its entries can stat themselves, unseen
                for name in os.listdir(path):
                    self._log.note("details", os.path.join(path, name))

    def _hear_open(self, path: Any, flags: int, asker: str | None) -> None:
        if isinstance(path, int) or "__pycache__" in (name := os.fsdecode(path)):
            return
        if _is_sizing_up(asker, name):
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC) and (asker or self._is_authors(name) or name.endswith(".py")):
            self._log.note("contents", name)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._log.note_write(name, is_whole=bool(flags & (os.O_TRUNC | os.O_EXCL)))

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Finds nothing, but notes where the import will look."""
        with looking_away():
            for folder in map(str, path or sys.path):
                is_covered = folder in self._path_before or (folder == self._folder and name in observe.KNOWN_PACKAGES)
                if not is_covered:  # by the record of what is installed, or by "shadows"
                    self._log.note("module", os.path.join(folder, name.rpartition(".")[2]))

    def _wrap_what_hooks_miss(self) -> None:
        for module, name in LOOKS:
            self._wrap(module, name, self._hear_stat)
        for name in (*_CLOCKS, *_CALENDARS):
            self._wrap(time, name, self._hear_clock)
        for module in (os, random):
            self._wrap(module, "urandom" if module is os else "_urandom", self._hear_chance)
        for name in {"cpu_count", "getlogin", "getpid", "uname"} & {*dir(os)}:
            self._wrap(os, name, self._hear_machine)
        kind: Any = type(os.environ)
        get, iterate = kind.__getitem__, Wrapper(kind.__iter__, self._telling(self._hear_all, "__iter__"))
        kind.__getitem__ = lambda environment, name: get(environment, self._log.note_variable(name))
        kind.__iter__ = property(lambda environment: functools.partial(iterate, environment))

    def _wrap(self, module: Any, name: str, hear: "_Listener") -> None:
        wrap(module, name, self._telling(hear, name))

    def _telling(self, hear: "_Listener", name: str) -> Before:
        def before(arguments: tuple[Any, ...], frame: FrameType) -> None:
            if not self._log.untracked and (asker := self._asker(frame)):
                with looking_away():
                    hear(name, arguments, asker, frame)

        return before

    def _hear_stat(self, name: str, arguments: tuple[Any, ...], asker: str, frame: FrameType) -> None:
        if not arguments or not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        if name == "readlink":
            self._log.note("link", arguments[0])
            return
        callers = [name, frame.f_code.co_name, frame.f_back.f_code.co_name if frame.f_back else ""]
        is_direct = self._is_authors(frame.f_code.co_filename)
        wants_kind = asker == "shutil" or any(map(_WANT_ONLY_KIND.fullmatch, callers[: 1 if is_direct else 3]))
        if _is_sizing_up(asker, os.fsdecode(arguments[0])):
            return
        if name == "lstat" or re.search("lstat|link", " ".join(callers)):
            self._log.note("target", arguments[0])
        self._log.note("kind" if wants_kind else "contents" if callers[1] == "getsize" else "details", arguments[0])

    def _hear_clock(self, name: str, arguments: tuple[Any, ...], asker: str, frame: FrameType) -> None:
        is_given_a_time = len(arguments) > (name == "strftime") and arguments[-1] is not None
        if (name in _CALENDARS and asker == "logging") or not (is_given_a_time or asker in _ONLY_WAIT_OR_LOG):
            self._log.give_up("it reads the clock")

    def _hear_chance(self, name: str, arguments: tuple[Any, ...], asker: str, frame: FrameType) -> None:
        self._log.give_up("it uses the system's random numbers")

    def _hear_machine(self, name: str, arguments: tuple[Any, ...], asker: str, frame: FrameType) -> None:
        if asker in (_AUTHOR, "multiprocessing", "platform"):
            self._log.give_up("it asks about the machine")

    def _hear_all(self, name: str, arguments: tuple[Any, ...], asker: str, frame: FrameType) -> None:
        self._log.give_up("it reads the whole environment")


def _is_sizing_up(asker: str | None, path: str) -> bool:
    """Whether a known library is only counting the cores, or finding its own threads."""
    is_library = asker in observe.KNOWN_PACKAGES and asker not in sys.stdlib_module_names
    return is_library and path.startswith(("/proc", "/sys/"))


_Listener = Callable[[str, tuple[Any, ...], str, FrameType], None]
