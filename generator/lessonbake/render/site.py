"""Every file of the site."""

import functools
import importlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from lessonbake.browser.kit import Kit
from lessonbake.figures.gather import Figures
from lessonbake.layout import CONTENT, TEMPLATES
from lessonbake.problems import Problem
from lessonbake.read.conflicts import merge_conflicts
from lessonbake.read.model import Page, Site
from lessonbake.read.paths import FolderSpellings, folded
from lessonbake.render.frame import Frame
from lessonbake.render.links import Linked
from lessonbake.render.listings import NOT_FOUND, SITEMAP, listing_files
from lessonbake.render.outlines import Outline, Outlines, outline_of
from lessonbake.render.theme import FOLDER as THEME_FOLDER
from lessonbake.render.theme import Theme

if TYPE_CHECKING:
    from lessonbake.render.page import Rendered


class SiteRenderer:
    def __init__(
        self, site: Site, theme: Theme, find_outline: Callable[[str], Outline | None], kit: Kit | None = None
    ) -> None:
        """Without a kit, pages are not offered to the browser."""
        self._theme, self._find_outline, self._kit = theme, find_outline, kit
        self._frame = Frame(site, theme)
        self.home, self.branding = self._frame.home, self._frame.branding

    def prepare(self) -> None:
        """Do now, while programs run, what the first page would otherwise wait for."""
        importlib.import_module("lessonbake.render.page")
        self._theme.prepare()

    def page(self, page: Page, figures: Figures) -> "Rendered":
        from lessonbake.render.page import render_page  # which a build with nothing to render need not load

        return render_page(self._frame, page, figures, Outlines(self._find_outline), self._kit)

    def shared_files(self, linked: Linked, problems: list[Problem]) -> dict[str, bytes]:
        """Those that belong to no page. A 404 page or a sitemap that is `linked` takes the place of the theme's."""
        problems += self._conflicts()
        listings = listing_files(self._frame, Outlines(self._find_outline), problems)
        replaced = {path.casefold().partition("/")[0] for path in linked} & {NOT_FOUND, SITEMAP}
        return {".nojekyll": b"", **self._theme.files} | {
            path: data for path, data in listings.items() if path not in replaced
        }

    def _conflicts(self) -> Iterator[Problem]:
        """In the author's templates and stylesheets, which every page is made with."""
        theme, content = self._theme, self._frame.site.content
        files = {f"{TEMPLATES}/{name}": data for name, data in theme.templates}
        files |= {TEMPLATES + path.removeprefix(THEME_FOLDER): data for path, data in theme.files.items()}
        files |= {f"{CONTENT}/{path}": (content / path).read_bytes() for path in self.branding.styles}
        for file, data in files.items():
            if file.endswith((".html", ".css", ".js")):
                yield from merge_conflicts(file, data.decode(errors="replace"))


def clashes(made: Iterable[str], linked: Linked) -> Iterator[Problem]:
    """Linked files that would land on something else in the site, on a disk that ignores letter case too."""
    taken, folders = set[str](), FolderSpellings()
    for path in sorted(made) if linked else ():
        taken.add(folded(path))
        folders.add(path, path)
    taken |= {path[: slash.start()] for path in taken for slash in re.finditer("/", path)}
    for path, (file, line) in linked.items():
        if folded(path) in taken:
            message = f"`{path}` would be published where the site already has a page or a file"
            yield Problem(file, line, message, "Rename it.")
        elif unlike := folders.add(path, path):
            folder, spelling, other = unlike
            message = f"`{path}` is published under /{folder} and `{other}` under /{spelling}"
            yield Problem(file, line, message, folders.ADVICE).as_warning()
        taken.add(folded(path))


def rendering_problems(project: Path, site: Site, figures: Mapping[str, Figures]) -> list[Problem]:
    """What a build of the pages in `figures` would find: broken links, bad TeX, a faulty template."""

    @functools.cache
    def find_outline(path: str) -> Outline:
        return outline_of(site.pages[path], figures.get(path) or Figures({}, {}), site.settings.say)

    renderer, problems = SiteRenderer(site, Theme(project), find_outline), list[Problem]()
    made, linked = list[str](), dict(renderer.branding.linked)
    for path, own in figures.items():
        rendered = renderer.page(site.pages[path], own)
        made += rendered.files
        linked |= {file: place for file, place in rendered.linked.items() if file not in linked}
        problems += rendered.problems
    if len(figures) == len(site.pages):  # they list every page, and a check of a few should not read all
        made += renderer.shared_files(linked, problems)
    return [*renderer.branding.problems, *problems, *clashes(made, linked)]
