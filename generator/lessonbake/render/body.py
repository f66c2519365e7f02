"""A page's tree as HTML."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import assert_never
from urllib.parse import quote as quote_address

from lessonbake.baking.gather import BakedPage
from lessonbake.document import nodes as n
from lessonbake.document.code import Quote
from lessonbake.document.walk import text_of
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Site
from lessonbake.render.blocks import BlockRenderer
from lessonbake.render.controls import controls_html, part_name
from lessonbake.render.highlight import highlighted
from lessonbake.render.links import Destination, Links
from lessonbake.render.mathml import as_mathml, filled, number_places
from lessonbake.render.outlines import Outlines
from lessonbake.render.tex_converter import BadTex

_HOLD_ONLY_TEXT = ("title", "textarea", "option", "desc", "mi", "mn", "mo", "mtext")


class BodyRenderer:
    def __init__(
        self,
        site: Site,
        page: Page,
        baked: BakedPage,
        outlines: Outlines,
        problems: list[Problem],
        moving: Collection[str] = (),
        links: Links | None = None,
    ) -> None:
        """`moving` names the parts that differ from one setting to another."""
        self._site, self._page, self._baked, self._outlines, self._problems = site, page, baked, outlines, problems
        self.links, self._moving = links or Links(site, outlines, problems, baked.published_files), moving
        if not links:
            self.links.add_listed_files(page)
        self._numbers = {quote: str(number) for number, quote in enumerate(page.quotes)}  # in the page's data
        self.blocks = BlockRenderer(page, baked, self.inline, site.settings.say, problems)
        self.pages_linked: set[str] = set()

    def render(self, nodes: Sequence[n.Standalone]) -> str:
        parts, is_after_text = [], False
        for node in nodes:
            starts_a_line = is_after_text and isinstance(node, (n.List, n.BlockQuote, n.Heading, n.Divider))
            parts.append("\n" * starts_a_line + self._standalone(node))
            is_after_text = _is_tight(node)
        return "".join(parts)

    def _say(self, words: str) -> str:
        return escape(self._site.settings.say(words))

    def _standalone(self, node: n.Standalone) -> str:
        match node:
            case n.Paragraph(is_card=True, children=(n.Link() as link, *about)):
                return self._card(link, about)
            case n.Paragraph():
                return self.inline(node.children) if node.is_tight else f"<p>{self.inline(node.children)}</p>\n"
            case n.Heading():
                return self._heading(node)
            case n.ProgramCode():
                return "".join(map(self.blocks.render, node.places))
            case n.TaskCode():
                return "" if node.task is None else self.blocks.task_code(node.task, node.role)
            case n.PlainCode():
                if node.language is None:
                    return f"<pre><code>{_escaped(node.code)}</code></pre>\n"
                return highlighted(node.code, node.language)
            case n.Formula():
                return self._formula(node, "div")
            case n.Html():
                return self._html(node)
            case n.List():
                return self._list(node)
            case n.BlockQuote(callout=str(kind)):
                opening = f'<div class="markdown-alert markdown-alert-{kind.lower()}">\n'
                title = f'<p class="markdown-alert-title">{self._say(kind)}</p>\n'
                return f"{opening}{title}{self.render(node.children)}</div>\n"
            case n.BlockQuote():
                return f"<blockquote>{_line_before(node.children)}{self.render(node.children)}</blockquote>\n"
            case n.Divider():
                return "<hr>\n"
            case n.ProseTable():
                head = self._row(node.children[0], node.alignments, "th")
                rows = "".join(self._row(row, node.alignments, "td") for row in node.children[1:])
                body = rows and f"<tbody>\n{rows}</tbody>\n"
                return f'<div class="table"><table>\n<thead>\n{head}</thead>\n{body}</table></div>\n'
            case n.Footnotes():
                opening = '<hr class="footnotes-sep">\n<section class="footnotes">\n<ol class="footnotes-list">\n'
                return f"{opening}{''.join(map(self._footnote, node.children))}</ol>\n</section>\n"
            case n.Details():
                kind = "aside hint" if node.kind == "Hint" else "aside"
                title = self.inline(node.title) or self._say(node.kind)
                return f'<details class="{kind}"><summary>{title}</summary>\n{self.render(node.children)}</details>\n'
            case n.Faq():
                questions = self.render(node.children).removeprefix("</details>\n")  # each ends the answer before it
                return f'<div class="faq">\n{questions}</details>\n</div>\n'
            case n.Lessons():
                return f'<div class="lessons">\n{self.render(node.children)}</div>\n'
            case n.Controls():
                return controls_html(node, self._page, self._baked, self.inline, self._site.settings.say)
            case n.TaskSection(task=int(index)):
                name = self._page.task_name(index, self._say("Task"))
                title = f'<p class="task-title"><b>{name}</b> {self.inline(node.title)}</p>\n'
                opening = f'<section class="task" id="{escape(self._page.tasks[index].id)}">\n'
                return f"{opening}{title}{self.render(node.children)}</section>\n"
            case n.TaskSection():
                return self.render(node.children)
        assert_never(node)

    def inline(self, nodes: Sequence[n.Inline]) -> str:
        return "".join(map(self._inline_node, nodes))

    def _inline_node(self, node: n.Inline) -> str:
        match node:
            case n.Words():
                return _escaped(node.text)
            case n.LineBreak():
                return "<br>\n" if node.is_hard else "\n"
            case n.Quoted():
                return self._quote(node.quote)
            case n.Claim():
                kind = f'class="claim" data-q="{self._numbers[node.quote]}"' if node.quote else 'class="fixed"'
                return f"<span {kind}>{self.inline(node.children)}</span>"
            case n.Emphasis():
                return f"<{node.style}>{self.inline(node.children)}</{node.style}>"
            case n.CodeSpan():
                return f"<code>{self.inline(node.children)}</code>"
            case n.Formula():
                return self._formula(node, "span")
            case n.Link():
                destination = self._follow(node)
                words = self.inline(node.children) if node.children else escape(destination.name)
                attributes = self._title(node) + self._part(node, not node.children)
                return f'<a href="{escape(destination.href)}"{attributes}>{words}</a>'
            case n.Image():
                source, alt = self.links.follow(self._page, node).href, self._baked.fill(text_of(node.children))
                return f'<img src="{escape(source)}" alt="{escape(alt)}"{self._title(node)}{self._part(node)}>'
            case n.FootnoteMark():
                name = _mark_name(node.number, node.repeat)
                return f'<sup class="footnote-ref"><a href="#fn{node.number}" id="fnref{name}">[{name}]</a></sup>'
            case n.RawHtml():
                return node.markup
            case n.HtmlTag():
                return self._tag(node)
        assert_never(node)

    def _part(self, node: n.Node, with_contents: bool = False) -> str:
        """The attributes by which the controls find an element, and know whether its contents follow them too."""
        name = part_name(node)
        return f' data-part="{name}"' + " data-whole" * with_contents if name in self._moving else ""

    def _quote(self, quote: Quote, tag: str = "span") -> str:
        return f'<{tag} class="quote" data-q="{self._numbers[quote]}">{escape(self._baked.value(quote))}</{tag}>'

    def _html(self, html: n.Html) -> str:
        """Each tag is written last, once the quotes in its element are known."""
        parts: list[str] = []
        tags: list[tuple[int, n.HtmlTag, list[n.Quoted]]] = []
        holds_only_text = is_in_svg = False
        for node in html.children:
            if isinstance(node, n.HtmlTag):
                tags.append((len(parts), node, []))
                holds_only_text = not node.is_closing and node.name in _HOLD_ONLY_TEXT
                is_in_svg = not node.is_closing if node.name == "svg" else is_in_svg
                parts.append("")
            elif isinstance(node, n.RawHtml):
                parts.append(node.markup)
            elif isinstance(node, n.Formula):
                parts.append(self._formula(node, "span"))
            elif holds_only_text:
                tags[-1][2].append(node)
                parts.append(escape(self._baked.value(node.quote)))
            else:
                parts.append(self._quote(node.quote, "tspan" if is_in_svg else "span"))
        for position, tag, inside in tags:
            parts[position] = self._tag(tag, inside)
        return "".join(parts)

    def _tag(self, tag: n.HtmlTag, inside: Sequence[n.Quoted] = ()) -> str:
        """A quote that cannot have an element of its own is noted on the tag, which an edited run then marks."""
        name, *rest = (as_markup(node, self._baked, lambda link: self._follow(link).href) for node in tag.children)
        numbers = " ".join(self._numbers[each.quote] for each in (*tag.children, *inside) if isinstance(each, n.Quoted))
        return name + (numbers and f' data-q="{numbers}" data-stays') + self._part(tag, bool(inside)) + "".join(rest)

    def _heading(self, node: n.Heading) -> str:
        opening = f'<h{node.level} id="{_escaped(node.anchor)}">{self.inline(node.children)}'
        if node.is_question:
            return f"</details>\n<details><summary>{opening}</h{node.level}></summary>\n"
        address, label = escape(quote_address(node.anchor)), self._say("Link to this section")
        anchor = f'<a class="anchor" href="#{address}" aria-label="{label}"></a>' * (node.level > 1)
        return f"{opening}{anchor}</h{node.level}>\n"

    def _list(self, node: n.List) -> str:
        tag = "ul" if node.first_number is None else "ol"
        start = "" if node.first_number in (None, 1) else f' start="{node.first_number}"'
        kind = ' class="contains-task-list"' * any(item.is_checked is not None for item in node.children)
        return f"<{tag}{start}{kind}>\n{''.join(map(self._item, node.children))}</{tag}>\n"

    def _item(self, item: n.ListItem) -> str:
        if item.is_checked is None:
            return f"<li>{_line_before(item.children)}{self.render(item.children)}</li>\n"
        box = f'<input aria-label="{self._say("Done")}" class="task-list-item-checkbox" disabled="" type="checkbox"'
        box += ' checked=""> ' if item.is_checked else "> "
        return f'<li class="task-list-item">{_line_before(item.children)}{box}{self.render(item.children)}</li>\n'

    def _row(self, row: n.TableRow, alignments: Sequence[str], tag: str) -> str:
        cells = []
        for cell, alignment in zip(row.children, alignments, strict=True):
            style = alignment and f' style="text-align:{alignment}"'
            is_corner = tag == "th" and cell.span.start == cell.span.end  # which heads nothing
            cells.append("<td></td>\n" if is_corner else f"<{tag}{style}>{self.inline(cell.children)}</{tag}>\n")
        return f"<tr>\n{''.join(cells)}</tr>\n"

    def _footnote(self, note: n.Footnote) -> str:
        names = (_mark_name(note.number, repeat) for repeat in range(note.marks))
        back = "".join(f' <a href="#fnref{name}" class="footnote-backref">\u21a9\ufe0e</a>' for name in names)
        ending = "</p>\n" if note.children and isinstance(note.children[-1], n.Paragraph) else ""
        html = self.render(note.children).removesuffix(ending)
        return f'<li id="fn{note.number}" class="footnote-item">{html}{back}{ending}</li>\n'

    def _follow(self, link: n.Link) -> Destination:
        destination = self.links.follow(self._page, link)
        if destination.page:
            self.pages_linked.add(destination.page)
        return destination

    def _title(self, node: n.Link | n.Image) -> str:
        title = escape(self._baked.fill(text_of(node.title)))
        return title and f' title="{title}"'

    def _card(self, link: n.Link, after: Sequence[n.Inline]) -> str:
        destination = self._follow(link)
        page = destination.page
        lesson = self._site.lessons.get(page) if page else None
        title = self.inline(link.children) or escape(self._outlines.look(page).title if page else destination.name)
        about = self.inline(after).lstrip(" \n:,-–—")
        if page and not about:
            about = escape(self._outlines.look(page).description)
        number = f'<span class="lesson-number">{escape(lesson.number)}</span> ' if lesson else ""
        course = ", ".join(filter(None, [lesson.unit, lesson.course])) if lesson else ""
        return (
            f'<a class="card-title" href="{escape(destination.href)}">{number}{title}</a>'
            + (about and f"\n<p>{about}</p>")
            + (course and f"\n<small>{escape(course)}</small>")
        )

    def _formula(self, node: n.Formula, tag: str) -> str:
        pieces = filled(node, self._baked)
        try:
            math = as_mathml(pieces, node.is_display)
            places = number_places(pieces, node.is_display, math)
        except BadTex as error:
            self._problems.append(error.at(node.span.file, node.span.line + error.lines_in))
            return ""
        math += "".join(f'<span class="label" id="{escape(name)}"></span>' for name in node.anchors)
        if not math:
            return ""
        numbers = " ".join(self._numbers[each.quote] for each in node.children if isinstance(each, n.Quoted))
        data = f'data-q="{numbers}" data-places="{" ".join(map(str, places))}"{self._part(node, True)}'
        if not node.is_display:
            return f'<span class="formula" {data}>{math}</span>' if numbers else math
        anchor = f' id="{escape(node.label)}"' if node.label else ""
        kind = f'class="equation formula" {data}' if numbers else 'class="equation"'
        return f"<{tag} {kind}{anchor}>{math}</{tag}>\n"


def as_markup(node: n.RawHtml | n.Quoted | n.Link, baked: BakedPage, href: Callable[[n.Link], str]) -> str:
    """Some of the HTML that an author typed."""
    if isinstance(node, n.RawHtml):
        return node.markup
    return escape(href(node) if isinstance(node, n.Link) else baked.value(node.quote))


def _escaped(text: str) -> str:
    """As in CommonMark's examples, which leave apostrophes alone."""
    return escape(text, quote=False).replace('"', "&quot;")


def _is_tight(node: n.Standalone) -> bool:
    return isinstance(node, n.Paragraph) and node.is_tight


def _line_before(nodes: Sequence[n.Standalone]) -> str:
    return "\n" if nodes and not _is_tight(nodes[0]) else ""


def _mark_name(number: int, repeat: int) -> str:
    return f"{number}:{repeat}" if repeat else str(number)
