"""The half of `matplotlib._path` that transforms, measures, cuts and writes paths."""

from typing import Any

import numpy as np

from lessonbake.stand_ins import outlines
from lessonbake.stand_ins.outlines import CLOSE, STOP, Outline, outline_of, straightened, transformed, without_gaps

affine_transform = transformed


def _drawn(path: Any, transform: Any, box: Any, simplify: bool | None, drops_gaps: bool = True) -> Outline:
    outline = outline_of(path, transform)
    outline = without_gaps(outline) if drops_gaps else outline
    if path.should_simplify if simplify is None else simplify:
        outline = outlines.thinned(outline, path.simplify_threshold)
    return outlines.clipped(outline, box)


def cleanup_path(
    path: Any,
    transform: Any,
    remove_nans: bool,
    box: Any,
    snap: Any,
    stroke_width: float,
    simplify: bool | None,
    keeps_curves: bool,
    sketch: Any,
) -> tuple[Any, Any]:
    outline = _drawn(path, transform, box, simplify, remove_nans)
    points, codes = outline if keeps_curves else straightened(outline)
    return np.concatenate([points, [(0, 0)]]), np.append(codes, np.uint8(STOP))


def convert_to_string(
    path: Any, transform: Any, box: Any, simplify: bool | None, sketch: Any, digits: int, words: list[bytes], _: bool
) -> bytes:
    """As SVG has it, with each word before its numbers."""
    commands, number = [word.decode() for word in words], f"%.{digits}f"
    lines = [
        commands[-1]
        if code == CLOSE
        else " ".join([commands[code - 1], *[(number % n).rstrip("0").rstrip(".") for xy in points for n in xy], ""])
        for code, points in _drawn(path, transform, box, simplify).pieces()
    ]
    return "\n".join([*lines, ""]).encode()


def convert_path_to_polygons(path: Any, transform: Any, width: float, height: float, closed_only: bool) -> list[Any]:
    runs = straightened(_drawn(path, transform, (0, 0, width, height), None)).runs()
    polygons = (_closed(corners) if is_closed or closed_only else corners for corners, is_closed in runs)
    return [polygon for polygon in polygons if len(polygon)]


def _closed(corners: Any) -> Any:
    if len(corners) < 3:
        return corners[:0]
    return corners if (corners[0] == corners[-1]).all() else np.concatenate([corners, corners[:1]])


def clip_path_to_rect(path: Any, box: Any, inside: bool) -> list[Any]:
    low, high = np.sort(np.reshape(box, (2, 2)), axis=0)[:: 1 if inside else -1]
    polygons = []
    for corners, _ in straightened(outline_of(path)).runs():
        for axis in (0, 1):
            corners = _cut(_cut(corners, axis, high[axis], 1), axis, low[axis], -1)
        polygons.append(_closed(corners))
    return [polygon for polygon in polygons if len(polygon)]


def _cut(corners: Any, axis: int, edge: float, outwards: int) -> Any:
    """A polygon without what lies beyond one edge."""
    before, is_inside = np.roll(corners, 1, axis=0), (corners[:, axis] - edge) * outwards <= 0
    with np.errstate(all="ignore"):
        crossings = before + (corners - before) * ((edge - before[:, axis]) / (corners - before)[:, axis])[:, None]
    crossings[:, axis] = edge
    return np.stack([crossings, corners], axis=1)[np.stack([is_inside != np.roll(is_inside, 1), is_inside], axis=1)]


def get_path_collection_extents(
    master: Any, paths: Any, transforms: Any, offsets: Any, offset_transform: Any
) -> tuple[Any, Any]:
    """The box round them all, and the least coordinates that are positive."""
    places = transformed(np.reshape(offsets, (-1, 2)), offset_transform) if np.size(offsets) else np.zeros((1, 2))
    matrices = np.asarray(transforms) if np.size(transforms) else outlines.matrix_of(master)[None]
    count, found = max(len(paths), len(places)), [np.empty((0, 2))]
    for index, path in enumerate(paths):
        points, codes = without_gaps(outline_of(path))
        uses = np.arange(index, count, len(paths))
        each, (x, y) = matrices[uses % len(matrices), :2, :, None], points[codes != CLOSE].T
        with np.errstate(all="ignore"):
            moved = each[:, :, 0] * x + each[:, :, 1] * y + (each[:, :, 2] + places[uses % len(places), :, None])
        found.append(moved.transpose(0, 2, 1).reshape(-1, 2))
    points = np.concatenate(found)
    points = points[np.isfinite(points).all(axis=1)]
    box = np.array([points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)])
    return box, points.min(axis=0, initial=np.inf, where=points > 0)


def is_sorted_and_has_non_nan(values: Any) -> bool:
    values = np.asarray(values)
    known = values[values == values]
    return bool(len(known) and (known[:-1] <= known[1:]).all())
