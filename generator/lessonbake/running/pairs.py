"""The `lines` and `points` that a program passes, as lists of floats that no later change can reach."""

import itertools
import math
import numbers
import reprlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from lessonbake.messages.outputs import MAX_CHART_POINTS, MAX_SERIES, Pairs


def named_pairs(given: Any, argument: str, call: str) -> dict[str, Pairs]:
    """Errors name the `argument` of the `call`."""
    if given is None:
        return {}
    if not hasattr(given, "items"):
        raise TypeError(f'{call} needs a name for each of its {argument}, as in {argument}={{"a name": pairs}}')
    found = {}
    for name, pairs in given.items():
        if str(name) in found:
            raise ValueError(f"{call} has two {argument} that are called {str(name)!r}. Rename one")
        found[str(name)] = _pairs(pairs, f"{call} needs (x, y) pairs for {str(name)!r}")
    return found


def check_count(count: int, call: str) -> None:
    if count > MAX_SERIES:
        raise ValueError(
            f"{call} can tell up to {MAX_SERIES} lines and sets of points apart, and this has {count}."
            " Draw fewer, or use matplotlib"
        )


def _pairs(given: Any, needs: str) -> Pairs:
    """A dict or a pandas Series gives its keys as x."""
    is_table = hasattr(given, "columns") and hasattr(given, "to_numpy")
    has_keys = hasattr(given, "items") and not is_table
    rows = given.to_numpy() if is_table else given.items() if has_keys else given
    if not _has_items(rows):
        raise TypeError(f'{needs}, but got {reprlib.repr(given)}. Write them as in {{"a name": [(0, 5), (1, 7)]}}')
    pairs = [_pair(row, needs) for row in itertools.islice(rows, MAX_CHART_POINTS + 1)]
    if len(pairs) > MAX_CHART_POINTS:
        raise ValueError(f"{needs}, and no more than {MAX_CHART_POINTS:,}. Pass fewer: every hundredth, say")
    return sorted(pairs) if has_keys else pairs


def _pair(row: Any, needs: str) -> tuple[float, float]:
    if type(row) is not tuple:
        if not _has_items(row) or isinstance(row, Mapping | set):
            hint = "`zip(xs, ys)`, or `enumerate(ys)` to count from 0"
            raise TypeError(f"{needs}, but one item is {reprlib.repr(_plain(row))}. Pass {hint}")
        row = tuple(itertools.islice(row, 3))
    if len(row) != 2:
        size = "more" if len(row) > 2 else "fewer"
        raise ValueError(f"{needs}, but one item has {size} than two values. For a list of each, pass `zip(xs, ys)`")
    return _number(row[0], needs), _number(row[1], needs)


def _number(value: Any, needs: str) -> float:
    """A value that is missing is NaN."""
    if type(value) is float:
        return value
    value = _plain(value)
    if value is None or type(value).__name__ == "NAType":
        return math.nan
    is_real = isinstance(value, numbers.Real | Decimal) or getattr(value, "is_real", None) is True  # as sympy says it
    if not is_real or type(value).__name__ == "timedelta64":  # numpy counts a length of time as an integer
        what = f"{reprlib.repr(value)} is a {type(value).__name__}"
        raise TypeError(f"{needs}, of numbers, but {what}. Turn it into a number, or use matplotlib")
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _plain(value: Any) -> Any:
    """Python's own number for one of numpy's, or for an array of one. numpy would give some times as integers too."""
    is_one = getattr(value, "size", None) == 1 and getattr(getattr(value, "dtype", None), "kind", "m") not in "mM"
    return value.item() if is_one else value


def _has_items(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0
