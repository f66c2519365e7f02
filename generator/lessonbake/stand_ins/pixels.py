"""Doing without Agg, which paints pixels. Figures still use it to measure text, and to paint parts of an SVG."""

import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from lessonbake.running.matplotlib_gaps import picture_file


def _nothing(*arguments: object, **options: object) -> None:
    pass


class RendererAgg:
    """Paints nothing, which nobody can tell: looking at its pixels is one of the gaps."""

    __init__ = clear = copy_from_bbox = draw_path = draw_markers = draw_path_collection = _nothing
    draw_quad_mesh = draw_gouraud_triangles = draw_image = _nothing


def do_without_pixels() -> None:
    from matplotlib import figure, image
    from matplotlib.backends import backend_agg, backend_mixed

    changes: list[tuple[Any, str, Any]] = [
        (backend_agg.RendererAgg, "draw_text", _nothing),
        (backend_mixed.MixedModeRenderer, "start_rasterizing", _nothing),
        (backend_mixed.MixedModeRenderer, "stop_rasterizing", _nothing),
        (backend_mixed.MixedModeRenderer, "draw_quad_mesh", _draw_mesh),
        (figure.Figure, "savefig", _leaving_file_empty(figure.Figure.savefig, 1)),
        (image, "imsave", _leaving_file_empty(image.imsave, 0)),
    ]
    for owner, name, value in changes:
        setattr(owner, name, value)


def _leaving_file_empty(save: Callable[..., None], position: int) -> Callable[..., None]:
    """A run's files are thrown away, and reading this one back is one of the gaps."""

    @functools.wraps(save)
    def save_unless_picture(*arguments: Any, **options: Any) -> None:
        if not (path := picture_file(arguments[position:], options)):
            return save(*arguments, **options)
        if position:  # drawing settles a figure's layout and limits, which the program may go on to use
            arguments[0].draw_without_rendering()
        return os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC))

    return save_unless_picture


def _draw_mesh(renderer: Any, gc: Any, transform: Any, columns: int, rows: int, corners: Any, *others: Any) -> None:
    """A mesh that asks to be painted, as a colour bar's does, would show seams if it were drawn cell by cell."""
    svg, (offsets, offset_transform, colours, _, edge_colours) = renderer._vector_renderer, others
    if not renderer._rasterizing:
        return svg.draw_quad_mesh(gc, transform, columns, rows, corners, *others)  # type: ignore[no-any-return]
    places = transform.transform(corners.reshape(-1, 2)).reshape(corners.shape) + offset_transform.transform(offsets)[0]
    xs, ys, clip = places[0, :, 0], places[:, 0, 1], gc.get_clip_rectangle()
    is_grid = np.allclose(places, np.stack(np.meshgrid(xs, ys), axis=-1)) and all(map(_is_in_order, (xs, ys)))
    if not is_grid or len(colours) != columns * rows or (np.size(edge_colours) and gc.get_linewidth()):
        svg.writer.start("g", attrib={"shape-rendering": "crispEdges"})
        svg.draw_quad_mesh(gc, transform, columns, rows, corners, *others)
        return svg.writer.end("g")  # type: ignore[no-any-return]
    low, high = ((0, 0), (svg.width, svg.height)) if clip is None else (clip.min, clip.max)
    pixel = 72 / svg.image_dpi
    (left, across), (bottom, up) = _cells(xs, low[0], high[0], pixel), _cells(ys, low[1], high[1], pixel)
    cells = (np.reshape(colours, (rows, columns, 4)) * 255).round().astype(np.uint8)
    return svg.draw_image(gc, left, bottom, cells[up[:, None], across])  # type: ignore[no-any-return]


def _is_in_order(edges: Any) -> bool:
    return bool((np.diff(edges) >= 0).all() or (np.diff(edges) <= 0).all())


def _cells(edges: Any, low: float, high: float, pixel: float) -> tuple[float, Any]:
    """Along one axis: where the pixels in view begin, and the cell that each shows."""
    first, last = round(max(edges.min(), low) / pixel), round(min(edges.max(), high) / pixel)
    centres = (np.arange(first, last) + 0.5) * pixel
    return first * pixel, np.digitize(centres, edges).clip(1, len(edges) - 1) - 1
