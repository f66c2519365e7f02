"""Which of a page's programs and tasks a reader can run, as the data that the browser gets."""

import base64
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

import msgspec

from lessonbake.baking.exhibits import Exhibit
from lessonbake.baking.gather import BakedPage
from lessonbake.document.code import Block, Place
from lessonbake.for_browser.files import PYTHON, RUNTIME, BrowserFiles, BrowserUse
from lessonbake.for_browser.needs import Needs, NeedsFinder, without_hidden_end
from lessonbake.for_browser.packages import Hosted, Packages
from lessonbake.for_browser.pins import CDN
from lessonbake.in_browser.agreement import figures_of
from lessonbake.in_browser.page import Figures, Json, ProgramData, TaskData
from lessonbake.messages.job import BlockJob, Job
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.model import Page, Site, Task


@dataclass
class Runnables:
    source: str | None  # the address of Pyodide's distribution, or None if the site hosts its own
    packages: Packages
    hosted: dict[str, Hosted] = field(default_factory=dict)  # those that the page gets from the site
    programs: dict[int, ProgramData] = field(default_factory=dict)
    tasks: dict[int, TaskData] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)  # in content/
    parts: set[str] = field(default_factory=set)  # of the browser's files, which the site must hold for it
    lacked: set[str] = field(default_factory=set)
    notes: list[Problem] = field(default_factory=list)

    @property
    def browser_use(self) -> BrowserUse:
        return BrowserUse(frozenset(self.parts), frozenset(self.lacked), tuple(self.notes))

    def take(self, browser_files: BrowserFiles, packages: frozenset[str]) -> bool:
        """Whether all that a program with these imports needs can be had. If so, the site gets it."""
        wanted = self.packages.with_dependencies(packages)
        hosted = {name: each for name in wanted if (each := self.packages.hosted(name))}
        python, others = set() if self.source else {PYTHON}, {each.part for each in hosted.values() if each.part}
        for parts in (python, others):  # no package is fetched for want of a Python
            if lacked := parts - browser_files.among(parts):
                self.lacked |= lacked
                return False
        self.parts |= {RUNTIME, *python, *others}
        self.hosted |= hosted
        return True


def _source_of(page: Page) -> str | None:
    """A page has one Python, so one program that asks for the distribution decides for all."""
    settings = [each.browser for each in page.runnables if each.browser not in ("on", "off")]
    return next((CDN if setting == "cdn" else setting.rstrip("/") + "/" for setting in settings), None)


def runnables_of(
    site: Site, page: Page, baked: BakedPage, published: Collection[str], browser_files: BrowserFiles
) -> Runnables:
    """`published` are the files in content/ that the page links to or lists."""
    source = _source_of(page)
    runnables = Runnables(source, browser_files.packages(site.settings.packages, bool(source)))
    finder = NeedsFinder(site.content, published, runnables.packages)

    def accept(needs: Needs) -> bool:
        is_whole = runnables.take(browser_files, needs.packages)
        runnables.files |= needs.files if is_whole else set()
        return is_whole

    for index, program in enumerate(page.programs):
        blocks = without_hidden_end(program.blocks)
        last = Place(index, len(blocks) - 1)
        if program.browser == "off" or last not in baked.files_read:
            continue
        shown = [at for at, block in enumerate(blocks) if block.options.code != "hide"]
        needed, read, gaps = blocks, baked.files_read[last], baked.gaps[last]
        if len(shown) < len(blocks) and (visible := baked.visible.get(baked.runs[index])):
            alone = visible.result.blocks[last.block]
            needed, read, gaps = [blocks[at] for at in shown], alone.files, alone.gaps
        outputs = [each for at in shown for exhibit in baked.exhibits[Place(index, at)] for each in exhibit.outputs]
        try:
            needs = finder.needs(page, needed, read, gaps, outputs)
        except ProblemError as error:
            runnables.notes.append(error.at(page.file, blocks[0].fence))
            continue
        if accept(needs):
            job = baked.runs[index].job()
            runnables.programs[index] = {
                "job": as_json(replace(job, blocks=tuple(map(_without_hidden_code, job.blocks[: len(blocks)])))),
                "name": program.name,
                "packages": sorted(needs.packages),
                "volatile": any(block.options.volatile for block in blocks),
                "figures": [
                    published_figures(block, baked.exhibits[Place(index, at)]) for at, block in enumerate(blocks)
                ],
            }
    for index, task in enumerate(page.tasks):
        if task.browser == "off" or not (proof := baked.proofs.get(task)):
            continue
        before = () if task.after is None else page.programs[task.after].blocks
        try:
            needs = finder.needs(page, [*before, task.starter, task.solution, task.mark], proof.files, proof.gaps)
        except ProblemError as error:
            runnables.notes.append(error.at(page.file, task.line))
            continue
        if accept(needs):
            runnables.tasks[index] = _task_data(task, proof.job, proof.solutions, needs)
    return runnables


def _without_hidden_code(block: BlockJob) -> BlockJob:
    """Its lines are kept, so that a traceback counts as the published one does."""
    return BlockJob("\n" * block.code.count("\n"), draws=False) if block.hidden else block


def published_figures(block: Block, exhibits: Iterable[Exhibit]) -> Figures | None:
    if block.options.volatile or block.options.quiet or block.options.code == "hide":
        return None
    return figures_of([output for exhibit in exhibits for output in exhibit.outputs])


def as_json(job: Job) -> Json:
    """Without what the build asked of it."""
    data: Json = msgspec.to_builtins(replace(job, trunk=None).asking({}, ()))
    return data


def _task_data(task: Task, job: Job, solutions: dict[int, dict[str, bytes]], needs: Needs) -> TaskData:
    return {
        "job": as_json(replace(job, blocks=(*job.blocks[:-1], replace(job.blocks[-1], draws=True)))),
        "name": task.id,
        "packages": sorted(needs.packages),
        "mark": task.mark.code,
        "solutions": [
            (seed, {name: base64.b64encode(value).decode() for name, value in data.items()})
            for seed, data in solutions.items()
        ],
    }
