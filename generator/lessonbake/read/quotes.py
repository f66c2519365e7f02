"""Find where a `{{ quote }}` ends, and take it apart."""

import re
from collections.abc import Iterable, Iterator

from lessonbake.document.code import Quote
from lessonbake.document.nodes import Quoted, Words
from lessonbake.messages.job import Expression
from lessonbake.problems import ProblemError
from lessonbake.read.excerpt import Excerpt
from lessonbake.running.assignments import parse

MAX_LENGTH = 2_000

_PIECE = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|![rsa](?=\s*(?::|}}))|[][(){}:]""", re.DOTALL)
_IN = re.compile(r"\s*in\s")
_ENDING = re.compile(r"(?:!([rsa])\s*)?(?::((?:[^{}]|\{[^{}]*\})*))?\}\}")
_OPENING = re.compile(r"\\\{\{|\{\{")
_LITERAL = "To show the braces themselves, write `\\{{`."


def scan(text: str, start: int, end: int | None = None) -> Quote:
    """The quote whose `{{` is at `start`. Raises ProblemError, whose mark is the text to pass over."""
    window = text[start : min(start + MAX_LENGTH, len(text) if end is None else end)]
    inside, opens = _inside(window, 2)
    for piece in _top_level(window, opens) if "}}" in window else ():
        if ending := _ENDING.match(window, piece.start()):
            expression, source = window[opens : piece.start()].strip(), window[: ending.end()]
            _check(expression, inside, source)
            return Quote(source, Expression(expression, ending[1] or "", (ending[2] or "").strip()), inside)
    if closed := re.match(r"\{\{((?:(?!\{\{).)*?)\}\}", window, re.DOTALL):
        _check(closed[1], None, closed[0])
    raise ProblemError(
        "this quote is never closed", f"End it with `}}}}`, within {MAX_LENGTH:,} characters. {_LITERAL}", "{{"
    )


def claim(test: str, source: str) -> Quote:
    """Raises ProblemError."""
    if braced := re.fullmatch(r"\s*\{\{(.*)\}\}\s*", test, re.DOTALL):
        test = braced[1]
    if len(test) > MAX_LENGTH:
        raise ProblemError(
            f"this claim's test is over {MAX_LENGTH:,} characters long", "Work it out in a `hide` block.", source
        )
    inside, opens = _inside(test, 0)
    _check(test[opens:].strip(), inside, source, is_claim=True)
    return Quote(source, Expression(test[opens:].strip(), is_claim=True), inside)


def split(text: str) -> Iterator[tuple[int, str | Quote | ProblemError]]:
    """Plain text as its words and its quotes, each with its offset."""
    position = 0
    while opening := _OPENING.search(text, position):
        yield position, text[position : opening.start()]
        piece = "{{" if opening[0].startswith("\\") else quote_or_slip(text, opening.start())
        yield opening.end() - 2, piece
        position = opening.end() if isinstance(piece, str) else opening.start() + length(piece)
    yield position, text[position:]


def as_nodes(excerpt: Excerpt, pieces: Iterable[tuple[int, str | Quote | ProblemError]]) -> tuple[Words | Quoted, ...]:
    """A problem is reported, and leaves a stand-in so that the rest can still be checked."""
    nodes: list[Words | Quoted] = []
    for offset, piece in pieces:
        if isinstance(piece, ProblemError):
            excerpt.report(piece, offset)
            nodes.append(Words(excerpt.span(offset, offset), "0"))
        elif isinstance(piece, Quote):
            nodes.append(Quoted(excerpt.span(offset, offset + len(piece.source)), piece))
        elif piece:
            nodes.append(Words(excerpt.span(offset, offset + len(piece)), piece))
    return tuple(nodes)


def in_plain_text(excerpt: Excerpt) -> tuple[Words | Quoted, ...]:
    """Text that has no markup, but may hold quotes."""
    if stray := re.search(r"\]\{\s*check\s*=", excerpt.text):
        excerpt.report(ProblemError("a claim cannot stand here", "Make it in the page's text.", stray[0]))
    return as_nodes(excerpt, split(excerpt.text))


def quote_or_slip(text: str, start: int, end: int | None = None) -> Quote | ProblemError:
    try:
        return scan(text, start, end)
    except ProblemError as error:
        return error


def length(piece: Quote | ProblemError) -> int:
    return len(piece.mark if isinstance(piece, ProblemError) else piece.source)


def _top_level(text: str, start: int) -> Iterator[re.Match[str]]:
    """The colons, conversions and closing brackets that are in no string and no bracket."""
    depth = 0
    for piece in _PIECE.finditer(text, start):
        if piece[0] in "([{":
            depth += 1
        elif depth and piece[0] in ")]}":
            depth -= 1
        elif not depth and piece[0][0] not in "'\"":
            yield piece


def _inside(text: str, start: int) -> tuple[str | None, int]:
    """The program after `in`, if any, and where the expression starts."""
    if (prefix := _IN.match(text, start)) and (colon := next(_top_level(text, prefix.end()), None)) and colon[0] == ":":
        return text[prefix.end() : colon.start()].strip(), colon.end()
    return None, start


def _check(expression: str, inside: str | None, source: str, is_claim: bool = False) -> None:
    what = "claim's test" if is_claim else "quote"
    for part in [expression] if inside is None else [inside, expression]:
        if not part.strip():
            raise ProblemError(f"this {what} is empty", "Put a Python expression in it.", source)
        try:
            if any(piece[0] in ")]}" for piece in _top_level(part, 0)):
                raise SyntaxError("it closes a bracket that it never opened")
            parse(f"({part}\n)")
        except (SyntaxError, ValueError) as error:
            reason = re.sub(r"\. (Perhaps|Maybe|Is this) .*| \(detected at .*| on line \d+", "", str(error.args[0]))
            raise ProblemError(
                f"this {what} is not a Python expression: {reason}", _advice(part, is_claim), source
            ) from None


def _advice(expression: str, is_claim: bool) -> str:
    if "\xa0" in expression:
        return "It has a no-break space in it. Retype it with plain spaces."
    if re.search("[“”‘’]", expression):
        return "Use straight quote marks."
    if _IN.match(expression):
        return "Put a colon after the program's name: `in first: error`."
    if is_claim:
        return "Write a comparison, as in `a < b` or `a == b`."
    return f"Write `{{{{ error }}}}` or `{{{{ error:.1f }}}}`. {_LITERAL}"
