"""`lessonbake.display`: put an object on the page."""

import base64
import hashlib
import numbers
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lessonbake.messages.outputs import Chart, Output, Picture, Rich, Table
from lessonbake.running import pyplot, tables
from lessonbake.running.tables import Format

if TYPE_CHECKING:
    from lessonbake.drawing.flipbook import Flipbook

_REPRESENTATIONS = {  # best first
    "text/html": "_repr_html_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
}
_SUFFIXES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg"}
# A Styler draws its ids at random. scikit-learn counts them from 1 in each program, so two on a page would clash.
_RANDOM_ID = re.compile(r'<table id="(T_[0-9a-f]{5})"')
_COUNTED_ID = re.compile(r"\bsk-(?:container|estimator)-id-\d+")


@dataclass
class Screen:
    """Where the running program's displays go."""

    show: Callable[[Output], None] | None = None  # None outside a lesson
    language: str = "en"
    as_replay: "Callable[[object], Flipbook | None]" = lambda shown: None  # if it is an animation


screen = Screen()


def display(obj: object, format: Format = None, alt: str | None = None, caption: str | None = None) -> None:
    """Show a table (a list of dicts), a matplotlib figure or animation, or an object with `_repr_html_` or the like.

    `format` is a quote's format, such as ".2f", for each column of numbers that are not all integers; or a dict
    of formats by column. `alt` describes a picture to those who cannot see it, and `caption` makes it a numbered
    figure or table. Anything else, and everything outside a lesson, is printed. A format that cannot apply is an error.
    """
    specs = format.values() if isinstance(format, Mapping) else [format]
    if not all(isinstance(spec, str | None) for spec in specs):
        raise TypeError('display()\'s format must be text, such as ".2f", or a dict of such formats by column')
    if format and tables.is_styler(obj):
        obj, format = tables.restyled(obj, format, screen.language), None
    if screen.show is None:
        print(_as_text(obj, format))
        return
    check_texts("display()", alt=alt, caption=caption)
    output = _as_output(obj, format)
    if output is None:
        if caption or alt:
            raise TypeError(f"display() prints a {type(obj).__name__} as text, which takes no alt or caption")
        print(_as_text(obj, format))
    elif isinstance(output, Table):
        screen.show(replace(output, caption=caption))
    else:
        screen.show(replace(output, alt=alt, caption=caption))


def check_texts(call: str, **texts: object) -> None:
    for name, text in texts.items():
        if not isinstance(text, str | None):
            raise TypeError(f"{call}'s {name} must be text, not {type(text).__name__}")


def show(output: "Chart | Flipbook") -> None:
    """On the page; or else in Jupyter; or else in words."""
    if screen.show:
        screen.show(output)
        return
    from lessonbake.drawing import standalone

    if (ipython := sys.modules.get("IPython")) and ipython.get_ipython():
        forms = {"text/html": standalone.as_html(output), "text/plain": standalone.as_text(output)}
        ipython.display.display(forms, raw=True)
    else:
        print(standalone.as_text(output))


def display_last_value(value: object) -> None:
    """As Jupyter shows a cell's last expression, except for what plotting calls return, which is only noise."""
    if value is None:
        return
    output = _as_output(value, None)
    if output and screen.show:
        screen.show(output)
    elif not pyplot.is_plotting_noise(value):
        print(repr(value))


def _as_output(obj: Any, format: Format) -> "Picture | Table | Rich | Flipbook | None":
    if table := tables.as_table(obj, format, screen.language):
        return table
    if isinstance(obj, type) or (format and isinstance(obj, numbers.Number)):  # sympy's numbers can draw themselves
        return None
    output: Picture | Rich | Flipbook | None = screen.as_replay(obj)
    if not output and (figure := pyplot.whole_figure(obj)):
        pyplot.close(figure)  # or it would be shown again at the end of the block
        output = pyplot.take_picture(figure)
    output = output or _represented(obj)
    if isinstance(output, Rich):
        output = screen.as_replay(output.text) or output
    if output and format:
        raise _no_format_for(obj)
    return output


def _as_text(obj: Any, format: Format) -> str:
    if tables.is_styler(obj):
        return str(obj.to_string())
    if not format:
        return str(obj)
    if table := tables.as_table(obj, format, screen.language):
        return "\n".join("\t".join(row) for row in (table.header, *table.rows))
    if not isinstance(format, str):
        raise _no_format_for(obj)
    return tables.cell(obj, format, screen.language)


def _no_format_for(obj: object) -> TypeError:
    return TypeError(
        f"display() cannot put this format on a {type(obj).__name__}."
        " Remove it, or display a list of dicts, a DataFrame, a Series or a Styler"
    )


def _represented(obj: Any) -> Picture | Rich | None:
    bundle = _call(obj, "_repr_mimebundle_", include=None, exclude=None) or {}
    for mime, method in _REPRESENTATIONS.items():
        if not (data := bundle.get(mime) or _call(obj, method)):
            continue
        if mime not in _SUFFIXES:
            return Rich(mime.removeprefix("text/"), _with_own_ids(str(data)))  # type: ignore[arg-type]
        if mime == "image/svg+xml":  # a notebook puts it inline, where it needs no namespace; a file does
            namespace = "" if "xmlns=" in data else ' xmlns="http://www.w3.org/2000/svg"'
            data = data.replace("<svg", "<svg" + namespace, 1).encode()
        picture = base64.b64decode(data) if isinstance(data, str) else bytes(data)
        return Picture(picture, _SUFFIXES[mime], description=f"A picture of a {type(obj).__name__}")
    return None


def _with_own_ids(markup: str) -> str:
    """Ids that come from the markup itself, so that they repeat, and one object's styles never reach another."""
    drawn = list(dict.fromkeys(_RANDOM_ID.findall(markup)))
    ids = re.compile("|".join([*drawn, _COUNTED_ID.pattern]))

    def renamed(mark: str) -> str:
        return ids.sub(lambda own: f"T_{mark}{drawn.index(own[0])}" if own[0] in drawn else f"{own[0]}-{mark}", markup)

    return renamed(hashlib.sha256(renamed("").encode(errors="replace")).hexdigest()[:8])


def _call(obj: Any, method: str, **arguments: None) -> Any:
    """A representation may come alone, or paired with metadata."""
    data = getattr(obj, method)(**arguments) if hasattr(type(obj), method) else None
    return data[0] if isinstance(data, tuple) else data
