"""The way through a tree, and its text."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar, assert_never

from lessonbake.document import nodes as n
from lessonbake.document.code import Phrase, Quote

_Node = TypeVar("_Node", bound=n.Node)


def walk(nodes: Sequence[n.Node], not_into: tuple[type, ...] = ()) -> Iterator[n.Node]:
    """Each node, then its title and then its children."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, n.Parent) and not isinstance(node, not_into):
            waiting += reversed(node.title + node.children if isinstance(node, n.Titled) else node.children)


def text_of(nodes: Iterable[n.Inline], instead: Callable[[n.Inline], str | None] = lambda _: None) -> Phrase:
    """Their words and quotes, without markup. `instead` may give other text for any node."""
    phrase: list[str | Quote] = []
    for node in nodes:
        match node:
            case _ if (text := instead(node)) is not None:
                phrase.append(text)
            case n.Words():
                phrase.append(node.text)
            case n.LineBreak():
                phrase.append(" ")
            case n.Quoted():
                phrase.append(node.quote)
            case n.Claim() | n.Emphasis() | n.CodeSpan() | n.Formula() | n.Link() | n.Image():
                phrase += text_of(node.children, instead)
            case n.FootnoteMark() | n.HtmlTag() | n.RawHtml():
                pass
            case _:
                assert_never(node)
    return tuple(phrase)


def text_of_html(node: n.Html | n.HtmlTag) -> Phrase:
    """What a reader would see, with a space for each tag."""
    shown: Iterator[n.Inline] = outside_elements(node.children, lambda tag: tag.name in ("script", "style", "template"))
    return text_of(shown, _html_as_text)


def _html_as_text(node: n.Inline) -> str | None:
    return html.unescape(node.markup) if isinstance(node, n.RawHtml) else " " if isinstance(node, n.HtmlTag) else None


def outside_elements(nodes: Iterable[_Node], is_left_out: Callable[[n.HtmlTag], bool]) -> Iterator[_Node]:
    """Without what stands between an opening tag that `is_left_out` and its closing one."""
    unclosed: list[str] = []
    for node in nodes:
        if not unclosed:
            yield node
        if isinstance(node, n.HtmlTag):
            if node.is_closing and unclosed[-1:] == [node.name]:
                unclosed.pop()
            elif not node.is_closing and is_left_out(node):
                unclosed.append(node.name)
