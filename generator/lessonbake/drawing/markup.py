"""What a program showed, as HTML. The build and the reader's browser draw it alike."""

import base64
import itertools
from html import escape

from lessonbake.drawing import chart, chart_csv
from lessonbake.messages.outputs import Chart, Output, Picture, Publish, Replay, Rich, Table, Text, Traceback

DOWNLOAD_DATA = "Chart data (CSV)"
_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "jpg": "image/jpeg",
    "csv": "text/csv",
    "json": "application/json",
}


class Painter:
    def __init__(self, prefix: str, publish: Publish, download: str = DOWNLOAD_DATA) -> None:
        """`prefix` starts every id."""
        self._prefixes = (f"{prefix}{number}" for number in itertools.count(1))
        self._publish, self._download = publish, download

    def as_html(self, output: Output, alt: str | None = None) -> str:
        """`alt` is the block's. Markdown and TeX come out as typed, since only the build can draw them."""
        match output:
            case Rich("html", markup):
                return rich(output, markup, alt)
            case Text(text) | Traceback(text) | Rich(_, text):
                kind = "output traceback" if isinstance(output, Traceback) else "output"
                shown = escape(text.rstrip(), quote=False)
                return shown and f'<pre class="{kind}"><samp>{shown}</samp></pre>\n'
            case Table():
                return _table(output)
            case Picture():
                described = next(text for text in (output.alt, alt, output.description) if text is not None)
                return picture_as_html(output, described, self._publish) + "\n"
            case Chart():
                svg = chart.as_svg(output, output.alt or alt or chart.describe(output), next(self._prefixes))
                return f'<div class="plot">{svg}</div>\n' + self._data_link(output)
            case Replay():
                return output.as_html(next(self._prefixes), alt, self._publish) + "\n"

    def _data_link(self, shown: Chart) -> str:
        address, name = self._publish(chart_csv.as_csv(shown), "csv"), escape(chart_csv.file_name(shown))
        return f'<a class="data" href="{address}" download="{name}">{escape(self._download)}</a>\n'


def as_address(data: bytes, suffix: str) -> str:
    """Publishes a file where there is no site to hold it."""
    return f"data:{_TYPES[suffix]};base64,{base64.b64encode(data).decode()}"


def picture_as_html(picture: Picture, alt: str, publish: Publish) -> str:
    size = f' width="{picture.size[0]}" height="{picture.size[1]}"' if picture.size else ""
    kind = "picture line-art" if picture.is_line_art else "picture"
    return f'<img class="{kind}" src="{publish(picture.data, picture.suffix)}" alt="{escape(alt)}"{size}>'


def rich(output: Rich, markup: str, alt: str | None) -> str:
    described = output.alt or (alt if "<table" not in output.text else None)
    label = f' role="group" aria-label="{escape(described)}"' if described else ""
    return f'<div class="rich"{label}>{markup}</div>\n'


def _table(table: Table) -> str:
    classes = [' class="number"' if is_numeric else "" for is_numeric in table.numeric]

    def row(cells: tuple[str, ...], tag: str) -> str:
        tags = [tag if cell else "td" for cell in cells]  # an empty cell heads nothing
        html = (f"<{own}{kind}>{escape(cell)}</{own}>" for own, cell, kind in zip(tags, cells, classes, strict=True))
        return f"<tr>{''.join(html)}</tr>\n"

    body = "".join(row(cells, "td") for cells in table.rows)
    return (
        f'<div class="table"><table>\n<thead>{row(table.header, "th")}</thead>\n<tbody>{body}</tbody></table></div>\n'
    )
