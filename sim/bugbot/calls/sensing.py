"""Readings of the robot's own state, at the resolution of its sensors."""

from bugbot import simulation
from bugbot.maths import compass, rounded
from bugbot.robot import Robot

_STEPS_PER_DEGREE = 10
_STEPS_PER_CM = 100


def heading() -> float:
    """The gyro's heading: 0 up to 360 degrees, clockwise."""
    return _heading(_read("heading"))


def imu() -> tuple[float, float, float]:
    """(heading, pitch, roll) in degrees."""
    robot = _read("imu")
    pitch, roll = robot.sensors.tilt(simulation.current.tick)
    return _heading(robot), rounded(pitch, _STEPS_PER_DEGREE), rounded(roll, _STEPS_PER_DEGREE)


def position() -> tuple[float, float]:
    """(x, y) in cm, by odometry. At heading 0, x is to the right and y is ahead."""
    x, y, _ = _read("position").sensors.pose.at(simulation.current.into_tick)
    return rounded(x, _STEPS_PER_CM), rounded(y, _STEPS_PER_CM)


def velocity() -> tuple[float, float]:
    """(right, forward) in cm/s, from the robot's own point of view."""
    pose = _read("velocity").sensors.pose
    return rounded(pose.right, _STEPS_PER_CM), rounded(pose.forward, _STEPS_PER_CM)


def battery() -> int:
    """The charge left, from 0 to 100."""
    return round(_read("battery").body.motors.charge * 100)


def reset_heading() -> None:
    """Call the way that the robot faces now heading 0."""
    run = simulation.current
    pose = run.connected_robot("reset_heading").sensors.pose
    x, y, _ = pose.at(run.into_tick)
    pose.place(x, y, 0.0, run.into_tick)


def reset_position() -> None:
    """Call the place where the robot is now (0, 0)."""
    run = simulation.current
    pose = run.connected_robot("reset_position").sensors.pose
    _, _, degrees = pose.at(run.into_tick)
    pose.place(0.0, 0.0, degrees, run.into_tick)


def _read(call: str) -> Robot:
    robot = simulation.current.connected_robot(call)
    simulation.current.count_read()
    return robot


def _heading(robot: Robot) -> float:
    _, _, degrees = robot.sensors.pose.at(simulation.current.into_tick)
    reading = rounded(compass(degrees), _STEPS_PER_DEGREE)
    return reading if reading < 360.0 else 0.0
