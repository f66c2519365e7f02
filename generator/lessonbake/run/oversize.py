"""Outputs that are too large for a page."""

from lessonbake.problems import Slip
from lessonbake.runtime.records import Chart, Output, Picture, Rich, Table

MAX_TABLE_CELLS = 250_000
MAX_CHART_POINTS = 1_000_000
MAX_EXHIBIT_BYTES = 25_000_000

TO_DRAW_LESS = "Give a plot of very many points `rasterized=True`, and thin a large image, as in `image[::4, ::4]`."


def oversize(output: Output) -> Slip | None:
    """Its message says what the program did."""
    match output:
        case Table(header, rows) if (cells := len(header) * len(rows)) > MAX_TABLE_CELLS:
            message = f"showed a table of {cells:,} cells, over the limit of {MAX_TABLE_CELLS:,}"
            return Slip(message, "Show its first rows, and link to the whole as a file.")
        case Chart(lines) if (points := sum(map(len, lines.values()))) > MAX_CHART_POINTS:
            message = f"plotted {points:,} points, over the limit of {MAX_CHART_POINTS:,}"
            return Slip(message, "Call `plot()` less often: on every hundredth step, say.")
        case Picture(data) if len(data) > MAX_EXHIBIT_BYTES:
            return Slip(f"drew a picture of more than {MAX_EXHIBIT_BYTES // 10**6} MB", TO_DRAW_LESS)
        case Rich(_, text) if len(text) > MAX_EXHIBIT_BYTES:
            return Slip(f"displayed an object of more than {MAX_EXHIBIT_BYTES // 10**6} MB", "Display a part of it.")
    return None
