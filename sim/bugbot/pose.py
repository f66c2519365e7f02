"""A place and direction on the mat, and the motion that carries it through the current tick."""

from bugbot.constants import TICK
from bugbot.maths import sin_cos


class Pose:
    """The state is that at the start of the tick. Velocity holds for the whole tick, so `at` is exact within it.

    The heading is not wrapped: it counts whole turns.
    """

    def __init__(self, x: float = 0.0, y: float = 0.0, heading: float = 0.0) -> None:
        self.x, self.y, self.heading = x, y, heading
        self.right = self.forward = self.turn_rate = 0.0
        self.x_speed = self.y_speed = 0.0

    def step(self, right: float, forward: float, turn_rate: float) -> None:
        """Finish this tick, and begin the next at the given velocity in the robot's own frame."""
        self.x += self.x_speed * TICK
        self.y += self.y_speed * TICK
        self.heading += self.turn_rate * TICK
        self.right, self.forward, self.turn_rate = right, forward, turn_rate
        if right or forward:
            sin, cos = sin_cos(self.heading + turn_rate * (TICK / 2))
            self.x_speed = forward * sin + right * cos
            self.y_speed = forward * cos - right * sin
        else:  # standing or spinning, which many lessons only do
            self.x_speed = self.y_speed = 0.0

    def deflect(self, x_speed: float, y_speed: float) -> None:
        """Replace this tick's velocity with one given in the mat's frame."""
        sin, cos = sin_cos(self.heading + self.turn_rate * (TICK / 2))
        self.x_speed, self.y_speed = x_speed, y_speed
        self.right, self.forward = x_speed * cos - y_speed * sin, x_speed * sin + y_speed * cos

    def at(self, into_tick: float) -> tuple[float, float, float]:
        """(x, y, heading), `into_tick` seconds after the tick began."""
        return (
            self.x + self.x_speed * into_tick,
            self.y + self.y_speed * into_tick,
            self.heading + self.turn_rate * into_tick,
        )

    def place(self, x: float, y: float, heading: float, into_tick: float) -> None:
        """Make `at(into_tick)` give these values, keeping the velocity in the robot's own frame."""
        self.heading = heading - self.turn_rate * into_tick
        velocity = self.right, self.forward, self.turn_rate
        self.turn_rate = 0.0  # so that the step only aims the velocity along the new heading
        self.step(*velocity)
        self.x = x - self.x_speed * into_tick
        self.y = y - self.y_speed * into_tick
