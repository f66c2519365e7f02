"""The courses of site.yaml, and the way through each."""

import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lessonbake.problems import ProblemError
from lessonbake.read import paths
from lessonbake.read.model import Site
from lessonbake.read.settings import Course
from lessonbake.render.addresses import Addresses, slug_of
from lessonbake.render.views import CourseView, Entry, Section

NEARBY = 24  # lessons in a page's navigation; with no limit, a site's size would be the square of its longest course


class LessonInUnit(NamedTuple):
    path: str
    unit: int  # its position in the course, from 1


class Route(NamedTuple):
    """A course's published lessons, in order."""

    course: Course
    entry: Entry
    lessons: list[LessonInUnit]

    def view(self, entry_of: Callable[[str], Entry], around: int | None = None) -> CourseView:
        lessons = self.lessons
        if around is not None:
            start = max(0, min(around - NEARBY // 2, len(lessons) - NEARBY))
            lessons = lessons[start : start + NEARBY]
        units = [
            self._unit(position, [entry_of(lesson.path) for lesson in own])
            for position, own in itertools.groupby(lessons, lambda lesson: lesson.unit)
        ]
        entry = self.entry
        return CourseView(entry.title, entry.description, entry.address, units, len(lessons) == len(self.lessons))

    def _unit(self, position: int, entries: list[Entry]) -> Section:
        unit = self.course.units[position - 1]
        number = f"{self.course.prefix}{unit.number or position}"
        return Section(unit.title, entries, number, self.entry.address, f"unit-{position}")


class Courses:
    def __init__(self, site: Site, addresses: Addresses) -> None:
        self._site, self._addresses = site, addresses

    @functools.cached_property
    def routes(self) -> list[Route]:
        """Without a course that has nothing published yet."""
        routes, slugs = [], set()
        for course in self._site.settings.courses:
            title = course.title or self._site.settings.say("Lessons")
            stem = slug_of(title) or "course"
            slug = next(
                each for count in itertools.count(1) if (each := f"{stem}-{count}" if count > 1 else stem) not in slugs
            )
            slugs.add(slug)
            if lessons := list(self._lessons(course)):
                routes.append(Route(course, Entry(title, course.description, self._addresses.course(slug)), lessons))
        return routes

    @functools.cached_property
    def places(self) -> dict[str, tuple[Route, int]]:
        """Each lesson's route and its index there, by path."""
        return {lesson.path: (route, index) for route in self.routes for index, lesson in enumerate(route.lessons)}

    def _lessons(self, course: Course) -> Iterator[LessonInUnit]:
        for position, unit in enumerate(course.units, 1):
            for listed in unit.lessons:
                with suppress(ProblemError):  # reported when the site was read
                    if (path := paths.resolve("", listed.page.text)) in self._site.lessons:
                        yield LessonInUnit(path, position)
