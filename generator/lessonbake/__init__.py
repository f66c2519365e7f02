"""Lessons that cannot misquote their own code. A lesson's program may use `chart`, `display` and `simulation`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lessonbake.running.charting import chart
    from lessonbake.running.display import display

__all__ = ["chart", "display"]


def __getattr__(name: str) -> object:
    """The command starts here too, and starts a worker before it loads the runtime."""
    if name not in __all__:
        raise AttributeError(f"module 'lessonbake' has no attribute {name!r}", name=name)
    from lessonbake.running.charting import chart
    from lessonbake.running.display import display

    return chart if name == "chart" else display
