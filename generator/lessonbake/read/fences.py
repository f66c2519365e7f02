"""Find a page's `run` fences, and those that Markdown would turn into something else."""

from markdown_it.token import Token

from lessonbake.problems import Problem, Slip
from lessonbake.read.model import Block
from lessonbake.read.options import BlockOptions, read_info, running_fences, task_role
from lessonbake.read.programs import Fence

_TO_SHOW = "To show it as an example, put a longer fence around it."


def find_fences(file: str, tokens: list[Token], problems: list[Problem]) -> list[Fence]:
    """In the order of the source. Their tokens become `blocks` tokens."""
    fences = []
    for token in tokens:
        line = token.map[0] + 1 if token.map else 0
        if token.type == "fence":
            options, slips = read_info(token.info)
            if slip := _left_open(token, bool(options or task_role(token.info))):
                slips.append(slip)
            problems += [slip.at(file, line) for slip in slips]
            if options:
                fences.append(Fence(block_of(token, options), is_broken=bool(slips)))
                token.type = "blocks"
        elif token.type == "code_block":
            advice = f"Indent it only as far as the text around it. {_TO_SHOW}"
            problems += _strays(file, line, token.content, "this block is indented too far to run", advice)
        elif token.type == "inline":
            advice = (
                "Start it on a line of its own, level with the text. If an option holds a backtick, fence with `~~~`."
            )
            is_code_span = token.content.startswith("```") and token.content.count("\n") == 0
            if not (is_code_span and token.content.count("```") > 1):
                problems += _strays(file, line, token.content, "Markdown reads this block as prose", advice)
    return sorted(fences, key=lambda fence: fence.block.fence)


def block_of(fence: Token, options: BlockOptions) -> Block:
    line = (fence.map or [0])[0] + 1
    code = fence.content if fence.content.endswith("\n") or not fence.content else fence.content + "\n"
    return Block(code, tuple(range(line + 1, line + 1 + code.count("\n"))), line, options)


def swallowed_by_html(file: str, line: int, markup: str) -> list[Problem]:
    advice = "Leave a blank line between the HTML above and the fence."
    return _strays(file, line, markup, "Markdown takes this block for part of the HTML around it", advice)


def _strays(file: str, line: int, text: str, message: str, advice: str) -> list[Problem]:
    return [
        Problem(file, line + text.count("\n", 0, stray.start()), f"{message}, so it would not run", advice, stray[1])
        for stray in running_fences(text)
    ]


def _left_open(token: Token, runs: bool) -> Slip | None:
    assert token.map is not None
    advice = f"End it with a line of {token.markup}."
    for inner in running_fences(token.content):
        if inner[1].startswith(token.markup):
            line = token.map[0] + 2 + token.content.count("\n", 0, inner.start())
            message = f"this fence is still open at the block on line {line}"
            return Slip(message, f"{advice} {_TO_SHOW.replace(' it as', ' that block as')}", token.markup)
    lines_inside = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
    if runs and token.map[1] - token.map[0] < lines_inside + 2:
        return Slip("this block is never closed", advice, token.markup)
    return None
