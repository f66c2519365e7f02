"""For the tool that runs a program, not for the program: start a simulation, and see what happened in it.

Looking takes no simulated time and changes nothing.
"""

from bugbot import simulation
from bugbot.built_in import BUILT_IN
from bugbot.scene import empty_scene, scene_of
from bugbot.truth import truth_of
from bugbot.world import described_by

WORLDS: tuple[str, ...] = tuple(BUILT_IN)


def start(seed: int, world: str = "mat") -> None:
    """Begin a fresh simulation for this process's next program. `world` is one of WORLDS, or JSON."""
    simulation.current = simulation.Simulation((seed, described_by(world)))


def allow(seconds: float) -> None:
    """From now on, a call that would take the clock further ahead than this raises TimeoutError."""
    simulation.current.allow(seconds)


def plots() -> dict[str, list[tuple[float, float]]]:
    """A copy of each plotted line's (time, value) points, in order of first use."""
    return {name: list(points) for name, points in simulation.current.plots.items()}


def truth() -> dict[str, object] | None:
    """What the robot truly did so far, whatever its sensors said; None if the program never connected."""
    run = simulation.current
    return truth_of(run, run.robot) if run.robot else None


def scene(is_cut_short: bool = False) -> dict[str, object] | None:
    """All that a replay needs; None if the robot never moved and nothing was drawn.

    Of a run that is cut short, or has used up what `allow` gave, it is as much of the beginning as can be made out.
    """
    return scene_of(simulation.current, is_cut_short)


def world_scene(seed: int, world: str) -> dict[str, object]:
    """As `scene`, of the world that `start` would lay out, with no robot."""
    return empty_scene(simulation.Simulation((seed, described_by(world))))
