"""The sentence, or the row of a table, in which each of a page's quotes stands."""

import re
from collections.abc import Iterator
from typing import assert_never

from lessonbake.document import nodes as n
from lessonbake.document.code import Phrase, Quote
from lessonbake.document.walk import text_of, text_of_html, walk
from lessonbake.read.model import Page

_QUOTE = "\ufdd0"  # stands for a quote while the text is split
_BETWEEN_SENTENCES = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][\"”’)]))(?<!\be\.g\.)(?<!\bi\.e\.)\s+(?=[^\sa-z])")


def sentences_of(page: Page) -> dict[Quote, Phrase]:
    sentences: dict[Quote, Phrase] = {}
    for passage in _passages(page):
        quotes = (piece for piece in passage if isinstance(piece, Quote))
        text = "".join(piece.replace(_QUOTE, "") if isinstance(piece, str) else _QUOTE for piece in passage)
        for words in _BETWEEN_SENTENCES.split(" ".join(text.split())) if _QUOTE in text else ():
            sentence = tuple(next(quotes) if piece == _QUOTE else piece for piece in re.split(f"({_QUOTE})", words))
            sentences |= {piece: sentence for piece in sentence if isinstance(piece, Quote) and piece not in sentences}
    return sentences


def _passages(page: Page) -> Iterator[Phrase]:
    """A quote belongs to the first that holds it."""
    for node in walk(page.nodes, not_into=(n.ProgramCode,)):
        match node:
            case n.TableRow():
                yield tuple(piece for cell in node.children for piece in (" | ", *text_of(cell.children, _address)))[1:]
            case n.Paragraph() | n.Heading() | n.Formula() | n.ControlItem():
                yield text_of(node.children, _address)
            case n.Container() | n.Link() | n.Image():
                yield text_of(node.title, _address)
            case n.Html() | n.HtmlTag():
                yield text_of_html(node)
            case n.Words() | n.LineBreak() | n.Quoted() | n.Claim() | n.Emphasis() | n.CodeSpan() | n.FootnoteMark():
                pass
            case n.List() | n.ListItem() | n.BlockQuote() | n.ProseTable() | n.Footnotes() | n.Footnote():
                pass
            case n.RawHtml() | n.Divider() | n.PlainCode() | n.ProgramCode() | n.TaskCode() | n.Controls():
                pass
            case _:
                assert_never(node)
    for labelling in page.labellings:
        yield from (labelling.alt or (), text_of(labelling.caption or ()))
    yield from (page.title, page.description)


def _address(node: n.Inline) -> str | None:
    """An empty link stands as its address."""
    return f"[{node.address}]" if isinstance(node, n.Link) and not node.children else None
