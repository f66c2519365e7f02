"""The build's side: hand jobs to one worker for each core. It loads little, so that the first can start early."""

from __future__ import annotations

import functools
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from lessonbake.layout import CONTENT
from lessonbake.workers.files.places import PREFIX, TO_MAKE_ROOM
from lessonbake.workers.libraries import Libraries, LibraryFinder
from lessonbake.workers.processes import BUILD_VARIABLE, stop_worker

if TYPE_CHECKING:
    from lessonbake.messages.job import Job
    from lessonbake.messages.results import Result
    from lessonbake.problems import Problem
    from lessonbake.read.model import Site

OnDone = Callable[[int, "Result"], None]
"""Is given a job's index and its result."""

# A dot product's last bits depend on how many threads share it.
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_ENVIRONMENT = {
    **dict.fromkeys(_THREAD_COUNTS, "1"),
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONOPTIMIZE": "",
    "PYTHONWARNINGS": "",
    "MPLBACKEND": "agg",
    "MATPLOTLIBRC": os.devnull,  # not the author's own, which the next machine lacks
    "COLUMNS": "80",
    "LINES": "24",
}


class Outdated(Exception):
    """`interrupt` was called."""


def program_environment(overrides: Mapping[str, str] | None = None) -> dict[str, str]:
    return {**os.environ, **_ENVIRONMENT, **(overrides or {})}


class Runner:
    """Use it in a `with`, which ends every worker and all that they started. Workers stay warm until then."""

    memory_limit: int  # in bytes
    shared: tuple[str, ...]  # real paths

    def __init__(self, project: Path, environment: Mapping[str, str] | None = None) -> None:
        """`environment` overrides the one that programs otherwise get."""
        self._project = project
        self._environment = {**program_environment(environment), BUILD_VARIABLE: str(os.getpid())}
        self.libraries = LibraryFinder(project / CONTENT)
        self._threads = ThreadPoolExecutor(_cores())
        self._lock = threading.Lock()
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._under_way: list[_Task] = []  # from a run that was interrupted
        self._news: queue.SimpleQueue[int | None] = queue.SimpleQueue()  # which job is done, or None to stop
        self._generation = 0
        self._is_interrupted = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon()
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.release()

    def follow(self, site: Site, problems: list[Problem]) -> None:
        """Call it before `run`, once the site's settings are known."""
        from lessonbake.workers.files.shared import shared_paths

        self.memory_limit, self.shared = site.settings.memory, shared_paths(self._project, site, problems)

    def run(
        self,
        jobs: Sequence[Job],
        on_done: OnDone = lambda *_: None,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> list[Result]:
        """The results, in the jobs' order. `meanwhile` is work for the time spent waiting. Raises Outdated.

        A job that an interrupted run left under way carries on if it is asked for again, and is otherwise stopped.
        """
        needs = [self.libraries.of(job) for job in jobs]
        tasks = [self._take_under_way(job) for job in jobs]
        if jobs:
            self.abandon()
        failed: dict[str, int] = {}
        # The slow kinds first, so that the cores end together. A program's settings follow it, to share its trunk.
        trunks = [job.trunk.program if job.trunk else "" for job in jobs]
        for index in sorted(range(len(jobs)), key=lambda index: (-len(needs[index]), needs[index], trunks[index])):
            tasks[index] = tasks[index] or self._submit(jobs[index], needs[index], index, failed)
        waiting = {index: task for index, task in enumerate(tasks) if task}
        news = self._news = queue.SimpleQueue()
        for index, task in waiting.items():
            task.future.add_done_callback(functools.partial(_announce, news, index))
        results: dict[int, Result] = {}
        try:
            if waiting:
                meanwhile()
            while waiting:
                if self._is_interrupted or (finished := news.get()) is None:
                    raise Outdated
                results[finished] = waiting.pop(finished).future.result()
                on_done(finished, results[finished])
        finally:
            self._under_way += waiting.values()
        return [results[index] for index in range(len(jobs))]

    def interrupt(self) -> None:
        """From any thread: make `run` stop waiting, until the next `refresh`."""
        self._is_interrupted = True
        self._news.put(None)

    def refresh(self) -> None:
        """Call it when the project's files may have changed."""
        self._generation += 1
        self._is_interrupted = False
        self.libraries = LibraryFinder(self._project / CONTENT)

    def abandon(self) -> None:
        """Stop whatever an interrupted run left under way."""
        with self._lock:
            for task in self._under_way:
                task.is_abandoned = True
                if task.worker:
                    task.worker.stop()
        self._under_way = []

    def warm_up(self, libraries: Libraries) -> None:
        """Have a worker ready for programs that import these."""
        with self._lock, suppress(OSError):  # which is reported when a program needs one
            if not any(worker.libraries == libraries for worker in self._idle):
                self._idle.append(self._start(libraries))

    def _take_under_way(self, job: Job) -> _Task | None:
        task = next((task for task in self._under_way if task.job == job), None)
        if task:
            self._under_way.remove(task)
        return task

    def _submit(self, job: Job, libraries: Libraries, index: int, failed: dict[str, int]) -> _Task:
        task = _Task(job)
        task.future = self._threads.submit(self._run_unless_vain, task, libraries, index, failed)
        return task

    def _run_unless_vain(self, task: _Task, libraries: Libraries, index: int, failed: dict[str, int]) -> Result:
        """A program's settings after one that has `failed` are not tried: each might run to the time limit."""
        trunk = task.job.trunk
        if trunk and not task.job.wanted.trunk and failed.get(trunk.program, index) < index:
            return _never_ran("was not started, because the program fails at another setting")
        result = self._run_one(task, libraries)
        if trunk and result.failure:
            failed.setdefault(trunk.program, index)
        return result

    def _start(self, libraries: Libraries) -> _Worker:
        self._workers.append(_Worker(self._project, libraries, self._environment))
        return self._workers[-1]

    def _run_one(self, task: _Task, libraries: Libraries) -> Result:
        """A worker serves one set of libraries, so what a program finds loaded never depends on the other programs."""
        with self._lock:
            if task.is_abandoned:
                raise Outdated
            self._idle = [worker for worker in self._idle if worker.is_alive]
            ready = [worker for worker in self._idle if worker.libraries == libraries]
            try:
                worker = task.worker = ready[-1] if ready else self._start(libraries)
            except OSError as error:
                return _never_ran(f"could not start: {error.strerror}")
            self._idle = [other for other in self._idle if other is not worker]
        result = worker.run(self._generation, self.memory_limit, self.shared, task.job)
        with self._lock:
            task.worker = None
            if not task.is_abandoned and worker.is_alive:
                self._idle.append(worker)
                return result
            self._workers = [other for other in self._workers if other is not worker]
        worker.release()
        return result


def _never_ran(what_happened: str) -> Result:
    from lessonbake.messages.results import Failure, Result

    advice = f"Check that there is free memory, and room for temporary files. {TO_MAKE_ROOM}"
    return Result((), {}, Failure("stopped", f"the process that was to run this program {what_happened}", advice))


def _announce(news: queue.SimpleQueue[int | None], index: int, _: object) -> None:
    news.put(index)


class _Task:
    future: Future[Result]

    def __init__(self, job: Job) -> None:
        self.job = job
        self.worker: _Worker | None = None
        self.is_abandoned = False


class _Worker:
    def __init__(self, project: Path, libraries: Libraries, environment: dict[str, str]) -> None:
        self.libraries = libraries
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # The worker removes it if the build is killed, and the build if the worker is.
        self._folder = tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lessonbake.workers.worker", project, self._folder.name, *libraries],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C reaches the build alone, which then ends its workers in good order
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, generation: int, memory_limit: int, shared: tuple[str, ...], job: Job) -> Result:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            pickle.dump((generation, memory_limit, shared, job), self._process.stdin)
            self._process.stdin.flush()
            result: Result = pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self._process.wait()
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            return _never_ran(f"ended: {last_words or f'status {status}'}")
        return result

    def stop(self) -> None:
        stop_worker(self._process)

    def release(self) -> None:
        with self._folder, self._log, suppress(BrokenPipeError), self._process:
            pass


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
