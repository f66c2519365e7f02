"""A rendered page as a list of the parts that are compared. What a drawing holds is not looked into."""

import functools
import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from lessonbake.comparing.embedding import Files, rename_ids
from lessonbake.comparing.tree import Element, parse
from lessonbake.comparing.words import split_into_words

Kind = Literal["heading", "text", "lines", "table", "figure"]

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_DRAWINGS = ("svg", "img", "picture", "video", "audio", "canvas", "iframe", "object", "embed", "script", "style")
_HOLDERS = {"div", "section", "details", "blockquote", "figure", "ul", "ol", "li", "dl", "dt", "dd", "aside", "center"}
_STANDALONE = {*_HOLDERS, *_HEADINGS, "p", "pre", "table", "figcaption", "summary", "hr"}
_NUMBERING = ("data-q", "data-places", "data-stays")  # of quotes, which moves whenever one is added


@dataclass(eq=False)
class Part:
    kind: Kind
    html: str
    key: str  # the same for parts that a reader could not tell apart
    files: Files
    caption: "Part | None" = None  # of the figure that it is in

    @functools.cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\W\d]+|\d+", self.key if self.kind == "figure" else parse(self.html).text))

    @property
    def level(self) -> int:
        """Of a heading."""
        return int(self.html[2])


def parts_of(html: str, files: Files, failed: Collection[str]) -> list[Part]:
    """`failed` are the numbers of the quotes that have an error. A claim's words would not show that."""
    page = parse(html)
    for claim in page.all("span"):
        if claim.has_class("claim") and claim.attributes.get("data-q") in failed:
            claim.children += [" ", Element("b", {}, ["[this claim fails]"])]
    _tidy(page, files)
    return list(_parts_in(page, files, is_output=False))


def _tidy(element: Element, files: Files, within: str = "prose") -> None:
    """A drawing, or displayed HTML, may use any class for anything."""
    for name in _NUMBERING:
        element.attributes.pop(name, None)
    files.identify(element)
    if within == "drawing" or element.has_class("rich") or element.tag == "svg":
        within = "drawing"
    elif element.has_class("block"):
        within = "block"
    element.children = [each for each in element.children if isinstance(each, str) or not _is_left_out(each, within)]
    for child in element.children:
        if isinstance(child, Element):
            _tidy(child, files, within)


def _is_left_out(element: Element, within: str) -> bool:
    """Programs' code, since what one side shows the other may hide; controls; and links that say nothing new."""
    if element.tag == "fieldset" and element.has_class("controls") and within != "drawing":
        return True
    if within == "block":
        return element.has_class("code", "data")
    is_solution = element.has_class("aside") and element.has_class("solution")
    return within == "prose" and (
        is_solution or (element.has_class("anchor", "footnote-backref") and element.tag == "a")
    )


def _parts_in(holder: Element, files: Files, is_output: bool) -> Iterator[Part]:
    def stands_alone(child: Element | str) -> bool:
        return isinstance(child, Element) and (is_output or child.tag in _STANDALONE)

    for is_alone, run in itertools.groupby(holder.children, stands_alone):
        for element in run if is_alone else [Element("p", {}, list(run))]:
            assert isinstance(element, Element)
            if element.tag == "figure":
                yield from _figure(element, files, is_output)
            elif _is_only_a_holder(element, is_output):
                yield from _parts_in(element, files, is_output or element.has_class("block"))
            elif element.text.strip() or element.all(*_DRAWINGS) or is_output:
                yield _part(element, files, is_output)


def _is_only_a_holder(element: Element, is_output: bool) -> bool:
    if element.tag not in _HOLDERS or element.has_class("table", "rich", "equation"):
        return False
    return not is_output or any(each.tag == "figure" or each.has_class("output", "table") for each in element.walk())


def _figure(figure: Element, files: Files, is_output: bool) -> list[Part]:
    parts = list(_parts_in(figure, files, is_output))
    caption = next((part for part in parts if part.html.startswith('<p class="diff-caption"')), None)
    for part in parts:
        part.caption = None if part is caption else caption
    return parts


def _part(element: Element, files: Files, is_output: bool) -> Part:
    kind = _kind(element, is_output)
    if element.tag in ("figcaption", "summary"):
        if headings := element.all(*_HEADINGS):
            return _part(headings[0], files, is_output)
        element = Element("p", {"class": "diff-caption"} if element.tag == "figcaption" else {}, element.children)
    html = element.html
    if kind in ("heading", "text"):
        key = "\0".join(word.key for word in split_into_words(element)).strip("\0 ")
        return Part(kind, html, f"{element.tag * (kind == 'heading')}\0{key}", files)
    rename_ids(element, "{number}")  # a drawing's own depend on how many came before it
    return Part(kind, html, element.text if kind == "lines" else element.html, files)


def _kind(element: Element, is_output: bool) -> Kind:
    if element.tag in _HEADINGS:
        return "heading"
    if element.tag == "pre":
        return "lines"
    if len(element.all("table")) == 1:
        return "table"
    if element.tag == "figcaption":
        return "text"
    is_drawn = element.all("svg", "script", "style", "table") or (element.all(*_DRAWINGS) and not element.text.strip())
    return "figure" if is_output or is_drawn else "text"
