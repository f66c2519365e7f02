"""Find marking that is too easy: make small changes to each solution, and see which still pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from lessonbake.baking.attempts import Attempt, RunAll, mark_all
from lessonbake.baking.gather import BakedPage
from lessonbake.baking.proofs import unmarked_problem
from lessonbake.baking.slips import Slip, slips_in
from lessonbake.problems import Problem
from lessonbake.read.model import Page

_ADVICE = (
    "If that is a wrong answer, assert more in the `mark` fence, and keep it as a `wrong` block. If not, let it be."
)


def try_slips(pages: Sequence[Page], baked: dict[str, BakedPage], run_all: RunAll, problems: list[Problem]) -> int:
    """Gives how many were tried. A task that failed its proof is passed over."""
    slips = {
        Attempt(page, task, structs.replace(task.solution, code=slip.code), "a changed solution", proof.solutions): slip
        for page in pages
        for task, proof in baked[page.path].proofs.items()
        if proof.is_sound
        for slip in slips_in(task.solution.code)
    }
    mark_all(list(slips), run_all)
    problems += _warnings(slips)
    return len(slips)


def _warnings(slips: dict[Attempt, Slip]) -> Iterator[Problem]:
    """One for each line of a solution, and one for each line of marking code."""
    passing: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
    unmarked: dict[tuple[str, int], Problem] = {}
    for attempt, slip in slips.items():
        line = attempt.task.solution.lines[slip.line - 1]
        if not attempt.marks:
            passing[attempt.page.file, line][slip.words] = None
        elif problem := unmarked_problem(attempt, f"the solution with {slip.words} (line {line})"):
            unmarked.setdefault((problem.file, problem.line), problem.as_warning())
    yield from unmarked.values()
    for (file, line), changes in passing.items():
        first, *others = changes
        details = tuple(f"and with {words}" for words in others)
        yield Problem(file, line, f"the solution still passes with {first}", _ADVICE, "", details, "warning")
