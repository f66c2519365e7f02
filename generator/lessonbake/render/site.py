"""Every file of the site."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from lessonbake.figures.gather import Figures
from lessonbake.locks.deployed import receipt_for
from lessonbake.problems import Problem
from lessonbake.read.model import Lesson, Page, Site, address_of
from lessonbake.render.body import BodyRenderer
from lessonbake.render.links import relative_href
from lessonbake.render.outlines import Look, Outline, Outlines, outline_of
from lessonbake.render.theme import FOLDER as THEME_FOLDER
from lessonbake.render.theme import Theme

Linked = dict[str, tuple[str, int]]
"""Files in content/ to publish, each with the file and line that first wanted it."""


@dataclass(frozen=True)
class Entry:
    """A page, as templates know it."""

    title: str
    description: str
    address: str
    lesson: Lesson | None


@dataclass(frozen=True)
class Section:
    title: str
    entries: list[Entry]


@dataclass(frozen=True)
class Rendered:
    files: dict[str, bytes]  # by path in the site
    linked: Linked
    looked_at: dict[Look, object]
    is_provisional: bool
    problems: list[Problem]


class SiteRenderer:
    def __init__(self, site: Site, theme: Theme, find_outline: Callable[[str], Outline | None]) -> None:
        self._site, self._theme, self._find_outline = site, theme, find_outline
        self.home = next((path for path in site.pages if not address_of(path)), None)

    def page(self, page: Page, figures: Figures) -> Rendered:
        outlines, problems = Outlines(self._find_outline), list[Problem]()
        renderer = BodyRenderer(self._site, page, figures, outlines, problems)
        opens_with_title = bool(page.tokens) and page.tokens[0].tag == "h1"
        title_end = 3 if opens_with_title else 0  # the heading's opening, its words and its closing
        heading, body = renderer.render(page.tokens[:title_end]), renderer.render(page.tokens[title_end:])
        renderer.links.add_listed_files(page)
        settings, is_home = page.settings, page.path == self.home
        has_own_title = any(each.level == 1 for each in page.headings) or (page.headings and not settings.title)
        html = self._fill(
            "home.html" if is_home else "page.html",
            self._entry(page.path, outlines),
            settings.language,
            outlines,
            problems,
            heading=Markup(heading),
            body=Markup(body),
            needs_heading=not has_own_title,
            contents=[
                {"anchor": each.anchor, "level": each.level, "text": figures.fill(each.text)}
                for each in page.headings
                if each.level in (2, 3) and not each.is_nested
            ],
            author=settings.author,
            date=settings.date,
            tags=settings.tags,
            sections=self._sections(renderer.pages_linked, outlines) if is_home else [],
        )
        files = {f"{page.address}index.html": html.encode(errors="replace"), **renderer.blocks.pictures}
        files |= receipt_for(page, figures, html)
        return Rendered(files, renderer.links.files, outlines.looked_at, outlines.is_provisional, problems)

    def shared_files(self, problems: list[Problem]) -> dict[str, bytes]:
        """Those that belong to no page: the theme's, and a home page if the author wrote none."""
        files = {".nojekyll": b"", **self._theme.files}
        if not self.home:
            outlines = Outlines(self._find_outline)
            blank = dict.fromkeys(["heading", "body", "contents", "author", "date", "tags"], "")
            entry, sections = Entry(self._title(outlines), "", "", None), self._sections(set(), outlines)
            language = self._site.settings.language
            html = self._fill(
                "home.html", entry, language, outlines, problems, needs_heading=True, sections=sections, **blank
            )
            files["index.html"] = html.encode(errors="replace")
        return files

    def _title(self, outlines: Outlines) -> str:
        return self._site.settings.title or (outlines.look(self.home).title if self.home else "Lessons")

    def _entry(self, path: str, outlines: Outlines) -> Entry:
        outline = outlines.look(path)
        return Entry(outline.title, outline.description, address_of(path), self._site.lessons.get(path))

    def _fill(
        self, template: str, page: Entry, language: str, outlines: Outlines, problems: list[Problem], **context: object
    ) -> str:
        return self._theme.render(
            template,
            problems,
            page=page,
            site={"title": self._title(outlines), "url": self._site.settings.url},
            language=language.replace("_", "-"),
            say=self._site.settings.say,
            href=lambda target: relative_href(page.address, target),
            asset=lambda name: f"{relative_href(page.address, f'{THEME_FOLDER}/{name}')}?v={self._theme.version}",
            **context,
        )

    def _sections(self, linked: set[str], outlines: Outlines) -> list[Section]:
        """For the home page: each unit of each course, and then the pages that it gives no other way to reach."""
        site = self._site
        units = itertools.groupby(site.lessons.items(), lambda item: (item[1].course, item[1].unit))
        sections = [
            Section(": ".join(filter(None, titles)), [self._entry(path, outlines) for path, _ in lessons])
            for titles, lessons in units
        ]
        unreached = (
            path for path in site.pages if path != self.home and path not in site.lessons and path not in linked
        )
        others = [self._entry(path, outlines) for path in unreached]
        return [*sections, Section("More pages" if sections or linked else "Pages", others)] if others else sections


def clashes(made: Iterable[str], linked: Linked) -> Iterator[Problem]:
    """Linked files that would land on something else in the site, on a disk that ignores letter case too."""
    taken = {path.casefold() for path in made} if linked else set()
    taken |= {path[: slash.start()] for path in taken for slash in re.finditer("/", path)}
    for path, (file, line) in linked.items():
        if path.casefold() in taken:
            message = f"`{path}` would be published where the site already has a page or a file"
            yield Problem(file, line, message, "Rename it.")
        taken.add(path.casefold())


def rendering_problems(project: Path, site: Site, figures: Mapping[str, Figures]) -> list[Problem]:
    """What a build of the pages in `figures` would find: broken links, bad TeX, a faulty template."""

    @functools.cache
    def find_outline(path: str) -> Outline:
        return outline_of(site.pages[path], figures.get(path) or Figures({}, {}))

    renderer, problems = SiteRenderer(site, Theme(project), find_outline), list[Problem]()
    made, linked = list(renderer.shared_files(problems)), Linked()
    for path, own in figures.items():
        rendered = renderer.page(site.pages[path], own)
        made += rendered.files
        linked |= {file: place for file, place in rendered.linked.items() if file not in linked}
        problems += rendered.problems
    return [*problems, *clashes(made, linked)]
