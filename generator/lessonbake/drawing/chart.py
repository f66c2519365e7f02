"""A Chart as an SVG.

It fills the width that it is given without stretching its text: across, everything is placed by percentage. The
axis labels hang outside the drawing, so the page leaves `--gutter` free on its left. Colours come from the page.
"""

import itertools
import math
from array import array
from dataclasses import dataclass
from html import escape

from lessonbake.drawing.pens import CHARACTER_WIDTH, ROW_HEIGHT, Pen, legend, markers, pens_for
from lessonbake.messages.outputs import Chart, Column, Contents, Series, is_drawable
from lessonbake.words.formats import formatted

Point = tuple[float, float]

_PLOT_HEIGHT = 240
_COLUMNS = 1000  # points closer together than this are drawn as their lowest and highest
_MOST_MARKERS = 30
_CROWD = 1000  # among more points than this, those that lie within half a marker are drawn as one


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    labels: list[str]
    end: float

    def fraction(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.end - self.ticks[0])


def as_contents(chart: Chart) -> Contents:
    """For a lock. A simulator's own chart has no words that its series do not give."""
    names = (chart.across, "value") if chart.unit else ("x", "y")
    series = tuple(Series("", name, as_columns(pairs, names)) for name, pairs in chart.series)
    words = {"x label": (chart.across,), "y label": (chart.up,), "legend": tuple(name for name, _ in chart.series)}
    return Contents(series, {place: texts for place, texts in words.items() if any(texts) and not chart.unit})


def as_columns(pairs: list[Point], names: tuple[str, str] = ("x", "y")) -> tuple[Column, ...]:
    return tuple(Column(name, array("d", (pair[index] for pair in pairs))) for index, name in enumerate(names))


def describe(chart: Chart) -> str:
    """A text alternative that says where each line starts, ends and peaks, and where the points lie."""
    across, up = chart.across or "x", chart.up or "y"
    sentences = [f"Chart against {across} in {chart.unit[1]}." if chart.unit else f"Chart of {up} against {across}."]

    def at(x: float) -> str:
        return f"{formatted(round(x, 2))} {chart.unit[0]}" if chart.unit else f"{across} {short(x)}"

    def short(value: float) -> str:
        return f"{value + 0.0:.0f}" if value.is_integer() and abs(value) < 1e9 and not chart.unit else _short(value)

    for index, (name, pairs) in enumerate(chart.series):
        if not (points := list(filter(is_drawable, pairs))):
            sentences.append(f"{name}: no finite values.")
            continue
        xs, ys = zip(*points, strict=True)
        low, high = short(min(ys)), short(max(ys))
        if index < len(chart.points):
            count = "1 point" if len(points) == 1 else f"{len(points)} points"
            spans = f"{across} from {short(min(xs))} to {short(max(xs))}, {up} from {low} to {high}"
            sentences.append(f"{name}: {count}, {spans}.")
        else:
            first, last = (f"{short(y)} at {at(x)}" for x, y in (points[0], points[-1]))
            sentences.append(f"{name}: from {first} to {last}, lowest {low}, highest {high}.")
    return " ".join(sentences)


def as_svg(chart: Chart, alt: str, prefix: str) -> str:
    """`prefix` starts each id, and must be unique on the page."""
    points = [point for _, pairs in chart.series for point in pairs if is_drawable(point)] or [(0.0, 0.0)]
    across = _axis([x for x, _ in points], 6, ends_on_tick=bool(chart.points))
    up = _axis([*(y for _, y in points), *chart.up_covers], 5, ends_on_tick=True)
    title = escape(f"{chart.across} ({chart.unit[0]})" if chart.unit else chart.across)
    pens = pens_for(chart.points, chart.lines, prefix)
    key, top = legend(pens)
    gutter = math.ceil(max(len(label) for label in up.labels) * CHARACTER_WIDTH) + 10
    if chart.up:
        key += f'<text x="{2 - gutter}" y="{top + 4}">{escape(chart.up)}</text>'
        top += ROW_HEIGHT
    drawn = "".join(_series(pairs, pen, across, up, top) for (_, pairs), pen in zip(chart.series, pens, strict=True))
    clock = f' data-from="{across.ticks[0]:g}" data-to="{across.end:g}" data-top="{top}"'  # for a replay's cursor
    clock += f' data-bottom="{top + _PLOT_HEIGHT}"'
    return (
        f'<svg class="chart" role="img" aria-label="{escape(alt)}" width="100%" height="{top + _PLOT_HEIGHT + 44}"'
        f' overflow="visible" font-size="13" fill="currentColor" style="--gutter:{gutter}px"'
        f"{clock if chart.unit else ''}>{markers(pens)}{key}{_grid(across, up, top, title)}{drawn}</svg>"
    )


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


def _series(pairs: list[Point], pen: Pen, across: _Axis, up: _Axis, top: int) -> str:
    runs = [  # a value that cannot be drawn leaves a gap
        [(across.fraction(x) * _COLUMNS, (1 - up.fraction(y)) * _PLOT_HEIGHT) for x, y in run]
        for drawable, run in itertools.groupby(pairs, is_drawable)
        if drawable
    ]
    points, line = [point for run in runs for point in run], ""
    if pen.stroke:
        path = "".join("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in _thinned(run)) for run in runs)
        line = (
            f'<svg y="{top}" height="{_PLOT_HEIGHT}" viewBox="0 0 {_COLUMNS} {_PLOT_HEIGHT}" preserveAspectRatio="none"'
            f' overflow="visible"><path d="{path}" fill="none" {pen.stroke} stroke-linejoin="round"'
            f' vector-effect="non-scaling-stroke"/></svg>'
        )
    if not pen.is_marked:
        points = [run[0] for run in runs if len(run) == 1]  # which no line would show
    elif pen.stroke and len(points) > _MOST_MARKERS:
        points = points[:: math.ceil(len(points) / 12)]
    if len(points) > _CROWD:
        points = list({(x // 6, y // 3): (x, y) for x, y in points}.values())
    marks = "".join(f'<use href="#{pen.marker}" x="{x / _COLUMNS:.2%}" y="{top + y:.1f}"/>' for x, y in points)
    return f'<g class="{pen.colour}" fill="currentColor">{line}{marks}</g>'


def _thinned(points: list[Point]) -> list[Point]:
    kept = []
    for _, group in itertools.groupby(points, lambda point: int(point[0])):
        column = list(group)
        ends = {min(column, key=lambda point: point[1]), max(column, key=lambda point: point[1])}
        kept += column if len(column) <= 2 else [point for point in dict.fromkeys(column) if point in ends]
    return kept
