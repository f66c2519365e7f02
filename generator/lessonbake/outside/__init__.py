"""What a downloaded notebook or program calls, to run on the reader's computer as it did for the page.

Downloads outlive the site that made them, so these calls must keep working in later versions.
"""

import ast
import atexit
import builtins
import functools
import os
import re
import sys
import traceback
from collections.abc import Collection
from pathlib import Path

from lessonbake.outside.viewers import jupyter, viewer
from lessonbake.running import imports, own_simulation, pyplot, simulators
from lessonbake.running.display import display, display_last_value, screen

_simulations: list[simulators.Simulation] = []
_as_notebook = False


def start(seed: int, world: str = "", *, language: str = "en", replay: bool = True, as_notebook: bool = False) -> None:
    """Begin a program, in a fresh simulation. `as_notebook` is its page's `notebook` setting."""
    global _as_notebook
    _as_notebook = as_notebook
    if as_notebook:
        vars(builtins)["display"] = display
    _simulations[:] = simulators.start_all(seed, world, "")
    own_simulation.current.shows_replay, screen.language = replay, language
    _gallery()


def show() -> None:
    """End a block: show the figures, plots and replays that it has drawn or changed."""
    _gallery().show_open(close=_as_notebook)
    for simulation in _simulations:
        for output in simulation.new_outputs(own_simulation.current.shows_replay):
            viewer()(output)


def run_cells(file: str, *, raises: Collection[str] = ()) -> None:
    """Run the cells of a program's file, each of which starts `# %%`, and exit.

    This is for what a script cannot do: show each cell's last value, or go on after the errors that are named.
    """
    variables = sys._getframe(1).f_globals
    above, *cells = re.split(r"(?m)^(?=# %%$)", Path(file).read_text(encoding="utf-8"))
    for cell in cells:
        try:
            tree = ast.parse("\n" * above.count("\n") + cell, file)
            last = tree.body[-1] if _as_notebook and tree.body and not cell.rstrip().endswith(";") else None
            if isinstance(last, ast.Expr):
                tree.body.pop()
            exec(compile(tree, file, "exec"), variables)
            if isinstance(last, ast.Expr):
                display_last_value(eval(compile(ast.Expression(last.value), file, "eval"), variables))
        except BaseException as error:
            if not any(kind.__name__ in raises for kind in type(error).__mro__):
                raise
            traceback.print_exception(error.with_traceback(error.__traceback__ and error.__traceback__.tb_next))
        show()
        above += cell
    if variables["__name__"] == "__main__":
        sys.exit()


@functools.cache
def _gallery() -> pyplot.Gallery:
    """Takes over this process's displays and figures, which can be done only once."""
    gallery = pyplot.Gallery(viewer())
    screen.show = viewer()

    def show_animations(module: object) -> None:
        from lessonbake.running.animations import Projector

        projector = Projector(module, is_seen=True)
        gallery.as_replay, screen.as_replay = projector.for_gallery, projector.for_display

    os.environ["MPLBACKEND"] = "agg"  # or Jupyter would show each figure as well
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.use("agg")
    imports.when_imported("matplotlib.animation", show_animations)
    if shell := jupyter():
        shell.events.register("post_execute", show)
    else:
        _show_at_exit()
        imports.when_imported("matplotlib.pyplot", _show_at_exit)  # ahead of its own call, which closes every figure
    return gallery


def _show_at_exit(_: object = None) -> None:
    atexit.register(show)
