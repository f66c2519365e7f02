"""Mark some code as a reader's Check would: seed by seed, until it does not pass."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from lessonbake.baking.plan import Run
from lessonbake.document.code import Block
from lessonbake.messages.job import Job, Marking
from lessonbake.messages.results import Mark, Result
from lessonbake.read.model import Page, Program, Task

RunAll = Callable[[Sequence[tuple[Run, Job]]], list[Result]]


@dataclass(eq=False)
class Attempt:
    page: Page
    task: Task
    block: Block
    name: str  # for messages
    solutions: Mapping[int, dict[str, bytes]]  # the `solution.x` for each seed
    results: dict[int, Result] = field(default_factory=dict)  # by seed

    @property
    def marks(self) -> dict[int, Mark]:
        """By seed, those that are not a pass. A reader is told the first."""
        marks = {seed: result.mark for seed, result in self.results.items()}
        return {seed: mark or Mark("crashed") for seed, mark in marks.items() if not mark or mark.outcome != "passed"}

    def trial(self, seed: int) -> tuple[Run, Job]:
        run = run_of(self.page, self.task, self.block, self.name, seed)
        return run, replace(run.job(), marking=Marking(self.task.mark.code, self.solutions[seed]), written_by="reader")


def mark_all(attempts: Sequence[Attempt], run_all: RunAll) -> None:
    """Fills in their results. Most fail on the first seed, and are spared the rest."""
    for which in (slice(1), slice(1, None)):
        wanted = [(each, seed) for each in attempts if not each.marks for seed in list(each.solutions)[which]]
        results = run_all([each.trial(seed) for each, seed in wanted]) if wanted else []
        for (each, seed), result in zip(wanted, results, strict=True):
            each.results[seed] = result


def run_of(page: Page, task: Task, own: Block, name: str, seed: int) -> Run:
    before = () if task.after is None else page.programs[task.after].blocks
    blocks = (
        *(structs.replace(block, options=structs.replace(block.options, quiet=True)) for block in before),
        structs.replace(own, options=structs.replace(own.options, input=task.input, quiet=True)),
    )
    program = Program(None, blocks, seed, task.timeout, task.world, task.browser, task.replay)
    return Run(page, program, blocks, f"{name} of task `{task.id}` on seed {seed}")
