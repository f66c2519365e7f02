"""Watch one program from its worker: keep it to its limits, and put its Result together."""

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
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

from lessonbake.run import observe, processes
from lessonbake.run.child import Orders, Reached, Refused, Touched, run_child
from lessonbake.run.memory import MemoryWatch
from lessonbake.run.oversize import TO_DRAW_LESS, oversize
from lessonbake.run.places import TO_MAKE_ROOM
from lessonbake.run.scratch import Scratch
from lessonbake.runtime.records import (
    MAX_PRINTED_BYTES,
    MAX_WRITTEN_BYTES,
    Answered,
    Asking,
    Contents,
    Event,
    Failure,
    Finished,
    Job,
    Mark,
    Output,
    Question,
    Reads,
    Refusal,
    Result,
    StepEnded,
    StepResult,
    Text,
    WrittenFile,
)
from lessonbake.runtime.terminal import as_on_screen

MAX_DISPLAYED_BYTES = 100_000_000

_POLL_SECONDS = 0.05
_SECONDS_TO_SAY_WHERE = 0.3


def supervise(job: Job, scratch: Scratch, memory_limit: int, private_descriptors: Sequence[int] = ()) -> Result:
    """`private_descriptors` are the worker's own, which a forked program must not hold."""
    scratch.make_ready()
    places = scratch.places
    orders = Orders(
        job,
        folder=os.path.normpath(os.path.join(places.copy_of(places.content), job.folder)),
        places=places,
        events=os.path.join(places.base, "events"),
        marker=b"\0" + os.urandom(12).hex().encode() + b"\0",
    )
    with open(orders.events, "w+b") as events:
        reader, writer = os.pipe()
        process = _start(orders, writer, (reader, events.fileno(), *private_descriptors))
        chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        listener = threading.Thread(target=_listen, args=(reader, chunks), daemon=True)
        transcript = _Transcript(job, orders.marker, events)
        try:
            os.close(writer)
            listener.start()
            _watch(process, chunks, transcript, MemoryWatch(memory_limit, process.pid))
        finally:
            status = processes.end(process)
        listener.join(1)
    scratch.is_touched = transcript.touched_files or _is_unseen_code_loaded()
    result = transcript.result(status)
    is_shown = not (result.failure or job.marking or job.is_rerun)
    return replace(result, written=_written(scratch, transcript.saved_charts)) if is_shown else result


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
    command = [sys.executable, "-P", "-m", "lessonbake.run.child", file.name]
    return subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)


def _listen(descriptor: int, chunks: queue.SimpleQueue[bytes]) -> None:
    """In a thread, because Windows cannot wait on a pipe with a time limit. An empty chunk is the end."""
    while chunk := os.read(descriptor, 1 << 16):
        chunks.put(chunk)
    os.close(descriptor)
    chunks.put(b"")


def _watch(
    process: processes.Process, chunks: queue.SimpleQueue[bytes], transcript: "_Transcript", memory: MemoryWatch
) -> None:
    while not transcript.is_over:
        if processes.is_build_gone():
            sys.exit()
        if memory.is_exceeded():
            advice = (
                "Look for a list or an array that grows without end. If it needs more, raise `memory:` in site.yaml."
            )
            transcript.fail(f"used more than {memory.limit / 10**9:g} GB of memory", advice)
            return
        if time.monotonic() > transcript.deadline:
            if transcript.is_late or sys.platform == "win32":
                transcript.is_late = True
                return
            transcript.is_late, transcript.deadline = True, time.monotonic() + _SECONDS_TO_SAY_WHERE
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGUSR1)
        try:
            if not (chunk := chunks.get(timeout=_POLL_SECONDS)):
                return
            transcript.add(chunk)
        except queue.Empty:
            if process.poll() is not None:  # it crashed, and something that it started is holding the pipe open
                processes.end(process)


class _Transcript:
    """What a program has said so far. Its clock stops while a question is answered, and each has a limit of its own."""

    def __init__(self, job: Job, marker: bytes, events: BinaryIO) -> None:
        self._job, self._marker, self._events = job, marker, events
        self._text = bytearray()
        self._printed = 0
        self._reads = Reads()
        self._outputs: list[Output] = []
        self._steps: list[StepResult] = []
        self._asking: Question | None = None
        self._seconds_left = job.timeout
        self._ending: Finished | Failure | Reached | None = None
        self.deadline = time.monotonic() + job.timeout
        self.is_late = self.touched_files = False

    @property
    def is_over(self) -> bool:
        return self._ending is not None

    @property
    def saved_charts(self) -> dict[bytes, Contents]:
        return self._ending.saved_charts if isinstance(self._ending, Finished) else {}

    def add(self, chunk: bytes) -> None:
        searched = max(0, len(self._text) - len(self._marker))
        self._text += chunk
        while not self.is_over and (end := self._text.find(self._marker, searched)) >= 0:
            if not (event := self._next_event()):
                return
            if isinstance(event, Touched):
                self.touched_files = True
                del self._text[end : end + len(self._marker)]
                searched = end
                continue
            if end:
                self._outputs.append(Text(as_on_screen(self._text[:end].decode(errors="replace"))))
            del self._text[: end + len(self._marker)]
            self._printed, searched = self._printed + end, 0
            self._take(event)
        if self._printed + len(self._text) > MAX_PRINTED_BYTES:
            self.fail(f"printed more than {MAX_PRINTED_BYTES // 10**6} MB", "Look for a loop that prints without end.")
        elif self._events.tell() > MAX_DISPLAYED_BYTES and not isinstance(self._ending, Finished):
            message = f"made more than {MAX_DISPLAYED_BYTES // 10**6} MB of figures and tables, with their data"
            self.fail(message, f"Draw fewer. {TO_DRAW_LESS}")

    def _next_event(self) -> Event | Touched | Refused | Reached | Reads | None:
        try:
            event: Event | Touched | Refused | Reached | Reads = pickle.load(self._events)
        except (EOFError, pickle.UnpicklingError):  # only a part of it was written
            self.fail("ran out of room for temporary files", f"Make room. {TO_MAKE_ROOM}")
            return None
        return event

    def _take(self, event: Event | Refused | Reached | Reads) -> None:
        match event:
            case StepEnded():
                outputs = tuple(self._outputs)
                self._steps.append(StepResult(outputs, event.names, {}, event.numbers, event.data, event.files))
                self._outputs = []
            case Asking():
                self._asking, self._seconds_left = event.question, self.deadline - time.monotonic()
                self.deadline = time.monotonic() + self._job.timeout
            case Answered():
                self._steps[-1].answers[event.question] = event.answer
                self._asking, self.deadline = None, time.monotonic() + self._seconds_left
            case Reads():
                self._reads = event
            case Refused():
                self._ending = Failure(self._current_step, event.message, event.advice, event.frames)
            case Finished() | Failure() | Reached():
                self._ending = event
            case _ if slip := oversize(event):
                self.fail(slip.message, slip.advice)
            case _:
                self._outputs.append(event)

    def fail(self, what_it_did: str, advice: str) -> None:
        self._ending = Failure(self._current_step, f"this program {what_it_did}, and was stopped", advice)

    @property
    def _current_step(self) -> int:
        return min(len(self._steps) - bool(self._asking), len(self._job.steps) - 1)

    def result(self, status: int | None) -> Result:
        if self._job.marking and self._job.is_readers:
            return self._readers_result()
        if isinstance(self._ending, Finished):
            last = replace(self._steps[-1], outputs=(*self._steps[-1].outputs, *self._outputs))  # printed at exit
            return Result((*self._steps[:-1], last), self._ending.kept, None, self._reads, self._ending.mark)
        failure = self._ending if isinstance(self._ending, Failure) else self._unannounced_failure(status)
        if self._asking:
            self._steps[-1].answers[self._asking] = Refusal(failure.message, failure.advice)
            return Result(tuple(self._steps), {}, replace(failure, is_questions_fault=True))
        return Result(tuple(self._steps), {}, failure, self._reads)

    def _readers_result(self) -> Result:
        """However a starter ends, that is its mark and no failure of the build."""
        steps = (StepResult((), frozenset(), {}),) * len(self._job.steps)
        if isinstance(self._ending, Finished):
            return Result(steps, {}, None, self._reads, self._ending.mark)
        reads = self._reads if isinstance(self._ending, Reached) else Reads(untracked="it was stopped")
        return Result(steps, {}, None, reads, Mark("failed"))

    def _unannounced_failure(self, status: int | None) -> Failure:
        if self.is_late:
            subject = "it" if self._asking else "this program"
            return Failure(
                self._current_step,
                f"{subject} was still running at the time limit of {self._job.timeout:g} s, and was stopped",
                "Look for a loop that never ends. If it needs longer, give the block `timeout=SECONDS`.",
                self._ending.frames if isinstance(self._ending, Reached) else (),
                is_at_last_frame=False,
            )
        if status and status < 0:
            cause = f"was killed by a signal ({signal.strsignal(-status)})"
            advice = "It may have run out of memory, or crashed inside a C library."
        else:
            cause = f"ended with status {status} before the block did"
            advice = "Remove `os._exit()`, or whatever else ends Python so abruptly."
        if last_line := as_on_screen(self._text[-300:].decode(errors="replace")).strip().rpartition("\n")[2]:
            advice += f" The last thing that it printed was: {last_line}"
        return Failure(self._current_step, f"the program's process {cause}", advice)
