"""Find the place of an error in the reader's line, and the advice that fits it."""

import ast
import itertools
from contextlib import suppress
from dataclasses import replace
from types import TracebackType

from lessonbake.messages.results import Call
from lessonbake.running import errors
from lessonbake.running.mistakes import grammar, names, values
from lessonbake.running.mistakes.advice import Advice, Place
from lessonbake.running.program_file import ProgramFile


def explained(error: BaseException, source: ProgramFile) -> tuple[str, tuple[Call, ...]]:
    """Advice for a reader, and the calls that led to the error, with the place marked in the last."""
    frames, usual = source.frames_of(error), errors.readers_advice(error)
    steps = [step for step in _steps(error.__traceback__) if step.tb_frame.f_code.co_filename == source.path]
    if isinstance(error, SyntaxError) and error.filename == source.path:
        line = source.shown_line(source.path, error.lineno or 0)
        text, place = grammar.advice_on(error, line)
        text, place = usual or text, place or _place_of_syntax(error, line)
    elif steps and frames and isinstance(frames[-1].source, int):
        line = source.shown_line(source.path, steps[-1].tb_lineno)
        text, place = _while_running(error, steps[-1], source)
    else:
        return usual, frames
    if not line:  # it is hidden
        return usual, frames
    if place:
        indent = len(line) - len(line.lstrip())
        frames = (*frames[:-1], replace(frames[-1], marked=(max(0, place[0] - indent), max(1, place[1] - indent))))
    return text or usual, frames


def _steps(step: TracebackType | None) -> list[TracebackType]:
    steps = []
    while step:
        steps.append(step)
        step = step.tb_next
    return steps


def _place_of_syntax(error: SyntaxError, line: str) -> Place:
    """At least one character, so that what is missing at the end of a line can be marked."""
    start = max(0, min(error.offset or 1, len(line)) - 1)
    end = (error.end_offset or 0) - 1 if error.end_lineno == error.lineno else len(line)
    return start, max(start + 1, min(end, len(line)))


def _while_running(error: BaseException, step: TracebackType, source: ProgramFile) -> Advice:
    frame, line = step.tb_frame, source.shown_line(source.path, step.tb_lineno)
    node, text = _expression_at(step, source), ""
    if isinstance(error, NameError) and not step.tb_next:
        text = names.advice_on(error, frame, line)
    elif not step.tb_next or isinstance(error, TypeError | RecursionError):  # the rest are a library's own affair
        variables = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
        text, node = values.advice_on(errors.summary(error), node, variables)
    if not node or node.lineno != step.tb_lineno:
        return Advice(text)
    ends = node.col_offset, node.end_col_offset if node.end_lineno == node.lineno else None
    start, end = (len(line.encode()[:count].decode(errors="ignore")) for count in ends)
    return Advice(text, (start, end))


def _expression_at(step: TracebackType, source: ProgramFile) -> ast.expr | None:
    """With its positions in the file. Only that much is parsed, since a later block may not be Python yet."""
    positions = itertools.islice(step.tb_frame.f_code.co_positions(), step.tb_lasti // 2, None)
    first, last, start, end = next(positions, (None,) * 4)
    if first is None or last is None or start is None:
        return None
    with suppress(SyntaxError, ValueError):  # it is a statement
        lines = [source.shown_line(source.path, number).encode() for number in range(first, last + 1)]
        lines[-1] = lines[-1][:end]
        lines[0] = b" " * start + lines[0][start:]
        return ast.increment_lineno(ast.parse(b"(\n" + b"\n".join(lines) + b")", mode="eval").body, first - 2)
    return None
