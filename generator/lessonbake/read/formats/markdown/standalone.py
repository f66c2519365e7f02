"""A page of Markdown as nodes."""

from collections.abc import Iterator
from typing import Any

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from lessonbake.document import nodes as n
from lessonbake.document.code import BlockOptions
from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats.markdown import containers, fences, strays, tables
from lessonbake.read.formats.markdown.inline import read_inline
from lessonbake.read.formats.markdown.parser import lesson_markdown
from lessonbake.read.formats.markdown.raw_html import HtmlReader
from lessonbake.read.formats.markdown.tex import read_formula
from lessonbake.read.options import read_info, task_role, value_at, wrong_answers_options
from lessonbake.read.settings import PageSettings, SiteSettings, read_front_matter


def read_markdown(whole: Excerpt, site: SiteSettings) -> tuple[PageSettings, tuple[n.Standalone, ...]]:
    settings, body = read_front_matter(whole.file, whole.text, site, whole.problems)
    return settings, _Reader(whole).read(body)


class _Reader:
    def __init__(self, whole: Excerpt) -> None:
        self._whole, self._env, self._tokens = whole, dict[str, Any](), iter(list[Token]())
        self._closing = Token("", "", -1)  # the last that was read
        self._has_lost_container = False

    def read(self, body: str) -> tuple[n.Standalone, ...]:
        """`body` has blank lines in place of the front matter."""
        tokens, most = lesson_markdown().parse(body, self._env), n.MAX_NESTING
        if deep := next((token for token in tokens if token.level + token.nesting >= most and token.map), None):
            message = f"lists and block quotes are nested too deeply here; the limit is {most // 2 - 1} lists"
            self._report(ProblemError(message, "Flatten them."), deep)  # markdown-it has dropped what lies deeper
        used = list(self._env.get("footnotes", {}).get("list", {}).values())
        text, written = self._apart_from_footnotes(tokens, {note["label"] for note in used})
        self._tokens = iter(text)
        nodes, notes = self._until_closed(), []
        for number, note in enumerate(used, 1):
            self._tokens = iter(written[note["label"]])
            notes.append(n.Footnote(self._span(next(self._tokens)), self._until_closed(), number, note["count"]))
        return (*nodes, n.Footnotes(self._whole.span(), tuple(notes))) if notes else nodes

    def _apart_from_footnotes(self, tokens: list[Token], used: set[str]) -> tuple[list[Token], dict[str, list[Token]]]:
        unclosed, written, first_lines = [list[Token]()], dict[str, list[Token]](), dict[str, int]()
        for token in tokens:
            if token.type == "footnote_reference_open":
                label, line = token.meta["label"], self._span(token).line
                written[label], name = [], f"[^{label}]"
                unclosed.append(written[label])
                if first_lines.setdefault(label, line) != line:
                    message = f"footnote `{name}` is already written on line {first_lines[label]}"
                    self._report(ProblemError(message, "Give one of them another name."), token)
                elif label not in used:
                    message = f"nothing refers to footnote `{name}`, so it is left out"
                    self._report(
                        ProblemError(message, f"Put `{name}` in the text, or remove it."), token, is_warning=True
                    )
            unclosed[-1].append(token)
            if token.type == "footnote_reference_close":
                unclosed.pop()
        return unclosed[0], written

    def _bounds(self, token: Token) -> tuple[int, int]:
        return self._whole.lines(*token.map or (0, 0))

    def _span(self, token: Token) -> n.Span:
        return self._whole.span(*self._bounds(token))

    def _excerpt(self, text: str, token: Token) -> Excerpt:
        return self._whole.part(text, *self._bounds(token))

    def _report(self, error: ProblemError, token: Token, is_warning: bool = False) -> None:
        self._whole.report(error, self._bounds(token)[0], is_warning)

    def _inside(self) -> Iterator[Token]:
        """Up to the next token that closes something. Whatever one of them opens must be read before the next."""
        for token in self._tokens:
            if token.nesting < 0:
                self._closing = token
                return
            yield token

    def _until_closed(self, is_block_quote: bool = False) -> tuple[n.Standalone, ...]:
        nodes: list[n.Standalone] = []
        for token in self._inside():
            if node := self._node(token, opens_block_quote=is_block_quote and not nodes):
                nodes.append(node)
        return tuple(nodes)

    def _node(self, token: Token, opens_block_quote: bool) -> n.Standalone | None:
        span, meta = self._span(token), token.meta
        match token.type:
            case "paragraph_open":
                (inline,) = self._inside()
                return self._paragraph(inline, self._excerpt(inline.content, inline), token.hidden, opens_block_quote)
            case "heading_open":
                (inline,) = self._inside()
                anchor = _take_anchor(inline.children or [])
                words = self._paragraph(inline, self._excerpt(inline.content, inline))
                return n.Heading(span, words.children, int(token.tag[1]), anchor)
            case "bullet_list_open" | "ordered_list_open":
                items = tuple(map(self._item, self._inside()))
                return n.List(span, items, int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
            case "blockquote_open":
                return n.BlockQuote(span, self._until_closed(is_block_quote=True), None)
            case "alert_open":
                _, title = self._inside()
                return n.BlockQuote(span, self._until_closed(), title.content)
            case "table_open":
                return self._table(span)
            case "hr":
                return n.Divider(span)
            case "code_block":
                fences.check_indented(self._excerpt(token.content, token))
                return n.PlainCode(span, token.content, None)
            case "fence":
                return self._fence(token, span)
            case "tex":
                start, end = self._bounds(token)
                source = self._whole.part(meta["found"].tex, start, self._whole.text.rindex(meta["after"], start, end))
                return read_formula(span, source, True, meta["found"].label)
            case "html_block":
                pieces = tuple(HtmlReader(self._excerpt(token.content, token)).with_formulas())
                was_only_a_comment = all(isinstance(each, n.RawHtml) and each.markup.isspace() for each in pieces)
                return None if was_only_a_comment else n.Html(span, pieces)
            case "container_open":
                children = self._until_closed()
                span = self._whole.span(span.start, self._bounds(self._closing)[1])
                return containers.as_node(token.info, span, children, self._excerpt(token.content, token), self._words)
            case "problem":
                self._has_lost_container |= bool(token.info)
                self._report(meta["piece"], token)
        return None

    def _item(self, token: Token) -> n.ListItem:
        return n.ListItem(self._span(token), self._until_closed(), token.info + token.markup, token.meta.get("checked"))

    def _paragraph(
        self, inline: Token, excerpt: Excerpt, is_tight: bool = True, opens_block_quote: bool = False
    ) -> n.Paragraph:
        fences.check_prose(excerpt)
        if error := strays.stray_opening(excerpt.text, opens_block_quote):
            excerpt.report(error)
        return n.Paragraph(excerpt.span(), read_inline(inline.children or (), excerpt), is_tight)

    def _words(self, excerpt: Excerpt) -> tuple[n.Inline, ...]:
        """A caption or a title."""
        (inline,) = lesson_markdown().parseInline(excerpt.text, {"references": self._env.get("references", {})})
        return read_inline(inline.children or (), excerpt)

    def _table(self, span: n.Span) -> n.ProseTable:
        rows, alignments = list[n.TableRow](), list[str]()
        for row in (row for _head_or_body in self._inside() for row in self._inside()):
            cells = [(cell, inline) for cell in self._inside() for inline in self._inside()]
            alignments = [str(cell.attrs.get("style", "")).removeprefix("text-align:") for cell, _ in cells]
            (start, end), paragraphs = self._bounds(row), []
            for _, inline in reversed(cells):  # since an excerpt is sought from the end
                end = tables.end_of_cell(self._whole.text, start, end)
                paragraphs.append(self._paragraph(inline, self._whole.part(inline.content, start, end)))
                end = paragraphs[-1].span.start
            rows.append(n.TableRow(self._span(row), tuple(reversed(paragraphs))))
        return n.ProseTable(span, tuple(rows), tuple(alignments))

    def _fence(self, token: Token, span: n.Span) -> n.Standalone:
        (options, errors), role, code = read_info(token.info), task_role(token.info), token.content
        if error := fences.left_open(token, runs=bool(options or role)):
            errors.append(error)
        for error in errors:
            self._report(error, token)
        if options:
            info = self._whole.part(token.info, *self._whole.lines(span.line - 1, span.line))
            alt = quotes.in_plain_text(info.part(options.alt, *value_at(info.text, "alt"))) if options.alt else ()
            caption = options.caption and self._words(info.part(options.caption, *value_at(info.text, "caption")))
            return n.ProgramCode(span, caption or (), alt, fences.block_of(code, span.line, options), bool(errors))
        if role:
            block = fences.block_of(code, span.line, BlockOptions(code="show"))
            says = wrong_answers_options(token.info)[0] if role == "wrong" else ""
            return n.TaskCode(span, role, block, self._has_lost_container, says)
        if token.info.strip() == "math":  # GitHub's other way to write `$$`
            bounds = self._whole.lines(span.line - 1, span.line + fences.count_lines(code))
            return read_formula(span, self._whole.part("\n" + code, *bounds), is_display=True)
        return n.PlainCode(span, code, "".join(unescapeAll(token.info).split()[:1]))


def _take_anchor(words: list[Token]) -> str:
    """The `{#name}` that ends a heading. Anywhere else it is a problem."""
    if not (words and words[-1].type == "problem" and words[-1].meta.get("label")):
        return ""
    anchor: str = words.pop().meta["label"]
    if words and words[-1].type == "text":
        words[-1].content = words[-1].content.rstrip()
    return anchor
