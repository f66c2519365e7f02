"""The time-of-flight sensor: a grid of 8 by 8 rays from the nose."""

from math import inf

from bugbot.constants import (
    LONGEST_RANGE,
    NOSE_HEIGHT,
    RANGE_FIELD,
    RANGE_NOISE,
    RANGE_NOISE_GROWTH,
    RANGE_SCALE_SPREAD,
    SOLID_HEIGHT,
)
from bugbot.geometry import Place
from bugbot.maths import sin_cos
from bugbot.noise import Chance
from bugbot.solids import Solids

_CELL = RANGE_FIELD / 8
_BEARINGS = [(column - 3.5) * _CELL for column in range(8)]
_ELEVATIONS = [sin_cos(0.0 if row in (2, 3) else (2.5 - row) * _CELL) for row in range(8)]
_LEVEL_ROW = 3


class Rangefinder:
    def __init__(self, chance: Chance, solids: Solids) -> None:
        self._solids = solids
        self._scale = 1.0 + RANGE_SCALE_SPREAD * chance.source("range scale").normal()
        self._noise = chance.source("range")

    def distance(self, nose: Place, tick: int) -> int:
        """The grid's reading for whichever of the two middle columns has the nearer thing in it."""
        reach, column = min((self._reach(nose, column), column) for column in (3, 4))
        return self._reading(reach, tick * 64 + _LEVEL_ROW * 8 + column)

    def grid(self, nose: Place, tick: int) -> list[int]:
        reaches = [self._reach(nose, column) for column in range(8)]
        ranges = []
        for rise, run in _ELEVATIONS:
            to_the_mat = NOSE_HEIGHT / -rise if rise < 0.0 else inf
            over_the_top = (SOLID_HEIGHT - NOSE_HEIGHT) / rise if rise > 0.0 else inf
            for reach in reaches:
                slant = reach / run
                ranges.append(inf if slant > over_the_top else to_the_mat if slant > to_the_mat else slant)
        return [self._reading(true_range, index) for index, true_range in enumerate(ranges, tick * 64)]

    def _reach(self, nose: Place, column: int) -> float:
        x, y, heading = nose
        sin, cos = sin_cos(heading + _BEARINGS[column])
        return self._solids.ray(x, y, sin, cos, inf)

    def _reading(self, true_range: float, index: int) -> int:
        if true_range >= LONGEST_RANGE:
            return LONGEST_RANGE
        error = (RANGE_NOISE + RANGE_NOISE_GROWTH * true_range) * self._noise.normal(index)
        reading = int(true_range * self._scale + error + 0.5)
        return 0 if reading < 0 else reading if reading < LONGEST_RANGE else LONGEST_RANGE
