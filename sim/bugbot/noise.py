"""Random numbers that are a pure function of a seed, a source's name and a tick.

Nothing is used up by a draw, so neither an extra reading nor a new source can change any other number.
"""

from math import sqrt

_64_BITS = (1 << 64) - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_MEAN_OF_FOUR_BYTES = 4 * 255 / 2
_SPREAD_OF_FOUR_BYTES = sqrt(4 * (256 * 256 - 1) / 12)
_TWO_DICE = [((byte >> 4) + (byte & 15) - 15) / sqrt(2 * (16 * 16 - 1) / 12) for byte in range(256)]


def _scramble(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator (Steele, Lea and Flood) that starts at `key`."""
    bits = (key + index * _GOLDEN_RATIO) & _64_BITS
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _64_BITS
    return bits ^ bits >> 31


class Noise:
    """One source's stream. A quantity that is fixed for the whole run takes the draw at tick 0.

    `level` draws every number towards the mean: 1 leaves it as it is, and 0 leaves only the mean.
    """

    def __init__(self, seed: int, source: str, level: float = 1.0) -> None:
        key = _scramble(seed, 1)
        for byte in source.encode():
            key = _scramble(key, byte)
        self._key = key
        self._level = level

    def uniform(self, tick: int = 0) -> float:
        """From 0 up to 1."""
        return (_scramble(self._key, tick) >> 11) / (1 << 53) * self._level + (1.0 - self._level) / 2

    def normal(self, tick: int = 0) -> float:
        """Bell-shaped, with mean 0 and standard deviation 1. As a sum of four uniform draws, it stays within 3.5."""
        a, b, c, d, _, _, _, _ = _scramble(self._key, tick).to_bytes(8, "little")
        return (a + b + c + d - _MEAN_OF_FOUR_BYTES) / _SPREAD_OF_FOUR_BYTES * self._level

    def eight(self, tick: int) -> list[float]:
        """Eight coarser numbers for the price of one. Each is triangular, with mean 0 and standard deviation 1."""
        level = self._level
        return [_TWO_DICE[byte] * level for byte in _scramble(self._key, tick).to_bytes(8, "little")]


class Chance:
    """All the luck of one robot on one day."""

    def __init__(self, seed: int, level: float) -> None:
        self._seed = seed
        self._level = level

    def source(self, name: str) -> Noise:
        return Noise(self._seed, name, self._level)
