"""Results by content: a job is run only if no stored result for it still holds."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Protocol

from lessonbake.cache import from_data
from lessonbake.cache.store import Store
from lessonbake.cache.surroundings import CHANGES, Surroundings, Tools
from lessonbake.problems import Problem
from lessonbake.read.model import Site
from lessonbake.run.observe import digest
from lessonbake.run.runner import OnDone, Runner
from lessonbake.runtime.records import Job, Question, Refusal, Result, Value, Verdict

_FOLDER = "results"
_MOST_ANSWERS_KEPT = 50  # in a step, beyond those that are asked for now


class Executor(Protocol):
    """A Runner, or the Cache around one."""

    def follow(self, site: Site, problems: list[Problem]) -> None:
        """Take the site's settings for running programs."""

    def run(self, jobs: Sequence[Job], on_done: OnDone = ..., meanwhile: Callable[[], None] = ...) -> list[Result]:
        """The results, in the jobs' order."""


def key_of(job: Job) -> str:
    """Without what is asked of it, so that a change of quotes finds the same result."""
    given = sorted((name, digest(data)) for name, data in job.given.items())
    return digest(repr((replace(job.asking({}, ()), given={}), given)))


class Cache:
    def __init__(self, runner: Runner, store: Store, surroundings: Surroundings, tools: Tools) -> None:
        self.runner, self._store, self.surroundings, self._tools = runner, store, surroundings, tools

    def follow(self, site: Site, problems: list[Problem]) -> None:
        self.runner.follow(site, problems)
        shared = [os.path.basename(path) for path in self.runner.shared]  # a project may move
        self._tools = {**self._tools, "memory": str(self.runner.memory_limit), "shared": repr(shared)}

    def run(
        self, jobs: Sequence[Job], on_done: OnDone = lambda *_: None, meanwhile: Callable[[], None] = lambda: None
    ) -> list[Result]:
        keys = [key_of(job) for job in jobs]
        found = self._completed(jobs, [self._stored(key) for key in keys])
        results = {index: replace(each, why_run=None) for index, each in enumerate(found) if isinstance(each, Result)}
        for index, result in results.items():
            on_done(index, result)
        to_run = [(index, reason) for index, reason in enumerate(found) if isinstance(reason, str)]

        def keep(position: int, result: Result) -> None:
            index, reason = to_run[position]
            self._keep(keys[index], result)
            results[index] = replace(result, why_run=reason)
            on_done(index, result)

        self.runner.run([jobs[index].wanting(reads=True) for index, _ in to_run], keep, meanwhile)
        return [results[index] for index in range(len(jobs))]

    def prune(self, keys_in_use: Collection[str]) -> None:
        self._store.prune(_FOLDER, keys_in_use)

    def _stored(self, key: str) -> Result | str:
        """The result if it still holds, or else why not."""
        if not (entry := self._store.load(f"{_FOLDER}/{key}")):
            return "it is new, or its code or options have changed"
        tools, result = entry
        if changed := next((tool for tool, now in self._tools.items() if tools.get(tool) != now), None):
            return CHANGES[changed]
        assert isinstance(result, Result)
        return "it failed last time" if result.failure else self.surroundings.change(result.reads) or result

    def _keep(self, key: str, result: Result) -> None:
        """With the answers that other pages, or earlier wordings, asked of the same run."""
        if result.failure or result.reads.untracked:  # only to say why it runs next time
            result = Result((), {}, result.failure, result.reads)
        elif isinstance(before := self._stored(key), Result) and not self.surroundings.change(result.reads):
            steps = tuple(
                replace(step, answers=dict(list(old.answers.items())[-_MOST_ANSWERS_KEPT:]) | step.answers)
                for old, step in zip(before.steps, result.steps, strict=True)
            )
            result = replace(result, steps=steps, kept=before.kept | result.kept, reads=before.reads | result.reads)
        self._store.save(f"{_FOLDER}/{key}", (self._tools, result))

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
        for (index, step, _), extra in zip(extras, self.runner.run([job for *_, job in extras]), strict=True):
            if isinstance(result := found[index], str):
                continue
            answers = extra.steps[0].answers if extra.steps else {}
            if extra.failure or any(isinstance(answer, Refusal) for answer in answers.values()):
                found[index] = "a new quote cannot be answered from its plain data"
            else:
                result.steps[step].answers.update(answers)
                self._store.save(f"{_FOLDER}/{key_of(jobs[index])}", (self._tools, result))
        return found


def _with_kept(job: Job, result: Result) -> Result | str:
    last = result.steps[-1]
    kept = {name: last.data[name] for name in job.wanted.variables & last.data.keys()} | result.kept
    if missing := (job.wanted.variables & (last.names | result.records)) - kept.keys():
        return f"`{min(missing)}` is newly quoted, and was not kept"
    return replace(result, kept=kept)


def _unanswered(job: Job, result: Result) -> dict[int, list[Question]]:
    """By step. A refusal is asked again, since it may have come from a passing fault."""
    unanswered = (
        [question for question in asked.questions if not isinstance(step.answers.get(question), Value | Verdict)]
        for asked, step in zip(job.steps, result.steps, strict=True)
    )
    return {index: questions for index, questions in enumerate(unanswered) if questions}
