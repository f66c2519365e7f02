"""A chart's data, as the file that readers download."""

import csv
import io
import itertools
import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from lessonbake.runtime.records import Column, Series

_MOST_ROWS = 250_000


def as_csv(series: Sequence[Series]) -> bytes:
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


def has_rows(series: Series) -> bool:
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
