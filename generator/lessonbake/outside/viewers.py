"""Where a download's outputs go: under the cell in Jupyter, or else into a web page beside the program."""

import functools
import itertools
import re
import sys
import uuid
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from lessonbake.drawing import standalone
from lessonbake.drawing.flipbook import Flipbook
from lessonbake.drawing.markup import Painter, as_address
from lessonbake.messages.outputs import Chart, Output, Replay, Rich, Table
from lessonbake.render.theme import DEFAULT_THEME

_OPENING = '<!doctype html><meta charset="utf-8"><meta name="generator" content="lessonbake">\n'


def jupyter() -> Any:
    """Its shell, if this is its kernel. IPython in a terminal can show no pictures."""
    shell = (ipython := sys.modules.get("IPython")) and ipython.get_ipython()
    return shell if hasattr(shell, "kernel") else None


@functools.cache
def viewer() -> Callable[[Output], None]:
    return _in_jupyter if jupyter() else _WebPage().add


def _in_jupyter(output: Output) -> None:
    if isinstance(output, Rich) and output.language != "html":
        forms = {f"text/{output.language}": output.text}
    else:
        forms = {"text/html": _as_html(output)}
    sys.modules["IPython"].display.display(forms, raw=True)


class _WebPage:
    def __init__(self) -> None:
        self._program = Path(sys.argv[0] or "program.py").absolute()
        self._path: Path | None = None

    def add(self, output: Output) -> None:
        """Tables and text are printed, so a program that has only those leaves no file."""
        if isinstance(output, Table):
            rows = [output.header, *output.rows]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            print("\n".join("  ".join(map(str.rjust, row, widths)) for row in rows))
        elif isinstance(output, Rich) and output.language != "html":
            print(output.text)
        else:
            if not self._path:
                self._path = self._free_path()
                self._path.write_text(_OPENING, encoding="utf-8")
                print(f"Charts: {self._path.as_uri()}", file=sys.stderr)
            with self._path.open("a", encoding="utf-8", errors="replace") as page:
                page.write(f'<div style="margin:2em">{_as_html(output)}</div>\n')

    def _free_path(self) -> Path:
        """It replaces the page of an earlier run, and no other file."""
        endings = ("-charts.html" if number == 1 else f"-charts-{number}.html" for number in itertools.count(1))
        paths = (self._program.with_name(self._program.stem + ending) for ending in endings)
        return next(path for path in paths if not path.exists() or path.read_bytes().startswith(_OPENING[:-1].encode()))


def _as_html(output: Output) -> str:
    if isinstance(output, Chart | Flipbook):
        return standalone.as_html(output)
    html = Painter(f"_{uuid.uuid4().hex[:8]}-", as_address).as_html(output)
    if isinstance(output, Replay):
        return f'<div class="lessonbake-replay" style="max-width:460px">{_replay_style()}{html}</div>'
    return html + (f"<p>{escape(caption)}</p>" if (caption := getattr(output, "caption", None)) else "")


@functools.cache
def _replay_style() -> str:
    """The theme's, in its light colours, and kept from the rest of the notebook."""
    theme, replay = ((DEFAULT_THEME / name).read_text(encoding="utf-8") for name in ("theme.css", "replay.css"))
    variables = "".join(re.findall(r"--[\w-]+:[^;]+;", theme.partition("}")[0]))
    return f"<style>.lessonbake-replay{{{variables}{replay}}}</style>"
