"""Put our own code before the standard library's functions, in a program's process."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

Before = Callable[[tuple[Any, ...], FrameType], None]  # given a call's arguments, and its caller

# The functions that look at a path and raise no audit event. On Windows, some of os.path's are C.
LOOKS: list[tuple[Any, str]] = [
    *((os, name) for name in ("stat", "lstat", "access", "readlink")),
    *((os.path, name) for name in ("exists", "lexists", "isdir", "isfile") if sys.platform == "win32"),
]

_WRAPPING = {__name__, "lessonbake.workers.files.listings", "lessonbake.workers.files.renames"}
_own_work = threading.local()


@contextmanager
def looking_away() -> Iterator[None]:
    """What this thread does meanwhile is not the program's doing."""
    was, _own_work.is_under_way = is_looking_away(), True
    try:
        yield
    finally:
        _own_work.is_under_way = was


def is_looking_away() -> bool:
    return getattr(_own_work, "is_under_way", False)


def caller(frame: FrameType) -> FrameType:
    """The first frame, from this one outwards, that is not a wrapper's."""
    while frame.f_back and frame.f_globals.get("__name__") in _WRAPPING:
        frame = frame.f_back
    return frame


def wrap(module: Any, name: str, before: Before | None = None, instead: Callable[..., Any] | None = None) -> None:
    original = getattr(module, name)
    wrapper = Wrapper(original, before, instead)
    wrapper.__module__, wrapper.name = module.__name__, name
    setattr(module, name, wrapper)
    if module is os:
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            supported.update([wrapper] if original in supported else [])
        globber: Any = getattr(sys.modules.get("glob"), "_StringGlobber", None)  # Python 3.13's keeps its own
        if getattr(globber, name, None) is original:
            setattr(globber, name, wrapper)


class Wrapper:
    """Not a function, because the builtin that it stands for does not turn into a method in a class."""

    def __init__(
        self, function: Callable[..., Any], before: Before | None, instead: Callable[..., Any] | None = None
    ) -> None:
        self.__wrapped__, self._before, self._call = function, before, instead or function
        self.name = ""
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if self._before and not is_looking_away():
            self._before((*arguments, *filter(None, [options.get("path")])), sys._getframe(1))
        return self._call(*arguments, **options)

    def __reduce__(self) -> str:
        """Pickle finds it by name, as it would the builtin."""
        return self.name

    def __repr__(self) -> str:
        return repr(self.__wrapped__)
