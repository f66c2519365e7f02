"""A progress bar on a terminal, and nothing anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress


class ProgressBar:
    def __init__(self, display: "rich.progress.Progress | None") -> None:
        self._display = display

    def begin(self, activity: str, total: int | None = None) -> None:
        if self._display:
            for task in self._display.task_ids:
                self._display.remove_task(task)
            self._display.add_task(activity, total=total, finished="")

    def advance(self, finished: str) -> None:
        if self._display:
            self._display.update(self._display.task_ids[0], advance=1, finished=finished)


@contextmanager
def progress_bar() -> Iterator[ProgressBar]:
    if not sys.stderr.isatty():
        yield ProgressBar(None)
        return
    from rich import console, progress  # 30 ms, which a piped build need not pay

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn("{task.completed}/{task.total}"),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[finished]}", style="dim", markup=False),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as display:
        yield ProgressBar(display)
