"""Pages' figures from cached results where they still hold, with a record of all that each page rests on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce

from msgspec import Struct

from lessonbake.cache.pages import Sources
from lessonbake.cache.results import Obtained, Results
from lessonbake.cache.surroundings import Surroundings
from lessonbake.commands.outcome import Progress
from lessonbake.figures.gather import Figures, gather_figures, prove_tasks
from lessonbake.figures.plan import Plan, Run
from lessonbake.layout import CONTENT
from lessonbake.locks.file import lock_path
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Site
from lessonbake.run.libraries import Libraries
from lessonbake.runtime.records import Job, Reads, Result


class BakedPage(Struct, frozen=True):
    page: Page
    figures: Figures
    sources: Sources
    problems: list[Problem]  # its own, before it is rendered


class CachedBaker:
    def __init__(
        self,
        site: Site,
        results: Results,
        surroundings: Surroundings,
        libraries_of: Callable[[Job], Libraries],
        progress: Progress,
        meanwhile: Callable[[], None],
    ) -> None:
        """`meanwhile` is work for the time that programs take."""
        self._site, self._results, self._surroundings = site, results, surroundings
        self._libraries_of, self._progress, self._meanwhile = libraries_of, progress, meanwhile
        self.reasons: dict[str, tuple[str, int, str]] = {}  # why each program ran, by its name in the site

    def bake(self, pages: Sequence[Page], stage: str, problems: list[Problem]) -> list[BakedPage]:
        found: list[Problem] = []
        plan = Plan(self._site, found, pages)
        used: dict[str, set[Run]] = {page.path: set(plan.programs[page.path]) for page in pages}
        obtained: dict[Run, tuple[Obtained, Libraries]] = {}
        mixing: dict[str, list[Obtained]] = defaultdict(list)  # the jobs for quotes that mix programs, by folder

        def run_all(activity: str, trials: Sequence[tuple[Run, Job]]) -> list[Result]:
            self._progress.begin(activity + stage, len(trials))
            in_order = self._results.obtain(
                [job for _, job in trials], lambda at: self._progress.advance(trials[at][0].page.path), self._meanwhile
            )
            for (run, job), each in zip(trials, in_order, strict=True):
                obtained[run] = each, self._libraries_of(job)
                if each.reason:
                    reason = f"{run.name} ran because {each.reason}"
                    self.reasons.setdefault(_name_of(run), (run.page.file, run.blocks[0].fence, reason))
            return [each.result for each in in_order]

        def run_mixing(jobs: Sequence[Job]) -> list[Result]:
            in_order = self._results.obtain(jobs)
            for job, each in zip(jobs, in_order, strict=True):
                mixing[job.folder].append(each)
            return [each.result for each in in_order]

        def run_tasks(trials: Sequence[tuple[Run, Job]]) -> list[Result]:
            for run, _ in trials:
                used[run.page.path].add(run)
            return run_all("Proving tasks", trials)

        in_order = run_all("Running programs", list(zip(plan.runs, plan.jobs(), strict=True)))
        results = dict(zip(plan.runs, in_order, strict=True))
        figures = gather_figures(plan, results, run_mixing, found)
        prove_tasks(plan, results, figures, run_tasks, found)
        problems += found
        for ask in plan.asks:
            used[ask.page.path].update(ask.runs)
        baked = []
        for page in pages:
            own = {run: obtained[run] for run in used[page.path] & obtained.keys()}
            mixes = not all(ask.is_inside for ask in figures[page.path].asks.values())
            sources = self._sources(page, own, mixing[page.folder] if mixes else [])
            baked.append(
                BakedPage(page, figures[page.path], sources, [each for each in found if each.file == page.file])
            )
        return baked

    def _sources(self, page: Page, runs: dict[Run, tuple[Obtained, Libraries]], mixing: list[Obtained]) -> Sources:
        everything = [*(each for each, _ in runs.values()), *mixing]
        lock, has_lock = f"{CONTENT}/{lock_path(page.path)}", lock_path(page.path) in self._site.files
        of_lock = Reads(frozenset([("contents", lock, self._surroundings.look("contents", lock))] if has_lock else []))
        texts = (path for each in (page, *(run.page for run in runs)) for path in (each.path, *each.world_files))
        return Sources(
            texts={path: self._site.digests[path] for path in texts},
            reads=reduce(Reads.__or__, (each.result.reads for each in everything), of_lock),
            programs=frozenset(map(_name_of, runs)),
            results=frozenset(each.key for each in everything),
            libraries=frozenset(libraries for _, libraries in runs.values()),
        )


def _name_of(run: Run) -> str:
    return f"{run.page.path}:{run.blocks[0].fence}:{run.name}"
