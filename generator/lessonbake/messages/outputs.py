"""What a program shows."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

MAX_CHART_POINTS = 1_000_000
MAX_SERIES = 8  # the theme has as many colours

Pairs = list[tuple[float, float]]
Publish = Callable[[bytes, str], str]  # takes a file's contents and suffix, and gives its address


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Traceback:
    """The error that a `raises=` block was meant to raise."""

    text: str


@dataclass(frozen=True)
class Column:
    """One coordinate of a series' points."""

    name: str
    values: "array[float]"
    is_logarithmic: bool = False
    step: float = 0  # the picture shows its values no more finely than this; 0 if they are published exactly


@dataclass(frozen=True)
class Series:
    panel: str  # empty where the chart has only one
    name: str
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Contents:
    """What a reader can see in a chart, apart from its style."""

    series: tuple[Series, ...] = ()
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by where they stand: "title", "x ticks"


@dataclass(frozen=True)
class Picture:
    data: bytes
    suffix: str
    size: tuple[int, int] | None = None  # in CSS pixels
    is_line_art: bool = False  # drawn on white and without a colour scale, so a dark page may swap light for dark
    description: str = ""  # stands in when the author gave no alt text
    contents: Contents | None = None  # of a matplotlib figure
    in_first_format: Contents | None = None  # likewise, if the job asks
    alt: str | None = None
    caption: str | None = None


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]  # by column
    caption: str | None = None


@dataclass(frozen=True)
class Rich:
    """What an object's `_repr_html_`, `_repr_markdown_` or `_repr_latex_` gave."""

    language: Literal["html", "markdown", "latex"]
    text: str
    alt: str | None = None
    caption: str | None = None


@dataclass(frozen=True)
class Chart:
    """Lines and sets of points, which are drawn in the page's own colours."""

    lines: dict[str, Pairs]
    across: str  # what x is
    unit: tuple[str, str] | None = None  # its symbol and its name, where x is the clock of a simulator's replay
    up: str = ""  # what y is
    points: dict[str, Pairs] = field(default_factory=dict)
    alt: str | None = None
    caption: str | None = None
    up_covers: tuple[float, ...] = ()  # values that the y axis takes in, besides those that are drawn

    @property
    def series(self) -> list[tuple[str, Pairs]]:
        """In the order of their colours."""
        return [*self.points.items(), *self.lines.items()]


def is_drawable(pair: tuple[float, float]) -> bool:
    return abs(pair[0]) < 1e300 and abs(pair[1]) < 1e300  # not NaN, not infinite, and with room for a tick beyond it


class Replay(ABC):
    """What happened in a simulation, as its simulator draws it."""

    in_first_format: Contents | None = None  # what a lock of that format held in its place

    @abstractmethod
    def as_html(self, prefix: str, alt: str | None, publish: Publish) -> str:
        """`prefix` starts each id, and is unique on the page."""

    @abstractmethod
    def contents(self) -> Contents:
        """All that it shows, for a lock."""


Output = Text | Traceback | Picture | Table | Rich | Chart | Replay
