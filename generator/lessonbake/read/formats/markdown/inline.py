"""The tokens of one paragraph, heading, table cell or caption, as nodes."""

import re
from collections.abc import Iterable, Iterator

from markdown_it.token import Token
from msgspec.structs import replace

from lessonbake.document import nodes as n
from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats.markdown import tex
from lessonbake.read.formats.markdown.raw_html import HtmlReader, checked_address

_DEEPEST_EMPHASIS = 16  # markdown-it sets no limit, and more would look no different
_BREAK = re.compile(r".*\n[ \t]*")


def read_inline(tokens: Iterable[Token], excerpt: Excerpt, start: int = 0, depth: int = 0) -> tuple[n.Inline, ...]:
    """`tokens` were parsed from the excerpt's text, from `start` on."""
    reader = _InlineReader(tokens, excerpt, start)
    nodes = reader.until_closed(depth)
    if reader.left_alone is not None and reader.html.code_depth:
        message = "this would be shown as typed, because an HTML tag for code is left open"
        excerpt.report(ProblemError(message, "Close the tag; or, to show it, put it in backticks."), reader.left_alone)
    return nodes


class _InlineReader:
    """markdown-it gives inline tokens no position. But they leave no gaps, so each starts where the last one ended."""

    def __init__(self, tokens: Iterable[Token], excerpt: Excerpt, start: int) -> None:
        self._tokens, self._excerpt, self._position = iter(tokens), excerpt, start
        self.html = HtmlReader(excerpt)
        self.left_alone: int | None = None  # the offset of a quote or formula that is inside HTML's own code

    def until_closed(self, depth: int) -> tuple[n.Inline, ...]:
        nodes: list[n.Inline] = []
        words: list[str] = []
        words_start, flattened = self._position, 0
        for token in self._tokens:
            start, self._position = self._position, self._end_of(token)
            if token.level + token.nesting >= n.MAX_NESTING and token.type in ("claim_open", "link_open", "quote"):
                self._excerpt.report(
                    ProblemError(f"claims are nested more than {n.MAX_NESTING - 1} deep", "Flatten them.")
                )
            if self.html.code_depth and token.type in ("quote", "problem", "tex"):
                token.type, self.left_alone = "text", start
            if token.type in ("text", "text_special"):
                words.append(token.content)
                continue
            if text := "".join(words):
                nodes.append(n.Words(self._excerpt.span(words_start, start), text))
            if depth >= _DEEPEST_EMPHASIS and token.tag in ("em", "strong", "s") and flattened + token.nesting >= 0:
                flattened += token.nesting
            elif token.nesting < 0:
                return tuple(nodes)
            else:
                nodes += self._nodes(token, start, depth + 1)
            words, words_start = [], self._position
        if text := "".join(words):
            nodes.append(n.Words(self._excerpt.span(words_start, self._position), text))
        return tuple(nodes)

    def _end_of(self, token: Token) -> int:
        if "end" in token.meta:
            return int(token.meta["end"])
        if token.tag == "br" and (line_break := _BREAK.match(self._excerpt.text, self._position)):
            return line_break.end()
        if token.type in ("link_open", "claim_open"):
            return self._position + 1
        typed = f"[^{token.meta['label']}]" if token.type == "footnote_ref" else token.markup or token.content
        return self._position + len(typed)

    def _nodes(self, token: Token, start: int, depth: int) -> Iterator[n.Inline]:
        excerpt, meta = self._excerpt, token.meta
        children = self.until_closed(depth) if token.nesting else ()
        end = self._position
        span = excerpt.span(start, end)
        if isinstance(piece := meta.get("piece"), ProblemError):
            excerpt.report(piece, start)
            piece = None
        match token.type:
            case "softbreak" | "hardbreak":
                yield n.LineBreak(span, token.type == "hardbreak")
            case "em_open" | "strong_open" | "s_open":
                yield n.Emphasis(span, children, token.tag)
            case "quote" if piece:
                yield n.Quoted(span, piece)
            case "claim_open":
                yield n.Claim(span, children, piece and replace(piece, words=" ".join(meta["words"].split())))
            case "code_inline":
                yield n.CodeSpan(span, (n.Words(span, token.content),))
            case "quoting_code":
                code = excerpt.part(token.content, start, excerpt.text.rindex("{", start, end))
                yield n.CodeSpan(span, quotes.in_plain_text(code))
            case "tex":
                yield tex.as_formula(meta["found"], excerpt, start)
            case "html_inline":
                yield from self.html.read(start, end)
            case "footnote_ref":
                yield n.FootnoteMark(span, meta["id"] + 1, meta["subId"])
            case "link_open" | "image":
                title = quotes.in_plain_text(excerpt.part(str(token.attrs.get("title", "")), start, end))
                address = checked_address(str(token.attrs.get("href", token.attrs.get("src"))), excerpt, start)
                if token.type == "image":
                    yield n.Image(span, read_inline(token.children or (), excerpt, start + 2, depth), title, address)
                else:
                    yield n.Link(span, children, title, address)
