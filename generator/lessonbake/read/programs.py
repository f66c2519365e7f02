"""A page's `run` fences, gathered into programs."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from lessonbake.problems import Problem, Slip
from lessonbake.read.model import Block, Place, Program
from lessonbake.read.settings import PageSettings
from lessonbake.read.swaps import Swap, with_swap
from lessonbake.read.syntax.tokens import MAX_NESTING
from lessonbake.runtime.assignments import parse, top_level_assignments
from lessonbake.runtime.spelling import did_you_mean, listed


class Fence(Struct, frozen=True):
    block: Block
    is_broken: bool


@dataclass
class _Draft:
    fences: list[Fence] = field(default_factory=list)
    name: str | None = None
    is_broken: bool = False


class ProgramReader:
    def __init__(self, file: str, settings: PageSettings, problems: list[Problem]) -> None:
        self._file, self._settings, self._problems = file, settings, problems
        self._drafts: list[_Draft] = []
        self._named: dict[str, int] = {}
        self._finished: dict[int, Program] = {}
        self._started: set[int] = set()

    def read(self, fences: Sequence[Fence]) -> tuple[tuple[Program, ...], dict[int, tuple[Place, ...]]]:
        """The programs, and the blocks that each fence shows, by its line. `fences` are in the order of the source."""
        for fence in fences:
            self._add(fence)
        programs = tuple(self._program(index) for index in range(len(self._drafts)))
        shown: dict[int, tuple[Place, ...]] = {}
        for index, program in enumerate(programs):
            for position, block in enumerate(program.blocks):
                shown[block.fence] = (*shown.get(block.fence, ()), Place(index, position))
        return programs, shown

    def _report(self, draft: _Draft, line: int, slip: Slip) -> None:
        self._problems.append(slip.at(self._file, line))
        draft.is_broken = True

    def _add(self, fence: Fence) -> None:
        options, line = fence.block.options, fence.block.fence
        continues = (options.continues or self._settings.notebook) and not options.like and bool(self._drafts)
        if not continues:
            self._drafts.append(_Draft(is_broken=not self._settings.is_readable))
        draft = self._drafts[-1]
        draft.fences.append(fence)
        draft.is_broken |= fence.is_broken
        if options.continues and not continues and not options.like:
            self._report(draft, line, Slip("there is no program above to `continue`", "Remove it.", "continue"))
        for name in ("seed", "world"):
            if continues and getattr(options, name) is not None:
                message = f"`{name}=` is set when a program starts, and this block continues one"
                self._report(draft, line, Slip(message, f"Move it to line {draft.fences[0].block.fence}.", name))
        if options.id and draft.name not in (None, options.id):
            message = f"this block continues program `{draft.name}`, so it cannot name it `{options.id}`"
            self._report(draft, line, Slip(message, "A program has one name. Remove this `id=`.", "id"))
        elif options.id and self._named.setdefault(options.id, len(self._drafts) - 1) != len(self._drafts) - 1:
            first = self._drafts[self._named[options.id]].fences[0].block.fence
            message = f"the program on line {first} is already named `{options.id}`"
            self._report(draft, line, Slip(message, "Choose another name, or `continue` that program.", options.id))
        elif options.id:
            draft.name = options.id

    def _program(self, index: int) -> Program:
        if index in self._finished:
            return self._finished[index]
        self._started.add(index)
        draft = self._drafts[index]
        first, *rest = typed = [fence.block for fence in draft.fences]
        like = self._original(draft, first)
        defaults = self._settings if like is None else self._program(like)
        opening = [first] if like is None else self._copy(draft, first, self._program(like))
        blocks = [
            replace(block, options=replace(block.options, code=block.options.code or self._settings.code))
            for block in [*opening, *rest]
        ]
        timeouts = [block.options.timeout for block in typed if block.options.timeout]
        browsers = [block.options.browser for block in typed if block.options.browser]
        self._finished[index] = Program(
            name=draft.name,
            blocks=tuple(blocks),
            seed=defaults.seed if first.options.seed is None else first.options.seed,
            timeout=max(timeouts, default=defaults.timeout),
            world=first.options.world or defaults.world,
            browser="off" if "off" in browsers else next(iter(browsers), defaults.browser),
            replay=defaults.replay if first.options.replay is None else first.options.replay,
            like=like,
            is_broken=draft.is_broken,
        )
        return self._finished[index]

    def _original(self, draft: _Draft, block: Block) -> int | None:
        if not (name := block.options.like):
            return None
        index = self._named.get(name)
        if index is None:
            others = self._named.keys() - {draft.name}
            advice = f"This page's programs are {listed(others)}." if others else f"Give the original `id={name}`."
            slip = Slip(f"no program on this page is named `{name}`", did_you_mean(name, others, advice), name)
        elif index in self._started and index not in self._finished:
            slip = Slip(f"`like={name}` leads back to this program", "Name a program that has code of its own.", name)
        elif index not in self._finished and len(self._started) - len(self._finished) >= MAX_NESTING:
            message = f"this starts a chain of more than {MAX_NESTING - 1} programs, each `like=` one further down"
            slip = Slip(message, "Make each like the original.", name)
        else:
            return index
        self._report(draft, block.fence, slip)
        return None

    def _copy(self, draft: _Draft, like: Block, original: Program) -> list[Block]:
        draft.is_broken |= original.is_broken
        blocks = tuple(replace(block, changed=frozenset(), changed_names=()) for block in original.blocks)
        for swap in self._swaps(draft, like):
            try:
                blocks = with_swap(blocks, swap, like.options.like or "")
            except Slip as slip:
                self._report(draft, swap.line or like.fence, slip)
        own = like.options
        copies = []
        for block in blocks:
            options = block.options
            is_secret = options.code == "hide"
            copies.append(
                replace(
                    block,
                    fence=like.fence,
                    options=replace(
                        options,
                        code="hide" if is_secret else own.code or options.code,
                        fold_title=own.fold_title if own.code else options.fold_title,
                        quiet=own.quiet or options.quiet,
                        volatile=own.volatile or options.volatile,
                        label=None,
                    ),
                )
            )
        reader = next((index for index, block in enumerate(copies) if block.options.input is not None), 0)
        for index, name in ((reader, "input"), (-1, "raises")):
            if (value := getattr(own, name)) is not None:
                copies[index] = replace(copies[index], options=replace(copies[index].options, **{name: value}))
        return copies

    def _swaps(self, draft: _Draft, like: Block) -> list[Swap]:
        try:
            statements = parse(like.code).body
        except SyntaxError as error:
            slip = Slip(f"SyntaxError: {error.msg}", "A `like=` block holds only lines such as `WIDTH = 20`.")
            self._report(draft, like.fence + min(error.lineno or 1, len(like.lines)), slip)
            return []
        assignments = [found for found in top_level_assignments(like.code) if found.is_plain]
        for statement in statements:
            if not isinstance(statement, ast.Assign | ast.AnnAssign) or all(
                found.line != statement.lineno for found in assignments
            ):
                advice = "Move this into a `continue` block below."
                slip = Slip("a `like=` block holds only plain assignments, such as `WIDTH = 20`", advice)
                self._report(draft, like.fence + statement.lineno, slip)
        return [
            Swap(found.name, like.code[slice(*found.value)], like.fence + found.line, like.code[slice(*found.comment)])
            for found in assignments
        ]
