"""One program's run: its time, its world, what it plotted and drew and, once it connects, its robot."""

from bugbot.constants import TICKS_PER_SECOND
from bugbot.geometry import Position
from bugbot.lamp import Colour
from bugbot.robot import Robot
from bugbot.world import Description, World, described_by

FREE_READS = 32  # between one wait and the next
READ_TIME = 0.002  # seconds, for each read after those
LONGEST_CALL = 86_400  # seconds; a call that would block for longer is a mistake, and would look like a hang

# Waits add up in whole femtoseconds and are seen in whole nanoseconds. That hides the rounding of each wait's float,
# so that ten waits of 0.1, or three of 1 / 3, make exactly 1.0.
_FEMTOSECONDS = 1e15
_FEMTOSECONDS_PER_NANOSECOND = 1_000_000
_NANOSECONDS = 1_000_000_000
_NANOSECONDS_PER_TICK = _NANOSECONDS // TICKS_PER_SECOND


Layer = tuple[list[Position], Colour, str, float | None]  # points, colour, style, size


class Simulation:
    def __init__(self, choice: tuple[int, Description] | None = None) -> None:
        """`choice` is a seed and a world. Without one, the environment chooses when the world is first needed."""
        self._choice = choice
        self._world: World | None = None
        self.layers: dict[str, Layer] = {}
        self.robot: Robot | None = None
        self.plots: dict[str, list[tuple[float, float]]] = {}
        self.time = 0.0
        self.tick = 0
        self.into_tick = 0.0  # seconds since the tick began
        self._femtoseconds = 0
        self.is_out_of_time = False
        self._reads = 0
        self._allowance, self._deadline = 0.0, float("inf")

    def allow(self, seconds: float) -> None:
        self._allowance, self._deadline = seconds, self.time + seconds

    @property
    def world(self) -> World:
        if self._world is None:
            self._world = World(*self._choice or _chosen_by_the_environment())
        return self._world

    def connect(self) -> None:
        if self.robot is None:
            self.robot = Robot(self.world, self.time, self.tick)

    def connected_robot(self, call: str) -> Robot:
        if self.robot is None:
            raise RuntimeError(f"{call}() needs the robot. Call connect() first, near the top of your program.")
        return self.robot

    def wait(self, seconds: float) -> None:
        before = self.time
        self._pass(seconds)
        if self.time != before:  # or a polling loop with wait(0) in it would never end
            self._reads = 0

    def count_read(self) -> None:
        """Make time pass for a program that polls without waiting."""
        self._reads += 1
        if self._reads > FREE_READS:
            self._pass(READ_TIME)

    def _pass(self, seconds: float) -> None:
        if self.time + seconds > self._deadline:
            self.is_out_of_time = True
            raise TimeoutError(
                f"The robot would be going for more than {self._allowance:g} seconds. Look for a loop that never ends."
            )
        self._femtoseconds += round(seconds * _FEMTOSECONDS)
        nanoseconds = (self._femtoseconds + _FEMTOSECONDS_PER_NANOSECOND // 2) // _FEMTOSECONDS_PER_NANOSECOND
        tick, spare = divmod(nanoseconds, _NANOSECONDS_PER_TICK)
        if self.robot is not None:
            self.robot.run(self.tick, tick)
        self.time = nanoseconds / _NANOSECONDS
        self.tick = tick
        self.into_tick = spare / _NANOSECONDS


def _chosen_by_the_environment() -> tuple[int, Description]:
    from os import environ

    seed = environ.get("BUGBOT_SEED", "").strip() or "0"
    if not seed.isdecimal():
        raise ValueError(f"BUGBOT_SEED must be a whole number, 0 or more, but it is {seed!r}.")
    return int(seed), described_by(environ.get("BUGBOT_WORLD", "").strip() or "mat")


current = Simulation()  # the one that the student calls act on; host.start() replaces it
