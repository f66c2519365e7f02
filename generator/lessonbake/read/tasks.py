"""A page's `::: task` containers, each with its starter, solution, marking code and wrong answers."""

import ast
from collections.abc import Iterable, Sequence
from typing import Any

from lessonbake.document.code import Block
from lessonbake.document.nodes import Node, TaskCode, TaskSection
from lessonbake.problems import Problem, ProblemError
from lessonbake.read import values
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.model import Program, Task, WrongAnswer
from lessonbake.read.options import Flags, Valued, read_options
from lessonbake.read.settings import USUAL_TIMEOUT, PageSettings
from lessonbake.running.assignments import parse
from lessonbake.words.spelling import did_you_mean, listed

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


def read_task_options(line: Excerpt) -> dict[str, Any] | None:
    options, errors = read_options(line.text, _FLAGS, _VALUED)
    if "id" not in options and not errors:
        advice = "Write `::: task id=NAME`. A reader's work and progress are saved under it."
        errors.append(ProblemError("this task has no `id=`", advice, "task"))
    for error in errors:
        line.report(error)
    return None if errors else options


def read_tasks(
    nodes: Iterable[Node], programs: Sequence[Program], settings: PageSettings, problems: list[Problem]
) -> tuple[Task, ...]:
    """Those that are whole. Each one's nodes are given its position. `nodes` are all of the page's."""
    tasks: list[Task] = []
    for section, parts in _gathered(nodes, problems):
        found = len(problems)
        task = _TaskReader(section, problems).read(parts, programs, settings)
        if task and len(problems) == found and settings.is_readable:
            section.task = len(tasks)
            for part in parts:
                part.task = len(tasks)
            tasks.append(task)
    return tuple(tasks)


def _gathered(nodes: Iterable[Node], problems: list[Problem]) -> list[tuple[TaskSection, list[TaskCode]]]:
    gathered: list[tuple[TaskSection, list[TaskCode]]] = []
    for node in (node for node in nodes if isinstance(node, TaskSection | TaskCode)):
        file, line = node.span.file, node.span.line
        is_in_task = gathered and gathered[-1][0].span.start < node.span.start < gathered[-1][0].span.end
        if isinstance(node, TaskSection):
            if is_in_task:
                advice = "End the task above with a line of `:::`."
                problems.append(Problem(file, line, "this task is inside another", advice, ":::"))
            gathered.append((node, []))
        elif is_in_task:
            gathered[-1][1].append(node)
        elif not node.may_be_in_task:
            role = node.role
            advice = f"Put it between `::: task id=NAME` and `:::`; or remove `{role}`, and its code is published."
            problems.append(Problem(file, line, f"this `{role}` fence is not inside a task", advice, role))
    return gathered


class _TaskReader:
    def __init__(self, section: TaskSection, problems: list[Problem]) -> None:
        self._section, self._problems = section, problems

    def _report(self, error: ProblemError, line: int | None = None) -> None:
        self._problems.append(error.at(self._section.span.file, line or self._section.span.line))

    def read(self, fences: list[TaskCode], programs: Sequence[Program], settings: PageSettings) -> Task | None:
        parts: dict[str, TaskCode] = {}
        for fence in fences:
            if fence.role in _PURPOSES and (first := parts.setdefault(fence.role, fence)) is not fence:
                message = f"this task already has a `{fence.role}` fence, on line {first.span.line}"
                self._report(ProblemError(message, "Join the two.", fence.role), fence.span.line)
        for role in (missing := [role for role in _PURPOSES if role not in parts]):
            advice = f"Add a `python {role}` fence, with {_PURPOSES[role]}."
            self._report(ProblemError(f"this task has no `{role}` fence", advice, "task"))
        if missing or (options := self._section.options) is None:
            return None
        after = self._after(options, programs)
        start: Program | PageSettings = settings if after is None else programs[after]
        is_usual = start.timeout == USUAL_TIMEOUT
        return Task(
            id=options["id"],
            title=options.get("title", ""),
            line=self._section.span.line,
            starter=parts["starter"].block,
            solution=parts["solution"].block,
            mark=parts["mark"].block,
            wrong=tuple(WrongAnswer(fence.block, fence.says) for fence in fences if fence.role == "wrong"),
            from_solution=self._from_solution(parts["mark"].block),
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
            self._report(
                ProblemError(f"no program on this page is named `{name}`", did_you_mean(name, names, advice), name)
            )
        return names.get(name or "")

    def _from_solution(self, mark: Block) -> frozenset[str]:
        """The `x` of each `solution.x`, which is all of the solution that ever leaves its process."""
        try:
            nodes = list(ast.walk(parse(mark.code)))
        except SyntaxError as error:
            line = mark.fence + min(error.lineno or 1, len(mark.lines))
            self._report(ProblemError(f"SyntaxError: {error.msg}", "Mend that line of the marking code."), line)
            return frozenset()
        named = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == "solution"]
        for use in (use for use in uses if use not in named):
            advice = "Name what you need of it, as in `solution.error`."
            self._report(ProblemError("`solution` cannot be used by itself", advice), mark.fence + use.lineno)
        for test in (node.test for node in nodes if isinstance(node, ast.Assert)):
            if isinstance(test, ast.Tuple) and test.elts:
                advice = 'Take the brackets off: assert test, "message".'
                self._report(
                    ProblemError("this asserts a pair, which is always true", advice), mark.fence + test.lineno
                )
        return frozenset(named[use] for use in uses if use in named)
