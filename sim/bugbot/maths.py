"""Arithmetic that gives the same bits on every platform, which the C library's trigonometry does not."""

from math import floor, sqrt

_RADIANS_PER_DEGREE = 3.141592653589793 / 180


def sin_cos(degrees: float) -> tuple[float, float]:
    """Taylor series about the nearest right angle: exact there, and within 2e-9 between."""
    quarters = floor(degrees / 90.0 + 0.5)
    x = (degrees - 90.0 * quarters) * _RADIANS_PER_DEGREE
    xx = x * x
    sin = x * (1.0 - xx * (1 / 6 - xx * (1 / 120 - xx * (1 / 5_040 - xx * (1 / 362_880)))))
    cos = 1.0 - xx * (1 / 2 - xx * (1 / 24 - xx * (1 / 720 - xx * (1 / 40_320 - xx * (1 / 3_628_800)))))
    if quarters & 2:
        sin, cos = -sin, -cos
    return (cos, -sin) if quarters & 1 else (sin, cos)


def arctan(slope: float) -> float:
    """In degrees, within 1e-6. Quartering the angle first keeps the series short."""
    for _ in range(2):
        slope /= 1.0 + sqrt(1.0 + slope * slope)
    xx = slope * slope
    tail = 1 / 9 - xx * (1 / 11 - xx * (1 / 13 - xx * (1 / 15 - xx / 17)))
    return 4.0 * slope * (1.0 - xx * (1 / 3 - xx * (1 / 5 - xx * (1 / 7 - xx * tail)))) / _RADIANS_PER_DEGREE


def compass(degrees: float) -> float:
    """The same direction, from 0 up to but not including 360."""
    wrapped = degrees - 360.0 * floor(degrees / 360.0)
    return wrapped if 0.0 < wrapped < 360.0 else 0.0  # a tiny negative angle rounds to 360


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def rounded(value: float, steps_per_unit: int) -> float:
    """To the nearest step, and never -0.0."""
    return floor(value * steps_per_unit + 0.5) / steps_per_unit
