"""Decide what must run at each setting of a page's controls, and what on the page follows them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lessonbake.baking.plan import PlannedQuote, Run
from lessonbake.baking.ranges import TO_HAVE_FEWER, Range
from lessonbake.document import nodes as n
from lessonbake.document.code import Place, Quote
from lessonbake.document.walk import walk
from lessonbake.messages.job import Trunk
from lessonbake.problems import ProblemError
from lessonbake.read.model import Page
from lessonbake.read.swaps import Swap, assignment_of, swapped_block

Setting = tuple[int, ...]
"""The position of each control's value."""

_DRAWN_WHOLE = (n.Formula, n.Image, n.Link, n.HtmlTag, n.Html, n.Heading)
"""The nodes in which a quote may have no element of its own."""


class Sweep:
    """Every setting of a program; or of several, if a quote or a figure depends on more than one of them."""

    def __init__(self, ranges: Sequence[Range], runs: Sequence[Run], quotes: Sequence[PlannedQuote], most: int) -> None:
        """`runs` are the page's programs, and `quotes` all its quotes. Raises ProblemError."""
        self.ranges, self.own = ranges, tuple(each.own for each in ranges)
        self.programs = {runs[each.place.program]: each.place.program for each in ranges}
        _check_size(ranges, list(self.programs), most)
        self.settings: list[Setting] = list(itertools.product(*(range(len(each.values)) for each in ranges)))
        quoted = (run for planned in quotes for run in _sources(planned))
        related = dict.fromkeys([*self.programs, *(run for run in quoted if run.published in self.programs)])
        self.branches = {run: _Branches(run, own) for run in related if (own := self._controlling(run))}
        self.quotes = [planned for planned in quotes if self._moves(planned)]
        self.places = [
            Place(position, block)
            for run, position in self.programs.items()
            for block in range(self.branches[run].trunk.block, len(run.blocks))
        ]

    def _controlling(self, run: Run) -> dict[int, Range]:
        """By position. A variant keeps the values that it sets."""
        program, fixed = self.programs[run.published], dict(run.swaps)
        ranges = enumerate(self.ranges)
        return {at: each for at, each in ranges if each.place.program == program and each.control.name not in fixed}

    def _moves(self, planned: PlannedQuote) -> bool:
        branches = (self.branches[run] for run in _sources(planned) if run in self.branches)
        return any(not planned.is_inside or planned.block >= each.trunk.block for each in branches)

    def runs_at(self, setting: Setting) -> dict[Run, Run]:
        """For each run that differs from the published one there, the run that takes its place."""
        return {run: own for run, each in self.branches.items() if (own := each.at(setting)) is not run}

    def words(self, setting: Setting) -> str:
        return ", ".join(each.words(position) for each, position in zip(self.ranges, setting, strict=True))


class _Branches:
    """One program, or one variant, at each setting."""

    def __init__(self, run: Run, ranges: dict[int, Range]) -> None:
        self._run, self._ranges = run, ranges
        self._places = {at: assignment_of(each.control.name, run.blocks, "") for at, each in ranges.items()}
        block, line = min((block, assignment.line) for block, assignment in self._places.values())
        self.trunk = run.trunk = Trunk(block, line, f"{run.page.path} {run.name}")
        self._runs = {tuple(each.own for each in ranges.values()): run}

    def at(self, setting: Setting) -> Run:
        if (key := tuple(setting[at] for at in self._ranges)) not in self._runs:
            run, blocks = self._run, list(self._run.blocks)
            # From the end, so that the places of those before stay as they are.
            for at, (block, assignment) in sorted(
                self._places.items(), key=lambda item: item[1][1].value, reverse=True
            ):
                swap = Swap(assignment.name, self._ranges[at].code(setting[at]), None)
                blocks[block] = swapped_block(blocks[block], assignment, swap)
            words = ", ".join(each.words(setting[at]) for at, each in self._ranges.items())
            asked = {block: own for block, own in run.expressions.items() if block >= self.trunk.block}
            self._runs[key] = replace(run, blocks=tuple(blocks), name=f"{run.name} at `{words}`", expressions=asked)
        return self._runs[key]


def _sources(planned: PlannedQuote) -> list[Run]:
    return planned.runs if planned.is_inside else [run for _, run in planned.references]


def _check_size(ranges: Sequence[Range], runs: Sequence[Run], most: int) -> None:
    if (count := math.prod(len(each.values) for each in ranges)) <= most:
        return
    sizes = " × ".join(f"{len(each.values):,}" for each in ranges)
    message = f"the controls of {' and '.join(run.name for run in runs)} make {sizes} = {count:,} settings"
    why = "They count together, because a quote, a formula or a caption uses more than one of them. " * (len(runs) > 1)
    raise ProblemError(f"{message}, and the limit is {most:,}", why + TO_HAVE_FEWER)


def quotes_in(node: n.Node) -> list[Quote]:
    return [each.quote for each in walk([node]) if isinstance(each, n.Quoted)]


def grouped(
    page: Page, ranges: Sequence[Range], runs: Sequence[Run], quotes: Sequence[PlannedQuote]
) -> list[list[Range]]:
    """The controls of each sweep."""
    groups = [{program} for program in dict.fromkeys(each.place.program for each in ranges)]
    for tied in _ties(page, runs, quotes) if len(groups) > 1 else ():
        if touched := [group for group in groups if group & tied]:
            groups = [*(group for group in groups if not group & tied), set[int]().union(*touched)]
    return [[each for each in ranges if each.place.program in group] for group in sorted(groups, key=min)]


def _ties(page: Page, runs: Sequence[Run], quotes: Sequence[PlannedQuote]) -> Iterator[set[int]]:
    """For each thing that is drawn in one piece, the programs that it depends on."""
    sources = {
        planned.quote: {runs.index(run.published) for run in _sources(planned) if run.page is page}
        for planned in quotes
    }

    def of(phrase: Sequence[object]) -> set[int]:
        return {program for piece in phrase if isinstance(piece, Quote) for program in sources.get(piece, ())}

    yield from sources.values()
    yield from (of(quotes_in(node)) for node in walk(page.nodes) if isinstance(node, _DRAWN_WHOLE))
    for labelling in page.labellings:
        caption = [getattr(node, "quote", None) for node in walk(labelling.caption or ())]
        yield of([*(labelling.alt or ()), *caption]) | {place.program for place in labelling.places}
