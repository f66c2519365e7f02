"""Plain data: numbers, strings, arrays and containers of them. Only this travels between programs."""

import collections
import io
import numbers
import pickle
import sys
from contextlib import suppress
from decimal import Decimal
from types import ModuleType, SimpleNamespace
from typing import Any

MOST_SMALL_ITEMS = 4_000
_SMALL_BYTES_IN_ALL = 250_000
_SHORT = 20
_LIBRARY_TYPES = {
    "builtins": {"complex", "range", "slice"},
    "collections": {"Counter", "OrderedDict", "deque"},
    "datetime": {"date", "datetime", "time", "timedelta", "timezone"},
    "decimal": {"Decimal"},
    "fractions": {"Fraction"},
    "types": {"SimpleNamespace"},
}


class NotPlain(Exception):
    """Holds the name of the type that is not plain."""


def pack(value: object) -> bytes:
    """`pickle.loads` gives the value back, in any process. Raises NotPlain."""
    packed = io.BytesIO()
    _dump(value, _PlainPickler(packed, protocol=5))
    return packed.getvalue()


def is_inert(value: object) -> bool:
    """Whether it is plain, and so much so that reading it runs none of the program's code and changes nothing."""
    try:
        _dump(value, _InertPickler(SimpleNamespace(write=id), protocol=5))
    except NotPlain:
        return False
    return True


def small_data(variables: dict[str, Any]) -> dict[str, bytes]:
    """The variables that are small, and whose pickled copies behave exactly as they do."""
    data: dict[str, bytes] = {}
    room = _SMALL_BYTES_IN_ALL
    if (numpy := sys.modules.get("numpy")) and hasattr(numpy, "geterr") and "raise" in numpy.geterr().values():
        return data
    for name, value in variables.items():
        if room > 0 and not (name.startswith("__") or callable(value) or isinstance(value, ModuleType)):
            packed = io.BytesIO()
            with suppress(NotPlain):
                _dump(value, _SmallPickler(packed, protocol=5))
                data[name] = packed.getvalue()
                room -= len(data[name])
    return data


def numbers_in(variables: dict[str, Any]) -> dict[str, float]:
    """By expression: variables that are numbers, lengths, and the numbers in short lists, dicts or arrays."""
    found = {}
    for name, value in variables.items():
        items: list[tuple[object, object]] = []
        if type(value) is dict and len(value) <= _SHORT:
            items = [(key, item) for key, item in value.items() if type(key) in (str, int)]
        elif (type(value) in (list, tuple) or (_is_numpy_data(value) and value.ndim == 1)) and len(value) <= _SHORT:
            items = list(enumerate(value))
        length = [(f"len({name})", len(value))] if _is_collection(value) else []
        for expression, item in [(name, value), *length, *((f"{name}[{key!r}]", item) for key, item in items)]:
            is_number = isinstance(item, numbers.Real | Decimal) and not isinstance(item, bool)
            if is_number and not name.startswith("_"):
                with suppress(OverflowError, TypeError, ValueError):
                    found[expression] = float(item)  # type: ignore[arg-type]
    return found


def _is_collection(value: Any) -> bool:
    """Of a kind whose length runs none of the program's code."""
    kind = type(value)
    if kind.__module__.partition(".")[0] in ("numpy", "pandas", "polars"):
        return kind.__name__ in ("ndarray", "DataFrame", "Series") and bool(value.shape)
    return kind in (list, tuple, set, dict)


def _dump(value: object, pickler: pickle.Pickler) -> None:
    if callable(value):
        raise NotPlain("class" if isinstance(value, type) else "function")
    try:
        pickler.dump(value)
    except (pickle.PicklingError, RecursionError):
        raise NotPlain(type(value).__name__) from None


def _named_tuple(name: str, fields: tuple[str, ...], values: tuple[object, ...], extras: dict[str, object]) -> object:
    make: Any = collections.namedtuple
    return type(name, (make(name, fields, rename=True),), extras)(*values)


class _InertPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle calls this for everything but the exact built-in scalars and containers."""
        kind = type(value)
        if (
            kind.__name__ in _LIBRARY_TYPES.get(kind.__module__, ())
            or _is_numpy_data(value)
            or _is_library_maker(value)
        ):
            return NotImplemented
        raise NotPlain(kind.__name__)


class _SmallPickler(_InertPickler):
    _items = 0

    def persistent_id(self, value: Any) -> None:
        """Pickle calls this for every object.

        A copy of a set may come in another order, a strided array sums in another, a Decimal needs its context, and
        a NaN is found in a list only by being the very same one.
        """
        kind = type(value)
        self._items += 1 + len(value) // 16 if kind is str or kind is bytes else 1
        if kind.__name__ == "ndarray":
            self._items += value.nbytes // 16 if value.flags.c_contiguous else MOST_SMALL_ITEMS
        if (
            self._items >= MOST_SMALL_ITEMS
            or kind in (set, frozenset, Decimal)
            or (isinstance(value, float) and value != value)
        ):
            raise NotPlain(kind.__name__)


class _PlainPickler(_InertPickler):
    def reducer_override(self, value: Any) -> Any:
        """Also takes the containers that hold some of the program's code, and leaves that code behind."""
        if type(value) is collections.defaultdict:
            return dict, (dict(value),)
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            extras = {name: item for name, item in getattr(value, "__dict__", {}).items() if name[0] != "_"}  # scipy's
            return _named_tuple, (type(value).__name__, value._fields, tuple(value), extras)
        return NotImplemented if value is _named_tuple else super().reducer_override(value)


def _is_library_maker(value: object) -> bool:
    """Whether it is one of the classes and functions by which pickle rebuilds a plain value."""
    package = str(getattr(value, "__module__", "")).partition(".")[0]
    return callable(value) and (package == "numpy" or package in _LIBRARY_TYPES)


def _is_numpy_data(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return (
        numpy is not None
        and isinstance(value, numpy.ndarray | numpy.generic | numpy.dtype)
        and type(value).__module__.partition(".")[0] == "numpy"
    )
