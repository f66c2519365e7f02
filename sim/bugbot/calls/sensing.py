"""Readings of the robot's own state and of what is near it, at the resolution of its sensors."""

from bugbot import simulation
from bugbot.maths import compass, rounded
from bugbot.robot import Robot

_STEPS_PER_DEGREE = 10
_STEPS_PER_CM = 100


def heading() -> float:
    """The gyro's heading: 0 up to 360 degrees, clockwise."""
    return _heading(robot_to_read("heading"))


def imu() -> tuple[float, float, float]:
    """(heading, pitch, roll) in degrees."""
    robot = robot_to_read("imu")
    pitch, roll = robot.sensors.tilt(simulation.current.tick)
    return _heading(robot), rounded(pitch, _STEPS_PER_DEGREE), rounded(roll, _STEPS_PER_DEGREE)


def position() -> tuple[float, float]:
    """(x, y) in cm, by odometry. At heading 0, x is to the right and y is ahead."""
    x, y, _ = robot_to_read("position").sensors.pose.at(simulation.current.into_tick)
    return rounded(x, _STEPS_PER_CM), rounded(y, _STEPS_PER_CM)


def velocity() -> tuple[float, float]:
    """(right, forward) in cm/s, from the robot's own point of view."""
    pose = robot_to_read("velocity").sensors.pose
    return rounded(pose.right, _STEPS_PER_CM), rounded(pose.forward, _STEPS_PER_CM)


def battery() -> int:
    """The charge left, from 0 to 100."""
    return round(robot_to_read("battery").body.motors.charge * 100)


def bumped() -> bool:
    """Whether the robot has hit or pushed against something in the last 0.3 seconds."""
    return robot_to_read("bumped").body.contact.is_felt(simulation.current.tick)


def distance() -> int:
    """How many cm there are from the robot's nose to what is ahead, or 400 if there is nothing."""
    robot, run = robot_to_read("distance"), simulation.current
    robot.range_read_at = run.time
    return robot.rangefinder.distance(robot.nose(run.into_tick), run.tick)


def tof_grid() -> list[int]:
    """64 distances in cm, as 8 rows of 8. Row 0 looks up, rows 2 and 3 are level, and column 0 is on the left."""
    robot, run = robot_to_read("tof_grid"), simulation.current
    robot.range_read_at = run.time
    return robot.rangefinder.grid(robot.nose(run.into_tick), run.tick)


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


def robot_to_read(call: str) -> Robot:
    """The robot, once the time for one reading has been counted."""
    robot = simulation.current.connected_robot(call)
    simulation.current.count_read()
    return robot


def _heading(robot: Robot) -> float:
    _, _, degrees = robot.sensors.pose.at(simulation.current.into_tick)
    reading = rounded(compass(degrees), _STEPS_PER_DEGREE)
    return reading if reading < 360.0 else 0.0
