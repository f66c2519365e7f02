"""Prove what a program's visible code gives without its `hide` blocks, by running it with stand-ins for them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from lessonbake.baking.attempts import RunAll
from lessonbake.baking.plan import Plan, PlannedQuote, Run
from lessonbake.baking.volatile import is_volatile
from lessonbake.in_browser.agreement import are_alike, figures_of
from lessonbake.messages.job import BlockJob, Expression, Job
from lessonbake.messages.results import Changes, NoValue, Result
from lessonbake.running import simulators
from lessonbake.running.heap import SEAM
from lessonbake.running.hidden import stand_in
from lessonbake.running.imported import modules_in


class VisibleRun(Struct, frozen=True):
    """Of a run whose visible blocks show the same without its hidden ones."""

    job: Job  # with the stand-ins, and asking only for what comes out the same
    result: Result
    stand_ins: list[str | None]  # by block: None for a visible one. The list is empty if none takes anything away.

    def answers(self, block: int, expression: Expression) -> bool:
        return block < len(self.job.blocks) and expression in self.job.blocks[block].expressions


def prove_visible(plan: Plan, results: Mapping[Run, Result], run_all: RunAll) -> dict[Run, VisibleRun]:
    """For the runs of the plan's pages that have something to gain by it."""
    quotes: dict[Run, list[PlannedQuote]] = defaultdict(list)
    for planned in plan.planned_quotes:
        for run in dict.fromkeys(planned.runs):
            quotes[run] += [planned] * (run.page is planned.page)
    runs = (run for page in plan.pages for run in plan.runs_for(page) if run.page is page)
    trials = [
        _Trial(run, results[run], quotes[run])
        for run in runs
        if run.program.browser != "off"
        and not results[run].failure
        and any(each.changes for each in results[run].blocks)
    ]
    trials = [trial for trial in trials if trial.is_worth_running()]
    outcomes = run_all([(trial.run, trial.job) for trial in trials]) if trials else []
    proved = ((trial.run, trial.judge(result)) for trial, result in zip(trials, outcomes, strict=True))
    return {run: visible for run, visible in proved if visible}


class _Trial:
    def __init__(self, run: Run, whole: Result, quotes: Sequence[PlannedQuote]) -> None:
        self.run, self._whole, self._quotes = run, whole, quotes
        self._shown = [index for index, block in enumerate(whole.blocks) if not block.changes]
        self._code = [run.blocks[index].code for index in self._shown]
        self._only_hidden = self._made_by_hidden_code() - set(re.findall(r"\w+", "".join(self._code)))
        self._changes = list(self._publishable_changes())
        job = run.job()
        blocks = tuple(
            BlockJob(stand_in(changes) + "\n" * (block.code.count("\n") - 1), draws=False) if changes else block
            for block, changes in zip(job.blocks, self._changes, strict=False)
        )
        self.job = _asking(replace(job, blocks=blocks, written_by="reader", trunk=None), run, quotes)

    def _made_by_hidden_code(self) -> set[str]:
        blocks = self._whole.blocks
        before = [frozenset(), *(block.names for block in blocks)]
        return {name for block, old in zip(blocks, before, strict=False) if block.changes for name in block.names - old}

    def _publishable_changes(self) -> Iterator[Changes | None]:
        """By block, as far as they are known, and without any name that only hidden code has."""
        known = {"random", "numpy.random", SEAM, *simulators.packages()}
        imported = [f"{module}." for code in self._code for module in modules_in(code)]
        for changes in (block.changes for block in self._whole.blocks):
            if changes and not changes.is_known:
                return
            yield changes and Changes(
                changes.variables - self._only_hidden,
                frozenset(
                    module
                    for module in changes.modules
                    if module in known or any(each.startswith(f"{module}.") for each in imported)
                ),
            )

    def is_worth_running(self) -> bool:
        """Not if all its hidden blocks come last, and every quote after them plainly needs them."""
        if len(self._changes) <= self._shown[-1]:
            return False
        if len(self._shown) <= self._shown[-1]:
            return True
        for planned in self._quotes:
            block = planned.block if planned.is_inside else len(self.run.blocks) - 1
            names = planned.bare_names if planned.is_inside else _variables_of(self.run, [planned])
            gone = self._only_hidden.union(*(each.variables for each in self._changes[: block + 1] if each))
            if self._shown[-1] < block < len(self._changes) and gone.isdisjoint(names):
                return True
        return False

    def judge(self, result: Result) -> VisibleRun | None:
        if result.failure or not all(self._shows_the_same(index, result) for index in self._shown):
            return None
        same = [planned for planned in self._quotes if self._gives_the_same(planned, result)]
        stand_ins = [
            block.code if changes else None for block, changes in zip(self.job.blocks, self._changes, strict=True)
        ]
        takes_anything = any(changes and changes != Changes() for changes in self._changes)
        return VisibleRun(_asking(self.job, self.run, same), result, stand_ins if takes_anything else [])

    def _shows_the_same(self, index: int, result: Result) -> bool:
        options = self.run.blocks[index].options
        published = figures_of(self._whole.blocks[index].outputs)
        return options.volatile or options.quiet or are_alike(published, result.blocks[index].outputs)

    def _gives_the_same(self, planned: PlannedQuote, result: Result) -> bool:
        may_vary, whole = is_volatile(planned, (), version=2), self._whole
        pairs: list[tuple[object, object]]
        if planned.is_inside:
            if planned.block >= len(result.blocks):
                return False
            was, now = (each.blocks[planned.block].answers.get(planned.expression) for each in (whole, result))
            pairs = [(was, now)]
        else:
            names = _variables_of(self.run, [planned])
            is_driven = any(each and each.modules for each in self._changes)  # so a simulator's records are not safe
            if len(result.blocks) < len(whole.blocks) or (is_driven and not whole.blocks[-1].names.issuperset(names)):
                return False
            pairs = [(whole.plain_data(name), result.plain_data(name)) for name in names]
        return all(now and not isinstance(now, NoValue) and (may_vary or was == now) for was, now in pairs)


def _variables_of(run: Run, quotes: Sequence[PlannedQuote]) -> set[str]:
    return {reference.variable for planned in quotes for reference, source in planned.references if source is run}


def _asking(job: Job, run: Run, quotes: Sequence[PlannedQuote]) -> Job:
    expressions: dict[int, dict[Expression, None]] = defaultdict(dict)
    for planned in quotes:
        if planned.is_inside:
            expressions[planned.block][planned.expression] = None
    return job.asking(expressions, _variables_of(run, quotes))
