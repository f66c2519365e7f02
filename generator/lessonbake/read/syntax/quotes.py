"""`{{ quotes }}` in prose, in marked code spans and in tables."""

import re

from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from lessonbake.problems import Slip
from lessonbake.read import quotes
from lessonbake.read.syntax.claims import CLAIM_TEST
from lessonbake.read.syntax.tokens import take
from lessonbake.runtime.spelling import nearest

_AFTER_CODE = re.compile(r"\{\s*\.?(\w+)\s*\}")
_PIPE = "\ufdd0"  # a non-character, which no text holds
_MIGHT_HOLD_PIPE = re.compile(rf"(?<!\\)\{{\{{|{CLAIM_TEST.pattern}", re.IGNORECASE | re.VERBOSE)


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
        state.tokens[-1].meta["offset"] = state.pos
        state.pos = mark.end()
        return True
    slip = Slip(f"`{mark[0]}` marks no code span", "Write `{.quote}` right after the closing backtick.", mark[0])
    return take(state, silent, len(mark[0]), "slip", piece=slip)


def table_with_quotes(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it splits rows on `|` before any inline rule runs, so it is shown a copy without those in quotes."""
    if "|" not in state.src[state.bMarks[start] : state.eMarks[start]]:
        return False
    source, count = state.src, len(state.tokens)
    if "masked_source" not in state.env:
        state.env["masked_source"] = "\n".join(_mask_pipes(line) for line in source.split("\n"))
    state.src = state.env["masked_source"]
    is_table = table(state, start, end, silent)
    if is_table and not silent:
        _refuse_surplus_cells(state, state.tokens[count:])
    state.src = source
    for token in state.tokens[count:]:
        token.content = token.content.replace(_PIPE, "|")
    return is_table


def _refuse_surplus_cells(state: StateBlock, tokens: list[Token]) -> None:
    """markdown-it drops them, and with them any quote or claim."""
    width = sum(token.type == "th_open" for token in tokens)
    for line in (token.map[0] for token in tokens if token.type == "tr_open" and token.map):
        row = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip().removeprefix("|")
        if "".join(re.split(r"(?<!\\)\|", row)[width:]).strip():
            advice = "Add a column to the header; or, for a `|` in a cell, in code or in TeX, write `\\|`."
            slip = state.push("slip", "", 0)
            slip.map, slip.meta = [line, line + 1], {"piece": Slip("this row has more cells than the header", advice)}


def _mask_pipes(line: str) -> str:
    if "|" not in line:
        return line
    pieces, position = [], 0
    while found := _MIGHT_HOLD_PIPE.search(line, position):
        end = found.end()
        if found[0] == "{{":
            window = line[found.start() : found.start() + quotes.MAX_LENGTH].replace("\\|", " |")
            if not isinstance(piece := quotes.quote_or_slip(window, 0), Slip):
                end = found.start() + len(piece.source)
        pieces += [line[position : found.start()], re.sub(r"(?<!\\)\|", _PIPE, line[found.start() : end])]
        position = end
    return "".join(pieces) + line[position:]
