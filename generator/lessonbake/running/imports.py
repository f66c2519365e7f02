"""Imports as `python program.py` would do them, in a process that was warmed for many programs."""

import importlib.machinery as machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from types import CodeType, ModuleType
from typing import Any

_STANDARD_LIBRARY = os.path.dirname(os.__file__)


def import_from_here() -> None:
    """Make the modules in the current folder importable, ahead of any that the warm parent loaded."""
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True

    from_bytecode = machinery.SourceFileLoader.get_code

    def get_code(loader: machinery.SourceFileLoader, fullname: str) -> CodeType | None:
        """Python trusts a .pyc whose source has the same size and second, so it can miss a quick edit."""
        if "-packages" in str(loader.path) or str(loader.path).startswith(_STANDARD_LIBRARY):
            return from_bytecode(loader, fullname)
        return loader.source_to_code(loader.get_data(loader.path), loader.path)

    machinery.SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]
    for entry in os.listdir():
        name = entry.removesuffix(".py")
        if name in sys.modules and name != "__main__" and _outranks(entry, sys.modules[name]):
            for loaded in [module for module in sys.modules if module.partition(".")[0] == name]:
                del sys.modules[loaded]


def _outranks(entry: str, loaded: ModuleType) -> bool:
    is_module = entry.endswith(".py") or os.path.exists(os.path.join(entry, "__init__.py"))
    return is_module and getattr(loaded.__spec__, "origin", None) not in ("built-in", "frozen")


def when_imported(name: str, prepare: Callable[[Any], None]) -> None:
    """Call `prepare(module)` now if the module is loaded, or else as soon as it is."""
    if name in sys.modules:
        prepare(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watcher(name, prepare))


class _Watcher:
    def __init__(self, name: str, prepare: Callable[[Any], None]) -> None:
        self._name, self._prepare = name, prepare
        self._searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        if name != self._name or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_prepare(module: ModuleType) -> None:
                load(module)
                self._prepare(module)

            spec.loader.exec_module = load_and_prepare  # type: ignore[method-assign]
        return spec
