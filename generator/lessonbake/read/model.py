"""What reading a project gives."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from lessonbake.document.code import Block, Control, Phrase, Place, Quote
from lessonbake.document.nodes import Heading, Inline, Standalone
from lessonbake.layout import CONTENT
from lessonbake.problems import Problem
from lessonbake.read.settings import PageSettings, SiteSettings

if TYPE_CHECKING:
    from lessonbake.read.tex_macros import Macros


def address_of(path: str) -> str:
    """A page's folder in the site: "guides/fit/", or "" for the home page."""
    stem = posixpath.splitext(path)[0]
    address = posixpath.dirname(path) if posixpath.basename(stem).lower() == "index" else stem
    return address and address + "/"


class Program(Struct, frozen=True):
    name: str | None
    blocks: tuple[Block, ...]
    seed: int
    timeout: float
    world: str  # a built-in one's name, or JSON
    browser: str
    replay: bool  # for its blocks that do not say
    like: int | None = None  # the program that it copies
    is_broken: bool = False  # a problem was reported in reading it, and running it would only add noise
    controls: tuple[Control, ...] = ()

    @property
    def title(self) -> str:
        return f"program `{self.name}`" if self.name else f"the program on line {self.blocks[0].fence}"


class WrongAnswer(Struct, frozen=True):
    block: Block
    says: str  # words that its feedback must hold


class Task(Struct, frozen=True):
    id: str
    title: str
    line: int
    starter: Block
    solution: Block
    mark: Block
    wrong: tuple[WrongAnswer, ...]
    from_solution: frozenset[str]  # the `x` of each `solution.x` in the marking code
    after: int | None  # the program at whose end the reader starts
    input: str
    seed: int  # the first
    seeds: int
    timeout: float  # on each seed
    world: str
    browser: str
    replay: bool
    reveal: bool
    is_broken: bool = False  # its world has a problem


class Labelling(Struct, frozen=True):
    """A block's `alt=`, `caption=` and `label=`. With `like=`, they go to the last copy with a figure or table."""

    places: tuple[Place, ...]
    line: int
    alt: Phrase | None
    caption: tuple[Inline, ...] | None
    label: str | None
    is_inherited: bool  # through `like=`


class Page(Struct, frozen=True, weakref=True):
    path: str  # relative to content/
    settings: PageSettings
    text: str  # of its whole file
    title: Phrase
    description: Phrase
    nodes: tuple[Standalone, ...]
    programs: tuple[Program, ...]
    tasks: tuple[Task, ...]
    quotes: tuple[Quote, ...]
    labellings: tuple[Labelling, ...]
    headings: tuple[Heading, ...]
    equations: dict[str, str]  # the number or the tag of each labelled equation
    macros: "tuple[tuple[int, Macros], ...]"  # those known after each line that defines any
    anchors: frozenset[str]
    problems: tuple[Problem, ...]  # those found in reading it
    world_files: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        return f"{CONTENT}/{self.path}"

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def address(self) -> str:
        return address_of(self.path)

    @property
    def runnables(self) -> tuple[Program | Task, ...]:
        return *self.programs, *self.tasks

    @property
    def opening_title(self) -> Heading | None:
        first = self.nodes[0] if self.nodes else None
        return first if isinstance(first, Heading) and first.level == 1 else None

    def block_at(self, place: Place) -> Block:
        return self.programs[place.program].blocks[place.block]

    def task_name(self, index: int, word: str) -> str:
        return f"{word} {index + 1}" if len(self.tasks) > 1 else word

    def program_named(self, name: str) -> int | None:
        return next((index for index, program in enumerate(self.programs) if program.name == name), None)


class Lesson(Struct, frozen=True):
    """A page's place in a course."""

    number: str
    course: str
    unit: str


class Site(Struct, frozen=True):
    content: Path
    settings: SiteSettings
    pages: Mapping[str, Page]  # by path, without the drafts; each is parsed when it is first asked for
    digests: dict[str, str]  # of the text of each page and YAML file
    drafts: frozenset[str]
    unreadable: frozenset[str]  # pages that have been reported, so links to them need not be
    lessons: dict[str, Lesson]  # by path, in the courses' order
    files: frozenset[str]  # everything under content/, pages too
