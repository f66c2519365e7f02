"""What is said of a mistake."""

from typing import NamedTuple

Place = tuple[int, int]
"""The start and end of some characters in a line."""


class Advice(NamedTuple):
    text: str = ""
    place: Place | None = None  # unless Python's own is right
