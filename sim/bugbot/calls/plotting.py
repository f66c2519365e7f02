"""The lines of a program's chart. They are only recorded here; the host draws them."""

from bugbot import simulation
from bugbot.calls.arguments import described, number

MOST_LINES = 8


def plot(name: str, value: float) -> None:
    """Add a point to the line with this name, at the current clock time."""
    if not isinstance(name, str):
        raise TypeError(f'plot() needs the name of a line first, as in plot("speed", 12), but got {described(name)}.')
    value = number(value, "plot", "value")
    run = simulation.current
    if name not in run.plots and len(run.plots) == MOST_LINES:
        raise ValueError(
            f"plot() can draw up to {MOST_LINES} lines, so there is no room for {str(name)!r}. Each new name starts a "
            f"new line, and you already have: {', '.join(map(repr, run.plots))}."
        )
    run.plots.setdefault(str(name), []).append((run.time, value))
