"""Bring a site's folder up to date, redoing only the pages for which the last build no longer holds."""

from collections.abc import Sequence
from functools import reduce

from msgspec import Struct

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.plan import Run
from lessonbake.cache.pages import BuiltPage, Index, Sources, context_of
from lessonbake.cache.results import Cache, key_of
from lessonbake.for_browser.files import RUNTIME, BrowserFiles
from lessonbake.layout import CONTENT
from lessonbake.locks.record import record_of
from lessonbake.locks.review import drift_problems, lock_status
from lessonbake.messages.results import Reads
from lessonbake.pipeline.stages import Execution, Pipeline
from lessonbake.problems import Problem
from lessonbake.publish.folder import SiteFolder, Stamp
from lessonbake.read.lock_version import lock_path
from lessonbake.read.model import Page
from lessonbake.render.links import Linked
from lessonbake.render.my_work import LIST_OF_PAGES, exercises_of, list_of_pages
from lessonbake.render.outlines import Outline, outline_of
from lessonbake.render.search import Shards
from lessonbake.render.site import SiteRenderer, linked_files
from lessonbake.render.theme import Theme

_BATCH = 100  # pages in memory at once


class _Unrendered(Struct, frozen=True):
    page: Page
    baked: BakedPage
    sources: Sources
    problems: list[Problem]


class SiteUpdate:
    def __init__(self, pipeline: Pipeline, cache: Cache, before: Index, folder: SiteFolder) -> None:
        """`cache` is the pipeline's executor."""
        self._pipeline, self._cache, self._before, self._folder = pipeline, cache, before, folder
        self._site, self._outcome = pipeline.site, pipeline.outcome
        self._theme = Theme(pipeline.project, before.compiled_templates)
        self._browser_files = BrowserFiles(
            lambda part: pipeline.progress.begin(f"Fetching {part}, once for this computer")
        )
        self._outlines: dict[str, Outline] = {}
        self._renderer = SiteRenderer(self._site, self._theme, self._outlines.get, self._browser_files)
        self._shards, pipeline.meanwhile = Shards(self._site), self._renderer.prepare
        self._search_records: dict[str, bytes] = {}  # of the pages that this build has rendered
        self._render_problems: dict[str, list[Problem]] = {}
        self._held: dict[str, _Unrendered] = {}  # waiting for other pages, and not to be had from the cache again
        self._reasons: dict[str, tuple[str, int, str]] = {}  # why each program ran, by its name in the site
        self.pages: dict[str, BuiltPage] = {}
        self._has_exercises = False  # in the pages that this build has rendered
        self._expect_my_work(before.has_my_work)

    def run(self) -> Index | None:
        """None if there is an error, and then the folder stays as it was. Raises OSError."""
        context = context_of(self._site, self._theme, self._renderer.branding)
        self._make_pages(self._before.pages if self._before.context == context else {})
        outcome, pages = self._outcome, {path: self.pages[path] for path in self._site.pages}
        files = {path: page.files for path, page in pages.items()}
        linked = linked_files(self._site, self._renderer.branding, files, outcome.problems)
        shared = self._place_shared(linked, is_same_context=self._before.context == context)
        listed = self._place_list_of_pages()
        for_browsers = self._browser_files.files({part for page in pages.values() for part in page.browser_files.held})
        outcome.problems += self._renderer.clashes([*shared, *listed, *for_browsers], files.values(), linked)
        if outcome.errors:
            return None
        outcome.to_accept = [f"{CONTENT}/{path}" for path, page in pages.items() if page.has_drifted]
        outcome.notes = [note for page in pages.values() for note in page.browser_files.notes]
        outcome.lacking = self._browser_files.lacking
        for path, source in for_browsers.items():
            self._folder.put(path, source)
        made = (path for own in files.values() for path in own.made)
        placed = self._commit({*shared, *listed, *for_browsers, *made}, linked)
        return Index(context, pages, placed, self._cache.inputs.large_files, shared, self._theme.compiled)

    def _make_pages(self, earlier: dict[str, BuiltPage]) -> None:
        """A page is rendered with what is known of the others so far, and once more if that turns out to be wrong."""
        site, outcome = self._site, self._outcome
        for path, page in earlier.items():
            if page.is_current(site, self._cache.inputs, self._folder, self._browser_files):
                self.pages[path], self._outlines[path] = page, page.outline
        # A lesson's navigation names its neighbours, so they are best in the same batch.
        in_order = dict.fromkeys([*filter(None, [self._renderer.home]), *site.lessons, *site.pages])
        self._make([path for path in in_order if path not in self.pages])
        self._expect_my_work(any(page.exercises for page in self.pages.values()))
        self._make([path for path, page in self.pages.items() if not self._agrees(page)])
        programs = {name for page in self.pages.values() for name in page.sources.programs}
        outcome.pages, outcome.reasons = len(site.pages), list(self._reasons.values())
        outcome.programs_run, outcome.programs_cached = len(self._reasons), len(programs - self._reasons.keys())
        outcome.problems += [problem for path in site.pages for problem in self.pages[path].warnings]
        outcome.problems += [problem for problems in self._render_problems.values() for problem in problems]
        outcome.problems += self._renderer.branding.problems

    def _expect_my_work(self, has_my_work: bool) -> None:
        """Every page links to My work if any can be run, which is known only once that one is rendered."""
        self._has_my_work = has_my_work
        self._renderer.link_to_my_work(has_my_work)

    def _agrees(self, page: BuiltPage) -> bool:
        return page.links_to_my_work == self._has_my_work and page.agrees_with(self._outlines)

    def _make(self, paths: list[str]) -> None:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            stage = f" (pages {start + 1} to {start + len(batch)} of {len(paths)})" if len(paths) > _BATCH else ""
            unbaked = [self._site.pages[path] for path in batch if path not in self._held]
            waiting = [self._held.pop(path) for path in batch if path in self._held] + self._bake(unbaked, stage)
            for each in waiting:
                self._outlines[each.page.path] = outline_of(each.page, each.baked, self._site.settings.say)
            self._pipeline.progress.begin(f"Writing pages{stage}")
            for each in waiting:
                self._render(each)

    def _bake(self, pages: Sequence[Page], stage: str) -> list[_Unrendered]:
        batch = self._pipeline.bake(pages, stage)
        self._outcome.problems += batch.problems
        for each in (each for executions in batch.executions.values() for each in executions):
            if (run := each.run) and each.result.why_run:
                reason = f"{run.name} ran because {each.result.why_run}"
                self._reasons.setdefault(_name_of(run), (run.page.file, run.blocks[0].fence, reason))
        return [
            _Unrendered(
                page,
                batch.baked[page.path],
                self._sources(page, batch.executions[page.path]),
                [problem for problem in batch.problems if problem.file == page.file],
            )
            for page in pages
        ]

    def _sources(self, page: Page, executions: list[Execution]) -> Sources:
        lock, runs = f"{CONTENT}/{lock_path(page.path)}", [each.run for each in executions if each.run]
        has_lock = lock_path(page.path) in self._site.files
        of_lock = [("contents", lock, self._cache.inputs.look("contents", lock))] if has_lock else []
        texts = (path for each in (page, *(run.page for run in runs)) for path in (each.path, *each.world_files))
        return Sources(
            texts={path: self._site.digests[path] for path in texts},
            reads=reduce(Reads.__or__, (each.result.reads for each in executions), Reads(frozenset(of_lock))),
            programs=frozenset(map(_name_of, runs)),
            results=frozenset(key_of(each.job) for each in executions),
            libraries=frozenset(self._cache.runner.libraries.of(each.job) for each in executions),
        )

    def _render(self, waiting: _Unrendered) -> None:
        page, baked = waiting.page, waiting.baked
        rendered = self._renderer.page(page, baked)
        if (is_runnable := RUNTIME in rendered.browser_files.held) and not self._has_my_work:
            self._expect_my_work(True)
            rendered = self._renderer.page(page, baked)
        self._has_exercises |= is_runnable
        self._render_problems[page.path] = rendered.problems
        self._search_records[page.path] = rendered.search_record
        if (rendered.is_provisional or not self._has_exercises) and (
            waiting.problems or waiting.sources.reads.untracked
        ):
            self._held[page.path] = waiting
        for path, data in () if self._outcome.errors else rendered.files.items():
            self._folder.put(path, data)
        has_lock = lock_path(page.path) in self._site.files
        drift = list(drift_problems(lock_status(self._site, record_of(page, baked)))) if has_lock else []
        self.pages[page.path] = BuiltPage(
            waiting.sources,
            self._outlines[page.path],
            rendered.looked_at,
            self._renderer.files_of(rendered, baked, self._shards.file_of(page.path)),
            warnings=(*waiting.problems, *map(Problem.as_warning, drift)),
            has_drifted=bool(drift),
            browser_files=rendered.browser_files,
            exercises=exercises_of(page, self._site.settings.say("Task")) if is_runnable else None,
            links_to_my_work=self._has_my_work,
        )

    def _place_shared(self, linked: Linked, is_same_context: bool) -> tuple[str, ...]:
        rendered = {path: self.pages[path] for path in self._search_records}
        is_same_site = is_same_context and self._before.has_my_work == self._has_my_work
        if is_same_site and self._before.shared_holds(rendered, self._folder):
            return self._before.shared
        files = self._renderer.shared_files(linked, self._outcome.problems)
        for path, data in () if self._outcome.errors else files.items():
            self._folder.put(path, data)
        return tuple(files)

    def _place_list_of_pages(self) -> tuple[str, ...]:
        """Apart from the shared files, since it changes with any program and they are slower to make."""
        if not self._has_my_work or self._outcome.errors:
            return ()
        pages = {path: (page.outline.title, page.exercises) for path, page in self.pages.items()}
        self._folder.put(LIST_OF_PAGES, list_of_pages(self._site, pages))
        return (LIST_OF_PAGES,)

    def _commit(self, made: set[str], linked: Linked) -> dict[str, Stamp]:
        for path, data in self._shards.updated(self._search_records, self._folder.path):
            self._folder.put(path, data)
        for path in linked:
            self._folder.put(path, self._site.content / path)
        for path in made:
            self._folder.keep(path)
        return self._folder.commit(made | linked.keys())


def _name_of(run: Run) -> str:
    return f"{run.page.path}:{run.blocks[0].fence}:{run.name}"
