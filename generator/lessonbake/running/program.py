"""Run one program, block by block, in this process."""

import atexit
import builtins
import functools
import io
import pickle
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Protocol

from lessonbake.messages.events import Answered, Asking, BlockEnded, Event, Finished
from lessonbake.messages.job import PROGRAM_FILE, BlockJob, Job
from lessonbake.messages.outputs import Output, Traceback
from lessonbake.messages.results import Answer, BlockResult, Changes, Failure, Mark, NoValue
from lessonbake.running import (
    answers,
    endings,
    errors,
    imports,
    marking,
    own_simulation,
    plain,
    pyplot,
    seeds,
    simulators,
)
from lessonbake.running.display import display, display_last_value, screen
from lessonbake.running.imported import package_of
from lessonbake.running.program_file import ProgramFile


class Host(Protocol):
    def report(self, event: Event) -> None:
        """Pass it on, in order with what has been printed."""

    def aside(self, work: Callable[[], Answer]) -> Answer:
        """Do the work where it cannot affect this process, or give NeedsRerun."""

    def ask_for_input(self) -> None:
        """`input()` has no line left. This returns only if there is nobody to ask."""


class RunningProgram:
    """Takes the process over, so a process runs only one. The current folder must be the page's."""

    def __init__(self, job: Job, source: ProgramFile, host: Host, branch: Callable[[], Job] | None = None) -> None:
        """`branch` is called at the end of the job's trunk, and gives the job to go on with."""
        self._job, self._source, self._host, self._branch = job, source, host, branch
        self._printed: list[str] = []  # by the reader's part of a task
        self._gallery = pyplot.Gallery(host.report)
        main = sys.modules["__main__"] = ModuleType("__main__")
        self._variables = vars(main)
        self._variables.update(__file__=source.path, __builtins__=builtins)
        self._variables.update({name: pickle.loads(data) for name, data in job.given.items()})
        self._simulations = simulators.start_all(job.seed, job.world, job.folder)
        self._prepare_process()

    def run(self, last_block: int | None = None) -> None:
        """To its end, or to the end of that block."""
        if all(map(self.run_block, range(len(self._job.blocks) if last_block is None else last_block + 1))):
            self.finish()

    def run_block(self, index: int) -> bool:
        """Whether the program can go on. If not, its host has been told why."""
        is_last = index == len(self._job.blocks) - 1
        find_changes = self._watch(index)
        error = self._execute(index, is_marked=is_last and self._job.marking is not None)
        job, block = self._job, self._job.blocks[index]
        if error and endings.is_expected(block, error):
            self._host.report(Traceback(self._source.traceback_for_readers(error)))
        elif job.written_by == "author":
            if failure := endings.for_author(block, error, is_last, self._source):
                return self._fail(failure)
        elif failure := endings.for_reader(index, error, is_last, self._source):
            self._show_simulations(block)  # so that they see how far it got
            return self._fail(failure, is_mark=job.marking is not None)
        elif isinstance(error, SystemExit) and isinstance(error.code, str):
            print(error.code, file=sys.stderr)
        try:
            if is_last:
                threading._shutdown()  # type: ignore[attr-defined]  # waits for its threads, as Python's exit does
            self._gallery.show_open(close=block.shows_last_value)  # as a notebook does
        except Exception as raised:
            message = f"its figure cannot be drawn: {errors.summary(raised)}"
            frames = self._source.frames_of(raised)  # of an animation's function
            return self._fail(Failure("stopped", message, "Look at its labels and data.", frames))
        self._show_simulations(block)
        numbers = plain.numbers_in(self._variables) if job.wanted.numbers else {}
        data = plain.small_data(self._variables) if job.wanted.reads else {}
        result = BlockResult((), self._names(), {}, numbers, data, gaps=self._gallery.gaps, changes=find_changes())
        self._host.report(BlockEnded(result))
        self._answer_quotes(block)
        return True

    def finish(self) -> None:
        records = {name: record for each in self._simulations for name, record in each.records.items()}
        if self._job.marking:
            records["printed"] = lambda: "".join(self._printed)
        small = [name for each in self._simulations for name in each.small_records() if self._job.wanted.reads]
        names = sorted({*self._job.wanted.variables, *small} & {*self._variables, *records})
        kept = {
            name: _packed(name, self._variables[name] if name in self._variables else records[name]()) for name in names
        }
        mark = None
        if marked := self._job.marking:
            own = {name: data for name, data in kept.items() if isinstance(data, bytes)}
            happened = {name: record() for name, record in records.items()}
            solution = own if marked.solution is None else marked.solution
            if marked.solution is None and own_simulation.current.records:
                kept[marking.RECORDED] = plain.pack(sorted(own_simulation.current.records))
            mark = marking.mark(marked.code, solution, self._variables, happened, self._source)
        atexit._run_exitfuncs()
        self._host.report(Finished(kept, mark, frozenset(records), self._gallery.saved))

    def replays_so_far(self) -> list[Output]:
        """Of the block that is running, in case it never ends."""
        return [output for each in self._simulations for output in each.replays_so_far()]

    def _prepare_process(self) -> None:
        sys.argv = [PROGRAM_FILE]
        atexit._clear()  # the warm parent's are not this program's
        builtins.input = functools.partial(_input_with_echo, self._host)
        if any(block.shows_last_value for block in self._job.blocks):
            vars(builtins)["display"] = display
        warnings.formatwarning = self._source.format_warning
        threading.excepthook = self._print_threads_error
        screen.show, screen.language = self._host.report, self._job.language
        loaded = len(sys.modules)
        pyplot.wanted.authors_code = lambda: [*(block.code for block in self._job.blocks), *self._helpers(loaded)]
        pyplot.wanted.first_format = self._job.wanted.first_format
        seeds.seed_everything(self._job.seed)
        imports.import_from_here()
        imports.when_imported("matplotlib.animation", self._show_animations)

    def _show_animations(self, module: ModuleType) -> None:
        from lessonbake.running.animations import Projector

        projector = Projector(module, is_seen=any(block.draws for block in self._job.blocks))
        self._gallery.as_replay, screen.as_replay = projector.for_gallery, projector.for_display

    def _helpers(self, passed_over: int) -> list[bytes]:
        """The code of the author's modules, among all but the first of those that are loaded."""
        specs = (getattr(module, "__dict__", {}).get("__spec__") for module in list(sys.modules.values())[passed_over:])
        files = (spec.origin for spec in specs if spec and spec.has_location and spec.origin.endswith(".py"))
        return [Path(file).read_bytes() for file in files if self._source.is_authors(file) and Path(file).is_file()]

    def _watch(self, index: int) -> Callable[[], Changes | None]:
        blocks = self._job.blocks
        is_wanted = self._job.wanted.trunk and not self._job.marking  # of a program at its own values
        if not (is_wanted and blocks[index].hidden) or all(block.hidden for block in blocks):
            return lambda: None
        from lessonbake.running.hidden import watch  # which other programs need not load

        return watch([block.code for block in blocks[: index + 1]], self._variables, self._source.is_authors)

    def _execute(self, index: int, is_marked: bool) -> BaseException | None:
        block = self._job.blocks[index]
        sys.stdin = io.TextIOWrapper(io.BytesIO(block.input.encode()), encoding="utf-8")
        self._gallery.is_seen, own_simulation.current.shows_replay = block.draws, block.shows_replay
        if is_marked:
            sys.stdout = marking.Recorder(sys.stdout, self._printed)
            for simulation in self._simulations:
                simulation.limit_for_marking()
        try:
            statements, last_value = self._source.compile(index)
            if self._branch and (trunk := self._job.trunk) and trunk.block == index:
                exec(self._compile_again(index, range(trunk.line))[0], self._variables)
                self._job = self._branch()
                self._source.take(self._job.blocks)
                statements, last_value = self._compile_again(index, range(trunk.line, sys.maxsize))
            exec(statements, self._variables)
            if last_value:
                display_last_value(eval(last_value, self._variables))
        except BaseException as error:
            return error
        return None

    def _compile_again(self, index: int, lines: range) -> tuple[CodeType, CodeType | None]:
        with _warnings_unshown():  # the whole block has given them
            return self._source.compile(index, lines)

    def _fail(self, failure: Failure, is_mark: bool = False) -> bool:
        mark = Mark("crashed", failure.message, failure.advice, failure.frames)
        self._host.report(Finished({}, mark) if is_mark else failure)
        return False

    def _show_simulations(self, block: BlockJob) -> None:
        for output in [output for each in self._simulations for output in each.new_outputs(block.shows_replay)]:
            if block.draws:
                self._host.report(output)

    def _names(self) -> frozenset[str]:
        """Without a simulator's calls, so that a program may be named `drive` or `line`."""
        packages = simulators.packages()
        return frozenset(
            name
            for name, value in self._variables.items()
            if not name.startswith("__")
            and not (type(value) is FunctionType and package_of(str(value.__module__)) in packages)
        )

    def _answer_quotes(self, block: BlockJob) -> None:
        @functools.cache
        def is_inert(name: str) -> bool:
            return plain.is_inert(self._variables[name])

        with _warnings_unshown():  # a quote's warning is not the program's output
            for expression in block.expressions:
                self._host.report(Asking(expression))
                work = functools.partial(answers.answer, expression, self._variables, self._job.language)
                is_harmless = answers.is_harmless(expression, self._variables, is_inert)
                self._host.report(Answered(expression, work() if is_harmless else self._host.aside(work)))

    def _print_threads_error(self, failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
            traceback = self._source.traceback_for_readers(failure.exc_value)
            print(
                f"Exception in thread {failure.thread and failure.thread.name}:\n{traceback}", end="", file=sys.stderr
            )


@contextmanager
def _warnings_unshown() -> Iterator[None]:
    """A change of filters would make Python forget which warnings it has given once already."""
    show_warning, warnings.showwarning = warnings.showwarning, lambda *_, **__: None
    try:
        yield
    finally:
        warnings.showwarning = show_warning


def _packed(name: str, value: object) -> bytes | NoValue:
    if isinstance(value, simulators.Unrecorded):
        return NoValue(value.message, value.advice)
    try:
        return plain.pack(value)
    except plain.NotPlain as kind:
        return NoValue(f"`{name}` is not plain data: it is or holds a {kind}")


def _input_with_echo(host: Host, prompt: object = "", /) -> str:
    print(prompt, end="")
    if not (line := sys.stdin.readline()):
        host.ask_for_input()
        raise EOFError(errors.NO_INPUT)
    typed = line.removesuffix("\n")
    print(typed)
    return typed
