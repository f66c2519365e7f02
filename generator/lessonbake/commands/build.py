"""`lessonbake build`: bring a site folder up to date, redoing only what no longer holds."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from lessonbake.browser.kit import Kit
from lessonbake.cache import results
from lessonbake.cache.pages import BuiltPage, Index, Sources, context_of, load_index, save_index
from lessonbake.cache.results import Results
from lessonbake.cache.store import Store
from lessonbake.cache.surroundings import Surroundings, tools
from lessonbake.commands.cached_bake import BakedPage, CachedBaker
from lessonbake.commands.outcome import Outcome, Progress
from lessonbake.layout import CACHE, CONTENT, SITE
from lessonbake.locks.file import lock_path
from lessonbake.locks.record import record_of
from lessonbake.locks.review import drift_problems, standing_of
from lessonbake.problems import Problem
from lessonbake.publish.folder import SiteFolder, Stamp, writing_problem
from lessonbake.read.model import Site
from lessonbake.read.site import read_site
from lessonbake.render.links import Linked
from lessonbake.render.outlines import Outline, outline_of
from lessonbake.render.search import Shards
from lessonbake.render.site import SiteRenderer, clashes
from lessonbake.render.theme import Theme
from lessonbake.run.runner import Runner

_BATCH = 100  # pages in memory at once


class Target(Struct, frozen=True):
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
            outcome = Outcome()
            site = read_site(project, outcome.problems, target.has_drafts)
            runner.follow(site, outcome.problems)
            obtainer = Results(store, runner, surroundings, now)
            builder = _Builder(project, site, target, before, folder, obtainer, surroundings, runner, progress, outcome)
            try:
                index = builder.build()
            except OSError as error:
                builder.outcome.problems.append(writing_problem(project, error))
                index = None
        if index and index != before:
            save_index(store, target.name, now, index)
        if index and builder.outcome.programs_run:
            others = (load_index(store, other.name, now) for other in (PREVIEW, PUBLISHED) if other is not target)
            pages = [page for each in (index, *others) for page in each.pages.values()]
            store.prune(results.FOLDER, {key for page in pages for key in page.sources.results})
    return builder.outcome, [page.sources for page in builder.pages.values()]


class _Builder:
    def __init__(
        self,
        project: Path,
        site: Site,
        target: Target,
        before: Index,
        folder: SiteFolder,
        results: Results,
        surroundings: Surroundings,
        runner: Runner,
        progress: Progress,
        outcome: Outcome,
    ) -> None:
        self._folder, self._progress = folder, progress
        self._before, self._built = before, project / target.folder
        self.outcome, self._site = outcome, site
        self._theme = Theme(project, before.compiled_templates)
        self._outlines: dict[str, Outline] = {}
        self._kit = Kit(lambda part: progress.begin(f"Fetching {part}, once for this computer"))
        self._renderer = SiteRenderer(self._site, self._theme, self._outlines.get, self._kit)
        self._shards = Shards(self._site)
        self._search_records: dict[str, bytes] = {}  # of the pages that this build has rendered
        self.pages: dict[str, BuiltPage] = {}
        self._render_problems: dict[str, list[Problem]] = {}
        self._held: dict[str, BakedPage] = {}  # waiting for other pages, and not to be had from the cache again
        self._surroundings = surroundings
        self._baker = CachedBaker(
            self._site, results, surroundings, runner.libraries.of, progress, self._renderer.prepare
        )

    def build(self) -> Index | None:
        """A page is rendered with what is known of the others so far, and once more if that turns out to be wrong."""
        site, outcome, before, surroundings = self._site, self.outcome, self._before, self._surroundings
        context = context_of(site, self._theme, self._renderer.branding)
        for path, page in before.pages.items() if before.context == context else ():
            if page.is_current(site, surroundings, self._folder, self._kit):
                self.pages[path], self._outlines[path] = page, page.outline
        # A lesson's navigation names its neighbours, so they are best in the same batch.
        in_order = dict.fromkeys([*filter(None, [self._renderer.home]), *site.lessons, *site.pages])
        self._make([path for path in in_order if path not in self.pages])
        self._make([path for path, page in self.pages.items() if not page.agrees_with(self._outlines)])

        pages = {path: self.pages[path] for path in site.pages}
        reasons = self._baker.reasons
        outcome.pages, outcome.reasons, outcome.programs_run = len(pages), list(reasons.values()), len(reasons)
        outcome.programs_cached = len({name for page in pages.values() for name in page.sources.programs} - {*reasons})
        outcome.problems += [problem for page in pages.values() for problem in page.warnings]
        outcome.problems += [problem for problems in self._render_problems.values() for problem in problems]
        outcome.problems += self._renderer.branding.problems
        linked = self._linked(pages.values())
        shared = self._place_shared(linked, is_same_context=before.context == context)
        for_browsers = self._kit.files({part for page in pages.values() for part in page.kit.held})
        made = {*shared, *for_browsers, *(path for page in pages.values() for path in page.files)}
        outcome.problems += clashes(made, linked)
        if outcome.errors:
            return None
        outcome.to_accept = [f"{CONTENT}/{path}" for path, page in pages.items() if page.has_drifted]
        outcome.notes = [note for page in pages.values() for note in page.kit.notes]
        outcome.lacking = self._kit.lacking
        for path, source in for_browsers.items():
            self._folder.put(path, source)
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

    def _make(self, paths: list[str]) -> None:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            stage = f" (pages {start + 1} to {start + len(batch)} of {len(paths)})" if len(paths) > _BATCH else ""
            baked = [self._held.pop(path) for path in batch if path in self._held]
            held = {each.page.path for each in baked}
            pages = [self._site.pages[path] for path in batch if path not in held]
            baked += self._baker.bake(pages, stage, self.outcome.problems)
            for each in baked:
                self._outlines[each.page.path] = outline_of(each.page, each.figures, self._site.settings.say)
            self._progress.begin(f"Writing pages{stage}")
            for each in baked:
                self._render(each)

    def _render(self, baked: BakedPage) -> None:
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
            kit=rendered.kit,
        )
