"""Every page's figures, from a plan and its results."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lessonbake.figures.exhibits import Exhibit, arrange
from lessonbake.figures.failures import problem_of
from lessonbake.figures.plan import Plan, Run
from lessonbake.figures.quoted import Answerer, RunJobs
from lessonbake.figures.volatile import is_volatile
from lessonbake.problems import Problem
from lessonbake.read.model import Phrase, Place, Quote
from lessonbake.runtime.records import Result, Value


@dataclass(frozen=True)
class Figures:
    """One page's. Where there were problems, some are missing."""

    values: dict[Quote, str]
    exhibits: dict[Place, tuple[Exhibit, ...]]
    answered_at_home: set[Quote] = field(default_factory=set)  # by the block above, as against a named program
    volatile: set[Quote] = field(default_factory=set)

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
    figures = {}
    for page in plan.pages:
        outputs = {
            Place(position, index): () if run.blocks[index].options.quiet else step.outputs
            for position, run in enumerate(plan.programs[page.path])
            if run in results
            for index, step in enumerate(results[run].steps)
        }
        figures[page.path] = Figures({}, arrange(page, outputs, problems))
    for ask, answer in Answerer(plan, results, problems).answer_all(run_jobs):
        if isinstance(answer, Value):
            own = figures[ask.page.path]
            own.values[ask.quote] = answer.text
            if ask.is_inside and ask.quote.inside is None:
                own.answered_at_home.add(ask.quote)
            if is_volatile(ask):
                own.volatile.add(ask.quote)
    return figures
