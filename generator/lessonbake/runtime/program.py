"""Run one program, block by block, in this process."""

import atexit
import builtins
import functools
import io
import pickle
import sys
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Protocol

from bugbot import host as simulator
from lessonbake.runtime import answers, errors, imports, marking, plain, pyplot, seeds
from lessonbake.runtime.display import display, display_last_value, screen
from lessonbake.runtime.records import (
    PROGRAM_FILE,
    Answer,
    Answered,
    Asking,
    Chart,
    Event,
    Failure,
    Finished,
    Job,
    Mark,
    Refusal,
    Replay,
    Step,
    StepEnded,
    Traceback,
)
from lessonbake.runtime.source import Source


class Host(Protocol):
    def report(self, event: Event) -> None:
        """Pass it on, in order with what has been printed."""

    def aside(self, work: Callable[[], Answer]) -> Answer:
        """Do the work where it cannot affect this process, or give NeedsRerun."""

    def ask_for_input(self) -> None:
        """`input()` has no line left. This returns only if there is nobody to ask."""


class _Stop(Exception):
    """The program can go no further, and its host has been told."""


class RunningProgram:
    """Takes the process over, so a process runs only one. The current folder must be the page's."""

    def __init__(self, job: Job, source: Source, host: Host) -> None:
        self._job, self._source, self._host = job, source, host
        self._index = 0
        self._points_charted = 0
        self._scene: dict[str, object] | None = None
        self._printed: list[str] = []  # by the reader's part of a task
        self._gallery = pyplot.Gallery(host.report)
        main = sys.modules["__main__"] = ModuleType("__main__")
        self._variables = vars(main)
        self._variables.update(__file__=source.path, __builtins__=builtins)
        self._variables.update({name: pickle.loads(data) for name, data in job.given.items()})

    def run(self) -> None:
        self._prepare_process()
        try:
            for index, step in enumerate(self._job.steps):
                self._index = index
                self._run_step(step)
                if self._job.is_rerun and step.questions:
                    break
        except _Stop:
            return
        has_short_plots = self._job.is_for_cache and 0 < self._points_charted < plain.MOST_SMALL_ITEMS
        kept = {name: self._plain_data(name) for name in sorted({*self._job.keep, *["plots"] * has_short_plots})}
        mark = self._mark(kept)
        atexit._run_exitfuncs()
        self._host.report(Finished({name: data for name, data in kept.items() if data}, mark, self._gallery.saved))

    def _mark(self, kept: dict[str, bytes | Refusal | None]) -> Mark | None:
        if not self._job.marking:
            return None
        solution = self._job.marking.solution
        if solution is None:
            solution = {name: data for name, data in kept.items() if isinstance(data, bytes)}
        return marking.mark(self._job.marking.code, solution, self._variables, self._records(), self._source)

    def _records(self) -> dict[str, object]:
        """What the program did, as against what it holds."""
        truth = simulator.truth()
        return {
            "plots": {line: [value for _, value in points] for line, points in simulator.plots().items()},
            "robot": truth and SimpleNamespace(**truth),
            **({"printed": "".join(self._printed)} if self._job.marking else {}),
        }

    def _prepare_process(self) -> None:
        sys.argv = [PROGRAM_FILE]
        atexit._clear()  # the warm parent's are not this program's
        builtins.input = functools.partial(_input_with_echo, self._host)
        if any(step.shows_last_value for step in self._job.steps):
            vars(builtins)["display"] = display
        warnings.formatwarning = self._format_warning
        threading.excepthook = self._print_threads_error
        screen.show, screen.language = self._host.report, self._job.language
        loaded = len(sys.modules)
        pyplot.wanted.authors_code = lambda: [*(step.code for step in self._job.steps), *self._helpers(loaded)]
        pyplot.wanted.first_format = self._job.has_first_format_lock
        seeds.seed_everything(self._job.seed)
        simulator.start(self._job.seed, self._job.world)
        imports.import_from_here()

    def _helpers(self, passed_over: int) -> list[bytes]:
        """The code of the author's modules, among all but the first of those that are loaded."""
        specs = (getattr(module, "__dict__", {}).get("__spec__") for module in list(sys.modules.values())[passed_over:])
        files = (spec.origin for spec in specs if spec and spec.has_location and spec.origin.endswith(".py"))
        return [Path(file).read_bytes() for file in files if self._source.is_authors(file) and Path(file).is_file()]

    def _run_step(self, step: Step) -> None:
        sys.stdin = io.TextIOWrapper(io.BytesIO(step.input.encode()), encoding="utf-8")
        self._gallery.is_seen = step.draws
        if self._job.marking and self._index == len(self._job.steps) - 1:
            sys.stdout = marking.Recorder(sys.stdout, self._printed)
            simulator.allow(marking.ROBOT_SECONDS)
        error = None
        try:
            statements, last_value = self._source.compile(self._index)
            exec(statements, self._variables)
            if last_value:
                display_last_value(eval(last_value, self._variables))
        except BaseException as raised:
            error = raised
        if self._job.is_readers and error and not self._is_expected(step, error):
            self._end_early(error)
        self._judge(step, error)
        try:
            if self._index == len(self._job.steps) - 1:
                threading._shutdown()  # type: ignore[attr-defined]  # waits for its threads, as Python's exit does
            self._gallery.show_open(close=step.shows_last_value)  # as a notebook does
        except Exception as raised:
            self._fail(f"its figure cannot be drawn: {errors.summary(raised)}", "Look at its labels and data.")
        self._show_robot()
        numbers = plain.numbers_in(self._variables) if self._job.lists_numbers else {}
        data = plain.small_data(self._variables) if self._job.is_for_cache else {}
        self._host.report(StepEnded(self._names(), numbers, data))
        self._answer_questions(step)

    def _is_expected(self, step: Step, error: BaseException) -> bool:
        return (step.raises or "").rpartition(".")[2] in (kind.__name__ for kind in type(error).__mro__)

    def _end_early(self, error: BaseException) -> None:
        """Shows a reader how far their program got. An exit in the last block is as good as reaching its end."""
        if isinstance(error, SystemExit) and self._index == len(self._job.steps) - 1:
            if isinstance(error.code, str):
                print(error.code, file=sys.stderr)
            return
        self._show_robot()
        message, advice, frames = errors.summary(error), errors.readers_advice(error), self._source.frames_of(error)
        if isinstance(error, SyntaxError) and error.filename == self._source.path:
            message = self._source.with_lines_of(self._index, message)
        if isinstance(error, SystemExit):
            message, advice = "The program exits here, before its later blocks have run.", ""
        if not self._job.marking:
            self._fail(message, advice, error)
        self._host.report(Finished({}, Mark("crashed", message, advice, frames)))
        raise _Stop

    def _judge(self, step: Step, error: BaseException | None) -> None:
        """Go on only if the block ended as it said that it would."""
        if error and self._is_expected(step, error):
            self._host.report(Traceback(self._source.traceback_for_readers(error)))
        elif self._job.is_readers:
            return
        elif isinstance(error, SystemExit) and error.code not in (0, None):
            self._fail(f"the program gave up, with exit({error.code!r})", "Only exit() and exit(0) succeed.", error)
        elif error and not isinstance(error, SystemExit):
            name = type(error).__name__
            if step.raises:
                advice = f"The block says `raises={step.raises}`. If this is the error to show, write `raises={name}`."
            else:
                advice = errors.advice(error) or f"Mend that line. To show readers the error, add `raises={name}`."
            self._fail(errors.summary(error), advice, error)
        elif step.raises:
            self._fail(
                f"this block says `raises={step.raises}`, but raised nothing", "Remove `raises=`, or make it so."
            )
        elif error and self._index < len(self._job.steps) - 1:
            self._fail("the program exits here, before its `continue` blocks have run", "Remove the exit.", error)

    def _fail(self, message: str, advice: str, error: BaseException | None = None) -> None:
        frames, missing = (self._source.frames_of(error), errors.missing_name(error)) if error else ((), None)
        file = str(error.filename or "") if isinstance(error, FileNotFoundError) else ""
        self._host.report(Failure(self._index, message, advice, frames, missing, file))
        raise _Stop

    def _show_robot(self) -> None:
        """The chart and the replay, if this block has added to them."""
        step = self._job.steps[self._index]
        lines, draws = simulator.plots(), step.draws
        scene = simulator.scene() if step.shows_replay else self._scene
        points = sum(len(line) for line in lines.values())
        if points > self._points_charted and draws:
            self._host.report(Chart(lines))
        if scene and scene != self._scene and draws:
            self._host.report(Replay(scene))
        self._points_charted, self._scene = points, scene

    def _names(self) -> frozenset[str]:
        """Without the simulator's calls, so that a program may be named `drive` or `line`."""
        variables = self._variables.items()
        return frozenset(name for name, value in variables if not name.startswith("__") and not _is_robot_call(value))

    def _answer_questions(self, step: Step) -> None:
        @functools.cache
        def is_inert(name: str) -> bool:
            return plain.is_inert(self._variables[name])

        show_warning = warnings.showwarning
        warnings.showwarning = lambda *_, **__: None  # a quote's warning is not the program's output
        for question in step.questions:
            self._host.report(Asking(question))
            work = functools.partial(answers.answer, question, self._variables, self._job.language)
            in_place = self._job.is_rerun or answers.is_harmless(question, self._variables, is_inert)
            self._host.report(Answered(question, work() if in_place else self._host.aside(work)))
        warnings.showwarning = show_warning

    def _plain_data(self, name: str) -> bytes | Refusal | None:
        if name in self._variables:
            value = self._variables[name]
        elif name not in (records := self._records()):
            return None
        elif (value := records[name]) is None:
            return Refusal("that program has no robot", "It never calls `connect()`.")
        try:
            return plain.pack(value)
        except plain.NotPlain as kind:
            return Refusal(f"`{name}` is not plain data: it is or holds a {kind}")

    def _print_threads_error(self, failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
            traceback = self._source.traceback_for_readers(failure.exc_value)
            print(
                f"Exception in thread {failure.thread and failure.thread.name}:\n{traceback}", end="", file=sys.stderr
            )

    def _format_warning(
        self, message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
    ) -> str:
        """As Python words it, but quoting only lines that the page shows."""
        shown = self._source.shown_line(filename, lineno).strip()
        return f"{filename}:{lineno}: {category.__name__}: {message}\n" + (f"  {shown}\n" if shown else "")


def _is_robot_call(value: object) -> bool:
    return type(value) is FunctionType and str(value.__module__).partition(".")[0] == "bugbot"


def _input_with_echo(host: Host, prompt: object = "", /) -> str:
    print(prompt, end="")
    if not (line := sys.stdin.readline()):
        host.ask_for_input()
        raise EOFError(errors.NO_INPUT)
    typed = line.removesuffix("\n")
    print(typed)
    return typed
