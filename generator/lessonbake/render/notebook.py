"""A page as a Jupyter notebook. It is made from tokens, so it holds only what the page itself may show."""

import json
from collections.abc import Callable

from lessonbake.read.model import Page
from lessonbake.render.markdown import BlockWriter, InlineWriter, escaped
from lessonbake.render.views import Entry

FOLDER = "_notebooks"

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebook_path(page: Page) -> str:
    """It ends in the name that the reader's copy gets. A page at index/ is kept apart from the home page."""
    return f"{FOLDER}/{page.address[:-1] or 'index'}{'.page' * (page.address.lower() == 'index/')}.ipynb"


def notebook_of(
    page: Page, entry: Entry, needs_heading: bool, inline: InlineWriter, say: Callable[[str], str]
) -> bytes | None:
    """None for a page that shows no program."""
    if not page.programs and not any(token.type == "task_code" for token in page.tokens):
        return None
    prose, cells = BlockWriter(inline), list[dict[str, object]]()

    def end_prose() -> None:
        if text := prose.take():
            cells.append({"cell_type": "markdown", "metadata": {}, "source": text})

    def add_code(code: str, raises: bool = False) -> None:
        end_prose()
        metadata = {"tags": ["raises-exception"]} if raises else {}
        unrun: dict[str, object] = {"execution_count": None, "outputs": []}
        cells.append({"cell_type": "code", "metadata": metadata, "source": code.strip("\n"), **unrun})

    if needs_heading:
        prose.paragraph(f"# {escaped(entry.title)}")
    for token in page.tokens:
        if token.type == "blocks":
            for place in token.meta["places"]:
                block = page.programs[place.program].blocks[place.block]
                if block.options.code == "hide":
                    prose.paragraph(f"*{escaped(say('Some code is left out here.'))}*")
                elif block.code.strip():
                    add_code(block.code, raises=bool(block.options.raises))
        elif token.type == "container_open" and token.info in ("task", "hint"):
            name = page.task_name(token.meta["task"], say("Task")) if "task" in token.meta else say("Hint")
            prose.paragraph(f"**{escaped(name)}** {inline.write(token.children or [])}".strip())
        elif token.type == "task_code":
            if token.meta["role"] == "starter":
                add_code(token.content)
        else:
            prose.add(token)
    if not cells:
        return None
    end_prose()
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}, "title": entry.title},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False).encode(errors="replace")
