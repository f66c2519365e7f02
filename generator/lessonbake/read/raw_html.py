"""HTML that an author typed: drop its comments, and find its quotes, links and anchors."""

import html
import re
from collections.abc import Generator, Iterator

from msgspec import Struct

from lessonbake.problems import Slip
from lessonbake.read import quotes
from lessonbake.read.quotes import TypedQuote

_RAW_ELEMENTS = ("script", "style")
_CODE_ELEMENTS = ("code", "kbd", "pre", "samp", *_RAW_ELEMENTS)
_ADDRESS_ATTRIBUTES = ("href", "src", "poster", "data", "srcset")

_MARKUP = re.compile(r"<!--|<(?P<closes>/?)(?P<tag>[a-zA-Z][^\s/<>]*)")
_COMMENT = re.compile(r"<!--(?:-?>|.*?--!?>)", re.DOTALL)
_QUOTE = r"\{\{[^{}]{0,2000}\}\}"
_ATTRIBUTE = re.compile(
    rf"""[\s/]*(?P<name>[^\s/<>=]+)
         (?:\s*=\s*(?:"(?P<double>(?:{_QUOTE}|[^"])*+)"|'(?P<single>(?:{_QUOTE}|[^'])*+)'|(?P<bare>(?:{_QUOTE}|[^\s>])++)))?
    """,
    re.VERBOSE,
)
_NOT_MARKDOWN = re.compile(r"\]\s*\{\s*(?:check|\.fixed)|^[ \t]*:{3,}[ \t]*[a-zA-Z]+", re.MULTILINE)


class Address(Struct, frozen=True):
    text: str


class Anchor(Struct, frozen=True):
    name: str


class Prose(Struct, frozen=True):
    """Text between tags, outside code, where Markdown typed by mistake would show."""

    text: str


Piece = str | Prose | TypedQuote | Address | Anchor | Slip
_Reading = Generator[tuple[int, Piece], None, int]  # returns where it stopped


class HtmlReader:
    """Reads one HTML block, or the tags of one paragraph in turn."""

    def __init__(self) -> None:
        self._code_depth = 0

    @property
    def is_in_code(self) -> bool:
        return self._code_depth > 0

    def read(self, markup: str) -> Iterator[tuple[int, Piece]]:
        """Each piece with its offset. Strings, quotes and addresses make up the markup again; the rest are findings."""
        position, found = 0, _MARKUP.search(markup)
        while position < len(markup):
            if found and found.start() < position:
                found = _MARKUP.search(markup, position)
            start = found.start() if found else len(markup)
            quote = -1 if self.is_in_code else markup.find("{{", position, start)
            if quote >= 0:  # first, since a `<` inside a quote opens no tag
                position = yield from self._text_and_quote(markup, position, quote)
                continue
            yield from self._text(markup, position, start)
            if not found:
                return
            position = yield from (self._tag(markup, found) if found["tag"] else _comment(markup, start))

    def _text(self, markup: str, start: int, end: int) -> Iterator[tuple[int, Piece]]:
        yield start, markup[start:end]
        if not self.is_in_code:
            yield start, Prose(markup[start:end])
            for stray in _NOT_MARKDOWN.finditer(markup, start, end):
                advice = "Leave a blank line between the HTML and the Markdown."
                yield (
                    stray.start(),
                    Slip("Markdown takes this for part of the HTML around it", advice, stray[0].strip()),
                )

    def _text_and_quote(self, markup: str, start: int, quote: int) -> _Reading:
        is_escaped = quote > start and markup[quote - 1] == "\\"
        yield from self._text(markup, start, quote - is_escaped)
        piece = "{{" if is_escaped else quotes.quote_or_slip(markup, quote)
        yield quote, piece
        return quote + (2 if isinstance(piece, str) else quotes.length(piece))

    def _tag(self, markup: str, opening: re.Match[str]) -> _Reading:
        tag, position = opening["tag"].lower(), opening.end()
        yield opening.start(), opening[0]
        while attribute := _ATTRIBUTE.match(markup, position):
            yield from _attribute(tag, attribute)
            position = attribute.end()
        if tag in _CODE_ELEMENTS:
            self._code_depth = max(0, self._code_depth + (-1 if opening["closes"] else 1))
        if tag in _RAW_ELEMENTS and not opening["closes"]:
            closing = re.compile(f"</{tag}", re.IGNORECASE).search(markup, position)
            end = closing.start() if closing else len(markup)
            yield position, markup[position:end]
            return end
        return position


def _comment(markup: str, start: int) -> _Reading:
    if comment := _COMMENT.match(markup, start):
        return comment.end()
    yield start, unclosed_comment()
    return len(markup)


def unclosed_comment() -> Slip:
    return Slip(
        "this comment is not closed, so its text would be published",
        "End it with `-->`. A comment with a blank line in it must start its own line, after a blank line.",
        "<!--",
    )


def _attribute(tag: str, attribute: re.Match[str]) -> Iterator[tuple[int, Piece]]:
    name, group = attribute["name"].lower(), attribute.lastgroup or "name"
    value, start = attribute[group], attribute.start(group)
    is_address = name in _ADDRESS_ATTRIBUTES and (name != "data" or tag == "object")
    if "{{" in attribute["name"] or ("{{" in value and (is_address or re.match("on|srcdoc$|style$|id$", name))):
        advice = "A quote can stand in the page's text, and in attributes such as `alt` and `title`."
        yield start, Slip(f"a quote cannot stand in `{attribute['name']}`", advice, "{{")
        return
    if group == "name":
        yield attribute.start(), attribute[0]
        return
    if name == "id" or (name, tag) == ("name", "a"):
        yield start, Anchor(html.unescape(value))
    added_mark = '"' if group == "bare" and (is_address or "{{" in value) else ""
    yield attribute.start(), attribute.string[attribute.start() : start] + added_mark
    if name == "srcset":
        for part in re.finditer(r"([\s,]*)(\S*[^\s,])([^,]*)", re.sub(r"(?<![\s,])[\s,]+$", "", value)):
            yield from ((start, part[1]), (start, Address(html.unescape(part[2]))), (start, part[3]))
    elif is_address:
        yield start, Address(html.unescape(value).strip())
    else:
        yield from ((start + offset, piece) for offset, piece in quotes.split(value))
    yield attribute.end(group), added_mark + attribute.string[attribute.end(group) : attribute.end()]
