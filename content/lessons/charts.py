"""Scatter charts for the lessons, in plain Python, so that they also work in a browser."""

from html import escape
from math import ceil, floor, isfinite, log10

from lessonbake import display

HEIGHT = 260
SHAPES = [  # one for each set of points, so that colour is not the only clue
    '<circle r="3.5"/>',
    '<path d="M0-5 4.5 3.5h-9z"/>',
    '<path d="M-4-4 4 4M-4 4 4-4" stroke="currentColor" stroke-width="2"/>',
    '<path d="M0-5 5 0 0 5-5 0z"/>',
]
DASHES = ["none", "7 4", "2 4"]


def scatter(points, x, y, lines=None):
    """Show sets of points, and lines too if given. Each is {name: [(x, y), ...]}; x and y name the axes."""
    display(Chart(points, lines or {}, x, y))


def finite(pairs):
    return [(x, y) for x, y in pairs if isfinite(x) and isfinite(y)]


def ticks(values):
    """A few round numbers that span the values."""
    low, high = min(values, default=0), max(values, default=1)
    if high - low < 1e-9:
        low, high = low - 1, high + 1
    unit = 10 ** floor(log10((high - low) / 6))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= 6)
    return [n * step for n in range(floor(low / step), ceil(high / step) + 1)]


class Chart:
    def __init__(self, points, lines, x, y):
        self.points = {name: finite(pairs) for name, pairs in points.items()}
        self.lines = {name: finite(pairs) for name, pairs in lines.items()}
        self.x, self.y = escape(x), escape(y)
        everything = [pair for pairs in [*self.points.values(), *self.lines.values()] for pair in pairs]
        self.x_ticks = ticks([x for x, y in everything])
        self.y_ticks = ticks([y for x, y in everything])

    def across(self, x):
        """As a percentage, so that the chart fits any screen without shrinking its text."""
        return f"{100 * (x - self.x_ticks[0]) / (self.x_ticks[-1] - self.x_ticks[0]):.1f}"

    def down(self, y):
        return f"{HEIGHT * (self.y_ticks[-1] - y) / (self.y_ticks[-1] - self.y_ticks[0]):.1f}"

    def axes(self):
        for y in self.y_ticks:
            yield f'<line x2="100%" y1="{self.down(y)}" y2="{self.down(y)}" stroke="currentColor" opacity=".15"/>'
            yield f'<text x="-8" y="{self.down(y)}" dy="4" text-anchor="end">{y:g}</text>\n'
        for x in self.x_ticks:
            yield f'<text x="{self.across(x)}%" y="{HEIGHT + 20}" text-anchor="middle">{x:g}</text>\n'
        yield f'<text x="50%" y="{HEIGHT + 40}" text-anchor="middle">{self.x}</text>\n'

    def series(self):
        """For each set of points and each line: its name, its symbol in the key, and its drawing."""
        for n, (name, pairs) in enumerate(self.points.items()):
            shape = SHAPES[n % len(SHAPES)]
            places = (f'x="{self.across(x)}%" y="{self.down(y)}"' for x, y in pairs)
            yield name, shape, "".join(f'<svg {place} overflow="visible">{shape}</svg>' for place in places)
        for n, (name, pairs) in enumerate(self.lines.items()):
            pen = f'fill="none" stroke="currentColor" stroke-width="2" stroke-dasharray="{DASHES[n % len(DASHES)]}"'
            route = " ".join(f"{self.across(x)},{self.down(y)}" for x, y in pairs)
            drawing = (
                f'<svg height="{HEIGHT}" viewBox="0 0 100 {HEIGHT}" preserveAspectRatio="none" overflow="visible">'
                f'<polyline points="{route}" {pen} vector-effect="non-scaling-stroke"/></svg>'
            )
            yield name, f'<path d="M-10 0h20" {pen}/>', drawing

    def listing(self):
        for name, pairs in self.points.items():
            numbers = ", ".join(f"({x:.4g}, {y:.4g})" for x, y in pairs)
            yield f"<p>{escape(str(name))}: {numbers}</p>\n"

    def _repr_html_(self):
        key = drawings = ""
        for n, (name, symbol, drawing) in enumerate(self.series()):
            colour = f'class="series-{n % 8 + 1}" fill="currentColor"'
            key += (
                f'<span style="margin-right:1em;white-space:nowrap"><svg {colour} width="24" height="12" '
                f'viewBox="-12 -6 24 12" aria-hidden="true">{symbol}</svg> {escape(str(name))}</span> '
            )
            drawings += f"<g {colour}>{drawing}</g>"
        return (
            f'<div style="font:13px/1.6 var(--sans, sans-serif)"><div>{key}</div>\n'
            f'<div style="margin:.5em 0 1em">{self.y}</div>\n<div style="margin:0 16px 0 40px">'
            f'<svg role="img" aria-label="Chart of {self.y} against {self.x}. Its points are listed below." '
            f'width="100%" height="{HEIGHT + 46}" overflow="visible" fill="currentColor">'
            f"{''.join(self.axes())}{drawings}</svg></div>\n"
            f"<details><summary>The points, as numbers</summary>\n{''.join(self.listing())}</details></div>"
        )
