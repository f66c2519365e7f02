"""The record of where the robot truly went."""

from bugbot.constants import TICKS_PER_SECOND
from bugbot.pose import Pose

MOST_POINTS = 2_000

Point = tuple[float, float, float, float]  # time, x, y, heading that counts whole turns


class Trail:
    """Ten points a second at first. The rate halves whenever the record is full, so a long run stays small."""

    def __init__(self, time: float, tick: int, pose: Pose) -> None:
        self.points: list[Point] = [(time, pose.x, pose.y, pose.heading)]
        self._interval = TICKS_PER_SECOND // 10
        self.next_tick = tick + self._interval

    def record(self, pose: Pose) -> None:
        """Add the point that is due at `next_tick`."""
        self.points.append((self.next_tick / TICKS_PER_SECOND, pose.x, pose.y, pose.heading))
        if len(self.points) > MOST_POINTS:
            del self.points[1::2]
            self._interval *= 2
        self.next_tick += self._interval
