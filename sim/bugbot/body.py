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
from bugbot.motors import Motors
from bugbot.noise import Noise
from bugbot.pose import Pose

_SLIP_KEPT = 1.0 - DRAW_INTERVAL / SLIP_MEMORY
_SLIP_ADDED = SLIP * sqrt(1.0 - _SLIP_KEPT * _SLIP_KEPT)  # holds the standard deviation at SLIP


class Body:
    def __init__(self, seed: int) -> None:
        self.motors = Motors(seed)
        self.pose = Pose()
        self._top_speed = TOP_SPEED * (1.0 + STRENGTH_SPREAD * Noise(seed, "travel strength").normal())
        self._top_turn_rate = TOP_TURN_RATE * (1.0 + STRENGTH_SPREAD * Noise(seed, "spin strength").normal())
        self._veer = VEER_SPREAD * Noise(seed, "veer").normal()
        self._travel_noise = Noise(seed, "travel slip")
        self._spin_noise = Noise(seed, "spin slip")
        self._travel_slip = SLIP * Noise(seed, "first travel slip").normal()
        self._spin_slip = SLIP * Noise(seed, "first spin slip").normal()
        self._travel_gain = self._spin_gain = 0.0
        self._speed = self._travelled = 0.0

    def draw(self, tick: int) -> None:
        """Settle the grip and the battery's power for the coming draw interval."""
        self._travel_slip = self._travel_slip * _SLIP_KEPT + _SLIP_ADDED * self._travel_noise.normal(tick)
        self._spin_slip = self._spin_slip * _SLIP_KEPT + _SLIP_ADDED * self._spin_noise.normal(tick)
        power = self.motors.drain()
        self._travel_gain = self._top_speed * power * (1.0 - self._travel_slip)
        self._spin_gain = self._top_turn_rate * power * (1.0 - self._spin_slip)

    def step(self) -> None:
        motors = self.motors
        motors.step()
        right = motors.right * self._travel_gain
        forward = motors.forward * self._travel_gain
        self.pose.step(right, forward, motors.spin * self._spin_gain + forward * self._veer)
        self._travelled += self._speed * TICK
        self._speed = sqrt(right * right + forward * forward)

    def travelled(self, into_tick: float) -> float:
        return self._travelled + self._speed * into_tick
