"""`lessonbake.display`: put an object on the page."""

import base64
import numbers
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lessonbake.runtime import formats, pyplot
from lessonbake.runtime.records import Output, Picture, Rich, Table

Format = str | Mapping[str, str] | None
_Columns = Sequence[tuple[Any, list[Any]]]

_REPRESENTATIONS = {  # best first
    "text/html": "_repr_html_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
}
_SUFFIXES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg"}


@dataclass
class Screen:
    """Where the running program's displays go."""

    show: Callable[[Output], None] | None = None  # None outside a lesson
    language: str = "en"


screen = Screen()


def display(obj: object, format: Format = None, alt: str | None = None, caption: str | None = None) -> None:
    """Show a table (a list of dicts), a matplotlib figure, or an object with `_repr_html_` or one of its family.

    `format` is a quote's format, such as ".2f", for each column of numbers that are not all integers; or a dict
    of formats by column. `alt` describes a picture to those who cannot see it, and `caption` makes it a numbered
    figure or table. Anything else, and everything outside a lesson, is printed.
    """
    if screen.show is None:
        print(obj)
        return
    for name, text in (("alt", alt), ("caption", caption)):
        if not isinstance(text, str | None):
            raise TypeError(f"display()'s {name} must be text, not {type(text).__name__}")
    output = _as_output(obj, format)
    if output is None:
        if caption or alt:
            raise TypeError(f"display() prints a {type(obj).__name__} as text, which takes no alt or caption")
        print(_cell(obj, format) if isinstance(format, str) else obj)
    elif isinstance(output, Table):
        screen.show(replace(output, caption=caption))
    else:
        screen.show(replace(output, alt=alt, caption=caption))


def display_last_value(value: object) -> None:
    """As Jupyter shows a cell's last expression, except for what plotting calls return, which is only noise."""
    if value is None:
        return
    output = _as_output(value, None)
    if output and screen.show:
        screen.show(output)
    elif not pyplot.is_plotting_noise(value):
        print(repr(value))


def _as_output(obj: Any, format: Format) -> Picture | Table | Rich | None:
    if figure := pyplot.whole_figure(obj):
        pyplot.close(figure)  # or it would be shown again at the end of the block
        return pyplot.take_picture(figure)
    if isinstance(obj, list | tuple) and obj and all(isinstance(row, Mapping) for row in obj):
        names = dict.fromkeys(key for row in obj for key in row)
        return _table([(name, [row.get(name) for row in obj]) for name in names], format)
    pandas = sys.modules.get("pandas")
    if pandas and format and isinstance(obj, pandas.DataFrame | pandas.Series):
        counts_rows = obj.ndim > 1 and obj.index.identical(pandas.RangeIndex(len(obj)))
        return _table(_columns_of(pandas.DataFrame(obj)), format, [] if counts_rows else _levels_of(obj.index))
    return None if isinstance(obj, type) else _represented(obj)


def _levels_of(index: Any) -> _Columns:
    return [(name or "", list(index.get_level_values(level))) for level, name in enumerate(index.names)]


def _columns_of(frame: Any) -> _Columns:
    return [
        (" ".join(map(str, name)).strip() if isinstance(name, tuple) else name, list(column))
        for name, column in frame.items()
    ]


def _table(data: _Columns, format: Format, labels: _Columns = ()) -> Table:
    """`labels` come first, and take a format only by name."""
    columns = [*labels, *data]
    names = [name for name, _ in columns]
    if isinstance(format, Mapping) and (unknown := [name for name in format if name not in names]):
        raise ValueError(f"display() has a format for {unknown[0]!r}, but the columns are {names}")

    def cells(position: int, name: Any, values: list[Any]) -> list[str]:
        if isinstance(format, Mapping):
            return [_cell(value, format.get(name, "")) for value in values]
        is_exact = position < len(labels) or all(isinstance(value, numbers.Integral | None) for value in values)
        return [_cell(value, format if format and _is_number(value) and not is_exact else "") for value in values]

    return Table(
        header=tuple(map(str, names)),
        rows=tuple(zip(*(cells(position, *column) for position, column in enumerate(columns)), strict=True)),
        numeric=tuple(all(value is None or _is_number(value) for value in values) for _, values in columns),
    )


def _cell(value: object, spec: str) -> str:
    try:
        return "" if value is None else formats.formatted(value, spec, screen.language)
    except formats.Unquotable as refusal:
        raise ValueError(f"in display(), {refusal}") from None


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number) and not isinstance(value, bool)


def _represented(obj: Any) -> Picture | Rich | None:
    bundle = _call(obj, "_repr_mimebundle_", include=None, exclude=None) or {}
    for mime, method in _REPRESENTATIONS.items():
        if not (data := bundle.get(mime) or _call(obj, method)):
            continue
        if mime not in _SUFFIXES:
            return Rich(mime.removeprefix("text/"), str(data))  # type: ignore[arg-type]
        if mime == "image/svg+xml":  # a notebook puts it inline, where it needs no namespace; a file does
            namespace = "" if "xmlns=" in data else ' xmlns="http://www.w3.org/2000/svg"'
            data = data.replace("<svg", "<svg" + namespace, 1).encode()
        picture = base64.b64decode(data) if isinstance(data, str) else bytes(data)
        return Picture(picture, _SUFFIXES[mime], description=f"A picture of a {type(obj).__name__}")
    return None


def _call(obj: Any, method: str, **arguments: None) -> Any:
    """A representation may come alone, or paired with metadata."""
    data = getattr(obj, method)(**arguments) if hasattr(type(obj), method) else None
    return data[0] if isinstance(data, tuple) else data
