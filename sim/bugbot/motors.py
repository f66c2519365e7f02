"""From commands to the speeds that the motors deliver, and the battery that pays for them."""

from math import sqrt

from bugbot.constants import (
    BEND,
    BEND_SPREAD,
    DRAW_INTERVAL,
    IDLE_DRAIN,
    LOWEST_FIRST_CHARGE,
    MOTOR_DRAIN,
    MOTOR_LAG,
    MOTOR_LAG_SPREAD,
    SAG,
    TICK,
)
from bugbot.noise import Chance

_STANDSTILL = 1e-9


class Motors:
    """`forward`, `right` and `spin` are fractions of top speed, each lagging behind its command."""

    def __init__(self, chance: Chance) -> None:
        self.forward = self.right = self.spin = 0.0
        self.charge = LOWEST_FIRST_CHARGE + (1.0 - LOWEST_FIRST_CHARGE) * chance.source("charge").uniform()
        self._bend = BEND + BEND_SPREAD * chance.source("bend").normal()
        lag = MOTOR_LAG + MOTOR_LAG_SPREAD * chance.source("lag").normal()
        self._catch_up = TICK / (lag + TICK / 2)  # the share of the gap to the target that one tick closes
        self._targets = (0.0, 0.0, 0.0)
        self._asked = 0.0  # the forward percentage of the last command
        self._asked_in_all, self._draws_while_on = 0.0, 0

    @property
    def power(self) -> float:
        """The forward percentage that was commanded, on average, while they were on."""
        return self._asked_in_all / (self._draws_while_on or 1)

    @property
    def are_off(self) -> bool:
        return not any(self._targets)

    def command(self, forward: float, right: float, spin: float, into_tick: float) -> None:
        """Take percentages from -100 to 100, `into_tick` seconds after the current tick began."""
        self._asked = forward
        forward, right, spin = forward / 100.0, right / 100.0, spin / 100.0
        travel = sqrt(forward * forward + right * right)
        # A diagonal is no faster than top speed.
        travel_gain = 1.0 / travel if travel > 1.0 else 1.0 + self._bend * (1.0 - travel)
        spin_gain = 1.0 + self._bend * (1.0 - abs(spin))
        old = self._targets
        new = self._targets = (forward * travel_gain, right * travel_gain, spin * spin_gain)
        if into_tick:
            # step() will apply the new targets to the whole tick. Credit the old ones with the part that they held,
            # so that a command shorter than a tick is neither lost nor stretched.
            share = into_tick / TICK * self._catch_up / (1.0 - self._catch_up)
            self.forward += (old[0] - new[0]) * share
            self.right += (old[1] - new[1]) * share
            self.spin += (old[2] - new[2]) * share

    def step(self) -> None:
        forward, right, spin = self._targets
        catch_up = self._catch_up
        self.forward += (forward - self.forward) * catch_up
        self.right += (right - self.right) * catch_up
        self.spin += (spin - self.spin) * catch_up

    def drain(self) -> float:
        """Pay for one draw interval, and return the share of full power that the battery can still supply."""
        if not self.are_off:
            self._asked_in_all += self._asked
            self._draws_while_on += 1
        effort = sqrt(self.forward * self.forward + self.right * self.right + self.spin * self.spin)
        if effort < _STANDSTILL:  # the lag alone would never quite reach zero
            self.forward = self.right = self.spin = 0.0
        charge = self.charge - (IDLE_DRAIN + MOTOR_DRAIN * effort) * DRAW_INTERVAL
        self.charge = charge if charge > 0.0 else 0.0
        return 1.0 - SAG * (1.0 - self.charge)
