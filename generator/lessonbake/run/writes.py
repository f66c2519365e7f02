"""Keep what a program writes inside its scratch copy of the project."""

import errno
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from lessonbake.run.scratch import link

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events that change a file, each with the positions of its paths.
CHANGES = {
    "open": (0,),
    "os.chmod": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
STARTS = {"os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"}
_HEARD = frozenset({*CHANGES, *STARTS, "os.chdir"})


class WriteGuard:
    """Outside content/, the scratch copy is links. Each gives way to a copy before the program writes through it."""

    def __init__(self, scratch: str, content: str, on_first_touch: Callable[[], None]) -> None:
        self._scratch, self._content, self._on_first_touch = Path(scratch), Path(content), on_first_touch
        self._is_touched = self._is_copying = False
        self.refuses_everything = False  # while a quote is answered

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _HEARD or self._is_copying or (event == "open" and not arguments[2] & _WRITING):
            return
        typed = (arguments[position] for position in ((0,) if event == "os.chdir" else CHANGES.get(event, ())))
        names = [os.fsdecode(path) for path in typed if not isinstance(path, int)]
        if event == "sqlite3.connect" and names[0].startswith("file:"):
            names = [unquote(urlsplit(names[0]).path)]
        paths = [Path(os.path.abspath(name)) for name in names]
        if event not in ("os.chdir", "sqlite3.connect"):
            for path in paths:
                if self.refuses_everything and path.is_relative_to(self._scratch):
                    raise PermissionError(errno.EACCES, "a quote cannot change files", path.name)
                if path.is_relative_to(self._content):
                    raise PermissionError(errno.EACCES, "a program cannot write there; use a relative path", str(path))
        if not self._is_touched and not self.refuses_everything:
            self._is_touched = True
            self._on_first_touch()
        self._is_copying = True
        try:
            for path in paths:
                self._replace_links_to(path)
        finally:
            self._is_copying = False

    def _replace_links_to(self, path: Path) -> None:
        for step in reversed([path, *path.parents]):
            if not step.is_relative_to(self._scratch) or not step.is_symlink():
                continue
            real = Path(os.path.realpath(step))
            if real.is_relative_to(self._scratch.parent):
                continue
            step.unlink()
            if real.is_dir():
                step.mkdir()
                for entry in real.iterdir():
                    link(step / entry.name, entry)
            elif real.is_file():
                shutil.copy(real, step)
