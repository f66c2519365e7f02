"""Results by content: a job is run only if no stored result for it still holds."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import Struct

from lessonbake.cache import from_data
from lessonbake.cache.store import Store
from lessonbake.cache.surroundings import Surroundings
from lessonbake.run.observe import digest
from lessonbake.run.runner import Runner
from lessonbake.runtime.records import Job, Question, Refusal, Result, Value, Verdict

FOLDER = "results"
UNKNOWN = "it is new, or its code or options have changed"
_MOST_ANSWERS_KEPT = 50  # in a step, beyond those that are asked for now


class Obtained(Struct, frozen=True):
    result: Result
    key: str
    reason: str | None  # why it ran, or None if it did not


def key_of(job: Job) -> str:
    """Without what is asked of it, so that a change of quotes finds the same result."""
    steps = tuple(replace(step, questions=()) for step in job.steps)
    given = sorted((name, digest(data)) for name, data in job.given.items())
    return digest(repr((replace(job, steps=steps, keep=frozenset(), given={}, is_for_cache=True), given)))


class Results:
    def __init__(self, store: Store, runner: Runner, surroundings: Surroundings, tools: dict[str, str]) -> None:
        self._store, self._runner, self._surroundings = store, runner, surroundings
        self._tools = {
            **tools,
            "the limit on memory has changed": str(runner.memory_limit),
            "`shared` has changed": repr([os.path.basename(path) for path in runner.shared]),  # a project may move
        }

    def obtain(
        self,
        jobs: Sequence[Job],
        on_done: Callable[[int], None] = lambda index: None,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> list[Obtained]:
        keys = [key_of(job) for job in jobs]
        found = self._completed(jobs, [self._stored(key) for key in keys])
        to_run = [index for index, result in enumerate(found) if isinstance(result, str)]
        for index in sorted({*range(len(jobs))} - {*to_run}):
            on_done(index)

        def keep(position: int, result: Result) -> None:
            self._keep(keys[to_run[position]], result)
            on_done(to_run[position])

        ran = dict(
            zip(
                to_run,
                self._runner.run([replace(jobs[i], is_for_cache=True) for i in to_run], keep, meanwhile),
                strict=True,
            )
        )
        return [
            Obtained(ran[index], key, result) if isinstance(result, str) else Obtained(result, key, None)
            for index, (key, result) in enumerate(zip(keys, found, strict=True))
        ]

    def _stored(self, key: str) -> Result | str:
        """The result if it still holds, or else why not."""
        if not (entry := self._store.load(f"{FOLDER}/{key}")):
            return UNKNOWN
        tools, result = entry
        if reason := next((words for words, now in self._tools.items() if tools.get(words) != now), None):
            return reason
        assert isinstance(result, Result)
        return "it failed last time" if result.failure else self._surroundings.change(result.reads) or result

    def _keep(self, key: str, result: Result) -> None:
        """With the answers that other pages, or earlier wordings, asked of the same run."""
        if result.failure or result.reads.untracked:  # only to say why it runs next time
            result = Result((), {}, result.failure, result.reads)
        elif isinstance(before := self._stored(key), Result) and not self._surroundings.change(result.reads):
            steps = tuple(
                replace(step, answers=dict(list(old.answers.items())[-_MOST_ANSWERS_KEPT:]) | step.answers)
                for old, step in zip(before.steps, result.steps, strict=True)
            )
            result = replace(result, steps=steps, kept=before.kept | result.kept, reads=before.reads | result.reads)
        self._store.save(f"{FOLDER}/{key}", (self._tools, result))

    def _completed(self, jobs: Sequence[Job], stored: list[Result | str]) -> list[Result | str]:
        """Each stored result with all that its job asks of it; or, where its plain data cannot give that, why not."""
        found = [
            result if isinstance(result, str) else _with_kept(job, result)
            for job, result in zip(jobs, stored, strict=True)
        ]
        extras: list[tuple[int, int, Job]] = []
        for index, (job, result) in enumerate(zip(jobs, found, strict=True)):
            if isinstance(result, str):
                continue
            missing = _unanswered(job, result)
            pairs = ((question, result.steps[step]) for step, questions in missing.items() for question in questions)
            if live := next((question for question, step in pairs if not from_data.can_answer(question, step)), None):
                found[index] = f"`{live.expression}` is newly asked, and needs its live objects"
            else:
                extras += [
                    (index, step, from_data.job_for(job, result.steps[step], asked)) for step, asked in missing.items()
                ]
        for (index, step, _), extra in zip(extras, self._runner.run([job for *_, job in extras]), strict=True):
            if isinstance(result := found[index], str):
                continue
            answers = extra.steps[0].answers if extra.steps else {}
            if extra.failure or any(isinstance(answer, Refusal) for answer in answers.values()):
                found[index] = "a new quote cannot be answered from its plain data"
            else:
                result.steps[step].answers.update(answers)
                self._store.save(f"{FOLDER}/{key_of(jobs[index])}", (self._tools, result))
        return found


def _with_kept(job: Job, result: Result) -> Result | str:
    last = result.steps[-1]
    kept = {name: last.data[name] for name in job.keep & last.data.keys()} | result.kept
    if missing := (job.keep & {*last.names, "plots", "robot"}) - kept.keys():
        return f"`{min(missing)}` is newly quoted, and was not kept"
    return replace(result, kept=kept)


def _unanswered(job: Job, result: Result) -> dict[int, list[Question]]:
    """By step. A refusal is asked again, since it may have come from a passing fault."""
    unanswered = (
        [question for question in asked.questions if not isinstance(step.answers.get(question), Value | Verdict)]
        for asked, step in zip(job.steps, result.steps, strict=True)
    )
    return {index: questions for index, questions in enumerate(unanswered) if questions}
