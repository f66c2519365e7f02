"""The page that a reviewer reads."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

import jinja2
from markupsafe import Markup

from lessonbake.comparing.changes import Change, PageChange
from lessonbake.comparing.embedding import data_address, embedded, without_fetching
from lessonbake.comparing.marking import marked
from lessonbake.comparing.parts import Part
from lessonbake.comparing.tree import Element, parse
from lessonbake.layout import CONTENT
from lessonbake.render.theme import FOLDER as THEME

OPENING = b'<!doctype html>\n<html lang="en" class="lessonbake-diff">'  # by which an earlier one is known

_HERE = Path(__file__).parent
_NOT_FOR_CONTENT = ("navigation.css", "search.css", "run/")
_FONT = re.compile(r"url\((fonts/[\w.-]+)\)")
_ADJACENT = re.compile(r"</(del|ins)>(\s*)<\1>")


def as_page(
    pages: Sequence[PageChange], revision: str, theme: Mapping[str, bytes], own_styles: tuple[str, str]
) -> bytes:
    """`theme` is its files, and `own_styles` the site's further CSS on each side."""
    writer = _Writer()
    sections = [(page, Markup("".join(writer.changes(page)))) for page in pages]
    styles = _theme_styles(theme, has_maths=any("<math" in html for _, html in sections))
    for side, css in zip(("before", "after"), own_styles, strict=True):
        styles += css and f"@scope (.diff-{side}) {{{without_fetching(css)}}}"
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    html = environment.from_string((_HERE / "page.html").read_text(encoding="utf-8")).render(
        styles=[Markup(Element("style", {}, [css]).html) for css in (styles, (_HERE / "page.css").read_text("utf-8"))],
        sections=sections,
        revision=revision,
        content=CONTENT,
    )
    return OPENING + html.encode(errors="replace")


def _theme_styles(theme: Mapping[str, bytes], has_maths: bool) -> str:
    def font(found: re.Match[str]) -> str:
        data = has_maths and theme.get(f"{THEME}/{found[1]}")
        return f"url({data_address(found[1], data)})" if data else "local(math)"

    names = (path.removeprefix(f"{THEME}/") for path in theme if path.endswith(".css"))
    used = sorted((name for name in names if not name.startswith(_NOT_FOR_CONTENT)), key="theme.css".__ne__)
    css = "\n".join(theme[f"{THEME}/{name}"].decode("utf-8-sig", errors="replace") for name in used)
    return without_fetching(_FONT.sub(font, css))


class _Writer:
    def __init__(self) -> None:
        self._serials = itertools.count()

    def changes(self, page: PageChange) -> Iterator[str]:
        if page.status in ("new", "removed"):
            if inside := "".join(f"<div>{self._html(part)}</div>\n" for part in page.latest.parts or ()):
                yield f'<div class="diff-side diff-{"after" if page.after else "before"} diff-whole">{inside}</div>\n'
            return
        told: list[str] = []
        setting = ""
        changed = {change.after for change in page.changes}
        for change in page.changes:
            if change.setting != setting:
                setting, told = change.setting, []
                yield f'<h3 class="diff-setting">With {escape(setting)}</h3>\n'
            headings = [each for each in change.headings if each.level > 1]
            for depth, heading in enumerate(headings):
                if told[depth : depth + 1] != [heading.key]:
                    told[depth:] = [heading.key]
                    yield self._heading(heading, level=min(depth + 3 + bool(setting), 6))
            del told[len(headings) :]
            yield self._change(change, changed)

    def _heading(self, heading: Part, level: int) -> str:
        words = Element("", {}, parse(heading.html).all(f"h{heading.level}")[0].children)
        return f"<h{level}>{self._html(heading, words)}</h{level}>\n"

    def _change(self, change: Change, changed: set[Part | None]) -> str:
        old, new = change.before, change.after
        if old and new:
            before, after = marked(old, new)
            sides = self._side("before", "Before", old, before) + self._side("after", "After", new, after)
        elif new:
            sides = self._side("after", "Moved here" if change.has_moved else "Added", new)
        else:
            assert old
            sides = self._side("before", "Removed", old)
        caption = new.caption if new and new.caption not in changed else None
        return f'<div class="diff-change">{sides}{self._html(caption) if caption else ""}</div>\n'

    def _side(self, side: str, label: str, part: Part, element: Element | None = None) -> str:
        html = f'<p class="diff-label">{label}</p><div>{self._html(part, element)}</div>'
        return f'<div class="diff-side diff-{side}">{html}</div>'

    def _html(self, part: Part, element: Element | None = None) -> str:
        element = element or parse(part.html)
        if part.kind == "heading":  # which here heads nothing
            for heading in element.all(f"h{part.level}"):
                heading.tag, heading.attributes = "p", {"class": "diff-heading"}
        for scrolling in (each for each in element.walk() if each.tag == "pre" or each.has_class("table", "rich")):
            scrolling.attributes["tabindex"] = "0"
        html = embedded(element, part.files, next(self._serials))
        return _ADJACENT.sub(r"\2", html)
