"""A page's blocks, gathered into programs."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from lessonbake.document.code import Block, Place
from lessonbake.document.nodes import MAX_NESTING, ProgramCode
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.model import Program
from lessonbake.read.settings import PageSettings
from lessonbake.read.swaps import Swap, with_swap
from lessonbake.running.assignments import parse, top_level_assignments
from lessonbake.words.spelling import did_you_mean, listed


@dataclass
class _Gathered:
    blocks: list[Block] = field(default_factory=list)
    name: str | None = None
    is_broken: bool = False


class ProgramReader:
    def __init__(self, file: str, settings: PageSettings, problems: list[Problem]) -> None:
        self._file, self._settings, self._problems = file, settings, problems
        self._gathered: list[_Gathered] = []
        self._current = 0  # the program of the last block
        self._named: dict[str, int] = {}
        self._finished: dict[int, Program] = {}
        self._started: set[int] = set()

    def read(self, nodes: Sequence[ProgramCode]) -> tuple[Program, ...]:
        """`nodes` are in the order of the source. Each is given its places."""
        for node in nodes:
            self._add(node)
        programs = tuple(self._program(index) for index in range(len(self._gathered)))
        by_line = {node.block.fence: node for node in nodes}
        for index, program in enumerate(programs):
            for position, block in enumerate(program.blocks):
                by_line[block.fence].places += (Place(index, position),)
        return programs

    def _report(self, program: _Gathered, line: int, error: ProblemError) -> None:
        self._problems.append(error.at(self._file, line))
        program.is_broken = True

    def _add(self, node: ProgramCode) -> None:
        options, line = node.block.options, node.block.fence
        continues = (options.continues or self._settings.notebook) and not options.like and bool(self._gathered)
        continues &= options.resumes is None or options.resumes in self._named
        if not continues:
            self._gathered.append(_Gathered(is_broken=not self._settings.is_readable))
            self._current = len(self._gathered) - 1
        elif options.resumes:
            self._current = self._named[options.resumes]
        program = self._gathered[self._current]
        program.blocks.append(node.block)
        program.is_broken |= node.is_broken
        if (name := options.resumes) is not None and name not in self._named:
            advice = did_you_mean(name, self._named, "To carry on the program just above, write `continue` alone.")
            self._report(program, line, ProblemError(f"no program above is named `{name}`", advice, "continue"))
        elif options.continues and not continues and not options.like:
            self._report(
                program, line, ProblemError("there is no program above to `continue`", "Remove it.", "continue")
            )
        for name in ("seed", "world"):
            if continues and getattr(options, name) is not None:
                message = f"`{name}=` is set when a program starts, and this block continues one"
                self._report(program, line, ProblemError(message, f"Move it to line {program.blocks[0].fence}.", name))
        if options.id and program.name not in (None, options.id):
            message = f"this block continues program `{program.name}`, so it cannot name it `{options.id}`"
            self._report(program, line, ProblemError(message, "A program has one name. Remove this `id=`.", "id"))
        elif options.id and self._named.setdefault(options.id, self._current) != self._current:
            first = self._gathered[self._named[options.id]].blocks[0].fence
            message = f"the program on line {first} is already named `{options.id}`"
            self._report(
                program, line, ProblemError(message, "Choose another name, or `continue` that program.", options.id)
            )
        elif options.id:
            program.name = options.id

    def _program(self, index: int) -> Program:
        if index in self._finished:
            return self._finished[index]
        self._started.add(index)
        program = self._gathered[index]
        first, *rest = typed = program.blocks
        like = self._original(program, first)
        defaults = self._settings if like is None else self._program(like)
        opening = [first] if like is None else self._copy(program, first, self._program(like))
        blocks = [
            replace(block, options=replace(block.options, code=block.options.code or self._settings.code))
            for block in [*opening, *rest]
        ]
        timeouts = [block.options.timeout for block in typed if block.options.timeout]
        browsers = [block.options.browser for block in typed if block.options.browser]
        self._finished[index] = Program(
            name=program.name,
            blocks=tuple(blocks),
            seed=defaults.seed if first.options.seed is None else first.options.seed,
            timeout=max(timeouts, default=defaults.timeout),
            world=first.options.world or defaults.world,
            browser="off" if "off" in browsers else next(iter(browsers), defaults.browser),
            replay=defaults.replay if first.options.replay is None else first.options.replay,
            like=like,
            is_broken=program.is_broken,
        )
        return self._finished[index]

    def _original(self, program: _Gathered, block: Block) -> int | None:
        if not (name := block.options.like):
            return None
        index = self._named.get(name)
        if index is None:
            others = self._named.keys() - {program.name}
            advice = f"This page's programs are {listed(others)}." if others else f"Give the original `id={name}`."
            error = ProblemError(f"no program on this page is named `{name}`", did_you_mean(name, others, advice), name)
        elif index in self._started and index not in self._finished:
            error = ProblemError(
                f"`like={name}` leads back to this program", "Name a program that has code of its own.", name
            )
        elif index not in self._finished and len(self._started) - len(self._finished) >= MAX_NESTING:
            message = f"this starts a chain of more than {MAX_NESTING - 1} programs, each `like=` one further down"
            error = ProblemError(message, "Make each like the original.", name)
        else:
            return index
        self._report(program, block.fence, error)
        return None

    def _copy(self, program: _Gathered, like: Block, original: Program) -> list[Block]:
        program.is_broken |= original.is_broken
        blocks = tuple(replace(block, changed=frozenset(), changed_names=()) for block in original.blocks)
        for swap in self._swaps(program, like):
            try:
                blocks = with_swap(blocks, swap, like.options.like or "")
            except ProblemError as error:
                self._report(program, swap.line or like.fence, error)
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

    def _swaps(self, program: _Gathered, like: Block) -> list[Swap]:
        try:
            statements = parse(like.code).body
        except SyntaxError as syntax:
            error = ProblemError(f"SyntaxError: {syntax.msg}", "A `like=` block holds only lines such as `WIDTH = 20`.")
            self._report(program, like.fence + min(syntax.lineno or 1, len(like.lines)), error)
            return []
        assignments = [found for found in top_level_assignments(like.code) if found.is_plain]
        for statement in statements:
            if not isinstance(statement, ast.Assign | ast.AnnAssign) or all(
                found.line != statement.lineno for found in assignments
            ):
                advice = "Move this into a `continue` block below."
                error = ProblemError("a `like=` block holds only plain assignments, such as `WIDTH = 20`", advice)
                self._report(program, like.fence + statement.lineno, error)
        return [
            Swap(found.name, like.code[slice(*found.value)], like.fence + found.line, like.code[slice(*found.comment)])
            for found in assignments
        ]
