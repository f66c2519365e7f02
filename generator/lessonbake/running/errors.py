"""An exception in words: what happened, and what the author might do."""

import os
import re
import sys
import traceback

from lessonbake.messages.results import Call
from lessonbake.running import simulators
from lessonbake.running.program_file import ProgramFile
from lessonbake.words.spelling import did_you_mean, nearest, same_spelling

_LONGEST_MESSAGE = 2_000
_USUAL_MODULES = ("math", "numpy", "random", "statistics", "time")
NO_INPUT = "input() has no line left to read"


def summary(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    # Newer Pythons append a suggestion, which `advice` makes for every version alike.
    described = traceback.TracebackException(type(error), error, None, lookup_lines=False)
    return "".join(described.format_exception_only()).strip().partition(". Did you ")[0][:_LONGEST_MESSAGE]


def missing_name(error: BaseException) -> str | None:
    return error.name if isinstance(error, NameError) else None


def for_reader(error: BaseException, source: ProgramFile) -> tuple[str, tuple[Call, ...]]:
    """Advice, and the calls that led to the error."""
    from lessonbake.running.mistakes.explain import explained  # which a program that works need not load

    return explained(error, source)


def readers_advice(error: BaseException) -> str:
    if isinstance(error, EOFError) and error.args == (NO_INPUT,):
        return "Your program asks for more input than the task gives it."
    if isinstance(error, ModuleNotFoundError):
        otherwise = "In the browser, there are only most of Python's own modules, and those that this page uses."
        return did_you_mean(error.name or "", [*simulators.packages(), *_USUAL_MODULES], otherwise)
    if isinstance(error, ImportError) and (missing := re.match(r"cannot import name '(\w+)'", str(error))):
        return did_you_mean(missing[1], dir(sys.modules.get(error.name or "")))
    if isinstance(error, AttributeError) and error.name and type(error.obj).__module__ == "__main__":
        near = nearest(error.name, dir(error.obj))
        return same_spelling(error.name, near) if near else ""
    return advice(error)


def advice(error: BaseException) -> str:
    if isinstance(error, EOFError) and error.args == (NO_INPUT,):
        return 'Give the block what a reader would type, one line for each call: input="35\\nyes".'
    if isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        return "Lines that start with `%` or `!` are Jupyter's, not Python's. Remove it: figures are shown without it."
    if isinstance(error, SyntaxError) and "outside" in error.msg and re.search("await|async", error.msg):
        return "Put it in an `async def main():`, and call `asyncio.run(main())`."
    if isinstance(error, NameError) and error.name:
        frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        if error.name in ("chart", "display", "simulation"):
            return f"Start with `from lessonbake import {error.name}`."
        return did_you_mean(
            error.name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins], simulators.advice_on(error.name)
        )
    if isinstance(error, AttributeError) and error.name:
        return did_you_mean(error.name, dir(error.obj))
    if isinstance(error, ModuleNotFoundError) and error.name:
        helpers = [name.removesuffix(".py") for name in os.listdir() if name.endswith(".py")]
        return did_you_mean(
            error.name,
            [*helpers, *simulators.packages(), "lessonbake", "matplotlib", "numpy"],
            f"Install it in the environment that lessonbake runs in, or put `{error.name}.py` beside the page.",
        )
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
        folder, name = os.path.split(error.filename)
        beside = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
        higher = (path for up in ("../", "../../") if os.path.exists(path := up + error.filename))
        otherwise = "A program runs in its page's folder, so paths start from there."
        return did_you_mean(name, beside, "".join(f"Did you mean `{path}`? " for path in higher) + otherwise)
    return ""
