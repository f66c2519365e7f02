"""The steps that turn a matplotlib path into what is drawn."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

STOP, MOVE, LINE, QUADRATIC, CUBIC, CLOSE = 0, 1, 2, 3, 4, 79

Point = Sequence[float]
Piece = tuple[int, list[Point]]
"""A code, with its control points and its end."""

_POINTS = {QUADRATIC: 2, CUBIC: 3}
_FLAT_ENOUGH = 0.5  # Agg's tolerance for curves, in the outline's own units
_MOST_HALVINGS = 16


class Outline(NamedTuple):
    points: Any
    codes: Any  # one for each point

    def pieces(self) -> Iterator[Piece]:
        points, codes, at = self.points.tolist(), self.codes.tolist(), 0
        while at < len(codes):
            count = _POINTS.get(codes[at], 1)
            yield codes[at], points[at : at + count]
            at += count

    def runs(self) -> Iterator[tuple[Any, bool]]:
        """The corners of each unbroken part of a straightened outline, and whether it is closed."""
        starts = np.flatnonzero((self.codes[1:] == MOVE) | (self.codes[:-1] == CLOSE)) + 1
        for points, codes in zip(np.split(self.points, starts), np.split(self.codes, starts), strict=True):
            if len(corners := points[codes != CLOSE]):
                yield corners, codes[-1] == CLOSE


def matrix_of(transform: Any) -> Any:
    return np.eye(3) if transform is None else np.asarray(transform, float)


def transformed(points: Any, transform: Any) -> Any:
    """Term by term, since a matrix product rounds differently and so would move points across edges."""
    points, matrix = np.asarray(points, float), matrix_of(transform)
    if points.ndim not in (1, 2) or points.shape[-1] != 2:
        raise ValueError(f"vertices must have shape (N, 2), got {points.shape}")
    with np.errstate(all="ignore"):
        return points[..., :1] * matrix[:2, 0] + points[..., 1:] * matrix[:2, 1] + matrix[:2, 2]


def outline_of(path: Any, transform: Any = None) -> Outline:
    points, codes = transformed(path.vertices, transform), path.codes
    if codes is None:
        codes = np.full(len(points), LINE, np.uint8)
        codes[:1] = MOVE
    end = len(codes) if codes.all() else codes.argmin()
    return Outline(points[:end], codes[:end])


def from_pieces(pieces: list[Piece]) -> Outline:
    return Outline(
        np.array([point for _, points in pieces for point in points], float).reshape(-1, 2),
        np.array([code for code, points in pieces for _ in points], np.uint8),
    )


def without_gaps(outline: Outline) -> Outline:
    """The pen lifts over any piece with a point that is not finite."""
    if np.isfinite(outline.points).all():
        return outline
    kept: list[Piece] = []
    start, is_lifted, is_broken = None, False, False
    for code, points in outline.pieces():
        are_finite = [x - x == 0 == y - y for x, y in points]
        if code == CLOSE:
            if not is_broken:
                kept.append((code, points))
            elif start and not is_lifted:
                kept.append((LINE, [start]))
            continue
        if code == MOVE:
            start, is_broken = points[0] if are_finite[0] else None, False
        if all(are_finite) and not is_lifted:
            kept.append((code, points))
        elif are_finite[-1]:
            kept.append((MOVE, points[-1:]))
        is_lifted = not are_finite[-1]
        is_broken |= not all(are_finite)
    return from_pieces(kept)


def thinned(outline: Outline, tolerance: float) -> Outline:
    """Of neighbours on a line that lie within `tolerance` from left to right, only the ends and the extremes stay."""
    points, codes = outline
    if len(codes) < 3 or tolerance <= 0 or codes.max() > LINE:
        return outline
    columns, heights = np.floor(points[:, 0] / tolerance), points[:, 1]
    is_first = np.r_[True, (columns[1:] != columns[:-1]) | (codes[1:] == MOVE)]
    firsts, groups = np.flatnonzero(is_first), is_first.cumsum() - 1
    is_kept = is_first | np.r_[is_first[1:], True]
    for extreme in (np.minimum, np.maximum):
        is_kept |= heights == extreme.reduceat(heights, firsts)[groups]
    return Outline(points[is_kept], codes[is_kept])


def clipped(outline: Outline, box: Any) -> Outline:
    """Straight lines are cut one unit outside the box. Curves are left whole. An empty box cuts nothing."""
    left, bottom, right, top = (0, 0, 0, 0) if box is None else np.ravel(box).tolist()
    low, high = (left - 1, bottom - 1), (right + 1, top + 1)
    if left >= right or bottom >= top or ((outline.points >= low) & (outline.points <= high)).all():
        return outline
    kept: list[Piece] = []
    start = last = outline.points[0].tolist()
    is_whole = True
    for code, points in outline.pieces():
        end = start if code == CLOSE else points[-1]
        if code == MOVE:
            start, is_whole = end, _within(end, end, low, high) is not None
            kept += [(MOVE, points)] * is_whole
        elif code == CLOSE and is_whole:
            kept.append((CLOSE, [end]))
        elif code in _POINTS:
            kept += [(MOVE, [last])] * (not kept or kept[-1][1][-1] != last) + [(code, points)]
        else:
            part = _within(last, end, low, high)
            if part:
                kept += [(MOVE, part[:1])] * (not kept or kept[-1][1][-1] != part[0]) + [(LINE, part[1:])]
            is_whole &= part == [last, end]
        last = end
    return from_pieces(kept)


def _within(start: Point, end: Point, low: Point, high: Point) -> list[Point] | None:
    """The part of a line that lies in a box."""
    ends = [start, end]
    for axis in (0, 1):
        for edge, outwards in ((low[axis], -1), (high[axis], 1)):
            beyond = [(point[axis] - edge) * outwards > 0 for point in ends]
            if all(beyond):
                return None
            if any(beyond):
                inner, outer = ends[::-1] if beyond[0] else ends
                other = inner[1 - axis] + (outer[1 - axis] - inner[1 - axis]) * (
                    (edge - inner[axis]) / (outer[axis] - inner[axis])
                )
                ends[beyond.index(True)] = [other, edge] if axis else [edge, other]
    return ends


def straightened(outline: Outline) -> Outline:
    """With short lines in place of curves."""
    if not ((outline.codes == QUADRATIC) | (outline.codes == CUBIC)).any():
        return outline
    kept: list[Piece] = []
    last: Point = (0, 0)
    for code, points in outline.pieces():
        if code in _POINTS:
            corners = _corners([complex(*point) for point in (last, *points)], _MOST_HALVINGS)
            kept.append((LINE, [*((corner.real, corner.imag) for corner in corners), points[-1]]))
        else:
            kept.append((code, points))
        last = points[-1]
    return from_pieces(kept)


def _corners(controls: list[complex], halvings: int) -> list[complex]:
    """Those between a Bézier curve's ends, placed as Agg places them so that the same points count as inside."""
    rows = [controls]
    while len(row := rows[-1]) > 1:
        rows.append([(row[at] + row[at + 1]) / 2 for at in range(len(row) - 1)])
    chord = controls[-1] - controls[0]
    bulge = sum(abs(((control - controls[0]) * chord.conjugate()).imag) for control in controls[1:-1])
    is_loop = not chord and len({*controls}) > 1
    if halvings and (is_loop or bulge > _FLAT_ENOUGH * abs(chord)):
        halves = [row[0] for row in rows], [row[-1] for row in reversed(rows)]
        return [corner for half in halves for corner in _corners(half, halvings - 1)]
    return [rows[1][1] if len(controls) == 4 else rows[-1][0]] if bulge else []
