"""The half of `matplotlib._path` that says what lies in a path or crosses it. Legends and arrows are placed by it."""

from typing import Any

import numpy as np

from lessonbake.stand_ins.outlines import Outline, outline_of, straightened, without_gaps

_MOST_PAIRS = 1_000_000  # of points and sides, compared at once
_NEARLY_NOTHING = 1e-13
_LONGEST_MITRE = 4


def _lines(path: Any, transform: Any = None) -> Outline:
    return straightened(without_gaps(outline_of(path, transform)))


def _in_batches(rows: Any, partners: int) -> list[Any]:
    return np.array_split(rows, len(rows) * partners // _MOST_PAIRS + 1)


def _cross(first: Any, second: Any) -> Any:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def points_in_path(points: Any, radius: float, path: Any, transform: Any) -> Any:
    """A point is in a path if it is in any of its parts, even a hole."""
    points = np.asarray(points, float).reshape(-1, 2)
    is_inside = np.zeros(len(points), bool)
    for corners, _ in _lines(path, transform).runs() if len(path.vertices) > 2 else ():
        ends = _widened(corners, radius / 2) if radius else corners
        is_inside |= np.concatenate([_in_polygon(batch, ends) for batch in _in_batches(points, len(ends))])
    return (is_inside & np.isfinite(points).all(axis=1)).astype(np.uint8)


def _in_polygon(points: Any, ends: Any) -> Any:
    """By whether a ray to the right crosses an odd number of sides."""
    starts, heights = np.roll(ends, 1, axis=0), points[:, None, 1]
    ends_above = ends[:, 1] >= heights
    with np.errstate(all="ignore"):
        is_left = _cross(starts - ends, ends - points[:, None]) >= 0
    return (((starts[:, 1] >= heights) != ends_above) & (is_left == ends_above)).sum(axis=1) % 2 == 1


def _widened(corners: Any, distance: float) -> Any:
    """With each side moved to its right, so that a polygon that runs anticlockwise grows."""
    places = corners @ [1, 1j]
    places = places[abs(places - np.roll(places, 1)) > _NEARLY_NOTHING]
    sides = places - np.roll(places, 1)
    before = -1j * sides / abs(sides)
    after = np.roll(before, -1)
    middle = (before + after) / 2
    moved = places + distance * middle / np.maximum(abs(middle), 1 / _LONGEST_MITRE) ** 2
    return np.column_stack([moved.real, moved.imag])


def point_in_path(x: float, y: float, radius: float, path: Any, transform: Any) -> bool:
    return bool(points_in_path((x, y), radius, path, transform)[0])


def path_in_path(outer: Any, outer_transform: Any, inner: Any, inner_transform: Any) -> bool:
    corners = _lines(inner, inner_transform).points
    return len(outer.vertices) > 2 and bool(points_in_path(corners, 0, outer, outer_transform).all())


def _sides(path: Any) -> Any:
    """Pairs of ends. As in matplotlib, each point is joined to the next even where the pen lifts."""
    points = _lines(path).points
    return np.stack([points[:-1], points[1:]], axis=1)


def path_intersects_path(first: Any, second: Any, filled: bool = False) -> bool:
    ours, theirs = (
        sides[((sides[:, 0] - sides[:, 1]) ** 2).sum(axis=1) > _NEARLY_NOTHING]
        for sides in map(_sides, (first, second))
    )
    if any(_meet(batch[:, None], theirs[None]).any() for batch in _in_batches(ours, len(theirs))):
        return True
    return filled and (path_in_path(first, None, second, None) or path_in_path(second, None, first, None))


def _meet(ours: Any, theirs: Any) -> Any:
    """Two sides meet if their boxes do, and neither lies wholly to one side of the other."""
    meet = ((ours.min(axis=2) <= theirs.max(axis=2)) & (theirs.min(axis=2) <= ours.max(axis=2))).all(axis=2)
    for line, other in ((ours, theirs), (theirs, ours)):
        turns = _cross(line[:, :, 1:] - line[:, :, :1], other - line[:, :, :1])
        meet &= (turns.min(axis=2) <= _NEARLY_NOTHING) & (turns.max(axis=2) >= -_NEARLY_NOTHING)
    return meet


def path_intersects_rectangle(path: Any, x0: float, y0: float, x1: float, y1: float, filled: bool = False) -> bool:
    centre, half = np.array([x0 + x1, y0 + y1]) / 2, abs(np.array([x1 - x0, y1 - y0])) / 2
    points = _lines(path).points - centre
    starts, ends = points[:-1], points[1:]
    is_near = ((np.minimum(starts, ends) < half) & (np.maximum(starts, ends) > -half)).all(axis=1)
    starts, ends = starts[is_near], ends[is_near]
    return bool(
        (abs(points[:1]) <= half).all(axis=1).any()
        or (abs(_cross(starts, ends)) < abs(ends - starts) @ half[::-1]).any()
        or (filled and points_in_path(centre, 0, path, None)[0])
    )


def count_bboxes_overlapping_bbox(box: Any, others: Any) -> int:
    low, high = np.sort(np.reshape(box, (2, 2)), axis=0)
    others = np.asarray(others, float).reshape(-1, 2, 2)
    is_apart = (others.max(axis=1) <= low) | (others.min(axis=1) >= high)
    return int((~is_apart.any(axis=1)).sum())
