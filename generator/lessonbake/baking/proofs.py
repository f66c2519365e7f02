"""Prove each task: on every seed its solution passes, and on some seed its starter does not."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from lessonbake.baking.failures import calls, failure_problem
from lessonbake.baking.plan import Run
from lessonbake.document.code import Block
from lessonbake.messages.job import Job, Marking
from lessonbake.messages.results import Mark, NoValue, Result
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Program, Task
from lessonbake.read.values import MAX_SEED
from lessonbake.running.marking import RECORDED
from lessonbake.words.spelling import did_you_mean

RunAll = Callable[[Sequence[tuple[Run, Job]]], list[Result]]


@dataclass
class Proof:
    """What a browser needs to mark a task as the build did."""

    job: Job  # of the starter, without its marking
    solutions: dict[int, dict[str, bytes]] = field(default_factory=dict)  # the `solution.x` for each seed
    files: set[str] = field(default_factory=set)  # that were read
    gaps: set[str] = field(default_factory=set)  # what the solution asked of matplotlib that a browser cannot do
    is_sound: bool = True


class Prover:
    def __init__(self, run_all: RunAll, problems: list[Problem]) -> None:
        self._run_all, self._problems = run_all, problems
        self._proofs: dict[tuple[str, Task], Proof] = {}

    def prove(self, tasks: Sequence[tuple[Page, Task]]) -> dict[tuple[str, Task], Proof]:
        """By the page's path and the task."""
        self._proofs = {(page.path, task): Proof(_run(page, task, "starter", task.seed).job()) for page, task in tasks}
        for run, task, result in self._try("solution", tasks, slice(None)):
            self._judge_solution(run, task, result)
        for seeds in (slice(1), slice(1, None)):  # nearly every starter fails on the first
            tasks = [(page, task) for page, task in tasks if self._proofs[page.path, task].is_sound]
            tried = self._try("starter", tasks, seeds)
            failed = {(run.page.path, task) for run, task, result in tried if not self._passes(run, task, result)}
            tasks = [(page, task) for page, task in tasks if (page.path, task) not in failed]
        for page, task in tasks:
            advice = "Leave the reader something to do, or assert more in the `mark` fence."
            self._report(page, task, Problem(page.file, task.starter.fence, "this starter already passes", advice))
        return self._proofs

    def _try(self, role: str, tasks: Iterable[tuple[Page, Task]], which: slice) -> list[tuple[Run, Task, Result]]:
        trials = []
        for page, task in tasks:
            for seed in [(task.seed + offset) % (MAX_SEED + 1) for offset in range(task.seeds)][which]:
                run, solution = _run(page, task, role, seed), self._proofs[page.path, task].solutions.get(seed)
                marking = Marking(task.mark.code, solution)
                trials.append(
                    (
                        run,
                        task,
                        replace(run.job(), marking=marking, written_by="reader" if role == "starter" else "author"),
                    )
                )
        results = self._run_all([(run, job) for run, _, job in trials]) if trials else []
        return [(run, task, result) for (run, task, _), result in zip(trials, results, strict=True)]

    def _report(self, page: Page, task: Task, problem: Problem) -> None:
        """One for each task: the same fault on another seed would only add noise."""
        if (proof := self._proofs[page.path, task]).is_sound:
            self._problems.append(problem)
        proof.is_sound = False

    def _judge_solution(self, run: Run, task: Task, result: Result) -> None:
        page, seed, proof = run.page, run.program.seed, self._proofs[run.page.path, task]
        if result.failure and len(result.blocks) == len(run.blocks):  # the solution itself ran to its end
            message = f"{_on_seed(task, seed)}while the solution was being marked, {result.failure.message}"
            advice = result.failure.advice_for("task")
            self._report(page, task, Problem(page.file, task.mark.fence, message, advice))
        elif result.failure:
            problem = failure_problem(run, result.failure, result.failure.advice_for("task"))
            message = f"{_on_seed(task, seed)}the solution fails: {problem.message}"
            self._report(page, task, replace(problem, message=message))
        elif fault := _missing_data(page, task, result) or _wrong_mark(run, task, result.mark):
            self._report(page, task, fault)
        else:
            kept = {name: result.kept[name] for name in sorted({*task.from_solution, RECORDED} & {*result.kept})}
            proof.solutions[seed] = {name: data for name, data in kept.items() if isinstance(data, bytes)}
            proof.files |= result.reads.files
            proof.gaps |= result.blocks[-1].gaps

    def _passes(self, run: Run, task: Task, result: Result) -> bool:
        self._proofs[run.page.path, task].files |= result.reads.files
        if result.mark and result.mark.outcome == "unmarked":
            message = f"the marking code cannot mark the starter: {result.mark.feedback}"
            advice = (
                "Readers would get no feedback. Assert first what this line takes for granted, as in"
                ' `assert program.answer is not None, "Work out the answer."`'
            )
            self._report(run.page, task, Problem(run.page.file, task.mark.fence + result.mark.line, message, advice))
        return result.mark is not None and result.mark.outcome == "passed"


def _run(page: Page, task: Task, role: str, seed: int) -> Run:
    own: Block = getattr(task, role)
    before = () if task.after is None else page.programs[task.after].blocks
    blocks = (
        *(structs.replace(block, options=structs.replace(block.options, quiet=True)) for block in before),
        structs.replace(own, options=structs.replace(own.options, input=task.input, quiet=True)),
    )
    program = Program(None, blocks, seed, task.timeout, task.world, task.browser, task.replay)
    keep = {*task.from_solution} if role == "solution" else set()
    return Run(page, program, blocks, f"the {role} of task `{task.id}` on seed {seed}", keep=keep)


def _on_seed(task: Task, seed: int) -> str:
    return "" if seed == task.seed else f"on seed {seed}, "


def _missing_data(page: Page, task: Task, result: Result) -> Problem | None:
    for name in sorted(task.from_solution):
        if isinstance(data := result.kept.get(name), bytes):
            continue
        if isinstance(data, NoValue):
            message = f"the marking code cannot use `solution.{name}`: {data.message}"
            advice = data.advice or "The solution's code stays private. Have it work out the values to compare with."
        else:
            message = f"the solution has no variable `{name}` at its end"
            advice = did_you_mean(name, result.blocks[-1].names, "Only its top-level variables can be used.")
        lines = zip(task.mark.lines, task.mark.code.split("\n"), strict=False)
        line = next((line for line, code in lines if f"solution.{name}" in code), task.mark.fence)
        return Problem(page.file, line, message, advice, f"solution.{name}")
    return None


def _wrong_mark(run: Run, task: Task, mark: Mark | None) -> Problem | None:
    if not mark or mark.outcome == "passed":
        return None
    seed = run.program.seed
    if mark.outcome == "unmarked":
        message, advice = f"the marking code fails: {mark.feedback}", mark.advice or "Mend that line."
    else:
        message = f"the solution does not pass: {mark.feedback}"
        advice = "Mend the solution, or the marking code."
        if seed != task.seed:
            advice = f"It passes on seed {task.seed}. Make the solution work on every seed, or allow it more room."
    line = task.mark.fence + mark.line
    return Problem(run.page.file, line, _on_seed(task, seed) + message, advice, details=calls(run, mark.frames))
