"""What the robot believes about its motion: the truth, seen through an imperfect gyro and odometer."""

from bugbot.constants import (
    GYRO_DRIFT_SPREAD,
    GYRO_NOISE,
    GYRO_SCALE_SPREAD,
    ODOMETRY_NOISE,
    ODOMETRY_SCALE_SPREAD,
    TILT_NOISE,
)
from bugbot.noise import Chance
from bugbot.pose import Pose


class Sensors:
    """`pose` is dead reckoning. It adds up measured velocities, and so their errors too."""

    def __init__(self, chance: Chance) -> None:
        self.pose = Pose()
        self._gyro_scale = 1.0 + GYRO_SCALE_SPREAD * chance.source("gyro scale").normal()
        self._gyro_drift = GYRO_DRIFT_SPREAD * chance.source("gyro drift").normal()
        self._odometry_scale = 1.0 + ODOMETRY_SCALE_SPREAD * chance.source("odometry scale").normal()
        self._gyro_noise = chance.source("gyro")
        self._odometry_noise = chance.source("odometry")
        self._pitch_noise = chance.source("pitch")
        self._roll_noise = chance.source("roll")
        self._gyro_error = self._odometry_gain = 0.0

    def draw(self, tick: int) -> None:
        """Settle the errors for the coming draw interval."""
        self._gyro_error = self._gyro_drift + GYRO_NOISE * self._gyro_noise.normal(tick)
        self._odometry_gain = self._odometry_scale + ODOMETRY_NOISE * self._odometry_noise.normal(tick)

    def step(self, truth: Pose) -> None:
        gain = self._odometry_gain
        self.pose.step(truth.right * gain, truth.forward * gain, truth.turn_rate * self._gyro_scale + self._gyro_error)

    def tilt(self, tick: int) -> tuple[float, float]:
        """(pitch, roll). The mat is level, so both are noise alone."""
        return TILT_NOISE * self._pitch_noise.normal(tick), TILT_NOISE * self._roll_noise.normal(tick)
