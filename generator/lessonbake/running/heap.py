"""Which objects a program's values lead to, and whether one has changed. None of the program's code is run."""

import array
import gc
import operator
import random
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from lessonbake.running import own_simulation, simulators
from lessonbake.running.imported import package_of

SEAM = "lessonbake.simulation"  # which authors' own simulators call
_ATOMS = {int, float, complex, bool, str, bytes, range, type(None), CodeType}
_MOST_OBJECTS = 300_000
_MOST_BYTES = 200_000_000

Graph = dict[int, tuple[object, list[Any]]]  # by id: each object, and those that it holds


class TooLarge(Exception):
    pass


class Heap:
    """It looks inside the program's functions and classes, its helpers and the simulators, but not inside libraries."""

    def __init__(self, variables: dict[str, Any], is_authors: Callable[[str], bool]) -> None:
        self._variables, self._is_authors = variables, is_authors

    def is_own(self, module: object) -> bool:
        names = vars(module) if type(module) is ModuleType else {}
        return self.is_simulator(str(names.get("__name__"))) or self._is_authors(names.get("__file__") or "<none>")

    def is_simulator(self, module: str) -> bool:
        return package_of(module) in simulators.packages() or module.startswith((SEAM, own_simulation.__name__))

    def graph(self, roots: Iterable[object]) -> Graph:
        """Raises TooLarge."""
        found: Graph = {}
        waiting = [root for root in roots if type(root) not in _ATOMS]
        while waiting:
            if id(value := waiting.pop()) not in found:
                found[id(value)] = value, (parts := self._parts(value))
                waiting += [part for part in parts if type(part) not in _ATOMS]
                if len(found) > _MOST_OBJECTS:
                    raise TooLarge
        return found

    def changed(self, before: Graph, checksums: dict[int, object]) -> Iterator[int]:
        for key, (value, parts) in before.items():
            now = self._parts(value)
            if len(now) != len(parts) or not all(map(operator.is_, now, parts)) or checksum(value) != checksums[key]:
                yield key

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if value is random:
            return [vars(random)["_inst"]]
        if issubclass(kind, ModuleType):
            return [each for name, each in vars(value).items() if name[:2] != "__"] if self.is_own(value) else []
        if issubclass(kind, type):
            is_own = self.is_own(sys.modules.get(str(value.__module__)))
            return [*vars(value).values(), *value.__bases__] if is_own else []
        if kind is FunctionType:
            held = [*(value.__closure__ or ()), value.__defaults__, value.__kwdefaults__, *vars(value).values()]
            if value.__globals__ is not self._variables:
                module = sys.modules.get(value.__globals__.get("__name__", ""))
                return [*held, module] if self.is_own(module) else held
            return held + [self._variables.get(name) for code in codes_in(value.__code__) for name in code.co_names]
        if _is_array(value):
            return [value.base, *(value.flat if value.dtype == object else ())]
        return [*value, *value.values()] if kind is dict else gc.get_referents(value)


def checksum(value: Any) -> object:
    """Of an array's numbers, which are not objects. Raises TooLarge."""
    if _is_array(value):
        if value.nbytes > _MOST_BYTES:
            raise TooLarge
        return value.shape, zlib.crc32(value.tobytes())
    return zlib.crc32(value) if type(value) in (bytearray, array.array) else None


def leading_to(targets: Iterable[int], graph: Graph) -> set[int]:
    """Those objects, and all that hold them, however indirectly."""
    holders = defaultdict(list)
    for key, (_, parts) in graph.items():
        for part in parts:
            if type(part) not in _ATOMS:
                holders[id(part)].append(key)
    found, waiting = set[int](), list(targets)
    while waiting:
        if (key := waiting.pop()) not in found:
            found.add(key)
            waiting += holders[key]
    return found


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _is_array(value: object) -> bool:
    return issubclass(type(value), getattr(sys.modules.get("numpy"), "ndarray", ()))
