"""Where formulas start and end. Dollars follow Pandoc's rules, so that prices stay prices."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from lessonbake.document import nodes as n
from lessonbake.document.code import Quote
from lessonbake.problems import ProblemError
from lessonbake.read import quotes, values
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats.markdown.tokens import take
from lessonbake.read.tex_size import MAX_LENGTH, too_large

_MOST_DOLLARS_INSIDE = 20  # or each of a run of them would search as far as a formula can reach
_MOST_EDGES = 100  # of environments of one name, for the same reason
_PIECE = re.compile(r"\\.|[{}$`]|<!--", re.DOTALL)
_OPENING_OR_CODE = re.compile(r"\\.|\$|(`++).{0,2000}?(?<!`)\1(?!`)|`+")
_LABEL = r"(?:[ \t]*\{\s*\#(?P<label>[^{}]*?)\s*\})?"
_DISPLAY = re.compile(rf"\$\$(?P<tex>(?:\\.|(?!\$\$)[^\\]){{1,{MAX_LENGTH}}}+)\$\${_LABEL}", re.DOTALL)
_NAME = re.compile(_LABEL)
_IN_BACKTICKS = re.compile(rf"\$`(?P<tex>[^`]{{1,{MAX_LENGTH}}}+)`\$(?!\d|\{{\{{)")
_IN_BRACKETS = {
    "\\(": re.compile(rf"\\\((?P<tex>(?:\\[^()]|[^\\]){{1,{MAX_LENGTH}}}+)\\\)"),
    "\\[": re.compile(rf"\\\[(?P<tex>(?:\\[^\[\]]|[^\\]){{1,{MAX_LENGTH}}}+)\\\]{_LABEL}"),
}
_ENVIRONMENT = re.compile(
    r"""\\begin\{(?P<name>(?:equation|displaymath|align(?:ed)?(?:at)?|flalign|eqnarray|gather(?:ed)?|multline|split
                           |[dr]?cases|array|[pbBvV]?matrix)\*?)\}""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"\\eqref\{[^{}\n]{1,200}\}")
_QUOTE_OR_ESCAPE = re.compile(r"\{\{\s.{0,2000}?\}\}|\{\{[^{}\\]*\}\}|\\[^a-zA-Z]", re.DOTALL)
_GROUP = re.compile(r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}")
_ONLY_IN_PROSE = re.compile(r"[`$]|://|</|\w\]\((?:#|[\w/.-]+\.md)|\b[A-Z]:\\[A-Za-z]+\\")
_EMPHASIS_OR_NAME = re.compile(r"(?<!\S)_\w[^_]{0,200}_(?!\w)|(?<![\\\w])[A-Za-z]{2,}+(?:_[A-Za-z]{2,}+)+")
_ONLY_IN_TEX = re.compile(r"\\[a-zA-Z]|\S\s?[_^]\s?\S")
_NOTABLE = re.compile(
    r"""\\. | % | <!--
      | \{\{(?= \s                                        # a quote
              | [^{}\\]*:[,.+\d]*(?:[a-z%]+\d?)\}\}       # and what can only have been meant for one
              | [^{}\\]*(?:[\w)\]]\.[A-Za-z_]|\b(?:len|round)\()[^{}\\]*\}\} )""",
    re.DOTALL | re.VERBOSE,
)


class Found(NamedTuple):
    end: int  # of all of it
    tex: str
    tex_end: int
    is_display: bool
    label: str | None = None


def formula_at(text: str, start: int, limit: int) -> Found | None:
    opening = text[start : start + 2]
    if opening == "$$":
        return _found(_DISPLAY.match(text, start, limit), True)
    if opening == "$`":
        return _found(_IN_BACKTICKS.match(text, start, limit), False)
    if opening in _IN_BRACKETS:  # which are also how Markdown escapes a bracket
        found = _found(_IN_BRACKETS[opening].match(text, start, limit), opening == "\\[")
        return found if found and is_plainly_tex(found.tex) else None
    reach = min(limit, start + MAX_LENGTH)
    if opening[0] == "$":
        end = _closing_dollar(text, start, reach)
        return None if end is None else Found(end + 1, text[start + 1 : end], end, False)
    if (begin := _ENVIRONMENT.match(text, start, limit)) and (end := _end_of(begin, reach)):
        name = _NAME.match(text, end, limit)
        return name and Found(name.end(), text[start:end], end, True, name["label"])
    if reference := _REFERENCE.match(text, start, limit):
        return Found(reference.end(), reference[0], reference.end(), False)
    return None


def is_plainly_tex(text: str) -> bool:
    """Whether it has a command, a power or a subscript. `_emphasis_`, `a_name` and a quote have none."""
    text = _QUOTE_OR_ESCAPE.sub("0", text)
    is_prose = _ONLY_IN_PROSE.search(_GROUP.sub("0", text))
    return not is_prose and bool(_ONLY_IN_TEX.search(_EMPHASIS_OR_NAME.sub("0", text)))


def _found(match: re.Match[str] | None, is_display: bool) -> Found | None:
    return match and Found(match.end(), match["tex"], match.end("tex"), is_display, match.groupdict().get("label"))


def _end_of(begin: re.Match[str], limit: int) -> int | None:
    depth, edges = 0, re.compile(rf"\\(begin|end)\{{{re.escape(begin['name'])}\}}")
    for edge in itertools.islice(edges.finditer(begin.string, begin.start(), limit), _MOST_EDGES):
        depth += 1 if edge[1] == "begin" else -1
        if not depth:
            return edge.end()
    return None


def inline_tex(state: StateInline, silent: bool) -> bool:
    text, start = state.src, state.pos
    if text[start] not in "$\\":
        return False
    if found := formula_at(text, start, state.posMax):
        return take(state, silent, found.end - start, "tex", found=found)
    begin = _ENVIRONMENT.match(text, start, state.posMax)
    if not (opening := begin[0] if begin else "$$" * text.startswith("$$", start)):
        return False
    if start and text[start - 1] != "\n":
        return take(state, silent, len(opening), "text")
    advice = f"End it with `{opening.replace('begin', 'end')}`, and leave no blank line in it."
    error = ProblemError("this formula is never closed", advice, opening)
    return take(state, silent, len(opening), "problem", piece=error)


def formulas_in(line: str) -> Iterator[tuple[int, int]]:
    """Where each would start and end, for a rule that must know before the inline ones have run."""
    position = 0
    while opening := _OPENING_OR_CODE.search(line, position):
        start, position = opening.span()
        if opening[0][0] != "`" and (found := formula_at(line, start, len(line))):
            yield start, (position := found.end)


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
    """A display on lines of its own, where a line that starts with `-` or `=` is still TeX."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith(("$$", "\\[", "\\begin"), first) or state.is_code_block(start):
        return False
    if state.src[first] != "$" and not formula_at(state.src, first, len(state.src)):
        return False
    begin = _ENVIRONMENT.match(state.src, first)
    closing = f"\\end{{{begin['name']}}}" if begin else "$$" if state.src[first] == "$" else "\\]"
    text, found = "", None
    for line in range(start, end):
        typed = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
        is_outside = not begin if state.isEmpty(line) else state.sCount[line] < state.blkIndent
        if is_outside or (begin and typed.startswith(("```", ":::"))) or len(text) > MAX_LENGTH:
            return False
        text += typed + "\n"
        if closing in typed[2 * (line == start) :] and ((found := formula_at(text, 0, len(text))) or not begin):
            break
    if not found or text[found.end :].strip():
        return False
    if silent:  # which asks whether it ends the paragraph above
        return text[0] == "$" or not _is_in_a_formula(state.src, state.bMarks[state.line], first)
    token = state.push("tex", "", 0)
    token.map, token.meta = [start, line + 1], {"found": found, "after": text[found.tex_end :].rstrip()}
    state.line = line + 1
    return True


def _is_in_a_formula(text: str, paragraph: int, offset: int) -> bool:
    """Whether one that began on an earlier line reaches here. Far into a paragraph, the inline rule is left to say."""
    if offset - paragraph > 2 * MAX_LENGTH:
        return True
    spans = formulas_in(text[paragraph : offset + MAX_LENGTH].partition("\n\n")[0])
    return next((start < offset - paragraph for start, end in spans if end > offset - paragraph), False)


def as_formula(found: Found, excerpt: Excerpt, start: int) -> n.Formula:
    """It was found at that offset of the excerpt."""
    source = excerpt.part(found.tex, start, found.tex_end)
    return read_formula(excerpt.span(start, found.end), source, found.is_display, found.label)


def read_formula(span: n.Span, source: Excerpt, is_display: bool, label: str | None = None) -> n.Formula:
    try:
        if label is not None:
            values.label(label)
    except ProblemError as error:
        source.report(
            ProblemError(f"this equation's name {error.message}", error.advice, label or ""), len(source.text)
        )
    return n.Formula(span, quotes.as_nodes(source, split(source.text)), is_display, label)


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
