"""What the numbers along a matplotlib axis stand for in locks of format 1: themselves, categories, or dates."""

import re
import sys
import warnings
from array import array
from typing import Any

import numpy

from lessonbake.messages.outputs import Column
from lessonbake.running.charts.view import as_floats

_MILLISECONDS_IN_DAY = 86_400_000


class Scale:
    """Makes columns of the numbers that are drawn along one axis. With no axis, they stand for themselves."""

    def __init__(self, axis: Any = None) -> None:
        self._axis = axis
        self.categories = _categories(axis) if axis else {}
        converter = type(axis.get_converter()).__name__ if axis else ""
        self._is_of_dates = "Date" in converter
        # pandas counts its own periods since 1970, where the dates are evenly spaced.
        is_of_periods = converter == "PeriodConverter"
        self._period = getattr(axis, "freq", getattr(axis.axes, "freq", None)) if is_of_periods else None
        self._is_coarse = bool(re.match(r"\d*[WMQY]", str(getattr(self._period, "freqstr", self._period))))

    def column(self, name: str, data: Any) -> tuple[Column, str]:
        """With the first date, if it counts days from one."""
        values = as_floats(data).ravel()
        since = ""
        if self._period and name == "place":
            values = values.round()  # grouped bars stand beside their tick
        if (self._period or self._is_of_dates) and self._spans(values):
            if not self._is_coarse:  # no one day stands for a week or a month
                since, values = self._from_first_date(values)
        elif name == "place" and len({*values.round()} & self.categories.keys()) == len(values):
            values = values.round()  # likewise
        is_logarithmic = name in ("x", "y") and bool(self._axis) and self._axis.get_scale() == "log"
        return Column(name, array("d", values.tobytes()), is_logarithmic), since

    def _from_first_date(self, values: Any) -> tuple[str, Any]:
        """That date, and the days since. Six digits of the days since 1970 could not tell one hour from the next."""
        dates, is_known = numpy.full(len(values), "NaT", "datetime64[ms]"), numpy.isfinite(values)
        if self._period:
            with warnings.catch_warnings(action="ignore"):  # pandas draws business days in a way that it has deprecated
                dates[is_known] = self._periods(values[is_known]).to_timestamp()
        else:
            epoch = numpy.datetime64(sys.modules["matplotlib.dates"].get_epoch())
            dates[is_known] = epoch + (values[is_known] * _MILLISECONDS_IN_DAY).round().astype("timedelta64[ms]")
        first = dates[is_known].min()
        style: Any = ("auto", "naive") if self._axis.units is None else ("ms", "UTC")
        return str(numpy.datetime_as_string(first, *style)), (dates - first) / numpy.timedelta64(1, "D")

    def _periods(self, ordinals: Any) -> Any:
        return sys.modules["pandas"].PeriodIndex.from_ordinals(ordinals.astype("int64"), freq=self._period)

    def _spans(self, values: Any) -> bool:
        """Whatever is placed by the panel, and not by its axes, lies outside the data."""
        low, high = sorted(self._axis.get_data_interval())
        return bool(((low <= values) & (values <= high)).any())


def _categories(axis: Any) -> dict[float, str]:
    """Tick labels that the program supplied, by their places. The others are matplotlib's choice."""
    formatter = axis.get_major_formatter()
    has_names = type(formatter).__name__ in ("StrCategoryFormatter", "FixedFormatter", "FuncFormatter")
    if not has_names or type(axis.get_major_locator()).__name__ not in ("StrCategoryLocator", "FixedLocator"):
        return {}
    places = axis.get_majorticklocs()  # a shared axis has its labels too, though it hides them
    names = dict(zip(map(float, places), map(str, formatter.format_ticks(places)), strict=False))
    says_more = (name and not (re.fullmatch(r"-?\d+\.?\d*", name) and float(name) == at) for at, name in names.items())
    return names if any(says_more) else {}
