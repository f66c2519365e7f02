"""One connected robot: its parts, stepped together."""

from bugbot.body import Body
from bugbot.camera import Camera
from bugbot.constants import ROBOT_RADIUS, TICKS_PER_DRAW
from bugbot.geometry import Place
from bugbot.lamp import Lamp
from bugbot.maths import sin_cos
from bugbot.noise import Chance
from bugbot.progress import Progress
from bugbot.rangefinder import Rangefinder
from bugbot.sensors import Sensors
from bugbot.trail import Trail
from bugbot.world import World
from bugbot.zones import Visits


class Robot:
    def __init__(self, world: World, time: float, tick: int) -> None:
        chance = Chance(world.seed, world.noise)
        self.body = Body(chance, world)
        self.sensors = Sensors(chance)
        self.rangefinder = Rangefinder(chance, world.solids)
        self.camera = Camera(chance, world)
        self.lamp = Lamp()
        self.trail = Trail(time, tick, self.body.pose)
        self.visits = Visits(world.all("zone"))
        self.progress = Progress(world.line)
        self.range_read_at = self.drove_on_range_at = 0.0  # the last reading, and the last that driving followed
        self._next_look = 0.0
        self.body.draw(tick)
        self.sensors.draw(tick)
        self._look()

    def run(self, from_tick: int, to_tick: int) -> None:
        body, sensors, trail = self.body, self.sensors, self.trail
        if not body.motors.are_off:
            self.drove_on_range_at = self.range_read_at
        for tick in range(from_tick + 1, to_tick + 1):
            if not tick % TICKS_PER_DRAW:
                body.draw(tick)
                sensors.draw(tick)
            body.step(tick)
            sensors.step(body.pose)
            if tick == trail.next_tick:
                trail.record(body.pose)
            if body.travelled >= self._next_look:
                self._look()

    def nose(self, into_tick: float) -> Place:
        """Where the range sensor and the camera truly are."""
        x, y, heading = self.body.pose.at(into_tick)
        sin, cos = sin_cos(heading)
        return x + ROBOT_RADIUS * sin, y + ROBOT_RADIUS * cos, heading

    def _look(self) -> None:
        pose, travelled = self.body.pose, self.body.travelled
        for record in (self.visits, self.progress):
            if travelled >= record.next_look:
                record.look(pose.x, pose.y, travelled)
        self._next_look = min(self.visits.next_look, self.progress.next_look)
