"""What a page tells the browser of its programs, tasks and quotes. It travels as JSON."""

import base64
from dataclasses import replace
from typing import Any, TypedDict

from lessonbake.runtime.records import Job, Question, Step, Wanted

Json = dict[str, Any]
Swaps = list[list[str]]  # each a name and a literal


class ProgramData(TypedDict):
    job: Json  # its shown blocks, with no questions
    name: str | None
    packages: list[str]
    volatile: bool


class TaskData(TypedDict):
    job: Json  # whose last step is the starter
    name: str
    packages: list[str]
    mark: str
    solutions: list[tuple[int, dict[str, str]]]  # each seed, with the solution's plain data in base 64


class Source(TypedDict):
    """A program, or a variant of one."""

    program: int
    swaps: Swaps


class Inside(Source):
    block: int


class Reference(Source):
    source: str
    variable: str


class LiveQuote(TypedDict):
    """It is answered inside one program, or else from its references."""

    question: Json
    inside: Inside | None
    references: list[Reference]


class Edit(TypedDict):
    """A program as the reader last ran it."""

    codes: list[str]
    inputs: list[str]
    seed: int


def question_from(data: Json) -> Question:
    return replace(Question(**data), references=tuple(data["references"]))


def job_from(data: Json) -> Job:
    """The reverse of `msgspec.to_builtins`, which the browser lacks, for a job with nothing given and no marking."""
    steps = (replace(Step(**step), questions=tuple(map(question_from, step["questions"]))) for step in data["steps"])
    return replace(Job(**data), steps=tuple(steps), wanted=Wanted(frozenset(data["wanted"]["variables"])))


def bytes_from(data: dict[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(text) for name, text in data.items()}
