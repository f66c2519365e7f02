"""A block as HTML: its code, and then what it showed."""

import hashlib
import re
from collections.abc import Callable
from html import escape

from markdown_it.token import Token

from lessonbake.figures.exhibits import Exhibit
from lessonbake.figures.gather import Figures
from lessonbake.locks import deployed
from lessonbake.problems import Problem
from lessonbake.read.model import Block, Page, Place
from lessonbake.read.syntax.parser import github_markdown
from lessonbake.render.highlight import highlighted
from lessonbake.render.links import relative_href
from lessonbake.render.mathml import BadTex, as_mathml
from lessonbake.runtime import chart
from lessonbake.runtime.records import Chart, Output, Picture, Rich, Table, Text, Traceback


class BlockRenderer:
    def __init__(
        self, page: Page, figures: Figures, render_caption: Callable[[list[Token]], str], problems: list[Problem]
    ) -> None:
        self._page, self._figures, self._render_caption, self._problems = page, figures, render_caption, problems
        self._charts = 0
        self.pictures: dict[str, bytes] = {}  # by their path in the site

    def render(self, place: Place) -> str:
        block = self._page.programs[place.program].blocks[place.block]
        shown = "".join(self._exhibit(exhibit, block) for exhibit in self._figures.exhibits.get(place, ()))
        html = _code(block) + shown
        return html and f'<div class="block">\n{html}</div>\n'

    def _exhibit(self, exhibit: Exhibit, block: Block) -> str:
        alt = None if exhibit.alt is None else self._figures.fill(exhibit.alt)
        html = "".join(self._output(output, alt, block) for output in exhibit.outputs)
        if exhibit.number is None:
            return html
        caption = exhibit.caption or ""
        words = escape(caption) if isinstance(caption, str) else self._render_caption(caption)
        heading = f"<figcaption><b>{exhibit.name}{words and '.'}</b> {words}</figcaption>\n"
        anchor = f' id="{escape(exhibit.label)}"' if exhibit.label else ""
        return f"<figure{anchor}>\n{heading + html if exhibit.kind == 'Table' else html + heading}</figure>\n"

    def _output(self, output: Output, alt: str | None, block: Block) -> str:
        match output:
            case Text(text) | Traceback(text):
                kind = "output" if isinstance(output, Text) else "output traceback"
                shown = escape(text.rstrip(), quote=False)
                return shown and f'<pre class="{kind}"><samp>{shown}</samp></pre>\n'
            case Table():
                return _table(output)
            case Picture():
                return self._picture(
                    output, next(text for text in (output.alt, alt, output.description) if text is not None)
                )
            case Chart():
                self._charts += 1
                svg = chart.as_svg(output, alt or chart.describe(output), f"_chart{self._charts}")
                return f'<div class="plot">{svg}</div>\n'
            case Rich():
                described = output.alt or (alt if "<table" not in output.text else None)
                label = f' role="group" aria-label="{escape(described)}"' if described else ""
                return f'<div class="rich"{label}>{self._rich(output, block)}</div>\n'

    def _picture(self, picture: Picture, alt: str) -> str:
        path = f"{deployed.FOLDER}/{hashlib.sha256(picture.data).hexdigest()[:16]}.{picture.suffix}"
        self.pictures[path] = picture.data
        size = f' width="{picture.size[0]}" height="{picture.size[1]}"' if picture.size else ""
        kind = "picture line-art" if picture.is_line_art else "picture"
        return f'<img class="{kind}" src="{relative_href(self._page.address, path)}" alt="{escape(alt)}"{size}>\n'

    def _rich(self, rich: Rich, block: Block) -> str:
        if rich.language == "html":
            return rich.text
        if rich.language == "markdown":
            return str(github_markdown().render(rich.text))
        try:
            return as_mathml([re.sub(r"^(\$+|\\\[)|(\$+|\\\])$", "", rich.text.strip())], display=True)
        except BadTex as slip:
            message = f"this block displays an object, and {slip.message.replace('this TeX', 'its TeX')}"
            self._problems.append(Problem(self._page.file, block.fence, message, "Print it instead."))
            return ""


def _code(block: Block) -> str:
    if block.options.code == "hide" or not block.code.strip():
        return ""
    html = highlighted(block.code, "python", block.changed)
    if block.options.code != "fold":
        return html
    lines = block.code.strip("\n").count("\n") + 1
    changes = ", ".join(f"<code>{escape(name)}</code>" for name in block.changed_names)
    about = f"{lines} line{'s' * (lines > 1)}" + (changes and f", with another {changes}")
    summary = f"{escape(block.options.fold_title)} <small>{about}</small>"
    return f'<details class="folded"><summary>{summary}</summary>\n{html}</details>\n'


def _table(table: Table) -> str:
    classes = [' class="number"' if is_numeric else "" for is_numeric in table.numeric]

    def row(cells: tuple[str, ...], tag: str) -> str:
        html = (f"<{tag}{kind}>{escape(cell)}</{tag}>" for cell, kind in zip(cells, classes, strict=True))
        return f"<tr>{''.join(html)}</tr>\n"

    body = "".join(row(cells, "td") for cells in table.rows)
    return (
        f'<div class="table"><table>\n<thead>{row(table.header, "th")}</thead>\n<tbody>{body}</tbody></table></div>\n'
    )
