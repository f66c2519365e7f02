"""A page's tokens as HTML."""

import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import quote as quote_address

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from lessonbake.figures.gather import Figures
from lessonbake.problems import Problem
from lessonbake.read.model import Link, Page, Quote, Site
from lessonbake.read.prose import as_phrase
from lessonbake.read.syntax.parser import lesson_markdown
from lessonbake.render.blocks import BlockRenderer
from lessonbake.render.highlight import highlighted
from lessonbake.render.links import Destination, Links
from lessonbake.render.mathml import BadTex, as_mathml, filled, number_places
from lessonbake.render.outlines import Outlines

_CONTAINERS = {
    "details": ('<details class="aside">', "</details>\n"),
    "faq": ('<div class="faq">\n', "</details>\n</div>\n"),
    "hint": ('<details class="aside hint">', "</details>\n"),
    "task": ("", "</section>\n"),
    "lessons": ('<div class="lessons">\n', "</div>\n"),
}
_HOLDS_ONLY_TEXT = re.compile(r"<(?:title|textarea|option|desc|m[ino]|mtext)", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^\s/<>]*")


class BodyRenderer:
    def __init__(self, site: Site, page: Page, figures: Figures, outlines: Outlines, problems: list[Problem]) -> None:
        self._site, self._page, self._figures, self._outlines, self._problems = site, page, figures, outlines, problems
        self.links = Links(site, outlines, problems, figures.published_files)
        self.links.add_listed_files(page)
        self._say = site.settings.say
        self._numbers = {quote: number for number, quote in enumerate(page.quotes)}
        self.blocks = BlockRenderer(page, self._figures, self.render, self._say, problems)
        self.pages_linked: set[str] = set()

    def render(self, tokens: Sequence[Token]) -> str:
        return "".join(self._token(tokens, index) for index in range(len(tokens)))

    def _token(self, tokens: Sequence[Token], index: int) -> str:
        token = tokens[index]
        meta = token.meta
        match token.type:
            case "inline" if tokens[index - 1].type == "alert_title_open":
                return escape(self._say(token.content))
            case "inline":
                return self.render(token.children or [])
            case "quote":
                return self._quote(meta["quote"])
            case "claim_open" if meta.get("quote"):
                return f'<span class="claim" data-q="{self._numbers[meta["quote"]]}">'
            case "quoting_code":
                pieces = (escape(each) if isinstance(each, str) else self._quote(each) for each in meta["phrase"])
                return f"<code>{''.join(pieces)}</code>"
            case "tex":
                return self._tex(token)
            case "blocks":
                return "".join(self.blocks.render(place) for place in meta["places"])
            case "task_code":
                return self.blocks.task_code(meta["task"], meta["role"]) if "task" in meta else ""
            case "fence":
                return highlighted(token.content, "".join(unescapeAll(token.info).split()[:1]))
            case "html_block" | "html_inline":
                return self._html(meta["pieces"], meta["in_text"])
            case "link_open":
                return self._link(token, is_empty=tokens[index + 1].type == "link_close")
            case "image":
                alt = escape(self._figures.fill(as_phrase(token.children or [])))
                source = self.links.follow(self._page, meta["link"]).href
                return f'<img src="{escape(source)}" alt="{alt}"{self._title(token)}>'
            case "table_open":
                return '<div class="table"><table>\n'
            case "th_open" if not tokens[index + 1].content:  # a corner, which heads nothing
                return "<td>"
            case "th_close" if not tokens[index - 1].content:
                return "</td>\n"
            case "table_close":
                return "</table></div>\n"
            case "container_open":
                return self._container(token)
            case "container_close":
                return _CONTAINERS[token.info][1]
            case "heading_open" if "question" in meta:
                ending = "" if meta["question"] == "first" else "</details>\n"
                return f"{ending}<details><summary>{_standard(tokens, index)}"
            case "heading_close" if "question" in meta:
                return f"</{token.tag}></summary>\n"
            case "heading_close" if token.tag != "h1" and (anchor := tokens[index - 2].attrs.get("id")):
                address, label = escape(quote_address(str(anchor))), escape(self._say("Link to this section"))
                return f'<a class="anchor" href="#{address}" aria-label="{label}"></a></{token.tag}>\n'
            case "lesson_card":
                return self._card(token.children or [])
            case "list_item_open" if "checked" in meta:
                return _standard(tokens, index).replace("<input ", f'<input aria-label="{escape(self._say("Done"))}" ')
        return _standard(tokens, index)

    def _quote(self, quote: Quote | None, tag: str = "span") -> str:
        """Its number is its place in the page's data."""
        value = escape(self._figures.value(quote))
        return f'<{tag} class="quote" data-q="{self._numbers[quote]}">{value}</{tag}>' if quote else value

    def _html(self, pieces: Sequence[str | Quote | Link], in_text: set[int]) -> str:
        """A quote that cannot have an element of its own is noted on its tag, which an edited run then marks."""
        parts: list[str] = []
        tag, is_in_svg, noted = -1, False, defaultdict[int, list[str]](list)
        for index, piece in enumerate(pieces):
            if isinstance(piece, str | Link):
                parts.append(piece if isinstance(piece, str) else escape(self._follow(piece).href))
                if _TAG.fullmatch(parts[-1]):
                    tag, is_in_svg = index, {"<svg": True, "</svg": False}.get(parts[-1].lower(), is_in_svg)
            elif index in in_text and not (tag >= 0 and _HOLDS_ONLY_TEXT.fullmatch(parts[tag])):
                parts.append(self._quote(piece, "tspan" if is_in_svg else "span"))
            else:
                parts.append(escape(self._figures.value(piece)))
                noted[tag].append(str(self._numbers[piece]))
        for tag, numbers in noted.items():
            parts[tag] += f' data-q="{" ".join(numbers)}" data-stays'
        return "".join(parts)

    def _container(self, token: Token) -> str:
        opening, title = _CONTAINERS[token.info][0], self.render(token.children or [])
        if token.info in ("details", "hint"):
            return f"{opening}<summary>{title or escape(self._say(token.info.title()))}</summary>\n"
        if "task" not in token.meta:
            return opening
        name = self._page.task_name(token.meta["task"], self._say("Task"))
        return (
            f'<section class="task" id="{escape(self._page.tasks[token.meta["task"]].id)}">\n'
            f'<p class="task-title"><b>{escape(name)}</b> {title}</p>\n'
        )

    def _follow(self, link: Link | None) -> Destination:
        destination = self.links.follow(self._page, link)
        if destination.page:
            self.pages_linked.add(destination.page)
        return destination

    def _title(self, token: Token) -> str:
        title = escape(self._figures.fill(token.meta["title"]))
        return title and f' title="{title}"'

    def _link(self, token: Token, is_empty: bool) -> str:
        destination = self._follow(token.meta["link"])
        return f'<a href="{escape(destination.href)}"{self._title(token)}>{escape(destination.name) * is_empty}'

    def _card(self, tokens: list[Token]) -> str:
        link, end = (
            tokens[0].meta["link"],
            next(index for index, each in enumerate(tokens) if each.type == "link_close"),
        )
        destination = self._follow(link)
        page = destination.page
        lesson = self._site.lessons.get(page) if page else None
        title = self.render(tokens[1:end]) or escape(self._outlines.look(page).title if page else destination.name)
        about = self.render(tokens[end + 1 :]).lstrip(" \n:,-–—")
        if page and not about:
            about = escape(self._outlines.look(page).description)
        number = f'<span class="lesson-number">{escape(lesson.number)}</span> ' if lesson else ""
        course = ", ".join(filter(None, [lesson.unit, lesson.course])) if lesson else ""
        return (
            f'<a class="card-title" href="{escape(destination.href)}">{number}{title}</a>'
            + (about and f"\n<p>{about}</p>")
            + (course and f"\n<small>{escape(course)}</small>")
        )

    def _tex(self, token: Token) -> str:
        meta = token.meta
        pieces = filled(meta["phrase"], self._figures)
        try:
            math = as_mathml(pieces, meta["display"])
            places = number_places(pieces, meta["display"], math)
        except BadTex as slip:
            self._problems.append(slip.at(self._page.file, meta["line"] + slip.lines_in))
            return ""
        numbers = " ".join(str(self._numbers[piece]) for piece in meta["phrase"] if isinstance(piece, Quote))
        data = f'data-q="{numbers}" data-places="{" ".join(map(str, places))}"'
        if not meta["display"]:
            return f'<span class="formula" {data}>{math}</span>' if numbers else math
        label, tag = meta["label"], "div" if token.block else "span"
        anchor = f' id="{escape(label)}"' if label else ""
        number = f'<span class="equation-number">({self._page.equations[label]})</span>' if label else ""
        kind = f'class="equation formula" {data}' if numbers else 'class="equation"'
        return f"<{tag} {kind}{anchor}>{math}{number}</{tag}>\n"


def _standard(tokens: Sequence[Token], index: int) -> str:
    """As markdown-it renders it."""
    markdown = lesson_markdown()
    renderer: Any = markdown.renderer
    return str(renderer.rules.get(tokens[index].type, renderer.renderToken)(tokens, index, markdown.options, {}))
