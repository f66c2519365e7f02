"""An SVG that holds only what it shows. matplotlib's own keeps what the axes crop, and merely hides it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.backends import backend_svg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from lessonbake.running.charts.view import is_legible

_Whole: Any = backend_svg.RendererSVG


@contextmanager
def cropped() -> Iterator[None]:
    """For figures that are saved meanwhile."""
    vars(backend_svg)["RendererSVG"] = _Cropping
    try:
        yield
    finally:
        vars(backend_svg)["RendererSVG"] = _Whole


def _reach(context: Any, margin: float = 0) -> Bbox | None:
    """The box outside which a point leaves no ink in the picture. None if nothing is cropped."""
    box, (shape, transform) = context.get_clip_rectangle(), context.get_clip_path()
    box = shape.get_extents(transform) if box is None and shape is not None else box
    return None if box is None else box.padded(margin + context.get_linewidth() + 1)


def _within(box: Bbox, points: Any) -> Any:
    """A point of NaN counts, since it is a gap."""
    return ~((points < box.min) | (points > box.max)).any(axis=1)


class _Cropping(_Whole):  # type: ignore[misc]
    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        if (box := _reach(gc)) is not None and not _within(box, transform.transform(path.vertices)).all():
            if rgbFace is None and gc.get_hatch() is None:
                path = path.cleaned(transform, remove_nans=True, clip=tuple(box.extents), simplify=path.should_simplify)
                path = Path(path.vertices[:-1], path.codes[:-1])  # without its closing STOP
            else:
                rings: Any = (Path(ring).clip_to_bbox(box) for ring in path.to_polygons(transform))
                closed = (Path([*ring.vertices, (0, 0)], closed=True) for ring in rings if len(ring.vertices))
                path = Path.make_compound_path(*closed)
            transform = IdentityTransform()
        if len(path.vertices):
            super().draw_path(gc, path, transform, rgbFace)

    def draw_markers(self, gc: Any, marker: Any, marker_trans: Any, path: Any, trans: Any, rgbFace: Any = None) -> None:
        if (box := _reach(gc)) is not None and len(path.vertices) and len(marker.vertices):
            places, corners = trans.transform(path.vertices), marker_trans.transform(marker.vertices)
            if len(places) == 1 and not _within(box, places + corners).all():  # as a filled area is drawn
                self.draw_path(gc, marker, marker_trans + Affine2D().translate(*places[0]), rgbFace)
                return
            is_kept, (shape, transform) = _within(box.padded(reach := abs(corners).max()), places), gc.get_clip_path()
            if shape is not None:  # the sign of a margin depends on which way round the shape runs
                inside = (shape.contains_points(places, transform, sign * 2 * reach) for sign in (-1, 1))
                is_kept &= np.logical_or(*inside)
            path = Path(path.vertices[is_kept])
        super().draw_markers(gc, marker, marker_trans, path, trans, rgbFace)

    def _iter_collection(self, gc: Any, shapes: Any, offsets: Any, *others: Any, **options: Any) -> Iterator[Any]:
        """Gives each item's place first."""
        box = _reach(gc, self._widest) if len(offsets) > 1 else None
        left, bottom, right, top = (-np.inf, -np.inf, np.inf, np.inf) if box is None else box.extents
        items = super()._iter_collection(gc, shapes, offsets, *others, **options)
        return (item for item in items if left <= item[0] <= right and bottom <= item[1] <= top)

    def draw_path_collection(
        self, gc: Any, master: Any, paths: Any, transforms: Any, *others: Any, **options: Any
    ) -> None:
        is_of_shapes = len(others[0]) > 1 and len(paths)
        corners = master.transform(np.concatenate([path.vertices for path in paths])) if is_of_shapes else np.zeros(1)
        stretch = np.nanmax(abs(np.asarray(transforms)), initial=1) * 1.5 if len(transforms) else 1
        self._widest = np.nanmax(abs(corners), initial=0) * stretch
        super().draw_path_collection(gc, master, paths, transforms, *others, **options)

    def draw_text(self, gc: Any, x: float, y: float, text: str, font: Any, angle: float, **options: Any) -> None:
        if (box := _reach(gc)) is not None:
            width, height, _ = self.get_text_width_height_descent(text, font, options.get("ismath", False))
            turned = Affine2D().rotate_deg(angle).translate(x, self.height - y)
            if not Bbox.from_bounds(0, 0, width, height).transformed(turned).overlaps(box):
                return
        if is_legible(whole) if (whole := options.get("mtext")) else gc.get_rgb()[3]:
            super().draw_text(gc, x, y, text, font, angle, **options)
