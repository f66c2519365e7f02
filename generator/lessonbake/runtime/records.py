"""What goes into a program's process and what comes out.

All are plain values. None holds a page's line numbers or a path of this machine, so moving prose changes none.
"""

import pickle
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal

PROGRAM_FILE = "program.py"
MAX_PRINTED_BYTES = 2_000_000
MAX_WRITTEN_BYTES = 100_000_000  # that are kept of the files that one program writes


@dataclass(frozen=True)
class Question:
    """What a quote or a claim asks."""

    expression: str
    conversion: str = ""  # the r, s or a of an f-string's !r
    format: str = ""
    is_claim: bool = False
    references: tuple[str, ...] = ()  # parts of the expression, such as `first.x`, that are keys of `Job.given`


@dataclass(frozen=True)
class Step:
    """A block as it is run, with the questions to answer at its end."""

    code: str
    hidden: bool = False
    raises: str | None = None
    input: str = ""
    shows_last_value: bool = False
    draws: bool = True  # False when nobody will see its figures
    shows_replay: bool = True
    questions: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Marking:
    """How a task's program is marked. The reader's part is the job's last step."""

    code: str
    solution: dict[str, bytes] | None  # its plain data on the same seed; None if this program is the solution


@dataclass(frozen=True)
class Wanted:
    """What is wanted of a program, besides its outputs and the answers to its questions."""

    variables: frozenset[str] = frozenset()  # as plain data, at its end
    numbers: bool = False  # at each step's end, to match against numbers typed in the prose
    reads: bool = False  # with its small plain data, so that the result can be cached
    first_format: bool = False  # its charts as a lock of format 1 holds them


@dataclass(frozen=True)
class Job:
    """A program as it is run."""

    steps: tuple[Step, ...]
    folder: str  # the page's, relative to content/
    seed: int
    timeout: float
    world: str  # empty for the simulator's usual one
    language: str
    wanted: Wanted = Wanted()
    given: dict[str, bytes] = field(default_factory=dict)  # plain data from other programs
    written_by: Literal["author", "reader"] = "author"  # for whom its errors are worded
    marking: Marking | None = None

    def asking(self, questions: Mapping[int, Iterable[Question]], variables: Iterable[str]) -> "Job":
        """With only those questions, by step, and those variables wanted."""
        steps = tuple(replace(step, questions=tuple(questions.get(index, ()))) for index, step in enumerate(self.steps))
        return replace(self, steps=steps, wanted=replace(self.wanted, variables=frozenset(variables)))

    def wanting(self, **wanted: Any) -> "Job":
        return replace(self, wanted=replace(self.wanted, **wanted))

    def unseen(self) -> "Job":
        return replace(self, steps=tuple(replace(step, draws=False) for step in self.steps))


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Traceback:
    """The error that a `raises=` block was meant to raise."""

    text: str


@dataclass(frozen=True)
class Column:
    """One coordinate of a series' points."""

    name: str
    values: "array[float]"
    is_logarithmic: bool = False
    step: float = 0  # the picture shows its values no more finely than this; 0 if they are published exactly


@dataclass(frozen=True)
class Series:
    panel: str  # empty where the chart has only one
    name: str
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Contents:
    """What a reader can see in a chart, apart from its style."""

    series: tuple[Series, ...] = ()
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by where they stand: "title", "x ticks"


@dataclass(frozen=True)
class Picture:
    data: bytes
    suffix: str
    size: tuple[int, int] | None = None  # in CSS pixels
    is_line_art: bool = False  # drawn on white and without a colour scale, so a dark page may swap light for dark
    description: str = ""  # stands in when the author gave no alt text
    contents: Contents | None = None  # of a matplotlib figure
    in_first_format: Contents | None = None  # likewise, if the job asks
    alt: str | None = None
    caption: str | None = None


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]  # by column
    caption: str | None = None


@dataclass(frozen=True)
class Rich:
    """What an object's `_repr_html_`, `_repr_markdown_` or `_repr_latex_` gave."""

    language: Literal["html", "markdown", "latex"]
    text: str
    alt: str | None = None
    caption: str | None = None


@dataclass(frozen=True)
class Chart:
    """Lines of (x, y) points, which are drawn in the page's own colours."""

    lines: dict[str, list[tuple[float, float]]]
    across: str  # what x is
    unit: tuple[str, str]  # of x: its symbol, and its name


class Replay(ABC):
    """What happened in a simulation, as its simulator draws it."""

    @abstractmethod
    def as_html(self, prefix: str, alt: str | None) -> str:
        """`prefix` starts each id, and is unique on the page."""

    @abstractmethod
    def contents(self) -> Contents:
        """All that it shows, for a lock."""


Output = Text | Traceback | Picture | Table | Rich | Chart | Replay


@dataclass(frozen=True)
class Value:
    """A quote's value, as displayed."""

    text: str


@dataclass(frozen=True)
class Verdict:
    holds: bool
    values: tuple[tuple[str, str], ...] = ()  # the parts of a false claim, each with its value


@dataclass(frozen=True)
class Refusal:
    """Why a question has no answer, or a variable no plain data."""

    message: str
    advice: str = ""
    missing_name: str | None = None


@dataclass(frozen=True)
class NeedsRerun:
    """The question might disturb the program, and a fork cannot answer it."""


Answer = Value | Verdict | Refusal | NeedsRerun


@dataclass(frozen=True)
class Frame:
    """One call on the way to an error: a line of a step, or of a helper's file."""

    source: int | str  # a step's index, or a path relative to the page's folder
    line: int
    function: str
    code: str  # for the author's eyes: it may be hidden code


@dataclass(frozen=True)
class Failure:
    """A program that is `late` has frames that show only where it happened to be. A `quote`'s answer says the same."""

    kind: Literal["raised", "late", "stopped", "quote"]
    message: str
    advice: str = ""  # that is particular to it
    frames: tuple[Frame, ...] = ()  # outermost first
    error: str = ""  # the name of what was raised
    missing_name: str | None = None
    missing_file: str = ""  # as the program spelt it
    step: int = 0

    def advice_for(self, owner: Literal["block", "task"]) -> str:
        """For an author, whose options go on that."""
        if self.kind == "late":
            return f"Look for a loop that never ends. If it needs longer, give the {owner} `timeout=SECONDS`."
        to_show = f" To show readers the error, add `raises={self.error}`." if owner == "block" and self.error else ""
        return self.advice or f"Mend that line.{to_show}"


@dataclass(frozen=True)
class Mark:
    """`crashed` is an error in the reader's code, and `unmarked` one in the marking code."""

    outcome: Literal["passed", "failed", "crashed", "unmarked"]
    feedback: str = ""
    advice: str = ""
    frames: tuple[Frame, ...] = ()
    line: int = 0  # of the marking code


@dataclass(frozen=True)
class StepResult:
    outputs: tuple[Output, ...]
    names: frozenset[str]  # the program's variables at the end of the step
    answers: dict[Question, Answer]
    numbers: dict[str, float] = field(default_factory=dict)  # by expression: `error`, `errors['line']`
    data: dict[str, bytes] = field(default_factory=dict)  # its small plain variables, pickled
    files: frozenset[str] = frozenset()  # read so far, relative to the project; known only if it ran for the cache


@dataclass(frozen=True)
class Reads:
    """What a result depends on, besides its job."""

    seen: frozenset[tuple[str, str, str]] = frozenset()  # an aspect, of a path or a variable, and what was found
    untracked: str | None = None  # why that may not be all
    may_lack_files: bool = False  # it may have read data by a way that cannot be watched

    @property
    def files(self) -> frozenset[str]:
        """Those that were there."""
        of_files = (seen for seen in self.seen if seen[0] in ("contents", "details", "kind"))
        return frozenset(path for _, path, found in of_files if found not in ("missing", "folder"))

    def opened_in(self, folder: str) -> set[str]:
        """The files there that it read or tried to, as POSIX paths from that folder."""
        opened = (PurePath(path) for aspect, path, _ in self.seen if aspect == "contents")
        return {path.relative_to(folder).as_posix() for path in opened if path.is_relative_to(folder)}

    def __or__(self, other: "Reads") -> "Reads":
        untracked = self.untracked or other.untracked
        return Reads(self.seen | other.seen, untracked, self.may_lack_files or other.may_lack_files)


@dataclass(frozen=True)
class WrittenFile:
    data: bytes | None  # None if the program wrote too much to keep
    chart: Contents | None = field(default=None, compare=False)  # if matplotlib saved it


@dataclass(frozen=True)
class Result:
    steps: tuple[StepResult, ...]  # those that ran to their end
    kept: dict[str, bytes | Refusal]  # pickled plain data, by name
    failure: Failure | None = None
    reads: Reads = Reads()
    mark: Mark | None = None
    records: frozenset[str] = frozenset()  # the names of what its simulators can tell
    written: dict[str, WrittenFile] = field(default_factory=dict)  # by path in content/
    why_run: str | None = ""  # None if it came from the cache

    def plain_data(self, name: str) -> bytes | Refusal | None:
        """Of a variable or a record that was wanted, or of the text that it `printed`."""
        if name != "printed":
            return self.kept.get(name)
        texts = (output.text for step in self.steps for output in step.outputs if isinstance(output, Text))
        return pickle.dumps("".join(texts))


# A running program tells its host of these, and of each Output and Failure, as they happen.


@dataclass(frozen=True)
class StepEnded:
    result: StepResult  # without its outputs and answers, which are events of their own


@dataclass(frozen=True)
class Asking:
    question: Question


@dataclass(frozen=True)
class Answered:
    question: Question
    answer: Answer


@dataclass(frozen=True)
class Finished:
    kept: dict[str, bytes | Refusal]
    mark: Mark | None = None
    records: frozenset[str] = frozenset()
    saved_charts: dict[bytes, Contents] = field(default_factory=dict)  # by the SHA-256 of each file


Event = Output | StepEnded | Asking | Answered | Failure | Finished
