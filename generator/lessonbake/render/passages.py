"""A page as plain text, heading by heading. It takes only the kinds of token that it knows a reader may see."""

import html
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from markdown_it.token import Token

from lessonbake.figures.gather import Figures
from lessonbake.read.model import Link, Page, Place, Quote
from lessonbake.render.links import Destination
from lessonbake.render.mathml import Quoted, as_tex, filled
from lessonbake.render.views import Entry

_PROSE_ONLY = ("task", "hint")  # containers, whose code may give an answer away
_NOT_TEXT = re.compile(
    r"<(script|style|template)\b.*?(?:</\1\s*>|\Z)|<[/!a-z](?:\"[^\"]*\"|'[^']*'|[^>])*+>?", re.I | re.S
)
_TEX_LAYOUT = re.compile(
    r"\\(?:(?:begin|end)\{[^}]*\}|text\w*|math\w+|operatorname|left|right|q?quad|[^a-zA-Z])|[\\{}&]"
)


@dataclass
class Passage:
    anchor: str
    heading: str
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


class Passages:
    def __init__(self, page: Page, figures: Figures, follow: Callable[[Link | None], Destination]) -> None:
        self._page, self._figures, self._follow = page, figures, follow
        self.all = [Passage("", "")]
        self._current = self.all[0]
        self._containers: list[tuple[str, Passage]] = []  # those that are open, each with the passage that it is in
        self._answers: list[tuple[str, list[str]]] = []
        for index, token in enumerate(page.tokens):
            self._read(token, page.tokens[index - 1] if index else None)

    @property
    def answers(self) -> list[tuple[str, str]]:
        """Each question in a `::: faq`, with its answer."""
        return [(question, _as_line(answer)) for question, answer in self._answers]

    def _read(self, token: Token, before: Token | None) -> None:
        match token.type:
            case "inline" if before and before.type == "heading_open":
                self._begin(before, self._words(token.children or []))
            case "inline" | "lesson_card":
                self._add_prose(self._words(token.children or []))
            case "tex":
                self._add_prose(self._words([token]))
            case "html_block":
                pieces = (self._markup(piece) for piece in token.meta["pieces"])
                self._add_prose(html.unescape(_NOT_TEXT.sub(" ", "".join(pieces))))
            case "fence" | "code_block":
                self._add_code(token.content)
            case "blocks":
                for place in token.meta["places"]:
                    self._add_block(place)
            case "container_open":
                self._add_prose(self._words(token.children or []) if token.info == "details" else "")
                self._containers.append((token.info, self._current))
            case "container_close" if self._containers:
                _, self._current = self._containers.pop()
            case "footnote_open":
                self._current = Passage(f"fn{token.meta['id'] + 1}", "")
                self.all.append(self._current)

    def _begin(self, opening: Token, heading: str) -> None:
        if "question" in opening.meta:
            self._answers.append((heading, []))
        else:
            self._add_to_answer(heading)
        if opening is self._page.tokens[0] and opening.tag == "h1":
            self._current.heading = heading
        else:
            self._current = Passage(str(opening.attrs["id"]), heading)
            self.all.append(self._current)

    def _add_prose(self, text: str) -> None:
        self._current.prose.append(text)
        self._add_to_answer(text)

    def _add_to_answer(self, text: str) -> None:
        if self._answers and any(name == "faq" for name, _ in self._containers):
            self._answers[-1][1].append(text)

    def _add_code(self, code: str) -> None:
        if not any(name in _PROSE_ONLY for name, _ in self._containers):
            self._current.code.append(code)

    def _add_block(self, place: Place) -> None:
        block = self._page.programs[place.program].blocks[place.block]
        if block.options.code != "hide":
            self._add_code(block.code)
        for exhibit in self._figures.exhibits.get(place, ()):
            if caption := exhibit.caption:
                self._add_prose(caption if isinstance(caption, str) else self._words(caption))

    def _markup(self, piece: str | Quote | Link) -> str:
        if isinstance(piece, Quote):
            return html.escape(self._figures.value(piece))
        return piece if isinstance(piece, str) else ""

    def _words(self, tokens: Sequence[Token]) -> str:
        words = []
        for index, token in enumerate(tokens):
            match token.type:
                case "text" | "code_inline":
                    words.append(token.content)
                case "softbreak" | "hardbreak":
                    words.append(" ")
                case "html_inline" if token.content.lower().startswith("<br"):
                    words.append(" ")
                case "quote":
                    words.append(self._figures.value(token.meta["quote"]))
                case "quoting_code":
                    words.append(self._figures.fill(token.meta["phrase"]))
                case "tex" if token.meta["display"]:  # whose source would only clutter a result
                    quotes = (each for each in token.meta["phrase"] if isinstance(each, Quote))
                    words.append(" ".join(map(self._figures.value, quotes)))
                case "tex":
                    pieces = filled(token.meta["phrase"], self._figures)
                    words += map(_as_words, pieces, as_tex(pieces))
                case "image":
                    words.append(self._words(token.children or []))
                case "link_open" if tokens[index + 1].type == "link_close":
                    words.append(self._follow(token.meta["link"]).name)
        return "".join(words)


def _as_words(piece: str | Quoted, tex: str) -> str:
    if isinstance(piece, str):
        return _TEX_LAYOUT.sub(" ", piece)
    return f"({piece.text})" if tex.startswith("{(") else piece.text


def search_record(page: Entry, tags: tuple[str, ...], passages: list[Passage]) -> bytes:
    """The page's line in the search index."""
    record = {
        "address": page.address,
        "title": f"{page.lesson.number} {page.title}" if page.lesson else page.title,
        "about": _as_line([page.description, ", ".join(tags)]),
        "passages": [[each.anchor, each.heading, _as_line(each.prose), _as_line(each.code)] for each in passages],
    }
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _as_line(texts: list[str]) -> str:
    return " ".join(" ".join(texts).split())
