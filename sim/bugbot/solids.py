"""The surfaces that stop the robot and block its view."""

from math import sqrt

from bugbot.geometry import Segment

Piece = tuple[int, Segment, float]  # which thing it belongs to, and all that is within a radius of a segment


class Solids:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self._faces: list[Segment] = []
        self._discs: list[tuple[float, float, float]] = []

    def add(self, owner: int, segment: Segment, radius: float) -> None:
        """A face has no radius, and a disc's segment has no length."""
        self.pieces.append((owner, segment, radius))
        if radius:
            self._discs.append((segment[0], segment[1], radius))
        else:
            self._faces.append(segment)

    def ray(self, x: float, y: float, sin: float, cos: float, limit: float) -> float:
        """How far it is from (x, y) to the first surface along a heading, or `limit` if that is less."""
        for from_x, from_y, dx, dy in self._faces:
            # How far to the right of the ray each end lies. The margin leaves no crack where two faces meet.
            first = (from_x - x) * cos - (from_y - y) * sin
            last = first + dx * cos - dy * sin
            if first * last <= 1e-9 and first != last:
                share = first / (first - last)
                share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
                reach = (from_x + share * dx - x) * sin + (from_y + share * dy - y) * cos
                if -1e-6 < reach < limit:  # the nose may be touching it
                    limit = reach
        for middle_x, middle_y, radius in self._discs:
            aside = (middle_x - x) * cos - (middle_y - y) * sin
            if -radius < aside < radius:
                reach = (middle_x - x) * sin + (middle_y - y) * cos - sqrt(radius * radius - aside * aside)
                if -1e-6 < reach < limit:
                    limit = reach
        return limit if limit > 0.0 else 0.0
