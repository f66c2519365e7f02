"""A scene of points and lines, to one scale across and up, in the page's own colours."""

import itertools
from dataclasses import dataclass, replace
from html import escape

from lessonbake.drawing.pens import Pen, markers, pens_for, sample
from lessonbake.messages.outputs import Pairs, is_drawable

_WIDTH, _TALLEST, _MARGIN = 460, 400, 16  # px


@dataclass(frozen=True)
class Sketch:
    """What all of a replay's frames share."""

    points: tuple[str, ...]
    lines: tuple[str, ...]
    middle: tuple[float, float]
    pixel: float  # the size of one, in the scene's units
    height: int

    @staticmethod
    def around(pairs: Pairs, points: tuple[str, ...], lines: tuple[str, ...]) -> "Sketch":
        (left, right), (bottom, top) = ((min(values), max(values)) for values in zip(*pairs, strict=True))
        pixel = max((right - left) / (_WIDTH - 2 * _MARGIN), (top - bottom) / (_TALLEST - 2 * _MARGIN)) or 1
        height = round((top - bottom) / pixel) + 2 * _MARGIN
        return Sketch(points, lines, ((left + right) / 2, (bottom + top) / 2), pixel, height)

    def paths(self, series: list[Pairs]) -> str:
        """A frame: a line of text for each series, which is the `d` of its path."""
        runs = ((run for drawable, run in itertools.groupby(pairs, is_drawable) if drawable) for pairs in series)
        return "\n".join("".join(f"M{' '.join(map(self._place, run))}h0" for run in each) for each in runs)

    def as_html(self, frame: str, alt: str, prefix: str) -> str:
        """With its legend."""
        pens = [replace(pen, is_marked=not pen.stroke) for pen in pens_for(self.points, self.lines, prefix)]
        drawn = "".join(map(_series, pens, frame.split("\n")))
        key = "".join(
            f'<li><svg width="24" height="12" viewBox="0 -6 24 12" fill="currentColor" aria-hidden="true">'
            f"{sample(pen)}</svg> {escape(pen.name)}</li>"
            for pen in pens
        )
        return (
            f'<svg role="img" aria-label="{escape(alt)}" viewBox="0 0 {_WIDTH} {self.height}" width="{_WIDTH}"'
            f' height="{self.height}">{markers(pens)}{drawn}</svg><ul class="key">{key}</ul>'
        )

    def _place(self, pair: tuple[float, float]) -> str:
        x, y = ((value - middle) / self.pixel for value, middle in zip(pair, self.middle, strict=True))
        return f"{round(_WIDTH / 2 + x, 1):g} {round(self.height / 2 - y, 1):g}"


def _series(pen: Pen, path: str) -> str:
    """Points are the corners of a path that is not itself drawn."""
    if pen.stroke:
        return f'<g class="{pen.colour}"><path data-series d="{path}" fill="none" {pen.stroke}/></g>'
    return (
        f'<g class="{pen.colour}"><marker id="{pen.marker}m" overflow="visible" markerUnits="userSpaceOnUse">'
        f'<use href="#{pen.marker}" fill="currentColor"/></marker>'
        f'<path data-series d="{path}" fill="none" style="marker:url(#{pen.marker}m)"/></g>'
    )
