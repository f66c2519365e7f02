"""`lessonbake serve`: build the preview again after every save."""

import queue
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from lessonbake.cache.inputs import tools
from lessonbake.commands.build import PREVIEW, build
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.preview.logs import is_log
from lessonbake.preview.watcher import Watcher
from lessonbake.problems import Problem
from lessonbake.read.paths import is_page
from lessonbake.workers.runner import Outdated, Runner


class Rebuilder:
    def __init__(
        self,
        project: Path,
        progress: Callable[[], AbstractContextManager[Progress]],
        on_start: Callable[[], None],
        on_built: Callable[[Outcome, float], None],
    ) -> None:
        """`on_built` gets each build's outcome, and the seconds that it took."""
        self._project, self._progress, self._on_start, self._on_built = project, progress, on_start, on_built
        self._reported: list[Problem] = []
        self._saves: queue.SimpleQueue[set[str]] = queue.SimpleQueue()
        self._watcher = Watcher(project, self._on_change, lambda path: is_log(path, self._reported))
        self._runner: Runner | None = None

    def run(self) -> None:
        """Until it is interrupted."""
        try:
            self._watcher.cover(())
            while True:
                with Runner(self._project) as self._runner:
                    self._use(self._runner)
        finally:
            self._watcher.stop()

    def _on_change(self, paths: set[str]) -> None:
        if paths and self._runner:
            self._runner.interrupt()  # before the save is queued, so that it cannot fall on the build that this starts
        self._saves.put(paths)

    def _use(self, runner: Runner) -> None:
        """Returns when the installed packages have changed, since its warm workers hold the old ones."""
        installed = tools()
        while True:
            saved = self._saves.get()
            while not self._saves.empty():
                saved |= self._saves.get()
            runner.refresh()
            if tools() != installed:
                self._saves.put(saved)
                return
            if not all(map(is_page, saved)):  # whatever is under way may have read the old file
                runner.abandon()
            with suppress(Outdated):
                self._build(runner)

    def _build(self, runner: Runner) -> None:
        self._on_start()
        started = time.perf_counter()
        with self._progress() as progress:
            outcome, sources = build(self._project, runner, progress, PREVIEW)
        self._reported = outcome.problems
        self._on_built(outcome, time.perf_counter() - started)
        runner.abandon()
        for libraries in {(), *(libraries for each in sources for libraries in each.libraries)}:
            runner.warm_up(libraries)
        self._watcher.cover(
            {
                path
                for each in sources
                for aspect, path, _ in each.reads.seen
                if aspect in ("contents", "details", "kind", "listing")
            }
        )
