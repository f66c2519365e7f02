"""How the robot truly moves over the mat. Nothing here depends on a sensor."""

from math import sqrt

from bugbot.constants import (
    DRAW_INTERVAL,
    SLIP,
    SLIP_MEMORY,
    STRENGTH_SPREAD,
    TICK,
    TOP_SPEED,
    TOP_TURN_RATE,
    VEER_SPREAD,
)
from bugbot.contact import Contact
from bugbot.motors import Motors
from bugbot.noise import Chance
from bugbot.pose import Pose
from bugbot.world import World

_SLIP_KEPT = 1.0 - DRAW_INTERVAL / SLIP_MEMORY
_SLIP_ADDED = SLIP * sqrt(1.0 - _SLIP_KEPT * _SLIP_KEPT)  # holds the standard deviation at SLIP


class Body:
    def __init__(self, chance: Chance, world: World) -> None:
        self.motors = Motors(chance)
        self.pose = Pose(*world.start)
        self.contact = Contact(world.solids)
        self._top_speed = TOP_SPEED * (1.0 + STRENGTH_SPREAD * chance.source("travel strength").normal())
        self._top_turn_rate = TOP_TURN_RATE * (1.0 + STRENGTH_SPREAD * chance.source("spin strength").normal())
        self._veer = VEER_SPREAD * chance.source("veer").normal()
        self._travel_noise = chance.source("travel slip")
        self._spin_noise = chance.source("spin slip")
        self._travel_slip = SLIP * chance.source("first travel slip").normal()
        self._spin_slip = SLIP * chance.source("first spin slip").normal()
        self._travel_gain = self._spin_gain = 0.0
        self.speed = 0.0
        self.travelled = 0.0  # cm, up to the start of the tick

    def draw(self, tick: int) -> None:
        """Settle the grip and the battery's power for the coming draw interval."""
        self._travel_slip = self._travel_slip * _SLIP_KEPT + _SLIP_ADDED * self._travel_noise.normal(tick)
        self._spin_slip = self._spin_slip * _SLIP_KEPT + _SLIP_ADDED * self._spin_noise.normal(tick)
        power = self.motors.drain()
        self._travel_gain = self._top_speed * power * (1.0 - self._travel_slip)
        self._spin_gain = self._top_turn_rate * power * (1.0 - self._spin_slip)

    def step(self, tick: int) -> None:
        motors = self.motors
        motors.step()
        right = motors.right * self._travel_gain
        forward = motors.forward * self._travel_gain
        self.pose.step(right, forward, motors.spin * self._spin_gain + forward * self._veer)
        self.travelled += self.speed * TICK
        self.speed = sqrt(right * right + forward * forward)
        if self.travelled >= self.contact.clear_until and self.speed:
            self.speed = self.contact.resist(self.pose, self.travelled, tick)
