"""Starting the robot."""

import sys

import bugbot
from bugbot import simulation


def connect() -> None:
    """Start the robot. A second call changes nothing."""
    simulation.current.connect()


def go() -> None:
    """Start the robot, and put every call into the caller's globals, as `from bugbot import *` would."""
    connect()
    sys._getframe(1).f_globals.update({name: getattr(bugbot, name) for name in bugbot.__all__})
