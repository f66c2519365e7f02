"""Every page's figures, from a plan and its results."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from lessonbake.baking.attempts import RunAll
from lessonbake.baking.exhibits import Exhibit, arrange
from lessonbake.baking.failures import problem_of
from lessonbake.baking.plan import Plan, PlannedQuote, Run
from lessonbake.baking.proofs import Proof, Prover
from lessonbake.baking.quoted import Answerer, RunJobs
from lessonbake.baking.written import Offered, offered_files
from lessonbake.document.code import Control, Phrase, Place, Quote
from lessonbake.layout import CONTENT
from lessonbake.messages.job import Job
from lessonbake.messages.results import BlockResult, Result, Value, WrittenFile
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Task

if TYPE_CHECKING:
    from lessonbake.baking.ranges import Range
    from lessonbake.baking.swept import BakedSweep
    from lessonbake.baking.visible import VisibleRun


class BakedPage(Struct, frozen=True):
    """One page's. Where there were problems, some are missing."""

    values: dict[Quote, str]
    exhibits: dict[Place, tuple[Exhibit, ...]]
    answered_at_home: set[Quote] = set()  # by the block above, as against a named program
    runs: Sequence[Run] = ()  # of its programs
    planned_quotes: dict[Quote, PlannedQuote] = {}
    files_read: dict[Place, frozenset[str]] = {}  # by the end of each block
    gaps: dict[Place, frozenset[str]] = {}  # likewise: what it asked of matplotlib that a browser cannot do
    may_read_more: set[int] = set()  # the programs, by position, that may have read other files unseen
    offered: dict[str, Offered] = {}  # by path in content/
    written: dict[str, WrittenFile] = {}  # likewise: all that its programs wrote anew, or that it publishes
    records: frozenset[str] = frozenset()  # the names of what its simulators recorded
    mixing: list[tuple[Job, Result]] = []  # the jobs for its quotes that name programs, and for its controls' values
    proofs: dict[Task, Proof] = {}
    visible: "dict[Run, VisibleRun]" = {}  # for those of its runs that can do without their hidden blocks
    ranges: "dict[Control, Range]" = {}
    sweeps: "list[BakedSweep]" = []

    @property
    def published_files(self) -> dict[str, bytes]:
        """Those that its programs wrote, by path in content/ and in the site."""
        return {path: each.file.data or b"" for path, each in self.offered.items() if each.is_published}

    def value(self, quote: Quote | None) -> str:
        """With a stand-in for one that is missing, so that the rest of the page can still be checked."""
        return self.values.get(quote, "0") if quote else "0"

    def fill(self, phrase: Phrase) -> str:
        return "".join(piece if isinstance(piece, str) else self.value(piece) for piece in phrase)


def bake_pages(
    plan: Plan, results: Mapping[Run, Result], run_jobs: RunJobs, problems: list[Problem]
) -> dict[str, BakedPage]:
    """By the page's path."""
    problems += filter(None, (problem_of(run, results, plan.programs[run.page.path]) for run in results))
    baked, records = {}, frozenset(name for result in results.values() for name in result.records)
    for page in plan.pages:
        runs = plan.programs[page.path]
        blocks = dict(_blocks(runs, results))
        files_read = {place: block.files for place, block in blocks.items()}
        unseen = {position for position, run in enumerate(runs) if run in results and results[run].reads.may_lack_files}
        exhibits = exhibits_of(page, runs, results, problems)
        ran = [results[run] for run in runs if run in results]
        offered = offered_files(page, runs, results, problems)
        read = {path for result in ran if result.written for path in result.reads.opened_in(CONTENT)}
        written = {path: file for result in ran for path, file in result.written.items() if path not in read}
        baked[page.path] = BakedPage(
            {},
            exhibits,
            runs=runs,
            files_read=files_read,
            gaps={place: block.gaps for place, block in blocks.items()},
            may_read_more=unseen,
            offered=offered,
            written=written | {path: each.file for path, each in offered.items() if each.is_published},
            records=records,
        )
    for planned in plan.planned_quotes:
        baked[planned.page.path].planned_quotes[planned.quote] = planned
    answerer = Answerer(plan, results, problems)
    for planned, answer in answerer.answer_all(run_jobs):
        if isinstance(answer, Value):
            own = baked[planned.page.path]
            own.values[planned.quote] = answer.text
            if planned.is_inside and planned.quote.inside is None:
                own.answered_at_home.add(planned.quote)
    for path, execution in answerer.mixing.items():
        baked[path].mixing.append(execution)
    return baked


def exhibits_of(
    page: Page, runs: Sequence[Run], results: Mapping[Run, Result], problems: list[Problem]
) -> dict[Place, tuple[Exhibit, ...]]:
    """`runs` are the page's programs."""
    shown = {at: () if page.block_at(at).options.quiet else block.outputs for at, block in _blocks(runs, results)}
    return arrange(page, shown, problems)


def _blocks(runs: Sequence[Run], results: Mapping[Run, Result]) -> Iterator[tuple[Place, BlockResult]]:
    for position, run in enumerate(runs):
        for index, block in enumerate(results[run].blocks if run in results else ()):
            yield Place(position, index), block


def prove_tasks(
    plan: Plan, results: Mapping[Run, Result], baked: Mapping[str, BakedPage], run_all: RunAll, problems: list[Problem]
) -> None:
    """Adds the proofs to `baked`. A task that starts from a program that failed is passed over."""
    tasks = []
    for page in plan.pages:
        for task in page.tasks:
            start = None if task.after is None else plan.programs[page.path][task.after]
            if not task.is_broken and (not start or (start in results and not results[start].failure)):
                tasks.append((page, task))
    for (path, task), proof in Prover(run_all, problems).prove(tasks).items():
        baked[path].proofs[task] = proof
