"""What templates are given. docs/theme.md lists these names for authors, so they must last."""

from dataclasses import dataclass

from lessonbake.read.model import Lesson


@dataclass(frozen=True)
class Entry:
    """A page, or anything else with an address."""

    title: str
    description: str
    address: str
    lesson: Lesson | None = None
    anchor: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    entries: list[Entry]
    number: str = ""
    address: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class CourseView:
    title: str
    description: str
    address: str
    units: list[Section]
    is_whole: bool  # or else it has only the lessons near one


@dataclass(frozen=True)
class Tag:
    title: str
    address: str
