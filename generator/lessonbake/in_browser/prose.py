"""Work out a page's quotes and claims again, from the reader's versions of its programs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from lessonbake.in_browser.host import Interpreter
from lessonbake.in_browser.messages import ClaimAnswer, QuoteAnswer
from lessonbake.in_browser.page import LiveQuote, ProgramVersion, expression_from
from lessonbake.messages.job import BlockJob, Expression, Job
from lessonbake.messages.results import Answer, Result, Value, Verdict
from lessonbake.running.answers import job_for_mixing
from lessonbake.running.assignments import assignments_to, swapped

_Key = tuple[int, tuple[tuple[str, ...], ...], tuple[str | None, ...]]  # a program, its swaps and its stand-ins


class LiveProse:
    def __init__(self, python: Interpreter, quotes: Mapping[str, LiveQuote], job_of: Callable[[int], Job]) -> None:
        """`quotes` are by their number in the page. `job_of` gives a program as the reader last ran it."""
        self._python, self._waiting, self._job_of = python, dict(quotes), job_of
        self._expressions: dict[_Key, dict[int, list[Expression]]] = defaultdict(lambda: defaultdict(list))
        self._keep: dict[_Key, set[str]] = defaultdict(set)
        self._results: dict[_Key, Result | None] = {}
        for quote in quotes.values():
            if inside := quote["inside"]:
                self._expressions[_key(inside)][inside["block"]].append(expression_from(quote["expression"]))
            for reference in quote["references"]:
                self._keep[_key(reference)].add(reference["variable"])

    def asking(self, program: int, job: Job) -> Job:
        """The job, with all that the quotes want of it."""
        return job.asking(self._expressions[program, (), ()], self._keep[program, (), ()])

    def follow(self, program: int, result: Result) -> None:
        """Posts first what the result can answer by itself, and then what needs variants and other programs."""
        self._results[program, (), ()] = result
        self._post_those_ready(self._job_of(program))
        if not result.failure:
            for key in [key for key in dict.fromkeys([*self._expressions, *self._keep]) if key not in self._results]:
                job = _with_swaps(_with_stand_ins(self._job_of(key[0]), key[2]), key[1])
                self._results[key] = (
                    self._python.run(job.unseen().asking(self._expressions[key], self._keep[key])) if job else None
                )
            self._post_those_ready(self._job_of(program))

    def _post_those_ready(self, like: Job) -> None:
        answers: dict[str, Answer | None] = {}
        mixed: dict[str, Expression] = {}
        given: dict[str, bytes] = {}
        for number, quote in list(self._waiting.items()):
            inside, expression = quote["inside"], expression_from(quote["expression"])
            if not all(_key(source) in self._results for source in filter(None, [inside, *quote["references"]])):
                continue
            del self._waiting[number]
            if inside:
                blocks = result.blocks if (result := self._results[_key(inside)]) else ()
                answers[number] = (
                    blocks[inside["block"]].answers.get(expression) if inside["block"] < len(blocks) else None
                )
                continue
            data = {each["source"]: self._data(_key(each), each["variable"]) for each in quote["references"]}
            if all(data.values()):
                mixed[number] = expression
                given |= data
        if mixed and (result := self._python.run(job_for_mixing(like, mixed.values(), given))) and result.blocks:
            answers |= {number: result.blocks[0].answers.get(expression) for number, expression in mixed.items()}
        self._python.post({"type": "quotes", "answers": {number: _as_json(each) for number, each in answers.items()}})

    def _data(self, key: _Key, variable: str) -> bytes:
        """Empty if there is none."""
        if not (result := self._results[key]) or result.failure:
            return b""
        data = result.plain_data(variable)
        return data if isinstance(data, bytes) else b""


def _key(source: ProgramVersion) -> _Key:
    return source["program"], tuple(map(tuple, source["swaps"])), tuple(source["stand_ins"])


def _with_stand_ins(job: Job, stand_ins: tuple[str | None, ...]) -> Job:
    blocks = tuple(BlockJob(code) if code else job.blocks[index] for index, code in enumerate(stand_ins))
    return replace(job, blocks=blocks or job.blocks)


def _with_swaps(job: Job, swaps: tuple[tuple[str, ...], ...]) -> Job | None:
    """None if an edit has left a name without its one plain assignment."""
    blocks = list(job.blocks)
    for name, value in swaps:
        found = assignments_to(name, [block.code for block in blocks])
        if len(found) != 1 or not found[0][1].is_plain:
            return None
        index, assignment = found[0]
        blocks[index] = replace(blocks[index], code=swapped(blocks[index].code, assignment, value))
    return replace(job, blocks=tuple(blocks))


def _as_json(answer: Answer | None) -> QuoteAnswer | ClaimAnswer | None:
    match answer:
        case Value(text):
            return {"type": "quote", "text": text}
        case Verdict(holds, values):
            return {"type": "claim", "holds": holds, "values": values}
    return None
