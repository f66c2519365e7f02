"""Load matplotlib with the stand-ins in place of its compiled modules, kiwisolver and Pillow."""

import importlib.util
import logging
import os
import sys
from types import ModuleType
from typing import Any, NoReturn

from lessonbake.running.matplotlib_gaps import READING_PICTURES, Unsupported
from lessonbake.running.pyplot import take_picture
from lessonbake.stand_ins import fonts, overlaps, paths, pixels, png, resampling, solver


def load_matplotlib(own_pillow: bool = False) -> None:
    """Once, and before anything else imports it. The real Pillow is used if there is one, unless `own_pillow`."""
    os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    # A font that the author's machine has would be missed once for every label.
    logging.getLogger("matplotlib.font_manager").addFilter(lambda record: "not found" not in record.getMessage())
    _provide("matplotlib._path", vars(paths) | vars(overlaps))
    _provide("matplotlib._image", resampling.INTERPOLATIONS | {"resample": resampling.resample})
    _provide("matplotlib._c_internal_utils", {"display_is_valid": lambda: False})
    _provide("matplotlib.backends._backend_agg", {"RendererAgg": pixels.RendererAgg})
    _provide("matplotlib.ft2font", vars(fonts))
    _provide("kiwisolver", vars(solver))
    if own_pillow or not importlib.util.find_spec("PIL"):
        kinds = {name: type(name, (), {}) for name in ("Image", "PngInfo")}  # which matplotlib only names
        parts = {
            name: _provide(f"PIL.{name}", kinds, READING_PICTURES) for name in ("Image", "PngImagePlugin", "features")
        }
        _provide("PIL", parts, READING_PICTURES)
    import matplotlib.pyplot
    from matplotlib.backends import backend_svg

    vars(backend_svg)["Image"] = _provide("lessonbake.stand_ins.svg_images", {"fromarray": png.Png})
    vars(matplotlib).update(_path=sys.modules["matplotlib._path"], _image=sys.modules["matplotlib._image"])
    pixels.do_without_pixels()
    _warm_up()


def _provide(name: str, members: dict[str, Any], gap: str = "") -> ModuleType:
    """A module that refuses whatever else is asked of it."""

    def missing(member: str) -> NoReturn:
        raise AttributeError(member) if member.startswith("_") else Unsupported(gap or f"{name}.{member}")

    module = sys.modules[name] = ModuleType(name)
    public = {key: value for key, value in members.items() if not key.startswith("_") or key == "__version__"}
    vars(module).update(public, __getattr__=missing)
    return module


def _warm_up() -> None:
    """Each run starts from a copy of this process, so whatever a first figure loads is loaded now, once."""
    from matplotlib.figure import Figure

    figure = Figure()
    figure.text(0.5, 0.5, "".join(map(chr, range(ord("%"), ord("~")))), size=2)
    figure.subplots().set(title="$xy^{-10}$", xticks=[0], yticks=[0])
    take_picture(figure)
