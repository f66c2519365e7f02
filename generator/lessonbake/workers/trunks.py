"""Run a program's trunk once in this worker, and fork it for each setting. `branching.py` is the other end.

A trunk stays only if each fork is sure to find just what a run from the start would. If not, it runs on as any program.
"""

import os
import pickle
import select
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import BinaryIO

from lessonbake.messages.job import Job, Wanted
from lessonbake.messages.results import Result
from lessonbake.workers import processes
from lessonbake.workers.files.scratch import Scratch
from lessonbake.workers.supervisor import Watch, conclude, prepare, start, supervise


class TrunkKeeper:
    """It has one trunk at a time, which must be closed before anything else runs in the worker."""

    def __init__(self, scratch: Scratch, private_descriptors: Sequence[int]) -> None:
        self._scratch, self._private = scratch, private_descriptors
        self._staying: tuple[str, Job] | None = None
        self._to_close = ExitStack()

    def close(self) -> None:
        self._staying = None
        with suppress(BrokenPipeError):
            self._to_close.close()

    def run(self, job: Job, memory_limit: int) -> Result:
        """A job that wants its trunk's results runs it anew, since it may ask more of it."""
        if job.wanted.trunk or self._staying != _trunk_of(job):
            self.close()
            if result := self._start(job, memory_limit):
                return result
        try:
            return self._branch(job, memory_limit)
        except (EOFError, BrokenPipeError):  # the trunk was killed
            self.close()
            return supervise(job, self._scratch, memory_limit, self._private)

    def _start(self, job: Job, memory_limit: int) -> Result | None:
        """None if it stays."""
        (their_orders, orders), (replies, their_replies) = os.pipe(), os.pipe()
        self._orders = self._to_close.enter_context(open(orders, "wb"))  # noqa: SIM115
        self._replies = self._to_close.enter_context(open(replies, "rb", buffering=0))  # noqa: SIM115
        prepared = replace(prepare(job, self._scratch), trunk_pipes=(their_orders, their_replies))
        with open(prepared.events, "w+b") as events:
            self._watch = Watch(job, prepared.marker, events, self._decide)
            process, reader = start(prepared, (events.fileno(), orders, replies, *self._private))
            os.close(their_orders)
            os.close(their_replies)
            status = self._watch.follow(process, reader, memory_limit, processes.end)
            self._events, self._events_end = prepared.events, events.tell()
        if not self._watch.is_staying:
            return conclude(self._watch, status, self._scratch)
        self._to_close.callback(processes.end, process)
        self._staying = _trunk_of(job)
        return None

    def _decide(self) -> bool:
        import psutil

        stays = self._scratch.is_as_laid() and len(psutil.Process().children(recursive=True)) == 1
        with suppress(BrokenPipeError):
            self._send(stays)
        return stays

    def _send(self, order: object) -> None:
        pickle.dump(order, self._orders)
        self._orders.flush()

    def _branch(self, job: Job, memory_limit: int) -> Result:
        self._scratch.make_ready()
        os.truncate(self._events, self._events_end)
        with suppress(FileExistsError):
            os.mkfifo(output := f"{self._events}.output")
        with open(self._events, "rb") as events, open(os.open(output, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self._send((job, output))
            fork = _Branch(self._replies)  # which has the other end open by now
            os.set_blocking(pipe.fileno(), True)
            events.seek(self._events_end)
            watch = self._watch.of_branch(events)
            status = watch.follow(fork, os.dup(pipe.fileno()), memory_limit, self._end)
        os.unlink(output)
        return conclude(watch, status, self._scratch)

    def _end(self, fork: processes.Process) -> int | None:
        assert isinstance(fork, _Branch)
        status = processes.end_group(fork)
        if not fork.left_nothing_running:
            self.close()
        return status


class _Branch:
    """A fork of the trunk, which alone can wait for it."""

    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._status: int | None = None
        self.pid: int = pickle.load(replies)
        self.left_nothing_running = False

    def poll(self) -> int | None:
        return self.wait() if self._status is not None or select.select([self._replies], [], [], 0)[0] else None

    def wait(self) -> int | None:
        if self._status is None:
            self._status, self.left_nothing_running = pickle.load(self._replies)
        return self._status


def _trunk_of(job: Job) -> tuple[str, Job]:
    """Whose it is, and all of the job that can affect it before it branches."""
    assert job.trunk
    *whole, last = job.asking({}, ()).blocks[: job.trunk.block + 1]
    begun = replace(last, code="\n".join(last.code.split("\n")[: job.trunk.line - 1]))
    return job.trunk.program, replace(job, blocks=(*whole, begun), wanted=Wanted(reads=job.wanted.reads))
