"""A program's blocks as the one file that Python believes it is running."""

import __future__

import ast
import bisect
import itertools
import linecache
import os
import re
import traceback
from collections.abc import Iterable, Sequence
from types import CodeType, FrameType

from lessonbake.messages.job import PROGRAM_FILE, BlockJob
from lessonbake.messages.results import Call

_FUTURE_FLAGS = __future__.annotations.compiler_flag


class ProgramFile:
    def __init__(self, blocks: Sequence[BlockJob], project: str) -> None:
        """`project` is the folder under which a file is the author's."""
        self.path = os.path.abspath(PROGRAM_FILE)
        self._folder = os.getcwd()
        self._project = project
        self._flags = 0
        self.take(blocks)

    def take(self, blocks: Sequence[BlockJob]) -> None:
        """They may differ from those that it had only in what has not yet run."""
        self.text = "".join(block.code for block in blocks)
        self._blocks = blocks
        self._offsets = [0, *itertools.accumulate(block.code.count("\n") for block in blocks)]
        self.stand_in_for_file()

    def stand_in_for_file(self) -> None:
        """Tracebacks, warnings and `inspect` all read linecache, so hidden code is blank there."""
        lines = [
            "\n" if block.hidden else line + "\n" for block in self._blocks for line in block.code.split("\n")[:-1]
        ]
        linecache.cache[self.path] = (len(self.text), None, lines, self.path)

    def compile(self, index: int, lines: range | None = None) -> tuple[CodeType, CodeType | None]:
        """The block's statements that start on those lines; and apart from them the last, if it is to be shown."""
        block = self._blocks[index]
        tree = ast.parse("\n" * self._offsets[index] + block.code, self.path)
        last = tree.body[-1] if tree.body else None
        tree.body = [each for each in tree.body if lines is None or each.lineno - self._offsets[index] in lines]
        shown = None
        if (
            block.shows_last_value
            and isinstance(last, ast.Expr)
            and last in tree.body
            and not self._ends_with_semicolon(last)
        ):
            tree.body.pop()
            shown = ast.Expression(last.value)
        statements = compile(tree, self.path, "exec", self._flags, dont_inherit=True)
        self._flags |= statements.co_flags & _FUTURE_FLAGS
        return statements, compile(shown, self.path, "eval", self._flags, dont_inherit=True) if shown else None

    def _ends_with_semicolon(self, statement: ast.stmt) -> bool:
        line = self.text.split("\n")[(statement.end_lineno or 1) - 1]
        return line.encode()[statement.end_col_offset :].lstrip().startswith(b";")

    def with_lines_of(self, index: int, message: str) -> str:
        """A syntax error's message, with the lines that it names counted from the block's first."""
        return re.sub(r"(?<=\bline )\d+", lambda number: str(int(number[0]) - self._offsets[index]), message)

    def frames(self, stack: Iterable[tuple[FrameType, int]]) -> tuple[Call, ...]:
        """The author's own calls in a stack."""
        calls = [(frame.f_code.co_filename, line or 1, frame.f_code.co_name) for frame, line in stack]
        last_of_each = reversed(dict.fromkeys(reversed(calls)))  # a recursion repeats them
        places = (self._frame(*call) for call in last_of_each)
        return tuple(place for place in places if place)

    def frames_of(self, error: BaseException) -> tuple[Call, ...]:
        frames = self.frames(traceback.walk_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and (place := self._frame(error.filename or "", error.lineno or 1, "")):
            return (*frames, place)
        return frames

    def _frame(self, file: str, line: int, function: str) -> Call | None:
        if file == self.path:
            index = min(bisect.bisect_left(self._offsets, max(line, 1)), len(self._blocks)) - 1
            code = "".join(self.text.split("\n")[line - 1 : line])
            return Call(index, line - self._offsets[index], function, code.strip())
        if self.is_authors(file):
            return Call(os.path.relpath(file, self._folder), line, function, linecache.getline(file, line).strip())
        return None

    def is_authors(self, path: str) -> bool:
        inside = not path.startswith("<") and os.path.abspath(path).startswith(self._project + os.sep)
        return inside and "site-packages" not in path

    def traceback_for_readers(self, error: BaseException) -> str:
        """Python's own traceback, without the libraries' frames or any line that the page does not show."""
        described = traceback.TracebackException.from_exception(error, lookup_lines=False)
        waiting = [described]
        while waiting:
            part = waiting.pop()
            part.stack = traceback.StackSummary.from_list(
                [
                    (frame.filename, frame.lineno or 0, frame.name, self.shown_line(frame.filename, frame.lineno or 0))
                    for frame in part.stack
                    if self.is_authors(frame.filename)
                ]
            )
            file, line = getattr(part, "filename", None), getattr(part, "lineno", None)
            if file and line and self.is_authors(file):  # a SyntaxError, which carries its own copy of the line
                part.text = self.shown_line(file, int(line)) or None  # type: ignore[assignment]
            waiting += [linked for linked in (part.__cause__, part.__context__, *(part.exceptions or ())) if linked]
        return "".join(described.format())

    def format_warning(
        self, message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
    ) -> str:
        """As Python words it, but quoting only lines that the page shows."""
        shown = self.shown_line(filename, lineno).strip()
        return f"{filename}:{lineno}: {category.__name__}: {message}\n" + (f"  {shown}\n" if shown else "")

    def shown_line(self, file: str, line: int) -> str:
        return linecache.getline(file, line).rstrip() if file == self.path else ""
