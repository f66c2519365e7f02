"""Give every quote, claim, link and anchor in a page's tokens its line, and collect them."""

import bisect
import re
import urllib.parse
from collections.abc import Callable, Iterable
from typing import Any

from markdown_it.token import Token

from lessonbake.problems import Problem, Slip
from lessonbake.read import quotes, values
from lessonbake.read.fences import swallowed_by_html
from lessonbake.read.model import Link, Phrase, Place, Quote
from lessonbake.read.quotes import TypedQuote
from lessonbake.read.raw_html import Address, Anchor, HtmlReader, Prose
from lessonbake.read.syntax import tex
from lessonbake.read.syntax.parser import lesson_markdown
from lessonbake.read.syntax.tokens import MAX_NESTING


class ProseReader:
    """Leaves on each token, in `meta`, what rendering it will need."""

    def __init__(
        self, file: str, blocks: dict[int, tuple[Place, ...]], references: Any, problems: list[Problem]
    ) -> None:
        """`blocks` are those that each fence shows, by its line. `references` are the page's link definitions."""
        self._file, self._blocks, self._references, self._problems = file, blocks, references, problems
        self._fence_lines = sorted(blocks)
        self.quotes: list[Quote] = []
        self.anchors: dict[str, int] = {}
        self.equations: dict[str, int] = {}

    def read_block(self, token: Token) -> None:
        line = token.map[0] + 1 if token.map else 1
        if token.type == "fence" and token.info.strip() == "math":  # GitHub's other way to write `$$`
            token.type, token.meta = "tex", {"tex": "\n" + token.content, "display": True, "label": None}
        if token.type == "inline":
            self._read_inline(token.children or [], token.content, line, None)
        elif token.type == "container_open" and token.info != "task":
            token.children = self.markdown(token.content, line)
        else:
            self._read_token(token, line, None, HtmlReader())

    def markdown(self, text: str, line: int, home: Place | None = None) -> list[Token]:
        """A caption or a title, as inline tokens."""
        tokens = lesson_markdown().parseInline(text, {"references": self._references})[0].children or []
        self._read_inline(tokens, text, line, home)
        return tokens

    def phrase(self, text: str, line: int, home: Place | None = None) -> Phrase:
        """Text that is not Markdown, but may hold quotes."""
        if stray := re.search(r"\]\{\s*check\s*=", text):
            self._report(Slip("a claim cannot stand here", "Make it in the page's text.", stray[0]), line)
        return self._phrase(quotes.split(text), _lines_of(text, line), home)

    def label(self, name: str, line: int) -> None:
        """Claim an anchor that links depend on being unique."""
        if name in self.anchors:
            slip = Slip(f"the label `{name}` is already used on line {self.anchors[name]}", "Rename one.", name)
            self._report(slip, line)
        self.anchors.setdefault(name, line)

    def _report(self, slip: Slip, line: int) -> None:
        self._problems.append(slip.at(self._file, line))

    def _read_inline(self, tokens: list[Token], source: str, first_line: int, home: Place | None) -> None:
        html, line_at = HtmlReader(), _lines_of(source, first_line)
        left_alone = 0  # the line of a quote or formula that is inside HTML's own code
        for token in tokens:
            if "offset" not in token.meta:
                continue
            if token.level + token.nesting >= MAX_NESTING:
                self._report(Slip(f"claims are nested more than {MAX_NESTING - 1} deep", "Flatten them."), first_line)
            if html.is_in_code and token.type in ("quote", "slip", "tex"):
                token.type = "text"
                left_alone = line_at(token.meta["offset"])
            else:
                self._read_token(token, line_at(token.meta["offset"]), home, html)
        if left_alone and html.is_in_code:
            advice = "Close the tag; or, to show it, put it in backticks."
            self._report(
                Slip("this would be shown as typed, because an HTML tag for code is left open", advice), left_alone
            )

    def _read_token(self, token: Token, line: int, home: Place | None, html: HtmlReader) -> None:
        meta = token.meta
        if meta.get("piece"):
            meta["quote"] = self._quote(meta.pop("piece"), line, home, meta.pop("words", ""))
        elif token.type == "quoting_code":
            meta["phrase"] = self.phrase(token.content, line, home)
        elif token.type == "tex":
            self._read_tex(token, line, home)
        elif token.type in ("html_block", "html_inline"):
            meta["pieces"], meta["in_text"] = self._read_html(token.content, line, home, html)
        elif token.type in ("link_open", "image"):
            meta["link"] = self._link(str(token.attrs.get("href", token.attrs.get("src"))), line)
            meta["title"] = self.phrase(str(token.attrs.get("title", "")), line, home)
            self._read_inline(token.children or [], token.content, line, home)

    def _quote(self, piece: TypedQuote | Slip, line: int, home: Place | None, words: str = "") -> Quote | None:
        if isinstance(piece, Slip):
            self._report(piece, line)
            return None
        if home is None and (above := bisect.bisect_left(self._fence_lines, line)):
            home = self._blocks[self._fence_lines[above - 1]][-1]
        self.quotes.append(Quote(piece.source, piece.question, piece.inside, line, home, " ".join(words.split())))
        return self.quotes[-1]

    def _phrase(
        self, pieces: Iterable[tuple[int, str | TypedQuote | Slip]], line_at: Callable[[int], int], home: Place | None
    ) -> Phrase:
        return tuple(
            piece if isinstance(piece, str) else self._quote(piece, line_at(offset), home) or "0"
            for offset, piece in pieces
            if piece
        )

    def _link(self, address: str, line: int) -> Link | None:
        if "{{" in urllib.parse.unquote(address):
            self._report(Slip("a quote cannot stand in a link's address", "Put it in the link's text.", "{{"), line)
            return None
        return Link(address, line)

    def _read_tex(self, token: Token, line: int, home: Place | None) -> None:
        source, label = token.meta["tex"], token.meta["label"]
        token.meta.update(line=line, phrase=self._phrase(tex.split(source), _lines_of(source, line), home))
        if label is not None:
            last_line = line + source.count("\n")
            try:
                self.label(values.label(label), last_line)
            except Slip as slip:
                self._report(Slip(f"this equation's name {slip.message}", slip.advice, label), last_line)
            self.equations.setdefault(label, len(self.equations) + 1)

    def _read_html(
        self, markup: str, line: int, home: Place | None, html: HtmlReader
    ) -> tuple[list[str | Quote | Link], set[int]]:
        """Its pieces, and the places among them that are between tags."""
        pieces: list[str | Quote | Link] = []
        in_text = set()
        line_at = _lines_of(markup, line)
        for offset, piece in html.read(markup):
            if isinstance(piece, Prose):
                in_text.add(len(pieces))
                self._problems += swallowed_by_html(self._file, line_at(offset), piece.text)
            elif isinstance(piece, Anchor):
                self.anchors.setdefault(piece.name, line_at(offset))
            elif isinstance(piece, Address):
                pieces.append(self._link(piece.text, line_at(offset)) or "")
            else:
                pieces.append(piece if isinstance(piece, str) else self._quote(piece, line_at(offset), home) or "")
        return pieces, in_text


def as_phrase(tokens: Iterable[Token]) -> Phrase:
    """The words of inline tokens that have been read, without their markup."""
    phrase: list[str | Quote] = []
    for token in tokens:
        if token.type in ("text", "code_inline"):
            phrase.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            phrase.append(" ")
        elif token.type == "quote" and token.meta["quote"]:
            phrase.append(token.meta["quote"])
        else:
            phrase += token.meta.get("phrase") or as_phrase(token.children or [])
    return tuple(phrase)


def _lines_of(text: str, first_line: int) -> Callable[[int], int]:
    breaks = [newline.start() for newline in re.finditer("\n", text)]
    return lambda offset: first_line + bisect.bisect_left(breaks, offset)
