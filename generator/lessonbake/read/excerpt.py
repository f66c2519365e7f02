"""Text that a parser has cut out of a file, and the way back from it to the file."""

import bisect
import functools
import re

from lessonbake.document.nodes import Span
from lessonbake.problems import Problem, ProblemError


class Excerpt:
    """The file may have more between its words: a list's indent, a block quote's `>`, or the `\\` of an escape."""

    def __init__(self, text: str, within: Span, whole: str, problems: list[Problem]) -> None:
        """`text` is somewhere `within` the `whole` text of a file or a cell, and starts on that span's line."""
        self.text, self.file, self.problems, self._within, self._whole = text, within.file, problems, within, whole
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))] if "\n" in text else [0]
        self._start = whole.rfind(text, within.start, within.end)  # unless it is in pieces

    @classmethod
    def of_file(cls, file: str, text: str, problems: list[Problem], cell: int | None = None) -> "Excerpt":
        return cls(text, Span(file, cell, 0, len(text), 1), text, problems)

    def part(self, text: str, start: int = 0, end: int | None = None) -> "Excerpt":
        """`text`, which was taken from between those offsets of this one."""
        return Excerpt(text, self.span(start, end), self._whole, self.problems)

    def lines(self, first: int, end: int) -> tuple[int, int]:
        """The offsets around those lines, which count from 0."""
        starts, length = self._line_starts, len(self.text)
        return starts[first] if first < len(starts) else length, starts[end] if end < len(starts) else length

    def span(self, start: int = 0, end: int | None = None) -> Span:
        end, within = len(self.text) if end is None else end, self._within
        line = within.line + bisect.bisect_right(self._line_starts, start) - 1
        if self._start >= 0:
            return Span(within.file, within.cell, self._start + start, self._start + end, line)
        first = self._in_file(start)
        return Span(within.file, within.cell, first, max(first, min(self._in_file(end - 1) + 1, within.end)), line)

    def report(self, error: ProblemError, offset: int = 0, is_warning: bool = False) -> None:
        problem = error.at(self.file, self.span(offset, offset).line)
        self.problems.append(problem.as_warning() if is_warning else problem)

    def _in_file(self, offset: int) -> int:
        """White space goes with the word after it, since what the file has besides is at the start of a line."""
        index = min(bisect.bisect_right(self._pieces, offset, key=lambda piece: piece[0]), len(self._pieces) - 1)
        return min(max(offset + self._pieces[index][1], self._within.start), self._within.end)

    @functools.cached_property
    def _pieces(self) -> list[tuple[int, int]]:
        """Where each word or mark ends, and how much further on it is in the file. They are sought from the end."""
        pieces, limit = [], self._within.end
        for piece in reversed(list(re.finditer(r"\w+|\S|\n", self.text))):
            limit = found if (found := self._whole.rfind(piece[0], self._within.start, limit)) >= 0 else limit
            pieces.append((piece.end(), limit - piece.start()))
        return pieces[::-1] or [(0, self._within.start)]
