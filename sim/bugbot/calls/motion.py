"""Commands to the motors. The blocking ones steer by the sensors, as the robot must, and never by the truth."""

from bugbot import simulation
from bugbot.calls.arguments import finite, percentage
from bugbot.constants import MOTOR_LAG, TICK, TOP_SPEED, TOP_TURN_RATE
from bugbot.maths import clamp

_TURN_GAIN = 8.0  # percent of command for each degree still to turn
_TURN_TOLERANCE = 0.2  # degrees
_TURN_AT_REST = 2.0  # deg/s
_SETTLING = 0.5  # seconds expected for speeding up and slowing down
_PATIENCE = 4  # times the expected time


def drive(fwd: float, lat: float, rot: float = 0) -> None:
    """Move forward, to the right and clockwise, each from -100 to 100, until the next command."""
    fwd, lat, rot = percentage(fwd, "drive", "fwd"), percentage(lat, "drive", "lat"), percentage(rot, "drive", "rot")
    _command("drive", fwd, lat, rot)


def forward(speed: float = 50, distance: float | None = None) -> None:
    """Drive forward. Given a distance in cm, cover it and stop; otherwise return at once."""
    _travel("forward", 1.0, 0.0, speed, distance)


def backward(speed: float = 50, distance: float | None = None) -> None:
    """Drive backward. Given a distance in cm, cover it and stop; otherwise return at once."""
    _travel("backward", -1.0, 0.0, speed, distance)


def left(speed: float = 50, distance: float | None = None) -> None:
    """Slide left without turning. Given a distance in cm, cover it and stop; otherwise return at once."""
    _travel("left", 0.0, -1.0, speed, distance)


def right(speed: float = 50, distance: float | None = None) -> None:
    """Slide right without turning. Given a distance in cm, cover it and stop; otherwise return at once."""
    _travel("right", 0.0, 1.0, speed, distance)


def spin_left(speed: float = 50) -> None:
    """Spin anticlockwise on the spot until the next command."""
    _command("spin_left", 0.0, 0.0, -percentage(speed, "spin_left", "speed"))


def spin_right(speed: float = 50) -> None:
    """Spin clockwise on the spot until the next command."""
    _command("spin_right", 0.0, 0.0, percentage(speed, "spin_right", "speed"))


def stop() -> None:
    """Cut the motors. The robot takes a moment to come to rest."""
    _command("stop", 0.0, 0.0, 0.0)


def turn(degrees: float, speed: float = 30) -> None:
    """Turn on the spot by this many degrees, clockwise if positive, and stop."""
    degrees = finite(degrees, "turn", "degrees")
    speed = percentage(speed, "turn", "speed")
    if speed < 0:
        raise ValueError("turn() needs a speed above 0. To turn left, make the degrees negative, as in turn(-90).")
    run = simulation.current
    pose = run.connected_robot("turn").sensors.pose
    expected = _time_needed("turn", abs(degrees), "degrees", speed, TOP_TURN_RATE) + _SETTLING
    deadline = run.time + _PATIENCE * expected
    target = pose.at(run.into_tick)[2] + degrees
    while run.time < deadline:
        # Aim the place where the robot would coast to, so that it does not overshoot.
        error = target - pose.at(run.into_tick)[2] - pose.turn_rate * MOTOR_LAG
        if abs(error) < _TURN_TOLERANCE and abs(pose.turn_rate) < _TURN_AT_REST:
            break
        _command("turn", 0.0, 0.0, clamp(_TURN_GAIN * error, -speed, speed))
        run.wait(TICK - run.into_tick)
    stop()


def _travel(call: str, ahead: float, across: float, speed: float, distance: float | None) -> None:
    speed = percentage(speed, call, "speed")
    if distance is None:
        _command(call, ahead * speed, across * speed, 0.0)
        return
    distance = finite(distance, call, "distance")
    if distance < 0:
        opposite = {"forward": "backward", "backward": "forward", "left": "right", "right": "left"}[call]
        raise ValueError(
            f"{call}() needs a distance of 0 or more, but got {distance:g}. To go the other way, use {opposite}()."
        )
    run = simulation.current
    robot = run.connected_robot(call)
    pose = robot.sensors.pose
    deadline = run.time + _PATIENCE * (_time_needed(call, distance, "cm", abs(speed), TOP_SPEED) + _SETTLING)
    _command(call, ahead * speed, across * speed, 0.0)
    direction = -1.0 if speed < 0 else 1.0
    while distance > 0 and not (run.time >= deadline and robot.body.contact.touching):
        rest_of_tick = TICK - run.into_tick
        distance -= direction * (ahead * pose.forward + across * pose.right) * rest_of_tick
        run.wait(rest_of_tick)
    stop()


def _time_needed(call: str, amount: float, unit: str, speed: float, top_rate: float) -> float:
    """Roughly how long a blocking move will take. Refuses one that would never end, or would seem not to."""
    if amount == 0:
        return 0.0
    if speed == 0:
        raise ValueError(f"{call}() would never cover {amount:g} {unit} at speed 0. Give it a speed from 1 to 100.")
    seconds = amount * 100.0 / (speed * top_rate)
    if seconds > simulation.LONGEST_CALL:
        raise ValueError(
            f"{call}() would take more than a day to cover {amount:g} {unit} at speed {speed:g}. "
            "Speed is a percentage, from 1 to 100."
        )
    return seconds


def _command(call: str, fwd: float, lat: float, rot: float) -> None:
    run = simulation.current
    run.connected_robot(call).body.motors.command(fwd, lat, rot, run.into_tick)
