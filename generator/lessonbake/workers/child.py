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

from lessonbake.messages.events import BlockEnded, Event, Finished
from lessonbake.messages.job import Job
from lessonbake.messages.outputs import Output
from lessonbake.messages.results import Answer, Failure, NeedsRerun, NoValue, Reads
from lessonbake.running import imports, seeds
from lessonbake.running.program import RunningProgram
from lessonbake.running.program_file import ProgramFile
from lessonbake.workers import branching, processes, wrapping
from lessonbake.workers.files import guard
from lessonbake.workers.files.places import Places
from lessonbake.workers.inputs import reads
from lessonbake.workers.inputs.reads import ReadTracker
from lessonbake.workers.offspring import prepare_for_offspring


@dataclass(frozen=True)
class Orders:
    job: Job
    folder: str  # the page's, in the scratch copy
    places: Places
    events: str
    marker: bytes
    last_block: int | None  # if it runs only to answer a quote there, which may therefore disturb it
    trunk_pipes: tuple[int, int] | None = None  # from and to the worker, if it may stay at its trunk's end


@dataclass(frozen=True)
class Touched:
    """The program may write a file."""


@dataclass(frozen=True)
class AtTrunksEnd:
    """The program could stay here, and be forked for each setting. It waits to be told."""


def run_child(orders: Orders) -> None:
    processes.die_with_parent()
    os.chdir(orders.folder)
    os.environ["PWD"] = orders.folder
    source = ProgramFile(orders.job.blocks, orders.places.copy_of(orders.places.project))
    prepare_for_offspring(source, orders.places)
    host = _Host(orders, source)
    RunningProgram(orders.job, source, host, host.branch if orders.trunk_pipes else None).run(orders.last_block)
    os._exit(0)


class _Host:
    def __init__(self, orders: Orders, source: ProgramFile) -> None:
        self._pid, self._marker, self._source = os.getpid(), orders.marker, source
        self._events = open(orders.events, "ab", buffering=0)  # noqa: SIM115
        self._read_aside, self._is_disposable = Reads(), orders.last_block is not None
        self._stream = os.dup(1)  # a program may redirect its own
        self._orders, self._descriptors = orders, processes.descriptors() if orders.trunk_pipes else set()
        self._guard = guard.Guard(orders.places, lambda: self._send(Touched()), self._refuse)
        imports.when_imported("multiprocessing", lambda _: self._guard.touch())  # it spawns with no audit event
        self._tracker = ReadTracker(orders.job, orders.places, source.is_authors) if orders.job.wanted.reads else None
        heard, hear = guard.HEARD | reads.HEARD, self._hear
        sys.addaudithook(lambda event, arguments: event in heard and hear(event, arguments))  # on every `id()`, so lean
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, lambda _, frame: self._end(Failure("late", ""), frame))  # to say where it is

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if wrapping.is_looking_away():
            return
        frame = sys._getframe(2)
        with wrapping.looking_away():
            if self._tracker and event in reads.HEARD:
                self._tracker.hear(event, arguments, wrapping.caller(frame))
            self._guard.hear(event, arguments)

    def _refuse(self, message: str, advice: str) -> None:
        """The program fails, even if it catches the exception."""
        self._end(Failure("stopped", message, advice), sys._getframe())

    def _end(self, failure: Failure, innermost: FrameType | None) -> None:
        self._send(self._reads())
        self._send(replace(failure, frames=self._source.frames(reversed(list(traceback.walk_stack(innermost))))))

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
        if isinstance(event, BlockEnded) and self._tracker:
            event = BlockEnded(replace(event.result, files=self._tracker.files()))
        self._send(event)

    def _send(self, event: Event | Touched | AtTrunksEnd | Reads) -> None:
        data, written = pickle.dumps(event), 0
        with suppress(OSError):
            written = self._events.write(data)
        os.write(self._stream, self._marker)
        if written < len(data):  # a full disk, which the supervisor sees from the event's being cut short
            os._exit(1)

    def branch(self) -> Job:
        orders, outputs = self._orders, (1, 2, self._stream)
        assert orders.trunk_pipes
        with wrapping.looking_away():
            may_stay = os.getpid() == self._pid and branching.can_fork(self._descriptors, outputs, orders.places.base)
            if may_stay:
                self._send(AtTrunksEnd())
            if not (job := branching.branch(orders.trunk_pipes, outputs, may_stay)):
                return orders.job
            self._pid = os.getpid()
            if self._tracker:
                self._tracker.note_code(job)
        return job

    def ask_for_input(self) -> None:
        """There is nobody to ask."""

    def aside(self, work: Callable[[], Answer]) -> Answer:
        if self._is_disposable:
            return work()
        if not processes.CAN_FORK or sum(not thread.daemon for thread in threading.enumerate()) > 1:
            return NeedsRerun()  # a fork has none of the program's threads
        import resource  # which Windows lacks

        positions = processes.file_positions()  # a fork shares them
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
                answer = NoValue("Python crashed or exited while working it out", "Try it in a block.")
        os.waitpid(pid, 0)
        processes.seek_back(positions)
        return answer


if __name__ == "__main__":
    from lessonbake.workers import child  # under its own name, so that its events can be unpickled

    child.run_child(pickle.loads(Path(sys.argv[1]).read_bytes()))
