"""An overlay is a disk of its own, and renames only the folders that were made in it. Hide that from a program."""

import errno
import functools
import os
import shutil
from collections.abc import Callable
from typing import Any

from lessonbake.workers.files.copies import remove
from lessonbake.workers.files.places import Places, is_within
from lessonbake.workers.wrapping import looking_away, wrap


def allow_renames(places: Places) -> None:
    for name in ("rename", "replace"):
        wrap(os, name, instead=functools.partial(_rename, places.base, getattr(os, name)))


def _rename(base: str, rename: Callable[..., None], /, src: Any, dst: Any, **folders: int | None) -> None:
    try:
        return rename(src, dst, **folders)
    except OSError as error:
        if error.errno != errno.EXDEV or any(folders.values()):
            raise
        refusal = error
    with looking_away():
        source, target = _located(src), _located(dst)
        if not is_within(source, base):
            raise refusal
        twin = f"{target}.{os.getpid()}.part"
        try:
            if os.path.isdir(source) and not os.path.islink(source):
                shutil.copytree(source, twin, symlinks=True)
            else:
                shutil.copy2(source, twin, follow_symlinks=False)
            rename(twin, target)
        finally:
            remove(twin)
        return remove(source)


def _located(typed: Any) -> str:
    """With no link in it, unless it is one itself."""
    folder, name = os.path.split(os.fsdecode(typed).rstrip(os.sep))
    return os.path.join(os.path.realpath(folder), name)
