"""A page's prose as Markdown that Jupyter can show: quotes filled in, and nothing of our own syntax left."""

import html
import re
from collections.abc import Callable, Sequence
from urllib.parse import urljoin

from markdown_it.token import Token

from lessonbake.figures.gather import Figures
from lessonbake.read.model import Link, Quote
from lessonbake.render.links import Destination, is_elsewhere
from lessonbake.render.mathml import as_tex, filled
from lessonbake.render.tex_rows import in_rows

_SPECIAL = re.compile(r"[\\`*\[\]<$|~#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=>|\+(?: |$)|-(?: |-*$)|=+$))", re.MULTILINE)
_BAR = re.compile(r"(\\(?:text|begin\{array\})\{[^{}]*\})|\|")  # or what holds one as a character
_MARKS = {"em": "*", "strong": "**", "s": "~~"}
_ALIGNMENTS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}
# `as_tex` moves punctuation up to these private-use characters, which only the MathML converter's caller restores.
_AS_TEX = {0xF0000 + code: chr(code) for code in range(128)} | {
    0xF0000 + ord(char): tex
    for char, tex in {**{char: f"\\{char}" for char in "#$%&_{} "}, "\\": "\\backslash ", "^": "\\^{}"}.items()
}


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


class InlineWriter:
    def __init__(self, figures: Figures, follow: Callable[[Link | None], Destination], page_url: str) -> None:
        """With no `page_url`, a link within the site could lead nowhere, so only its words are kept."""
        self._figures, self._follow, self._page_url = figures, follow, page_url

    def write(self, tokens: Sequence[Token], is_in_table: bool = False) -> str:
        parts, link_ends = [], []
        for index, token in enumerate(tokens):
            if token.type == "link_open":
                destination = self._follow(token.meta["link"])
                url, name = self._url(destination), destination.name * (tokens[index + 1].type == "link_close")
                parts.append((url and "[") + escaped(name))
                link_ends.append(url and f"](<{url}>)")
            else:
                parts.append(link_ends.pop() if token.type == "link_close" else self.token(token, is_in_table))
        return "".join(parts)

    def token(self, token: Token, is_in_table: bool = False) -> str:
        figures, meta = self._figures, token.meta
        match token.type:
            case "text":
                return escaped(token.content)
            case "quote":
                return escaped(figures.value(meta["quote"]))
            case "code_inline" | "quoting_code":
                return _code_span(figures.fill(meta.get("phrase", (token.content,))))
            case "softbreak":
                return "\n"
            case "hardbreak":
                return "  \n"
            case "tex":
                return self._tex(token, is_in_table)
            case "html_inline" | "html_block":
                return "".join(map(self._html, meta["pieces"]))
            case "image":
                alt, url = self.write(token.children or []), self._url(self._follow(meta["link"]))
                return f"![{alt}](<{url}>)" if url else alt
            case "footnote_ref":
                return f"<sup>{meta['id'] + 1}</sup>"
        return _MARKS.get(token.tag, "")

    def _url(self, destination: Destination) -> str:
        if is_elsewhere(destination.href):
            return destination.href
        return self._page_url and urljoin(self._page_url, destination.href)

    def _html(self, piece: str | Quote | Link) -> str:
        if isinstance(piece, Link):
            return html.escape(self._url(self._follow(piece)))
        return piece if isinstance(piece, str) else html.escape(self._figures.value(piece))

    def _tex(self, token: Token, is_in_table: bool) -> str:
        tex = in_rows("".join(as_tex(filled(token.meta["phrase"], self._figures))))
        if is_in_table:  # where Markdown would end the cell at a bar
            tex = _BAR.sub(lambda found: found[1] or "\\vert ", tex).rstrip()
        dollars = "$$" if token.meta["display"] else "$"
        return f"{dollars}{tex.translate(_AS_TEX)}{dollars}"


def _code_span(code: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
    return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"


class BlockWriter:
    """Is given a page's tokens in turn. It writes nothing for a kind that it does not know."""

    def __init__(self, inline: InlineWriter) -> None:
        self._inline = inline
        self._lines: list[str] = []
        self._indents: list[str] = []  # one for each open list item and block quote
        self._gap: int | None = None  # if a blank line is due, how many of those it is inside
        self._tight: set[int] = set()  # the depths of the open items that no blank line may follow
        self._opening = self._closing = ""  # of the next inline text
        self._row: list[tuple[str, str]] | None = None  # each cell's text, and its alignment

    def take(self) -> str:
        """All that has been written. What follows starts at the margin, even inside a list."""
        text = "\n".join(self._lines)
        self._lines, self._indents, self._gap = [], [""] * len(self._indents), None
        return text

    def paragraph(self, text: str) -> None:
        self._write(text)
        self._gap = len(self._indents)

    def add(self, token: Token) -> None:
        match token.type:
            case "inline" | "lesson_card":
                self._add_text(self._inline.write(token.children or [], is_in_table=self._row is not None))
            case "heading_open":
                self._opening = "#" * int(token.tag[1]) + " "
            case "alert_title_open":
                self._opening = self._closing = "**"
            case "footnote_open":
                self._opening = f"<sup>{token.meta['id'] + 1}</sup> "
            case "list_item_open":
                self._indents.append(f"{token.info}{token.markup} ")
                self._opening = {True: "[x] ", False: "[ ] ", None: ""}[token.meta.get("checked")]
            case "blockquote_open" | "alert_open":
                self._indents.append("> ")
            case "list_item_close":
                is_tight = len(self._indents) in self._tight
                self._tight.discard(len(self._indents))
                self._indents.pop()
                self._gap = None if is_tight else len(self._indents)
            case "blockquote_close" | "alert_close":
                self._indents.pop()
                self._gap = len(self._indents)
            case "paragraph_close" if token.hidden:
                self._tight.add(len(self._indents))
            case "paragraph_close" | "heading_close" | "alert_title_close":
                self._gap = len(self._indents)
            case "bullet_list_close" | "ordered_list_close" | "table_close":
                self._gap = len(self._indents)
            case "hr" | "footnote_block_open":
                self.paragraph("***")
            case "tex" | "html_block":
                self.paragraph(self._inline.token(token).strip("\n"))
            case "fence" | "code_block":
                fence = "~" * max([3, *(len(run) + 1 for run in re.findall("~+", token.content))])
                self.paragraph(f"{fence}{''.join(token.info.split()[:1])}\n{token.content.rstrip()}\n{fence}")
            case "container_open" if token.info == "details" and token.children:
                self.paragraph(f"**{self._inline.write(token.children)}**")
            case "tr_open" | "th_open" | "td_open" | "tr_close":
                self._add_to_table(token)

    def _add_text(self, text: str) -> None:
        if self._row is not None:
            self._row[-1] = (re.sub(r"(?<!\\)\|", r"\\|", text.replace("\n", " ")), self._row[-1][1])
            return
        text = text.replace("\n", " ") if self._opening.startswith("#") else _OPENS_A_BLOCK.sub(r"\1\\", text)
        self._write(f"{self._opening}{text}{self._closing}")
        self._opening = self._closing = ""

    def _add_to_table(self, token: Token) -> None:
        if self._row is None:
            self._row = []
        elif token.type != "tr_close":
            alignment = _ALIGNMENTS.get(str(token.attrs.get("style")), "---")
            self._row.append(("", alignment if token.tag == "th" else ""))
        else:
            texts, alignments = zip(*self._row, strict=True)
            for cells in (texts, alignments) if any(alignments) else (texts,):
                self._write(f"| {' | '.join(cells)} |")
            self._row = None

    def _write(self, text: str) -> None:
        if self._gap is not None and self._lines:
            self._lines.append("".join(self._indents[: self._gap]).rstrip())
        self._gap = None
        for line in text.split("\n"):
            self._lines.append("".join(self._indents) + line)
            self._indents = [indent if indent == "> " else " " * len(indent) for indent in self._indents]
