"""Swap top-level assignments, for `like=` and for variants such as `first(WIDTH=20)`."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Assignment:
    name: str
    is_plain: bool  # `NAME = value` or `NAME: type = value`, as against `A, B = …` or `A = B = …`
    line: int  # from 1
    value: tuple[int, int]  # where in the code it starts and ends
    comment: tuple[int, int]  # likewise for the comment after it, with its leading spaces; empty if there is none


def parse(code: str) -> ast.Module:
    """Raises SyntaxError, and nothing else."""
    try:
        return ast.parse(code)
    except (RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply") from None


def top_level_assignments(code: str) -> list[Assignment]:
    """None in code that does not parse: its own run reports that, or expects it."""
    try:
        statements = parse(code).body
    except SyntaxError:
        return []
    lines = code.split("\n")
    starts = [0, *(newline.end() for newline in re.finditer("\n", code))]

    def offset(line: int | None, utf8_column: int | None) -> int:
        assert line is not None
        return starts[line - 1] + len(lines[line - 1].encode()[:utf8_column].decode())

    found = []
    for statement in statements:
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
            continue
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        before = statement.annotation if isinstance(statement, ast.AnnAssign) else targets[-1]
        # From the sign rather than from the value's node, which leaves out the brackets around it.
        sign = re.compile(r"=[ \t]*").search(code, offset(before.end_lineno, before.end_col_offset))
        end = offset(statement.end_lineno, statement.end_col_offset)
        comment = re.compile(r"([ \t]*#.*)?").match(code, end)
        assert sign is not None
        assert comment is not None
        for node in (node for target in targets for node in ast.walk(target)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found.append(
                    Assignment(node.id, targets == [node], statement.lineno, (sign.end(), end), comment.span())
                )
    return found


def assignments_to(name: str, codes: Sequence[str]) -> list[tuple[int, Assignment]]:
    """Each with the index of its code. A name can be swapped if there is just one, and it is plain."""
    return [(at, found) for at, code in enumerate(codes) for found in top_level_assignments(code) if found.name == name]


def swapped(code: str, assignment: Assignment, value: str, comment: str = "") -> str:
    """The code with another value in that assignment. Its old comment stays unless there is a new one."""
    start, end = assignment.value
    ends_line = code[assignment.comment[1] :].partition("\n")[0].strip() == ""
    if comment and ends_line:
        return code[:start] + value + comment + code[assignment.comment[1] :]
    return code[:start] + value + code[end:]
