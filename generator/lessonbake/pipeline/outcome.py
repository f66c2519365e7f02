"""What a command gives back, and how it tells of its progress."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from lessonbake.problems import Problem

if TYPE_CHECKING:
    from lessonbake.baking.luck import Luck


class Progress(Protocol):
    def begin(self, activity: str, total: int | None = None) -> None: ...

    def advance(self, finished: str) -> None: ...


@dataclass
class Outcome:
    pages: int = 0
    programs_run: int = 0  # variants too
    problems: list[Problem] = field(default_factory=list)
    to_accept: list[str] = field(default_factory=list)  # the pages, and locks with no page, that `accept` would settle
    done: list[str] = field(default_factory=list)  # what was changed in content/, in words
    luck: "Luck | None" = None
    programs_cached: int = 0
    reasons: list[tuple[str, int, str]] = field(default_factory=list)  # why each program ran, by file and line
    notes: list[Problem] = field(default_factory=list)  # the programs that readers cannot run, which is no fault
    lacking: dict[str, str] = field(default_factory=dict)  # the browser's files that could not be fetched, and why
    tried_in_browser: int = 0  # programs and tasks
    slips_tried: int = 0  # small changes to solutions

    @property
    def errors(self) -> int:
        return sum(problem.severity == "error" for problem in self.problems)
