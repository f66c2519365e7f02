"""Which slow libraries a worker should load once, so that each program forked from it need not."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lessonbake.runtime.records import Job

Libraries = tuple[str, ...]

_ENOUGH_TO_GUESS = 1_000_000  # characters
_IMPORT = re.compile(r"(?:^|;)[ \t]*(?:import|from)[ \t]+([\w., \t]+)", re.MULTILINE)
# Only libraries that are known to be safe to fork. The values are loaded for a program that imports the key.
_LOADED_FOR = {
    "numpy": {"numpy.random"},
    "pandas": {"numpy.random", "pandas"},
    "pyplot": {"numpy.random", "matplotlib.pyplot"},
    "seaborn": {"numpy.random", "matplotlib.pyplot", "pandas"},
}


class LibraryFinder:
    """A guess from the text of a program and its helpers. A wrong one costs only time."""

    def __init__(self, content: Path) -> None:
        self._content = content
        self._helpers: dict[Path, str] = {}

    def of(self, job: "Job") -> Libraries:
        return self._needed_by([step.code for step in job.steps], self._content / job.folder)

    def of_latest_page(self) -> Libraries | None:
        """The page that was saved last is the likeliest to run. None if it seems to have no program."""
        with suppress(OSError, ValueError):
            page = max(filter(Path.is_file, self._content.rglob("*.md")), key=os.path.getmtime)
            with page.open(encoding="utf-8") as file:
                text = file.read(_ENOUGH_TO_GUESS)
            if re.search(r"(?i)\bpy\w* +run\b", text):
                return self._needed_by([text], page.parent)
        return None

    def code_of(self, job: "Job") -> str:
        """With that of its helpers."""
        code, folder = [step.code for step in job.steps], self._content / job.folder
        return "\n".join([*code, *(self._helper(folder / f"{word}.py") for word in self._imported(code[:], folder))])

    def _imported(self, waiting: list[str], folder: Path) -> set[str]:
        words: set[str] = set()
        while waiting:
            found = set(re.findall(r"\w+", " ".join(_IMPORT.findall(waiting.pop())))) - words
            words |= found
            waiting += [self._helper(folder / f"{word}.py") for word in found]
        return words

    def _needed_by(self, code: list[str], folder: Path) -> Libraries:
        words = self._imported(code, folder)
        libraries = {library for word in words for library in _LOADED_FOR.get(word, ())}
        if "matplotlib.pyplot" in libraries and (folder / "matplotlibrc").exists():  # which it reads as it loads
            libraries.remove("matplotlib.pyplot")
        return tuple(sorted(libraries))

    def _helper(self, path: Path) -> str:
        if path not in self._helpers:
            self._helpers[path] = ""
            with suppress(OSError):
                self._helpers[path] = path.read_text(encoding="utf-8-sig", errors="replace")
        return self._helpers[path]
