"""A page as a Jupyter notebook. It is made from the tree, so it holds only what the page itself may show."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct

from lessonbake.read.model import Page, Task
from lessonbake.render.markdown import Cell, MarkdownWriter, escaped, joined
from lessonbake.render.taken_away import TakenAway, as_comments, unpacking_code, what_to_install

FOLDER = "_notebooks"

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_STARTING_AFRESH = """def start_afresh():
    import sys
    kept = {"start_afresh", "unpack_files", "_show_figures", "_pyplot"}
    kept.update(get_ipython().user_ns_hidden if "get_ipython" in globals() else ())
    for name in globals().keys() - kept:
        if not name.startswith("__"):
            del globals()[name]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
        sys.modules["matplotlib"].rc_file_defaults()
    if numpy := sys.modules.get("numpy"):
        numpy.set_printoptions(precision=8, threshold=1000, edgeitems=3, linewidth=75, suppress=False, sign="-")
"""
# Jupyter closes every figure at the end of a cell. On a page it stays open, and is shown again if a block changes it.
_KEEPING_FIGURES = """def _show_figures():
    import sys
    from matplotlib._pylab_helpers import Gcf
    for manager in Gcf.get_all_fig_managers():
        if manager.canvas.figure.stale:
            sys.modules["IPython"].display.display(manager.canvas.figure)
            manager.canvas.figure.stale = False

if "get_ipython" in globals() and "_pyplot" not in globals():
    import matplotlib.pyplot as _pyplot
    _pyplot.close(_pyplot.figure())
    _pyplot.ioff()
    get_ipython().events.register("post_execute", _show_figures)
"""


def notebook_path(page: Page, suffix: str = "ipynb") -> str:
    """It ends in the name that the reader's copy gets. A page at index/ is kept apart from the home page."""
    return f"{FOLDER}/{page.address[:-1] or 'index'}{'.page' * (page.address.lower() == 'index/')}.{suffix}"


class NotebookWriter(Struct):
    page: Page
    programs: Mapping[str, TakenAway]
    files: Mapping[str, Path]  # the published ones that they read
    writes_files: bool
    say: Callable[[str], str]
    _cells: list[dict[str, object]] = []
    _reached: str = ""  # the program that the kernel has just run

    def write(self, title: str, needs_heading: bool, writer: MarkdownWriter) -> bytes | None:
        """None for a page that shows no program."""
        if not self.programs:
            return None
        heading: list[Cell] = [f"# {escaped(title)}\n\n"] if needs_heading else []
        for cell in joined(heading + writer.cells(self.page.nodes)):
            if isinstance(cell, str):
                self._add_prose(cell)
            elif isinstance(cell, Task):
                if task := self.programs.get(f"t{self.page.tasks.index(cell)}"):
                    self._add_block(task, len(task.job.blocks) - 1)
            elif (program := self.programs.get(f"p{cell.program}")) and self.page.block_at(cell).code.strip():
                self._add_block(program, cell.block)
        if not self._reached:
            return None
        notebook = {
            "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(self._cells, 1)],
            "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}, "title": title},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        return json.dumps(notebook, ensure_ascii=False).encode(errors="replace")

    @property
    def _packages(self) -> set[str]:
        return {package for each in self.programs.values() for package in each.packages}

    @property
    def _has_folders(self) -> bool:
        return bool(self.files) or self.writes_files

    def _add_block(self, program: TakenAway, index: int) -> None:
        """If another program has run since its last block, it is started again and brought up to here unseen."""
        blocks = program.job.blocks
        if self._reached != program.name:
            self._add_start(program)
            for block in blocks[:index]:
                if not block.hidden and block.code.strip():
                    self._add_code(f"%%capture\n{block.code}", is_folded=True, may_raise=bool(block.raises))
        self._add_code(blocks[index].code, may_raise=bool(blocks[index].raises) or self._may_fail(program))
        self._reached = program.name

    @staticmethod
    def _may_fail(program: TakenAway) -> bool:
        """A task's starter is unfinished, and must not stop Run All."""
        return not program.is_whole or program.name.startswith("t")

    def _add_start(self, program: TakenAway) -> None:
        if not self._reached:
            self._add_preparations()
        for note in program.notes(self.say):
            self._add_prose(f"*{escaped(note)}*")
        lines = ["start_afresh()"] * (len(self.programs) > 1) + [f"unpack_files({program.name!r})"] * self._has_folders
        if lines := lines + program.starting_code("lessonbake" in self._packages):
            comment = as_comments([self.say("This sets the program up as it was for the page.")])
            self._add_code("\n".join(comment + lines), is_folded=True)

    def _add_preparations(self) -> None:
        packages = self._packages
        if notes := what_to_install(packages, self.files, self.say):
            self._add_prose("\n\n".join(notes))
        parts = [unpacking_code(self.page, self.files)] if self._has_folders else []
        if packages & {"matplotlib", "seaborn"} and "lessonbake" not in packages and not self.page.settings.notebook:
            parts.append(_KEEPING_FIGURES)
        if parts := parts + [_STARTING_AFRESH] * (len(self.programs) > 1):
            comment = as_comments([self.say("Run this cell first.")])
            self._add_code("\n".join(comment + parts), is_folded=True)

    def _add_prose(self, markdown: str) -> None:
        self._cells.append({"cell_type": "markdown", "metadata": {}, "source": markdown.rstrip("\n")})

    def _add_code(self, code: str, is_folded: bool = False, may_raise: bool = False) -> None:
        metadata: dict[str, object] = {"jupyter": {"source_hidden": True}} if is_folded else {}
        metadata |= {"tags": ["raises-exception"]} if may_raise else {}
        unrun: dict[str, object] = {"execution_count": None, "outputs": []}
        self._cells.append({"cell_type": "code", "metadata": metadata, "source": code.strip("\n"), **unrun})
