"""An independent simulator of the BugBot classroom robot's student API: `from bugbot import *`."""

from bugbot.calls.connection import connect, go
from bugbot.calls.light import led
from bugbot.calls.missing import apriltags, blobs, bumped, distance, draw, line, set_cv, tof_grid
from bugbot.calls.motion import backward, drive, forward, left, right, spin_left, spin_right, stop, turn
from bugbot.calls.plotting import plot
from bugbot.calls.sensing import battery, heading, imu, position, reset_heading, reset_position, velocity
from bugbot.calls.timing import clock, wait

__all__ = [
    "apriltags",
    "backward",
    "battery",
    "blobs",
    "bumped",
    "clock",
    "connect",
    "distance",
    "draw",
    "drive",
    "forward",
    "go",
    "heading",
    "imu",
    "led",
    "left",
    "line",
    "plot",
    "position",
    "reset_heading",
    "reset_position",
    "right",
    "set_cv",
    "spin_left",
    "spin_right",
    "stop",
    "tof_grid",
    "turn",
    "velocity",
    "wait",
]
