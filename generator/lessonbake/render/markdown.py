"""A page's prose as Markdown that Jupyter can show: quotes filled in, and nothing of our own syntax left."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import assert_never
from urllib.parse import urljoin

from lessonbake.baking.gather import BakedPage
from lessonbake.document import nodes as n
from lessonbake.document.code import Place
from lessonbake.document.walk import text_of
from lessonbake.read.model import Page, Task
from lessonbake.render.body import as_markup
from lessonbake.render.links import Follow, is_elsewhere
from lessonbake.render.mathml import as_tex, filled

Cell = str | Place | Task
"""Markdown, which ends in a blank line unless the next may touch it; or a block; or a task's starter."""

_SPECIAL = re.compile(r"[\\`*\[\]<$|~#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=>|\+(?: |$)|-(?: |-*$)|=+$))", re.MULTILINE)
_BAR = re.compile(r"(\\(?:text|begin\{array\})\{[^{}]*\})|\|")  # or what holds one as a character
_MARKS = {"em": "*", "strong": "**", "s": "~~"}
_ALIGNMENTS = {"left": ":--", "center": ":-:", "right": "--:", "": "---"}
# `as_tex` moves punctuation up to these private-use characters, which only the MathML converter's caller restores.
_AS_TEX = {0xF0000 + code: chr(code) for code in range(128)} | {
    0xF0000 + ord(char): tex
    for char, tex in {**{char: f"\\{char}" for char in "#$%&_{} "}, "\\": "\\backslash ", "^": "\\^{}"}.items()
}


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


class MarkdownWriter:
    def __init__(self, page: Page, baked: BakedPage, follow: Follow, page_url: str, say: Callable[[str], str]) -> None:
        """With no `page_url`, a link within the site could lead nowhere, so only its words are kept."""
        self._page, self._baked, self._follow, self._page_url, self._say = page, baked, follow, page_url, say

    def cells(self, nodes: Sequence[n.Standalone]) -> list[Cell]:
        cells: list[Cell] = []
        for node in nodes:
            cells += self._standalone(node)
        return joined(cells)

    def _standalone(self, node: n.Standalone) -> Iterator[Cell]:
        match node:
            case n.Paragraph():
                yield _OPENS_A_BLOCK.sub(r"\1\\", self._inline(node.children)) + ("\n" if node.is_tight else "\n\n")
            case n.Heading():
                yield "#" * node.level + " " + self._inline(node.children).replace("\n", " ") + "\n\n"
            case n.ProgramCode():
                for place in node.places:
                    is_hidden = self._page.block_at(place).options.code == "hide"
                    yield f"*{escaped(self._say('Some code is left out here.'))}*\n\n" if is_hidden else place
            case n.TaskCode():
                if node.role == "starter" and node.task is not None:
                    yield self._page.tasks[node.task]
            case n.PlainCode():
                fence = "~" * max([3, *(len(run) + 1 for run in re.findall("~+", node.code))])
                yield f"{fence}{node.language or ''}\n{node.code.rstrip()}\n{fence}\n\n"
            case n.Formula():
                yield self._inline([node]) + "\n\n"
            case n.Html():
                yield "".join(map(self._markup, node.children)).strip("\n") + "\n\n"
            case n.List():
                yield from _ending("\n\n", joined([cell for item in node.children for cell in self._item(item)]))
            case n.BlockQuote():
                title: list[Cell] = [f"**{node.callout}**\n\n"] if node.callout else []
                yield from _ending("\n\n", _indented("> ", "> ", joined(title + self.cells(node.children))))
            case n.Divider():
                yield "***\n\n"
            case n.ProseTable():
                head, *rows = ([self._table_cell(cell) for cell in row.children] for row in node.children)
                rule = [_ALIGNMENTS[alignment] for alignment in node.alignments]
                yield "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows)) + "\n"
            case n.Footnotes():
                yield "***\n\n"
                for note in node.children:
                    starts_with_words = note.children and isinstance(note.children[0], n.Paragraph)
                    yield f"<sup>{note.number}</sup>" + (" " if starts_with_words else "\n\n")
                    yield from self.cells(note.children)
            case n.Controls():
                for item in node.children:
                    if own := self._baked.ranges.get(item.control):
                        yield f"- {self._inline(item.children)}: {escaped(own.texts(self._say)[own.own])}\n"
                yield "\n"
            case n.Details() | n.TaskSection() | n.Faq() | n.Lessons():
                if heading := self._container_title(node):
                    yield heading + "\n\n"
                yield from self.cells(node.children)
            case _:
                assert_never(node)

    def _container_title(self, node: n.Container) -> str:
        title = self._inline(node.title)
        match node:
            case n.TaskSection(task=int(index)):
                return f"**{escaped(self._page.task_name(index, self._say('Task')))}** {title}".strip()
            case n.Details(kind="Hint"):
                return f"**{escaped(self._say('Hint'))}** {title}".strip()
        return title and f"**{title}**"

    def _item(self, item: n.ListItem) -> list[Cell]:
        box: list[Cell] = [] if item.is_checked is None else ["[x] " if item.is_checked else "[ ] "]
        cells = _indented(f"{item.marker} ", " " * (len(item.marker) + 1), joined(box + self.cells(item.children)))
        is_tight = any(isinstance(node, n.Paragraph) and node.is_tight for node in item.children)
        return _ending("\n" if is_tight else "\n\n", cells)

    def _table_cell(self, cell: n.Paragraph) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", self._inline(cell.children, is_in_table=True).replace("\n", " "))

    def _inline(self, nodes: Sequence[n.Inline], is_in_table: bool = False) -> str:
        return "".join(map(self._inline_node, nodes, itertools.repeat(is_in_table)))

    def _inline_node(self, node: n.Inline, is_in_table: bool) -> str:
        match node:
            case n.Words():
                return escaped(node.text)
            case n.LineBreak():
                return "  \n" if node.is_hard else "\n"
            case n.Quoted():
                return escaped(self._baked.value(node.quote))
            case n.Claim():
                return self._inline(node.children, is_in_table)
            case n.Emphasis():
                return _MARKS[node.style] + self._inline(node.children, is_in_table) + _MARKS[node.style]
            case n.CodeSpan():
                code = self._baked.fill(text_of(node.children))
                ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
                return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"
            case n.Formula():
                from lessonbake.render.tex_jupyter import for_jupyter

                tex = for_jupyter("".join(as_tex(filled(node, self._baked))))
                if is_in_table:  # where Markdown would end the cell at a bar
                    tex = _BAR.sub(lambda found: found[1] or "\\vert ", tex).rstrip()
                dollars = "$$" if node.is_display else "$"
                tex = tex if node.is_display else tex.strip() + " " * tex.endswith("\\ ")
                return f"{dollars}{tex.translate(_AS_TEX)}{dollars}" if tex.strip() else ""
            case n.Link():
                words = self._inline(node.children, is_in_table) or escaped(self._follow(node).name)
                return f"[{words}](<{url}>)" if (url := self._url(node)) else words
            case n.Image():
                alt = self._inline(node.children)
                return f"![{alt}](<{url}>)" if (url := self._url(node)) else alt
            case n.FootnoteMark():
                return f"<sup>{node.number}</sup>"
            case n.RawHtml() | n.HtmlTag():
                return self._markup(node)
        assert_never(node)

    def _url(self, link: n.Link | n.Image) -> str:
        href = self._follow(link).href
        return href if is_elsewhere(href) else self._page_url and urljoin(self._page_url, href)

    def _markup(self, node: n.RawHtml | n.Quoted | n.HtmlTag | n.Formula) -> str:
        if isinstance(node, n.Formula):
            return self._inline([node])
        pieces = node.children if isinstance(node, n.HtmlTag) else [node]
        return "".join(as_markup(piece, self._baked, self._url) for piece in pieces)


def joined(cells: list[Cell]) -> list[Cell]:
    """With each run of Markdown as one."""
    runs = itertools.groupby(cells, lambda cell: isinstance(cell, str))
    return [cell for is_markdown, run in runs for cell in (["".join(map(str, run))] if is_markdown else run)]


def _indented(first_indent: str, indent: str, cells: list[Cell]) -> list[Cell]:
    """What follows code is a new cell, and starts at the margin."""
    if cells and isinstance(cells[0], str):
        first, *others = cells[0].rstrip("\n").split("\n")
        cells[0] = "\n".join([first_indent + first, *(indent + line if line else indent.rstrip() for line in others)])
    return cells


def _ending(gap: str, cells: list[Cell]) -> list[Cell]:
    return [*cells[:-1], cells[-1].rstrip("\n") + gap] if cells and isinstance(cells[-1], str) else cells
