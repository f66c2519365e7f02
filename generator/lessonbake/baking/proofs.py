"""Prove each task: on every seed its solution passes, and on some seed its starter and each wrong answer do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lessonbake.baking.attempts import Attempt, RunAll, mark_all, run_of
from lessonbake.baking.failures import calls, failure_problem
from lessonbake.baking.plan import Run
from lessonbake.messages.job import Job, Marking
from lessonbake.messages.results import Mark, NoValue, Result
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Task, WrongAnswer
from lessonbake.read.values import MAX_SEED
from lessonbake.running.marking import RECORDED
from lessonbake.words.spelling import did_you_mean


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
        self._proofs = {
            (page.path, task): Proof(run_of(page, task, task.starter, "the starter", task.seed).job())
            for page, task in tasks
        }
        self._try_solutions(tasks)
        starters: list[Attempt] = []
        wrong: dict[Attempt, WrongAnswer] = {}
        for page, task in tasks:
            if (proof := self._proofs[page.path, task]).is_sound:
                starters.append(Attempt(page, task, task.starter, "the starter", proof.solutions))
                wrong |= {
                    Attempt(page, task, each.block, "a wrong answer", proof.solutions): each for each in task.wrong
                }
        mark_all([*starters, *wrong], self._run_all)
        for starter in starters:
            self._judge_starter(starter)
        self._problems += filter(None, (_wrong_answers_problem(*each) for each in wrong.items()))
        return self._proofs

    def _try_solutions(self, tasks: Sequence[tuple[Page, Task]]) -> None:
        runs = {
            replace(run_of(page, task, task.solution, "the solution", seed), keep={*task.from_solution}): task
            for page, task in tasks
            for seed in ((task.seed + offset) % (MAX_SEED + 1) for offset in range(task.seeds))
        }
        trials = [(run, replace(run.job(), marking=Marking(task.mark.code, None))) for run, task in runs.items()]
        for (run, task), result in zip(runs.items(), self._run_all(trials) if trials else [], strict=True):
            self._judge_solution(run, task, result)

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

    def _judge_starter(self, starter: Attempt) -> None:
        page, task = starter.page, starter.task
        self._proofs[page.path, task].files.update(*(result.reads.files for result in starter.results.values()))
        if problem := unmarked_problem(starter, "the starter"):
            self._report(page, task, problem)
        elif not starter.marks:
            advice = "Leave the reader something to do, or assert more in the `mark` fence."
            self._report(page, task, Problem(page.file, task.starter.fence, "this starter already passes", advice))


def unmarked_problem(attempt: Attempt, subject: str) -> Problem | None:
    if not (mark := next((mark for mark in attempt.marks.values() if mark.outcome == "unmarked"), None)):
        return None
    advice = (
        "Readers would get no feedback. Assert first what this line takes for granted, as in"
        ' `assert program.answer is not None, "Work out the answer."`'
    )
    message = f"the marking code cannot mark {subject}: {mark.feedback}"
    return Problem(attempt.page.file, attempt.task.mark.fence + mark.line, message, advice)


def _wrong_answers_problem(attempt: Attempt, wrong: WrongAnswer) -> Problem | None:
    file, line = attempt.page.file, wrong.block.fence
    if not attempt.marks:
        advice = "Assert more in the `mark` fence, so that it fails, with a message that says what to change."
        return Problem(file, line, "this wrong answer passes", advice, "wrong")
    if problem := unmarked_problem(attempt, f"the wrong answer on line {line}"):
        return problem
    seed, mark = next(iter(attempt.marks.items()))
    feedback = f"{mark.feedback} {mark.advice}".strip()
    if _as_read(wrong.says) in _as_read(feedback):
        return None
    message = f'{_on_seed(attempt.task, seed)}this wrong answer fails, but is not told "{wrong.says}"'
    advice = "Readers hear only of the first assertion that fails. Test for this mistake before it, or change `says=`."
    return Problem(file, line, message, advice, "says=", (f"It is told: {feedback}",))


def _as_read(words: str) -> str:
    """Without backticks, which the line that opens a fence cannot hold."""
    return " ".join(words.replace("`", "").casefold().split())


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
