"""The stages that every command shares: read, run, and gather the figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from lessonbake.commands.outcome import Outcome, Progress
from lessonbake.figures.gather import Figures, gather_figures, prove_tasks
from lessonbake.figures.plan import Plan, Run
from lessonbake.layout import CONTENT
from lessonbake.locks.record import PageRecord, record_of
from lessonbake.problems import WrongCall
from lessonbake.read.model import Page, Site
from lessonbake.read.paths import is_page
from lessonbake.read.site import read_site
from lessonbake.run.runner import Runner
from lessonbake.runtime.records import Job, Result
from lessonbake.runtime.spelling import did_you_mean


class Baked(Struct, frozen=True):
    plan: Plan
    results: dict[Run, Result]
    figures: dict[str, Figures]

    def records(self) -> list[PageRecord]:
        return [record_of(page, self.figures[page.path]) for page in self.plan.pages]


def read(project: Path, named: Sequence[Path], progress: Progress, outcome: Outcome) -> tuple[Site, list[Page]]:
    """The site, and those of its pages that were named, or else all. Raises WrongCall."""
    progress.begin("Reading pages")
    site = read_site(project, outcome.problems)
    paths = {path for name in named for path in _paths_meant(project, site, name)} if named else None
    pages = [site.pages[path] for path in site.pages if paths is None or path in paths]
    if paths is not None:
        wanted = {f"{CONTENT}/{path}" for path in paths}
        outcome.problems[:] = [each for each in outcome.problems if each.file in wanted or not is_page(each.file)]
    outcome.pages = len(pages)
    return site, pages


def _paths_meant(project: Path, site: Site, name: Path) -> list[str]:
    """A page, its lock or a folder, from the current folder, the project's or content/."""
    known = [*site.pages, *site.unreadable]
    for start in (Path.cwd(), project, site.content):
        real = (start / name).parent.resolve() / name.name
        if not real.is_relative_to(site.content):
            continue
        path = real.relative_to(site.content)
        if path.as_posix() in site.drafts:
            raise WrongCall(f"{name} is a draft, which has no published figures. Take `draft: true` out of it first.")
        stem = path.as_posix().removesuffix(".lock")
        if paths := [each for each in known if Path(each).is_relative_to(path) or each.rpartition(".")[0] == stem]:
            return paths
    files = [f"{CONTENT}/{path}" for path in known]
    raise WrongCall(f"there is no page {name}. {did_you_mean(name.as_posix(), [*files, *known])}".strip())


def bake(
    project: Path,
    site: Site,
    pages: Sequence[Page],
    progress: Progress,
    outcome: Outcome,
    environment: Mapping[str, str] | None = None,
    lists_numbers: bool = False,
) -> Baked:
    """Each stage runs whatever the ones before it found, so that one command reports every problem."""
    plan = Plan(site, outcome.problems, pages)
    runs = plan.runs
    progress.begin("Running programs again" if outcome.programs_run else "Running programs", len(runs))

    def run_trials(trials: Sequence[tuple[Run, Job]]) -> list[Result]:
        progress.begin("Proving tasks", len(trials))
        outcome.programs_run += len(trials)
        jobs = [job for _, job in trials]
        return runner.run(jobs, lambda index, _: progress.advance(trials[index][0].page.path))

    with Runner(project, environment) as runner:
        runner.follow(site, outcome.problems)
        in_order = runner.run(plan.jobs(lists_numbers), lambda index, _: progress.advance(runs[index].page.path))
        results = dict(zip(runs, in_order, strict=True))
        figures = gather_figures(plan, results, runner.run, outcome.problems)
        prove_tasks(plan, results, figures, run_trials, outcome.problems)
    outcome.programs_run += len(runs)
    return Baked(plan, results, figures)
