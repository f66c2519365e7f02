"""Every file of the site."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from lessonbake.figures.gather import Figures
from lessonbake.locks.deployed import receipt_for
from lessonbake.problems import Problem
from lessonbake.read.model import Lesson, Page, Site
from lessonbake.render import theme
from lessonbake.render.body import BodyRenderer
from lessonbake.render.links import Links, relative_href

Files = dict[str, bytes | Path]
"""By path in the site: what to write there, or the file to copy there."""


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


def render_site(
    project: Path, site: Site, pages: Sequence[Page], figures: Mapping[str, Figures], problems: list[Problem]
) -> Files:
    return _SiteRenderer(project, site, figures, problems).render(pages)


class _SiteRenderer:
    def __init__(self, project: Path, site: Site, figures: Mapping[str, Figures], problems: list[Problem]) -> None:
        self._site, self._figures, self._problems = site, figures, problems
        self._theme = theme.Theme(project, problems)
        self._links = Links(site, figures, problems)
        self._entries = {
            path: Entry(
                self._links.title(page), figures[path].fill(page.description), page.address, site.lessons.get(path)
            )
            for path, page in site.pages.items()
        }
        self._home = next((page for page in site.pages.values() if not page.address), None)
        self._title = site.settings.title or (self._entries[self._home.path].title if self._home else "Lessons")
        self._files: Files = {".nojekyll": b"", **self._theme.files}

    def render(self, pages: Sequence[Page]) -> Files:
        for page in pages:
            self._render_page(page)
        if not self._home:
            blank = dict.fromkeys(["heading", "body", "contents", "author", "date", "tags"], "")
            entry, language = Entry(self._title, "", "", None), self._site.settings.language
            self._write("home.html", entry, language, needs_heading=True, sections=self._sections(set()), **blank)
        self._add_linked_files()
        return self._files

    def _render_page(self, page: Page) -> None:
        renderer = BodyRenderer(self._site, page, self._figures, self._links, self._problems)
        opens_with_title = bool(page.tokens) and page.tokens[0].tag == "h1"
        title_end = 3 if opens_with_title else 0  # the heading's opening, its words and its closing
        heading, body = renderer.render(page.tokens[:title_end]), renderer.render(page.tokens[title_end:])
        self._files |= renderer.blocks.pictures
        self._links.add_listed_files(page)
        figures, settings = self._figures[page.path], page.settings
        has_own_title = any(each.level == 1 for each in page.headings) or (page.headings and not settings.title)
        html = self._write(
            "home.html" if page is self._home else "page.html",
            self._entries[page.path],
            settings.language,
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
            sections=self._sections(renderer.pages_linked) if page is self._home else [],
        )
        self._files |= receipt_for(page, figures, html)

    def _write(self, template: str, page: Entry, language: str, **context: object) -> str:
        html = self._theme.render(
            template,
            page=page,
            site={"title": self._title, "url": self._site.settings.url},
            language=language.replace("_", "-"),
            href=lambda target: relative_href(page.address, target),
            asset=lambda name: f"{relative_href(page.address, f'{theme.FOLDER}/{name}')}?v={self._theme.version}",
            **context,
        )
        self._files[f"{page.address}index.html"] = html.encode(errors="replace")
        return html

    def _sections(self, linked: set[str]) -> list[Section]:
        """For the home page: each unit of each course, and then the pages that it gives no other way to reach."""
        units = itertools.groupby(self._site.lessons.items(), lambda item: (item[1].course, item[1].unit))
        sections = [
            Section(": ".join(filter(None, titles)), [self._entries[path] for path, _ in lessons])
            for titles, lessons in units
        ]
        others = [
            entry for path, entry in self._entries.items() if entry.address and not (entry.lesson or path in linked)
        ]
        return [*sections, Section("More pages" if sections or linked else "Pages", others)] if others else sections

    def _add_linked_files(self) -> None:
        taken = {path.casefold() for path in self._files}
        taken |= {parent.as_posix() for path in taken for parent in Path(path).parents}
        for path, (file, line) in self._links.files.items():
            if path.casefold() in taken:
                message = f"`{path}` would be published where the site already has a page or a file"
                self._problems.append(Problem(file, line, message, "Rename it."))
            taken.add(path.casefold())
            self._files[path] = self._site.content / path
