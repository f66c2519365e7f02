"""A page as a Jupyter notebook. It is made from the tree, so it holds only what the page itself may show."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from lessonbake.document.code import Block
from lessonbake.read.model import Page, Program, Task
from lessonbake.render.markdown import Cell, MarkdownWriter, escaped, joined
from lessonbake.render.views import Entry
from lessonbake.running import simulators

FOLDER = "_notebooks"

_LARGEST_CARRIED = 1_000_000
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebook_path(page: Page) -> str:
    """It ends in the name that the reader's copy gets. A page at index/ is kept apart from the home page."""
    return f"{FOLDER}/{page.address[:-1] or 'index'}{'.page' * (page.address.lower() == 'index/')}.ipynb"


def notebook_of(
    page: Page, entry: Entry, needs_heading: bool, writer: MarkdownWriter, files: Mapping[str, Path]
) -> bytes | None:
    """None for a page that shows no program. `files` are the published ones that its programs read."""
    if not page.runnables:
        return None
    cells: list[dict[str, object]] = []

    def add_code(code: str, raises: bool = False) -> None:
        metadata = {"tags": ["raises-exception"]} if raises else {}
        unrun: dict[str, object] = {"execution_count": None, "outputs": []}
        cells.append({"cell_type": "code", "metadata": metadata, "source": code.strip("\n"), **unrun})

    helpers = "".join(path.read_text("utf-8", "replace") for path in files.values() if path.suffix == ".py")

    def start_simulators(runnable: Program | Task, blocks: Iterable[Block]) -> None:
        if code := "\n".join(block.code for block in blocks):
            for starting in simulators.starting_code(runnable.seed, runnable.world, code, helpers):
                add_code(starting)

    heading: list[Cell] = [f"# {escaped(entry.title)}\n\n"] if needs_heading else []
    for cell in joined(heading + writer.cells(page.nodes)):
        if isinstance(cell, str):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": cell.rstrip("\n")})
        elif isinstance(cell, Task):
            start_simulators(cell, [cell.starter] if cell.after is None else [])
            add_code(cell.starter.code)
        else:
            program, block = page.programs[cell.program], page.block_at(cell)
            if cell.block == 0:
                start_simulators(program, program.blocks)
            if block.code.strip():
                add_code(block.code, raises=bool(block.options.raises))
    first_code = next((index for index, cell in enumerate(cells) if cell["cell_type"] == "code"), None)
    if first_code is None:
        return None
    if files:
        add_code(_laying_out(page.folder, files))
        cells.insert(first_code, cells.pop() | {"metadata": {"jupyter": {"source_hidden": True}}})
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}, "title": entry.title},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False).encode(errors="replace")


def _laying_out(folder: str, files: Mapping[str, Path]) -> str:
    """Code that puts the files where the programs look for them, all within one new folder."""
    carried = {name: path.read_bytes() for name, path in files.items() if path.stat().st_size <= _LARGEST_CARRIED}
    lines = [
        "# The helpers and data that this lesson needs.",
        *(f"# Too large to be here: get {name!r} from the site." for name in sorted(files.keys() - carried.keys())),
        "import os, pathlib, sys",
        "lesson_files = globals().get('lesson_files') or pathlib.Path('lesson-files').absolute()",
        f"for name, data in {carried!r}.items():",
        "    (lesson_files / name).parent.mkdir(parents=True, exist_ok=True)",
        "    (lesson_files / name).write_bytes(data)",
        f"(lesson_files / {folder!r}).mkdir(parents=True, exist_ok=True)",
        f"os.chdir(lesson_files / {folder!r})",
        "sys.path.insert(0, os.getcwd())",
    ]
    return "\n".join(lines)
