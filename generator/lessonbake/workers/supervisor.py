"""Watch one program from its worker: keep it to its limits, and put its Result together."""

import copy
import functools
import hashlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

from lessonbake.messages.events import Answered, Asking, Event, Finished
from lessonbake.messages.job import Job
from lessonbake.messages.outputs import Contents, Text
from lessonbake.messages.printed import as_on_screen
from lessonbake.messages.results import (
    MAX_PRINTED_BYTES,
    MAX_WRITTEN_BYTES,
    BlockResult,
    Failure,
    Mark,
    Reads,
    Result,
    WrittenFile,
)
from lessonbake.messages.transcript import TO_DRAW_LESS, Transcript
from lessonbake.running.marking import never_ended
from lessonbake.workers import processes
from lessonbake.workers.child import AtTrunksEnd, Orders, Touched, run_child
from lessonbake.workers.files.places import TO_MAKE_ROOM
from lessonbake.workers.files.scratch import Scratch
from lessonbake.workers.inputs import observe
from lessonbake.workers.memory import MemoryWatch

MAX_DISPLAYED_BYTES = 100_000_000

End = Callable[[processes.Process], int | None]

_TO_USE_LESS = "Look for a list or an array that grows without end. If it needs more, raise `memory:` in site.yaml."
_POLL_SECONDS = 0.05
_SECONDS_TO_SAY_WHERE = 0.3


def supervise(
    job: Job,
    scratch: Scratch,
    memory_limit: int,
    private_descriptors: Sequence[int] = (),
    last_block: int | None = None,
) -> Result:
    """`private_descriptors` are the worker's own, which a forked program must not hold."""
    orders = prepare(job, scratch, last_block)
    with open(orders.events, "w+b") as events:
        watch = Watch(job, orders.marker, events)
        status = watch.follow(*start(orders, (events.fileno(), *private_descriptors)), memory_limit, processes.end)
    return conclude(watch, status, scratch, is_shown=not job.marking and last_block is None)


def prepare(job: Job, scratch: Scratch, last_block: int | None = None) -> Orders:
    scratch.make_ready()
    places = scratch.places
    return Orders(
        job,
        folder=os.path.normpath(os.path.join(places.copy_of(places.content), job.folder)),
        places=places,
        events=os.path.join(places.base, "events"),
        marker=b"\0" + os.urandom(12).hex().encode() + b"\0",
        last_block=last_block,
    )


def start(orders: Orders, to_close: Sequence[int]) -> tuple[processes.Process, int]:
    """The program's process, and the descriptor from which to read its output."""
    reader, writer = os.pipe()
    process = _start(orders, writer, (reader, *to_close))
    os.close(writer)
    return process, reader


def conclude(watch: "Watch", status: int | None, scratch: Scratch, is_shown: bool = True) -> Result:
    scratch.is_touched = watch.touched_files or _is_unseen_code_loaded()
    result, ending = watch.result(status), watch.transcript.ending
    if not isinstance(ending, Finished) or not is_shown:
        return result
    return replace(result, failure=scratch.trespass(), written=_written(scratch, ending.saved_charts))


def _written(scratch: Scratch, saved_charts: Mapping[bytes, Contents]) -> dict[str, WrittenFile]:
    """The small ones first, for as long as there is room."""
    files, room = {}, MAX_WRITTEN_BYTES
    for size, name, path in sorted((path.stat().st_size, name, path) for name, path in scratch.written()):
        room -= size
        data = path.read_bytes() if room >= 0 and os.access(path, os.R_OK) else None
        files[name] = WrittenFile(data, saved_charts.get(hashlib.sha256(data or b"").digest()))
    return files


@functools.cache
def _is_unseen_code_loaded() -> bool:
    """Whether every fork starts with compiled code that can write files by itself, as pandas brings pyarrow."""
    files = ((name, getattr(module, "__dict__", {}).get("__file__")) for name, module in list(sys.modules.items()))
    return any(observe.may_use_files_unseen(name, file) for name, file in files)


def _start(orders: Orders, output: int, to_close: Sequence[int]) -> processes.Process:
    if processes.CAN_FORK:
        return processes.Forked(functools.partial(run_child, orders), output, to_close)
    with open(orders.events + ".orders", "wb") as file:
        pickle.dump(orders, file)
    command = [sys.executable, "-P", "-m", "lessonbake.workers.child", file.name]
    return subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)


def _listen(descriptor: int, chunks: queue.SimpleQueue[bytes]) -> None:
    """In a thread, because Windows cannot wait on a pipe with a time limit. An empty chunk is the end."""
    while chunk := os.read(descriptor, 1 << 16):
        chunks.put(chunk)
    os.close(descriptor)
    chunks.put(b"")


class Watch:
    """Follows a program's pipe. Its clock stops while a quote is answered, and each has a limit of its own."""

    def __init__(self, job: Job, marker: bytes, events: BinaryIO, stays: Callable[[], bool] = lambda: False) -> None:
        """`stays` tells a program at its trunk's end whether to stay there, and gives that answer."""
        self._job, self._marker, self._events, self._stays = job, marker, events, stays
        self.transcript = Transcript(job)
        self._text = bytearray()
        self._printed = 0
        self._deadline, self._seconds_left = time.monotonic() + job.timeout, job.timeout
        self._is_late = self.touched_files = self.is_staying = False

    def of_branch(self, events: BinaryIO) -> "Watch":
        """For a fork of the program that is staying. It has what the trunk has left of each limit."""
        other = copy.copy(self)
        other.transcript, other._text, other._events = self.transcript.copy(), bytearray(self._text), events
        other._deadline, other.is_staying = time.monotonic() + self._seconds_left, False
        return other

    def follow(self, process: processes.Process, reader: int, memory_limit: int, end: End) -> int | None:
        """Until it stays, or else is ended. Gives its exit status."""
        chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        listener = threading.Thread(target=_listen, args=(reader, chunks), daemon=True)
        try:
            listener.start()
            self._follow(process, chunks, MemoryWatch(memory_limit, process.pid), end)
        finally:
            status = None if self.is_staying else end(process)
        listener.join(1)
        return status

    def _follow(
        self, process: processes.Process, chunks: queue.SimpleQueue[bytes], memory: MemoryWatch, end: End
    ) -> None:
        while not (self.transcript.ending or self.is_staying):
            if processes.is_build_gone():
                sys.exit()
            if memory.is_exceeded():
                self.transcript.stop(f"used more than {memory.limit / 10**9:g} GB of memory", _TO_USE_LESS)
                return
            if time.monotonic() > self._deadline:
                if self._is_late or sys.platform == "win32":
                    self._is_late = True
                    return
                self._is_late, self._deadline = True, time.monotonic() + _SECONDS_TO_SAY_WHERE
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGUSR1)
            try:
                if not (chunk := chunks.get(timeout=_POLL_SECONDS)):
                    return
                self._add(chunk)
            except queue.Empty:
                if process.poll() is not None:  # it crashed, and something that it started is holding the pipe open
                    end(process)

    def _add(self, chunk: bytes) -> None:
        transcript, searched = self.transcript, max(0, len(self._text) - len(self._marker))
        self._text += chunk
        while not transcript.ending and (end := self._text.find(self._marker, searched)) >= 0:
            try:
                event: Event | Touched | AtTrunksEnd | Reads = pickle.load(self._events)
            except (EOFError, pickle.UnpicklingError):  # only a part of it was written
                transcript.stop("ran out of room for temporary files", f"Make room. {TO_MAKE_ROOM}")
                return
            del self._text[end : end + len(self._marker)]
            if isinstance(event, Touched):
                self.touched_files, searched = True, end
                continue
            if isinstance(event, AtTrunksEnd):
                self._seconds_left, searched = self._deadline - time.monotonic(), end
                self.is_staying = self._stays()
                continue
            if end:
                transcript.add(Text(as_on_screen(self._text[:end].decode(errors="replace"))))
            del self._text[:end]
            self._printed, searched = self._printed + end, 0
            self._keep_time(event)
            transcript.add(event)
        if self._printed + len(self._text) > MAX_PRINTED_BYTES:
            advice = "Look for a loop that prints without end."
            transcript.stop(f"printed more than {MAX_PRINTED_BYTES // 10**6} MB", advice)
        elif self._events.tell() > MAX_DISPLAYED_BYTES and not isinstance(transcript.ending, Finished):
            what = f"made more than {MAX_DISPLAYED_BYTES // 10**6} MB of figures and tables, with their data"
            transcript.stop(what, f"Draw fewer. {TO_DRAW_LESS}")

    def _keep_time(self, event: Event | Reads) -> None:
        if isinstance(event, Asking):
            self._seconds_left, self._deadline = self._deadline - time.monotonic(), time.monotonic() + self._job.timeout
        elif isinstance(event, Answered):
            self._deadline = time.monotonic() + self._seconds_left

    def result(self, status: int | None) -> Result:
        transcript, ending = self.transcript, self.transcript.ending
        said_where = ending if isinstance(ending, Failure) and ending.kind == "late" else None
        if self._job.marking and self._job.written_by == "reader":  # however a starter ends, that is its mark
            blocks = (BlockResult((), frozenset(), {}),) * len(self._job.blocks)
            if isinstance(ending, Finished):
                return Result(blocks, {}, None, transcript.reads, ending.mark)
            failure = ending or self._unannounced_failure(status)
            mark = never_ended(self._job.timeout) if failure.kind == "late" else Mark("crashed", failure.message)
            return Result(blocks, {}, None, transcript.reads if said_where else Reads(untracked="it was stopped"), mark)
        if said_where or not ending:
            frames = said_where.frames if said_where else ()
            transcript.ending = replace(self._unannounced_failure(status), frames=frames, block=transcript.block)
        return transcript.result()

    def _unannounced_failure(self, status: int | None) -> Failure:
        if self._is_late:
            subject, seconds = "it" if self.transcript.asking else "this program", self._job.timeout
            return Failure("late", f"{subject} was still running at the time limit of {seconds:g} s, and was stopped")
        if status and status < 0:
            cause = f"was killed by a signal ({signal.strsignal(-status)})"
            advice = "It may have run out of memory, or crashed inside a C library."
        else:
            cause = f"ended with status {status} before the block did"
            advice = "Remove `os._exit()`, or whatever else ends Python so abruptly."
        if last_line := as_on_screen(self._text[-300:].decode(errors="replace")).strip().rpartition("\n")[2]:
            advice += f" The last thing that it printed was: {last_line}"
        return Failure("stopped", f"the program's process {cause}", advice)
