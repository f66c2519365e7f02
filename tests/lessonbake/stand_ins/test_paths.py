"""Each stand-in for `matplotlib._path` against the compiled function."""

import numpy as np
import pytest
from matplotlib import _path as compiled
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from lessonbake.stand_ins import overlaps, paths

NAN = float("nan")
RANDOM = np.random.default_rng(1)
TURN = Affine2D().rotate(0.3).scale(1.5, 0.8).translate(3, -2)
BOX = (-20, -15, 25, 30)
SVG = [b"M", b"L", b"Q", b"C", b"z"]
SQUARE = np.array([(-30, -30), (40, -30), (40, 10), (-30, 10), (-30, -30)])
SHAPES = {
    "scribble": Path(RANDOM.uniform(-60, 60, (40, 2))),
    "small": Path(SQUARE / 9, closed=True),
    "square": Path(SQUARE, closed=True),
    "ring": Path.make_compound_path(Path(SQUARE, closed=True), Path(SQUARE[::-1] / 3, closed=True)),
    "circle": Path.circle((5, 5), 28),
    "unit circle": Path.unit_circle(),
}
BROKEN = {
    "gaps": Path([(NAN, 0), (1, 1), (50, 2), (3, NAN), (4, 4), (np.inf, 1), (6, 6), (7, 70)]),
    "broken curve": Path([(0, 0), (1, NAN), (2, 2), (3, 5), (4, 4)], [1, 3, 3, 3, 3]),
    "letters": Path(TextPath((0, 0), "Bq", 20).vertices, TextPath((0, 0), "Bq", 20).codes),
    "one point": Path([(1, 2)]),
    "empty": Path(np.empty((0, 2))),
}
EVERY = SHAPES | BROKEN
BROKEN_RING = Path([(0, 0), (9, 0), (NAN, 5), (9, 9), (0, 9), (0, 0)], closed=True)


def each(named):
    return pytest.mark.parametrize("path", named.values(), ids=named)


def assert_same_polygons(ours, theirs):
    assert len(ours) == len(theirs)
    for first, second in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(first, second, atol=1e-9)


def test_points_are_transformed_to_the_last_bit():
    points = RANDOM.normal(size=(50, 2))
    for given in (points, points[0], points[:0], [[1, NAN]]):
        np.testing.assert_array_equal(paths.affine_transform(given, TURN), compiled.affine_transform(given, TURN))
    with pytest.raises(ValueError, match="shape"):
        paths.affine_transform(np.ones((2, 3)), TURN)


@each(EVERY)
def test_a_path_is_written_as_the_same_text(path):
    arguments = (path, TURN, None, False, None, 6, SVG, False)
    assert paths.convert_to_string(*arguments) == compiled.convert_to_string(*arguments)


def strokes(points, codes):
    """Whatever leaves ink, as rows of a start, a code and an end."""
    points = points.copy()
    points[codes == Path.CLOSEPOLY] = points[np.maximum.accumulate((codes == Path.MOVETO) * np.arange(len(codes)))][
        codes == Path.CLOSEPOLY
    ]
    rows = np.c_[points[:-1], np.where(codes[1:] == Path.CLOSEPOLY, Path.LINETO, codes[1:]), points[1:]]
    return rows[(rows[:, 2] > Path.MOVETO) & (abs(rows[:, :2] - rows[:, 3:]).max(axis=1, initial=0) > 1e-9)]


@each(EVERY | {"broken ring": BROKEN_RING})
@pytest.mark.parametrize(("box", "keeps_curves"), [(None, False), (BOX, True)])
def test_a_cleaned_path_leaves_the_same_ink(path, box, keeps_curves):
    arguments = (path, TURN, True, box, False, 1, False, keeps_curves, None)
    ours, theirs = paths.cleanup_path(*arguments), compiled.cleanup_path(*arguments)
    np.testing.assert_allclose(strokes(*ours), strokes(*theirs), atol=1e-9)
    assert (ours[1][-1], ours[1].dtype) == (Path.STOP, np.uint8)


def test_a_long_line_is_thinned_and_keeps_every_spike():
    line = Path(np.c_[np.linspace(0, 50, 20_000), RANDOM.normal(size=20_000)])
    arguments = (line, None, True, None, False, 1, True, True, None)
    ours, theirs = (module.cleanup_path(*arguments)[0][:-1] for module in (paths, compiled))
    assert len(ours) < 2_000
    for left in range(0, 50, 5):
        heights = [points[abs(points[:, 0] - left - 2.5) < 2.5, 1] for points in (ours, theirs, line.vertices)]
        assert np.ptp(heights[0]) == np.ptp(heights[2]) == pytest.approx(np.ptp(heights[1]), abs=0.5)


@each(EVERY)
@pytest.mark.parametrize("closed_only", [False, True])
def test_a_path_gives_the_same_polygons(path, closed_only):
    arguments = (path, TURN, 0, 0, closed_only)
    assert_same_polygons(paths.convert_path_to_polygons(*arguments), compiled.convert_path_to_polygons(*arguments))


@each(SHAPES)
@pytest.mark.parametrize("box", [BOX, (100, 100, 101, 101), (25, 30, -20, -15)])
def test_a_polygon_is_cut_to_the_same_corners(path, box):
    for ring in path.to_polygons():
        arguments = (Path(ring), Bbox.from_extents(*box), True)
        assert_same_polygons(paths.clip_path_to_rect(*arguments), compiled.clip_path_to_rect(*arguments))


@pytest.mark.parametrize(("transforms", "offsets"), [(0, 0), (0, 30), (3, 2), (30, 30)])
def test_a_collection_has_the_same_extents(transforms, offsets):
    matrices = np.array([Affine2D().rotate(turn).scale(turn) for turn in range(transforms)]).reshape(-1, 3, 3)
    places = RANDOM.normal(size=(offsets, 2))
    arguments = (TURN, list(EVERY.values()), matrices, places, TURN)
    assert_same_polygons(*(module.get_path_collection_extents(*arguments) for module in (paths, compiled)))


@pytest.mark.parametrize("values", [[], [NAN], [1, NAN, 1, 2], [2, NAN, 1], [-np.inf, 0], [3, 2]])
def test_order_is_judged_alike(values):
    assert paths.is_sorted_and_has_non_nan(values) == compiled.is_sorted_and_has_non_nan(np.array(values))


@each(SHAPES)
def test_the_same_points_are_inside(path):
    on_edges = np.mgrid[-30:41:10, -30:11:10].reshape(2, -1).T
    points = np.r_[RANDOM.uniform(-50, 50, (500, 2)), RANDOM.uniform(-1, 1, (500, 2)), on_edges, [(NAN, 0)]]
    for transform in (None, TURN):
        arguments = (points, 0, path, transform)
        np.testing.assert_array_equal(overlaps.points_in_path(*arguments), compiled.points_in_path(*arguments))


@pytest.mark.parametrize("path", [SHAPES["square"], SHAPES["circle"], Path(SQUARE[::-1], closed=True)])
@pytest.mark.parametrize("radius", [3, -3])
def test_a_radius_widens_a_path_alike(path, radius):
    points = RANDOM.uniform(-50, 50, (3000, 2))
    ours, theirs = (module.points_in_path(points, radius, path, None) for module in (overlaps, compiled))
    assert (ours != theirs).sum() <= 2 < (theirs != compiled.points_in_path(points, 0, path, None)).sum()
    assert overlaps.point_in_path(*points[0], radius, path, None) == theirs[0]


@each(EVERY)
@pytest.mark.parametrize("filled", [False, True])
def test_the_same_boxes_are_crossed(path, filled):
    for x, y, width, height in RANDOM.uniform(-30, 30, (40, 4)):
        arguments = (path, x, y, x + width, y + height, filled)
        assert overlaps.path_intersects_rectangle(*arguments) == compiled.path_intersects_rectangle(*arguments)


@each(SHAPES)
def test_the_same_paths_cross_and_hold_each_other(path):
    touching = [Path([(40, 0), (50, 0)]), Path([(40, 10), (40, 20)]), Path([(40, 11), (40, 20)])]
    for other in (*SHAPES.values(), *touching):
        for filled in (False, True):
            arguments = (path, other, filled)
            assert overlaps.path_intersects_path(*arguments) == compiled.path_intersects_path(*arguments)
        assert overlaps.path_in_path(path, TURN, other, None) == compiled.path_in_path(path, TURN, other, None)


def test_the_same_boxes_overlap():
    box, others = Bbox([(3, 1), (1, 3)]), [Bbox(corners) for corners in RANDOM.integers(0, 5, (60, 2, 2))]
    for some in (others, []):
        assert overlaps.count_bboxes_overlapping_bbox(box, some) == box.count_overlaps(some)
