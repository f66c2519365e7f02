"""Starting the robot."""

import sys

import bugbot
from bugbot import simulation


def connect() -> None:
    """Start the robot. A second call changes nothing."""
    simulation.current.connect()


def go() -> None:
    """Start the robot, and let the caller use every call by its bare name. Names that it has defined are kept."""
    connect()
    callers_globals = sys._getframe(1).f_globals
    for name in bugbot.__all__:
        callers_globals.setdefault(name, getattr(bugbot, name))
