"""What a program's process is asked to do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

PROGRAM_FILE = "program.py"


@dataclass(frozen=True)
class Expression:
    """What a quote or a claim asks."""

    text: str
    conversion: str = ""  # the r, s or a of an f-string's !r
    format: str = ""
    is_claim: bool = False
    references: tuple[str, ...] = ()  # parts of the expression, such as `first.x`, that are keys of `Job.given`


@dataclass(frozen=True)
class BlockJob:
    """A block as it is run, with the quotes to answer at its end."""

    code: str
    hidden: bool = False
    raises: str | None = None
    input: str = ""
    shows_last_value: bool = False
    draws: bool = True  # False when nobody will see its figures
    shows_replay: bool = True
    expressions: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class Marking:
    """How a task's program is marked. The reader's part is the job's last block."""

    code: str
    solution: dict[str, bytes] | None  # its plain data on the same seed; None if this program is the solution


@dataclass(frozen=True)
class Wanted:
    """What is wanted of a program, besides its outputs and the answers to its quotes."""

    variables: frozenset[str] = frozenset()  # as plain data, at its end
    numbers: bool = False  # at each block's end, to match against numbers typed in the prose
    reads: bool = False  # with its small plain data, so that the result can be cached
    first_format: bool = False  # its charts as a lock of format 1 holds them
    trunk: bool = True  # the results of its trunk's whole blocks, which one setting gives for all


@dataclass(frozen=True)
class Trunk:
    """The start of a program, up to a line of a block, which is the same at every setting of its controls."""

    block: int
    line: int
    program: str = field(default="", compare=False, repr=False)  # tells its settings from others, within one build


@dataclass(frozen=True)
class Job:
    """A program as it is run."""

    blocks: tuple[BlockJob, ...]
    folder: str  # the page's, relative to content/
    seed: int
    timeout: float
    world: str  # empty for the simulator's usual one
    language: str
    wanted: Wanted = Wanted()
    given: dict[str, bytes] = field(default_factory=dict)  # plain data from other programs
    written_by: Literal["author", "reader"] = "author"  # for whom its errors are worded
    marking: Marking | None = None
    trunk: Trunk | None = None

    def asking(self, expressions: Mapping[int, Iterable[Expression]], variables: Iterable[str]) -> "Job":
        """With only those quotes, by block, and those variables wanted."""
        blocks = tuple(
            replace(block, expressions=tuple(expressions.get(index, ()))) for index, block in enumerate(self.blocks)
        )
        return replace(self, blocks=blocks, wanted=replace(self.wanted, variables=frozenset(variables)))

    def wanting(self, **wanted: Any) -> "Job":
        return replace(self, wanted=replace(self.wanted, **wanted))

    def unseen(self) -> "Job":
        return replace(self, blocks=tuple(replace(block, draws=False) for block in self.blocks))
