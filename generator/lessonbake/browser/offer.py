"""Which of a page's programs and tasks a reader can run, as the data that the browser gets."""

import base64
from dataclasses import dataclass, field, replace

import msgspec

from lessonbake.browser.kit import PYTHON, RUNTIME, Kit, KitUse
from lessonbake.browser.pins import CDN, WHEELS
from lessonbake.browser.reach import Needs, Reach, without_hidden_end
from lessonbake.figures.gather import Figures
from lessonbake.problems import Problem, Slip
from lessonbake.read.model import Page, Place, Task
from lessonbake.runtime.records import Job
from lessonbake.runtime.tab.page import Json, ProgramData, TaskData


@dataclass
class Offer:
    source: str | None  # the address of Pyodide's distribution, or None if the site hosts its own
    programs: dict[int, ProgramData] = field(default_factory=dict)
    tasks: dict[int, TaskData] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)  # in content/
    parts: set[str] = field(default_factory=set)  # of the kit, which the site must hold for it
    lacked: set[str] = field(default_factory=set)
    notes: list[Problem] = field(default_factory=list)

    @property
    def kit_use(self) -> KitUse:
        return KitUse(frozenset(self.parts), frozenset(self.lacked), tuple(self.notes))

    def take(self, kit: Kit, packages: frozenset[str]) -> bool:
        """Whether the kit has all that a program with these imports needs. If so, the site gets it."""
        wheels = {name for name in packages & WHEELS.keys() if not self.source or name == "num2words"}
        for parts in [wheels] if self.source else [{PYTHON}, wheels]:  # no wheel is fetched for want of a Python
            if lacked := parts - kit.among(parts):
                self.lacked |= lacked
                return False
        self.parts |= {RUNTIME, *wheels, *([] if self.source else [PYTHON])}
        return True


def source_of(page: Page) -> str | None:
    """A page has one Python, so one program that asks for the distribution decides for all."""
    settings = [each.browser for each in page.runnables if each.browser not in ("on", "off")]
    return next((CDN if setting == "cdn" else setting.rstrip("/") + "/" for setting in settings), None)


def offer_of(page: Page, figures: Figures, reach: Reach, kit: Kit) -> Offer:
    offer = Offer(source_of(page))

    def accept(needs: Needs) -> bool:
        is_whole = offer.take(kit, needs.packages)
        offer.files |= needs.files if is_whole else set()
        return is_whole

    for index, program in enumerate(page.programs):
        blocks = without_hidden_end(program.blocks)
        last = Place(index, len(blocks) - 1)
        if program.browser == "off" or last not in figures.files_read:
            continue
        exhibits = (exhibit for step in range(len(blocks)) for exhibit in figures.exhibits[Place(index, step)])
        try:
            needs = reach.needs(
                page, blocks, figures.files_read[last], (each for shown in exhibits for each in shown.outputs)
            )
        except Slip as slip:
            offer.notes.append(slip.at(page.file, blocks[0].fence))
            continue
        if accept(needs):
            job = figures.runs[index].job()
            offer.programs[index] = {
                "job": as_json(replace(job, steps=job.steps[: len(blocks)])),
                "name": program.name,
                "packages": sorted(needs.packages),
                "volatile": any(block.options.volatile for block in blocks),
            }
    for index, task in enumerate(page.tasks):
        if task.browser == "off" or not (proof := figures.proofs.get(task)):
            continue
        before = () if task.after is None else page.programs[task.after].blocks
        try:
            needs = reach.needs(page, [*before, task.starter, task.solution, task.mark], proof.files)
        except Slip as slip:
            offer.notes.append(slip.at(page.file, task.line))
            continue
        if accept(needs):
            offer.tasks[index] = _task_data(task, proof.job, proof.solutions, needs)
    return offer


def as_json(job: Job) -> Json:
    """Without what the build asked of it."""
    data: Json = msgspec.to_builtins(job.asking({}, ()))
    return data


def _task_data(task: Task, job: Job, solutions: dict[int, dict[str, bytes]], needs: Needs) -> TaskData:
    return {
        "job": as_json(replace(job, steps=(*job.steps[:-1], replace(job.steps[-1], draws=True)))),
        "name": task.id,
        "packages": sorted(needs.packages),
        "mark": task.mark.code,
        "solutions": [
            (seed, {name: base64.b64encode(value).decode() for name, value in data.items()})
            for seed, data in solutions.items()
        ],
    }
