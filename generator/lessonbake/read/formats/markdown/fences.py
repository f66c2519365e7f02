"""Fences, and the blocks that Markdown would turn into something else."""

from markdown_it.token import Token

from lessonbake.document.code import Block, BlockOptions
from lessonbake.problems import ProblemError
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.options import running_fences

_TO_SHOW = "To show it as an example, put a longer fence around it."


def block_of(code: str, line: int, options: BlockOptions) -> Block:
    lines = tuple(range(line + 1, line + 1 + count_lines(code)))
    return Block(code and code.removesuffix("\n") + "\n", lines, line, options)


def count_lines(code: str) -> int:
    """The last line of a file may have no ending."""
    return code.count("\n") + (code[-1:] not in ("", "\n"))


def check_indented(code: Excerpt) -> None:
    advice = f"Indent it only as far as the text around it. {_TO_SHOW}"
    report_blocks_in(code, "this block is indented too far to run", advice)


def check_prose(prose: Excerpt) -> None:
    is_code_span = prose.text.startswith("```") and "\n" not in prose.text and prose.text.count("```") > 1
    if not is_code_span:
        advice = "Start it on a line of its own, level with the text. If an option holds a backtick, fence with `~~~`."
        report_blocks_in(prose, "Markdown reads this block as prose", advice)


def report_blocks_in(excerpt: Excerpt, message: str, advice: str, start: int = 0, end: int | None = None) -> None:
    for stray in running_fences(excerpt.text[start:end]):
        excerpt.report(ProblemError(f"{message}, so it would not run", advice, stray[1]), start + stray.start())


def left_open(token: Token, runs: bool) -> ProblemError | None:
    assert token.map is not None
    advice = f"End it with a line of {token.markup}."
    for inner in running_fences(token.content):
        if inner[1].startswith(token.markup):
            line = token.map[0] + 2 + token.content.count("\n", 0, inner.start())
            message = f"this fence is still open at the block on line {line}"
            return ProblemError(message, f"{advice} {_TO_SHOW.replace(' it as', ' that block as')}", token.markup)
    if runs and token.map[1] - token.map[0] < count_lines(token.content) + 2:
        return ProblemError("this block is never closed", advice, token.markup)
    return None
