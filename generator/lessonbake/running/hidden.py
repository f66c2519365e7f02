"""What a `hide` block changes of what visible code has made, and a stand-in that takes just that away.

With the stand-in in the block's place, whatever would have felt the hidden code fails, and all else is as it was.
"""

import ast
import dis
import functools
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

from lessonbake.messages.results import Changes
from lessonbake.running.heap import SEAM, Graph, Heap, TooLarge, checksum, codes_in, leading_to
from lessonbake.running.imported import modules_in
from lessonbake.running.imports import when_imported

_MUTATORS = {
    "add", "append", "appendleft", "clear", "difference_update", "discard", "extend", "fill", "insert",
    "intersection_update", "pop", "popitem", "popleft", "remove", "reverse", "setdefault", "sort", "update",
}  # fmt: skip
_CHANGE_THE_SURROUNDINGS = {"chdir", "environ", "exec", "patch", "putenv", "setattr"}
_CANNOT_CHANGE = (tuple, frozenset, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType, type)


def stand_in(changes: Changes) -> str:
    """As code."""
    arguments = f"globals(), {sorted(changes.variables)}, {sorted(changes.modules)}"
    return f"__import__('importlib').import_module('{__name__}').take_away({arguments})\n"


def take_away(variables: dict[str, Any], names: Iterable[str], modules: Iterable[str]) -> None:
    for name in names:
        variables.pop(name, None)
    for module in modules:
        when_imported(module, _take_draws if module in ("random", "numpy.random") else _take_all)


def _take_all(module: ModuleType) -> None:
    for name, value in list(vars(module).items()):
        if name[0] != "_" and not isinstance(value, ModuleType):
            delattr(module, name)


def _take_draws(module: Any) -> None:
    """Until the program gives a seed of its own."""
    generator, seed = _states_of_chance()[module.__name__][0], module.seed
    draws = {
        name: vars(module).pop(name)
        for name, value in list(vars(module).items())
        if getattr(value, "__self__", None) is generator and not name.endswith(("seed", "state"))
    }

    def seed_again(*given: Any, **named: Any) -> None:
        vars(module).update(draws if given or named else {})
        seed(*given, **named)

    module.seed = seed_again


def watch(codes: Sequence[str], variables: dict[str, Any], is_authors: Callable[[str], bool]) -> Callable[[], Changes]:
    """Call this before the last of a program's blocks so far, and call what it gives after that block."""
    with suppress(TooLarge, SyntaxError, RecursionError):
        return _Watch(codes, variables, Heap(variables, is_authors)).changes
    return lambda: Changes(is_known=False)


class _Watch:
    """A change counts if it happens, and also if the code could make it: the reader's values will be others."""

    def __init__(self, codes: Sequence[str], variables: dict[str, Any], heap: Heap) -> None:
        self._earlier, self._variables, self._heap = codes[:-1], variables, heap
        self._tree = ast.parse(codes[-1])
        self._bound = dict(variables)
        self._modules = {name: module for name, module in sys.modules.copy().items() if self._is_watched(name, module)}
        read = [node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
        self._in_reach = heap.graph([*map(variables.get, read), *map(self._modules.get, modules_in(codes[-1]))])
        self._checksums = {key: checksum(value) for key, (value, _) in self._in_reach.items()}
        self._chance = _states_of_chance()

    def _is_watched(self, name: str, module: ModuleType) -> bool:
        if name in ("random", SEAM, "__main__"):
            return name != "__main__"
        is_own = self._heap.is_own(module)
        return is_own and ("." not in name or not self._heap.is_simulator(name))  # lessonbake needs its insides

    def changes(self) -> Changes:
        if self._changes_the_surroundings():
            return Changes(is_known=False)
        try:
            graph = self._heap.graph([*self._bound.values(), *self._modules.values()])
            chance = {name: now for name, now in _states_of_chance().items() if now[1] != self._state_before(name)}
            touched = {id(generator) for generator, _ in chance.values()}
            touched.update(self._heap.changed(self._in_reach, self._checksums), self._could_change())
        except TooLarge:
            return Changes(is_known=False)
        swayed, assigned = leading_to(touched, graph | self._in_reach), self._assigned()
        modules = [name for name, module in self._modules.items() if id(module) in swayed]
        swayed.discard(id(random))  # its name stays, so that the program can seed it again
        names = (
            name
            for name, value in self._bound.items()
            if name in assigned or self._variables.get(name, self) is not value or id(value) in swayed
        )
        return Changes(frozenset(name for name in names if name[:2] != "__"), frozenset([*modules, *chance]))

    def _state_before(self, name: str) -> bytes | None:
        return self._chance[name][1] if name in self._chance else None

    def _changes_the_surroundings(self) -> bool:
        """As a mock does. Visible code may not be safe to run without it."""
        for node in ast.walk(self._tree):
            if getattr(node, "attr", getattr(node, "id", "")) in _CHANGE_THE_SURROUNDINGS:
                return True
            is_set = isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
            holder = self._variables.get(_holder(node)) if is_set else None
            if isinstance(holder, ModuleType) and not self._heap.is_own(holder):
                return True
        return False

    @functools.cached_property
    def _functions(self) -> list[FunctionType]:
        """Those of the program's that it can call."""
        values = (value for value, _ in self._in_reach.values())
        return [each for each in values if type(each) is FunctionType and each.__globals__ is self._variables]

    def _assigned(self) -> set[str]:
        """On any branch. An import counts only if it did change the name."""
        own = compile(self._tree, "<hidden>", "exec", dont_inherit=True)
        imported = {
            node.asname or node.name.partition(".")[0] for node in ast.walk(self._tree) if type(node) is ast.alias
        }
        codes = [code for outer in [own, *(each.__code__ for each in self._functions)] for code in codes_in(outer)]
        return (_stored(own, "NAME") - imported).union(*(_stored(code, "GLOBAL") for code in codes))

    def _could_change(self) -> Iterator[int]:
        """Generators in its reach, and whatever it or a function that it can call puts something into."""
        yield from (key for key, (value, _) in self._in_reach.items() if _is_used_up(type(value)))
        called = {function.__name__ for function in self._functions}
        names, calls = _mutated(self._tree), [node for node in ast.walk(self._tree) if isinstance(node, ast.Call)]
        for node in _nodes_of([*self._earlier, ast.unparse(self._tree)]):
            if isinstance(node, ast.FunctionDef) and (node.name in called or node.name not in self._bound):
                own = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and type(each.ctx) is ast.Store}
                parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
                if node.name in called:
                    names |= _mutated(node) - own - parameters
                if _mutated(node) & parameters:
                    for call in calls:
                        if node.name in (getattr(call.func, "id", None), getattr(call.func, "attr", None)):
                            names.update(map(_holder, [call.func, *call.args, *(each.value for each in call.keywords)]))
        values = [value for name in names for value in (self._bound.get(name), self._variables.get(name))]
        graph: Graph = self._heap.graph(value for value in values if not isinstance(value, FunctionType | ModuleType))
        yield from (key for key, (value, _) in graph.items() if not isinstance(value, _CANNOT_CHANGE))


def _states_of_chance() -> dict[str, tuple[object, bytes]]:
    """By module: the generator behind its functions, and that generator's state."""
    states: dict[str, tuple[object, bytes]] = {"random": (vars(random)["_inst"], pickle.dumps(random.getstate()))}
    if module := sys.modules.get("numpy.random"):
        states["numpy.random"] = module.mtrand._rand, pickle.dumps(module.get_state(legacy=False))
    return states


def _is_used_up(kind: type) -> bool:
    """Whether it is an iterator or a source of random numbers."""
    return (
        hasattr(kind, "__next__") or issubclass(kind, random.Random) or str(kind.__module__).startswith("numpy.random")
    )


def _nodes_of(codes: Iterable[str]) -> Iterator[ast.AST]:
    for code in codes:
        with suppress(SyntaxError):  # which that block was meant to raise
            yield from ast.walk(ast.parse(code))


def _stored(code: CodeType, scope: str) -> set[str]:
    return {each.argval for each in dis.get_instructions(code) if each.opname in (f"STORE_{scope}", f"DELETE_{scope}")}


def _mutated(tree: ast.AST) -> set[str]:
    """The names through which it changes an object."""
    return {
        _holder(node.target if isinstance(node, ast.AugAssign) else node)
        for node in ast.walk(tree)
        if isinstance(node, ast.AugAssign)
        or (isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.Attribute) and node.attr in _MUTATORS)
    }


def _holder(node: ast.AST) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", "")
