import math
import statistics

import pytest

from bugbot.maths import arctan, compass, sin_cos
from bugbot.noise import Noise


def test_sin_cos_agrees_with_the_library():
    for tenths in range(-8_000, 8_000, 7):
        radians = math.radians(tenths / 10)
        assert math.dist(sin_cos(tenths / 10), (math.sin(radians), math.cos(radians))) < 2e-9


def test_arctan_agrees_with_the_library():
    for slope in [tenths / 10 for tenths in range(-300, 300)] + [1e12, -1e12]:
        assert arctan(slope) == pytest.approx(math.degrees(math.atan(slope)), abs=1e-6)


@pytest.mark.parametrize(("degrees", "wrapped"), [(-90.0, 270), (725.0, 5), (360.0, 0), (-1e-20, 0), (-5e-324, 0)])
def test_compass(degrees, wrapped):
    assert compass(degrees) == wrapped


def test_noise_is_standard_and_unrelated_across_ticks_sources_and_seeds():
    count = 5_000
    first = [Noise(0, "ab").normal(tick) for tick in range(count)]
    others = [
        [Noise(0, "ab").normal(tick + 1) for tick in range(count)],
        [Noise(0, "ba").normal(tick) for tick in range(count)],
        [Noise(1, "ab").normal(tick) for tick in range(count)],
        [Noise(seed, "ab").normal() for seed in range(count)],
    ]
    for draws in others:
        assert statistics.mean(draws) == pytest.approx(0, abs=0.05)
        assert statistics.stdev(draws) == pytest.approx(1, abs=0.05)
        assert statistics.correlation(first, draws) == pytest.approx(0, abs=0.05)
