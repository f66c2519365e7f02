"""Mark a reader's program, by running a task's marking code after it."""

import ast
import builtins
import dis
import itertools
import pickle
import traceback
from collections.abc import Mapping
from dataclasses import replace
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any, TextIO

from lessonbake.messages.results import Mark
from lessonbake.running import errors
from lessonbake.running.program_file import ProgramFile
from lessonbake.running.simulators import Unrecorded
from lessonbake.words.spelling import nearest

RECORDED = "(records)"  # among a solution's data: the names of those that the author's own simulator made

_FILE = "<mark>"
_MOST_NAMED = 3
_NOT_YET = "Read the task again, and compare it with what your program does."
_NOT_SIMULATED = Unrecorded("", "", "Your program has not run the simulation yet.")


def never_ended(seconds: float) -> Mark:
    return Mark("failed", f"Your program was still running after {seconds:g} seconds. Look for a loop that never ends.")


class Recorder:
    """Stands in for `sys.stdout`, and adds what passes through to `pieces`."""

    def __init__(self, stream: TextIO, pieces: list[str]) -> None:
        self._stream, self._pieces = stream, pieces

    def write(self, text: str) -> int:
        written = self._stream.write(text)
        self._pieces.append(text)
        return written

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Lacking(AttributeError):
    """The reader's program lacks what the marking code asks about. `hasattr` still works on it."""


class _Variables:
    def __init__(self, variables: Mapping[str, object], used: dict[str, object]) -> None:
        self.__variables, self.__used = variables, used

    def __getattr__(self, name: str) -> object:
        if name not in self.__variables:
            hint = f" If that is your `{near}`, rename it." if (near := nearest(name, self.__variables)) else ""
            raise _Lacking(f"Your program needs to define `{name}`, outside any function.{hint}")
        self.__used[name] = self.__variables[name]
        return self.__used[name]


class _Missing:
    def __init__(self, record: Unrecorded) -> None:
        self.__feedback = record.feedback

    def __getattr__(self, name: str) -> object:
        raise _Lacking(self.__feedback)


def mark(
    code: str,
    solution: Mapping[str, bytes],
    variables: Mapping[str, object],
    records: Mapping[str, object],
    source: ProgramFile,
) -> Mark:
    """`records` are what the program `printed`, and what its simulators tell."""
    used: dict[str, object] = {}
    expected = pickle.loads(solution[RECORDED]) if RECORDED in solution else ()
    records = {**dict.fromkeys(expected, _NOT_SIMULATED), **records}
    namespace = {
        **{name: _Missing(each) if isinstance(each, Unrecorded) else each for name, each in records.items()},
        "__builtins__": builtins,
        "__name__": "mark",
        "program": _Variables(variables, used),
        "solution": SimpleNamespace(**{name: pickle.loads(data) for name, data in solution.items()}),
    }
    try:
        exec(compile(code, _FILE, "exec", dont_inherit=True), namespace)
    except BaseException as error:
        if (name := errors.missing_name(error)) in variables and not source.frames_of(error):
            return replace(_mark_for(error, source, used), advice=f"Did you mean `program.{name}`?")
        found = _mark_for(error, source, used)
        if found.outcome != "crashed" and (name := _prints_for_return(code, used)):
            feedback = f"`{name}` prints its answer, but gives nothing back. Use `return`, not `print`."
            return Mark("failed", feedback, line=found.line)
        return found
    return Mark("passed")


def _prints_for_return(code: str, used: Mapping[str, object]) -> str | None:
    """A function of the reader's that prints and never returns a value, though the marking code wants one."""
    nodes = list(ast.walk(ast.parse(code)))
    discarded = {node.value for node in nodes if isinstance(node, ast.Expr)}
    discarded |= {node.left for node in nodes if isinstance(node, ast.Compare) and ast.unparse(node).endswith(" None")}
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call) and node not in discarded}
    for name, value in used.items():
        body = value.__code__ if isinstance(value, FunctionType) and f"program.{name}" in called else None
        if body and "print" in body.co_names and not _gives_a_value(body):
            return name
    return None


def _gives_a_value(code: CodeType) -> bool:
    for before, step in itertools.pairwise(dis.get_instructions(code)):
        is_none = (before.opname, before.argval) == ("LOAD_CONST", None) and not step.is_jump_target
        if step.opname == "RETURN_VALUE" and not is_none:
            return True
        if step.opname == "YIELD_VALUE" or (step.opname == "RETURN_CONST" and step.argval is not None):
            return True
    return False


def _mark_for(error: BaseException, source: ProgramFile, used: Mapping[str, object]) -> Mark:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == _FILE]
    line, frames = lines[-1] if lines else 1, source.frames_of(error)
    if any(isinstance(frame.source, int) for frame in frames):  # the marking code called the reader's function
        return Mark("crashed", errors.summary(error), *errors.for_reader(error, source), line)
    if isinstance(error, AssertionError | _Lacking):
        return Mark("failed", str(error).strip() or _NOT_YET, line=line)
    kinds = ", and ".join(f"`{name}`, {_kind_of(value)}" for name, value in list(used.items())[-_MOST_NAMED:])
    return Mark("unmarked", errors.summary(error), errors.advice(error) or (kinds and f"It used {kinds}."), line=line)


def _kind_of(value: object) -> str:
    if isinstance(value, FunctionType):
        return f"which is a function of ({', '.join(value.__code__.co_varnames[: value.__code__.co_argcount])})"
    return "which is None" if value is None else f"whose type is `{type(value).__name__}`"
