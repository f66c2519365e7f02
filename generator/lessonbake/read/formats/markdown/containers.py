"""`::: name` … `:::`.

Each such line is first a token by itself, so that one inside a fence is never mistaken for a container's end. A second
pass pairs them.
"""

import re
from collections.abc import Callable

from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from lessonbake.document import nodes as n
from lessonbake.problems import ProblemError
from lessonbake.read.controls import FORM, control_items
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.options import value_at
from lessonbake.read.tasks import read_task_options
from lessonbake.words.spelling import did_you_mean, listed

NAMES = ("controls", "details", "faq", "hint", "lessons", "task")
_LINE = re.compile(r":{3,}\s*(?P<name>[^\s:]*)(?P<title>.*)")


def container_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _LINE.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not found or state.is_code_block(start):
        return False
    if not silent:
        token = state.push("container_open" if found["name"] else "container_close", "", 0)
        token.map = [start, start + 1]
        token.info, token.content = found["name"].lower(), found["title"].strip()
        state.line = start + 1
    return True


def pair_containers(state: StateCore) -> None:
    """A container closes in the list item or block quote where it opened. What cannot be paired becomes a problem."""
    waiting: list[Token] = []
    for token in state.tokens:
        while waiting and token.level < waiting[-1].level:
            _never_closed(waiting.pop())
        if token.type == "container_open":
            waiting.append(token)
        elif token.type == "container_close":
            if waiting and waiting[-1].level == token.level:
                _pair(waiting.pop(), token, depth=len(waiting) + 1)
            else:
                _slip(
                    token,
                    ProblemError("this `:::` closes nothing", "Remove it, or indent it as its opening line is.", ":::"),
                )
    for token in waiting:
        _never_closed(token)


def _pair(opening: Token, closing: Token, depth: int) -> None:
    name = closing.info = opening.info
    if depth == n.MAX_NESTING:
        _slip(
            opening, ProblemError(f"containers are nested more than {n.MAX_NESTING - 1} deep", "Flatten them.", ":::")
        )
    elif depth > n.MAX_NESTING:
        opening.type = "nothing"
    elif name not in NAMES:
        otherwise = f"The containers are {listed(NAMES)}. For a callout, write `> [!NOTE]`."
        _slip(opening, ProblemError(f"unknown container `{name}`", did_you_mean(name, NAMES, otherwise), name))
    elif opening.content and name in ("faq", "lessons"):
        _slip(opening, ProblemError(f"`::: {name}` takes no title", "Put a heading above it instead.", opening.content))
    else:
        opening.nesting, closing.nesting = 1, -1
        return
    closing.type = "nothing"


def _never_closed(token: Token) -> None:
    _slip(token, ProblemError(f"this `::: {token.info}` is never closed", "End it with a line of `:::`.", ":::"))


def _slip(token: Token, error: ProblemError) -> None:
    token.type, token.meta = "problem", {"piece": error}


def as_node(
    name: str,
    span: n.Span,
    children: tuple[n.Standalone, ...],
    rest: Excerpt,
    read_title: Callable[[Excerpt], tuple[n.Inline, ...]],
) -> n.Standalone:
    """`rest` follows the name on the opening line. One that holds the wrong things is reported, and becomes a fold."""
    match name, children:
        case "task", _:
            options = read_task_options(rest)
            title = rest.part((options or {}).get("title", ""), *value_at(rest.text, "title"))
            return n.TaskSection(span, children, read_title(title), options)
        case "controls", (n.List() as items,):
            return n.Controls(span, tuple(control_items(items, rest.problems)), rest.text)
        case "controls", _:
            rest.report(ProblemError("`::: controls` must hold only a list", FORM))
        case "faq", (n.Heading() as first, *_):
            for heading in (child for child in children if isinstance(child, n.Heading)):
                heading.is_question = heading.level <= first.level
            return n.Faq(span, children, ())
        case "faq", _:
            advice = "Write each question as a heading, with its answer below."
            rest.report(ProblemError("`::: faq` must start with a heading", advice))
        case "lessons", (n.List() as cards,) if all(map(_make_card, cards.children)):
            return n.Lessons(span, children, ())
        case "lessons", _:
            advice = "Write each as `- [](lesson.md)`. Words after the link take the place of the page's description."
            rest.report(ProblemError("`::: lessons` must hold only a list of links", advice))
    return n.Details(span, children, read_title(rest), "Hint" if name == "hint" else "Details")


def _make_card(item: n.ListItem) -> bool:
    match item.children:
        case (n.Paragraph(children=(n.Link(), *_)) as paragraph,):
            paragraph.is_tight = paragraph.is_card = True
            return True
    return False
