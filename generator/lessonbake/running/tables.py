"""Rows, data frames and Stylers, with `display`'s format put on their numbers."""

import copy
import functools
import html
import numbers
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lessonbake.messages.outputs import Table
from lessonbake.words import formats

Format = str | Mapping[str, str] | None
_Columns = Sequence[tuple[Any, list[Any]]]


def as_table(obj: Any, format: Format, language: str) -> Table | None:
    """None for what is no table, and for a frame with no format, which draws itself."""
    if isinstance(obj, list | tuple) and obj and all(isinstance(row, Mapping) for row in obj):
        names = dict.fromkeys(key for row in obj for key in row)
        return _table([], [(name, [row.get(name) for row in obj]) for name in names], format, language)
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if format and pandas and isinstance(obj, pandas.DataFrame | pandas.Series):
        counts_rows = obj.ndim > 1 and obj.index.identical(pandas.RangeIndex(len(obj)))
        labels = [] if counts_rows else _levels_of(obj.index)
        return _table(labels, _columns_of(pandas.DataFrame(obj)), format, language)
    if format and polars and isinstance(obj, polars.DataFrame | polars.Series):
        singles = polars.col(polars.Float32)  # whose 0.1 would come out as 0.10000000149
        frame = polars.DataFrame(obj).with_columns(singles.cast(polars.String).cast(polars.Float64))
        return _table([], list(frame.to_dict(as_series=False).items()), format, language)
    return None


def is_styler(obj: object) -> bool:
    return isinstance(obj, getattr(sys.modules.get("pandas.io.formats.style"), "Styler", ()))


def restyled(styler: Any, format: Format, language: str) -> Any:
    """A copy, with its colours and all else as they were."""

    def as_html(spec: str, value: object) -> str:
        return html.escape(cell(value, spec, language))

    styler = copy.deepcopy(styler)
    levels, data = _levels_of(styler.index), _columns_of(styler.data)
    specs = _specs(levels, data, format)
    for level, spec in enumerate(specs[: len(levels)]):
        if spec:
            styler.format_index(functools.partial(as_html, spec), level=level)
    for part in (styler, *styler.concatenated):  # which have the same columns
        for column, ((_, values), spec) in enumerate(zip(_columns_of(part.data), specs[len(levels) :], strict=True)):
            for row, value in enumerate(values if spec else ()):
                # `Styler.format` picks cells by labels, which may repeat. A missing value keeps its `na_rep`.
                if _takes(value, format) and not sys.modules["pandas"].isna(value):
                    part._display_funcs[row, column] = functools.partial(as_html, spec)
    return styler


def cell(value: object, spec: str, language: str) -> str:
    try:
        return formats.formatted(value, spec, language)
    except formats.Unquotable as error:
        raise ValueError(f"in display(), {error}") from None


def _levels_of(index: Any) -> _Columns:
    return [(name or "", list(index.get_level_values(level))) for level, name in enumerate(index.names)]


def _columns_of(frame: Any) -> _Columns:
    return [
        (" ".join(map(str, name)).strip() if isinstance(name, tuple) else name, list(column))
        for name, column in frame.items()
    ]


def _table(labels: _Columns, data: _Columns, format: Format, language: str) -> Table:
    columns = [*labels, *data]
    cells = (
        ["" if value is None else cell(value, spec if _takes(value, format) else "", language) for value in values]
        for (_, values), spec in zip(columns, _specs(labels, data, format), strict=True)
    )
    return Table(
        header=tuple(str(name) for name, _ in columns),
        rows=tuple(zip(*cells, strict=True)),
        numeric=tuple(all(value is None or _is_number(value) for value in values) for _, values in columns),
    )


def _specs(labels: _Columns, data: _Columns, format: Format) -> list[str]:
    """The format of each column. `labels` come first, and take one only by name."""
    names = [name for name, _ in (*labels, *data)]
    if isinstance(format, Mapping):
        if unknown := [name for name in format if name not in names]:
            raise ValueError(f"display() has a format for {unknown[0]!r}, but the columns are {names}")
        return [format.get(name, "") for name in names]
    return [""] * len(labels) + [format if format and _is_measured(values) else "" for _, values in data]


def _is_measured(values: Iterable[object]) -> bool:
    present = [value for value in values if value is not None]
    return any(map(_is_number, present)) and not all(isinstance(value, numbers.Integral) for value in present)


def _takes(value: object, format: Format) -> bool:
    return isinstance(format, Mapping) or _is_number(value)


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number) and not isinstance(value, bool)
