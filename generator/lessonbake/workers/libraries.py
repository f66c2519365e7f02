"""Which slow libraries a worker should load once, so that each program forked from it need not."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lessonbake.running.imported import modules_in
from lessonbake.workers.helpers import Helpers

if TYPE_CHECKING:
    from lessonbake.messages.job import Job

Libraries = tuple[str, ...]

_ENOUGH_TO_GUESS = 1_000_000  # characters
_RUNNING_BLOCK = re.compile(r"(?im)^[ \t]*(```+|~~~+) *py\w* +run\b.*\n((?s:.*?))^[ \t]*\1")
# Only libraries that are known to be safe to fork. The values are loaded for a program that imports the key.
_LOADED_FOR = {
    "numpy": {"numpy.random"},
    "pandas": {"numpy.random", "pandas"},
    "pyplot": {"numpy.random", "matplotlib.pyplot"},
    "seaborn": {"numpy.random", "matplotlib.pyplot", "pandas"},
}


class LibraryFinder:
    """A guess from the code of a program and its helpers. A wrong one costs only time."""

    def __init__(self, content: Path) -> None:
        self._content, self._helpers = content, Helpers(content)

    def of(self, job: "Job") -> Libraries:
        return self._needed_by((block.code for block in job.blocks), job.folder)

    def of_latest_page(self) -> Libraries | None:
        """The page that was saved last is the likeliest to run. None if it seems to have no program."""
        with suppress(OSError, ValueError):
            page = max(filter(Path.is_file, self._content.rglob("*.md")), key=os.path.getmtime)
            with page.open(encoding="utf-8") as file:
                if blocks := _RUNNING_BLOCK.findall(file.read(_ENOUGH_TO_GUESS)):
                    return self._needed_by((code for _, code in blocks), str(page.parent.relative_to(self._content)))
        return None

    def _needed_by(self, codes: Iterable[str], folder: str) -> Libraries:
        modules = {module for code in self._helpers.along_with(codes, folder) for module in modules_in(code)}
        libraries = {each for module in modules for part in module.split(".") for each in _LOADED_FOR.get(part, ())}
        if "matplotlib.pyplot" in libraries and (self._content / folder / "matplotlibrc").exists():
            libraries.remove("matplotlib.pyplot")  # which reads that as it loads
        return tuple(sorted(libraries))
