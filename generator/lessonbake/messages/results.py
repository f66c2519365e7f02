"""What comes of a job."""

import pickle
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

from lessonbake.messages.job import Expression
from lessonbake.messages.outputs import (
    Contents,
    Output,
    Text,
)

MAX_PRINTED_BYTES = 2_000_000
MAX_WRITTEN_BYTES = 100_000_000  # that are kept of the files that one program writes


@dataclass(frozen=True)
class Value:
    """A quote's value, as displayed."""

    text: str


@dataclass(frozen=True)
class Verdict:
    holds: bool
    values: tuple[tuple[str, str], ...] = ()  # the parts of a false claim, each with its value


@dataclass(frozen=True)
class NoValue:
    """Why a quote has no answer, or a variable no plain data."""

    message: str
    advice: str = ""
    missing_name: str | None = None


@dataclass(frozen=True)
class NeedsRerun:
    """The quote might disturb the program, and a fork cannot answer it."""


Answer = Value | Verdict | NoValue | NeedsRerun


@dataclass(frozen=True)
class Call:
    """One call on the way to an error: a line of a block, or of a helper's file."""

    source: int | str  # a block's index, or a path relative to the page's folder
    line: int
    function: str
    code: str  # for the author's eyes: it may be hidden code
    marked: tuple[int, int] = (0, 0)  # the start and end, in `code`, of what a reader should look at


@dataclass(frozen=True)
class Failure:
    """A program that is `late` has frames that show only where it happened to be. A `quote`'s answer says the same."""

    kind: Literal["raised", "late", "stopped", "quote"]
    message: str
    advice: str = ""  # that is particular to it
    frames: tuple[Call, ...] = ()  # outermost first
    error: str = ""  # the name of what was raised
    missing_name: str | None = None
    missing_file: str = ""  # as the program spelt it
    block: int = 0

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
    frames: tuple[Call, ...] = ()
    line: int = 0  # of the marking code


@dataclass(frozen=True)
class Changes:
    """What a hidden block changed, or might have with other values, of all that was there before it."""

    variables: frozenset[str] = frozenset()
    modules: frozenset[str] = frozenset()  # helpers, simulators and sources of random numbers
    is_known: bool = True


@dataclass(frozen=True)
class BlockResult:
    outputs: tuple[Output, ...]
    names: frozenset[str]  # the program's variables at the end of the block
    answers: dict[Expression, Answer]
    numbers: dict[str, float] = field(default_factory=dict)  # by expression: `error`, `errors['line']`
    data: dict[str, bytes] = field(default_factory=dict)  # its small plain variables, pickled
    files: frozenset[str] = frozenset()  # read so far, relative to the project; known only if it ran for the cache
    gaps: frozenset[str] = frozenset()  # what it has asked of matplotlib so far that a browser cannot do
    changes: Changes | None = None  # of a hidden block, in a program that has visible ones too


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
    blocks: tuple[BlockResult, ...]  # those that ran to their end
    kept: dict[str, bytes | NoValue]  # pickled plain data, by name
    failure: Failure | None = None
    reads: Reads = Reads()
    mark: Mark | None = None
    records: frozenset[str] = frozenset()  # the names of what its simulators can tell
    written: dict[str, WrittenFile] = field(default_factory=dict)  # by path in content/
    why_run: str | None = ""  # None if it came from the cache

    def plain_data(self, name: str) -> bytes | NoValue | None:
        """Of a variable or a record that was wanted, or of the text that it `printed`."""
        if name != "printed":
            return self.kept.get(name)
        texts = (output.text for block in self.blocks for output in block.outputs if isinstance(output, Text))
        return pickle.dumps("".join(texts))
