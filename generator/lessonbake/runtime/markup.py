"""What a program showed, as HTML. The build and the reader's browser draw it alike."""

import csv
import io
import itertools
import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from html import escape

from lessonbake.runtime import chart, replay
from lessonbake.runtime.records import Chart, Column, Output, Picture, Replay, Rich, Series, Table, Text, Traceback

DOWNLOAD_DATA = "Chart data (CSV)"
_MOST_ROWS = 250_000


class Painter:
    def __init__(self, prefix: str, publish: Callable[[bytes, str], str], download: str = DOWNLOAD_DATA) -> None:
        """`prefix` starts every id. `publish` takes a file's contents and suffix, and gives its address."""
        self._prefixes = (f"{prefix}{number}" for number in itertools.count(1))
        self._publish, self._download = publish, download
        self.offers_data = True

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
                return self._picture(output, described) + self._data_link(output.series)
            case Chart():
                svg = chart.as_svg(output, alt or chart.describe(output), next(self._prefixes))
                return f'<div class="plot">{svg}</div>\n' + self._data_link(chart.as_series(output))
            case Replay(scene):
                return replay.as_html(scene, next(self._prefixes), alt) + "\n"

    def _picture(self, picture: Picture, alt: str) -> str:
        size = f' width="{picture.size[0]}" height="{picture.size[1]}"' if picture.size else ""
        kind = "picture line-art" if picture.is_line_art else "picture"
        return f'<img class="{kind}" src="{self._publish(picture.data, picture.suffix)}" alt="{escape(alt)}"{size}>\n'

    def _data_link(self, series: Sequence[Series]) -> str:
        kept = [each for each in series if _has_rows(each)]
        if not kept or not self.offers_data:
            return ""
        address = self._publish(_as_csv(kept), "csv")
        return f'<a class="data" href="{address}" download="chart.csv">{escape(self._download)}</a>\n'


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


def _as_csv(series: Sequence[Series]) -> bytes:
    """One row for each point. The byte-order mark tells Excel that it is UTF-8."""
    names = list(dict.fromkeys(column.name for each in series for column in each.columns))
    text = io.StringIO()
    writer = csv.writer(text)
    titles = ({column.title for each in series for column in each.columns if column.name == name} for name in names)
    headings = [(own.pop() if len(own) == 1 else "") or name for name, own in zip(names, titles, strict=True)]
    writer.writerow(["series", *map(_as_text, headings)])
    for each in series:
        label = _as_text(" / ".join(filter(None, [each.panel, each.name])))
        columns = {column.name: _cells(column) for column in each.columns}
        rows = itertools.zip_longest(*(columns.get(name, ()) for name in names))
        writer.writerows((label, *row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _has_rows(series: Series) -> bool:
    """An image has none, nor has a surface."""
    lengths = {len(column.values) for column in series.columns}
    is_flattened = any(column.name in ("corners", "extent") for column in series.columns)
    return not is_flattened and len(lengths) == 1 and 0 < lengths.pop() <= _MOST_ROWS


def _cells(column: Column) -> list[str]:
    if names := dict(column.categories):
        return [_as_text(names[value]) for value in column.values]
    if column.since:
        return _dates(column)
    finite = list(filter(math.isfinite, column.values)) or [0.0]
    low, high = min(finite), max(finite)
    shared = int(math.log10(max(1.0, max(-low, high) / (high - low)))) if high > low else 0  # as years or timestamps do
    digits = min(6 + shared, 12)
    return [f"{value:.{15 if value.is_integer() else digits}g}" for value in column.values]


def _dates(column: Column) -> list[str]:
    first = datetime.fromisoformat(column.since)
    is_daily = len(column.since) == len("2000-01-01") and not any(days % 1 > 0 for days in column.values)
    dates = (None if math.isnan(days) else first + timedelta(0, round(days * 86_400, 3)) for days in column.values)
    return ["" if not date else str(date.date() if is_daily else date) for date in dates]


def _as_text(words: str) -> str:
    """So that a spreadsheet does not run it as a formula."""
    return "'" * (words.lstrip()[:1] in ("=", "+", "-", "@")) + words
