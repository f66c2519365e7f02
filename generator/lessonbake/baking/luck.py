"""How a page's claims and quotes fare on other seeds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from lessonbake.baking.failures import problem_of
from lessonbake.baking.gather import BakedPage
from lessonbake.baking.plan import Plan, Run
from lessonbake.baking.quoted import Answerer, RunJobs
from lessonbake.document.code import Quote
from lessonbake.messages.job import Job
from lessonbake.messages.results import Result, Value, Verdict
from lessonbake.problems import Problem
from lessonbake.read.model import Page
from lessonbake.read.values import MAX_SEED

USUALLY = 0.9
_MOST_LISTED = 4


class ClaimOdds(Struct, frozen=True):
    file: str
    line: int
    words: str
    held: int  # on this many seeds


class QuoteRange(Struct, frozen=True):
    file: str
    line: int
    quote: str
    published: str
    low: str | None  # None unless every value is a number
    high: str | None
    commonest: list[str]
    distinct: int


class Luck(Struct, frozen=True):
    seeds: int
    claims: list[ClaimOdds]
    quotes: list[QuoteRange]


def trials_on_other_seeds(plan: Plan, seeds: int) -> list[tuple[Run, Job]]:
    """Every run's job for the first seed, then for the second. Programs that share a seed go on sharing one."""
    jobs = {run: run.job().unseen() for run in plan.runs}
    offsets = range(1, seeds + 1)
    return [(run, replace(job, seed=(job.seed + n) % (MAX_SEED + 1))) for n in offsets for run, job in jobs.items()]


def judge_luck(
    plan: Plan,
    results: Sequence[Result],
    seeds: int,
    published: dict[str, BakedPage],
    run_jobs: RunJobs,
    problems: list[Problem],
) -> Luck:
    """`results` are those of `trials_on_other_seeds`. A claim does not hold on a seed where it cannot be tested."""
    runs = plan.runs
    held: Counter[tuple[str, Quote]] = Counter()
    values: dict[tuple[str, Quote], list[str]] = defaultdict(list)
    failures: dict[tuple[str, int], dict[int, Problem]] = defaultdict(dict)
    for index in range(seeds):
        by_run = dict(zip(runs, results[index * len(runs) : (index + 1) * len(runs)], strict=True))
        found = [problem for run in runs if (problem := problem_of(run, by_run, plan.programs[run.page.path]))]
        for planned, answer in Answerer(plan, by_run, found, must_hold=lambda _: False).answer_all(run_jobs):
            if isinstance(answer, Value):
                values[planned.page.path, planned.quote].append(answer.text)
            held[planned.page.path, planned.quote] += answer == Verdict(True)
        for problem in found:
            failures[problem.file, problem.line].setdefault(index + 1, problem)
    problems += _failure_warnings(failures, seeds)

    luck = Luck(seeds, [], [])
    for page in plan.pages:
        for quote in sorted(page.quotes, key=lambda quote: quote.line):
            if quote.expression.is_claim:
                luck.claims.append(ClaimOdds(page.file, quote.line, quote.words, held[page.path, quote]))
                problems += _luck_warning(page, quote, held[page.path, quote], seeds)
            elif quote in published[page.path].values:
                luck.quotes.append(_range(page, quote, published[page.path].values[quote], values[page.path, quote]))
    return luck


def _failure_warnings(failures: dict[tuple[str, int], dict[int, Problem]], seeds: int) -> Iterator[Problem]:
    for by_seed in failures.values():
        offset, problem = next(iter(by_seed.items()))
        message = f"on {len(by_seed)} of {seeds} other seeds: {problem.message}"
        advice = f"To see it, add {offset} to the page's `seed`, which is 0 unless you set it."
        yield replace(problem, message=message, advice=advice).as_warning()


def _luck_warning(page: Page, claim: Quote, held: int, seeds: int) -> Iterator[Problem]:
    if held < USUALLY * seeds:
        message = f'the claim "{claim.words}" holds on only {held} of {seeds} other seeds ({held / seeds:.0%})'
        advice = (
            "If it states a general lesson, improve the experiment or the sentence. If it is about this run, let it be."
        )
        yield Problem(page.file, claim.line, message, advice, claim.source, severity="warning")


def _range(page: Page, quote: Quote, published: str, values: list[str]) -> QuoteRange:
    counts = Counter(values)
    low = high = None
    if counts and all(re.fullmatch(r" *[-+]?\d[\d,_]*(\.\d*)?([eE][-+]\d+)?%? *", value) for value in counts):
        ordered = sorted(counts, key=lambda value: float(re.sub("[,_%]", "", value)))
        low, high = ordered[0], ordered[-1]
    commonest = [value for value, _ in counts.most_common(_MOST_LISTED)]
    return QuoteRange(
        page.file, quote.line, " ".join(quote.source.split()), published, low, high, commonest, len(counts)
    )
