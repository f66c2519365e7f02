"""What the page asks of Python, and what Python replies, as JSON. `templates/types/messages.js` has the same types."""

# ruff: noqa: UP013  A line each, so that this reads as a table.
from collections.abc import Sequence
from typing import Literal, TypedDict

from lessonbake.in_browser.page import Edit, Json, LiveQuote, ProgramData, TaskData
from lessonbake.messages.results import Call, Mark


class _ForReader(TypedDict):
    packages: list[str]
    prefix: str  # of the ids in its charts
    csv_label: str  # the text of the link to a chart's data


class RunProgram(_ForReader):
    type: Literal["run program"]
    program: int
    programs: list[ProgramData | None]
    edits: list[Edit | None]
    quotes: dict[str, LiveQuote]  # by their number in the page


class RunTask(_ForReader):
    type: Literal["run task", "check task"]
    task: TaskData
    edit: Edit


RunJob = TypedDict("RunJob", {"type": Literal["run job"], "packages": list[str], "job": Json})  # for `check --browser`
Request = RunProgram | RunTask | RunJob

# `passed` is how many trials came before the one on this seed.
Marked = TypedDict("Marked", {"type": Literal["mark"], "mark": Mark, "seed": int, "passed": int, "seeds": int})
TimeLimit = TypedDict("TimeLimit", {"seconds": float, "if_late": Marked})
QuoteAnswer = TypedDict("QuoteAnswer", {"type": Literal["quote"], "text": str})
ClaimAnswer = TypedDict("ClaimAnswer", {"type": Literal["claim"], "holds": bool, "values": Sequence[tuple[str, str]]})

Began = TypedDict("Began", {"type": Literal["began"], "limit": TimeLimit | None})
BlockBegan = TypedDict("BlockBegan", {"type": Literal["block"], "block": int})
Printed = TypedDict("Printed", {"type": Literal["printed"], "text": str})
Output = TypedDict("Output", {"type": Literal["output"], "html": str, "caption": str | None})
SoFar = TypedDict("SoFar", {"type": Literal["so far"], "html": str})  # to show if the block is stopped
WantsInput = TypedDict("WantsInput", {"type": Literal["input"], "block": int})
Failed = TypedDict("Failed", {"type": Literal["error"], "message": str, "advice": str, "frames": Sequence[Call]})
Doubt = TypedDict("Doubt", {"type": Literal["doubt"], "advice": str, "frames": Sequence[Call]})  # the run goes on
UsedChance = TypedDict("UsedChance", {"type": Literal["chance"]})  # so another seed would give another run
Differs = TypedDict("Differs", {"type": Literal["differs"], "block": int})  # from what was published, unchanged
Ended = TypedDict("Ended", {"type": Literal["ended"]})
Answers = TypedDict("Answers", {"type": Literal["quotes"], "answers": dict[str, QuoteAnswer | ClaimAnswer | None]})
JobResult = TypedDict("JobResult", {"type": Literal["result"], "pickle": str})
Reply = (
    Began
    | BlockBegan
    | Printed
    | Output
    | SoFar
    | WantsInput
    | Failed
    | Doubt
    | Marked
    | UsedChance
    | Differs
    | Ended
    | Answers
    | JobResult
)
