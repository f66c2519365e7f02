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
        print(formats.formatted(obj, format, screen.language) if isinstance(format, str) else obj)
    elif isinstance(output, Table):
        screen.show(replace(output, caption=caption))
    else:
        screen.show(replace(output, alt=alt, caption=caption))


def display_last_value(value: object) -> None:
    """As Jupyter shows a cell's last expression, except for what plotting calls return, which is only noise."""
    if value is None or pyplot.is_part_of_figure(value):
        return
    output = _as_output(value, None)
    if output and screen.show:
        screen.show(output)
    else:
        print(repr(value))


def _as_output(obj: Any, format: Format) -> Picture | Table | Rich | None:
    if figure := pyplot.whole_figure(obj):
        return pyplot.take_picture(figure)
    if isinstance(obj, list | tuple) and obj and all(isinstance(row, Mapping) for row in obj):
        return _table(obj, format)
    pandas = sys.modules.get("pandas")
    if pandas and format and isinstance(obj, pandas.DataFrame):
        return _table(
            (obj if isinstance(obj.index, pandas.RangeIndex) else obj.reset_index()).to_dict("records"), format
        )
    return None if isinstance(obj, type) else _represented(obj)


def _table(rows: Sequence[Mapping[Any, Any]], format: Format) -> Table:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if isinstance(format, Mapping) and (unknown := [name for name in format if name not in columns]):
        raise ValueError(f"display() has a format for {unknown[0]!r}, but the columns are {columns}")

    def cell(value: object, column: Any) -> str:
        if value is None:
            return ""
        if isinstance(format, Mapping):
            return formats.formatted(value, format.get(column, ""), screen.language)
        takes_format = _is_number(value) and column not in whole_columns
        return formats.formatted(value, format if format and takes_format else "", screen.language)

    def holds_only(column: Any, test: Callable[[object], bool]) -> bool:
        return all(test(row[column]) for row in rows if row.get(column) is not None)

    whole_columns = {column for column in columns if holds_only(column, lambda v: isinstance(v, numbers.Integral))}
    return Table(
        header=tuple(str(column) for column in columns),
        rows=tuple(tuple(cell(row.get(column), column) for column in columns) for row in rows),
        numeric=tuple(holds_only(column, _is_number) for column in columns),
    )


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
