"""A warm parent: takes pickled jobs on stdin, each with the generation of the project's files and the site's rules.

It runs each in a process of its own, and answers on stdout.
"""

import gc
import importlib
import os
import pickle
import signal
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from lessonbake.messages.job import Job
from lessonbake.messages.results import BlockResult, NeedsRerun, NoValue, Result
from lessonbake.running import pyplot
from lessonbake.workers import processes
from lessonbake.workers.files.scratch import Scratch
from lessonbake.workers.libraries import Libraries
from lessonbake.workers.private_paths import PrivatePaths
from lessonbake.workers.supervisor import supervise
from lessonbake.workers.texts import encodable, with_texts_changed
from lessonbake.workers.trunks import TrunkKeeper


def serve(project: Path, base: Path, libraries: Libraries) -> None:
    jobs, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    processes.adopt_orphans()
    with Scratch(project, base) as scratch, ExitStack() as on_leaving:
        on_leaving.callback(processes.end_orphans)
        os.chdir(base)
        if processes.CAN_FORK:
            _load(libraries)
        private_paths = PrivatePaths(project)
        gc.enable()
        gc.freeze()  # or the collector would touch, and so copy, every page of every fork
        generation, own = None, (jobs.fileno(), results.fileno())
        trunk = TrunkKeeper(scratch, own)
        while True:
            wanted, memory_limit, shared, job = pickle.load(jobs)
            if (wanted, shared) != (generation, scratch.places.shared):  # the author has saved something
                trunk.close()
                scratch.refresh(shared)
            generation = wanted
            if job.trunk and processes.CAN_FORK:
                result = trunk.run(job, memory_limit)
            else:
                trunk.close()
                result = supervise(job, scratch, memory_limit, own)
            result = _with_reruns(job, _as_wanted(job, result), scratch, memory_limit, trunk)
            result = private_paths.removed_from(result, job)
            pickle.dump(with_texts_changed(result, encodable), results)
            results.flush()


def _load(libraries: Libraries) -> None:
    for library in libraries:
        with suppress(ImportError):  # the program's own import reports it, at its line
            module = importlib.import_module(library)
            if library == "matplotlib.pyplot":  # the first figure loads fonts and a dozen more modules
                module.plot([0, 1], label="line")
                module.scatter([0], [1])
                module.locator_params(nbins=1)  # ticks are most of the time that drawing takes
                module.legend()
                pyplot.take_picture(module.gcf())
                module.close()


def _as_wanted(job: Job, result: Result) -> Result:
    left_out = 0 if job.wanted.trunk or not job.trunk else job.trunk.block
    blank = (BlockResult((), frozenset(), {}) for _ in result.blocks[:left_out])
    return replace(result, blocks=(*blank, *result.blocks[left_out:]))


def _with_reruns(job: Job, result: Result, scratch: Scratch, memory_limit: int, trunk: TrunkKeeper) -> Result:
    """Where there is no fork, each quote that might disturb the program gets a run of its own."""
    for index, block in enumerate(result.blocks):
        for expression, answer in block.answers.items():
            if isinstance(answer, NeedsRerun):
                trunk.close()
                rerun = supervise(
                    job.unseen().asking({index: [expression]}, ()), scratch, memory_limit, last_block=index
                )
                if rerun.failure:
                    block.answers[expression] = NoValue(f"run again to answer it, {rerun.failure.message}")
                else:
                    block.answers[expression] = rerun.blocks[index].answers[expression]
                    result = replace(result, reads=result.reads | rerun.reads)
    return result


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


if __name__ == "__main__":
    gc.disable()  # while libraries load
    signal.signal(signal.SIGTERM, _leave)
    with suppress(EOFError, BrokenPipeError, SystemExit):  # the build is over, one way or another
        serve(Path(sys.argv[1]), Path(sys.argv[2]), tuple(sys.argv[3:]))
    os._exit(0)  # taking matplotlib apart would only keep the build waiting
