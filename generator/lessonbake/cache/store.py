"""The folder .lessonbake/. Whatever in it cannot be read, or written, is simply not cached."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from lessonbake.layout import CACHE

_SPARE_RESULTS = 20  # that no page uses now, so that undoing an edit runs nothing


class Store:
    def __init__(self, project: Path) -> None:
        self.folder = project / CACHE

    def load(self, name: str) -> Any:
        """None if it is missing, damaged, or from another version whose classes have gone."""
        with suppress(Exception):
            data = (self.folder / name).read_bytes()
            if hashlib.sha256(data[32:]).digest() == data[:32]:
                return pickle.loads(data[32:])
        return None

    def save(self, name: str, value: object) -> None:
        data, path = pickle.dumps(value), self.folder / name
        temporary = path.with_name(f"{path.name}.part")  # should two builds share it, the checksum tells
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.write_bytes(hashlib.sha256(data).digest() + data)
            os.replace(temporary, path)
        except OSError:
            with suppress(OSError):
                temporary.unlink()

    def prune(self, subfolder: str, in_use: Collection[str]) -> None:
        with suppress(OSError):
            unused = [path for path in (self.folder / subfolder).iterdir() if path.name not in in_use]
            for path in sorted(unused, key=os.path.getmtime)[:-_SPARE_RESULTS]:
                path.unlink()

    @contextmanager
    def alone(self, name: str, on_waiting: Callable[[], None]) -> Iterator[None]:
        """Wait for any other process that is in here under this name. The system frees it when a process dies."""
        with ExitStack() as stack:
            with suppress(OSError):
                self.folder.mkdir(exist_ok=True)
                if not (self.folder / ".gitignore").exists():
                    (self.folder / ".gitignore").write_text("*\n")
                _lock(stack.enter_context((self.folder / f"{name}.busy").open("wb")).fileno(), on_waiting)
            yield


def _lock(descriptor: int, on_waiting: Callable[[], None]) -> None:
    """The filelock package does this too, but takes a tenth of a whole rebuild to import."""
    if sys.platform == "win32":
        import msvcrt

        while True:
            with suppress(OSError):  # it gives up every ten seconds
                return msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            on_waiting()
    else:
        try:
            os.lockf(descriptor, os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError):
            on_waiting()
            os.lockf(descriptor, os.F_LOCK, 0)
