"""Do what the page asks: run a program, or run or check a task."""

import importlib.util
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from lessonbake.in_browser import no_processes
from lessonbake.in_browser.agreement import first_difference
from lessonbake.in_browser.host import Bridge, Interpreter, as_text
from lessonbake.in_browser.messages import Marked, Request, RunProgram, TimeLimit
from lessonbake.in_browser.page import Edit, Figures, ProgramData, TaskData, bytes_from, job_from
from lessonbake.in_browser.prose import LiveProse
from lessonbake.messages.job import Job, Marking
from lessonbake.messages.results import Result
from lessonbake.running import simulators
from lessonbake.running.imported import modules_in, package_of
from lessonbake.running.marking import never_ended

_ALSO_LOADED = {"numpy": "numpy.random"}
_ACT_WHEN_IMPORTED = {"antigravity", "this"}


def with_packages(text: str) -> str:
    """The request, with whatever its edits import among its `packages`, for the worker to install."""
    request: Request = json.loads(text)
    edits: list[Edit | None] = []
    if request["type"] != "run job":
        edits = request["edits"] if request["type"] == "run program" else [request["edit"]]
    codes = (code for edit in edits if edit for code in edit["codes"])
    request["packages"] += [package_of(module) for code in codes for module in modules_in(code)]
    return json.dumps({**request, "packages": sorted({*request["packages"]} - _ACT_WHEN_IMPORTED)})


def handle(bridge: Bridge, text: str) -> None:
    """Nothing here runs a reader's code, except in a fork. So what it imports stays loaded, and stays clean."""
    request: Request = json.loads(text)
    simulators.installed()
    if "matplotlib" not in sys.modules and importlib.util.find_spec("matplotlib"):
        from lessonbake.stand_ins.install import load_matplotlib

        load_matplotlib()
    for package in request["packages"]:
        with suppress(Exception):  # the program's own import reports it, at its line
            no_processes.load(_ALSO_LOADED.get(package, package))
    if request["type"] == "run job":
        python = Interpreter(bridge)
        python.post({"type": "result", "pickle": as_text(python.run(job_from(request["job"])))})
        return
    python = Interpreter(bridge, request["prefix"], request["csv_label"])
    if request["type"] == "run program":
        _run_program(python, request)
    elif request["type"] == "check task":
        _check(python, request["task"], request["edit"])
    else:
        _run_shown(python, _edited(request["task"], request["edit"]))


def _edited(published: ProgramData | TaskData, edit: Edit | None) -> Job:
    """A `quiet` block shows its output once it has been edited."""
    job = replace(job_from(published["job"]), written_by="reader")
    if not edit:
        return job
    blocks = (
        replace(block, code=code, input=typed, draws=block.draws or code != block.code)
        for block, code, typed in zip(job.blocks, edit["codes"], edit["inputs"], strict=True)
    )
    return replace(job, blocks=tuple(blocks), seed=edit["seed"])


def _run_shown(
    python: Interpreter, job: Job, limit: TimeLimit | None = None, published: Sequence[Figures | None] = ()
) -> Result | None:
    """`published` is what it should show, if the reader has changed nothing."""
    python.post({"type": "began", "limit": limit})
    result = python.run(job, is_shown=True)
    if result and published and (block := first_difference(published, result)) is not None:
        python.post({"type": "differs", "block": block})
    if result and (failure := result.failure):
        python.post({"type": "error", "message": failure.message, "advice": failure.advice, "frames": failure.frames})
    if result:
        python.post({"type": "ended"})
    return result


def _run_program(python: Interpreter, request: RunProgram) -> None:
    def job_of(program: int) -> Job:
        published = request["programs"][program]
        assert published  # the page names only programs that can run
        return _edited(published, request["edits"][program])

    index = request["program"]
    job, program = job_of(index), request["programs"][index]
    published = program["figures"] if program and job == _edited(program, None) else ()
    prose = LiveProse(python, request["quotes"], job_of)
    if result := _run_shown(python, prose.asking(index, job), published=published):
        prose.follow(index, result)


def _check(python: Interpreter, task: TaskData, edit: Edit) -> None:
    """The page keeps the time limit, since only it can stop this worker."""
    job, seeds = _edited(task, edit), len(task["solutions"])
    for passed, (seed, solution) in enumerate(task["solutions"]):
        trial = replace(job, seed=seed, marking=Marking(task["mark"], bytes_from(solution)))
        late = Marked(type="mark", mark=never_ended(job.timeout), seed=seed, passed=passed, seeds=seeds)
        result = _run_shown(python, trial, {"seconds": job.timeout, "if_late": late})
        if not result or not result.mark:
            return
        if result.mark.outcome != "passed" or passed + 1 == seeds:
            python.post({**late, "mark": result.mark})
            return
