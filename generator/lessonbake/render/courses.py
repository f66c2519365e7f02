"""The courses of site.yaml, and the way through each."""

import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lessonbake.problems import Slip
from lessonbake.read import paths
from lessonbake.read.model import Site
from lessonbake.read.settings import Course
from lessonbake.render.addresses import Addresses, slug_of
from lessonbake.render.views import CourseView, Entry, Section

NEARBY = 24  # lessons in a page's navigation; with no limit, a site's size would be the square of its longest course


class Step(NamedTuple):
    path: str
    unit: int  # its position in the course, from 1


class Route(NamedTuple):
    """A course's published lessons, in order."""

    course: Course
    entry: Entry
    steps: list[Step]

    def view(self, entry_of: Callable[[str], Entry], around: int | None = None) -> CourseView:
        steps = self.steps
        if around is not None:
            start = max(0, min(around - NEARBY // 2, len(steps) - NEARBY))
            steps = steps[start : start + NEARBY]
        units = [
            self._unit(position, [entry_of(step.path) for step in own])
            for position, own in itertools.groupby(steps, lambda step: step.unit)
        ]
        entry = self.entry
        return CourseView(entry.title, entry.description, entry.address, units, len(steps) == len(self.steps))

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
            if steps := list(self._steps(course)):
                routes.append(Route(course, Entry(title, course.description, self._addresses.course(slug)), steps))
        return routes

    @functools.cached_property
    def places(self) -> dict[str, tuple[Route, int]]:
        """Each lesson's route and its index there, by path."""
        return {step.path: (route, index) for route in self.routes for index, step in enumerate(route.steps)}

    def _steps(self, course: Course) -> Iterator[Step]:
        for position, unit in enumerate(course.units, 1):
            for listed in unit.lessons:
                with suppress(Slip):  # reported when the site was read
                    if (path := paths.resolve("", listed.page.text)) in self._site.lessons:
                        yield Step(path, position)
