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


trace = _missing("trace", "trace tables")

marker_tags = _missing("marker_tags", "other robots, so apriltags() gives every marker")
robot_tags = _missing("robot_tags", "other robots")
edges = _missing("edges", "the camera's picture")
faces = _missing("faces", "the camera's picture")
camera_image = _missing("camera_image", "the camera's picture")
camera_suspend = _missing("camera_suspend", "the camera's power")
camera_resume = _missing("camera_resume", "the camera's power")

servo = _missing("servo", "the servos")
gripper = _missing("gripper", "the gripper")
holding = _missing("holding", "the gripper")
kick = _missing("kick", "the kicker")
tone = _missing("tone", "sound")
no_tone = _missing("no_tone", "sound")
send = _missing("send", "the radio")
messages = _missing("messages", "the radio")
