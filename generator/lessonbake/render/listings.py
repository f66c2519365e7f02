"""The pages that the theme makes. They rest on nothing of the author's pages but each `Outline.summary`."""

import functools
from collections.abc import Iterator
from html import escape

from lessonbake.problems import Problem
from lessonbake.read.model import address_of
from lessonbake.render import structured_data
from lessonbake.render.navigation import from_home
from lessonbake.render.outlines import Outlines
from lessonbake.render.search import COURSES_SHARD, courses_shard
from lessonbake.render.shell import PageShell
from lessonbake.render.views import CourseView, Entry, Section

NOT_FOUND, SITEMAP = "404.html", "sitemap.xml"

_Listing = tuple[str, Entry, dict[str, object]]
"""A template, its page, and what else it is given."""


def listing_files(shell: PageShell, outlines: Outlines, problems: list[Problem]) -> dict[str, bytes]:
    site, say = shell.site, shell.site.settings.say
    courses = [route.view(functools.partial(shell.entry, outlines)) for route in shell.courses.routes]
    listings = [*_home(shell, outlines), *_courses(shell, outlines, courses), *_tags(shell, outlines)]
    files = {
        f"{page.address}index.html": shell.fill(template, page, outlines, problems, context)
        for template, page, context in listings
    }
    if shell.my_work:
        page = Entry(say("My work"), "", shell.my_work.address)
        files[f"{page.address}index.html"] = shell.fill("my-work.html", page, outlines, problems, {})
    lost = Entry(say("Page not found"), "", NOT_FOUND)
    files[NOT_FOUND] = shell.fill(NOT_FOUND, lost, outlines, problems, {}, is_served_anywhere=True)
    if site.settings.url:
        files[SITEMAP] = _sitemap(shell, [*map(address_of, site.pages), *(page.address for _, page, _ in listings)])
    return {path: text.encode(errors="replace") for path, text in files.items()} | {
        COURSES_SHARD: courses_shard(courses)
    }


def _home(shell: PageShell, outlines: Outlines) -> Iterator[_Listing]:
    if not shell.home:
        page = Entry(shell.title(outlines), shell.site.settings.description, "")
        data = structured_data.website(shell, page)
        yield "home.html", page, {**from_home(shell, (), outlines), "structured_data": data}


def _courses(shell: PageShell, outlines: Outlines, courses: list[CourseView]) -> Iterator[_Listing]:
    for course in courses:
        data = structured_data.course(shell, course, shell.title(outlines))
        context: dict[str, object] = {
            "sections": course.units,
            "breadcrumbs": [shell.home_crumb],
            "structured_data": data,
        }
        yield "course.html", Entry(course.title, course.description, course.address), context


def _tags(shell: PageShell, outlines: Outlines) -> Iterator[_Listing]:
    site, address_of_tag = shell.site, functools.cache(shell.addresses.tag)
    tagged: dict[str, Section] = {}
    for path in {**site.lessons, **dict.fromkeys(site.pages)}:
        for address, name in {address_of_tag(name): name for name in outlines.look(path).tags}.items():
            tagged.setdefault(address, Section(name, [], address=address)).entries.append(shell.entry(outlines, path))
    if not tagged:
        return
    index = Entry(site.settings.say("Tags"), "", shell.addresses.tags)
    sections = sorted(tagged.values(), key=lambda section: section.title.casefold())
    yield "tags.html", index, {"sections": sections, "breadcrumbs": [shell.home_crumb]}
    for section in sections:
        page = Entry(section.title, "", section.address)
        yield "tag.html", page, {"sections": [section], "breadcrumbs": [shell.home_crumb, index]}


def _sitemap(shell: PageShell, addresses: list[str]) -> str:
    urls = "".join(f"<url><loc>{escape(shell.addresses.whole(each))}</loc></url>\n" for each in sorted(addresses))
    opening = '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return f"{opening}\n{urls}</urlset>\n"
