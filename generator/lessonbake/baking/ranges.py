"""The values that each control offers. They are worked out in a job, as every expression of an author's is."""

import ast
import pickle
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from lessonbake.document.code import Control, Place
from lessonbake.messages.job import BlockJob, Job, Wanted
from lessonbake.messages.results import Result
from lessonbake.problems import ProblemError
from lessonbake.read.model import Page
from lessonbake.read.swaps import assignment_of
from lessonbake.running.answers import parse_expression
from lessonbake.running.assignments import Assignment
from lessonbake.words.formats import formatted

Choice = bool | int | float | str
Kind = Literal["slider", "choice", "switch"]

TO_HAVE_FEWER = "Offer fewer values, or raise `max_settings` in site.yaml. The build runs every setting."
_KEPT = ("values", "own")
_LARGEST = 1e300
_KINDS: dict[type, Kind] = {int: "slider", float: "slider", str: "choice", bool: "switch"}
_WANTED = "Give numbers for a slider, strings for a choice, or `[False, True]` for a switch."
_LISTING = """
import math
values = {values}
from itertools import islice
if isinstance(values, set):
    values = sorted(values)
if hasattr(values, "__iter__") and not isinstance(values, str):
    values = list(islice(values, {most} + 1))
"""


class Range(Struct, frozen=True):
    """A control, with its values."""

    control: Control
    place: Place
    assignment: Assignment
    values: tuple[Choice, ...]
    own: int  # the position of the program's own value
    own_code: str

    @property
    def kind(self) -> Kind:
        return _KINDS[type(self.values[0])]

    def code(self, position: int) -> str:
        value = self.values[position]
        if position == self.own:
            return self.own_code
        is_like_own = isinstance(value, str) and self.own_code[0] == '"' and '"' not in value
        return f'"{repr(value)[1:-1]}"' if is_like_own else repr(value)

    def texts(self, say: Callable[[str], str]) -> list[str]:
        """As readers see its values."""
        if self.kind == "switch":
            return [say("Off"), say("On")]
        return [formatted(value) for value in self.values]

    def words(self, position: int) -> str:
        return f"{self.control.name} = {self.values[position]!r}"


class RangeFinder:
    def __init__(self, page: Page, program: int, control: Control, most: int) -> None:
        """`most` is the limit on settings."""
        self.control, self._program, self._most = control, program, most
        blocks = page.programs[program].blocks
        self._block, self._assignment = assignment_of(control.name, blocks, "")
        self._own_code = blocks[self._block].code[slice(*self._assignment.value)]
        self._own_line = blocks[self._block].lines[self._assignment.line - 1]
        listing = _LISTING.format(values=_lazily(control.values), most=most)
        codes = BlockJob(listing), BlockJob(f"from math import *\nown = ({self._own_code}\n)\n")
        self.job = Job(codes, page.folder, 0, page.settings.timeout, "", "en", Wanted(frozenset(_KEPT)))

    def range_from(self, result: Result) -> Range:
        """Raises ProblemError."""
        name = self.control.name
        if (failure := result.failure) and failure.block == 0:
            reason = f"it takes more than {self.job.timeout:g} s" if failure.kind == "late" else failure.message
            advice = "They can use only Python's builtins and `math`, as in `[n / 10 for n in range(11)]`."
            raise ProblemError(f"the values of `{name}` cannot be worked out: {reason}", advice, self.control.values)
        if failure:
            message = f"`{name}` must start at a plain value, and on line {self._own_line} it is `{self._own_code}`"
            raise ProblemError(message, "Write one of the control's values there.", name)
        listed, own = (pickle.loads(data) if isinstance(data, bytes) else None for data in map(result.kept.get, _KEPT))
        values = self._checked(listed)
        if _kind(own) != _kind(values[0]) or _tidy(own) not in values:
            message = f"the program sets `{name} = {self._own_code}`, which is not among these values"
            raise ProblemError(message, f"Add it to them, or change line {self._own_line}.", self.control.values)
        own_position = values.index(_tidy(own))
        return Range(
            self.control, Place(self._program, self._block), self._assignment, values, own_position, self._own_code
        )

    def _checked(self, listed: object) -> tuple[Choice, ...]:
        name, mark = self.control.name, self.control.values
        if not isinstance(listed, list):
            raise ProblemError(f"`{mark}` is not a list or a range of plain values", _WANTED, mark)
        if len(listed) > self._most:
            message = f"`{name}` has more than {self._most:,} values, which is the limit on a program's settings"
            raise ProblemError(message, TO_HAVE_FEWER, mark)
        kinds = set(map(_kind, listed))
        if None in kinds or len(kinds) > 1:
            message = f"the values of `{name}` are not all finite numbers, all strings, or `False` and `True`"
            raise ProblemError(message, _WANTED, mark)
        if len(values := tuple(dict.fromkeys(map(_tidy, listed)))) < 2:
            raise ProblemError(f"`{name}` has fewer than two values to choose from", _WANTED, mark)
        return (False, True) if kinds == {"switch"} else values


def _kind(value: object) -> Kind | None:
    return None if isinstance(value, int | float) and not abs(value) < _LARGEST else _KINDS.get(type(value))


def _tidy(value: object) -> Choice:
    """`3 * 0.1` is the 0.3 that the author meant."""
    assert isinstance(value, Choice)
    return float(formatted(value)) if isinstance(value, float) else value


def _lazily(values: str) -> str:
    """So that far too many are refused before they are all made."""
    match tree := parse_expression(values):
        case ast.ListComp():
            tree = ast.GeneratorExp(tree.elt, tree.generators)
        case ast.Call(ast.Name("list" | "tuple"), [inner], []) | ast.List([ast.Starred(inner)]):
            tree = inner
    return ast.unparse(tree)
