"""Every page's figures, from a plan and its results."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from lessonbake.figures.exhibits import Exhibit, arrange
from lessonbake.figures.failures import problem_of
from lessonbake.figures.plan import Ask, Plan, Run
from lessonbake.figures.proofs import Proof, Prover, RunAll
from lessonbake.figures.quoted import Answerer, RunJobs
from lessonbake.figures.written import Offered, offered_files
from lessonbake.layout import CONTENT
from lessonbake.problems import Problem
from lessonbake.read.model import Phrase, Place, Quote, Task
from lessonbake.runtime.records import Job, Result, Value, WrittenFile


class Figures(Struct, frozen=True):
    """One page's. Where there were problems, some are missing."""

    values: dict[Quote, str]
    exhibits: dict[Place, tuple[Exhibit, ...]]
    answered_at_home: set[Quote] = set()  # by the block above, as against a named program
    runs: Sequence[Run] = ()  # of its programs
    asks: dict[Quote, Ask] = {}
    files_read: dict[Place, frozenset[str]] = {}  # by the end of each block
    may_read_more: set[int] = set()  # the programs, by position, that may have read other files unseen
    offered: dict[str, Offered] = {}  # by path in content/
    written: dict[str, WrittenFile] = {}  # likewise: all that its programs wrote anew, or that it publishes
    records: frozenset[str] = frozenset()  # the names of what its simulators recorded
    mixing: list[tuple[Job, Result]] = []  # the job, if any, for its quotes that name programs
    proofs: dict[Task, Proof] = {}

    @property
    def published_files(self) -> dict[str, bytes]:
        """Those that its programs wrote, by path in content/ and in the site."""
        return {path: each.file.data or b"" for path, each in self.offered.items() if each.is_published}

    def value(self, quote: Quote | None) -> str:
        """With a stand-in for one that is missing, so that the rest of the page can still be checked."""
        return self.values.get(quote, "0") if quote else "0"

    def fill(self, phrase: Phrase) -> str:
        return "".join(piece if isinstance(piece, str) else self.value(piece) for piece in phrase)


def gather_figures(
    plan: Plan, results: Mapping[Run, Result], run_jobs: RunJobs, problems: list[Problem]
) -> dict[str, Figures]:
    """By the page's path."""
    problems += filter(None, (problem_of(run, results, plan.programs[run.page.path]) for run in results))
    figures, records = {}, frozenset(name for result in results.values() for name in result.records)
    for page in plan.pages:
        runs = plan.programs[page.path]
        steps = {
            Place(position, index): step
            for position, run in enumerate(runs)
            if run in results
            for index, step in enumerate(results[run].steps)
        }
        quiet = {place for place in steps if runs[place.program].blocks[place.block].options.quiet}
        outputs = {place: () if place in quiet else step.outputs for place, step in steps.items()}
        files_read = {place: step.files for place, step in steps.items()}
        unseen = {position for position, run in enumerate(runs) if run in results and results[run].reads.may_lack_files}
        exhibits = arrange(page, outputs, problems)
        ran = [results[run] for run in runs if run in results]
        offered = offered_files(page, runs, results, problems)
        read = {path for result in ran if result.written for path in result.reads.opened_in(CONTENT)}
        written = {path: file for result in ran for path, file in result.written.items() if path not in read}
        figures[page.path] = Figures(
            {},
            exhibits,
            runs=runs,
            files_read=files_read,
            may_read_more=unseen,
            offered=offered,
            written=written | {path: each.file for path, each in offered.items() if each.is_published},
            records=records,
        )
    for ask in plan.asks:
        figures[ask.page.path].asks[ask.quote] = ask
    answerer = Answerer(plan, results, problems)
    for ask, answer in answerer.answer_all(run_jobs):
        if isinstance(answer, Value):
            own = figures[ask.page.path]
            own.values[ask.quote] = answer.text
            if ask.is_inside and ask.quote.inside is None:
                own.answered_at_home.add(ask.quote)
    for path, execution in answerer.mixing.items():
        figures[path].mixing.append(execution)
    return figures


def prove_tasks(
    plan: Plan, results: Mapping[Run, Result], figures: Mapping[str, Figures], run_all: RunAll, problems: list[Problem]
) -> None:
    """Adds the proofs to `figures`. A task that starts from a program that failed is passed over."""
    tasks = []
    for page in plan.pages:
        for task in page.tasks:
            start = None if task.after is None else plan.programs[page.path][task.after]
            if not task.is_broken and (not start or (start in results and not results[start].failure)):
                tasks.append((page, task))
    for (path, task), proof in Prover(run_all, problems).prove(tasks).items():
        figures[path].proofs[task] = proof
