"""Results by content: a job is run only if no stored result for it still holds."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Protocol

from lessonbake.cache import from_data
from lessonbake.cache.inputs import CHANGES, CurrentInputs, Tools
from lessonbake.cache.store import Store
from lessonbake.messages.job import Expression, Job
from lessonbake.messages.results import NoValue, Result, Value, Verdict
from lessonbake.problems import Problem
from lessonbake.read.model import Site
from lessonbake.workers.inputs.observe import digest
from lessonbake.workers.runner import OnDone, Runner

_FOLDER = "results"
_MOST_ANSWERS_KEPT = 50  # in a block, beyond those that are asked for now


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
    def __init__(self, runner: Runner, store: Store, inputs: CurrentInputs, tools: Tools) -> None:
        self.runner, self._store, self.inputs, self._tools = runner, store, inputs, tools

    def follow(self, site: Site, problems: list[Problem]) -> None:
        self.runner.follow(site, problems)
        shared = [os.path.basename(path) for path in self.runner.shared]  # a project may move
        self._tools = {**self._tools, "memory": str(self.runner.memory_limit), "shared": repr(shared)}

    def run(
        self, jobs: Sequence[Job], on_done: OnDone = lambda *_: None, meanwhile: Callable[[], None] = lambda: None
    ) -> list[Result]:
        keys = [key_of(job) for job in jobs]
        found = self._completed(jobs, [self._stored(key, job) for key, job in zip(keys, jobs, strict=True)])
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

    def _stored(self, key: str, job: Job | None = None) -> Result | str:
        """The result if it still holds, or else why not."""
        if not (entry := self._store.load(f"{_FOLDER}/{key}")):
            return "it is new, or its code or options have changed"
        tools, result = entry
        if changed := next((tool for tool, now in self._tools.items() if tools.get(tool) != now), None):
            return CHANGES[changed]
        assert isinstance(result, Result)
        if result.failure and not (job and _may_fail(job) and result.failure.kind == "raised"):
            return "it failed last time"
        return self.inputs.change(result.reads) or result

    def _keep(self, key: str, result: Result) -> None:
        """With the answers that other pages, or earlier wordings, asked of the same run."""
        if result.failure or result.reads.untracked:  # only to say why it runs next time
            result = Result((), {}, result.failure, result.reads)
        elif isinstance(before := self._stored(key), Result) and not self.inputs.change(result.reads):
            blocks = tuple(
                replace(block, answers=dict(list(old.answers.items())[-_MOST_ANSWERS_KEPT:]) | block.answers)
                for old, block in zip(before.blocks, result.blocks, strict=True)
            )
            result = replace(result, blocks=blocks, kept=before.kept | result.kept, reads=before.reads | result.reads)
        self._save(key, result)

    def _save(self, key: str, result: Result) -> None:
        self._store.save(f"{_FOLDER}/{key}", (self._tools, result))

    def _completed(self, jobs: Sequence[Job], stored: list[Result | str]) -> list[Result | str]:
        """Each stored result with all that its job asks of it; or, where its plain data cannot give that, why not."""
        found = [
            result if isinstance(result, str) or result.failure else _with_kept(job, result)
            for job, result in zip(jobs, stored, strict=True)
        ]
        extras: list[tuple[int, int, Job]] = []
        for index, (job, result) in enumerate(zip(jobs, found, strict=True)):
            if isinstance(result, str) or result.failure:
                continue
            missing = _unanswered(job, result)
            pairs = (
                (expression, result.blocks[block])
                for block, expressions in missing.items()
                for expression in expressions
            )
            if live := next(
                (expression for expression, block in pairs if not from_data.can_answer(expression, block)), None
            ):
                found[index] = f"`{live.text}` is newly asked, and needs its live objects"
            else:
                extras += [
                    (index, block, from_data.job_for(job, result.blocks[block], asked))
                    for block, asked in missing.items()
                ]
        for (index, block, _), extra in zip(extras, self.runner.run([job for *_, job in extras]), strict=True):
            if isinstance(result := found[index], str):
                continue
            answers = extra.blocks[0].answers if extra.blocks else {}
            if extra.failure or any(isinstance(answer, NoValue) for answer in answers.values()):
                found[index] = "a new quote cannot be answered from its plain data"
            else:
                result.blocks[block].answers.update(answers)
                self._save(key_of(jobs[index]), result)
        return found


def _may_fail(job: Job) -> bool:
    """The build runs a program as a reader's to find out what it can do, so an error is an answer like any other."""
    return job.written_by == "reader"


def _with_kept(job: Job, result: Result) -> Result | str:
    last = result.blocks[-1]
    kept = {name: last.data[name] for name in job.wanted.variables & last.data.keys()} | result.kept
    if missing := (job.wanted.variables & (last.names | result.records)) - kept.keys():
        return f"`{min(missing)}` is newly quoted, and was not kept"
    return replace(result, kept=kept)


def _unanswered(job: Job, result: Result) -> dict[int, list[Expression]]:
    """By block. One that had no value is asked again, since it may have come from a passing fault."""
    settled = (Value, Verdict, NoValue) if _may_fail(job) else (Value, Verdict)
    unanswered = (
        [expression for expression in asked.expressions if not isinstance(block.answers.get(expression), settled)]
        for asked, block in zip(job.blocks, result.blocks, strict=True)
    )
    return {index: expressions for index, expressions in enumerate(unanswered) if expressions}
