"""Work out a page's quotes and claims again, from the reader's versions of its programs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from lessonbake.runtime.answers import job_for_mixing
from lessonbake.runtime.assignments import assignments_to, swapped
from lessonbake.runtime.records import Answer, Job, Question, Result, Value, Verdict
from lessonbake.runtime.tab.host import Tab
from lessonbake.runtime.tab.messages import ClaimAnswer, QuoteAnswer
from lessonbake.runtime.tab.page import LiveQuote, Source, question_from

_Key = tuple[int, tuple[tuple[str, ...], ...]]  # a program, and its swaps


class LiveProse:
    def __init__(self, tab: Tab, quotes: Mapping[str, LiveQuote], job_of: Callable[[int], Job]) -> None:
        """`quotes` are by their number in the page. `job_of` gives a program as the reader last ran it."""
        self._tab, self._waiting, self._job_of = tab, dict(quotes), job_of
        self._questions: dict[_Key, dict[int, list[Question]]] = defaultdict(lambda: defaultdict(list))
        self._keep: dict[_Key, set[str]] = defaultdict(set)
        self._results: dict[_Key, Result | None] = {}
        for quote in quotes.values():
            if inside := quote["inside"]:
                self._questions[_key(inside)][inside["block"]].append(question_from(quote["question"]))
            for reference in quote["references"]:
                self._keep[_key(reference)].add(reference["variable"])

    def asking(self, program: int, job: Job) -> Job:
        """The job, with all that the quotes want of it."""
        return job.asking(self._questions[program, ()], self._keep[program, ()])

    def follow(self, program: int, result: Result) -> None:
        """Posts first what the result can answer by itself, and then what needs variants and other programs."""
        self._results[program, ()] = result
        self._post_those_ready(self._job_of(program))
        if not result.failure:
            for key in [key for key in dict.fromkeys([*self._questions, *self._keep]) if key not in self._results]:
                job = _with_swaps(self._job_of(key[0]), key[1])
                self._results[key] = (
                    self._tab.run(job.unseen().asking(self._questions[key], self._keep[key])) if job else None
                )
            self._post_those_ready(self._job_of(program))

    def _post_those_ready(self, like: Job) -> None:
        answers: dict[str, Answer | None] = {}
        mixed: dict[str, Question] = {}
        given: dict[str, bytes] = {}
        for number, quote in list(self._waiting.items()):
            inside, question = quote["inside"], question_from(quote["question"])
            if not all(_key(source) in self._results for source in filter(None, [inside, *quote["references"]])):
                continue
            del self._waiting[number]
            if inside:
                steps = result.steps if (result := self._results[_key(inside)]) else ()
                answers[number] = steps[inside["block"]].answers.get(question) if inside["block"] < len(steps) else None
                continue
            data = {each["source"]: self._data(_key(each), each["variable"]) for each in quote["references"]}
            if all(data.values()):
                mixed[number] = question
                given |= data
        if mixed and (result := self._tab.run(job_for_mixing(like, mixed.values(), given))) and result.steps:
            answers |= {number: result.steps[0].answers.get(question) for number, question in mixed.items()}
        self._tab.post({"type": "quotes", "answers": {number: _as_json(each) for number, each in answers.items()}})

    def _data(self, key: _Key, variable: str) -> bytes:
        """Empty if there is none."""
        if not (result := self._results[key]) or result.failure:
            return b""
        data = result.plain_data(variable)
        return data if isinstance(data, bytes) else b""


def _key(source: Source) -> _Key:
    return source["program"], tuple(map(tuple, source["swaps"]))


def _with_swaps(job: Job, swaps: tuple[tuple[str, ...], ...]) -> Job | None:
    """None if an edit has left a name without its one plain assignment."""
    steps = list(job.steps)
    for name, value in swaps:
        found = assignments_to(name, [step.code for step in steps])
        if len(found) != 1 or not found[0][1].is_plain:
            return None
        index, assignment = found[0]
        steps[index] = replace(steps[index], code=swapped(steps[index].code, assignment, value))
    return replace(job, steps=tuple(steps))


def _as_json(answer: Answer | None) -> QuoteAnswer | ClaimAnswer | None:
    match answer:
        case Value(text):
            return {"type": "quote", "text": text}
        case Verdict(holds, values):
            return {"type": "claim", "holds": holds, "values": values}
    return None
