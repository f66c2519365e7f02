"""`lessonbake.chart`: a light chart in the page's own colours."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from lessonbake.messages.outputs import Chart, is_drawable
from lessonbake.running.display import check_texts, show
from lessonbake.running.pairs import check_count, named_pairs

Named = Mapping[Any, Iterable[Any]] | None


def chart(
    lines: Named = None,
    points: Named = None,
    x: str = "",
    y: str = "",
    *,
    y_range: tuple[float, float] | None = None,
    alt: str | None = None,
    caption: str | None = None,
) -> None:
    """Show lines, points or both, each as `{"a name": pairs}`, where pairs are `(x, y)`.

    `x` and `y` name the axes, and the y axis covers at least `y_range`. A pair with NaN, None or infinity in it leaves
    a gap. `alt` and `caption` are as for `display`.
    """
    check_texts("chart()", x=x, y=y, alt=alt, caption=caption)
    joined, apart = named_pairs(lines, "lines", "chart()"), named_pairs(points, "points", "chart()")
    everything = [*joined.values(), *apart.values()]
    check_count(len(everything), "chart()")
    if not everything:
        raise ValueError('chart() has nothing to draw. Give it lines={"a name": pairs}, or points, or both')
    if not any(everything):
        raise ValueError("chart() has nothing to draw: there are no pairs. A `zip` is empty once it has been used")
    if not any(is_drawable(pair) for pairs in everything for pair in pairs):
        raise ValueError("chart() has nothing to draw: every pair has NaN, None or infinity in it")
    show(Chart(joined, x or "", None, y or "", apart, alt, caption, () if y_range is None else _ends(y_range)))


def _ends(y_range: tuple[float, float]) -> tuple[float, float]:
    with suppress(TypeError, ValueError):
        low, high = map(float, y_range)
        if is_drawable((low, high)):
            return low, high
    raise ValueError("chart()'s y_range must be two finite numbers, as in y_range=(0, 100)")
