"""A page's figures at every setting of its controls."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

from msgspec import Struct, structs

from lessonbake.baking.failures import problem_of
from lessonbake.baking.gather import BakedPage, exhibits_of
from lessonbake.baking.plan import Plan, Run
from lessonbake.baking.quoted import Answerer, RunJobs
from lessonbake.baking.ranges import Range, RangeFinder
from lessonbake.baking.sweeps import Setting, Sweep, grouped
from lessonbake.baking.written import offered_files
from lessonbake.document.code import Place, Quote
from lessonbake.messages.job import Job
from lessonbake.messages.results import Result, Value, Verdict
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.model import Page


class BakedSetting(Struct, frozen=True):
    setting: Setting
    baked: BakedPage
    false_claims: frozenset[Quote]


@dataclass(eq=False)
class BakedSweep:
    sweep: Sweep
    settings: list[BakedSetting]  # all of them, in order; or none, if there was a problem

    def shows(self, place: Place) -> bool:
        """Whether the block has an output at any setting."""
        return any(each.baked.exhibits.get(place) for each in self.settings)


def at_setting(problem: Problem, words: str) -> Problem:
    return replace(problem, message=f"at `{words}`, {problem.message}")


class ControlledPage:
    def __init__(self, page: Page, plan: Plan, most: int, run_jobs: RunJobs, problems: list[Problem]) -> None:
        """Make it before the plan gives its jobs. `most` is the limit on settings."""
        self.page, self._plan, self._problems = page, plan, problems
        self._runs = plan.programs[page.path]
        self._other_jobs: list[tuple[Job, Result]] = []
        self._ranges = self._find_ranges(most, run_jobs)
        self._sweeps: list[Sweep] = []
        quotes = [planned for planned in plan.planned_quotes if planned.page is page]
        for ranges in grouped(page, self._ranges, self._runs, quotes):
            try:
                self._sweeps.append(Sweep(ranges, self._runs, quotes, most))
            except ProblemError as error:
                problems.append(error.at(page.file, ranges[-1].control.line))
        branches = (
            each.at(setting) for sweep in self._sweeps for each in sweep.branches.values() for setting in sweep.settings
        )
        published = set(plan.runs)
        self.jobs = {run: run.job().wanting(trunk=False) for run in dict.fromkeys(branches) if run not in published}

    def _find_ranges(self, most: int, run_jobs: RunJobs) -> list[Range]:
        page, ranges = self.page, []
        finders = [
            RangeFinder(page, position, control, most)
            for position, run in enumerate(self._runs)
            for control in run.program.controls
        ]
        for finder, result in zip(finders, run_jobs([finder.job for finder in finders]), strict=True):
            self._other_jobs.append((finder.job, result))
            try:
                ranges.append(finder.range_from(result))
            except ProblemError as error:
                self._problems.append(error.at(page.file, finder.control.line))
        return ranges

    def bake(self, baked: BakedPage, results: Mapping[Run, Result], run_jobs: RunJobs) -> None:
        """Adds its controls to `baked`, which has the page at its programs' own values."""
        baked.ranges.update({each.control: each for each in self._ranges})
        for sweep in self._sweeps:
            has_run = not any(results[run].failure for run in sweep.branches) and not self._fails(sweep, results)
            baked.sweeps.append(BakedSweep(sweep, self._settings(sweep, baked, results, run_jobs) if has_run else []))
        baked.mixing.extend(self._other_jobs)

    def _fails(self, sweep: Sweep, results: Mapping[Run, Result]) -> bool:
        """Only the first failure is reported, since the settings after it may not have been tried."""
        for setting in sweep.settings:
            for run in sweep.runs_at(setting).values():
                if not (failure := results[run].failure):
                    continue
                line = sweep.ranges[0].control.line
                problem = problem_of(run, {run: results[run]}, [run]) or Problem(self.page.file, line, failure.message)
                advice = f"Make the program work at that setting, or take the value out of the controls on line {line}."
                advice = f"{advice} {problem.advice}" if failure.kind != "raised" else advice
                self._problems.append(replace(at_setting(problem, sweep.words(setting)), advice=advice.strip()))
                return True
        return False

    def _settings(
        self, sweep: Sweep, own: BakedPage, results: Mapping[Run, Result], run_jobs: RunJobs
    ) -> list[BakedSetting]:
        published = {run: results[run] for run in self._plan.runs_for(self.page)}
        asked = []
        for setting in sweep.settings:
            there = published | {
                run: _whole(results[other], run, published) for run, other in sweep.runs_at(setting).items()
            }
            problems: list[Problem] = []
            answerer = Answerer(self._plan, there, problems, must_hold=lambda claim: claim.is_always)
            asked.append((setting, there, problems, answerer, answerer.ask(sweep.quotes)))
        mixed = iter(run_jobs([job for *_, jobs in asked for job in jobs]))
        settings, found = [], {}
        for setting, there, problems, answerer, jobs in asked:
            answers = {planned.quote: answer for planned, answer in answerer.answers(islice(mixed, len(jobs)))}
            self._other_jobs += answerer.mixing.values()
            baked = structs.replace(
                own,
                values=own.values | {quote: each.text for quote, each in answers.items() if isinstance(each, Value)},
                exhibits=exhibits_of(self.page, self._runs, there, problems),
                offered=offered_files(self.page, self._runs, there, problems),
            )
            problems += self._renumbered(sweep, own, baked)
            false = frozenset(quote for quote, each in answers.items() if isinstance(each, Verdict) and not each.holds)
            settings.append(BakedSetting(setting, baked, false))
            found[setting] = [problem for problem in problems if problem.severity == "error"]
        self._report(sweep, found)
        return [] if any(found.values()) else settings

    def _renumbered(self, sweep: Sweep, own: BakedPage, there: BakedPage) -> list[Problem]:
        """Links, and other programs' captions, would go on showing the published numbers."""

        def names(baked: BakedPage) -> list[str]:
            exhibits = ((place, each) for place, shown in baked.exhibits.items() for each in shown if each.number)
            return [each.name for place, each in exhibits if each.label or place not in sweep.places]

        message = "the program shows more or fewer captioned figures, so the page's others would change their numbers"
        advice = "Give the block one `caption=` for all of them, in place of a caption for each."
        pairs = zip(names(own), names(there), strict=False)
        is_changed = len(names(own)) == len(names(there)) and any(was != now for was, now in pairs)
        return [Problem(self.page.file, sweep.ranges[0].control.line, message, advice)] * is_changed

    def _report(self, sweep: Sweep, found: Mapping[Setting, list[Problem]]) -> None:
        """Each fault once, at its first setting; and not at all if the page as published has it too."""
        faults: dict[tuple[int, str], dict[Setting, Problem]] = {}
        for setting, problems in found.items():
            for problem in problems:
                faults.setdefault((problem.line, problem.mark), {}).setdefault(setting, problem)
        for fault in (fault for fault in faults.values() if sweep.own not in fault):
            (setting, problem), *others = fault.items()
            also = (f"also at {some_of(sweep, [each for each, _ in others])}",) if others else ()
            advice = problem.advice
            if any(each.quote.is_always and each.quote.source == problem.mark for each in sweep.quotes):
                advice = "Reword it, or narrow the controls. Without `always`, the page flags it where it is false."
            problem = replace(problem, details=(*problem.details, *also), advice=advice)
            self._problems.append(at_setting(problem, sweep.words(setting)))


def some_of(sweep: Sweep, settings: list[Setting], most: int = 6) -> str:
    more = f"; and {len(settings) - most:,} more" if len(settings) > most else ""
    return "; ".join(f"`{sweep.words(setting)}`" for setting in settings[:most]) + more


def _whole(result: Result, run: Run, published: Mapping[Run, Result]) -> Result:
    """With its trunk's blocks, which only the published run gave in full."""
    assert run.trunk
    return replace(result, blocks=(*published[run].blocks[: run.trunk.block], *result.blocks[run.trunk.block :]))
