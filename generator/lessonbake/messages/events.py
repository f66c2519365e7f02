"""What a running program tells its host as it happens, besides each Output and Failure."""

from dataclasses import dataclass, field

from lessonbake.messages.job import Expression
from lessonbake.messages.outputs import Contents, Output
from lessonbake.messages.results import Answer, BlockResult, Failure, Mark, NoValue


@dataclass(frozen=True)
class BlockEnded:
    result: BlockResult  # without its outputs and answers, which are events of their own


@dataclass(frozen=True)
class Asking:
    expression: Expression


@dataclass(frozen=True)
class Answered:
    expression: Expression
    answer: Answer


@dataclass(frozen=True)
class Finished:
    kept: dict[str, bytes | NoValue]
    mark: Mark | None = None
    records: frozenset[str] = frozenset()
    saved_charts: dict[bytes, Contents] = field(default_factory=dict)  # by the SHA-256 of each file


Event = Output | BlockEnded | Asking | Answered | Failure | Finished
