"""matplotlib figures as pictures. Nothing here loads matplotlib for a program that does not use it."""

import functools
import gc
import hashlib
import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lessonbake.messages.outputs import Contents, Picture, Replay
from lessonbake.running.imports import when_imported
from lessonbake.running.matplotlib_gaps import Watch, refuse

_IN_BROWSER = sys.platform == "emscripten"
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_DATE_IN = {"svg": "Date", "pdf": "CreationDate"}
_SVG_SIZE = re.compile(rb'<svg[^>]*? width="([\d.]+)pt" height="([\d.]+)pt"')
_HASHED_ID = re.compile(rb'(?:(?<=id=")|(?<=#))(?:[hmp]|C\w+_)[0-9a-f]{10}\b')
_PIXELS_PER_POINT = 4 / 3


@dataclass
class Wanted:
    """What the running program's pictures are read with."""

    authors_code: Callable[[], list[str | bytes]] = list  # its blocks, and the helpers that it has loaded
    first_format: bool = False


wanted = Wanted()


class Gallery:
    """Shows a program's figures. One that a block leaves open stays open, and is shown again if it changes."""

    def __init__(self, show: Callable[[Picture | Replay], None]) -> None:
        self._show = show
        self._last_shown: dict[Any, bytes | None] = {}  # None for one that was passed over
        self.as_replay: Callable[[Any, bool], Replay | None] = lambda figure, again: None  # if it is animated
        self.is_seen = True  # whether anybody will see the current block's figures
        self.saved: dict[bytes, Contents] = {}  # of each figure that the program saved, by the file's SHA-256
        when_imported("matplotlib.pyplot", self._take_over)
        when_imported("matplotlib.figure", self._watch_saving)
        self.gaps: frozenset[str] = frozenset()  # what the program has asked for that a browser cannot do
        Watch(refuse if _IN_BROWSER else self._note_gap)
        if _IN_BROWSER and "matplotlib" in sys.modules and os.path.isfile("matplotlibrc"):  # which it loaded without
            sys.modules["matplotlib"].rc_file("matplotlibrc", use_default_template=False)

    def _note_gap(self, what: str) -> None:
        self.gaps |= {what}

    def _watch_saving(self, module: Any) -> None:
        """A saved figure may be published too. So it repeats, is cropped, and is locked by what it shows."""
        save = module.Figure.savefig

        @functools.wraps(save)
        def savefig(figure: Any, fname: Any, **options: Any) -> None:
            if not isinstance(fname, str | os.PathLike):
                save(figure, fname, **options)
                return
            kind = options.get("format") or Path(fname).suffix[1:].lower()
            if date := _DATE_IN.get(kind):
                options["metadata"] = {date: None, **(options.get("metadata") or {})}
            with _drawing():
                save(figure, fname, **options)
            if kind and os.path.isfile(fname) and not _IN_BROWSER:
                self.saved[hashlib.sha256(Path(fname).read_bytes()).digest()] = contents_of(figure)[0]

        module.Figure.savefig = savefig

    def _take_over(self, pyplot: Any) -> None:
        """Whichever backend the program picks."""
        pyplot.rcParams["figure.max_open_warning"] = 0
        pyplot.show = lambda *_, **__: self.show_open(close=True, is_asked=True)
        pyplot.Figure.show = lambda figure, *_, **__: self._show_one(figure, is_asked=True)

    def show_open(self, close: bool, is_asked: bool = False) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        if not pyplot or not pyplot.get_fignums():
            return
        current = pyplot.gcf()
        for figure in [pyplot.figure(number) for number in pyplot.get_fignums()]:
            self._show_one(figure, is_asked)
        pyplot.figure(current)
        if close:
            pyplot.close("all")
            self._last_shown.clear()

    def _show_one(self, figure: Any, is_asked: bool) -> None:
        is_blank = len(figure.get_children()) == 1  # which is its background
        is_owed = is_asked and not self._last_shown.get(figure)
        if replay := self.as_replay(figure, is_owed):
            if self.is_seen:
                self._show(replay)
            self._last_shown[figure], figure.stale = b"its replay" if self.is_seen else None, False
        elif not is_blank and (figure.stale or is_owed or figure not in self._last_shown):
            picture = take_picture(figure) if self.is_seen else None
            if picture and picture.data != self._last_shown.get(figure):
                self._show(picture)
            self._last_shown[figure], figure.stale = picture.data if picture else None, False


def whole_figure(obj: object) -> Any:
    module = sys.modules.get("matplotlib.figure")
    return obj if module and isinstance(obj, module.Figure) else None


def close(figure: Any) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def is_plotting_noise(value: object) -> bool:
    """Whether it is what `plot`, `hist`, `subplots` and their like return."""
    if "matplotlib" not in sys.modules:
        return False
    items = value if isinstance(value, list | tuple) else []
    is_artist = any(type(item).__module__.startswith(("matplotlib.", "mpl_toolkits.")) for item in [value, *items])
    return is_artist or (not isinstance(value, str) and bool(re.search(r" at 0x[0-9a-f]+>|<Axes", repr(value))))


def take_picture(figure: Any) -> Picture:
    with _drawing():
        svg, overflows = _as_svg(figure)
        if overflows:  # measuring for a tight box draws everything again, so only the figures that need it pay
            svg, _ = _as_svg(figure, bbox_inches="tight")
    # An id is a hash of coordinates, whose last bits differ between processors.
    ids: dict[bytes, bytes] = {}
    svg = _HASHED_ID.sub(lambda found: ids.setdefault(found[0], b"i%d" % len(ids)), svg)
    points = _SVG_SIZE.search(svg)
    size = (
        (round(float(points[1]) * _PIXELS_PER_POINT), round(float(points[2]) * _PIXELS_PER_POINT)) if points else None
    )
    contents, description = contents_of(figure)
    picture = Picture(svg, "svg", size, _is_line_art(figure), description, contents)
    if not wanted.first_format:
        return picture
    from lessonbake.running.charts.first_format import in_first_format

    return replace(picture, in_first_format=in_first_format(figure))


def contents_of(figure: Any) -> tuple[Contents, str]:
    """Of a figure that has just been drawn, with a description."""
    from lessonbake.running.charts.reading import read_figure
    from lessonbake.running.charts.typed import typed_in

    with warnings.catch_warnings(action="ignore"):  # which would be printed on the page
        return read_figure(figure, typed_in(wanted.authors_code()))


@contextmanager
def _drawing() -> Iterator[None]:
    import matplotlib

    from lessonbake.running.charts.cropping import cropped

    was_collecting = gc.isenabled()
    gc.disable()  # drawing makes many objects and little garbage
    try:
        with matplotlib.rc_context({"svg.hashsalt": "lessonbake", "svg.image_inline": True}), cropped():
            yield
    finally:
        if was_collecting:
            gc.enable()


def _as_svg(figure: Any, **options: str) -> tuple[bytes, bool]:
    """The figure, and whether its edge cuts through a label or a legend."""
    overflows = False

    def measure(event: Any) -> None:
        nonlocal overflows
        edge = figure.bbox.padded(1)
        boxes = (label.get_window_extent(event.renderer) for label in _outer_labels(figure) if label.get_visible())
        overflows = any(not (edge.contains(*box.min) and edge.contains(*box.max)) for box in boxes if box.width)

    listener = figure.canvas.mpl_connect("draw_event", measure)
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=_NO_METADATA, **options)
    figure.canvas.mpl_disconnect(listener)
    return svg.getvalue(), overflows


def _outer_labels(figure: Any) -> list[Any]:
    labels = [*figure.texts, *figure.legends]
    for axes in figure.axes:
        labels += [axes.title, *axes.texts]
        if (legend := axes.get_legend()) and legend.get_bbox_to_anchor() is not axes.bbox:  # so it may lie outside
            labels.append(legend)
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = [tick for tick in axis.majorTicks if tick.get_loc() is not None and low <= tick.get_loc() <= high]
            shown = [label for tick in ticks for label in (tick.label1, tick.label2) if label.get_visible()]
            labels += [axis.label, *sorted(shown, key=lambda label: len(label.get_text()))[-1:]]
    return labels


def _is_line_art(figure: Any) -> bool:
    has_colour_scale = any(
        axes.images or any(collection.get_array() is not None for collection in axes.collections)
        for axes in figure.axes
    )
    return tuple(figure.get_facecolor()[:3]) == (1, 1, 1) and not figure.images and not has_colour_scale
