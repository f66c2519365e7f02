"""The ways on from a page, as names for its template."""

import functools
from collections.abc import Collection
from pathlib import PurePosixPath

from lessonbake.read.model import address_of
from lessonbake.read.paths import pages_named
from lessonbake.render.outlines import Outlines
from lessonbake.render.shell import PageShell
from lessonbake.render.views import Entry, Section


def around_page(shell: PageShell, path: str, outlines: Outlines) -> dict[str, object]:
    entry_of = functools.partial(shell.entry, outlines)
    if path not in shell.courses.places:
        return {"breadcrumbs": _crumbs(shell, path, outlines)}
    route, index = shell.courses.places[path]
    course = route.view(entry_of, around=index)
    unit = next(unit for unit in course.units if any(entry.address == address_of(path) for entry in unit.entries))
    return {
        "course": course,
        "breadcrumbs": [
            shell.home_crumb,
            route.entry,
            *[Entry(unit.title, "", unit.address, anchor=unit.anchor)] * bool(unit.title),
        ],
        "previous": entry_of(route.lessons[index - 1].path) if index else None,
        "next": entry_of(route.lessons[index + 1].path) if index + 1 < len(route.lessons) else None,
    }


def _crumbs(shell: PageShell, path: str, outlines: Outlines) -> list[Entry]:
    """The home page, and the page of each folder above that has one."""
    if path == shell.home:
        return []
    folders = reversed(PurePosixPath(address_of(path)).parents[:-1])
    above = (each for folder in folders for each in pages_named(f"{folder}", f"{folder}/index"))
    return [shell.home_crumb, *(shell.entry(outlines, each) for each in above if each in shell.site.pages)]


def from_home(shell: PageShell, linked: Collection[str], outlines: Outlines) -> dict[str, object]:
    """Each course, and then the pages that the home page gives no other way to reach."""
    site, entry_of = shell.site, functools.partial(shell.entry, outlines)
    courses = [route.view(entry_of) for route in shell.courses.routes]
    unreached = [
        entry_of(path) for path in site.pages if path != shell.home and path not in site.lessons and path not in linked
    ]
    others = [Section(site.settings.say("More pages" if courses or linked else "Pages"), unreached)] * bool(unreached)
    units = [
        Section(": ".join(filter(None, [route.course.title, unit.title])), unit.entries)
        for route, course in zip(shell.courses.routes, courses, strict=True)
        for unit in course.units
    ]
    return {"courses": courses, "others": others, "sections": [*units, *others]}
