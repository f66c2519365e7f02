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
_BEARINGS = [sin_cos((column - 3.5) * _CELL) for column in range(8)]
_ELEVATIONS = [sin_cos(0.0 if row in (2, 3) else (2.5 - row) * _CELL) for row in range(8)]
_LEVEL_ROW = 3


class Rangefinder:
    def __init__(self, chance: Chance, solids: Solids) -> None:
        self._solids = solids
        self._scale = 1.0 + RANGE_SCALE_SPREAD * chance.source("range scale").normal()
        self._noise = chance.source("range")

    def distance(self, nose: Place, tick: int) -> int:
        """The grid's reading for whichever of the two middle columns has the nearer thing in it."""
        left, right = self._reaches(nose, _BEARINGS[3:5])
        errors = self._noise.eight(8 * tick + _LEVEL_ROW)
        return self._reading(left, errors[3]) if left <= right else self._reading(right, errors[4])

    def grid(self, nose: Place, tick: int) -> list[int]:
        reaches = self._reaches(nose, _BEARINGS)
        readings = []
        for row, (rise, run) in enumerate(_ELEVATIONS):
            to_the_mat = NOSE_HEIGHT / -rise if rise < 0.0 else inf
            over_the_top = (SOLID_HEIGHT - NOSE_HEIGHT) / rise if rise > 0.0 else inf
            for column, error in enumerate(self._noise.eight(8 * tick + row)):
                slant = reaches[column] / run
                if slant > over_the_top:
                    readings.append(LONGEST_RANGE)
                else:
                    readings.append(self._reading(slant if slant < to_the_mat else to_the_mat, error))
        return readings

    def _reaches(self, nose: Place, bearings: list[tuple[float, float]]) -> list[float]:
        x, y, heading = nose
        sin, cos = sin_cos(heading)
        ray = self._solids.ray
        return [ray(x, y, sin * ahead + cos * right, cos * ahead - sin * right, inf) for right, ahead in bearings]

    def _reading(self, true_range: float, error: float) -> int:
        if true_range >= LONGEST_RANGE:
            return LONGEST_RANGE
        reading = int(true_range * self._scale + (RANGE_NOISE + RANGE_NOISE_GROWTH * true_range) * error + 0.5)
        return 0 if reading < 0 else reading if reading < LONGEST_RANGE else LONGEST_RANGE
