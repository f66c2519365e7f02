"""The words and numbers in some HTML, each of which can be marked where it stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lessonbake.comparing.embedding import ADDRESS
from lessonbake.comparing.tree import Element

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese, which are compared character by character
_WORD = re.compile(
    rf"(?:(?<![\w)])[-−])?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|(?:[^\W{_UNSPACED}]|[\u0300-\u036f]|\b['’]\b)+|\s+|."
)
_MATHS = ("mi", "mn", "mo", "mtext")
_WHOLE = (*_MATHS, "img", "input", "video", "audio", "iframe", "object", "embed", "svg", "style", "script")
_PLAIN = ("", "span", "a", "p", "mrow")


class Word(NamedTuple):
    key: str  # with its emphasis, or its place in a formula
    element: Element
    address: str = ""  # of the link that it follows, which is shown only once it is marked

    def mark(self, tag: str) -> None:
        """As `del` or `ins`."""
        if self.element.tag in _MATHS:  # which may not be put in an element of HTML's
            self.element.add_class(f"diff-{tag}")
        elif self.element.tag:
            whole = Element(self.element.tag, self.element.attributes, self.element.children)
            self.element.tag, self.element.attributes, self.element.children = tag, {}, [whole]
        else:
            self.element.tag = tag
            if self.address:
                self.element.children = [Element("span", {"class": "diff-address"}, [self.address])]


def split_into_words(element: Element, style: str = "") -> Iterator[Word]:
    """Gives each an element of its own, with no tag. Any run of spaces has the key " "."""
    children, element.children = element.children, []
    for child in children:
        if isinstance(child, str):
            for text in _WORD.findall(child):
                element.children.append(own := Element("", {}, [text]))
                yield Word(" " if text.isspace() else text + style, own)
            continue
        element.children.append(child)
        if child.tag in _WHOLE:
            yield Word(child.html + style, child)
            continue
        yield from split_into_words(child, style if child.tag in _PLAIN else f"{style}<{child.tag}")
        if address := child.attributes.pop(ADDRESS, ""):
            element.children.append(own := Element(""))
            yield Word(address, own, address)
