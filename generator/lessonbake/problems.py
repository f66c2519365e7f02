"""What is wrong with the lessons, as values. Every stage collects them, and they are printed once."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Problem:
    file: str  # relative to the project, with forward slashes
    line: int
    message: str
    advice: str = ""
    mark: str = ""  # the text to underline in that line
    details: tuple[str, ...] = ()  # values, or the calls that led here
    severity: Literal["error", "warning"] = "error"

    @property
    def whole_message(self) -> str:
        return "\n".join(filter(None, [self.message, *self.details, self.advice]))

    def as_warning(self) -> "Problem":
        return replace(self, severity="warning")


class ProblemError(Exception):
    """A problem found by code that does not know which file and line it is reading."""

    def __init__(self, message: str, advice: str = "", mark: str = "") -> None:
        super().__init__(message)
        self.message, self.advice, self.mark = message, advice, mark

    def at(self, file: str, line: int) -> Problem:
        return Problem(file, line, self.message, self.advice, self.mark)


class WrongCall(Exception):
    """The command's arguments are at fault, and not the lessons."""


def in_order(problems: list[Problem]) -> list[Problem]:
    """By file and line, each once."""
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line))
