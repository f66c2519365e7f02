"""What templates are given. docs/theme.md lists these names for authors, so they must last."""

from msgspec import Struct

from lessonbake.read.model import Lesson


class Entry(Struct, frozen=True):
    """A page, or anything else with an address."""

    title: str
    description: str
    address: str
    lesson: Lesson | None = None
    anchor: str = ""


class Section(Struct, frozen=True):
    title: str
    entries: list[Entry]
    number: str = ""
    address: str = ""
    anchor: str = ""


class CourseView(Struct, frozen=True):
    title: str
    description: str
    address: str
    units: list[Section]
    is_whole: bool  # or else it has only the lessons near one


class Tag(Struct, frozen=True):
    title: str
    address: str
