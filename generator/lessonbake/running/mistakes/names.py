"""Names that a program uses and does not have."""

import importlib
import sys
from types import FrameType

from lessonbake.running import simulators
from lessonbake.words.spelling import did_you_mean, nearest, same_spelling

_USUAL_SHORT_NAMES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}


def advice_on(error: NameError, frame: FrameType, line: str) -> str:
    """Empty if the advice for authors will do."""
    name = error.name or ""
    if isinstance(error, UnboundLocalError):
        return "This function uses the name before giving it a value. Set it first, or pass it in as an argument."
    if not name or name in ("chart", "display", "simulation"):
        return ""
    if of_simulator := simulators.advice_on("sleep" if name == "time" and "time.sleep" in line else name):
        return of_simulator
    if module := _USUAL_SHORT_NAMES.get(name):
        return f"Start with `import {module} as {name}`."
    if name in sys.stdlib_module_names and f"{name}." in line:
        return f"Start with `import {name}`."
    known = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    near = nearest(name, known)
    if near and _is_readers(near, known[near], frame):
        other = nearest(name, (each for each in known if each != near and _is_readers(each, known[each], frame)))
        return same_spelling(name, *filter(None, (near, other)))
    for module in ("math", "random", "time"):
        if f"{name}(" in line and hasattr(importlib.import_module(module), name):
            return f"Start with `from {module} import {name}`."
    otherwise = f"Nothing is called `{name}` yet. Define it before this line. If it is text, put it in quote marks."
    return did_you_mean(name, known, otherwise)


def _is_readers(name: str, value: object, frame: FrameType) -> bool:
    """As against one that Python has, or that was imported under its own name."""
    if name not in frame.f_globals and name not in frame.f_locals:
        return False
    return getattr(value, "__name__", None) != name or getattr(value, "__module__", None) == "__main__"
