"""The pages that the theme makes. They rest on nothing of the author's pages but each `Outline.summary`."""

import functools
from collections.abc import Iterator
from html import escape

from lessonbake.problems import Problem
from lessonbake.read.model import address_of
from lessonbake.render import structured_data
from lessonbake.render.frame import Frame
from lessonbake.render.navigation import from_home
from lessonbake.render.outlines import Outlines
from lessonbake.render.views import Entry, Section

NOT_FOUND, SITEMAP = "404.html", "sitemap.xml"

_Listing = tuple[str, Entry, dict[str, object]]
"""A template, its page, and what else it is given."""


def listing_files(frame: Frame, outlines: Outlines, problems: list[Problem]) -> dict[str, bytes]:
    site, say = frame.site, frame.site.settings.say
    listings = [*_home(frame, outlines), *_courses(frame, outlines), *_tags(frame, outlines)]
    files = {
        f"{page.address}index.html": frame.fill(template, page, outlines, problems, context)
        for template, page, context in listings
    }
    lost = Entry(say("Page not found"), "", NOT_FOUND)
    files[NOT_FOUND] = frame.fill(NOT_FOUND, lost, outlines, problems, {}, is_served_anywhere=True)
    if site.settings.url:
        files[SITEMAP] = _sitemap(frame, [*map(address_of, site.pages), *(page.address for _, page, _ in listings)])
    return {path: text.encode(errors="replace") for path, text in files.items()}


def _home(frame: Frame, outlines: Outlines) -> Iterator[_Listing]:
    if not frame.home:
        page = Entry(frame.title(outlines), frame.site.settings.description, "")
        data = structured_data.website(frame, page)
        yield "home.html", page, {**from_home(frame, (), outlines), "structured_data": data}


def _courses(frame: Frame, outlines: Outlines) -> Iterator[_Listing]:
    for route in frame.courses.routes:
        course = route.view(functools.partial(frame.entry, outlines))
        data = structured_data.course(frame, course, frame.title(outlines))
        context: dict[str, object] = {
            "sections": course.units,
            "breadcrumbs": [frame.home_crumb],
            "structured_data": data,
        }
        yield "course.html", route.entry, context


def _tags(frame: Frame, outlines: Outlines) -> Iterator[_Listing]:
    site, address_of_tag = frame.site, functools.cache(frame.addresses.tag)
    tagged: dict[str, Section] = {}
    for path in {**site.lessons, **dict.fromkeys(site.pages)}:
        for address, name in {address_of_tag(name): name for name in outlines.look(path).tags}.items():
            tagged.setdefault(address, Section(name, [], address=address)).entries.append(frame.entry(outlines, path))
    if not tagged:
        return
    index = Entry(site.settings.say("Tags"), "", frame.addresses.tags)
    sections = sorted(tagged.values(), key=lambda section: section.title.casefold())
    yield "tags.html", index, {"sections": sections, "breadcrumbs": [frame.home_crumb]}
    for section in sections:
        page = Entry(section.title, "", section.address)
        yield "tag.html", page, {"sections": [section], "breadcrumbs": [frame.home_crumb, index]}


def _sitemap(frame: Frame, addresses: list[str]) -> str:
    urls = "".join(f"<url><loc>{escape(frame.addresses.whole(each))}</loc></url>\n" for each in sorted(addresses))
    opening = '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return f"{opening}\n{urls}</urlset>\n"
