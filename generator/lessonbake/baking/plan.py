"""Decide what must run, and which run answers each quote."""

import builtins
import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from msgspec import Struct

from lessonbake.baking.references import ProgramName, Reference, names_in, program_after_in
from lessonbake.document.code import Block, Quote
from lessonbake.messages.job import BlockJob, Expression, Job, Trunk
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.lock_version import has_first_format_lock
from lessonbake.read.model import Page, Program, Site
from lessonbake.read.paths import find_page
from lessonbake.read.swaps import Swap, with_swap
from lessonbake.words.spelling import did_you_mean, listed

ALWAYS_KNOWN = frozenset({*vars(builtins), "math"})


@dataclass(eq=False)
class Run:
    """A program, or a variant of one, with what is wanted from it."""

    page: Page
    program: Program
    blocks: tuple[Block, ...]
    name: str  # for messages
    original: "Run | None" = None  # of a variant or a `like=` copy
    first_asked: tuple[Page, Quote] | None = None  # of a variant
    swaps: tuple[tuple[str, str], ...] = ()  # of a variant
    expressions: dict[int, dict[Expression, None]] = field(default_factory=lambda: defaultdict(dict))  # by block
    keep: set[str] = field(default_factory=set)
    trunk: Trunk | None = None  # if it is run at other settings too

    def job(self) -> Job:
        blocks = tuple(
            BlockJob(
                code=block.code,
                hidden=block.options.code == "hide",
                raises=block.options.raises,
                input=block.options.input or "",
                shows_last_value=self.page.settings.notebook,
                draws=not block.options.quiet and self.first_asked is None,
                shows_replay=self.program.replay if block.options.replay is None else block.options.replay,
            )
            for block in self.blocks
        )
        program, language = self.program, self.page.settings.language
        job = Job(blocks, self.page.folder, program.seed, program.timeout, program.world, language, trunk=self.trunk)
        return job.asking(self.expressions, self.keep)

    @property
    def published(self) -> "Run":
        """The program on the page, of which this may be a variant."""
        return self.original if self.swaps and self.original else self


class PlannedQuote(Struct, frozen=True):
    """How one quote is to be answered: inside `run` at `block`, unless it has references or there is no such run."""

    page: Page
    quote: Quote
    expression: Expression
    run: Run | None
    block: int
    references: tuple[tuple[Reference, Run], ...]
    bare_names: tuple[str, ...]

    @property
    def runs(self) -> list[Run]:
        return [*filter(None, [self.run]), *(source for _, source in self.references)]

    @property
    def is_inside(self) -> bool:
        return self.run is not None and not self.references


class _AlreadyReported(Exception):
    pass


class Plan:
    def __init__(self, site: Site, problems: list[Problem], pages: Sequence[Page]) -> None:
        """For those pages, with whatever they quote from others."""
        self._site, self.pages = site, pages
        self.programs = {page.path: _runs_of(page) for page in pages}  # by page, the quoted ones too
        self._variants: dict[tuple[Run, tuple[tuple[str, str], ...]], Run] = {}
        self._problems = problems
        self.planned_quotes: list[PlannedQuote] = []
        self._quoted: dict[str, list[Run]] = defaultdict(list)  # by the page that quotes them
        for page in self.pages:
            problems += page.problems
            names = {program.name for program in page.programs if program.name}
            for quote in page.quotes:
                try:
                    self.planned_quotes.append(self._plan(page, quote, names))
                except ProblemError as error:
                    problems.append(replace(error.at(page.file, quote.line), mark=quote.source))
                except RecursionError:
                    advice = "Work it out in a block."
                    problems.append(Problem(page.file, quote.line, "this is nested too deeply", advice, quote.source))
                except _AlreadyReported:
                    continue

    @functools.cached_property
    def runs(self) -> list[Run]:
        """Those that can be run."""
        return list(dict.fromkeys(run for page in self.pages for run in self.runs_for(page)))

    def runs_for(self, page: Page) -> list[Run]:
        """Its own, and those that it quotes."""
        runs = dict.fromkeys([*self.programs[page.path], *self._quoted[page.path]])
        return [run for run in runs if not run.program.is_broken]

    def jobs(self, numbers: bool = False) -> list[Job]:
        """With `numbers`, the pages' own programs list theirs."""
        is_old = functools.cache(functools.partial(has_first_format_lock, self._site.content))
        return [
            run.job() if run.first_asked else run.job().wanting(numbers=numbers, first_format=is_old(run.page.path))
            for run in self.runs
        ]

    def _plan(self, page: Page, quote: Quote, programs: set[str]) -> PlannedQuote:
        names = names_in(quote.expression.text, programs)
        references = tuple((reference, self._run(page, quote, reference.program)) for reference in names.references)
        expression = replace(quote.expression, references=tuple(reference.source for reference in names.references))
        run, block = None, 0
        if quote.inside is not None:
            run = self._run(page, quote, program_after_in(quote.inside))
            block = len(run.blocks) - 1
        elif quote.home:
            run, block = self.programs[page.path][quote.home.program], quote.home.block
        planned = PlannedQuote(page, quote, expression, run, block, references, names.bare)
        if run and planned.is_inside:
            run.expressions[block][expression] = None
        for reference, source in references:
            source.keep.add(reference.variable)
        self._quoted[page.path] += planned.runs
        return planned

    def _run(self, page: Page, quote: Quote, program: ProgramName) -> Run:
        if not (path := page.path if program.page is None else find_page(self._site, page.folder, program.page)):
            raise _AlreadyReported
        owner = self._site.pages[path]
        if path not in self.programs:
            self.programs[path] = _runs_of(owner)
            self._problems += owner.problems
        if (index := owner.program_named(program.name)) is None:
            names = [other.name for other in owner.programs if other.name]
            otherwise = f"Its programs are {listed(names)}." if names else f"Give one `id={program.name}`."
            where = "this page" if owner is page else owner.file
            raise ProblemError(
                f"{where} has no program named `{program.name}`", did_you_mean(program.name, names, otherwise)
            )
        original = self.programs[owner.path][index]
        if not program.swaps or original.program.is_broken:
            return original
        if (original, program.swaps) not in self._variants:
            blocks = original.blocks
            for name, value in program.swaps:
                blocks = with_swap(blocks, Swap(name, value, None), program.name)
            variant = Run(owner, original.program, blocks, f"`{program}`", original, (page, quote), program.swaps)
            self._variants[original, program.swaps] = variant
        return self._variants[original, program.swaps]


def _runs_of(page: Page) -> list[Run]:
    runs = [Run(page, program, program.blocks, program.title) for program in page.programs]
    for run in runs:
        if run.program.like is not None:
            run.original = runs[run.program.like]
    return runs
