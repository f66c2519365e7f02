"""A program's blocks with other values in their top-level assignments."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from lessonbake.document.code import Block
from lessonbake.problems import ProblemError
from lessonbake.running.assignments import Assignment, assignments_to, swapped, top_level_assignments
from lessonbake.words.spelling import did_you_mean, listed


class Swap(Struct, frozen=True):
    name: str
    value: str  # as code
    line: int | None  # where the page shows it; None for a variant, whose lines stay the original's
    comment: str = ""


def with_swap(blocks: Sequence[Block], swap: Swap, program: str) -> tuple[Block, ...]:
    """Raises ProblemError."""
    index, assignment = assignment_of(swap.name, blocks, f"program `{program}`")
    return (*blocks[:index], swapped_block(blocks[index], assignment, swap), *blocks[index + 1 :])


def assignment_of(name: str, blocks: Sequence[Block], program: str) -> tuple[int, Assignment]:
    """With the index of its block. Raises ProblemError unless there is just one at the top level, and it is plain."""
    codes = [block.code for block in blocks]
    if not (matches := assignments_to(name, codes)):
        names = {found.name for code in codes for found in top_level_assignments(code) if found.is_plain}
        otherwise = f"It assigns {listed(names)}." if names else ""
        raise ProblemError(
            f"{program} has no top-level line `{name} = …` to change",
            did_you_mean(name, names, f"Only a plain assignment, not indented, can be changed. {otherwise}".strip()),
            name,
        )
    lines = ", ".join(str(blocks[index].lines[found.line - 1]) for index, found in matches)
    index, assignment = matches[0]
    if len(matches) > 1:
        message = f"{program} assigns `{name}` more than once, on lines {lines}"
        raise ProblemError(message, "It is not clear which to change. Give the later ones another name.", name)
    if not assignment.is_plain:
        message = f"{program} assigns `{name}` together with other names, on line {lines}"
        raise ProblemError(message, f"Give it a line of its own: `{name} = …`.", name)
    return index, assignment


def swapped_block(block: Block, assignment: Assignment, swap: Swap) -> Block:
    first, last = (block.code.count("\n", 0, offset) for offset in assignment.value)
    start = swap.line or block.lines[first]
    new_lines = range(start, start + swap.value.count("\n") + 1)
    growth = len(new_lines) - (last - first + 1)
    changed = {line if line < first else line + growth for line in block.changed if not first <= line <= last}
    return replace(
        block,
        code=swapped(block.code, assignment, swap.value, swap.comment),
        lines=(*block.lines[:first], *new_lines, *block.lines[last + 1 :]),
        changed=frozenset({*changed, *range(first, first + len(new_lines))}),
        changed_names=tuple(dict.fromkeys([*block.changed_names, swap.name])),
    )
