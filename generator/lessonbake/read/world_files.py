"""Give each program and task the world that it names, as the simulator takes it."""

import posixpath
import re
from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem, ProblemError
from lessonbake.read import paths
from lessonbake.read.model import Page, Program, Task
from lessonbake.read.values import is_world_file
from lessonbake.read.worlds import read_world
from lessonbake.words.spelling import did_you_mean

_Runnable = TypeVar("_Runnable", Program, Task)


class WorldFiles:
    def __init__(self, texts: Mapping[str, str | list[Problem]]) -> None:
        """`texts` are those of the YAML files in content/, or why they cannot be read."""
        self._texts = texts
        self._worlds: dict[str, tuple[str | None, list[Problem]]] = {}

    def placed_in(self, page: Page, text: str) -> Page:
        """What has a faulty world is broken. `text` is the page's."""
        named = {each.world for each in page.runnables if is_world_file(each.world)}
        if not named:
            return page
        problems, files, worlds = list(page.problems), [], dict[str, str | None]()
        for typed in sorted(named):
            try:
                files.append(self.find(page.folder, typed))
                worlds[typed], found = self._world(files[-1])
                problems += found
            except ProblemError as error:
                worlds[typed] = None
                if where := re.search(rf"(?i)world[\"']?\s*[=:]\s*[\"']?{re.escape(typed)}", text):  # or site.yaml says
                    problems.append(error.at(page.file, text.count("\n", 0, where.start()) + 1))

        def placed(each: _Runnable) -> _Runnable:
            world = worlds.get(each.world, each.world)
            return replace(each, is_broken=True) if world is None else replace(each, world=world)

        programs, tasks = tuple(map(placed, page.programs)), tuple(map(placed, page.tasks))
        return replace(page, programs=programs, tasks=tasks, world_files=tuple(files), problems=tuple(problems))

    def find(self, folder: str, typed: str) -> str:
        """Its path in content/. Raises ProblemError."""
        if (path := paths.resolve(folder, typed)) not in self._texts:
            others = (posixpath.relpath(other, folder or ".") for other in self._texts)
            advice = did_you_mean(typed, others, f"It was looked for at {CONTENT}/{path}.")
            raise ProblemError(f"there is no world `{typed.lstrip('/')}`", advice, typed.lstrip("/"))
        return path

    def _world(self, path: str) -> tuple[str | None, list[Problem]]:
        if not isinstance(text := self._texts[path], str):
            return None, text
        if path not in self._worlds:
            problems: list[Problem] = []
            self._worlds[path] = read_world(f"{CONTENT}/{path}", text, problems), problems
        return self._worlds[path]
