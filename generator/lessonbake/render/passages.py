"""A page as plain text, heading by heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import assert_never

from lessonbake.baking.gather import BakedPage
from lessonbake.document import nodes as n
from lessonbake.document.walk import text_of, text_of_html
from lessonbake.messages.outputs import Output, Rich, Table
from lessonbake.read.model import Page
from lessonbake.render.links import Follow
from lessonbake.render.mathml import TexValue, as_tex, filled
from lessonbake.render.search import line_of
from lessonbake.render.views import Entry

_TEX_LAYOUT = re.compile(
    r"\\(?:(?:begin|end|href)\{[^}]*\}|text\w*|math\w+|operatorname|left|right|q?quad|[^a-zA-Z])|[\\{}&]"
)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>((?:[^<]|<(?!/?t[dhr]\b|/table))*)", re.IGNORECASE)
_MOST_NUMBERS = 200  # of one table; a long one's would outweigh the rest of the index


@dataclass
class Passage:
    anchor: str
    heading: str
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


class Passages:
    def __init__(self, page: Page, baked: BakedPage, follow: Follow) -> None:
        self._page, self._baked, self._follow = page, baked, follow
        self.all = [Passage("", "")]
        self._current = self.all[0]
        self._answers: list[tuple[str, list[str]]] = []
        self._containers: list[n.Container] = []  # those that are open
        self._read(page.nodes)

    @property
    def answers(self) -> list[tuple[str, str]]:
        """Each question in a `::: faq`, with its answer."""
        return [(question, _as_line(answer)) for question, answer in self._answers]

    def _read(self, nodes: Sequence[n.Standalone | n.ListItem | n.TableRow | n.Footnote]) -> None:
        for node in nodes:
            match node:
                case n.Paragraph():
                    self._add_prose(self._words(node.children))
                case n.Heading():
                    self._begin(node, self._words(node.children))
                case n.Formula():
                    self._add_prose(self._words([node]))
                case n.Html():
                    self._add_prose(self._baked.fill(text_of_html(node)))
                case n.PlainCode():
                    self._add_code(node.code)
                case n.ProgramCode():
                    self._add_blocks(node)
                case n.BlockQuote():
                    self._add_prose(node.callout or "")
                    self._read(node.children)
                case n.Footnote():
                    self._current = Passage(f"fn{node.number}", "")
                    self.all.append(self._current)
                    self._read(node.children)
                case n.List() | n.ListItem() | n.ProseTable() | n.TableRow() | n.Footnotes():
                    self._read(node.children)
                case n.Container():
                    self._add_prose("" if _may_give_answer_away(node) else self._words(node.title))
                    around = self._current
                    self._containers.append(node)
                    self._read(node.children)
                    self._containers.pop()
                    self._current = around
                case n.Controls():
                    self._add_prose(" ".join(self._words(item.children) for item in node.children))
                case n.Divider() | n.TaskCode():
                    pass
                case _:
                    assert_never(node)

    def _begin(self, heading: n.Heading, words: str) -> None:
        if heading.is_question:
            self._answers.append((words, []))
        else:
            self._add_to_answer(words)
        if heading is self._page.opening_title:
            self._current.heading = words
        else:
            self._current = Passage(heading.anchor, words)
            self.all.append(self._current)

    def _add_prose(self, text: str) -> None:
        self._current.prose.append(text)
        self._add_to_answer(text)

    def _add_to_answer(self, text: str) -> None:
        if self._answers and any(isinstance(container, n.Faq) for container in self._containers):
            self._answers[-1][1].append(text)

    @property
    def _is_near_answer(self) -> bool:
        return any(map(_may_give_answer_away, self._containers))

    def _add_code(self, code: str) -> None:
        if not self._is_near_answer:
            self._current.code.append(code)

    def _add_blocks(self, node: n.ProgramCode) -> None:
        for place in node.places:
            if (block := self._page.block_at(place)).options.code != "hide":
                self._add_code(block.code)
            for exhibit in self._baked.exhibits.get(place, ()):
                if caption := exhibit.caption:
                    self._add_prose(caption if isinstance(caption, str) else self._words(caption))
                if not self._is_near_answer:
                    self._current.prose += map(_table_text, exhibit.outputs)

    def _words(self, nodes: Sequence[n.Inline]) -> str:
        return self._baked.fill(text_of(nodes, self._as_read))

    def _as_read(self, node: n.Inline) -> str | None:
        match node:
            case n.HtmlTag(name="br"):
                return " "
            case n.Link(children=()):
                return self._follow(node).name
            case n.Formula(is_display=True):  # whose source would only clutter a result
                return " ".join(self._baked.value(each.quote) for each in node.children if isinstance(each, n.Quoted))
            case n.Formula():
                pieces = filled(node, self._baked)
                return "".join(map(_as_words, pieces, as_tex(pieces)))
        return None


def _may_give_answer_away(container: n.Container) -> bool:
    return isinstance(container, n.TaskSection) or (isinstance(container, n.Details) and container.kind == "Hint")


def _table_text(output: Output) -> str:
    """What each cell says, once. It is empty for any other output."""
    cells = filter(None, dict.fromkeys(cell.strip() for cell in _cells(output)))
    kept, numbers = [], 0
    for cell in cells:
        has_words = any(map(str.isalpha, cell))
        numbers += not has_words
        if has_words or numbers <= _MOST_NUMBERS:
            kept.append(cell)
    return " · ".join(kept)


def _cells(output: Output) -> list[str]:
    match output:
        case Table(header, rows):
            return [cell for row in (header, *rows) for cell in row]
        case Rich("html", markup):
            return [unescape(re.sub("<[^<>]*>", " ", cell)) for cell in _HTML_CELL.findall(markup)]
        case Rich("markdown", text):
            lines = (line for line in text.split("\n") if "|" in line and line.strip("|-: "))
            return [cell for line in lines for cell in line.split("|")]
    return []


def _as_words(piece: str | TexValue, tex: str) -> str:
    if isinstance(piece, str):
        return _TEX_LAYOUT.sub(" ", piece)
    return f"({piece.text})" if tex.startswith("{(") else piece.text


def search_record(page: Entry, tags: tuple[str, ...], passages: list[Passage]) -> bytes:
    """The page's line in the search index."""
    title = f"{page.lesson.number} {page.title}" if page.lesson else page.title
    texts = [(each.anchor, each.heading, _as_line(each.prose), _as_line(each.code)) for each in passages]
    return line_of(page.address, title, _as_line([page.description, ", ".join(tags)]), texts)


def _as_line(texts: list[str]) -> str:
    return " ".join(" ".join(texts).split())
