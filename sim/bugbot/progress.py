"""How well the robot's middle keeps to the world's line."""

from math import floor, inf

from bugbot.geometry import length, nearest_on
from bugbot.maths import clamp
from bugbot.world import Thing

ON_THE_LINE = 15.0  # cm; travel further from the line than this earns no progress
_LOOK_INTERVAL = 1.0  # cm travelled
_LOOK_INTERVAL_WHEN_LOST = 5.0

Fix = tuple[int, float, float]  # the nearest segment, how far along the line that spot is, and how far away
Standing = tuple[Fix, float, float]  # and the cm covered, and the greatest distance from the line


class Progress:
    def __init__(self, line: Thing | None) -> None:
        self.next_look = 0.0 if line else inf
        self.length = 0.0
        self._segments = line.segments if line else []
        self._closed = bool(line and line.closed)
        self._stretches = []  # where each segment starts along the line, and its length
        for _, _, dx, dy in self._segments:
            self._stretches.append((self.length, length(dx, dy)))
            self.length += length(dx, dy)
        self._standing: Standing = (0, 0.0, inf), 0.0, 0.0

    def look(self, x: float, y: float, travelled: float) -> None:
        self._standing = self._seen_from(x, y)
        is_lost = self._standing[0][2] > ON_THE_LINE
        self.next_look = travelled + (_LOOK_INTERVAL_WHEN_LOST if is_lost else _LOOK_INTERVAL)

    def at(self, x: float, y: float) -> tuple[float, float]:
        """The cm covered along the line and the greatest distance from it, if the robot is now here."""
        return self._seen_from(x, y)[1:]

    def _seen_from(self, x: float, y: float) -> Standing:
        (index, was_along, was_away), covered, furthest = self._standing
        if was_away <= ON_THE_LINE and (fix := self._followed(index, x, y))[2] <= ON_THE_LINE:
            return fix, covered + self._between(was_along, fix[1]), max(furthest, fix[2])
        fix = min((self._fix_on(index, x, y) for index in range(len(self._segments))), key=lambda fix: fix[2])
        if fix[2] > ON_THE_LINE:
            fix = index, was_along, fix[2]  # remember where it left
        else:  # Rejoining can only lose progress, or circling over one stretch would add up to a lap.
            covered = clamp(covered + self._between(was_along, fix[1]), min(covered, 0.0), max(covered, 0.0))
        return fix, covered, max(furthest, fix[2])

    def _between(self, along: float, further_along: float) -> float:
        gained = further_along - along
        return gained - self.length * floor(gained / self.length + 0.5) if self._closed else gained

    def _followed(self, index: int, x: float, y: float) -> Fix:
        """Move along the line while that comes nearer, so that where it crosses itself the robot keeps its branch."""
        best, count = self._fix_on(index, x, y), len(self._segments)
        for step in (1, -1):
            while self._closed or 0 <= best[0] + step < count:
                neighbour = self._fix_on((best[0] + step) % count, x, y)
                if neighbour[2] >= best[2]:
                    break
                best = neighbour
        return best

    def _fix_on(self, index: int, x: float, y: float) -> Fix:
        share, dx, dy = nearest_on(self._segments[index], x, y)
        begins, stretch = self._stretches[index]
        return index, begins + share * stretch, length(dx, dy)
