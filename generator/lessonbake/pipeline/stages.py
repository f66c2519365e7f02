"""One command's way through a project. Each stage runs whatever the ones before it found, so all problems are told."""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from lessonbake.baking.gather import BakedPage, bake_pages, prove_tasks
from lessonbake.baking.plan import Plan, Run
from lessonbake.cache.results import Executor
from lessonbake.layout import CONTENT
from lessonbake.locks.record import PageRecord, record_of
from lessonbake.messages.job import Job
from lessonbake.messages.results import Result
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.pipeline.selection import paths_meant
from lessonbake.problems import Problem
from lessonbake.read.model import Page
from lessonbake.read.paths import is_page
from lessonbake.read.site import read_site
from lessonbake.render.outlines import Outline, outline_of
from lessonbake.render.site import SiteRenderer, linked_files
from lessonbake.render.theme import Theme

if TYPE_CHECKING:
    from lessonbake.baking.swept import ControlledPage


class Execution(Struct, frozen=True):
    run: Run | None  # None for a job that works out a control's values, or quotes which name programs
    job: Job
    result: Result


class Batch(Struct, frozen=True):
    """Some pages, and what came of running them."""

    plan: Plan
    results: dict[Run, Result]
    baked: dict[str, BakedPage]  # by the page's path
    executions: dict[str, list[Execution]]  # likewise: all that each page rests on
    problems: list[Problem]

    def records(self) -> list[PageRecord]:
        return [record_of(page, self.baked[page.path]) for page in self.plan.pages]


class Pipeline:
    def __init__(self, project: Path, executor: Executor, progress: Progress, with_drafts: bool = False) -> None:
        """Reads the site's settings and its list of pages. Each page is parsed when it is first wanted."""
        self.project, self.executor, self.progress, self.outcome = project, executor, progress, Outcome()
        self.meanwhile: Callable[[], None] = lambda: None  # work for the time that programs take
        progress.begin("Reading pages")
        self.site = read_site(project, self.outcome.problems, with_drafts)
        executor.follow(self.site, self.outcome.problems)

    def select(self, named: Sequence[Path]) -> list[Page]:
        """The pages that were named, or else all. Other pages' problems are dropped. Raises WrongCall."""
        paths, problems = list(self.site.pages), self.outcome.problems
        if named:
            files = {f"{CONTENT}/{path}" for name in named for path in paths_meant(self.project, self.site, name)}
            paths = [path for path in paths if f"{CONTENT}/{path}" in files]
            problems[:] = [problem for problem in problems if problem.file in files or not is_page(problem.file)]
        self.outcome.pages = len(paths)
        return [self.site.pages[path] for path in paths]

    def execute(self, activity: str, trials: Sequence[tuple[Run, Job]]) -> list[Result]:
        self.progress.begin(activity, len(trials))
        jobs, paths = [job for _, job in trials], [run.page.path for run, _ in trials]
        results = self.executor.run(jobs, lambda index, _: self.progress.advance(paths[index]), self.meanwhile)
        self.outcome.programs_run += sum(result.why_run is not None for result in results)
        return results

    def bake(self, pages: Sequence[Page], stage: str = "", numbers: bool = False) -> Batch:
        """`stage` follows the name of each activity. With `numbers`, results list the programs' numbers."""
        problems: list[Problem] = []
        plan = Plan(self.site, problems, pages)
        executions: dict[str, list[Execution]] = defaultdict(list)

        def run_trials(activity: str, trials: Sequence[tuple[Run, Job]]) -> list[Result]:
            results = self.execute(activity + stage, trials)
            for (run, job), result in zip(trials, results, strict=True):
                executions[run.page.path].append(Execution(run, job, result))
            return results

        controlled = self._with_controls(plan, problems)
        jobs = dict(zip(plan.runs, plan.jobs(numbers), strict=True))
        for each in controlled:
            jobs |= each.jobs
        results = dict(zip(jobs, self.execute(f"Running programs{stage}", [*jobs.items()]), strict=True))
        for page in pages:
            executions[page.path] += [Execution(run, jobs[run], results[run]) for run in plan.runs_for(page)]
        baked = bake_pages(plan, {run: results[run] for run in plan.runs}, self.executor.run, problems)
        for each in controlled:
            executions[each.page.path] += [Execution(run, job, results[run]) for run, job in each.jobs.items()]
            each.bake(baked[each.page.path], results, self.executor.run)
        for path, own in baked.items():
            executions[path] += [Execution(None, job, result) for job, result in own.mixing]
        prove_tasks(plan, results, baked, functools.partial(run_trials, "Proving tasks"), problems)
        if any(block.changes for result in results.values() for block in result.blocks):
            from lessonbake.baking.visible import prove_visible  # which other builds need not load

            proved = prove_visible(plan, results, functools.partial(run_trials, "Trying without hidden blocks"))
            for run, visible in proved.items():
                baked[run.page.path].visible[run] = visible
        return Batch(plan, results, baked, executions, problems)

    def _with_controls(self, plan: Plan, problems: list[Problem]) -> "list[ControlledPage]":
        if not (pages := [page for page in plan.pages if any(program.controls for program in page.programs)]):
            return []
        from lessonbake.baking.swept import ControlledPage  # which other builds need not load

        most = self.site.settings.max_settings
        return [ControlledPage(page, plan, most, self.executor.run, problems) for page in pages]

    def proofread(self, baked: dict[str, BakedPage]) -> list[Problem]:
        """Renders those pages only for what that finds: broken links, bad TeX, a faulty template."""
        site = self.site

        @functools.cache
        def find_outline(path: str) -> Outline:
            return outline_of(site.pages[path], baked.get(path) or BakedPage({}, {}), site.settings.say)

        renderer = SiteRenderer(site, Theme(self.project), find_outline)
        problems, files = list(renderer.branding.problems), {}
        for path, own in baked.items():
            rendered = renderer.page(site.pages[path], own)
            files[path] = renderer.files_of(rendered, own)
            problems += rendered.problems
        linked = linked_files(site, renderer.branding, files, problems)
        # The theme's own pages list every page, and a check of a few should not read all.
        shared = renderer.shared_files(linked, problems) if len(baked) == len(site.pages) else {}
        return [*problems, *renderer.clashes(shared, files.values(), linked)]
