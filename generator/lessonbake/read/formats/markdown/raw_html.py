"""HTML that an author typed: drop its comments, and find its quotes, links and anchors."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lessonbake.document.nodes import Formula, HtmlTag, Link, Quoted, RawHtml, Words
from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats.markdown import tex
from lessonbake.read.formats.markdown.fences import report_blocks_in

_RAW_ELEMENTS = ("script", "style")
_CODE_ELEMENTS = ("code", "kbd", "pre", "samp", *_RAW_ELEMENTS)
_ADDRESS_ATTRIBUTES = ("href", "src", "poster", "data", "srcset")

_MARKUP = re.compile(r"<!--|<(?P<closes>/?)(?P<tag>!?[a-zA-Z][^\s/<>]*)")
_TAG_END = re.compile(r"[\s/]*>|")
_COMMENT = re.compile(r"<!--(?:-?>|.*?--!?>)", re.DOTALL)
_QUOTE = r"\{\{[^{}]{0,2000}\}\}"
_ATTRIBUTE = re.compile(
    rf"""[\s/]*(?P<name>[^\s/<>=]+)
         (?:\s*=\s*(?:"(?P<double>(?:{_QUOTE}|[^"])*+)"|'(?P<single>(?:{_QUOTE}|[^'])*+)'|(?P<bare>(?:{_QUOTE}|[^\s>])++)))?
    """,
    re.VERBOSE,
)
_IN_SRCSET = re.compile(r"(?![\s,])(\S*[^\s,])[^,]*")  # an address, and then its size
_HOLD_NO_FORMULA = ("svg", "math", "textarea", "select", "title")
_BEFORE_FORMULA = re.compile(r"<!--|</?[a-zA-Z]|\{\{|(?P<opens>(?<![\w$])\$|\\[^{<])")
_PLAINLY_A_TAG = re.compile(r"""<!--|</[a-zA-Z]|<[a-zA-Z][\w-]*\s*(?:/?>|\s[\w-]+\s*=\s*["'])""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|nbsp|quot|#\w+);")
_NOT_MARKDOWN = re.compile(r"\]\s*\{\s*(?:check|\.fixed)|^[ \t]*:{3,}[ \t]*[a-zA-Z]+", re.MULTILINE)


class HtmlReader:
    """Reads HTML that stands alone, or the tags of one paragraph in turn."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt, self._text = excerpt, excerpt.text
        self._position = self._end = 0
        self.code_depth = 0

    def with_formulas(self) -> Iterator[RawHtml | Quoted | HtmlTag | Formula]:
        """All of HTML that stands alone. Outside a table, a formula counts only if it could be nothing else."""
        text, is_in_table, left_alone = self._text, False, 0
        self._end = len(text)
        searched = 0
        while found := _BEFORE_FORMULA.search(text, max(searched, self._position)):
            start, searched = found.span()
            if not found["opens"]:
                for node in self.read(self._position, len(text), past=start):
                    if isinstance(node, HtmlTag):
                        is_in_table = node.name != "table" and (is_in_table or node.name in ("td", "th", "caption"))
                        left_alone += (node.name in _HOLD_NO_FORMULA) * (-1 if node.is_closing else 1)
                    yield node
            elif not self.code_depth and left_alone <= 0 and (formula := self._formula_at(start, is_in_table)):
                yield from self._words(start)
                yield _without_entities(tex.as_formula(formula, self._excerpt, start))
                self._position = formula.end
        yield from self.read(self._position, len(text))

    def _formula_at(self, start: int, is_in_table: bool) -> tex.Found | None:
        found = tex.formula_at(self._text, start, len(self._text))
        if not found or _PLAINLY_A_TAG.search(found.tex):
            return None
        return found if (re.search(r"[\w\\]", found.tex) if is_in_table else tex.is_plainly_tex(found.tex)) else None

    def read(self, start: int, end: int, past: int | None = None) -> Iterator[RawHtml | Quoted | HtmlTag]:
        """With `past`, only as far as the end of the tag, comment or quote at that offset."""
        text, self._position, self._end = self._text, start, end
        found = _MARKUP.search(text, start, end)
        while self._position < (end if past is None else past + 1):
            if found and found.start() < self._position:
                found = _MARKUP.search(text, self._position, end)
            stop = found.start() if found else end
            quote = -1 if self.code_depth else text.find("{{", self._position, stop)
            if quote >= 0:  # first, since a `<` inside a quote opens no tag
                yield from self._words_and_quote(quote)
                continue
            yield from self._words(stop)
            if found and found["tag"]:
                yield from self._tag(found)
            elif found:
                if not (comment := _COMMENT.match(text, stop, end)):
                    self._excerpt.report(unclosed_comment(), stop)
                self._position = comment.end() if comment else end

    def _raw(self, end: int, after: str = "") -> Iterator[RawHtml]:
        start, self._position = self._position, end
        if markup := self._text[start:end] + after:
            yield RawHtml(self._excerpt.span(start, end), markup)

    def _words(self, end: int) -> Iterator[RawHtml]:
        """Text between tags, where Markdown that was typed by mistake would show."""
        if not self.code_depth:
            advice = "Leave a blank line between the HTML above and the fence."
            message = "Markdown takes this block for part of the HTML around it"
            report_blocks_in(self._excerpt, message, advice, self._position, end)
            for stray in _NOT_MARKDOWN.finditer(self._text, self._position, end):
                advice = "Leave a blank line between the HTML and the Markdown."
                error = ProblemError("Markdown takes this for part of the HTML around it", advice, stray[0].strip())
                self._excerpt.report(error, stray.start())
        return self._raw(end)

    def _words_and_quote(self, start: int) -> Iterator[RawHtml | Quoted]:
        is_escaped = start > self._position and self._text[start - 1] == "\\"
        yield from self._words(start - is_escaped)
        piece = "{{" if is_escaped else quotes.quote_or_slip(self._text, start, self._end)
        yield from map(_as_html, quotes.as_nodes(self._excerpt, [(start, piece)]))
        self._position = start + (2 if isinstance(piece, str) else quotes.length(piece))

    def _tag(self, opening: re.Match[str]) -> Iterator[HtmlTag | RawHtml]:
        name, is_closing, anchors = opening["tag"].lower(), bool(opening["closes"]), list[Words]()
        children: list[RawHtml | Quoted | Link] = [*self._raw(opening.end())]
        while attribute := _ATTRIBUTE.match(self._text, self._position, self._end):
            children += self._attribute(name, attribute, anchors)
        ending = _TAG_END.match(self._text, self._position, self._end)
        children += self._raw(ending.end()) if ending else ()
        span = self._excerpt.span(opening.start(), self._position)
        yield HtmlTag(span, tuple(children), name, is_closing, tuple(anchors))
        if name in _CODE_ELEMENTS:
            self.code_depth = max(0, self.code_depth + (-1 if is_closing else 1))
        if name in _RAW_ELEMENTS and not is_closing:
            closing = re.compile(f"</{name}", re.IGNORECASE).search(self._text, self._position, self._end)
            yield from self._raw(closing.start() if closing else self._end)

    def _attribute(self, tag: str, found: re.Match[str], anchors: list[Words]) -> Iterator[RawHtml | Quoted | Link]:
        name, group = found["name"].lower(), found.lastgroup or "name"
        value, (start, end) = found[group], found.span(group)
        is_address = name in _ADDRESS_ATTRIBUTES and (name != "data" or tag == "object")
        mark = ""
        if "{{" in name or ("{{" in value and (is_address or re.match("on|srcdoc$|style$|id$", name))):
            advice = "A quote can stand in the page's text, and in attributes such as `alt` and `title`."
            self._excerpt.report(ProblemError(f"a quote cannot stand in `{found['name']}`", advice, "{{"), start)
        elif group != "name":
            if name == "id" or (name, tag) == ("name", "a"):
                anchors.append(Words(self._excerpt.span(start, end), html.unescape(value)))
            mark = '"' * (group == "bare" and (is_address or "{{" in value))
            yield from self._raw(start, after=mark)
            if name == "srcset":
                for candidate in _IN_SRCSET.finditer(self._text, start, end):
                    yield from self._address(*candidate.span(1))
            elif is_address:
                yield from self._address(start, end)
            elif "{{" in value:
                pieces = ((start + offset, piece) for offset, piece in quotes.split(value))
                yield from map(_as_html, quotes.as_nodes(self._excerpt, pieces))
                self._position = end
        yield from self._raw(found.end(), after=mark)

    def _address(self, start: int, end: int) -> Iterator[RawHtml | Link]:
        yield from self._raw(start)
        address = checked_address(html.unescape(self._text[start:end]).strip(), self._excerpt, start)
        yield Link(self._excerpt.span(start, end), (), (), address)
        self._position = end


def _without_entities(formula: Formula) -> Formula:
    for words in formula.children:
        if isinstance(words, Words):
            words.text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), words.text)
    return formula


def _as_html(node: Words | Quoted) -> RawHtml | Quoted:
    return RawHtml(node.span, node.text) if isinstance(node, Words) else node


def checked_address(address: str, excerpt: Excerpt, offset: int) -> str | None:
    if "{{" not in unquote(address):
        return address
    excerpt.report(ProblemError("a quote cannot stand in a link's address", "Put it in the link's text.", "{{"), offset)
    return None


def unclosed_comment() -> ProblemError:
    return ProblemError(
        "this comment is not closed, so its text would be published",
        "End it with `-->`. A comment with a blank line in it must start its own line, after a blank line.",
        "<!--",
    )
