"""A page's `::: task` containers, each with its starter, solution and marking code."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from markdown_it.token import Token

from lessonbake.problems import Problem, Slip
from lessonbake.read import values
from lessonbake.read.fences import block_of
from lessonbake.read.model import Block, Program, Task
from lessonbake.read.options import TASK_ROLES, BlockOptions, Flags, Valued, read_options, task_role
from lessonbake.read.settings import USUAL_TIMEOUT, PageSettings
from lessonbake.runtime.assignments import parse
from lessonbake.runtime.spelling import did_you_mean, listed

USUAL_SEEDS = 5
TASK_TIMEOUT = 10.0  # a reader waits this long to hear of an endless loop

_FLAGS: Flags = {"reveal": ("reveal", True)}
_VALUED: Valued = {
    "id": values.label,
    "title": str,
    "after": str,
    "seeds": values.seed_count,
    "input": values.typed_lines,
    **values.RUN_SETTINGS,
}
_PURPOSES = {
    "starter": "the code that the reader starts from, which may be empty",
    "solution": "a program that passes",
    "mark": "assertions, each with a message for the reader",
}


@dataclass
class _Draft:
    opening: Token
    blocks: dict[str, Block] = field(default_factory=dict)


def read_tasks(
    file: str, tokens: list[Token], programs: Sequence[Program], settings: PageSettings, problems: list[Problem]
) -> tuple[Task, ...]:
    """Those that are whole. Each one's tokens get its index, as `meta["task"]`."""
    tasks: list[Task] = []
    for draft, fences in _drafts(file, tokens, problems):
        found = len(problems)
        task = _TaskReader(file, draft, problems).read(programs, settings)
        if task and len(problems) == found and settings.is_readable:
            for token in (draft.opening, *fences):
                token.meta["task"] = len(tasks)
            tasks.append(task)
    return tuple(tasks)


def _drafts(file: str, tokens: list[Token], problems: list[Problem]) -> list[tuple[_Draft, list[Token]]]:
    drafts: list[tuple[_Draft, list[Token]]] = []
    is_in_task, is_one_unclosed = False, False
    for token in tokens:
        line = token.map[0] + 1 if token.map else 0
        is_one_unclosed |= token.type == "slip" and token.info != ""
        if token.type == "container_open" and token.info == "task":
            if is_in_task:
                advice = "End the task above with a line of `:::`."
                problems.append(Problem(file, line, "this task is inside another", advice, ":::"))
            drafts.append((_Draft(token), []))
            is_in_task = True
        elif token.type == "container_close" and token.info == "task":
            is_in_task = False
        elif token.type == "fence" and (role := task_role(token.info)):
            token.type, token.meta["role"] = "task_code", role
            if not is_in_task and not is_one_unclosed:
                advice = f"Put it between `::: task id=NAME` and `:::`; or remove `{role}`, and its code is published."
                problems.append(Problem(file, line, f"this `{role}` fence is not inside a task", advice, role))
            elif is_in_task and (first := drafts[-1][0].blocks.get(role)):
                message = f"this task already has a `{role}` fence, on line {first.fence}"
                problems.append(Problem(file, line, message, "Join the two.", role))
            elif is_in_task:
                drafts[-1][0].blocks[role] = block_of(token, BlockOptions(code="show"))
                drafts[-1][1].append(token)
    return drafts


class _TaskReader:
    def __init__(self, file: str, draft: _Draft, problems: list[Problem]) -> None:
        self._file, self._draft, self._problems = file, draft, problems
        self._line = (draft.opening.map or [0])[0] + 1

    def _report(self, slip: Slip, line: int | None = None) -> None:
        self._problems.append(slip.at(self._file, line or self._line))

    def read(self, programs: Sequence[Program], settings: PageSettings) -> Task | None:
        options, slips = read_options(self._draft.opening.content, _FLAGS, _VALUED)
        if "id" not in options and not slips:
            advice = "Write `::: task id=NAME`. A reader's work and progress are saved under it."
            slips.append(Slip("this task has no `id=`", advice, "task"))
        blocks = self._draft.blocks
        for role in (role for role in TASK_ROLES if role not in blocks):
            advice = f"Add a `python {role}` fence, with {_PURPOSES[role]}."
            slips.append(Slip(f"this task has no `{role}` fence", advice, "task"))
        for slip in slips:
            self._report(slip)
        if slips:
            return None
        after = self._after(options, programs)
        start: Program | PageSettings = settings if after is None else programs[after]
        is_usual = start.timeout == USUAL_TIMEOUT
        return Task(
            id=options["id"],
            title=options.get("title", ""),
            line=self._line,
            starter=blocks["starter"],
            solution=blocks["solution"],
            mark=blocks["mark"],
            from_solution=self._from_solution(blocks["mark"]),
            after=after,
            input=options.get("input", ""),
            seed=options.get("seed", start.seed),
            seeds=options.get("seeds", USUAL_SEEDS),
            timeout=options.get("timeout", TASK_TIMEOUT if is_usual else start.timeout),
            world=options.get("world", start.world),
            browser=options.get("browser", start.browser),
            replay=options.get("replay", start.replay),
            reveal=options.get("reveal", False),
        )

    def _after(self, options: dict[str, Any], programs: Sequence[Program]) -> int | None:
        names = {program.name: index for index, program in enumerate(programs) if program.name}
        if (name := options.get("after")) is not None and name not in names:
            advice = f"This page's programs are {listed(names)}." if names else f"Give one `id={name}`."
            self._report(Slip(f"no program on this page is named `{name}`", did_you_mean(name, names, advice), name))
        return names.get(name or "")

    def _from_solution(self, mark: Block) -> frozenset[str]:
        """The `x` of each `solution.x`, which is all of the solution that ever leaves its process."""
        try:
            nodes = list(ast.walk(parse(mark.code)))
        except SyntaxError as error:
            line = mark.fence + min(error.lineno or 1, len(mark.lines))
            self._report(Slip(f"SyntaxError: {error.msg}", "Mend that line of the marking code."), line)
            return frozenset()
        named = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == "solution"]
        for use in (use for use in uses if use not in named):
            slip = Slip("`solution` cannot be used by itself", "Name what you need of it, as in `solution.error`.")
            self._report(slip, mark.fence + use.lineno)
        for test in (node.test for node in nodes if isinstance(node, ast.Assert)):
            if isinstance(test, ast.Tuple) and test.elts:
                advice = 'Take the brackets off: assert test, "message".'
                self._report(Slip("this asserts a pair, which is always true", advice), mark.fence + test.lineno)
        return frozenset(named[use] for use in uses if use in named)
