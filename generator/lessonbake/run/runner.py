"""The build's side: hand jobs to one worker for each core."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Self

from lessonbake.run.preload import Libraries, LibraryFinder
from lessonbake.run.processes import BUILD_VARIABLE
from lessonbake.runtime.records import Failure, Job, Result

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


class Runner:
    """Use it in a `with`, which ends every worker and all that they started."""

    def __init__(self, project: Path, environment: Mapping[str, str] | None = None) -> None:
        """`environment` overrides the one that programs otherwise get."""
        self._project = project
        self._environment = {**os.environ, **_ENVIRONMENT, **(environment or {}), BUILD_VARIABLE: str(os.getpid())}
        self._libraries = LibraryFinder(project / "content")
        self._threads = ThreadPoolExecutor(_cores())
        self._own = threading.local()
        self._workers: list[_Worker] = []
        self._lock = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.release()

    def run(self, jobs: Sequence[Job], on_done: Callable[[int], None] = lambda index: None) -> list[Result]:
        """The results, in the jobs' order."""
        needs = [self._libraries.of(job) for job in jobs]
        # Like with like, so that each worker warms up once; and the slow kinds first, so that the cores end together.
        order = sorted(range(len(jobs)), key=lambda index: (-len(needs[index]), needs[index]))
        futures = {self._threads.submit(self._run_one, jobs[index], needs[index]): index for index in order}
        results = {}
        for future in as_completed(futures):
            results[futures[future]] = future.result()
            on_done(futures[future])
        return [results[index] for index in range(len(jobs))]

    def _run_one(self, job: Job, libraries: Libraries) -> Result:
        """A worker serves one set of libraries, so what a program finds loaded never depends on the other programs."""
        worker: _Worker | None = getattr(self._own, "worker", None)
        if worker is None or worker.libraries != libraries or not worker.is_alive:
            if worker:
                worker.stop()
            with self._lock:
                if self._is_closed:
                    raise InterruptedError
                worker = self._own.worker = _Worker(self._project, libraries, self._environment)
                self._workers.append(worker)
        return worker.run(job)


class _Worker:
    def __init__(self, project: Path, libraries: Libraries, environment: dict[str, str]) -> None:
        self.libraries = libraries
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lessonbake.run.worker", project, *libraries],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C reaches the build alone, which then ends its workers in good order
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job) -> Result:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            result: Result = pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self._process.wait()
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            message = f"the process that was to run this program ended: {last_words or f'status {status}'}"
            return Result((), {}, Failure(0, message, "Check that there is free memory, and room for temporary files."))
        return result

    def stop(self) -> None:
        self._process.terminate()

    def release(self) -> None:
        with self._log, suppress(BrokenPipeError), self._process:
            pass


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
