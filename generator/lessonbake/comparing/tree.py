"""HTML as a tree. Written out again it is balanced, so that no fragment can swallow what follows it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_ENDS = {"p": ("p",), "li": ("p", "li"), "td": ("td", "th"), "th": ("td", "th"), "tr": ("td", "th", "tr")}
_DEEPEST = 100  # well within Python's limit on recursion


@dataclass(eq=False, slots=True)
class Element:
    tag: str  # with none, it stands for its children
    attributes: dict[str, str] = field(default_factory=dict)
    children: "list[Element | str]" = field(default_factory=list)

    def has_class(self, *names: str) -> bool:
        return any(name in names for name in self.attributes.get("class", "").split())

    def add_class(self, name: str) -> None:
        self.attributes["class"] = f"{self.attributes.get('class', '')} {name}".lstrip()

    def walk(self) -> "Iterator[Element]":
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def all(self, *tags: str) -> "list[Element]":
        return [each for each in self.walk() if each.tag in tags]

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    @property
    def html(self) -> str:
        if self.tag == "style":  # in which an entity would not be read
            inside = self.text.replace("</", r"<\/")
        else:
            inside = "".join(
                escape(each, quote=False) if isinstance(each, str) else each.html for each in self.children
            )
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in self.attributes.items())
        closing = "" if self.tag in _VOID else f"</{self.tag}>"
        return f"<{self.tag}{attributes}>{inside}{closing}" if self.tag else inside


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self.open[-1].tag in _ENDS.get(tag, ()):
            self.open.pop()
        element = Element(tag, {name: value or "" for name, value in attrs})
        self.open[-1].children.append(element)
        if tag not in _VOID and len(self.open) < _DEEPEST:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if depths := [depth for depth, each in enumerate(self.open) if each.tag == tag]:
            del self.open[depths[-1] :]

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def parse(html: str) -> Element:
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return parser.open[0]
