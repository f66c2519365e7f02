"""What matplotlib cannot do on `stand_ins`. One watch serves both the build, to note it, and the browser, to refuse."""

import functools
import os
import sys
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from lessonbake.running.imports import when_imported

READING_PICTURES = "picture files"
OTHER_FONTS = "a font that is not TrueType"
FONT_DETAILS = "the details of a font"
_PIXELS = "a figure's pixels"
_OTHER_FORMATS = {f"matplotlib.backends.backend_{name}" for name in ("pdf", "ps", "pgf", "cairo")}
_LAST_UNJOINED = "\u058f"  # the end of Latin, Greek, Cyrillic and Armenian
_known_fonts: list[str] = []  # the files that matplotlib listed before the program could add any


class Unsupported(Exception):
    def __init__(self, what: str) -> None:
        super().__init__(f"matplotlib in the browser cannot work with {what}")


def refuse(what: str) -> None:
    """Reading a picture is left to Pillow, or to its stand-in, which refuses."""
    if what != READING_PICTURES:
        raise Unsupported(what)


def _always(*arguments: Any, **options: Any) -> bool:
    return True


def _needs_shaping(text: str, font: Any, features: Any = None, language: Any = None) -> bool:
    def is_shaped(character: str) -> bool:
        runs_backwards = unicodedata.bidirectional(character) in ("R", "AL", "AN")
        return runs_backwards or (_LAST_UNJOINED < character < "\u1d00" and unicodedata.category(character)[0] == "M")

    return bool(features or language) or (not text.isascii() and any(map(is_shaped, text)))


def _is_borrowed(font: Any) -> bool:
    """Whether it is installed on this machine, rather than matplotlib's own or a file of the lesson."""
    return "mpl-data" not in font.fname and font.fname in _known_fonts


def _needs_borrowed_font(text: str, font: Any, **options: Any) -> bool:
    """Readers get DejaVu Sans in its place, which will do if that has the letters."""
    if text.isascii():
        return False
    from matplotlib import font_manager, ft2font, get_data_path

    usual = font_manager.get_font(os.path.join(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    items = font._layout(text, ft2font.LoadFlags.NO_HINTING)
    return not all(
        usual.get_char_index(ord(each)) for item in items if _is_borrowed(item.ft_object) for each in item.char
    )


def _needs_postscript_font(text: str, font: Any, **options: Any) -> bool:
    return font.fname.lower().endswith(".otf") and not _is_borrowed(font)


_GAPS: list[tuple[str, str, Callable[..., Any], str]] = [  # a module, a function in it, for which calls, and what
    ("backends.backend_agg", "RendererAgg.buffer_rgba", _always, _PIXELS),
    ("backends.backend_agg", "RendererAgg.tostring_argb", _always, _PIXELS),
    ("backends.backend_agg", "RendererAgg.restore_region", _always, _PIXELS),
    ("artist", "Artist.set_agg_filter", lambda artist, filter_func: filter_func, "filters on pixels"),
    (
        "backend_bases",
        "GraphicsContextBase.set_sketch_params",
        lambda gc, scale=None, *_, **__: scale,
        "sketched lines",
    ),
    ("path", "Path.cleaned", lambda *_, snap=False, sketch=None, **__: snap is not False or sketch, "snapped paths"),
    ("collections", "Collection.contains", _always, "the mouse"),
    ("tri._triangulation", "Triangulation.__init__", _always, "triangular grids"),
    ("texmanager", "TexManager.__new__", _always, "LaTeX (`usetex`)"),
    ("image", "imread", _always, READING_PICTURES),
    ("cbook", "get_sample_data", _always, "its sample data"),
    ("_mathtext", "Output.to_raster", _always, _PIXELS),
    *(("ft2font", f"FT2Font.{name}", _always, FONT_DETAILS) for name in ("load_char", "get_charmap", "get_image")),
    ("_text_helpers", "layout", _needs_shaping, "right-to-left or joined writing, or font features"),
    ("_text_helpers", "layout", _needs_borrowed_font, "letters that only a font on the author's machine has"),
    ("_text_helpers", "layout", _needs_postscript_font, OTHER_FONTS),
]


def picture_file(arguments: Sequence[Any], options: dict[str, Any]) -> str | None:
    """The file that `savefig` or `imsave` is to write, unless that is SVG or has no name."""
    target = arguments[0] if arguments else options.get("fname")
    if not isinstance(target, str | os.PathLike):
        return None
    path = os.path.abspath(target)
    kind = options.get("format") or os.path.splitext(path)[1][1:]
    if not kind:
        kind = sys.modules["matplotlib"].rcParams["savefig.format"]
        path = f"{path.rstrip('.')}.{kind}"
    return None if kind.lower() in ("svg", "svgz") else path


class Watch:
    """Calls `found` with the name of each gap, just before this process steps into it. It does not load matplotlib."""

    def __init__(self, found: Callable[[str], None]) -> None:
        self._found = found
        self._excuses = 0
        self._saved: set[str] = set()
        when_imported("matplotlib", self._begin)

    def _begin(self, matplotlib: Any) -> None:
        sys.meta_path.insert(0, self)
        when_imported(
            "matplotlib.font_manager",
            lambda fonts: _known_fonts.extend(each.fname for each in fonts.fontManager.ttflist),
        )
        for module, name, applies, what in _GAPS:
            _wrap(module, name, functools.partial(self._check, applies, what))
        _wrap("backends.backend_mixed", "MixedModeRenderer.stop_rasterizing", self._excused)
        _wrap("figure", "Figure.savefig", functools.partial(self._save, 1))
        _wrap("image", "imsave", functools.partial(self._save, 0))

    def _report(self, what: str) -> None:
        if not self._excuses:
            self._found(what)

    def find_spec(self, name: str, *others: object) -> None:
        if name in _OTHER_FORMATS:
            self._report("PDF or PostScript")

    def _check(self, applies: Callable[..., Any], what: str, call: Any, /, *arguments: Any, **options: Any) -> Any:
        if applies(*arguments, **options):
            self._report(what)
        return call(*arguments, **options)

    def _excused(self, call: Any, /, *arguments: Any, **options: Any) -> Any:
        """For what the browser does another way."""
        self._excuses += 1
        try:
            return call(*arguments, **options)
        finally:
            self._excuses -= 1

    def _save(self, position: int, call: Any, /, *arguments: Any, **options: Any) -> Any:
        """The browser leaves a picture file empty, which is harmless until the program reads it."""
        if not (path := picture_file(arguments[position:], options)):
            if not position:
                self._report(_PIXELS)
            return call(*arguments, **options)
        if not self._saved:
            sys.addaudithook(self._hear)
        self._saved.add(path)
        return self._excused(call, *arguments, **options)

    def _hear(self, event: str, details: tuple[Any, ...]) -> None:
        is_read = event == "open" and isinstance(details[0], str | os.PathLike) and not details[2] & os.O_WRONLY
        if is_read and os.path.abspath(details[0]) in self._saved:
            self._report("a picture that the program saves and then reads")


def _wrap(module: str, name: str, around: Callable[..., Any]) -> None:
    """`around` is given the function and its arguments. A function that this matplotlib lacks is passed over."""

    def replace(owner: Any) -> None:
        *parents, leaf = name.split(".")
        with suppress(AttributeError):
            owner = functools.reduce(getattr, parents, owner)
            call = getattr(owner, leaf)
            setattr(owner, leaf, functools.wraps(call)(lambda *given, **options: around(call, *given, **options)))

    when_imported(f"matplotlib.{module}", replace)
