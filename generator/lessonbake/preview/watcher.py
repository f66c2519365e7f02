"""Notice saves: anywhere in the project, and in whatever programs read from outside it."""

import os
import re
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import watchfiles

from lessonbake.layout import SITE
from lessonbake.read.clutter import is_clutter

_NOT_WATCHED = {SITE, "__pycache__", "node_modules"}
_VIMS_PROBE = "4913"  # which it makes and removes, to see whether it may write
_IN_A_TOOLS_FOLDER = re.compile(r"[/\\](?:__pycache__|\.git)(?:[/\\]|$)")
_QUIET_MS = 5  # an editor's save is often several changes


class Watcher:
    """Calls `on_change` from another thread, with the paths; and with none whenever it has begun to watch anew."""

    def __init__(self, project: Path, on_change: Callable[[set[str]], None], is_ignored: Callable[[str], bool]) -> None:
        self._project, self._on_change, self._is_ignored = project, on_change, is_ignored
        self._watched: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def cover(self, read: Collection[str]) -> None:
        """`read` are the paths that programs have read. Call it after each build, in case there are new folders."""
        folders = frozenset(str(path) for path in self._project.iterdir() if _is_the_authors(path))
        real = {os.path.realpath(self._project / path) for path in read}
        inside = tuple(folder + os.sep for folder in folders)
        others = frozenset(path for path in real if not (path + os.sep).startswith(inside))
        if (folders, others) == self._watched:
            return
        self.stop()
        self._watched, self._stop = (folders, others), threading.Event()
        parents = {str(self._project), *filter(os.path.isdir, [*others, *map(os.path.dirname, others)])}

        def is_wanted_elsewhere(path: str) -> bool:
            folder, name = os.path.split(path)
            is_at_top = folder == str(self._project) and name not in _NOT_WATCHED and name[0] != "."
            return is_at_top or path in others or folder in others

        begun = [self._begin(folders, True, lambda _: True), self._begin(parents, False, is_wanted_elsewhere)]
        for event in begun:
            event.wait()
        self._on_change(set())  # for any save that came while nothing was watching

    def stop(self) -> None:
        self._stop.set()
        while self._threads:
            self._threads.pop().join()

    def _begin(self, paths: Collection[str], is_deep: bool, is_wanted: Callable[[str], bool]) -> threading.Event:
        """Gives an event that is set once the watching has begun."""

        def wanted(_: object, path: str) -> bool:
            name = os.path.basename(path)
            return is_wanted(path) and not (is_clutter(name) or name == _VIMS_PROBE or _IN_A_TOOLS_FOLDER.search(path))

        changes = watchfiles.watch(
            *paths,
            watch_filter=wanted,
            step=_QUIET_MS,
            debounce=200,
            stop_event=self._stop,
            recursive=is_deep,
            rust_timeout=50,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        begun = threading.Event()

        def follow() -> None:
            try:
                with suppress(FileNotFoundError):  # a folder has just gone, and its going brings another `cover`
                    for found in changes:
                        begun.set()
                        if changed := {path for _, path in found if not self._is_ignored(path)}:
                            if not changed.isdisjoint(self._watched[0]):  # a watch dies with its folder
                                self._watched = (frozenset(), frozenset())
                            self._on_change(changed)
            finally:
                begun.set()

        self._threads.append(threading.Thread(target=follow, daemon=True))
        self._threads[-1].start()
        return begun


def _is_the_authors(path: Path) -> bool:
    is_ours = path.name in _NOT_WATCHED or path.name.startswith(".")
    return path.is_dir() and not is_ours and not (path / "pyvenv.cfg").exists()
