"""Fill a template with all that every page has. The theme's own pages have it too, so any base.html suits them."""

import functools
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote, urlsplit

from markupsafe import Markup

from lessonbake.problems import Problem
from lessonbake.read.model import Site, address_of
from lessonbake.render.accent import accent_css
from lessonbake.render.addresses import Addresses
from lessonbake.render.branding import branding_of
from lessonbake.render.courses import Courses
from lessonbake.render.links import relative_href
from lessonbake.render.my_work import MyWork
from lessonbake.render.outlines import Outlines
from lessonbake.render.search import shard_count
from lessonbake.render.theme import FOLDER as THEME_FOLDER
from lessonbake.render.theme import Theme
from lessonbake.render.views import Entry

_FIRST_CONTENT = re.compile(r"<(?:title|link|script|style|body|img|a)\b|\Z", re.IGNORECASE)
_UNLESS_GIVEN = {
    "needs_heading": True,
    **dict.fromkeys(["heading", "body", "date", "notebook"], ""),
    **dict.fromkeys(["contents", "author", "tags", "tag_links", "sections", "courses", "others", "breadcrumbs"], ()),
    **dict.fromkeys(["course", "previous", "next", "structured_data", "questions"], None),
    "is_article": False,
}


class PageShell:
    def __init__(self, site: Site, theme: Theme) -> None:
        self.site, self._theme = site, theme
        self.home = next((path for path in site.pages if not address_of(path)), None)
        self.addresses = Addresses(site)
        self.courses = Courses(site, self.addresses)
        self.branding = branding_of(site)
        self.my_work: MyWork | None = None  # while the site has that page

    @property
    def home_crumb(self) -> Entry:
        return Entry(self.site.settings.say("Home"), "", "")

    def title(self, outlines: Outlines) -> str:
        settings = self.site.settings
        return settings.title or (outlines.look(self.home).title if self.home else settings.say("Lessons"))

    def entry(self, outlines: Outlines, path: str) -> Entry:
        outline = outlines.look(path)
        return Entry(outline.title, outline.description, address_of(path), self.site.lessons.get(path))

    def fill(
        self,
        template: str,
        page: Entry,
        outlines: Outlines,
        problems: list[Problem],
        context: Mapping[str, object],
        language: str = "",
        is_served_anywhere: bool = False,
    ) -> str:
        settings = self.site.settings
        href: Callable[[str], str] = functools.partial(relative_href, page.address)
        if is_served_anywhere and settings.url:
            href = self._from_host
        html = self._theme.render(
            template,
            problems,
            **{**_UNLESS_GIVEN, **context},
            page=page,
            site={"title": self.title(outlines), "my_work": self.my_work, **self._site_facts},
            language=(language or settings.language).replace("_", "-"),
            canonical="" if is_served_anywhere else self.addresses.whole(page.address),
            say=settings.say,
            translations=dict(settings.strings),
            href=href,
            asset=lambda name: f"{href(f'{THEME_FOLDER}/{name}')}?v={self._theme.version}",
        )
        return self._finding_root(html) if is_served_anywhere and not settings.url else html

    def _finding_root(self, html: str) -> str:
        """Put in here, and not by a template, so that an author's own templates need nothing added."""
        script = self._theme.files[f"{THEME_FOLDER}/find-root.js"].decode(errors="replace")
        return _FIRST_CONTENT.sub(lambda tag: f'<base href="/">\n<script>{script}</script>\n{tag[0]}', html, count=1)

    def _from_host(self, target: str) -> str:
        top = urlsplit(self.site.settings.url or "").path.rstrip("/")
        return f"{top}/{quote(target, errors='surrogateescape')}"

    @functools.cached_property
    def _site_facts(self) -> dict[str, object]:
        settings, logo = self.site.settings, self.branding.logo
        return {
            "url": settings.url,
            "description": settings.description,
            "logo": logo,
            "image": self.addresses.whole(logo) if logo and not logo.lower().endswith(".svg") else "",
            "accent_css": Markup(accent_css(settings.accent) if settings.accent else ""),
            "styles": self.branding.styles,
            "courses": [route.entry for route in self.courses.routes],
            "search_shards": shard_count(self.site),
        }
