"""`lessonbake build`: bring a site folder up to date, redoing only what no longer holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from lessonbake.cache import results
from lessonbake.cache.pages import BuiltPage, Index, Sources, context_of, load_index, save_index
from lessonbake.cache.results import Obtained, Results
from lessonbake.cache.store import Store
from lessonbake.cache.surroundings import Surroundings, tools
from lessonbake.commands.outcome import Outcome, Progress
from lessonbake.figures.gather import Figures, gather_figures
from lessonbake.figures.plan import Plan, Run
from lessonbake.layout import CACHE, CONTENT, SITE
from lessonbake.locks.file import lock_path
from lessonbake.locks.record import record_of
from lessonbake.locks.review import drift_problems, standing_of
from lessonbake.problems import Problem
from lessonbake.publish.folder import SiteFolder, Stamp, writing_problem
from lessonbake.read.model import Page
from lessonbake.read.site import read_site
from lessonbake.render.links import Linked
from lessonbake.render.outlines import Outline, outline_of
from lessonbake.render.search import Shards
from lessonbake.render.site import SiteRenderer, clashes
from lessonbake.render.theme import Theme
from lessonbake.run.runner import Runner
from lessonbake.runtime.records import Job, Reads, Result

_BATCH = 100  # pages in memory at once


@dataclass(frozen=True)
class Target:
    name: str
    folder: str  # relative to the project
    has_drafts: bool


PUBLISHED = Target("site", SITE, has_drafts=False)
PREVIEW = Target("preview", f"{CACHE}/preview", has_drafts=True)


def build(
    project: Path, runner: Runner, progress: Progress, target: Target = PUBLISHED
) -> tuple[Outcome, list[Sources]]:
    """With any error the folder stays as it was. Also gives what each page rests on. Raises Outdated."""
    store, now = Store(project), tools()
    with store.alone(target.name, lambda: progress.begin("Waiting for another build")):
        before = load_index(store, target.name, now)
        surroundings = Surroundings(project, before.large_files)
        with SiteFolder(project / target.folder, before.placed) as folder:
            progress.begin("Reading pages")
            obtainer = Results(store, runner, surroundings, now)
            builder = _Builder(project, target, before, folder, obtainer, runner, progress)
            try:
                index = builder.build(surroundings)
            except OSError as error:
                builder.outcome.problems.append(writing_problem(project, error))
                index = None
        if index and index != before:
            save_index(store, target.name, now, index)
        if index and builder.outcome.programs_run:
            other = load_index(store, (PREVIEW if target is PUBLISHED else PUBLISHED).name, now)
            pages = [*index.pages.values(), *other.pages.values()]
            store.prune(results.FOLDER, {key for page in pages for key in page.sources.results})
    return builder.outcome, [page.sources for page in builder.pages.values()]


@dataclass(frozen=True)
class _Baked:
    page: Page
    figures: Figures
    sources: Sources
    problems: list[Problem]  # its own, before it is rendered


class _Builder:
    def __init__(
        self,
        project: Path,
        target: Target,
        before: Index,
        folder: SiteFolder,
        results: Results,
        runner: Runner,
        progress: Progress,
    ) -> None:
        self._folder, self._results, self._runner, self._progress = folder, results, runner, progress
        self._before, self._built = before, project / target.folder
        self.outcome = Outcome()
        self._site = read_site(project, self.outcome.problems, target.has_drafts)
        self._theme = Theme(project, before.compiled_templates)
        self._outlines: dict[str, Outline] = {}
        self._renderer = SiteRenderer(self._site, self._theme, self._outlines.get)
        self._shards = Shards(self._site)
        self._search_records: dict[str, bytes] = {}  # of the pages that this build has rendered
        self.pages: dict[str, BuiltPage] = {}
        self._render_problems: dict[str, list[Problem]] = {}
        self._held: dict[str, _Baked] = {}  # waiting for other pages, and not to be had from the cache again
        self._reasons: dict[str, tuple[str, int, str]] = {}

    def build(self, surroundings: Surroundings) -> Index | None:
        """A page is rendered with what is known of the others so far, and once more if that turns out to be wrong."""
        site, outcome, before = self._site, self.outcome, self._before
        context = context_of(site, self._theme, self._renderer.branding)
        for path, page in before.pages.items() if before.context == context else ():
            if page.is_current(site, surroundings, self._folder):
                self.pages[path], self._outlines[path] = page, page.outline
        # A lesson's navigation names its neighbours, so they are best in the same batch.
        in_order = dict.fromkeys([*filter(None, [self._renderer.home]), *site.lessons, *site.pages])
        self._make([path for path in in_order if path not in self.pages], surroundings)
        self._make([path for path, page in self.pages.items() if not page.agrees_with(self._outlines)], surroundings)

        pages = {path: self.pages[path] for path in site.pages}
        outcome.pages, outcome.reasons = len(pages), list(self._reasons.values())
        outcome.programs_run = len(self._reasons)
        outcome.programs_cached = len(
            {name for page in pages.values() for name in page.sources.programs} - {*self._reasons}
        )
        outcome.to_accept = [f"{CONTENT}/{path}" for path, page in pages.items() if page.has_drifted]
        outcome.problems += [problem for page in pages.values() for problem in page.warnings]
        outcome.problems += [problem for problems in self._render_problems.values() for problem in problems]
        outcome.problems += self._renderer.branding.problems
        linked = self._linked(pages.values())
        shared = self._place_shared(linked, is_same_context=before.context == context)
        made = {*shared, *(path for page in pages.values() for path in page.files)}
        outcome.problems += clashes(made, linked)
        if outcome.errors:
            return None
        return Index(context, pages, self._commit(made, linked), surroundings.large_files, shared, self._theme.compiled)

    def _linked(self, pages: Iterable[BuiltPage]) -> Linked:
        linked = dict(self._renderer.branding.linked)
        for page in pages:
            linked |= {path: place for path, place in page.linked.items() if path not in linked}
        return linked

    def _place_shared(self, linked: Linked, is_same_context: bool) -> tuple[str, ...]:
        rendered = {path: self.pages[path] for path in self._search_records}
        if is_same_context and self._before.shared_holds(rendered, self._folder):
            return self._before.shared
        files = self._renderer.shared_files(linked, self.outcome.problems)
        if not self.outcome.errors:
            for path, data in files.items():
                self._folder.put(path, data)
        return tuple(files)

    def _commit(self, made: set[str], linked: Linked) -> dict[str, Stamp]:
        for path, data in self._shards.updated(self._search_records, self._built):
            self._folder.put(path, data)
        for path in linked:
            self._folder.put(path, self._site.content / path)
        for path in made:
            self._folder.keep(path)
        return self._folder.commit(made | linked.keys())

    def _make(self, paths: list[str], surroundings: Surroundings) -> None:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            stage = f" (pages {start + 1} to {start + len(batch)} of {len(paths)})" if len(paths) > _BATCH else ""
            baked = [self._held.pop(path) for path in batch if path in self._held]
            held = {each.page.path for each in baked}
            baked += self._bake([self._site.pages[path] for path in batch if path not in held], surroundings, stage)
            self._outlines.update((each.page.path, outline_of(each.page, each.figures)) for each in baked)
            self._progress.begin(f"Writing pages{stage}")
            for each in baked:
                self._render(each)

    def _bake(self, pages: Sequence[Page], surroundings: Surroundings, stage: str) -> list[_Baked]:
        problems: list[Problem] = []
        plan = Plan(self._site, problems, pages)
        runs, jobs = plan.runs, plan.jobs()
        self._progress.begin(f"Running programs{stage}", len(runs))
        in_order = self._results.obtain(
            jobs, lambda index: self._progress.advance(runs[index].page.path), self._renderer.prepare
        )
        obtained = dict(zip(runs, in_order, strict=True))
        for run, each in obtained.items():
            if each.reason:
                reason = f"{run.name} ran because {each.reason}"
                self._reasons.setdefault(_name_of(run), (run.page.file, run.blocks[0].fence, reason))
        mixing: dict[str, list[Obtained]] = defaultdict(list)  # the jobs for quotes that mix programs, by folder

        def run_mixing(jobs: Sequence[Job]) -> list[Result]:
            found = self._results.obtain(jobs)
            for job, each in zip(jobs, found, strict=True):
                mixing[job.folder].append(each)
            return [each.result for each in found]

        figures = gather_figures(plan, {run: each.result for run, each in obtained.items()}, run_mixing, problems)
        self.outcome.problems += problems
        used: dict[str, set[Run]] = {page.path: set(plan.programs[page.path]) for page in pages}
        mixes = set()
        for ask in plan.asks:
            used[ask.page.path].update(ask.runs)
            mixes |= set() if ask.is_inside else {ask.page.path}
        libraries = {run: self._runner.libraries.of(job) for run, job in zip(runs, jobs, strict=True)}
        baked = []
        for page in pages:
            own = used[page.path] & obtained.keys()
            found = [*(obtained[run] for run in own), *(mixing[page.folder] if page.path in mixes else ())]
            lock = f"{CONTENT}/{lock_path(page.path)}"
            lock_reads = (
                [("contents", lock, surroundings.look("contents", lock))]
                if lock_path(page.path) in self._site.files
                else []
            )
            sources = Sources(
                texts={path: self._site.digests[path] for path in (page.path, *(run.page.path for run in own))},
                reads=reduce(Reads.__or__, (each.result.reads for each in found), Reads(frozenset(lock_reads))),
                programs=frozenset(map(_name_of, own)),
                results=frozenset(each.key for each in found),
                libraries=frozenset(libraries[run] for run in own),
            )
            baked.append(
                _Baked(page, figures[page.path], sources, [each for each in problems if each.file == page.file])
            )
        return baked

    def _render(self, baked: _Baked) -> None:
        page = baked.page
        rendered = self._renderer.page(page, baked.figures)
        self._render_problems[page.path] = rendered.problems
        self._search_records[page.path] = rendered.search_record
        if rendered.is_provisional and (baked.problems or baked.sources.reads.untracked):
            self._held[page.path] = baked
        if not self.outcome.errors:
            for path, data in rendered.files.items():
                self._folder.put(path, data)
        drift = []
        if lock_path(page.path) in self._site.files:
            drift = [
                each.as_warning() for each in drift_problems(standing_of(self._site, record_of(page, baked.figures)))
            ]
        self.pages[page.path] = BuiltPage(
            baked.sources,
            self._outlines[page.path],
            rendered.looked_at,
            (*rendered.files, self._shards.file_of(page.path)),
            rendered.linked,
            warnings=(*baked.problems, *drift),
            has_drifted=bool(drift),
        )


def _name_of(run: Run) -> str:
    return f"{run.page.path}:{run.blocks[0].fence}:{run.name}"
