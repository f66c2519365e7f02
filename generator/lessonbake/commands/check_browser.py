"""`lessonbake check --browser`: does Run, with nothing edited, give what the build does?"""

import base64
import json
import pickle
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec

from lessonbake.baking.failures import failure_problem
from lessonbake.baking.gather import bake_pages
from lessonbake.baking.plan import Run
from lessonbake.commands.build import Target, build
from lessonbake.for_browser.chromium import find_chromium, replies
from lessonbake.in_browser.page import Json
from lessonbake.layout import CACHE
from lessonbake.locks.drift import changes_since
from lessonbake.locks.record import as_lock, record_of
from lessonbake.messages.results import Result
from lessonbake.pipeline.stages import Batch, Pipeline
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Task
from lessonbake.workers.runner import Runner

_TRIAL_SITE = Target("trial", f"{CACHE}/trial", has_drafts=False)
_SLOWER = 5  # the most that WebAssembly is expected to be
_SECONDS_TO_LOAD = 60
_INTERRUPTIONS = {
    "late": "it was still running long after its time limit",
    "flooded": "it printed too much",
    "crashed": "Python crashed",
    "unreachable": "Python or a package could not be downloaded",
}
_ADVICE = (
    "Readers would get this by pressing Run. Round what is shown, sort any set, mark the block `volatile`,"
    " or set `browser=off`."
)


def check_in_browser(pipeline: Pipeline, runner: Runner, batch: Batch) -> None:
    """It builds the site aside, so that what it tries is what would be published."""
    chromium, progress, outcome = find_chromium(), pipeline.progress, pipeline.outcome
    built, _ = build(pipeline.project, runner, progress, _TRIAL_SITE)
    checked = {page.file for page in batch.plan.pages}
    outcome.notes = [note for note in built.notes if note.file in checked]
    outcome.lacking = built.lacking
    outcome.problems += [problem for problem in built.problems if problem.severity == "error"]
    for part, reason in built.lacking.items():
        message = f"some programs could not be tried without {part}: {reason}"
        outcome.problems.append(Problem(min(checked), 1, message, "Mend that, and run `lessonbake fetch`."))
    if outcome.errors:
        return
    site = pipeline.project / _TRIAL_SITE.folder
    trials = [(page, *each) for page in batch.plan.pages for each in _trials(site, page, batch)]
    progress.begin("Running programs in the browser", len(trials))
    results, found = dict(batch.results), list[Problem]()
    for reply, (page, subject, _) in zip(replies(chromium, site, [each[2] for each in trials]), trials, strict=True):
        progress.advance(page.path)
        found += _take(reply, page, subject, results)
    baked = bake_pages(batch.plan, results, runner.run, found)
    outcome.tried_in_browser = len(trials)
    for record in batch.records():
        changes = changes_since(as_lock(record), record_of(record.page, baked[record.page.path]))
        found += [
            Problem(record.page.file, each.line, each.message, "", each.mark, each.details_as()) for each in changes
        ]
    outcome.problems += [replace(each, message=f"in the browser, {each.message}", advice=_ADVICE) for each in found]


def _trials(site: Path, page: Page, batch: Batch) -> Iterator[tuple[Run | Task, Json]]:
    html = (site / page.address / "index.html").read_text(encoding="utf-8")
    if not (marker := re.search(r'<div id="_programs" hidden data-page="([^"]+)"', html)):
        return
    data = json.loads((site / page.address / unquote(marker[1])).read_bytes())

    def trial(offered: Json, seconds: float, **request: object) -> Json:
        packages = [*offered["packages"], *(name for each in data["quotes"] for name in each["packages"])]
        return {
            "address": f"./{quote(page.address)}",
            "setup": data["setup"],
            "request": {"packages": packages, "prefix": "", "csv_label": "", **request},
            "limit": seconds * _SLOWER + _SECONDS_TO_LOAD,
        }

    asked = {planned.expression for planned in batch.baked[page.path].planned_quotes.values()}
    for run, offered in zip(batch.plan.programs[page.path], data["programs"], strict=True):
        if offered:
            job = run.job()
            blocks = (
                replace(block, expressions=tuple(filter(asked.__contains__, block.expressions))) for block in job.blocks
            )
            shown = replace(job, blocks=tuple(blocks)[: len(offered["job"]["blocks"])])
            if visible := batch.baked[page.path].visible.get(run):
                shown = visible.job
            elif len(shown.blocks) < len(job.blocks):  # its variables at its end are not the browser's to give
                shown = shown.wanting(variables=frozenset())
            yield run, trial(offered, job.timeout, type="run job", job=msgspec.to_builtins(shown))
    for task, offered in zip(page.tasks, data["tasks"], strict=True):
        if offered:
            codes = [*(block["code"] for block in offered["job"]["blocks"][:-1]), task.solution.code]
            edit = {"codes": codes, "inputs": [block["input"] for block in offered["job"]["blocks"]], "seed": task.seed}
            yield task, trial(offered, task.timeout * task.seeds, type="check task", task=offered, edit=edit)


def _take(reply: Json, page: Page, subject: Run | Task, results: dict[Run, Result]) -> Iterator[Problem]:
    """Puts a program's result in the place of the build's, as far as the browser runs it."""
    line = subject.line if isinstance(subject, Task) else subject.blocks[0].fence
    if reply["type"] == "interrupted":
        yield Problem(page.file, line, f"this did not finish: {_INTERRUPTIONS[reply['reason']]}")
    elif isinstance(subject, Task):
        if (mark := reply["mark"])["outcome"] != "passed":
            yield Problem(page.file, line, f"the solution does not pass on seed {reply['seed']}: {mark['feedback']}")
    elif (there := pickle.loads(base64.b64decode(reply["pickle"]))).failure:
        yield failure_problem(subject, there.failure, "")
    else:
        here = results[subject]
        blocks = (
            replace(own, outputs=(own if own.changes else block).outputs, answers=own.answers | block.answers)
            for block, own in zip(there.blocks, here.blocks, strict=False)
        )
        hidden = here.blocks[len(there.blocks) :]
        kept = here.kept | there.kept if any(own.changes for own in here.blocks) else there.kept
        results[subject] = replace(here, blocks=(*blocks, *hidden), kept=kept)
