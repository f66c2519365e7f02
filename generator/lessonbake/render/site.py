"""Every file of the site."""

import hashlib
import importlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from lessonbake.baking.gather import BakedPage
from lessonbake.for_browser.files import BrowserFiles
from lessonbake.layout import CONTENT, TEMPLATES
from lessonbake.problems import Problem
from lessonbake.read.conflicts import merge_conflicts
from lessonbake.read.model import Page, Site
from lessonbake.read.paths import FolderSpellings, folded
from lessonbake.read.site import MAX_FILE_BYTES
from lessonbake.render.branding import Branding
from lessonbake.render.links import Linked
from lessonbake.render.listings import NOT_FOUND, SITEMAP, listing_files
from lessonbake.render.my_work import my_work_of
from lessonbake.render.outlines import Outline, Outlines
from lessonbake.render.shell import PageShell
from lessonbake.render.theme import FOLDER as THEME_FOLDER
from lessonbake.render.theme import Theme

if TYPE_CHECKING:
    from lessonbake.render.page import Rendered

_MERGED_AS_TEXT = (".csv", ".tsv", ".json", ".yaml", ".yml", ".py", ".svg", ".html", ".js", ".css")


class Written(Struct, frozen=True):
    digest: bytes
    line: int  # at which the page publishes it, or 0


class PageFiles(Struct, frozen=True):
    """One page's part in the site, by path."""

    made: tuple[str, ...]
    linked: Linked
    written: dict[str, Written]  # anew, by its programs


class SiteRenderer:
    def __init__(
        self,
        site: Site,
        theme: Theme,
        find_outline: Callable[[str], Outline | None],
        browser_files: BrowserFiles | None = None,
    ) -> None:
        """Without `browser_files`, pages are not offered to the browser."""
        self._theme, self._find_outline, self._browser_files = theme, find_outline, browser_files
        self._shell = PageShell(site, theme)
        self.home, self.branding = self._shell.home, self._shell.branding

    def link_to_my_work(self, is_linked: bool) -> None:
        """In all that is rendered from now on. It also decides whether the shared files include that page."""
        self._shell.my_work = my_work_of(self._shell.site, self._shell.addresses) if is_linked else None

    def prepare(self) -> None:
        """Do now, while programs run, what the first page would otherwise wait for."""
        importlib.import_module("lessonbake.render.page")
        self._theme.prepare()

    def page(self, page: Page, baked: BakedPage) -> "Rendered":
        from lessonbake.render.page import render_page  # which a build with nothing to render need not load

        return render_page(self._shell, page, baked, Outlines(self._find_outline), self._browser_files)

    def shared_files(self, linked: Linked, problems: list[Problem]) -> dict[str, bytes]:
        """Those that belong to no page. A 404 page or a sitemap that is `linked` takes the place of the theme's."""
        problems += self._conflicts()
        listings = listing_files(self._shell, Outlines(self._find_outline), problems)
        replaced = {path.casefold().partition("/")[0] for path in linked} & {NOT_FOUND, SITEMAP}
        return {".nojekyll": b"", **self._theme.files} | {
            path: data for path, data in listings.items() if path not in replaced
        }

    def files_of(self, rendered: "Rendered", baked: BakedPage, *others: str) -> PageFiles:
        """`others` are files of the site that it shares."""
        lines = {path: each.line for path, each in baked.offered.items() if each.is_published}
        written = {path: Written(_digest(file.data), lines.get(path, 0)) for path, file in baked.written.items()}
        return PageFiles((*rendered.files, *others), rendered.linked, written)

    def clashes(self, shared: Iterable[str], pages: Collection[PageFiles], linked: Linked) -> Iterator[Problem]:
        """Files of the author's that would land on something else in the site, on a disk that ignores case too."""
        made = {*shared, *(path for page in pages for path in page.made)}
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

    def _conflicts(self) -> Iterator[Problem]:
        """In the author's templates and stylesheets, which every page is made with."""
        theme, content = self._theme, self._shell.site.content
        files = {f"{TEMPLATES}/{name}": data for name, data in theme.templates}
        files |= {TEMPLATES + path.removeprefix(THEME_FOLDER): data for path, data in theme.files.items()}
        files |= {f"{CONTENT}/{path}": (content / path).read_bytes() for path in self.branding.styles}
        for file, data in files.items():
            if file.endswith((".html", ".css", ".js")):
                yield from merge_conflicts(file, data.decode(errors="replace"))


def linked_files(site: Site, branding: Branding, pages: Mapping[str, PageFiles], problems: list[Problem]) -> Linked:
    """Those to copy from content/. What one page publishes as its program wrote it, every page's link gives."""
    linked, published = dict(branding.linked), dict[str, tuple[str, Written]]()
    for page, files in pages.items():
        linked |= {path: place for path, place in files.linked.items() if path not in linked}
        for path, own in files.written.items():
            other, theirs = published.setdefault(path, (page, own)) if own.line else (page, own)
            if theirs.digest != own.digest:
                message = f"this page and {CONTENT}/{other} both publish `{path}`, and write different things to it"
                problems.append(Problem(f"{CONTENT}/{page}", own.line, message, "Give each file a name of its own."))
    linked = {path: place for path, place in linked.items() if path not in published}
    for path in linked:
        if path.lower().endswith(_MERGED_AS_TEXT) and (file := site.content / path).stat().st_size < MAX_FILE_BYTES:
            problems += merge_conflicts(f"{CONTENT}/{path}", file.read_text(encoding="utf-8", errors="replace"))
    for page, files in pages.items():
        for path in sorted(files.written.keys() & linked.keys()):
            if _digest((site.content / path).read_bytes()) != files.written[path].digest:
                message = f"this would publish an old copy of `{path}`, which a program in {CONTENT}/{page} writes anew"
                advice = "Link to it from that page too, and both links give the new one. Or rename one of the two."
                problems.append(Problem(*linked[path], message, advice))
    return linked


def _digest(data: bytes | None) -> bytes:
    return hashlib.sha256(data or b"").digest()
