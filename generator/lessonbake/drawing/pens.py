"""How each series is told from the others, by more than its colour, and the legend that says so."""

from collections.abc import Collection
from dataclasses import dataclass
from html import escape

ROW_HEIGHT = 22
CHARACTER_WIDTH = 7.5

_NARROW, _WIDE = 284, 560  # room for the legend
_MARKERS = (
    "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "M-3-3h6v6h-6z",
    "M0-4.5 4 3H-4z",
    "M0-4.5 4.5 0 0 4.5-4.5 0z",
    "M0 4.5 4-3H-4z",
    "M-1.3-4h2.6v2.7H4v2.6H1.3V4h-2.6V1.3H-4v-2.6h2.7z",
    "M4.5 0-3 4V-4z",
    "M-4.5 0 3 4V-4z",
)
_DASHES = ("none", "7 3", "2 3", "9 3 2 3")


@dataclass(frozen=True)
class Pen:
    name: str
    colour: str  # a class
    marker: str  # an id
    stroke: str  # attributes; empty for a set of points
    is_marked: bool


def pens_for(points: Collection[str], lines: Collection[str], prefix: str) -> list[Pen]:
    """For those names, points first. Beside points a line has no markers, which would pass for data."""
    dashes = (_DASHES[index % len(_DASHES)] for index in range(len(lines)))
    strokes = [""] * len(points) + [f'stroke="currentColor" stroke-width="2" stroke-dasharray="{d}"' for d in dashes]
    return [
        Pen(name, f"series-{index + 1}", f"{prefix}-{index}", stroke, not (stroke and points))
        for index, (name, stroke) in enumerate(zip([*points, *lines], strokes, strict=True))
    ]


def markers(pens: list[Pen]) -> str:
    shapes = (f'<path id="{pen.marker}" d="{shape}"/>' for pen, shape in zip(pens, _MARKERS, strict=False))
    return f"<defs>{''.join(shapes)}</defs>"


def sample(pen: Pen) -> str:
    """24 wide, along y = 0."""
    line = pen.stroke and f'<line x2="24" {pen.stroke}/>'
    marker = f'<use href="#{pen.marker}" x="12"/>' * pen.is_marked
    return f'<g class="{pen.colour}">{line}{marker}</g>'


def legend(pens: list[Pen]) -> tuple[str, int]:
    """The legend, and how far down it reaches. It fits a phone; on a wide page, each entry can move to its `--wide`."""
    narrow, wide = _flow(pens, _NARROW), _flow(pens, _WIDE)
    rows = max((row + 1 for _, row in narrow), default=1)
    rows_saved = rows - max((row + 1 for _, row in wide), default=1)
    entries = [
        f'<g transform="translate({x} {10 + row * ROW_HEIGHT})"'
        f' style="--wide:translate({wide_x}px,{10 + (wide_row + rows_saved) * ROW_HEIGHT}px)">'
        f'{sample(pen)}<text x="30" dy="4">{escape(pen.name)}</text></g>'
        for pen, (x, row), (wide_x, wide_row) in zip(pens, narrow, wide, strict=True)
    ]
    return f'<g class="legend">{"".join(entries)}</g>', 10 + rows * ROW_HEIGHT


def _flow(pens: list[Pen], room: int) -> list[tuple[int, int]]:
    """Where each entry starts across, and its row."""
    places, x, row = [], 0, 0
    for pen in pens:
        width = 44 + round(len(pen.name) * CHARACTER_WIDTH)
        if x and x + width > room:
            x, row = 0, row + 1
        places.append((x, row))
        x += width
    return places
