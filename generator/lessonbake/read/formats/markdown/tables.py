"""Tables whose cells hold a `|` in a quote, a claim or a formula.

markdown-it splits rows on `|` before any inline rule runs, so it is shown a copy of the page with those masked.
"""

import re
from collections.abc import Callable, Iterator

from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.formats.markdown import tex
from lessonbake.read.formats.markdown.claims import CLAIM_TEST

_MASK = "\ufdd0"  # a non-character, which no text holds
_PIPE = re.compile(r"(?<!\\)\|")
_MIGHT_HOLD_PIPE = re.compile(rf"(?<!\\)\{{\{{|{CLAIM_TEST.pattern}", re.IGNORECASE | re.VERBOSE)
_UNDER_HEADER = re.compile(r"[\s>|:]*+-[-\s|:]*+")
_MONEY = re.compile(r"\$(?:[)\]]|[\d.,]* \|)")
_BEFORE_CELLS = re.compile(r"^(?:[\s>]|(?:[-+*]|\d+[.)])\s)*+\|?")


def table_with_pipes(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if "|" not in state.src[state.bMarks[start] : state.eMarks[start]]:
        return False
    source, count = state.src, len(state.tokens)
    if "masked_source" not in state.env:
        state.env["masked_source"] = "\n".join(_masked(source.split("\n")))
    state.src = state.env["masked_source"]
    is_table = table(state, start, end, silent)
    if is_table and not silent:
        _check_rows(state, state.tokens[count:])
    state.src = source
    for token in state.tokens[count:]:
        token.content = token.content.replace(_MASK, "|")
    return is_table


def end_of_cell(text: str, start: int, end: int) -> int:
    """Before the `|` that ends that much of a row, if one does."""
    bar = text.rfind("|", start, end)
    return bar if bar >= 0 and _PIPE.match(text, bar) and not text[bar + 1 : end].strip() else end


def _check_rows(state: StateBlock, tokens: list[Token]) -> None:
    width = sum(token.type == "th_open" for token in tokens)
    for line in (token.map[0] for token in tokens if token.type == "tr_open" and token.map):
        row = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()
        if error := _fault(_PIPE.split(row.removeprefix("|")), width):
            token = state.push("problem", "", 0)
            token.map, token.meta = [line, line + 1], {"piece": error}


def _fault(cells: list[str], width: int) -> ProblemError | None:
    if "".join(cells[width:]).strip():  # markdown-it drops them, and with them any quote or claim
        advice = "Add a column to the header; or, for a `|` in a cell's text or code, write `\\|`."
        return ProblemError("this row has more cells than the header", advice)
    formulas = (cell[start:end] for cell in cells if "\\|" in cell for start, end in tex.formulas_in(cell))
    if any("\\|" in re.sub(r"\{\{\s.{0,2000}?\s\}\}", "", formula) for formula in formulas):
        advice = "Write `|` for one bar, as in `$|x|$`, or `\\Vert` for two, as in `$\\Vert v \\Vert$`."
        return ProblemError("in a table, `\\|` in a formula could mean one bar or two", advice, "\\|")
    return None


def _masked(lines: list[str]) -> Iterator[str]:
    width = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if "|" in following and _UNDER_HEADER.fullmatch(following):
            width = len(re.findall("-+", following))
        yield _mask_formulas(_mask_quotes(line), width) if "|" in line else line


def _mask_quotes(line: str) -> str:
    pieces, position = [], 0
    while found := _MIGHT_HOLD_PIPE.search(line, position):
        end = found.end()
        if found[0] == "{{":
            window = line[found.start() : found.start() + quotes.MAX_LENGTH].replace("\\|", " |")
            if not isinstance(piece := quotes.quote_or_slip(window, 0), ProblemError):
                end = found.start() + len(piece.source)
        pieces += [line[position : found.start()], _PIPE.sub(_MASK, line[found.start() : end])]
        position = end
    return "".join(pieces) + line[position:]


def _mask_formulas(row: str, width: int) -> str:
    """The dollars of `| Cost ($) | Price ($) |` could be a formula too.

    So a bar is TeX's only if it is spaced unlike the row's own, or if the row would otherwise have too many cells.
    """
    if " | " in row:
        row = _mask_where(row, lambda formula: not re.search(r" \||\| ", formula))
    has_surplus = "".join(_PIPE.split(_BEFORE_CELLS.sub("", row))[width:]).strip()
    return _mask_where(row, lambda formula: not _MONEY.match(formula)) if has_surplus else row


def _mask_where(row: str, is_formula: Callable[[str], bool]) -> str:
    pieces, position = [], 0
    for start, end in tex.formulas_in(row):
        if is_formula(row[start:end]):
            pieces += [row[position:start], _PIPE.sub(_MASK, row[start:end])]
            position = end
    return "".join(pieces) + row[position:]
