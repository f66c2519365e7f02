"""Which zones the robot's middle is in, and has been in."""

from math import inf

from bugbot.geometry import length
from bugbot.maths import sin_cos
from bugbot.world import Thing

MOST_VISITS = 1_000


class Visits:
    def __init__(self, zones: list[Thing]) -> None:
        self.next_look = 0.0 if zones else inf  # no edge is in reach before the robot has travelled this far
        self._zones = [(zone, *sin_cos(zone.angle)) for zone in zones]
        self._inside: list[str] = []
        self._visited: list[str] = []

    def look(self, x: float, y: float, travelled: float) -> None:
        self._inside, self._visited, to_an_edge = self._seen_from(x, y)
        self.next_look = travelled + to_an_edge

    def at(self, x: float, y: float) -> tuple[list[str], list[str]]:
        """The zones that the robot is in, and those that it has visited, if it is now here. Records nothing."""
        inside, visited, _ = self._seen_from(x, y)
        return inside, list(visited)

    def _seen_from(self, x: float, y: float) -> tuple[list[str], list[str], float]:
        inside, visited, to_an_edge = [], self._visited, inf
        for zone, sin, cos in self._zones:
            dx, dy = x - zone.x, y - zone.y
            if zone.size:
                beyond = max(abs(dx * cos - dy * sin) - zone.size[0] / 2, abs(dx * sin + dy * cos) - zone.size[1] / 2)
            else:
                beyond = length(dx, dy) - zone.radius
            to_an_edge = min(to_an_edge, abs(beyond))
            if beyond <= 0.0:
                inside.append(zone.name)
                if zone.name not in self._inside and visited[-1:] != [zone.name] and len(visited) < MOST_VISITS:
                    visited = [*visited, zone.name]
        return inside, visited, to_an_edge
