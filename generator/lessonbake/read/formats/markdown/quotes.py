"""`{{ quotes }}` in prose and in marked code spans."""

import re

from markdown_it.rules_inline import StateInline

from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.formats.markdown.tokens import take
from lessonbake.words.spelling import nearest

_AFTER_CODE = re.compile(r"\{\s*\.?(\w+)\s*\}")


def quote(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{{", state.pos, state.posMax):
        return False
    piece = quotes.quote_or_slip(state.src, state.pos, state.posMax)
    return take(state, silent, quotes.length(piece), "quote", piece=piece)


def marked_code(state: StateInline, silent: bool) -> bool:
    """The `{.quote}` after a code span."""
    if state.src[state.pos] != "{" or silent or not (mark := _AFTER_CODE.match(state.src, state.pos, state.posMax)):
        return False
    if mark[1].lower() != "quote" and not nearest(mark[1], ["quote"]):
        return False
    follows_code = not state.pending and state.tokens and state.tokens[-1].type == "code_inline"
    if follows_code and re.fullmatch(r"\{\s*\.quote\s*\}", mark[0].lower()):
        state.tokens[-1].type = "quoting_code"
        state.pos = state.tokens[-1].meta["end"] = mark.end()
        return True
    error = ProblemError(
        f"`{mark[0]}` marks no code span", "Write `{.quote}` right after the closing backtick.", mark[0]
    )
    return take(state, silent, len(mark[0]), "problem", piece=error)
