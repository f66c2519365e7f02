"""The sentence, or the row of a table, in which each of a page's quotes stands."""

import itertools
import re
from collections.abc import Iterator

from markdown_it.token import Token

from lessonbake.read.model import Page, Phrase, Quote
from lessonbake.read.prose import as_phrase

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
    row: list[Phrase] | None = None
    for token in page.tokens:
        if token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            yield tuple(itertools.chain.from_iterable((*cell, " | ") for cell in row or []))[:-1]
            row = None
        elif row is not None and token.type == "inline":
            row.append(_words(token))
        else:
            yield _words(token)
        yield from _aside(token)
    for labelling in page.labellings:
        yield from (labelling.alt or (), as_phrase(labelling.caption or []))
    yield from (page.title, page.description)


def _words(token: Token) -> Phrase:
    """An empty link stands as its address."""
    children = []
    for before, child in itertools.pairwise([token, *(token.children or [])]):
        if (before.type, child.type) == ("link_open", "link_close"):
            children.append(Token("text", "", 0, content=f"[{before.attrs['href']}]"))
        children.append(child)
    return as_phrase([token.copy(children=children)])


def _aside(token: Token) -> Iterator[Phrase]:
    """Quotes in raw HTML and in links' titles."""
    for each in (token, *(token.children or [])):
        yield each.meta.get("title", ())
        pieces = [piece for piece in each.meta.get("pieces", ()) if isinstance(piece, str | Quote)]
        merged = (list(run) for _, run in itertools.groupby(pieces, type))
        yield tuple(
            piece
            for run in merged
            for piece in (run if isinstance(run[0], Quote) else [re.sub("<[^<>]*>", " ", "".join(map(str, run)))])
        )
