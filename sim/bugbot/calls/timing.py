"""Simulated time. It runs with or without a robot."""

from bugbot import simulation
from bugbot.calls.arguments import finite


def wait(seconds: float) -> None:
    """Let this many simulated seconds pass. The robot carries on with its last command."""
    seconds = finite(seconds, "wait", "seconds")
    if seconds < 0:
        raise ValueError(f"wait() cannot go back in time: seconds must be 0 or more, but got {seconds:g}.")
    if seconds > simulation.LONGEST_CALL:
        raise ValueError(f"wait() counts in seconds, and {seconds:g} seconds is more than a day. Use a shorter wait.")
    simulation.current.wait(seconds)


def clock() -> float:
    """Simulated seconds since the program began."""
    run = simulation.current
    run.count_read()
    return run.time
