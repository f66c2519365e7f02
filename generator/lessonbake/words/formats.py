"""A value as a quote displays it."""

import cmath
import functools
import numbers
import re
from collections import deque
from collections.abc import Iterable, Mapping, Set, ValuesView
from decimal import Decimal
from types import BuiltinMethodType, MethodType
from typing import Any

from lessonbake.words.spelling import did_you_mean

MAX_LENGTH = 10_000
_ADDRESS = re.compile(r"\bat 0x[0-9a-f]{4,}", re.IGNORECASE)
_AND = {"da": "og", "de": "und", "en": "and", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e", "sv": "och"}
_WRAP_IT = "Look for the fault in the program. If that is really what you want to show, wrap it in `str()`."


class Unquotable(Exception):
    def __init__(self, message: str, advice: str) -> None:
        super().__init__(f"{message}. {advice}")
        self.message, self.advice = message, advice


def quoted(value: object, spec: str, language: str) -> str:
    """Raises Unquotable for a value that no sentence should hold, or a format that does not fit it."""
    _refuse_non_values(value)
    if not spec and type(value).__module__.startswith("pandas") and hasattr(value, "ndim"):
        advice = "Pick one value, as with `.iloc[0]`; or write `:list`; or show it with `display`."
        raise Unquotable(f"it is a whole {type(value).__name__}", advice)
    text = formatted(value, spec, language)
    if not isinstance(value, str) and _ADDRESS.search(text):
        advice = "Call it, with `(…)`." if callable(value) else "Quote one of its attributes, or wrap it in `list()`."
        raise Unquotable(f"its text is a memory address, {text[:80]}", advice)
    if type(value).__module__.startswith(("pandas", "sympy")) and (
        missing := re.search(r"\b(nan|NaN|z?oo|inf)\b", text)
    ):
        raise Unquotable(f"it is or holds {missing[0]}", _WRAP_IT)
    if len(text) > MAX_LENGTH:
        raise Unquotable(
            f"its text is {len(text):,} characters long, and the limit is {MAX_LENGTH:,}", "Print it instead."
        )
    return text


def formatted(value: object, spec: str = "", language: str = "en") -> str:
    if not spec:
        return _default(value, nested=False)
    if spec in ("words", "Words", "ordinal", "Ordinal"):
        words = _in_words(value, spec, language)
        return words[0].upper() + words[1:] if spec[0].isupper() else words
    if spec.startswith("list"):
        return _as_list(value, spec.removeprefix("list").strip(), language)
    if digits := re.fullmatch(r"(,?)sig([1-9]\d?)", spec):
        return _significant(value, int(digits[2]), grouping=digits[1])
    return _as_python_formats(value, spec)


def _builtin(value: Any) -> Any:
    """A numpy scalar or array as the builtin value that prints the same."""
    if type(value).__module__ != "numpy" or not hasattr(value, "dtype"):
        return value
    if value.ndim:
        return list(value)
    if value.dtype.kind == "f":
        return float(str(value))  # .item() would turn a float32's 0.1 into 0.10000000149
    return str(value) if value.dtype.kind in "mM" else value.item()


def _refuse_non_values(value: Any) -> None:
    kind = type(value).__name__
    if kind in ("NAType", "NaTType", "MaskedConstant") or (kind in ("datetime64", "timedelta64") and value != value):
        raise Unquotable(f"its value is missing, {value}", _WRAP_IT)
    value = _builtin(value)
    if value is None:
        raise Unquotable("its value is None", "A function without `return` gives None. " + _WRAP_IT)
    if isinstance(value, MethodType | BuiltinMethodType | functools.partial):  # whose text holds all of its object's
        raise Unquotable("it is a function, and not its result", "Call it, with `(…)`.")
    if isinstance(value, float | complex | Decimal):
        if not cmath.isfinite(value):
            raise Unquotable(f"its value is {value}", _WRAP_IT)
    elif isinstance(value, Mapping):
        _refuse_non_values(list(value.values()))
    elif isinstance(value, list | tuple | Set | ValuesView | deque):
        for item in value:
            _refuse_non_values(item)


def _tidy(number: float) -> float:
    return float(f"{number:.12g}") + 0.0


def _default(value: Any, nested: bool) -> str:
    value = _builtin(value)
    kind = type(value)
    if kind is float:
        return repr(_tidy(value))
    if kind is complex:
        return repr(complex(_tidy(value.real), _tidy(value.imag)))
    if kind is dict:
        return "{" + ", ".join(f"{_default(key, True)}: {_default(item, True)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        fields = (f"{name}={_default(item, True)}" for name, item in zip(value._fields, value, strict=True))
        return f"{kind.__name__}({', '.join(fields)})"
    if kind in (list, tuple, set) and value:
        items = ", ".join(_default(item, True) for item in value)
        if kind is tuple:
            return f"({items},)" if len(value) == 1 else f"({items})"
        return f"[{items}]" if kind is list else f"{{{items}}}"
    return repr(value) if nested else str(value)


def _as_python_formats(value: Any, spec: str) -> str:
    if isinstance(_builtin(value), float) and abs(value) < 1e12 and not re.search(r"\.\d|[eEfFgGn%]$", spec):
        value = _tidy(_builtin(value))  # the format only pads or groups, so decimals are rounded as by default
    try:
        text = format(value, spec)
    except (ValueError, TypeError):
        if isinstance(_builtin(value), list | tuple):
            advice = f"Pick one item, or write `:list {spec}` to format each."
        else:
            advice = did_you_mean(
                spec,
                ["words", "ordinal", "list", "sig2"],
                "Use one of Python's formats, such as `.2f`, or `words`, `ordinal`, `list` or `sig2`.",
            )
        raise Unquotable(f"the format `{spec}` does not fit a value of type {type(value).__name__}", advice) from None
    shows_zero = isinstance(value, numbers.Real | Decimal) and (value == 0 or not re.search("[1-9a-zA-Z]", text))
    return format(abs(value), spec) if shows_zero and "-" in text else text


def _significant(value: Any, digits: int, grouping: str) -> str:
    value = _builtin(value)
    if not isinstance(value, numbers.Real | Decimal):
        raise Unquotable(f"`sig{digits}` needs a number, not a {type(value).__name__}", "Remove the format.")
    exact = Decimal(value if isinstance(value, int | Decimal) else float(value))
    return f"{Decimal(f'{exact:.{digits - 1}e}'):{grouping}f}" if exact else "0"


def _in_words(value: Any, spec: str, language: str) -> str:
    from num2words import num2words  # 20 ms, which most programs need not pay

    value, is_ordinal = _builtin(value), spec.lower() == "ordinal"
    if not isinstance(value, numbers.Real) or value % 1 or (is_ordinal and value < 0):
        wanted = "a whole number from zero up" if is_ordinal else "a whole number"
        raise Unquotable(f"`{spec}` needs {wanted}, not {_default(value, True)[:40]}", "Use `round()` if it is close.")
    try:
        return str(num2words(round(value), ordinal=is_ordinal, lang=language.replace("-", "_")))
    except (NotImplementedError, OverflowError):
        raise Unquotable(f"`{spec}` cannot write {value} in language `{language}`", "Quote it in digits.") from None


def _as_list(value: Any, spec: str, language: str) -> str:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise Unquotable(f"`list` needs several values, not a {type(value).__name__}", "Remove the format.")
    items = [quoted(item, spec, language) for item in value]
    if not items:
        raise Unquotable("the list is empty", "The sentence would have a gap in it: reword it, or mend the program.")
    conjunction = _AND.get(language.partition("-")[0])
    if len(items) == 1 or conjunction is None:
        return ", ".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
