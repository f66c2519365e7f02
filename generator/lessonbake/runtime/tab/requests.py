"""Do what the page asks: run a program, or run or check a task."""

import ast
import importlib
import json
from contextlib import suppress
from dataclasses import asdict, replace

from lessonbake.runtime.assignments import parse
from lessonbake.runtime.marking import never_ended
from lessonbake.runtime.records import Job, Marking, Result
from lessonbake.runtime.tab.host import Bridge, Tab, as_text
from lessonbake.runtime.tab.page import Edit, Json, ProgramData, TaskData, bytes_from, job_from

_ALSO_LOADED = {"numpy": "numpy.random", "matplotlib": "matplotlib.pyplot"}
_ACT_WHEN_IMPORTED = {"antigravity", "this"}


def with_packages(text: str) -> str:
    """The request, with whatever its edits import among its `packages`, for the worker to install."""
    request: Json = json.loads(text)
    edits = filter(None, [request.get("edit"), *request.get("edits", ())])
    for code in (code for edit in edits for code in edit["codes"] if "import" in code):
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(parse(code)):
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                names += [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
                request["packages"] += [name.partition(".")[0] for name in names]
    return json.dumps(request | {"packages": sorted({*request["packages"]} - _ACT_WHEN_IMPORTED)})


def handle(bridge: Bridge, text: str) -> None:
    """Nothing here runs a reader's code, except in a fork. So what it imports stays loaded, and stays clean."""
    request: Json = json.loads(text)
    for package in request["packages"]:
        with suppress(Exception):  # the program's own import reports it, at its line
            importlib.import_module(_ALSO_LOADED.get(package, package))
    if "job" in request:  # from `check --browser`
        tab = Tab(bridge)
        tab.post("result", pickle=as_text(tab.run(job_from(request["job"]))))
        return
    tab = Tab(bridge, request["prefix"], request["download"])
    if "programs" in request:
        _run_program(tab, request)
    elif request["check"]:
        _check(tab, request["task"], request["edit"])
    else:
        _run_shown(tab, _edited(request["task"], request["edit"]))


def _edited(published: ProgramData | TaskData, edit: Edit | None) -> Job:
    """A `quiet` block shows its output once it has been edited."""
    job = replace(job_from(published["job"]), is_readers=True)
    if not edit:
        return job
    steps = (
        replace(step, code=code, input=typed, draws=step.draws or code != step.code)
        for step, code, typed in zip(job.steps, edit["codes"], edit["inputs"], strict=True)
    )
    return replace(job, steps=tuple(steps), seed=edit["seed"])


def _run_shown(tab: Tab, job: Job, **about: object) -> Result | None:
    tab.post("began", **about)
    result = tab.run(job, is_shown=True)
    if result and result.failure:
        failure = result.failure
        frames = [asdict(frame) for frame in failure.frames]
        tab.post("error", step=failure.step, message=failure.message, advice=failure.advice, frames=frames)
    if result:
        tab.post("ended")
    return result


def _run_program(tab: Tab, request: Json) -> None:
    def job_of(program: int) -> Job:
        return _edited(request["programs"][program], request["edits"][program])

    index = request["program"]
    if not request["quotes"]:
        _run_shown(tab, job_of(index))
        return
    from lessonbake.runtime.tab.prose import LiveProse  # which the first, unedited run need not wait for

    prose = LiveProse(tab, request["quotes"], job_of)
    if result := _run_shown(tab, prose.asking(index, job_of(index))):
        prose.follow(index, result)


def _check(tab: Tab, task: TaskData, edit: Edit) -> None:
    """The page keeps the time limit, since only it can stop this worker."""
    job = _edited(task, edit)
    for passed, (seed, solution) in enumerate(task["solutions"]):
        progress = {"seed": seed, "passed": passed, "seeds": len(task["solutions"])}
        marked = replace(job, seed=seed, marking=Marking(task["mark"], bytes_from(solution)))
        result = _run_shown(tab, marked, limit=job.timeout, late=asdict(never_ended(job.timeout)) | progress)
        if not result or not result.mark:
            return
        if result.mark.outcome != "passed" or passed + 1 == len(task["solutions"]):
            tab.post("mark", **asdict(result.mark), **progress)
            return
