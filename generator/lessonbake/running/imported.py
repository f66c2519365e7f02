"""Which modules some code imports, found without running it."""

import ast
import functools
from contextlib import suppress

_HOLD_STATEMENTS = ("body", "orelse", "finalbody", "handlers", "cases")


@functools.lru_cache(maxsize=1024)
def modules_in(code: str) -> frozenset[str]:
    """By their dotted names. `from a import b` gives `a` and `a.b`, since `b` may be a module."""
    modules: set[str] = set()
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # which its own run reports
        waiting: list[ast.AST] = [ast.parse(code)] if "import" in code else []
        for node in waiting:
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.update([node.module], (f"{node.module}.{each.name}" for each in node.names if each.name != "*"))
            waiting += [inner for field in _HOLD_STATEMENTS for inner in getattr(node, field, ())]
    return frozenset(modules)


def package_of(module: str) -> str:
    return module.partition(".")[0]
