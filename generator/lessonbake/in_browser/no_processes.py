"""Load a package that imports `multiprocessing` at its start, as Gymnasium does, though its programs never use it."""

import importlib
import sys
from types import ModuleType

from lessonbake.running.imported import package_of

_LACKING = "_multiprocessing"


class _SemLock:
    SEM_VALUE_MAX = 1

    def __init__(self, *arguments: object) -> None:
        raise OSError("a browser cannot start processes")


def load(module: str) -> None:
    """Only a package that fails without the stand-in meets it, since others, such as joblib, have a way round."""
    try:
        importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != _LACKING:
            raise
        for half_loaded in [name for name in sys.modules if package_of(name) == package_of(module)]:
            del sys.modules[half_loaded]
        stand_in = sys.modules[_LACKING] = ModuleType(_LACKING)
        vars(stand_in).update(SemLock=_SemLock, sem_unlink=None)
        try:
            importlib.import_module(module)
        finally:
            del sys.modules[_LACKING]
