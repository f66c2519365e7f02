"""Whether a run in the browser shows the figures that were published. Style and a float's last digits do not count."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lessonbake.drawing.chart import as_contents
from lessonbake.drawing.shown import lines_of, short_digest, steady
from lessonbake.in_browser.page import Figures
from lessonbake.messages.outputs import Chart, Contents, Output, Picture, Replay, Text, Traceback, is_drawable
from lessonbake.messages.results import Result

_TOLERANCE = 1e-5  # of the largest value along an axis
_AS_IN_A_LOCK = 2  # of this format
_WARNING = re.compile(r"^\S+\.py:\d+: \w*Warning: .*\n(  .*\n)?", re.MULTILINE)  # WebAssembly lacks numpy's for floats


def figures_of(outputs: Sequence[Output]) -> Figures:
    return {"words": _words(outputs), "sums": [float(f"{total:.8g}") for total, _ in _sums(outputs)]}


def are_alike(published: Figures, outputs: Sequence[Output]) -> bool:
    sums = list(_sums(outputs))
    if published["words"] != _words(outputs) or len(published["sums"]) != len(sums):
        return False
    return all(abs(was - now) <= tolerance for was, (now, tolerance) in zip(published["sums"], sums, strict=True))


def first_difference(published: Sequence[Figures | None], result: Result) -> int | None:
    """The index of a block. Those that are None may show anything, but must not fail."""
    for index, (figures, block) in enumerate(zip(published, result.blocks, strict=False)):
        if figures and not are_alike(figures, block.outputs):
            return index
    return result.failure.block if result.failure else None


def _words(outputs: Sequence[Output]) -> str:
    lines: list[str] = []
    for output in outputs:
        if contents := _contents(output):
            lines += [word for _, words in sorted(contents.words.items()) for word in words]
            lines += [str(len(column.values)) for series in contents.series for column in series.columns]
        elif isinstance(output, Traceback | Picture):  # whose words and bytes go with the version of Python
            lines.append(type(output).__name__)
        else:
            lines += lines_of(
                Text(_WARNING.sub("", output.text)) if isinstance(output, Text) else output, _AS_IN_A_LOCK
            )
    return short_digest("\n".join(filter(None, map(steady, lines))))


def _sums(outputs: Sequence[Output]) -> Iterator[tuple[float, float]]:
    """For each column of each chart: a weighted sum, which notices one point, and how far noise may move it."""
    for contents in filter(None, map(_contents, outputs)):
        largest: dict[tuple[str, str], float] = defaultdict(float)
        columns = [((series.panel, each.name), each) for series in contents.series for each in series.columns]
        drawn = [[value if is_drawable((value, 0)) else 0.0 for value in column.values] for _, column in columns]
        for (axis, column), values in zip(columns, drawn, strict=True):
            largest[axis] = max(largest[axis], column.step, *map(abs, values))
        for (axis, _), values in zip(columns, drawn, strict=True):
            total = sum(value * (1 + index * 0.618 % 1) * (-1) ** index for index, value in enumerate(values))
            yield total, _TOLERANCE * largest[axis] * math.sqrt(len(values))


def _contents(output: Output) -> Contents | None:
    if isinstance(output, Chart):
        return as_contents(output)
    return output.contents() if isinstance(output, Replay) else getattr(output, "contents", None)
