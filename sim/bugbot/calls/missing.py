"""Calls of the real robot that this simulator does not have. Each says so, rather than invent a value."""

TYPE_CHECKING = False  # importing typing would take longer than importing the whole simulator
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn


def _missing(name: str, feature: str) -> "Callable[..., NoReturn]":
    message = f"This simulator does not have {name}(): it does not simulate {feature}."

    def call(*args: object, **kwargs: object) -> "NoReturn":
        raise NotImplementedError(message)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = message
    return call


distance = _missing("distance", "the range sensor")
tof_grid = _missing("tof_grid", "the range sensor")
bumped = _missing("bumped", "collisions")
draw = _missing("draw", "drawing on the mat")
trace = _missing("trace", "trace tables")

set_cv = _missing("set_cv", "the camera")
line = _missing("line", "the camera")
apriltags = _missing("apriltags", "the camera")
marker_tags = _missing("marker_tags", "the camera")
robot_tags = _missing("robot_tags", "the camera")
blobs = _missing("blobs", "the camera")
edges = _missing("edges", "the camera")
faces = _missing("faces", "the camera")
camera_image = _missing("camera_image", "the camera")
camera_suspend = _missing("camera_suspend", "the camera")
camera_resume = _missing("camera_resume", "the camera")

servo = _missing("servo", "the servos")
gripper = _missing("gripper", "the gripper")
holding = _missing("holding", "the gripper")
kick = _missing("kick", "the kicker")
tone = _missing("tone", "sound")
no_tone = _missing("no_tone", "sound")
send = _missing("send", "the radio")
messages = _missing("messages", "the radio")
