"""Small changes to a program, of the kinds that a learner makes by mistake."""

import ast
import bisect
import itertools
import re
from collections.abc import Iterator

from msgspec import Struct

from lessonbake.running.assignments import parse

_OTHER_OPERATORS = {
    ">": (">=", "<"),
    ">=": (">", "<="),
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    "==": ("!=",),
    "!=": ("==",),
    "+": ("-",),
    "-": ("+",),
    "*": ("/",),
    "/": ("*", "//"),
    "//": ("/",),
    "%": ("//",),
    "**": ("*",),
    "+=": ("=", "-="),
    "-=": ("=", "+="),
    "*=": ("=",),
    "/=": ("=",),
    "and": ("or",),
    "or": ("and",),
}
_COMMENT_OR_OPERATOR = re.compile(rb"#.*|[^\s()\\#]+")
_STEPS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Break, ast.Continue)
_LARGEST_COUNT = 9  # a whole number up to this is changed by one, wherever it stands
_ORDINALS = "the first", "the second", "the third", "the fourth"
_SHARES = 0.8, 1.2


class Slip(Struct, frozen=True):
    line: int  # from 1
    words: str  # to follow "with"
    code: str  # of the whole program


def slips_in(code: str) -> list[Slip]:
    """In the order of their lines. The code must be valid."""
    return sorted(_Slips(code).under(parse(code), is_exact=False), key=lambda slip: slip.line)


class _Slips:
    def __init__(self, code: str) -> None:
        self._source = code.encode()  # in which the syntax tree counts its columns
        self._starts = [0, *itertools.accumulate(map(len, self._source.splitlines(keepends=True)))]

    def under(self, node: ast.AST, is_exact: bool) -> Iterator[Slip]:
        """`is_exact` holds within a comparison, an index or a range, where to be one out is the usual mistake."""
        match node:
            case ast.JoinedStr() | ast.Expr(ast.Constant()):  # words, and not logic
                return
            case ast.Constant(bool(value)):
                yield self._swap(*self._bounds(node), str(not value))
            case ast.Constant(int(value) | float(value)):
                yield from (self._swap(*self._bounds(node), other) for other in _near(value, is_exact))
            case ast.UnaryOp(ast.Not() | ast.USub() as operator):
                start, sign = self._bounds(node)[0], "not" if isinstance(operator, ast.Not) else "-"
                yield self._slip(start, start + len(sign), "", f"no `{sign}` in `{ast.unparse(node)}`")
            case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
                yield from self._between(left, right)
            case ast.Compare(left, _, others):
                yield from self._between(left, *others)
            case ast.BoolOp(_, operands):
                yield from self._between(*operands)
        if isinstance(node, _STEPS):
            yield self._slip(*self._bounds(node), "pass", "this line left out")
        is_range = isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "range"
        for child in ast.iter_child_nodes(node):
            yield from self.under(child, is_exact or is_range or isinstance(node, ast.Compare | ast.Subscript))

    def _between(self, *operands: ast.expr) -> Iterator[Slip]:
        for left, right in itertools.pairwise(operands):
            for found in _COMMENT_OR_OPERATOR.finditer(self._source, self._bounds(left)[1], self._bounds(right)[0]):
                yield from (self._swap(*found.span(), other) for other in _OTHER_OPERATORS.get(found[0].decode(), ()))

    def _bounds(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        last_line, end = node.end_lineno or node.lineno, node.end_col_offset or 0
        return self._starts[node.lineno - 1] + node.col_offset, self._starts[last_line - 1] + end

    def _swap(self, start: int, end: int, new: str) -> Slip:
        typed = f"({new})" if new[0] == "-" and new[-1].isdigit() else new
        return self._slip(start, end, typed, f"`{new}` for {self._named(start, end)}")

    def _named(self, start: int, end: int) -> str:
        """It says which, if the line has others like it."""
        old, line = self._source[start:end], bisect.bisect(self._starts, start)
        others = rb"[\w.]" if old[-1:].isalnum() else rb"[-+*/<>=!]"
        pattern = re.compile(rb"(?<!%b)%b(?!%b)" % (others, re.escape(old), others))
        places = [each.start() for each in pattern.finditer(self._source, *self._starts[line - 1 : line + 1])]
        if len(places) < 2 or start not in places:
            return f"`{old.decode()}`"
        position = places.index(start)
        return f"{_ORDINALS[position] if position < len(_ORDINALS) else 'a later'} `{old.decode()}`"

    def _slip(self, start: int, end: int, new: str, words: str) -> Slip:
        before, after = self._source[:start].decode(), self._source[end:].decode()
        return Slip(before.count("\n") + 1, words, before + new + after)


def _near(value: float, is_exact: bool) -> list[str]:
    if isinstance(value, int):
        is_count = is_exact or value <= _LARGEST_COUNT
        return [
            str(each) for each in ((value - 1, value + 1) if is_count else (value - value // 5, value + value // 5))
        ]
    return [repr(float(f"{value * share:.6g}")) for share in _SHARES] if value else ["1.0"]
