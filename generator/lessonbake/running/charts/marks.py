"""Where each kind of matplotlib artist puts its marks, as columns of numbers. Only marks in view are given."""

import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib import collections, patches, quiver
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path

from lessonbake.messages.outputs import Column
from lessonbake.running.charts.view import Scale, View, as_floats, column

Marks = tuple[str, list[Column]]
"""What they are called, and their columns."""

Numbering = Callable[[Any, Any], Any]
"""Gives a number for each of some colours, given where each first comes."""

_MOST_PIXELS_ACROSS = 400  # a larger image is known by squares of pixels, weighted so that order counts


def of_line(line: Any, view: View) -> Marks:
    has_line = line.get_linestyle() != "None" and line.get_linewidth() > 0
    if not has_line and line.get_marker() in ("None", "none", "", " ", None):
        return "line", []
    if hasattr(line, "get_data_3d"):
        return "line", in_space(line, np.transpose(line.get_data_3d()))
    points = view.place(line, line.get_xydata(), line.get_transform())
    shown = points.outline()[0] if has_line else points.values[points.inside(_margin(line, line.get_markersize()))]
    return "line", points.columns(shown)


def of_bars(bars: Any, view: View, numbering: Numbering) -> Marks:
    """Their width is style, unless it differs from bar to bar."""
    drawn = [bar for bar in bars.patches if bar.get_visible() and bar.axes]
    if not drawn:
        return "bars", []
    points = view.place(drawn[0], [bar.get_bbox().get_points() for bar in drawn], drawn[0].get_data_transform())
    across, along = (1, 0) if bars.orientation == "horizontal" else (0, 1)
    shares, corners = points.shares.reshape(-1, 2, 2), points.values.reshape(-1, 2, 2)
    is_shown = ((shares.max(axis=1) >= -1e-9) & (shares.min(axis=1) <= 1 + 1e-9)).all(axis=1)
    places, ends = corners[is_shown, :, across].mean(axis=1), points.beyond_as_infinite().reshape(-1, 2, 2)[is_shown]
    scale = points.scales[across]
    if scale and len({*places.round()} & _named_places(scale)) == len(places):  # grouped bars stand beside their tick
        places = places.round()
    colours, edges = np.array([(bar.get_facecolor(), bar.get_edgecolor()) for bar in drawn])[is_shown].swapaxes(0, 1)
    return "bars", [
        *points.along(across, "place", places),
        *points.along(along, "base", ends[:, 0, along]),
        *points.along(along, "end", ends[:, 1, along]),
        *_if_varied("width", np.diff(corners[is_shown, :, across]).ravel()),
        *_if_varied_colours("colour", colours, numbering),
        *_if_varied_colours("edge colour", edges, numbering),
    ]


def _named_places(scale: Scale) -> set[float]:
    is_chosen = type(scale.axis.get_major_locator()).__name__ in ("FixedLocator", "StrCategoryLocator")
    has_names = type(scale.axis.get_major_formatter()).__name__ != "ScalarFormatter"
    return {*scale.axis.get_majorticklocs()} if is_chosen and has_names else set()


def of_patch(patch: Any, view: View) -> Marks:
    is_stand_in = type(patch) is patches.Rectangle and patch.get_width() == patch.get_height() == 0  # for a legend
    if is_stand_in or isinstance(patch, patches.Shadow):
        return "shape", []
    if hasattr(patch, "_segment3d"):
        return "shape", in_space(patch, patch._segment3d)
    if isinstance(patch, patches.ConnectionPatch):
        return "arrow", _connection(patch)
    transform = patch.get_data_transform()
    if isinstance(patch, patches.Wedge):
        centre = view.place(patch, [patch.center, np.add(patch.center, patch.r)], transform)
        degrees = column("degrees", [patch.theta2 - patch.theta1], step=1)
        return "wedge", [degrees, *centre.columns(centre.beyond_as_infinite())]
    if isinstance(patch, patches.FancyArrowPatch):  # whose outline depends on the figure's size
        arrow: Any = patch
        kind, path = "arrow", Path(arrow._posA_posB) if arrow._posA_posB else arrow._path_original
    else:
        kind, path = "shape", patch.get_patch_transform().transform_path(patch.get_path())
    corners, is_joined = _corners([path])
    points = view.place(patch, corners, transform)
    return kind, points.columns(points.outline(is_joined)[0])


def _connection(patch: Any) -> list[Column]:
    columns = []
    for names, end, system, axes in (
        (("from x", "from y"), patch.xy1, patch.coords1, patch.axesA or patch.axes),
        (("to x", "to y"), patch.xy2, patch.coords2, patch.axesB or patch.axes),
    ):
        axes = next(
            (each for each in patch.figure.axes if each.transData is system), axes if system == "data" else None
        )
        if axes:
            point = View(axes).place(patch, [axes.convert_xunits(end[0]), axes.convert_yunits(end[1])], axes.transData)
            columns += point.columns(point.beyond_as_infinite(), names)
        else:
            columns += [column(name, [value]) for name, value in zip(names, end, strict=True)]
    return columns


def _corners(paths: Sequence[Any]) -> tuple[Any, Any]:
    """Those of all the paths, and whether each is joined to the next."""
    whole = Path.make_compound_path(*paths)
    corners, codes = np.array(whole.vertices), np.asarray(whole.codes if whole.codes is not None else [], int)
    starts = np.maximum.accumulate(np.where(codes == Path.MOVETO, np.arange(len(codes)), 0))
    corners[codes == Path.CLOSEPOLY] = corners[starts[codes == Path.CLOSEPOLY]]  # which may hold anything
    return corners, codes[1:] != Path.MOVETO


def of_collection(collection: Any, view: View, numbering: Numbering) -> Marks:
    if found := _collection_in_space(collection):
        kind, corners = found
        columns = in_space(collection, corners) + _if_varied("size", getattr(collection, "_sizes3d", []))
        colours = collections.Collection.get_facecolor(collection) if kind == "points" else []  # before they are shaded
        return kind, columns + (_colour_scale(collection) or _if_varied_colours("colour", colours, numbering))
    if isinstance(collection, collections.QuadMesh):
        return "mesh", _mesh(collection, view)
    paths, offsets = collection.get_paths(), collection.get_offsets()
    if not len(offsets) or not (len(paths) or isinstance(collection, quiver.Quiver)):
        return "points", []
    if len(offsets) > 1 or not collection.get_transform().contains_branch_separately(collection.axes.transData).count(
        True
    ):
        kind, count = "points", len(offsets)
        points = view.place(collection, offsets, collection.get_offset_transform())
        sizes = sizes_in(collection)
        (items,) = np.nonzero(points.inside(_margin(collection, np.sqrt(np.resize(sizes, count)))))
        columns = points.columns(points.values[items]) + _shapes(collection, count, items)
    else:
        kind, count = "lines" if isinstance(collection, collections.LineCollection) else "area", len(paths)
        corners, is_joined = _corners(paths)
        points = view.place(collection, corners, collection.get_transform())
        values, indexes = points.outline(is_joined)
        items = np.repeat(np.arange(count), [len(path.vertices) for path in paths])[indexes]
        columns = points.columns(values)

    def each(values: Any) -> Any:
        """matplotlib repeats a list that is too short."""
        return np.asarray(values)[items % len(values)] if len(values) > 1 else []

    is_mapped_by_item = np.size(collection.get_array()) == count
    faces = _colour_scale(collection, items if is_mapped_by_item else ...)
    edges = [] if faces else each(collection.get_edgecolor())
    return kind, [
        *columns,
        *(faces or _if_varied_colours("colour", each(collection.get_facecolor()), numbering)),
        *_if_varied_colours(
            "edge colour", [] if np.array_equal(edges, each(collection.get_facecolor())) else edges, numbering
        ),
        *_if_varied("thickness", each(np.atleast_1d(collection.get_linewidth()))),
        *_if_varied("dashes", each([_number_for(repr(style)) for style in collection.get_linestyle()])),
    ]


def _shapes(collection: Any, count: int, items: Any) -> list[Column]:
    """Of a collection that puts a shape at each of its points."""

    def each(values: Any) -> Any:
        return np.resize(as_floats(values), count)[items]

    if isinstance(collection, quiver.Quiver):
        return [column(name, each(getattr(collection, name)) / collection.scale, 0.001) for name in "UV"]
    if isinstance(collection, quiver.Barbs):
        return [column(name, each(getattr(collection, name)), step=1) for name in "uv"]
    if isinstance(collection, collections.EllipseCollection):
        return [column(name, each(getattr(collection, f"get_{name}s")())) for name in ("width", "height", "angle")]
    widths = np.sqrt(each(sizes_in(collection)))  # in points
    return [column("size", widths, step=0.1)] * bool(_if_varied("", widths)) + _if_varied(
        "marker", each(markers_in(collection))
    )


def sizes_in(collection: Any) -> Any:
    return collection.get_sizes() if hasattr(collection, "get_sizes") else []


def markers_in(collection: Any) -> list[int]:
    return [_number_for((path.vertices.round(3) + 0.0).tolist()) for path in collection.get_paths()]


def _collection_in_space(collection: Any) -> tuple[str, Any] | None:
    """These keep their data privately, and project it when they are drawn."""
    if hasattr(collection, "_offsets3d"):
        return "points", np.ma.column_stack(collection._offsets3d)
    if hasattr(collection, "_segments3d"):
        return "lines", np.concatenate([[], *(as_floats(line).ravel() for line in collection._segments3d)])
    if hasattr(collection, "_3dverts_codes"):
        return "contours", np.concatenate([np.ravel(corners) for corners, _ in collection._3dverts_codes])
    if hasattr(collection, "_faces"):  # of which the smaller are padded with whatever was in memory
        return "surface", np.where(np.expand_dims(collection._invalid_vertices, -1), np.nan, collection._faces)
    return None


def in_space(artist: Any, corners: Any) -> list[Column]:
    scales, points = [Scale(getattr(artist.axes, f"{name}axis")) for name in "xyz"], as_floats(corners).reshape(-1, 3)
    if getattr(artist, "_axlim_clip", False):
        low, high = np.transpose([scale.limits for scale in scales])
        points = points[((low <= points) & (points <= high)).all(axis=1)]
    return [
        each
        for name, scale, values in zip("xyz", scales, points.T, strict=True)
        for each in scale.columns(name, values)
    ]


def _mesh(mesh: Any, view: View) -> list[Column]:
    grid = mesh.get_coordinates()
    points = view.place(mesh, grid, mesh.get_transform())
    shares, places = points.shares.reshape(grid.shape), points.values.reshape(grid.shape)
    if mesh.get_array() is None or np.size(mesh.get_array()) % grid[..., 0].size:  # it colours cells, and not corners
        corners = np.stack([shares[:-1, :-1], shares[1:, :-1], shares[:-1, 1:], shares[1:, 1:]])
        is_shown = ((corners.max(axis=0) > 0) & (corners.min(axis=0) < 1)).all(axis=-1).ravel()
        places = (places[:-1, :-1] + places[1:, 1:]) / 2
    else:
        is_shown = points.inside()
    return points.columns(places.reshape(-1, 2)[is_shown]) + _colour_scale(mesh, is_shown)


def _colour_scale(mappable: Any, items: Any = ...) -> list[Column]:
    """How far along its scale each colour is. A colour bar, if there is one, says what the ends stand for."""
    if (values := mappable.get_array()) is None:
        return []
    if values.ndim == 3:
        return [column("colour", _levels(mappable, values).reshape(-1, values.shape[-1])[items])]
    return [column("colour", _levels(mappable, values).ravel()[items])]


def _levels(mappable: Any, values: Any) -> Any:
    """From 0 to 1; for red, green and blue if it has those."""
    levels = values if values.ndim == 3 else mappable.norm(values)
    whole = 1 if levels.dtype.kind == "f" else 255 if values.ndim == 3 else mappable.get_cmap().N
    return np.clip(np.ma.filled(levels.astype(np.float32 if levels.size > 10**6 else float), np.nan) / whole, 0, 1)


def of_image(image: Any, view: View) -> Marks:
    pixels, columns = image.get_array(), []
    if getattr(image, "axes", None) and hasattr(image, "get_extent"):
        left, right, bottom, top = image.get_extent()
        first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
        corners = view.place(image, [[left, first], [right, last]], image.get_transform())
        columns = corners.columns(corners.beyond_as_infinite())
        across, down = (_in_view(corners.shares[:, index], pixels.shape[1 - index]) for index in (0, 1))
        pixels = pixels[down, across]
    if not pixels.size:
        return "image", []
    return "image", [
        *columns,
        column("colour", _thinned(_levels(image, pixels))),
        *_if_varied("alpha", image.get_alpha()),
    ]


def _in_view(ends: Any, count: int) -> slice:
    """Of pixels that run between these two shares of an axis."""
    start, end = ends
    if start == end or not math.isfinite(end - start):
        return slice(None)
    low, high = sorted(round((edge - start) / (end - start) * count, 6) for edge in (0, 1))
    return slice(max(0, math.floor(low)), max(0, math.ceil(high)))


def _thinned(pixels: Any) -> Any:
    for axis in (0, 1):
        if (side := math.ceil(pixels.shape[axis] / _MOST_PIXELS_ACROSS)) > 1:
            starts = np.arange(0, pixels.shape[axis], side)
            weights = (1 + np.arange(pixels.shape[axis]) % side / side).reshape(-1, *[1] * (pixels.ndim - axis - 1))
            pixels = (
                np.add.reduceat(np.nan_to_num(pixels, nan=-1) * weights.astype(np.float32), starts, axis, float) / side
            )
    return pixels


def of_unknown(artist: Any, figure: Any) -> Marks:
    """Nothing can be proved to be its style, so it is known by its pixels."""
    renderer: Any = RendererAgg(int(figure.bbox.width), int(figure.bbox.height), figure.dpi)  # type: ignore[no-untyped-call]
    artist.draw(renderer)
    pixels = np.asarray(renderer.buffer_rgba())
    return "drawing", [column("colour", _thinned(pixels / 255))] if pixels[..., 3].any() else []


def _margin(artist: Any, width: Any) -> Any:
    """How far beyond the axes, as shares, a marker of this width in points still reaches into them."""
    if not artist.axes:
        return 0
    return np.nan_to_num(np.reshape(width, (-1, 1))) / 2 * artist.figure.dpi / 72 / np.maximum(artist.axes.bbox.size, 1)


def _if_varied(name: str, values: Any) -> list[Column]:
    """What all of a series' marks share is style. What tells them apart is data, as a share of the largest."""
    values = np.nan_to_num(as_floats(values).ravel())
    largest = abs(values).max(initial=0)
    return [column(name, values / largest)] if largest and np.ptp(values) > largest * 1e-6 else []


def _if_varied_colours(name: str, colours: Any, numbering: Numbering) -> list[Column]:
    if len(colours) < 2 or (colours == colours[0]).all():
        return []
    distinct, first, which = np.unique(colours[:, :3], axis=0, return_index=True, return_inverse=True)
    numbers = [column(name, np.array(numbering(distinct, first))[which], step=0)] if len(distinct) > 1 else []
    return numbers + _if_varied(f"{name}'s alpha", colours[:, 3])


def _number_for(look: object) -> int:
    return zlib.crc32(repr(look).encode()) % 9973 + 1
