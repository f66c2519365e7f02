"""A program's process: the runtime's host on an ordinary computer.

Both output descriptors are one unbuffered pipe. Each event is appended to a file and then marked in that pipe, which is
what keeps text and figures in the order in which they were made.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType
from typing import Any

from lessonbake.run import processes, reads
from lessonbake.run.reads import ReadTracker
from lessonbake.run.writes import WriteGuard
from lessonbake.runtime import imports, seeds
from lessonbake.runtime.program import RunningProgram
from lessonbake.runtime.records import (
    Answer,
    Event,
    Failure,
    Finished,
    Frame,
    Job,
    NeedsRerun,
    Output,
    Reads,
    Refusal,
    StepEnded,
)
from lessonbake.runtime.source import Source


@dataclass(frozen=True)
class Orders:
    job: Job
    folder: str  # the page's, in the scratch copy
    scratch: str  # the copy of the project
    project: str  # the real one
    content: str  # the real one, wherever a link may lead
    events: str
    marker: bytes


@dataclass(frozen=True)
class Touched:
    """The program has written a file or started a process."""


@dataclass(frozen=True)
class Reached:
    """Where the program was when it was asked, by SIGUSR1."""

    frames: tuple[Frame, ...]


def run_child(orders: Orders) -> None:
    processes.die_with_parent()
    os.chdir(orders.folder)
    os.environ["PWD"] = orders.folder
    source = Source(orders.job.steps, orders.scratch)
    host = _Host(orders, source)
    imports.when_imported("multiprocessing", lambda _: _write_program(source))
    RunningProgram(orders.job, source, host).run()
    os._exit(0)


def _write_program(source: Source) -> None:
    """multiprocessing's spawned children import the program again, by its path."""
    with suppress(FileExistsError), open(source.path, "x", encoding="utf-8") as file:
        file.write(source.text)


class _Host:
    def __init__(self, orders: Orders, source: Source) -> None:
        self._pid, self._marker, self._source = os.getpid(), orders.marker, source
        self._events = open(orders.events, "ab", buffering=0)  # noqa: SIM115
        self._read_aside = Reads()
        self._stream = os.dup(1)  # a program may redirect its own
        self._guard = WriteGuard(orders.scratch, orders.content, lambda: self._send(Touched()))
        job = orders.job
        self._tracker = (
            ReadTracker(job, orders.scratch, orders.project, source.is_authors) if job.is_for_cache else None
        )
        heard, hear = reads.HEARD, self._hear
        sys.addaudithook(lambda event, arguments: event in heard and hear(event, arguments))  # on every `id()`, so lean
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._say_where)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._tracker:
            self._guard.hear(event, arguments)
        elif not self._tracker.is_busy:
            frame = sys._getframe(2)
            with self._tracker.looking_away():
                self._tracker.hear(event, arguments, frame)
                self._guard.hear(event, arguments)

    def _reads(self) -> Reads:
        return self._tracker.reads() if self._tracker else Reads()

    def report(self, event: Event) -> None:
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):  # the program may have put anything there
                stream.flush()
        if os.getpid() != self._pid and not isinstance(event, Output):
            os._exit(0)  # a process that the program forked has run off the end of the block
        if isinstance(event, Finished | Failure):
            self._send(self._reads() | self._read_aside)
        if isinstance(event, StepEnded) and self._tracker:
            event = replace(event, files=self._tracker.files())
        self._send(event)

    def _send(self, event: Event | Touched | Reached | Reads) -> None:
        data, written = pickle.dumps(event), 0
        with suppress(OSError):
            written = self._events.write(data)
        os.write(self._stream, self._marker)
        if written < len(data):  # a full disk, which the supervisor sees from the event's being cut short
            os._exit(1)

    def _say_where(self, _: int, frame: FrameType | None) -> None:
        self._send(self._reads())
        self._send(Reached(self._source.frames(reversed(list(traceback.walk_stack(frame))))))

    def ask_for_input(self) -> None:
        """There is nobody to ask."""

    def aside(self, work: Callable[[], Answer]) -> Answer:
        if not processes.CAN_FORK or sum(not thread.daemon for thread in threading.enumerate()) > 1:
            return NeedsRerun()  # a fork has none of the program's threads
        import resource  # which Windows lacks

        positions = _file_positions()  # a fork shares them
        reader, writer = os.pipe()
        with seeds.unmoved():
            pid = os.fork()
        if not pid:
            try:
                nowhere = os.open(os.devnull, os.O_WRONLY)
                for descriptor in (1, 2, self._stream, self._events.fileno()):
                    os.dup2(nowhere, descriptor)
                resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))  # not through a file that is already open, either
                with open(writer, "wb") as pipe:
                    self._guard.refuses_everything = True
                    pickle.dump((work(), self._reads()), pipe)
            finally:
                os._exit(0)
        os.close(writer)
        answer: Answer
        with open(reader, "rb") as pipe:
            try:
                answer, reads_there = pickle.load(pipe)
                self._read_aside |= reads_there
            except EOFError:
                answer = Refusal("Python crashed or exited while working it out", "Try it in a block.")
        os.waitpid(pid, 0)
        for descriptor, position in positions.items():
            os.lseek(descriptor, position, os.SEEK_SET)
        return answer


def _file_positions() -> dict[int, int]:
    positions = {}
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        with suppress(OSError):  # a pipe, or the listing's own
            positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return positions


if __name__ == "__main__":
    from lessonbake.run import child  # under its own name, so that its events can be unpickled

    child.run_child(pickle.loads(Path(sys.argv[1]).read_bytes()))
