"""The Python in a page: its blocks, and its quotes."""

from typing import NamedTuple

from msgspec import Struct

from lessonbake.messages.job import Expression


class Place(NamedTuple):
    """A block, by its position among a page's programs."""

    program: int
    block: int


class Quote(Struct, frozen=True):
    """A quote, or the test of a claim. Two that are alike, on one line, are one."""

    source: str  # as typed
    expression: Expression
    inside: str | None  # what follows `in`
    line: int = 0
    home: Place | None = None  # where its bare names are looked up, unless it says `in`
    words: str = ""  # those that a claim stands behind
    is_always: bool = False  # a claim that must hold at every setting


Phrase = tuple[str | Quote, ...]
"""Text with quotes in it."""


class Control(Struct, frozen=True):
    """A slider, a choice or a switch, for one of a program's top-level assignments."""

    name: str
    values: str  # an expression
    line: int
    label: str  # its words alone


class BlockOptions(Struct, frozen=True):
    id: str | None = None
    continues: bool = False
    resumes: str | None = None  # the program that it continues, if not the one just above
    like: str | None = None
    code: str | None = None  # show, fold or hide
    fold_title: str = "Code"
    quiet: bool = False
    volatile: bool = False
    raises: str | None = None
    input: str | None = None
    alt: str | None = None
    caption: str | None = None
    label: str | None = None
    seed: int | None = None
    timeout: float | None = None
    world: str | None = None
    browser: str | None = None
    replay: bool | None = None


class Block(Struct, frozen=True):
    code: str
    lines: tuple[int, ...]  # the page's line for each line of code
    fence: int  # the page's line on which the fence that shows it opens
    options: BlockOptions
    changed: frozenset[int] = frozenset()  # the lines of code, from 0, that `like=` swapped in
    changed_names: tuple[str, ...] = ()
