"""Keeping the robot out of solid things, and the record of when it met them."""

from math import inf

from bugbot.constants import BUMP_TICKS, FRICTION, ROBOT_RADIUS, TICK, TICKS_PER_SECOND
from bugbot.geometry import length, nearest_on
from bugbot.pose import Pose
from bugbot.solids import Piece, Solids

MOST_RECORDED = 100

_WITHIN_A_STEP = 1.0  # cm: further than the fastest robot goes in a tick
_NEIGHBOURHOOD = 15.0  # cm
_PARTED = 0.2  # cm; after such a gap, meeting the same thing is a new collision
_FELT_PUSH = 0.5  # cm/s

Surface = tuple[int, float, float, float]  # its owner, the gap to it, and the direction straight out of it


class Contact:
    """Every piece is convex, so a step that does not cross its tangent at the nearest point cannot enter it."""

    def __init__(self, solids: Solids) -> None:
        self.collisions = 0
        self.record: list[tuple[float, float, float]] = []  # the time and the spot of each of the first few
        self.touching: list[int] = []
        self.clear_until = 0.0 if solids.pieces else inf  # nothing is in reach before the robot has travelled this far
        self._pieces = solids.pieces
        self._nearby: list[Piece] = []
        self._nearby_until = 0.0
        self._felt_until = -inf

    def is_felt(self, tick: int) -> bool:
        return tick <= self._felt_until

    def resist(self, pose: Pose, travelled: float, tick: int) -> float:
        """Take from the coming tick's velocity whatever would enter a solid, and return the speed that is left."""
        surfaces = self._surfaces_in_reach(pose, travelled)
        if self.touching:
            close = [owner for owner, gap, _, _ in surfaces if gap < _PARTED]
            self.touching = [owner for owner in self.touching if owner in close]
        x_speed, y_speed = pose.x_speed, pose.y_speed
        for owner, gap, out_x, out_y in surfaces:
            outward = x_speed * out_x + y_speed * out_y
            push = -outward - gap / TICK
            if push > 0.0:
                slide = x_speed * out_y - y_speed * out_x
                lost = min(abs(slide), FRICTION * push)
                slide -= lost if slide > 0.0 else -lost
                outward += push
                x_speed, y_speed = outward * out_x + slide * out_y, outward * out_y - slide * out_x
                if owner not in self.touching:
                    self._collide(
                        owner, tick, pose.x - out_x * (ROBOT_RADIUS + gap), pose.y - out_y * (ROBOT_RADIUS + gap)
                    )
                elif push > _FELT_PUSH:
                    self._felt_until = tick + BUMP_TICKS
        for _, gap, out_x, out_y in surfaces:  # in a corner, sliding along one face can lead into another
            inward = -(x_speed * out_x + y_speed * out_y) * TICK
            if inward > gap + 1e-12:
                x_speed, y_speed = x_speed * gap / inward, y_speed * gap / inward
        if x_speed != pose.x_speed or y_speed != pose.y_speed:
            pose.deflect(x_speed, y_speed)
        return length(x_speed, y_speed)

    def _collide(self, owner: int, tick: int, x: float, y: float) -> None:
        self.touching.append(owner)
        self.collisions += 1
        self._felt_until = tick + BUMP_TICKS
        if len(self.record) < MOST_RECORDED:
            self.record.append((tick / TICKS_PER_SECOND, x, y))

    def _surfaces_in_reach(self, pose: Pose, travelled: float) -> list[Surface]:
        if travelled >= self._nearby_until:
            self._nearby = [piece for piece in self._pieces if _surface(piece, pose)[1] < _NEIGHBOURHOOD]
            self._nearby_until = travelled + _NEIGHBOURHOOD - _WITHIN_A_STEP
        self.clear_until = self._nearby_until
        in_reach = []
        for piece in self._nearby:
            surface = _surface(piece, pose)
            self.clear_until = min(self.clear_until, travelled + surface[1] - _WITHIN_A_STEP)
            if surface[1] < _WITHIN_A_STEP:
                in_reach.append(surface)
        return in_reach


def _surface(piece: Piece, pose: Pose) -> Surface:
    owner, segment, radius = piece
    _, x, y = nearest_on(segment, pose.x, pose.y)
    apart = length(x, y) or 1.0
    gap = apart - radius - ROBOT_RADIUS
    return owner, gap if gap > 0.0 else 0.0, x / apart, y / apart
