"""For the tool that runs a program, not for the program: start a simulation, and see what happened in it.

Looking takes no simulated time and changes nothing.
"""

from bugbot import simulation
from bugbot.maths import compass

WORLDS: tuple[str, ...] = ("mat",)


def start(seed: int, world: str = "mat") -> None:
    """Begin a fresh simulation for this process's next program."""
    if world not in WORLDS:
        raise ValueError(f"There is no world called {world!r}. The worlds are: {', '.join(WORLDS)}.")
    simulation.current = simulation.Simulation(seed)


def plots() -> dict[str, list[tuple[float, float]]]:
    """A copy of each plotted line's (time, value) points, in order of first use."""
    return {name: list(points) for name, points in simulation.current.plots.items()}


def truth() -> dict[str, object] | None:
    """What the robot truly did so far, whatever its sensors said; None if the program never connected."""
    run = simulation.current
    if run.robot is None:
        return None
    x, y, heading = run.robot.body.pose.at(run.into_tick)
    heading = compass(heading)
    earlier = [point for point in run.robot.trail.points if point[0] < run.time]
    return {
        "x": x,
        "y": y,
        "heading": heading,
        "time": run.time,
        "travelled": run.robot.body.travelled(run.into_tick),
        "path": [*earlier, (run.time, x, y, heading)],
        "led": run.robot.led,
    }
