"""Checks on what a program passes in, with messages for someone in their first week of Python."""

from math import inf, isfinite

from bugbot.maths import clamp


def number(value: object, call: str, name: str) -> float:
    """Any real number, numpy's included, as a plain float. It may be NaN or infinite."""
    if type(value) is float:
        return value
    if type(value) is int or _is_one_real_number(value):
        try:
            return float(value)  # type: ignore[arg-type]
        except OverflowError:
            return inf if value > 0 else -inf  # type: ignore[operator]
    problem = f"{call}() needs a number for {name}, but got {described(value)}."
    if isinstance(value, str | bytes):
        raise TypeError(f"{problem} Use int() or float() to turn text into a number.")
    if callable(value):
        raise TypeError(f"{problem} To call a function, put () after its name.")
    raise TypeError(problem)


def finite(value: object, call: str, name: str) -> float:
    result = number(value, call, name)
    if not isfinite(result):
        found = "infinity" if abs(result) == inf else "nan (not a number)"
        raise ValueError(f"{call}() needs an ordinary number for {name}, but got {found}. Check how it was calculated.")
    return result


def percentage(value: object, call: str, name: str) -> float:
    return clamp(finite(value, call, name), -100.0, 100.0)


def described(value: object) -> str:
    if isinstance(value, str):
        return f"the text {str(value)!r}"
    if value is None:
        return "None"
    if callable(value):
        return f"the function {getattr(value, '__name__', type(value).__name__)}"
    if _is_one_real_number(value):
        return f"the number {value}"
    return f"a value of type {type(value).__name__}"


def _is_one_real_number(value: object) -> bool:
    # numpy's strings, arrays and complex numbers all have __float__ too.
    if isinstance(value, str | bytes) or not hasattr(type(value), "__float__"):
        return False
    return not getattr(value, "ndim", 0) and not getattr(value, "imag", 0)
