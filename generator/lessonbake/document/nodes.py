"""The kinds of node.

A format makes them. The few fields that depend on the whole page, and say so, are then set by `read.page`; after that
no node changes. A writer matches on `Inline` or `Standalone` and ends in `assert_never`, so a kind that is added to one
of those fails type checking until every writer handles it.
"""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from lessonbake.document.code import Block, Control, Phrase, Place, Quote

MAX_NESTING = 64  # of each kind that can hold itself, so that a writer may recurse

_Child = TypeVar("_Child", covariant=True)


class Span(Struct, frozen=True):
    file: str  # relative to the project
    cell: int | None  # of a notebook
    start: int  # in characters, from the start of the file's or the cell's text
    end: int
    line: int  # where a problem with it is reported


class Spanned(Struct):
    span: Span


class Parent(Spanned, Generic[_Child]):
    children: tuple[_Child, ...]


class Titled(Parent[_Child]):
    title: "tuple[Inline, ...]"


class Words(Spanned):
    text: str


class LineBreak(Spanned):
    is_hard: bool


class Quoted(Spanned):
    quote: Quote  # whose line and home depend on the whole page


class Claim(Parent["Inline"]):
    quote: Quote | None  # its test; None for words that are marked as `.fixed`


class Emphasis(Parent["Inline"]):
    style: str  # em, strong or s, as in HTML


class CodeSpan(Parent[Words | Quoted]):
    pass


class Formula(Parent[Words | Quoted]):
    """Its words are TeX. Its macros, numbers and references depend on the whole page."""

    is_display: bool
    label: str | None
    anchors: tuple[str, ...] = ()  # from each `\label`


class Link(Titled["Inline"]):
    address: str | None  # percent-encoded; None for one that has been reported


class Image(Titled["Inline"]):
    """Its children are its alt text."""

    address: str | None


class FootnoteMark(Spanned):
    number: int
    repeat: int  # how many marks of the same footnote come before it


class RawHtml(Spanned):
    """The text between an author's tags, or some of a tag."""

    markup: str


class HtmlTag(Parent[RawHtml | Quoted | Link]):
    """Its first child ends with its name. A link in it stands for one address."""

    name: str  # in lower case
    is_closing: bool
    anchors: tuple[Words, ...]


class Paragraph(Parent["Inline"]):
    is_tight: bool = False  # with no space around it, as in a table or a compact list
    is_card: bool = False  # in `Lessons`, where it starts with a link


class Heading(Parent["Inline"]):
    level: int
    anchor: str  # unless it has its own, this depends on the whole page
    is_question: bool = False  # of a `Faq`
    text: Phrase = ()  # whose quotes depend on the whole page


class Html(Parent[RawHtml | Quoted | HtmlTag | Formula]):
    pass


class ListItem(Parent["Standalone"]):
    marker: str  # such as `-` or `7.`
    is_checked: bool | None


class List(Parent[ListItem]):
    first_number: int | None


class BlockQuote(Parent["Standalone"]):
    callout: str | None  # its kind, such as `Note`


class Divider(Spanned):
    pass


class TableRow(Parent[Paragraph]):
    pass


class ProseTable(Parent[TableRow]):
    """Its first row is its header."""

    alignments: tuple[str, ...]  # left, center, right, or empty


class Footnote(Parent["Standalone"]):
    number: int
    marks: int


class Footnotes(Parent[Footnote]):
    pass


class PlainCode(Spanned):
    """Code that does not run."""

    code: str
    language: str | None  # None if it is only indented


class ProgramCode(Titled["Inline"]):
    """Its title is its `alt=`, and its children are its `caption=`."""

    block: Block
    is_broken: bool  # a problem was reported in reading it
    places: tuple[Place, ...] = ()  # the blocks that it shows, which depend on the whole page


class TaskCode(Spanned):
    role: str  # starter, solution, mark or wrong
    block: Block
    may_be_in_task: bool  # a container above could not be read
    says: str = ""  # what the feedback on a wrong answer must hold
    task: int | None = None  # its position, which depends on the whole page


class Container(Titled["Standalone"]):
    pass


class Details(Container):
    kind: Literal["Details", "Hint"]


class Faq(Container):
    """It starts with a question."""


class Lessons(Container):
    """It holds one list, of cards."""


class TaskSection(Container):
    options: dict[str, Any] | None  # None if a problem was reported in reading them
    task: int | None = None  # its position, which depends on the whole page


class ControlItem(Parent["Inline"]):
    """Its children are its label."""

    control: Control


class Controls(Parent[ControlItem]):
    program: str  # its name; empty for that of the nearest block above


_Marked = Claim | Emphasis | CodeSpan | Formula | Link | Image
Inline = Words | LineBreak | Quoted | FootnoteMark | RawHtml | HtmlTag | _Marked
_Prose = Paragraph | Heading | Formula | Html | List | BlockQuote | Divider | ProseTable | Footnotes
Standalone = _Prose | PlainCode | ProgramCode | TaskCode | Details | Faq | Lessons | TaskSection | Controls
Node = Inline | Standalone | ListItem | TableRow | Footnote | ControlItem
