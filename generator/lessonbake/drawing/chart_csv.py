"""The data of one of our own charts, as the file that readers download."""

import csv
import io
import re

from lessonbake.messages.outputs import Chart
from lessonbake.words.formats import formatted

_LONGEST_NAME = 60


def as_csv(chart: Chart) -> bytes:
    """One row for each point. The byte-order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["series", _as_text(chart.across or "x"), _as_text(chart.up or ("value" if chart.unit else "y"))])
    spelt = formatted if chart.unit else repr  # a simulator's clock is a sum of steps, whose last bits are noise
    for name, points in chart.series:
        writer.writerows((_as_text(name), *(spelt(number).removesuffix(".0") for number in each)) for each in points)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def file_name(chart: Chart) -> str:
    """After its series, as in `speed-heading.csv`."""
    words = "-".join(re.findall(r"[^\W_]+", " ".join(name for name, _ in chart.series).lower()))
    return f"{words[:_LONGEST_NAME].rstrip('-') or 'chart'}.csv"


def _as_text(words: str) -> str:
    """So that a spreadsheet does not run it as a formula."""
    return "'" * (words.lstrip()[:1] in ("=", "+", "-", "@")) + words
