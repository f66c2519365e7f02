"""TeX between dollar signs, by Pandoc's rules, so that prices stay prices."""

import re
from collections.abc import Iterator

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from lessonbake.document.code import Quote
from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.formats.markdown.tokens import take
from lessonbake.read.tex_size import MAX_LENGTH, too_large

_MOST_DOLLARS_INSIDE = 20  # or each of a run of them would search as far as a formula can reach
_PIECE = re.compile(r"\\.|[{}$`]|<!--", re.DOTALL)
_DOLLAR_OR_CODE = re.compile(r"\\.|\$|(`++).{0,2000}?(?<!`)\1(?!`)|`+")
_LABEL = r"(?:[ \t]*\{\s*\#(?P<label>[^{}]*?)\s*\})?"
_DISPLAY = re.compile(rf"\$\$(?P<tex>(?:\\.|(?!\$\$)[^\\]){{1,{MAX_LENGTH}}}+)\$\${_LABEL}", re.DOTALL)
_NOTABLE = re.compile(
    r"""\\. | % | <!--
      | \{\{(?= \s                                        # a quote
              | [^{}\\]*:[,.+\d]*(?:[a-z%]+\d?)\}\}       # and what can only have been meant for one
              | [^{}\\]*(?:[\w)\]]\.[A-Za-z_]|\b(?:len|round)\()[^{}\\]*\}\} )""",
    re.DOTALL | re.VERBOSE,
)


def inline_tex(state: StateInline, silent: bool) -> bool:
    text, start = state.src, state.pos
    if text[start] != "$":
        return False
    if text.startswith("$$", start):
        if display := _DISPLAY.match(text, start, state.posMax):
            return take(state, silent, len(display[0]), "tex", tex=display["tex"], display=True, label=display["label"])
        if start == 0 or text[start - 1] == "\n":
            error = ProblemError(
                "this formula is never closed", "End it with `$$`, and leave no blank line in it.", "$$"
            )
            return take(state, silent, 2, "problem", piece=error)
        return take(state, silent, 2, "text")
    end = _closing_dollar(text, start, min(state.posMax, start + MAX_LENGTH))
    if end is None:
        return False
    return take(state, silent, end + 1 - start, "tex", tex=text[start + 1 : end], display=False, label=None)


def formulas_in(line: str) -> Iterator[tuple[int, int]]:
    """Where each would start and end, for a rule that must know before the inline ones have run."""
    position = 0
    while found := _DOLLAR_OR_CODE.search(line, position):
        start, position = found.span()
        if display := _DISPLAY.match(line, start):
            yield start, (position := display.end())
        elif found[0] == "$" and (end := _closing_dollar(line, start, start + MAX_LENGTH)):
            yield start, (position := end + 1)


def _closing_dollar(text: str, start: int, limit: int) -> int | None:
    """No space may follow the opening dollar or precede the closing one, and no digit or quote may follow that."""
    if text[start + 1 : start + 2].isspace():
        return None
    depth, dollars, unbalanced = 0, 0, None
    for piece in _PIECE.finditer(text, start + 1, limit):
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        dollars += piece[0] == "$"
        if piece[0] in ("`", "<!--") or dollars > _MOST_DOLLARS_INSIDE:
            break
        if piece[0] == "$":
            end = piece.start()
            closes = not text[end - 1].isspace() and not re.match(r"\d|\{\{", text[end + 1 : end + 3])
            if depth <= 0:
                return end if closes else None
            if closes and unbalanced is None:  # inside \text{…}, unless that brace turns out never to close
                unbalanced = end
    return unbalanced


def block_tex(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`$$` on lines of its own, where a line that starts with `-` or `=` is still TeX."""
    if state.is_code_block(start) or not state.src.startswith("$$", state.bMarks[start] + state.tShift[start]):
        return False
    text = ""
    for line in range(start, end):
        if state.isEmpty(line) or state.sCount[line] < state.blkIndent or len(text) > MAX_LENGTH:
            return False
        text += state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]] + "\n"
        if "$$" in text[2:]:
            break
    if not (display := _DISPLAY.fullmatch(text.rstrip())):
        return False
    if not silent:
        token = state.push("tex", "", 0)
        token.map = [start, line + 1]
        token.meta = {"tex": display["tex"], "display": True, "label": display["label"]}
        state.line = line + 1
    return True


def split(tex: str) -> Iterator[tuple[int, str | Quote | ProblemError]]:
    """TeX as its own text and its quotes, each with its offset. Only `{{ spaced }}` braces are a quote."""
    if error := too_large(tex):
        yield 0, error
        return
    position = searched = 0
    while found := _NOTABLE.search(tex, searched):
        searched = found.end()
        if piece := _piece(tex, found):
            yield position, tex[position : found.start()]
            yield found.start(), piece
            position = searched = found.start() + quotes.length(piece)
    yield position, tex[position:]


def _piece(tex: str, found: re.Match[str]) -> Quote | ProblemError | None:
    if found[0] == "<!--":
        return ProblemError("an HTML comment in a formula would be published", "Move it out of the formula.", "<!--")
    if found[0] == "%" and ("\n" not in tex or re.match(r"[\d}]", tex[found.start() - 1 : found.start()])):
        return ProblemError("in TeX, `%` hides the rest of the line", "Write `\\%` for a percent sign.", "%")
    if found[0] != "{{":
        return None
    piece = quotes.quote_or_slip(tex, found.start())
    if isinstance(piece, ProblemError) or (piece.source[2].isspace() and piece.source[-3].isspace()):
        return piece
    advice = f"Write `{{{{ {piece.source[2:-2].strip()} }}}}`. For TeX's own braces, put a space between them."
    return ProblemError("in TeX, a quote needs a space inside the braces at each end", advice, piece.source)
