"""Frames of points and lines, and the replay that they make."""

import itertools
import numbers
from collections.abc import Iterable
from dataclasses import dataclass

from lessonbake.drawing.chart import as_columns
from lessonbake.drawing.flipbook import MAX_FRAMES, Binder, Flipbook
from lessonbake.drawing.sketch import Sketch
from lessonbake.messages.outputs import MAX_CHART_POINTS, Contents, Pairs, Series, is_drawable
from lessonbake.running.charting import Named
from lessonbake.running.pairs import check_count, named_pairs


@dataclass(frozen=True)
class Frame:
    label: str
    lines: dict[str, Pairs]
    points: dict[str, Pairs]


def frame(label: str = "", lines: Named = None, points: Named = None) -> Frame:
    """One moment of a replay, as it is now. `lines` and `points` are as for `chart`."""
    if not isinstance(label, str | numbers.Real):
        raise TypeError('frame() takes its label first, as in frame("Day 3", points={"ill": pairs})')
    return Frame(str(label), named_pairs(lines, "lines", "frame()"), named_pairs(points, "points", "frame()"))


def as_flipbook(given: Iterable[Frame], per_second: float, alt: str | None, caption: str | None) -> Flipbook:
    if not isinstance(per_second, numbers.Real) or not 0.1 <= per_second <= 1000:
        raise ValueError("replay()'s per_second must be a number from 0.1 to 1000")
    frames = _checked(given)
    points = tuple(dict.fromkeys(name for each in frames for name in each.points))
    lines = tuple(dict.fromkeys(name for each in frames for name in each.lines))
    check_count(len(points) + len(lines), "replay()")
    rows = [[*(each.points.get(n, []) for n in points), *(each.lines.get(n, []) for n in lines)] for each in frames]
    if (count := sum(len(pairs) for row in rows for pairs in row)) > MAX_CHART_POINTS:
        raise ValueError(f"replay() has {count:,} points, over the limit of {MAX_CHART_POINTS:,}. Pass fewer frames")
    if not (everywhere := [pair for row in rows for pairs in row for pair in pairs if is_drawable(pair)]):
        raise ValueError('replay() has nothing to draw. Give its frames points={"a name": pairs}, or lines')
    sketch, binder, names = Sketch.around(everywhere, points, lines), Binder(), (*points, *lines)
    for each, row in zip(frames, rows, strict=True):
        series = tuple(Series("", name, as_columns(pairs)) for name, pairs in zip(names, row, strict=True))
        binder.add(sketch.paths(row), Contents(series, {"legend": names, "labels": (each.label,)}), each.label)
    ends = f"{_described(frames[0], 'At the start')} {_described(frames[-1], 'At the end')}"
    description = f"A replay of {len(frames)} frames. {ends}"
    return binder.bound(sketch, description, 1 / float(per_second), alt=alt, caption=caption)


def _checked(given: Iterable[Frame]) -> list[Frame]:
    frames = list(itertools.islice(given, MAX_FRAMES + 1)) if isinstance(given, Iterable) else [given]
    if not isinstance(given, Iterable) or not all(isinstance(each, Frame) for each in frames):
        raise TypeError("replay() needs a list of frames, each made by simulation.frame(…)")
    if len(frames) > MAX_FRAMES:
        raise ValueError(f"replay() takes up to {MAX_FRAMES} frames. Pass fewer, as in frames[::10]")
    return frames


def _described(shown: Frame, when: str) -> str:
    parts = [*(f"{len(pairs)} {name}" for name, pairs in shown.points.items()), *shown.lines]
    return f"{when}{shown.label and f' ({shown.label})'}: {', '.join(parts) or 'nothing'}."
