"""What reading a project gives."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token
from msgspec import Struct

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem
from lessonbake.read.options import BlockOptions
from lessonbake.read.settings import PageSettings, SiteSettings
from lessonbake.runtime.records import Question


def address_of(path: str) -> str:
    """A page's folder in the site: "guides/fit/", or "" for the home page."""
    stem = posixpath.splitext(path)[0]
    address = posixpath.dirname(path) if posixpath.basename(stem).lower() == "index" else stem
    return address and address + "/"


class Place(NamedTuple):
    """A block, by its position among a page's programs."""

    program: int
    block: int


class Quote(Struct, frozen=True):
    """A quote, or the test of a claim."""

    source: str  # as typed
    question: Question
    inside: str | None  # what follows `in`
    line: int
    home: Place | None  # where its bare names are looked up, unless it says `in`
    words: str = ""  # those that a claim stands behind


Phrase = tuple[str | Quote, ...]
"""Text with quotes in it."""


class Link(Struct, frozen=True):
    address: str  # percent-encoded
    line: int


class Block(Struct, frozen=True):
    code: str
    lines: tuple[int, ...]  # the page's line for each line of code
    fence: int  # the page's line on which the fence that shows it opens
    options: BlockOptions
    changed: frozenset[int] = frozenset()  # the lines of code, from 0, that `like=` swapped in
    changed_names: tuple[str, ...] = ()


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


class Task(Struct, frozen=True):
    id: str
    title: str
    line: int
    starter: Block
    solution: Block
    mark: Block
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
    """A fence's `alt=`, `caption=` and `label=`. They belong to the last of its blocks that shows a figure or table."""

    places: tuple[Place, ...]
    line: int
    alt: Phrase | None
    caption: list[Token] | None
    label: str | None
    is_inherited: bool  # through `like=`


class Heading(Struct, frozen=True):
    level: int
    anchor: str
    text: Phrase
    is_nested: bool  # in a list, a callout or a container


class Page(Struct, frozen=True, weakref=True):
    path: str  # relative to content/
    settings: PageSettings
    body: str  # its text, with blank lines in place of the front matter
    title: Phrase
    description: Phrase
    tokens: list[Token]
    programs: tuple[Program, ...]
    tasks: tuple[Task, ...]
    quotes: tuple[Quote, ...]
    labellings: tuple[Labelling, ...]
    headings: tuple[Heading, ...]
    equations: dict[str, int]  # the number of each labelled equation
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
