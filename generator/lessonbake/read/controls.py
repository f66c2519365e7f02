"""A page's controls, each given to its program."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from lessonbake.document import nodes as n
from lessonbake.document.code import Control
from lessonbake.document.walk import text_of
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.model import Program
from lessonbake.read.quotes import MAX_LENGTH
from lessonbake.read.swaps import assignment_of
from lessonbake.running.assignments import parse
from lessonbake.words.spelling import did_you_mean, listed

FORM = "Write each control as a label and then its values, as in: - Width: `WIDTH in range(1, 21)`"

_NAME_IN_VALUES = re.compile(r"\s*([^\W\d]\w*)\s+in\b\s*(.+)")


def control_items(items: n.List, problems: list[Problem]) -> Iterator[n.ControlItem]:
    """Those that can be read."""
    for item in items.children:
        try:
            yield _control_item(item)
        except ProblemError as error:
            problems.append(error.at(item.span.file, item.span.line))


def _control_item(item: n.ListItem) -> n.ControlItem:
    match item.children:
        case (n.Paragraph(children=(*label, n.CodeSpan(children=(n.Words(text=code),)))),):
            if not (found := _NAME_IN_VALUES.fullmatch(code)):
                raise ProblemError(f"`{code}` is not of the form `NAME in VALUES`", FORM, code)
        case _:
            raise ProblemError("a control must end with `NAME in VALUES`, in backticks", FORM)
    while label and isinstance(label[-1], n.LineBreak):
        label.pop()
    if label and isinstance(last := label[-1], n.Words):
        last.text = last.text.rstrip(" \xa0:\uff1a")
    if not any(not isinstance(piece, str) or piece.strip() for piece in text_of(label)):
        raise ProblemError("this control has no label, to tell readers what it changes", FORM, code)
    name, values = found[1], found[2].strip()
    _check(values)
    words = "".join(piece for piece in text_of(label) if isinstance(piece, str))
    return n.ControlItem(item.span, tuple(label), Control(name, values, item.span.line, words))


def _check(values: str) -> None:
    try:
        if len(values) > MAX_LENGTH:
            raise SyntaxError(f"it is over {MAX_LENGTH:,} characters long")
        if [type(statement) for statement in parse(values).body] != [ast.Expr]:
            raise SyntaxError("it must be just one")
    except (SyntaxError, ValueError) as error:
        advice = 'Write them as `range(1, 21)`, `[0.1, 0.5, 1]`, `["line", "curve"]` or `[False, True]`.'
        raise ProblemError(f"these values are not a Python expression: {error.args[0]}", advice, values) from None


def with_controls(
    programs: tuple[Program, ...], nodes: Sequence[n.Node], code: Sequence[n.ProgramCode], problems: list[Problem]
) -> tuple[Program, ...]:
    """`nodes` are all the page's, and `code` its blocks in the order of the source."""
    found: dict[int, dict[str, Control]] = defaultdict(dict)
    for node in (node for node in nodes if isinstance(node, n.Controls)):
        try:
            index = _program_meant(node, programs, code)
        except ProblemError as error:
            problems.append(error.at(node.span.file, node.span.line))
            continue
        for control in (item.control for item in node.children if _can_be_read(programs[index])):
            try:
                assignment_of(control.name, programs[index].blocks, programs[index].title)
                if (first := found[index].setdefault(control.name, control)) is not control:
                    message = f"`{control.name}` already has a control, on line {first.line}"
                    raise ProblemError(message, "Keep one.", control.name)
            except ProblemError as error:
                problems.append(error.at(node.span.file, control.line))
    return tuple(
        replace(program, controls=tuple(found[index].values())) if index in found else program
        for index, program in enumerate(programs)
    )


def _can_be_read(program: Program) -> bool:
    """If not, that is reported elsewhere."""
    try:
        return not program.is_broken and all(block.options.raises or parse(block.code) for block in program.blocks)
    except SyntaxError:
        return False


def _program_meant(node: n.Controls, programs: Sequence[Program], code: Sequence[n.ProgramCode]) -> int:
    """Raises ProblemError."""
    named = {program.name: index for index, program in enumerate(programs) if program.name}
    if node.program in named:
        return named[node.program]
    if node.program:
        otherwise = f"This page's programs are {listed(named)}." if named else "Name a program with `id=`."
        advice = did_you_mean(node.program, named, f"{otherwise} Or write `::: controls` alone, below the program.")
        raise ProblemError(f"no program on this page is named `{node.program}`", advice, node.program)
    if not (above := [each for each in code if each.span.line < node.span.line]):
        advice = "Move them below its block; or give it `id=NAME`, and write `::: controls NAME`."
        raise ProblemError("there is no program above for these controls to change", advice, "controls")
    return above[-1].places[-1].program
