"""A chart's values as one line of a lock, and whether they have moved since.

A short column is listed. A long one is cut into parts, and each part is kept as its mean, which says how far it moved,
and as a checksum, which notices a single point. The checksum is a weighted sum and not a hash, so that it can be
compared with a tolerance: a hash of rounded values would flip whenever noise carried one over a rounding boundary.

A picture shows a value only so finely. One that has more digits is listed to that step, as "about", and a checksum
notices a smaller move.
"""

import functools
import itertools
import math
import operator
import re
from collections.abc import Sequence

from msgspec import Struct

from lessonbake.messages.outputs import Column

TOLERANCE = 2e-6  # about six significant digits

_LONGEST_LISTED = 48
_PARTS = 8
_NOISE_PER_POINT = 4e-7  # a few of float32's last bits, which add up as a random walk
_NOT_FINITE = {"nan": 2001.0, "inf": 2002.0, "-inf": 2003.0}  # beyond what any finite value is scaled to
_GOLDEN = (math.sqrt(5) - 1) / 2

_NUMBER = r"(?:-?(?:\d+(?:\.\d+)?(?:e[-+]\d+)?|inf)|nan)"
_FLOOR = r"[1-9]e(?:\+\d+|-[12]?\d\d|-300)"  # which is divided by
_EACH_PART = rf"((?: {_NUMBER}){{{_PARTS}}})"
_SUMMARY = (
    rf"([1-9]\d{{1,11}}) values from ({_NUMBER}) to ({_NUMBER}); "
    rf"means{_EACH_PART}; checks{_EACH_PART}; floor ({_FLOOR})"
)
_LIST = rf"{_NUMBER}(?: {_NUMBER})*"
_ROUNDED = rf"about ({_LIST}); check ({_NUMBER}); floor ({_FLOOR})"
PATTERN = rf"^(?:{_SUMMARY}|{_ROUNDED}|(?:{_LIST})?)$"


class Values(Struct, frozen=True):
    """A column, with the size below which its values are compared absolutely, not to so many digits."""

    numbers: Sequence[float]
    floor: float
    step: float = 0
    is_logarithmic: bool = False

    def as_shown(self, number: float) -> float:
        if not self.step or not math.isfinite(number):
            return number
        return float(f"{number:.3g}") if self.is_logarithmic else round(number / self.step) * self.step


def with_floors(columns: Sequence[tuple[str, Column]]) -> list[Values]:
    """Each column comes with its panel's name. The floor is a thousandth of the largest value along the same axis."""
    largest: dict[tuple[str, str], float] = {}
    for panel, column in columns:
        size = max(map(abs, filter(math.isfinite, column.values)), default=0.0)
        largest[panel, column.name] = max(size, largest.get((panel, column.name), 0.0))
    return [
        Values(column.values, 1e-300, column.step, is_logarithmic=True)
        if column.is_logarithmic
        else Values(column.values, max(1e-300, largest[panel, column.name] / 1000, column.step * 10), column.step)
        for panel, column in columns
    ]


def as_text(values: Values) -> str:
    numbers, floor = values.numbers, f"{values.floor:.0e}"
    if len(numbers) <= _LONGEST_LISTED:
        listed = " ".join(_short(values.as_shown(number)) for number in numbers)
        if not any(_differ(values.as_shown(number), number, values.floor, TOLERANCE / 10) for number in numbers):
            return listed
        return f"about {listed}; check {_checksum(numbers, float(floor)):.7f}; floor {floor}"
    low, high = (_short(values.as_shown(end)) for end in _extremes(numbers))
    parts = [numbers[start:end] for start, end in _bounds(len(numbers))]
    means = " ".join(f"{_mean(part) + 0.0:.9g}" for part in parts)  # enough digits to tell one point's share
    checks = " ".join(f"{_checksum(part, float(floor)):.6f}" for part in parts)
    return f"{len(numbers)} values from {low} to {high}; means {means}; checks {checks}; floor {floor}"


def movement(locked: str, values: Values) -> str | None:
    """How the values differ from those that `as_text` gave `locked` for, in words, or None if they do not."""
    summary, rounded = re.fullmatch(_SUMMARY, locked), re.fullmatch(_ROUNDED, locked)
    listed = [] if summary else [*map(float, (rounded[1] if rounded else locked).split())]
    count = int(summary[1]) if summary else len(listed)
    if count != len(values.numbers):
        return f"had {count:,} values, and now has {len(values.numbers):,}"
    if not rounded:
        return _long_movement(summary, values) if summary else _short_movement(listed, values)
    if abs(_checksum(values.numbers, float(rounded[3])) - float(rounded[2])) <= _slack(count):
        return None
    shown = Values([*map(values.as_shown, values.numbers)], values.floor)
    return _short_movement(listed, shown) or "moved, by less than the picture shows"


def joint_check(columns: Sequence[Values]) -> tuple[float, float]:
    """One checksum for them all, and how far noise may move it. A floor tells its column's scale, so it counts."""
    checks = (_checksum(each.numbers, each.floor) + math.log(each.floor) for each in columns)
    slack = 2 * math.hypot(*(_slack(len(each.numbers)) for each in columns))
    return math.fsum(map(operator.mul, _weights(len(columns)), checks)), slack


def _short_movement(old: list[float], values: Values) -> str | None:
    pairs = enumerate(zip(old, values.numbers, strict=True), 1)
    moved = [(place, was, now) for place, (was, now) in pairs if _differ(was, now, values.floor)]
    if not moved:
        return None
    place, was, now = max(
        moved, key=lambda move: abs(move[2] - move[1]) if math.isfinite(move[2] - move[1]) else math.inf
    )
    how = f"from {_short(was)} to {_short(now)}" + (f" ({now - was:+.3g})" if math.isfinite(now - was) else "")
    if len(moved) == 1:
        return f"moved at point {place} of {len(old)}, {how}"
    return f"moved at {len(moved)} of {len(old)} points, most at point {place}, {how}"


def _long_movement(summary: re.Match[str], values: Values) -> str | None:
    low, high, floor = float(summary[2]), float(summary[3]), float(summary[6])
    moved = []
    for (start, end), mean, check in zip(_bounds(int(summary[1])), summary[4].split(), summary[5].split(), strict=True):
        part = values.numbers[start:end]
        size = max(map(abs, filter(math.isfinite, part)), default=0.0)
        slack = _slack(len(part))
        if _differ(float(mean), _mean(part), floor + size) or abs(_checksum(part, floor) - float(check)) > slack:
            moved.append((start, end, _mean(part) - float(mean)))
    if not moved:
        return None
    start, end, shift = max(moved, key=lambda part: abs(part[2]))
    among = f"among points {start + 1:,} to {end:,} of {len(values.numbers):,}"
    if len(moved) == 1:
        words = f"moved {among}, by about {_rough(shift * (end - start))} in all"
    else:
        words = f"moved in {len(moved)} of its {_PARTS} parts, most {among}, by about {_rough(shift)} on average"
    new_low, new_high = map(values.as_shown, _extremes(values.numbers))
    if _differ(low, new_low, floor) or _differ(high, new_high, floor):
        words += f"; it ran from {_short(low)} to {_short(high)}, and now from {_short(new_low)} to {_short(new_high)}"
    return words


def _slack(count: int) -> float:
    return TOLERANCE + _NOISE_PER_POINT * math.sqrt(count)


def _extremes(numbers: Sequence[float]) -> tuple[float, float]:
    finite = list(filter(math.isfinite, numbers)) or [math.nan]
    return min(finite), max(finite)


def _short(number: float) -> str:
    return f"{number + 0.0:.7g}"


def _rough(number: float) -> str:
    return f"{float(f'{number:.2g}'):+g}"


def _differ(was: float, now: float, floor: float, tolerance: float = TOLERANCE) -> bool:
    if not (math.isfinite(was) and math.isfinite(now)):
        return str(was) != str(now)
    return abs(was - now) > tolerance * (max(abs(was), abs(now)) + floor)


def _bounds(count: int) -> list[tuple[int, int]]:
    return list(itertools.pairwise(count * part // _PARTS for part in range(_PARTS + 1)))


def _mean(numbers: Sequence[float]) -> float:
    return math.fsum(map((1 / len(numbers)).__mul__, filter(math.isfinite, numbers)))


def _checksum(numbers: Sequence[float], floor: float) -> float:
    """Weights differ, so that order counts, and alternate in sign, so that noise common to all points cancels.

    asinh makes a change count in proportion to its value, down to the floor.
    """
    scaled = list(map(math.asinh, map(floor.__rtruediv__, numbers)))
    if not math.isfinite(sum(scaled)):
        scaled = [_scaled(number, floor) for number in numbers]
    return math.fsum(map(operator.mul, _weights(len(scaled)), scaled))


@functools.lru_cache(maxsize=16)
def _weights(count: int) -> list[float]:
    return [(1 + index * _GOLDEN % 1) * (-1 if index % 2 else 1) for index in range(count)]


def _scaled(number: float, floor: float) -> float:
    if not math.isfinite(number):
        return _NOT_FINITE[str(number)]
    if abs(number) > floor * 1e9:  # the same as asinh here, where the division could overflow
        return math.copysign(math.log(2) + math.log(abs(number)) - math.log(floor), number)
    return math.asinh(number / floor)
