"""A page's headings and their anchors, and the shape that `::: faq` and `::: lessons` need."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from markdown_it.token import Token

from lessonbake.problems import Problem
from lessonbake.read.model import Heading, Phrase
from lessonbake.read.prose import ProseReader, as_phrase


def take_own_anchors(tokens: list[Token], prose: ProseReader) -> None:
    """The `{#name}` that ends a heading. Call it before the prose is read, where any other is a slip."""
    for opening, inline in itertools.pairwise(tokens):
        words = inline.children or []
        if opening.type == "heading_open" and words and words[-1].type == "slip" and words[-1].meta.get("label"):
            opening.attrs["id"] = anchor = words.pop().meta["label"]
            prose.label(anchor, (opening.map or [0])[0] + 1)
            if words and words[-1].type == "text":
                words[-1].content = words[-1].content.rstrip()


def read_headings(tokens: list[Token], prose: ProseReader) -> tuple[Heading, ...]:
    """Gives each heading the anchor that GitHub would, unless it has its own."""
    found, depth = [], 0
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            found.append((token, as_phrase(tokens[index + 1].children or []), (token.map or [0])[0] + 1, depth > 0))
        depth += token.nesting
    repeats: Counter[str] = Counter()
    for token, text, line, _ in found:
        if "id" not in token.attrs:
            anchor = slug = _slug(text)
            while anchor in prose.anchors:
                repeats[slug] += 1
                anchor = f"{slug}-{repeats[slug]}"
            token.attrs["id"], prose.anchors[anchor] = anchor, line
    return tuple(Heading(int(token.tag[1]), str(token.attrs["id"]), text, nested) for token, text, _, nested in found)


def _slug(text: Phrase) -> str:
    """Without its quotes, so that links to it outlast their values."""
    words = "".join(piece for piece in text if isinstance(piece, str))
    if any(not isinstance(piece, str) for piece in text):
        words = " ".join(words.split())
    kept = (char for char in words.strip().lower() if char in " -_" or unicodedata.category(char)[0] in "LMN")
    return "".join(kept).replace(" ", "-") or "section"


def shape_containers(file: str, tokens: list[Token], problems: list[Problem]) -> None:
    for index, token in enumerate(tokens):
        if token.type != "container_open" or token.info not in ("faq", "lessons"):
            continue
        assert token.map is not None
        if token.info == "faq" and not _mark_questions(tokens, index):
            advice = "Write each question as a heading, with its answer below."
            problems.append(Problem(file, token.map[0] + 1, "`::: faq` must start with a heading", advice))
        elif token.info == "lessons" and not _mark_cards(tokens, index):
            advice = "Write each as `- [](lesson.md)`. Words after the link take the place of the page's description."
            problems.append(Problem(file, token.map[0] + 1, "`::: lessons` must hold only a list of links", advice))


def _inside(tokens: list[Token], opening: int) -> Iterator[tuple[int, int]]:
    """The index and depth, from 0, of each token in a container."""
    depth = 0
    for index in range(opening + 1, len(tokens)):
        nesting = tokens[index].nesting
        if depth + nesting < 0:
            return
        yield index, depth + min(nesting, 0)
        depth += nesting


def _mark_questions(tokens: list[Token], opening: int) -> bool:
    first = tokens[opening + 1]
    if first.type != "heading_open":
        return False
    for index, depth in _inside(tokens, opening):
        token = tokens[index]
        if depth == 0 and token.type.startswith("heading_") and token.tag <= first.tag:
            token.meta["question"] = "first" if token is first else "later"
    return True


def _mark_cards(tokens: list[Token], opening: int) -> bool:
    inside = [tokens[index] for index, _ in _inside(tokens, opening)]
    kinds = " ".join(token.type for token in inside)
    item = "list_item_open paragraph_open inline paragraph_close list_item_close "
    if not re.fullmatch(rf"\w+_list_open ({item})+\w+_list_close", kinds):
        return False
    items = [token for token in inside if token.type == "inline"]
    if not all(item.children and item.children[0].type == "link_open" for item in items):
        return False
    for token in inside:
        token.hidden = token.type.startswith("paragraph_")
    for token in items:
        token.type = "lesson_card"
    return True
