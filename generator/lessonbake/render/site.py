"""Every file of the site."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup

from lessonbake.figures.gather import Figures
from lessonbake.locks.deployed import receipt_for
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Site
from lessonbake.render import search, structured_data
from lessonbake.render.body import BodyRenderer
from lessonbake.render.frame import Frame
from lessonbake.render.links import Linked, Links
from lessonbake.render.listings import NOT_FOUND, SITEMAP, listing_files
from lessonbake.render.markdown import InlineWriter
from lessonbake.render.navigation import around_page, from_home
from lessonbake.render.notebook import notebook_of, notebook_path
from lessonbake.render.outlines import Look, Outline, Outlines, outline_of
from lessonbake.render.passages import Passages
from lessonbake.render.theme import Theme
from lessonbake.render.views import Entry, Tag


@dataclass(frozen=True)
class Rendered:
    files: dict[str, bytes]  # by path in the site
    search_record: bytes
    linked: Linked
    looked_at: dict[Look, object]
    is_provisional: bool
    problems: list[Problem]


class SiteRenderer:
    def __init__(self, site: Site, theme: Theme, find_outline: Callable[[str], Outline | None]) -> None:
        self._site, self._theme, self._find_outline = site, theme, find_outline
        self._frame = Frame(site, theme)
        self.home, self.branding = self._frame.home, self._frame.branding

    def page(self, page: Page, figures: Figures) -> Rendered:
        frame, settings, is_home = self._frame, page.settings, page.path == self.home
        outlines, problems = Outlines(self._find_outline), list[Problem]()
        renderer = BodyRenderer(self._site, page, figures, outlines, problems)
        opens_with_title = bool(page.tokens) and page.tokens[0].tag == "h1"
        title_end = 3 if opens_with_title else 0  # the heading's opening, its words and its closing
        heading, body = renderer.render(page.tokens[:title_end]), renderer.render(page.tokens[title_end:])
        renderer.links.add_listed_files(page)
        needs_heading = not any(each.level == 1 for each in page.headings) and bool(settings.title or not page.headings)
        entry = frame.entry(outlines, page.path)
        if is_home and not entry.description:
            entry = replace(entry, description=self._site.settings.description)

        follow = functools.partial(Links(self._site, outlines, []).follow, page)  # the body has reported broken ones
        passages = Passages(page, figures, follow)
        inline = InlineWriter(figures, follow, frame.addresses.whole(page.address))
        notebook = notebook_of(page, entry, needs_heading, inline, self._site.settings.say)
        context = {
            "heading": Markup(heading),
            "body": Markup(body),
            "needs_heading": needs_heading,
            "contents": [
                {"anchor": each.anchor, "level": each.level, "text": figures.fill(each.text)}
                for each in page.headings
                if each.level in (2, 3) and not each.is_nested
            ],
            "notebook": notebook_path(page) if notebook else "",
            "questions": structured_data.faq(passages.answers),
            **self._about(page, entry),
            **around_page(frame, page.path, outlines),
            **(from_home(frame, renderer.pages_linked, outlines) if is_home else {}),
        }
        html = frame.fill(
            "home.html" if is_home else "page.html", entry, outlines, problems, context, settings.language
        )
        files = {f"{page.address}index.html": html.encode(errors="replace"), **renderer.blocks.pictures}
        files |= receipt_for(page, figures, html) | ({notebook_path(page): notebook} if notebook else {})
        record = search.record_of(entry, settings.tags, passages.all)
        return Rendered(files, record, renderer.links.files, outlines.looked_at, outlines.is_provisional, problems)

    def _about(self, page: Page, entry: Entry) -> dict[str, object]:
        frame, settings, is_home = self._frame, page.settings, page.path == self.home
        place = frame.courses.places.get(page.path)
        tags = {frame.addresses.tag(name): name for name in settings.tags if name}
        return {
            "author": settings.author,
            "date": settings.date,
            "tags": settings.tags,
            "tag_links": [Tag(name, address) for address, name in tags.items()],
            "is_article": not is_home,
            "structured_data": structured_data.website(frame, entry)
            if is_home
            else structured_data.article(frame, entry, settings, place[0].entry if place else None),
        }

    def shared_files(self, linked: Linked, problems: list[Problem]) -> dict[str, bytes]:
        """Those that belong to no page. A 404 page or a sitemap that is `linked` takes the place of the theme's."""
        listings = listing_files(self._frame, Outlines(self._find_outline), problems)
        replaced = {path.casefold().partition("/")[0] for path in linked} & {NOT_FOUND, SITEMAP}
        return {".nojekyll": b"", **self._theme.files} | {
            path: data for path, data in listings.items() if path not in replaced
        }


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
    made, linked = list[str](), dict(renderer.branding.linked)
    for path, own in figures.items():
        rendered = renderer.page(site.pages[path], own)
        made += rendered.files
        linked |= {file: place for file, place in rendered.linked.items() if file not in linked}
        problems += rendered.problems
    made += renderer.shared_files(linked, problems)
    return [*renderer.branding.problems, *problems, *clashes(made, linked)]
