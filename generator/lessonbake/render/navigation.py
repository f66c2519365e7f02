"""The ways on from a page, as names for its template."""

import functools
from collections.abc import Collection
from pathlib import PurePosixPath

from lessonbake.read.model import address_of
from lessonbake.read.paths import pages_named
from lessonbake.render.frame import Frame
from lessonbake.render.outlines import Outlines
from lessonbake.render.views import Entry, Section


def around_page(frame: Frame, path: str, outlines: Outlines) -> dict[str, object]:
    entry_of = functools.partial(frame.entry, outlines)
    if path not in frame.courses.places:
        return {"breadcrumbs": _crumbs(frame, path, outlines)}
    route, index = frame.courses.places[path]
    course = route.view(entry_of, around=index)
    unit = next(unit for unit in course.units if any(entry.address == address_of(path) for entry in unit.entries))
    return {
        "course": course,
        "breadcrumbs": [
            frame.home_crumb,
            route.entry,
            *[Entry(unit.title, "", unit.address, anchor=unit.anchor)] * bool(unit.title),
        ],
        "previous": entry_of(route.lessons[index - 1].path) if index else None,
        "next": entry_of(route.lessons[index + 1].path) if index + 1 < len(route.lessons) else None,
    }


def _crumbs(frame: Frame, path: str, outlines: Outlines) -> list[Entry]:
    """The home page, and the page of each folder above that has one."""
    if path == frame.home:
        return []
    folders = reversed(PurePosixPath(address_of(path)).parents[:-1])
    above = (each for folder in folders for each in pages_named(f"{folder}", f"{folder}/index"))
    return [frame.home_crumb, *(frame.entry(outlines, each) for each in above if each in frame.site.pages)]


def from_home(frame: Frame, linked: Collection[str], outlines: Outlines) -> dict[str, object]:
    """Each course, and then the pages that the home page gives no other way to reach."""
    site, entry_of = frame.site, functools.partial(frame.entry, outlines)
    courses = [route.view(entry_of) for route in frame.courses.routes]
    unreached = [
        entry_of(path) for path in site.pages if path != frame.home and path not in site.lessons and path not in linked
    ]
    others = [Section(site.settings.say("More pages" if courses or linked else "Pages"), unreached)] * bool(unreached)
    units = [
        Section(": ".join(filter(None, [route.course.title, unit.title])), unit.entries)
        for route, course in zip(frame.courses.routes, courses, strict=True)
        for unit in course.units
    ]
    return {"courses": courses, "others": others, "sections": [*units, *others]}
