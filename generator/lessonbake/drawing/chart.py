"""A Chart as an SVG.

It fills the width that it is given without stretching its text: across, everything is placed by percentage. The
axis labels hang outside the drawing, so the page leaves `--gutter` free on its left. Colours come from the page.
"""

import itertools
import math
from array import array
from dataclasses import dataclass
from html import escape

from lessonbake.messages.outputs import Chart, Column, Series
from lessonbake.words.formats import formatted

Point = tuple[float, float]

_PLOT_HEIGHT = 240
_ROW_HEIGHT = 22
_CHARACTER_WIDTH = 7.5
_NARROW, _WIDE = 284, 560  # room for the legend
_COLUMNS = 1000  # points closer together than this are drawn as their lowest and highest
_MOST_MARKERS = 30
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
class _Axis:
    ticks: list[float]
    labels: list[str]
    end: float

    def fraction(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.end - self.ticks[0])


def as_series(chart: Chart) -> list[Series]:
    def column(name: str, line: list[Point], index: int) -> Column:
        return Column(name, array("d", (point[index] for point in line)))

    return [
        Series("", name, (column(chart.across, line, 0), column("value", line, 1)))
        for name, line in chart.lines.items()
    ]


def describe(chart: Chart) -> str:
    """A text alternative that says where each line starts, ends and peaks."""
    sentences = [f"Chart against {chart.across} in {chart.unit[1]}."]
    for name, line in chart.lines.items():
        if points := [point for point in line if _is_drawable(point)]:
            values = [value for _, value in points]
            first, last = (
                f"{_short(y)} at {formatted(round(x, 2))} {chart.unit[0]}" for x, y in (points[0], points[-1])
            )
            sentences.append(
                f"{name}: from {first} to {last}, lowest {_short(min(values))}, highest {_short(max(values))}."
            )
        else:
            sentences.append(f"{name}: no finite values.")
    return " ".join(sentences)


def as_svg(chart: Chart, alt: str, prefix: str) -> str:
    """`prefix` starts each id, and must be unique on the page."""
    points = [point for line in chart.lines.values() for point in line if _is_drawable(point)] or [(0.0, 0.0)]
    across, up = _axis([time for time, _ in points], 6), _axis([value for _, value in points], 5, ends_on_tick=True)
    title = escape(f"{chart.across} ({chart.unit[0]})")
    legend, top = _legend(list(chart.lines), prefix)
    gutter = math.ceil(max(len(label) for label in up.labels) * _CHARACTER_WIDTH) + 10
    markers = "".join(
        f'<path id="{prefix}-{index}" d="{shape}"/>' for index, shape in enumerate(_MARKERS[: len(chart.lines)])
    )
    lines = "".join(_line(line, index, across, up, top, prefix) for index, line in enumerate(chart.lines.values()))
    return (
        f'<svg class="chart" role="img" aria-label="{escape(alt)}" width="100%" height="{top + _PLOT_HEIGHT + 44}"'
        f' overflow="visible" font-size="13" fill="currentColor" style="--gutter:{gutter}px"'
        f' data-from="{across.ticks[0]:g}" data-to="{across.end:g}"'
        f' data-top="{top}" data-bottom="{top + _PLOT_HEIGHT}">'
        f"<defs>{markers}</defs>{legend}{_grid(across, up, top, title)}{lines}</svg>"
    )


def _is_drawable(point: Point) -> bool:
    return abs(point[1]) < 1e300  # not NaN, not infinite, and with room for a tick above it


def _short(value: float) -> str:
    return formatted(value, "sig3") if 1e-4 <= abs(value) < 1e9 else formatted(value, ".3g")


def _axis(values: list[float], most_steps: int, ends_on_tick: bool = False) -> _Axis:
    """An axis with round ticks that takes in every value."""
    low, high = min(values), max(values)
    size = max(abs(low), abs(high))
    if high - low <= max(size * 1e-9, 1e-300):
        margin = max(size / 10, 1)
        low, high = (low if low == 0 else low - margin), high + margin
    power = 10.0 ** math.floor(math.log10((high - low) / most_steps))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= most_steps)
    last = math.ceil(high / step - 1e-9) if ends_on_tick else math.floor(high / step + 1e-9)
    ticks = [n * step for n in range(math.floor(low / step + 1e-9), last + 1)]
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    spec = f".{decimals}f" if decimals <= 6 and size < 1e7 else ".10g"
    return _Axis(ticks, [formatted(tick, spec) for tick in ticks], max(high, ticks[-1]))


def _grid(across: _Axis, up: _Axis, top: int, title: str) -> str:
    bottom = top + _PLOT_HEIGHT
    rules, labels = [], []
    for tick, label in zip(up.ticks, up.labels, strict=True):
        y = f"{bottom - up.fraction(tick) * _PLOT_HEIGHT:.1f}"
        rules.append(f'<line x2="100%" y1="{y}" y2="{y}" opacity=".15"/>')
        labels.append(f'<text x="-8" y="{y}" dy="4" text-anchor="end">{label}</text>')
    for tick, label in zip(across.ticks, across.labels, strict=True):
        x = f"{across.fraction(tick):.2%}"
        rules.append(f'<line x1="{x}" x2="{x}" y1="{bottom}" y2="{bottom + 5}"/>')
        labels.append(f'<text x="{x}" y="{bottom + 20}">{label}</text>')
    return (
        f'<g class="axes" stroke="currentColor">{"".join(rules)}'
        f'<line y1="{top}" y2="{bottom}"/><line x2="100%" y1="{bottom}" y2="{bottom}"/></g>'
        f'<g text-anchor="middle">{"".join(labels)}<text x="50%" y="{bottom + 40}">{title}</text></g>'
    )


def _legend(names: list[str], prefix: str) -> tuple[str, int]:
    """The legend, and how far down it reaches. It fits a phone; on a wide page, each entry can move to its `--wide`."""
    narrow, wide = _flow(names, _NARROW), _flow(names, _WIDE)
    rows = max((row + 1 for _, row in narrow), default=1)
    rows_saved = rows - max((row + 1 for _, row in wide), default=1)
    entries = [
        f'<g transform="translate({x} {10 + row * _ROW_HEIGHT})"'
        f' style="--wide:translate({wide_x}px,{10 + (wide_row + rows_saved) * _ROW_HEIGHT}px)">'
        f'<g class="series-{index + 1}"><line x2="24" {_stroke(index)}/><use href="#{prefix}-{index}" x="12"/></g>'
        f'<text x="30" dy="4">{escape(name)}</text></g>'
        for index, (name, (x, row), (wide_x, wide_row)) in enumerate(zip(names, narrow, wide, strict=True))
    ]
    return f'<g class="legend">{"".join(entries)}</g>', 10 + rows * _ROW_HEIGHT


def _flow(names: list[str], room: int) -> list[tuple[int, int]]:
    """Where each entry starts across, and its row."""
    places, x, row = [], 0, 0
    for name in names:
        width = 44 + round(len(name) * _CHARACTER_WIDTH)
        if x and x + width > room:
            x, row = 0, row + 1
        places.append((x, row))
        x += width
    return places


def _stroke(index: int) -> str:
    return f'stroke="currentColor" stroke-width="2" stroke-dasharray="{_DASHES[index % len(_DASHES)]}"'


def _line(line: list[Point], index: int, across: _Axis, up: _Axis, top: int, prefix: str) -> str:
    runs = [  # a value that cannot be drawn leaves a gap
        [(across.fraction(time) * _COLUMNS, (1 - up.fraction(value)) * _PLOT_HEIGHT) for time, value in run]
        for drawable, run in itertools.groupby(line, _is_drawable)
        if drawable
    ]
    path = "".join("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in _thinned(run)) for run in runs)
    points = [point for run in runs for point in run]
    marked = points if len(points) <= _MOST_MARKERS else points[:: math.ceil(len(points) / 12)]
    markers = "".join(f'<use href="#{prefix}-{index}" x="{x / _COLUMNS:.2%}" y="{top + y:.1f}"/>' for x, y in marked)
    return (
        f'<g class="series-{index + 1}" fill="currentColor">'
        f'<svg y="{top}" height="{_PLOT_HEIGHT}" viewBox="0 0 {_COLUMNS} {_PLOT_HEIGHT}" preserveAspectRatio="none"'
        f' overflow="visible"><path d="{path}" fill="none" {_stroke(index)} stroke-linejoin="round"'
        f' vector-effect="non-scaling-stroke"/></svg>{markers}</g>'
    )


def _thinned(points: list[Point]) -> list[Point]:
    kept = []
    for _, group in itertools.groupby(points, lambda point: int(point[0])):
        column = list(group)
        ends = {min(column, key=lambda point: point[1]), max(column, key=lambda point: point[1])}
        kept += column if len(column) <= 2 else [point for point in dict.fromkeys(column) if point in ends]
    return kept
