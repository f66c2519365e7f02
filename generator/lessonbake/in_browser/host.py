"""Run a job in the browser, where one Python must serve every run and yet each must start clean."""

import base64
import json
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, replace
from types import CodeType
from typing import Any, Protocol, TypeVar

from lessonbake.drawing.markup import DOWNLOAD_DATA, Painter, as_address
from lessonbake.in_browser.messages import Reply
from lessonbake.in_browser.sleeping import watch_sleep
from lessonbake.in_browser.so_far import now_and_then
from lessonbake.messages.events import Answered, BlockEnded, Event
from lessonbake.messages.job import Job
from lessonbake.messages.outputs import Output, Text, Traceback
from lessonbake.messages.printed import as_on_screen
from lessonbake.messages.results import Answer, Result
from lessonbake.messages.transcript import Transcript
from lessonbake.running import own_simulation, seeds, simulators
from lessonbake.running.imports import when_imported
from lessonbake.running.program import RunningProgram
from lessonbake.running.program_file import ProgramFile

_PROJECT = "/project"  # where the worker puts the page's files
_T = TypeVar("_T")


class Bridge(Protocol):
    """What `templates/run/worker.js` offers."""

    def post(self, message: str) -> None: ...

    def fork(self, work: Callable[[], str]) -> str:
        """Do the work, and then put Python's whole memory back as it was."""

    def restore_files(self) -> None: ...

    def stream(self, is_on: bool) -> None:
        """Whether the page is sent text as it is printed."""

    def take_printed(self) -> str: ...

    def signal_after(self, signal: int, seconds: float) -> None:
        """Send Python that signal once, or with 0 cancel it."""


class Interpreter:
    def __init__(self, bridge: Bridge, prefix: str = "", csv_label: str = DOWNLOAD_DATA) -> None:
        """`prefix` and `csv_label` are as for a Painter."""
        self.bridge = bridge
        self.painter = Painter(prefix, as_address, csv_label)

    def post(self, reply: Reply) -> None:
        self.bridge.post(json.dumps(reply, default=asdict))

    def forked(self, work: Callable[[], _T]) -> _T:
        answer: _T = pickle.loads(base64.b64decode(self.bridge.fork(lambda: as_text(work()))))
        return answer

    def run(self, job: Job, is_shown: bool = False) -> Result | None:
        """None if it is waiting for input. A shown job's page is sent the outputs of each block that draws."""
        self.bridge.restore_files()
        return self.forked(lambda: _Host(self, job, is_shown).run())


def as_text(value: object) -> str:
    return base64.b64encode(pickle.dumps(value)).decode()


class _Waiting(BaseException):
    """A worker cannot pause for the page. So the run is given up, and repeated when the reader has answered."""


class _Host:
    def __init__(self, python: Interpreter, job: Job, is_shown: bool) -> None:
        self._python, self._job, self._is_shown = python, job, is_shown
        self._folder = os.path.normpath(f"{_PROJECT}/{job.folder}")
        os.makedirs(self._folder, exist_ok=True)
        os.chdir(self._folder)
        self._source = ProgramFile(job.blocks, _PROJECT)
        self._transcript = Transcript(job)
        self._is_waiting = False

    def run(self) -> Result | None:
        when_imported("numpy.random", self._widen_integers)
        if self._is_shown:
            watch_sleep(self._source, self._python.post)
        self._begin_block()
        program = RunningProgram(self._job, self._source, self)
        is_simulated = any(package in block.code for package in simulators.packages() for block in self._job.blocks)
        watching = now_and_then(lambda: self._send_replays(program), self._signal_after)
        with watching if self._is_shown and is_simulated else nullcontext():
            program.run()
        if self._is_shown and (own_simulation.current.was_seed_asked or seeds.were_used()):
            self._python.post({"type": "chance"})
        return None if self._is_waiting else self._transcript.result()

    def _signal_after(self, signal: int, seconds: float) -> None:
        """Nothing of JavaScript's, not even a method, may still be held when a fork ends."""
        self._python.bridge.signal_after(signal, seconds)

    def _send_replays(self, program: RunningProgram) -> None:
        blocks, index = self._job.blocks, len(self._transcript.blocks)
        if (
            index < len(blocks)
            and self._is_seen
            and blocks[index].shows_replay
            and (replays := program.replays_so_far())
        ):
            self._python.post({"type": "so far", "html": "".join(map(self._python.painter.as_html, replays))})

    def _widen_integers(self, _: object) -> None:
        from lessonbake.in_browser.integers import widen_for

        widen_for(self._source.is_authors)

    @property
    def _is_seen(self) -> bool:
        transcript, blocks = self._transcript, self._job.blocks
        is_marking = self._job.marking and len(transcript.blocks) == len(blocks)
        return self._is_shown and blocks[min(len(transcript.blocks), len(blocks) - 1)].draws and not is_marking

    def _begin_block(self) -> None:
        self._python.bridge.take_printed()
        self._python.bridge.stream(self._is_seen)
        if self._is_shown and len(self._transcript.blocks) < len(self._job.blocks):
            self._python.post({"type": "block", "block": self._transcript.block})

    def report(self, event: Event) -> None:
        if self._is_waiting or self._transcript.ending:
            return
        if (printed := self._python.bridge.take_printed()) and not isinstance(event, Answered):
            self._show(Text(as_on_screen(printed)))
        if isinstance(event, Output):
            self._show(event)
            return
        self._transcript.add(event)
        if isinstance(event, BlockEnded):
            if self._is_shown:
                self._python.post({"type": "so far", "html": ""})
            self._begin_block()

    def _show(self, output: Output) -> None:
        if isinstance(output, Text | Traceback):
            output = replace(output, text=output.text.replace(self._folder + "/", ""))
        self._transcript.add(output)
        if self._is_seen and isinstance(output, Text):
            self._python.post({"type": "printed", "text": output.text})
        elif self._is_seen and not self._transcript.ending:
            html, caption = self._python.painter.as_html(output), getattr(output, "caption", None)
            self._python.post({"type": "output", "html": html, "caption": caption})

    def aside(self, work: Callable[[], Answer]) -> Answer:
        self._python.bridge.stream(False)
        answer = self._python.forked(work)
        self._python.bridge.stream(self._is_seen)
        return answer

    def ask_for_input(self) -> None:
        if not self._is_shown or self._job.marking:
            return

        def unwind(code: CodeType, line: int) -> None:
            """On every line, or a loop with a bare `except:` would ask for ever."""
            if self._source.is_authors(code.co_filename):
                raise _Waiting

        self._show(Text(as_on_screen(self._python.bridge.take_printed())))
        self._is_waiting = True
        self._python.post({"type": "input", "block": self._transcript.block})
        self._python.bridge.stream(False)
        monitoring: Any = vars(sys)["monitoring"]  # which the browser's Python has, though the build's may not
        monitoring.use_tool_id(monitoring.DEBUGGER_ID, "input")
        monitoring.register_callback(monitoring.DEBUGGER_ID, monitoring.events.LINE, unwind)
        monitoring.set_events(monitoring.DEBUGGER_ID, monitoring.events.LINE)
        raise _Waiting
