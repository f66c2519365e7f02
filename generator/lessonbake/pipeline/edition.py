"""One side of a comparison: a project's pages, baked and rendered in memory as they are wanted."""

import functools
from collections.abc import Collection, Iterable, Iterator
from html import escape

from msgspec.structs import replace

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.swept import BakedSweep
from lessonbake.baking.volatile import is_volatile
from lessonbake.cache.results import key_of
from lessonbake.comparing.changes import AtSetting, Version
from lessonbake.comparing.embedding import Files
from lessonbake.comparing.parts import Part, parts_of
from lessonbake.comparing.settings import controls_in_words, moved_settings
from lessonbake.document.code import Quote
from lessonbake.layout import CONTENT
from lessonbake.locks.file import VERSION
from lessonbake.messages.outputs import Text
from lessonbake.pipeline.stages import Pipeline
from lessonbake.problems import Problem, in_order
from lessonbake.read.model import Page
from lessonbake.read.site import SETTINGS
from lessonbake.render.body import BodyRenderer
from lessonbake.render.branding import branding_of
from lessonbake.render.outlines import Outline, Outlines, outline_of

_UNKNOWN, _VARIES = "?", "[varies]"


class Edition:
    def __init__(self, pipeline: Pipeline, stage: str) -> None:
        """`stage` follows the name of each activity."""
        self._pipeline, self._stage = pipeline, stage
        self.site, self.outcome = pipeline.site, pipeline.outcome
        self.paths = {*self.site.pages, *self.site.unreadable}
        self.outlines: dict[str, Outline] = {}
        self.results_used: set[str] = set()
        self._baked: dict[str, tuple[Page, BakedPage]] = {}
        self._errors_in_settings = self._errors_in(f"{CONTENT}/{SETTINGS}")  # with which any figure might be wrong

    def bake(self, paths: Collection[str]) -> None:
        pages = [self.site.pages[path] for path in self.site.pages if path in paths and not self._errors_in_settings]
        batch = self._pipeline.bake(pages, self._stage)
        self.outcome.problems += batch.problems
        self.outcome.programs_cached += sum(result.why_run is None for result in batch.results.values())
        self.results_used |= {key_of(each.job) for executions in batch.executions.values() for each in executions}
        for page in pages:
            baked = _steadied(page, batch.baked[page.path])
            self._baked[page.path] = page, baked
            self.outlines[page.path] = outline_of(page, baked, self.site.settings.say)

    def version(self, path: str) -> Version | None:
        """None if it has no such page. Call it once every page has its outline."""
        if path not in self.paths:
            return None
        page, baked = self._baked.get(path, (None, None))
        # A slip in a page's options may be all that keeps its code from being hidden, or it from being a draft.
        if not page or not baked or _errors(page.problems):
            errors = self._errors_in_settings or self._errors_in(f"{CONTENT}/{path}")
            return Version(path, path, "en", None, _places(errors))
        faulty = {(each.line, each.mark) for each in self._errors_in(page.file)}
        parts = self._parts(page, baked, {quote for quote in page.quotes if (quote.line, quote.source) in faulty})
        lacking = (each for quote, each in baked.planned_quotes.items() if baked.values.get(quote) == _UNKNOWN)
        errors = self._errors_in(page.file, *(run.page.file for each in lacking for run in each.runs))
        return Version(path, self.outlines[path].title or path, page.settings.language, parts, _places(errors))

    def settings_moved(self, before: "Edition", old: Version, new: Version) -> Iterator[AtSetting]:
        """`new` is a page of this edition, and `old` what it was in that one."""
        if old.parts is not None and new.parts is not None:
            (old_page, old_baked), (page, baked) = before._baked[old.path], self._baked[new.path]
            for words, was, now in moved_settings(old_baked, baked):
                old_parts = before._parts(old_page, was.baked, was.false_claims)
                yield words, old_parts, self._parts(page, now.baked, now.false_claims)

    def _parts(self, page: Page, baked: BakedPage, failed: Collection[Quote]) -> list[Part]:
        renderer = BodyRenderer(self.site, page, baked, Outlines(self.outlines.get), self.outcome.problems)
        html = self._opening(page) + renderer.render(page.nodes) + controls_in_words(baked)
        linked = {each: self.site.content / each for each in renderer.links.files}
        files = Files(page.address, {**linked, **baked.published_files, **renderer.blocks.pictures})
        return parts_of(html, files, {str(number) for number, quote in enumerate(page.quotes) if quote in failed})

    @functools.cached_property
    def styles(self) -> str:
        """Those that site.yaml adds."""
        files = (self.site.content / path for path in branding_of(self.site).styles)
        return "\n".join(file.read_text(encoding="utf-8-sig", errors="replace") for file in files)

    def _opening(self, page: Page) -> str:
        """What the theme shows of its front matter."""
        outline, settings = self.outlines[page.path], page.settings
        byline = " · ".join(filter(None, [", ".join(settings.author), settings.date, ", ".join(settings.tags)]))
        title = f"<h1>{escape(outline.title)}</h1>" if settings.title else ""
        return f"{title}<p>{escape(outline.description)}</p><p>{escape(byline)}</p>"

    def _errors_in(self, *files: str) -> list[Problem]:
        return _errors(problem for problem in self.outcome.problems if problem.file in files)


def _places(problems: Iterable[Problem]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{problem.file}:{problem.line}" for problem in problems))


def _errors(problems: Iterable[Problem]) -> list[Problem]:
    return in_order([problem for problem in problems if problem.severity == "error"])


def _steadied(page: Page, baked: BakedPage) -> BakedPage:
    """With no number standing in for a missing one, and without what differs on every run."""
    values = {quote: baked.values.get(quote, _UNKNOWN) for quote in page.quotes if not quote.expression.is_claim}
    values |= {
        quote: _VARIES for quote, each in baked.planned_quotes.items() if is_volatile(each, baked.records, VERSION)
    }
    exhibits = {
        place: tuple(replace(each, outputs=(Text(_VARIES),)) for each in shown)
        for place, shown in baked.exhibits.items()
        if page.block_at(place).options.volatile
    }
    sweeps = [
        BakedSweep(own.sweep, [replace(at, baked=_steadied(page, replace(at.baked, sweeps=[]))) for at in own.settings])
        for own in baked.sweeps
    ]
    return replace(baked, values=values, exhibits=baked.exhibits | exhibits, sweeps=sweeps)
