"""Runs a notebook's cells, with as much of Jupyter's kernel as they use. What they display is printed after a mark."""

import contextlib
import io
import json
import sys
from pathlib import Path
from types import SimpleNamespace

DISPLAYED = "\x1e"


def display(shown, raw=False):
    titles = None if raw else [axes.get_title() for axes in shown.axes]
    print(DISPLAYED + json.dumps(shown if raw else {"text/html": f"<figure>{titles}"}))


def run_notebook(path):
    after_each = []
    events = SimpleNamespace(register=lambda _, call: after_each.append(call), unregister=lambda *_: None)
    variables = {"__name__": "__main__", "get_ipython": lambda: shell}
    shell = SimpleNamespace(kernel=None, events=events, user_ns_hidden=dict(variables))
    sys.modules["IPython"] = SimpleNamespace(
        get_ipython=lambda: shell, display=SimpleNamespace(display=display), version_info=(9, 0)
    )
    shell.enable_gui = lambda *_: None
    for cell in json.loads(Path(path).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            code = cell["source"].removeprefix("%%capture\n")
            with contextlib.redirect_stdout(sys.stdout if code == cell["source"] else io.StringIO()):
                with contextlib.suppress(*[Exception] * ("raises-exception" in cell["metadata"].get("tags", ()))):
                    exec(code, variables)
                for call in after_each:
                    call()


if __name__ == "__main__":
    del sys.path[0]
    run_notebook(sys.argv[1])
