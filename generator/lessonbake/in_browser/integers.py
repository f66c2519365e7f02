"""Give a program 64-bit default integers, as in the build. The browser's numpy was compiled with 32-bit ones.

The program and its helpers import a view of numpy, whose functions widen what they take and give. The few methods that
choose an integer type do the same when the program calls them. Libraries keep numpy as it was compiled.

numpy has two 32-bit types, C's `long` and `int`. Here `long` always means "the default", so it can be widened wherever
it turns up, and a program that asks for `int32` gets `int`, which is left alone.
"""

import builtins
import ctypes
import functools
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

_DEFAULT = np.dtype("long").type
_PLACE_OF_FLAGS, _IS_IMMUTABLE = 21, 1 << 8  # CPython's `tp_flags`, in words, and `Py_TPFLAGS_IMMUTABLETYPE`
_VIEWED = ("numpy", "numpy.random", "numpy.linalg")
_TYPES: dict[str, type] = {"int_": np.int64, "intp": np.int64, "long": np.int64, "int32": np.intc}
_TYPES |= {"uint": np.uint64, "uintp": np.uint64, "ulong": np.uint64}
_TYPES_BY_NAME = _TYPES | {"int": np.int64, "i4": np.intc}
_ALSO_WRAPPED = ("dtype", "iinfo", "c_", "r_", "mgrid", "ogrid")  # though they are not functions
_TAKE_A_TYPE = ("array", "asarray", "astype", "empty", "ones", "view", "zeros")  # as their second argument

# These add up small integers in the default type. Each has the place of its `dtype`.
_TOTALS = dict.fromkeys(["sum", "prod", "cumsum", "cumprod", "nansum", "nanprod", "nancumsum", "nancumprod"], 2)
_TOTALS |= {"cumulative_sum": 2, "cumulative_prod": 2, "trace": 4, "reduce": 2, "accumulate": 2, "reduceat": 3}
# These do arithmetic on lists, which they would first make into 32-bit arrays. So does every ufunc.
_ARITHMETIC = {
    "convolve", "correlate", "cross", "diff", "dot", "ediff1d", "einsum", "inner", "kron", "matrix_power", "outer",
    "polyadd", "polyder", "polymul", "polysub", "polyval", "tensordot", "vander", "vdot",
}  # fmt: skip
_METHODS = "argmax argmin argpartition argsort astype cumprod cumsum dot nonzero prod searchsorted sum trace view"
_TAKE_INDICES = "choose put repeat take"
_DRAWS = """
    binomial choice geometric hypergeometric integers logseries multinomial negative_binomial permutation poisson
    randint zipf
"""


def widen_for(is_authors: Callable[[str], bool]) -> None:
    """For the rest of this process. `is_authors` says whether a file is the program's or a helper's."""

    @functools.cache
    def is_program(file: str) -> bool:
        return file.startswith(("<quote", "<mark", "<string")) or is_authors(file)

    import_as_usual = builtins.__import__

    def import_view(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        caller = sys._getframe(1)
        module = _call_from(caller, import_as_usual, (name, globals, locals, fromlist, level), {})
        return _seen(module) if is_program(caller.f_code.co_filename) else module

    builtins.__import__ = import_view
    for kind, names in [
        (np.ndarray, f"{_METHODS} {_TAKE_INDICES}"),
        (np.generic, "astype"),
        (np.random.Generator, _DRAWS),
        (np.random.RandomState, _DRAWS),
    ]:
        _set_methods(
            kind, {name: _method(vars(kind)[name], is_program) for name in names.split() if name in vars(kind)}
        )
    _set_methods(
        type(np.dtype(np.int64)),
        {
            "__eq__": lambda dtype, other: np.dtype.__eq__(dtype, _type_meant(other)),
            "__ne__": lambda dtype, other: np.dtype.__ne__(dtype, _type_meant(other)),
        },
    )
    sys.modules["numpy._core.arrayprint"]._typelessdata.append(np.int64)  # printed without `dtype=int64`


def _set_methods(kind: type, methods: dict[str, Callable[..., Any]]) -> None:
    """Of a compiled class, which Python allows once the flag that forbids it is cleared."""
    flags = ctypes.c_ulong.from_address(id(kind) + _PLACE_OF_FLAGS * ctypes.sizeof(ctypes.c_void_p))
    assert flags.value == kind.__flags__
    flags.value &= ~_IS_IMMUTABLE
    for name, method in methods.items():
        setattr(kind, name, method)
    flags.value |= _IS_IMMUTABLE


@functools.cache
def _view(module: ModuleType) -> ModuleType:
    view = ModuleType(module.__name__)

    def find(name: str) -> object:
        value = getattr(module, name)
        seen = _Function(value, name) if name in _ALSO_WRAPPED else _TYPES.get(name) or _seen(value)
        return vars(view).setdefault(name, seen)

    vars(view).update(__getattr__=find, __dir__=lambda: dir(module), __doc__=module.__doc__, __spec__=module.__spec__)
    return view


def _seen(value: Any) -> Any:
    """Something of numpy's, as the program sees it."""
    if isinstance(value, ModuleType):
        return _view(value) if value.__name__ in _VIEWED else value
    return (
        _Function(value, getattr(value, "__name__", "")) if callable(value) and not isinstance(value, type) else value
    )


class _Function:
    """Passes for the function or the ufunc that it holds."""

    def __init__(self, function: Any, name: str) -> None:
        self.__wrapped__, self._name, self.__doc__ = function, name, function.__doc__

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        return _call(sys._getframe(1), self.__wrapped__, self._name, given, named)

    def __getitem__(self, key: object) -> Any:
        return _widened(self.__wrapped__[key])

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.__wrapped__, name)
        return _Function(value, name) if name in ("reduce", "accumulate", "reduceat", "outer", "at") else value

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _seen, (self.__wrapped__,)


def _method(method: Any, is_program: Callable[[str], bool]) -> Callable[..., Any]:
    name = method.__name__

    @functools.wraps(method)
    def widening(*given: Any, **named: Any) -> Any:
        caller = sys._getframe(1)
        if is_program(caller.f_code.co_filename):
            return _call(caller, method, name, given, named)
        return _with_indices(caller, method, given, named)

    return widening


def _call(caller: FrameType, function: Any, name: str, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
    values = [value.__wrapped__ if type(value) is _Function else np.int64 if value is int else value for value in given]
    if name in _TAKE_A_TYPE:
        values[1:2] = map(_type_meant, values[1:2])
    if "dtype" in named:
        named["dtype"] = _type_meant(named["dtype"])
    owner = getattr(function, "__self__", function)
    is_ufunc = isinstance(owner, np.ufunc)
    if name in _TOTALS and (not is_ufunc or owner in (np.add, np.multiply)):
        if 0 < len(values) <= _TOTALS[name] and named.get("dtype") is None and named.get("out") is None:
            values[0] = _as_operand(values[0])
            named |= _type_of_total(values[0])
    elif (is_ufunc and owner is function) or name in _ARITHMETIC:
        count = owner.nin if owner is function and is_ufunc else len(values) if name == "einsum" else 2
        operands = [_as_operand(value) for value in values[:count]]
        # A Python integer takes the type of the array beside it, if that holds numbers.
        if is_ufunc and all(type(value) is int or getattr(value, "dtype", None) == np.bool_ for value in operands):
            operands = [_widened(np.asarray(value)) if type(value) is int else value for value in operands]
        values[:count] = operands
    elif name == "randint" and len(values) < 4 + (owner is function) and "dtype" not in named:
        drawn = _call_from(caller, function, values, {**named, "dtype": np.int64})
        return int(drawn) if np.isscalar(drawn) else drawn  # type: ignore[arg-type]
    return _widened(_with_indices(caller, function, values, named))


def _type_meant(value: object) -> object:
    return np.int64 if value is int else _TYPES_BY_NAME.get(value, value) if type(value) is str else value


def _type_of_total(value: object) -> dict[str, type]:
    kind = value.dtype.kind if isinstance(value, np.ndarray | np.generic) else ""
    return {"dtype": np.uint64} if kind == "u" else {"dtype": np.int64} if kind in ("b", "i") else {}


def _as_operand(value: Any) -> Any:
    with suppress(ValueError):  # it is ragged, which is for the function to judge
        return _widened(np.asarray(value) if type(value) in (list, tuple, range) else value)
    return value


def _widened(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.astype(np.int64) if value.dtype.type is _DEFAULT else value
    if isinstance(value, tuple) and value and any(isinstance(item, np.ndarray | np.generic) for item in value):
        return getattr(type(value), "_make", tuple)(map(_widened, value))
    if type(value) is list and value and isinstance(value[0], np.ndarray):
        return list(map(_widened, value))
    return value


def _with_indices(caller: FrameType, function: Any, given: Any, named: dict[str, Any]) -> Any:
    """Compiled code refuses 64-bit counts and indices, so those that fit are narrowed again."""
    try:
        return _call_from(caller, function, given, named)
    except TypeError as error:
        if "from dtype('int64') to dtype('int32')" not in str(error):
            raise
    first = int(function.__name__ in ("put", "repeat", "take", "reduceat", "at"))  # which is the data
    narrowed = [*given[:first], *map(_narrowed, given[first:])]
    return _call_from(caller, function, narrowed, {name: _narrowed(value) for name, value in named.items()})


def _narrowed(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == np.int64:
        narrow = value.astype(_DEFAULT)
        return narrow if (narrow == value).all() else value
    return value


def _call_from(frame: FrameType, function: Any, given: Any, named: dict[str, Any]) -> Any:
    """As if from that frame's line, so that a warning names it and not this file."""
    call = FunctionType(_code_at(frame.f_code.co_filename, frame.f_lineno or 1), frame.f_globals)
    try:
        return call(function, given, named)
    except BaseException as error:
        if (here := error.__traceback__) and here.tb_next:
            here.tb_next = here.tb_next.tb_next  # or a traceback would show that line twice
        raise


@functools.cache
def _code_at(file: str, line: int) -> CodeType:
    call = lambda function, given, named: function(*given, **named)  # noqa: E731  All on one line, which is moved.
    return call.__code__.replace(co_filename=file, co_firstlineno=line)
