"""Folders as a program sees them: sorted, and with each shared path as what it is rather than as a link."""

import os
import stat
from collections.abc import Collection, Iterable
from typing import Any, Self

from lessonbake.workers.wrapping import wrap


def tidy_listings(shared: Collection[str]) -> None:
    """`shared` are the links in the scratch copy. `os.walk` and `rglob` would pass over a link."""
    listdir, scandir, status = os.listdir, os.scandir, os.stat
    names = {os.path.basename(path) for path in shared}
    links = {(found.st_dev, found.st_ino) for found in map(os.lstat, shared)}

    def is_shared(found: os.stat_result) -> bool:
        return stat.S_ISLNK(found.st_mode) and (found.st_dev, found.st_ino) in links

    def sorted_entries(*arguments: Any, **options: Any) -> _Entries:
        with scandir(*arguments, **options) as entries:
            in_order = sorted(entries, key=lambda entry: entry.name)
        return _Entries(
            _Followed(entry) if entry.name in names and is_shared(entry.stat(follow_symlinks=False)) else entry
            for entry in in_order
        )

    def status_of(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> os.stat_result:
        found = status(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)
        return status(path, dir_fd=dir_fd) if is_shared(found) else found

    wrap(os, "listdir", instead=lambda *arguments, **options: sorted(listdir(*arguments, **options)))
    wrap(os, "scandir", instead=sorted_entries)
    if shared:
        wrap(os, "stat", instead=status_of)
        wrap(os, "lstat", instead=lambda path, **options: status_of(path, **options, follow_symlinks=False))


class _Entries:
    """What `os.scandir` gives."""

    def __init__(self, entries: Iterable[Any]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


class _Followed:
    """A link's entry, which answers for what the link leads to."""

    def __init__(self, entry: os.DirEntry[str]) -> None:
        self._entry = entry

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._entry, name)
        return (lambda follow_symlinks=True: found()) if name in ("is_dir", "is_file", "stat") else found

    def __fspath__(self) -> str:
        return self._entry.path

    def is_symlink(self) -> bool:
        return False
