"""One connected robot: its parts, stepped together."""

from bugbot.body import Body
from bugbot.constants import TICKS_PER_DRAW
from bugbot.sensors import Sensors
from bugbot.trail import Trail


class Robot:
    def __init__(self, seed: int, time: float, tick: int) -> None:
        self.body = Body(seed)
        self.sensors = Sensors(seed)
        self.trail = Trail(time, tick)
        self.led = (0, 0, 0)
        self.body.draw(tick)
        self.sensors.draw(tick)

    def run(self, from_tick: int, to_tick: int) -> None:
        body, sensors, trail = self.body, self.sensors, self.trail
        for tick in range(from_tick + 1, to_tick + 1):
            if not tick % TICKS_PER_DRAW:
                body.draw(tick)
                sensors.draw(tick)
            body.step()
            sensors.step(body.pose)
            if tick == trail.next_tick:
                trail.record(body.pose)
