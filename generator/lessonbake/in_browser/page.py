"""What a page tells the browser of its programs, tasks and quotes. It travels as JSON."""

import base64
from dataclasses import replace
from typing import Any, TypedDict

from lessonbake.messages.job import BlockJob, Expression, Job, Wanted

Json = dict[str, Any]
Swaps = list[list[str]]  # each a name and a literal


class Figures(TypedDict):
    """Enough of what a block showed to tell whether it shows the same again."""

    words: str  # a digest
    sums: list[float]  # of its charts


class ProgramData(TypedDict):
    job: Json  # its shown blocks, with no quotes
    name: str | None
    packages: list[str]
    volatile: bool
    figures: list[Figures | None]  # by block; None where they may vary, or were not shown


class TaskData(TypedDict):
    job: Json  # whose last block is the starter
    name: str
    packages: list[str]
    mark: str
    solutions: list[tuple[int, dict[str, str]]]  # each seed, with the solution's plain data in base 64


class ProgramVersion(TypedDict):
    """A program, or a variant of one."""

    program: int
    swaps: Swaps
    stand_ins: list[str | None]  # by block: the code for a hidden one, which takes away what it changed. May be empty.


class Inside(ProgramVersion):
    block: int


class Reference(ProgramVersion):
    source: str
    variable: str


class LiveQuote(TypedDict):
    """It is answered inside one program, or else from its references."""

    expression: Json
    inside: Inside | None
    references: list[Reference]


class Edit(TypedDict):
    """A program as the reader last ran it."""

    codes: list[str]
    inputs: list[str]
    seed: int


def expression_from(data: Json) -> Expression:
    return replace(Expression(**data), references=tuple(data["references"]))


def job_from(data: Json) -> Job:
    """The reverse of `msgspec.to_builtins`, which the browser lacks, for a job with nothing given and no marking."""
    blocks = (
        replace(BlockJob(**block), expressions=tuple(map(expression_from, block["expressions"])))
        for block in data["blocks"]
    )
    return replace(Job(**data), blocks=tuple(blocks), wanted=Wanted(frozenset(data["wanted"]["variables"])))


def bytes_from(data: dict[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(text) for name, text in data.items()}
