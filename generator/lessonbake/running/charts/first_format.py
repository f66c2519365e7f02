"""A figure as locks of format 1 hold it, for comparing with those. What this gives must never change.

It has values that the picture may not show, so it is never published or written to a lock.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy

from lessonbake.messages.outputs import Contents, Series
from lessonbake.running.charts.colours import Colour, colour_of, names_by_colour, solid
from lessonbake.running.charts.first_format_axes import Scale
from lessonbake.running.charts.view import as_floats

_MOST_PIXELS = 3_000_000
_MOST_GROUPS = 12  # more colours than that are a scale
_OF_PATHS = ("area", "contours", "lines")  # which have one value for each path
_Found = tuple[str, Any, dict[str, Any]]  # its kind, its artist, and its columns


def in_first_format(figure: Any) -> Contents:
    """Its series, and those of its labels that may be results."""
    everything = [each for axes in figure.axes for each in (axes, *axes.child_axes)]
    panels = [axes for axes in everything if axes.get_label() != "<colorbar>" and hasattr(axes, "get_title")]
    series, labels = [], [text.get_text() for part in (figure, *figure.subfigs) for text in _texts(part)]
    categories, plain = [], Scale()
    for number, axes in enumerate(panels, 1):
        panel = "" if len(panels) == 1 else axes.get_title() or f"panel {number}"
        x, y = Scale(axes.xaxis), Scale(axes.yaxis)
        for label, (_, artist, data) in _named_series(axes):
            along = {"x": x, "y": y, "place": y if getattr(artist, "orientation", "") == "horizontal" else x}
            columns = [along.get(name, plain).column(name, values) for name, values in data.items()]
            series.append(Series(panel, label, tuple(column for column, _ in columns)))
            labels += [f"{column.name} is in days since {since}" for column, since in columns if since]
        labels += [axes.get_title(side) for side in ("left", "center", "right")]
        categories += [", ".join(scale.categories.values()) for scale in (x, y) if scale.categories]
    for axes in everything:  # with colour bars and secondary axes
        labels += [axes.get_xlabel(), axes.get_ylabel(), *(text.get_text() for text in _texts(axes))]
    results = [label for label in labels if re.search(r"\d", label)]
    return Contents(tuple(series), {"labels": tuple(dict.fromkeys([*results, *categories]))})


def _named_series(axes: Any) -> Iterator[tuple[str, _Found]]:
    """By its own label; or that of what it is part of, or of its colour in the legend; or else by a count."""
    found = [each for each in _series(axes) if not _is_only_for_legend(*each)]
    wholes = {part: whole for whole in axes.containers for part in whole.get_children()}  # as of an errorbar
    legends = filter(None, [axes.get_legend(), *axes.figure.legends])
    names = names_by_colour(legends, {*map(_label, axes.containers), *(_label(artist) for _, artist, _ in found)})
    counts: Counter[str] = Counter()
    for kind, artist, data, colour in _in_groups(found):
        counts[kind] += 1
        group = (kind != "bars" and artist in wholes and _label(wholes[artist])) or names.get(colour)
        if group and kind not in ("bars", "line", "points"):
            group = f"{group}, {kind}"
        yield _label(artist) or group or f"{kind} {counts[kind]}", (kind, artist, data)


def _label(artist: Any) -> str:
    label = str(artist.get_label() or "")
    return "" if label.startswith("_") else label


def _is_only_for_legend(kind: str, artist: Any, data: dict[str, Any]) -> bool:
    """As the empty lines and rectangles that seaborn adds."""
    if kind == "line":
        return not any(map(len, data.values()))
    return type(artist).__name__ == "Rectangle" and artist.get_width() == artist.get_height() == 0


def _in_groups(found: list[_Found]) -> Iterator[tuple[str, Any, dict[str, Any], Colour | None]]:
    """Each with its colour. A scatter of several colours is a series for each."""
    for kind, artist, data in found:
        if kind == "points" and "z" not in data and (groups := _groups_of_points(artist)):
            whole = {name: numpy.resize(as_floats(values), len(data["x"])) for name, values in data.items()}
            for colour, places in groups.items():
                yield kind, artist, {name: values[places] for name, values in whole.items()}, colour
        else:
            yield kind, artist, data, colour_of(artist)


def _groups_of_points(collection: Any) -> dict[Colour, list[int]]:
    """The points of each colour, where the program gave a colour for each. Otherwise empty."""
    colours = collection.get_facecolor()
    if collection.get_array() is not None or len(colours) < 2 or len(colours) != len(collection.get_offsets()):
        return {}
    groups: dict[Colour, list[int]] = {}
    for index, colour in enumerate(colours.tolist()):
        groups.setdefault(solid(colour), []).append(index)
        if len(groups) > _MOST_GROUPS:
            return {}
    return groups


def _texts(part: Any) -> list[Any]:
    legends = part.legends if hasattr(part, "legends") else filter(None, [part.get_legend()])
    cells = [cell.get_text() for table in getattr(part, "tables", ()) for cell in table.get_celld().values()]
    return [*part.texts, *cells, *(text for legend in legends for text in (legend.get_title(), *legend.get_texts()))]


def _series(axes: Any) -> Iterator[_Found]:
    def points(rows: Any) -> dict[str, Any]:
        return dict(zip("xy", numpy.ma.asarray(rows, float).reshape(-1, 2).T, strict=True))

    def placed(rows: Any, transform: Any) -> dict[str, Any]:
        """A line or a band across the whole panel has only one coordinate that is data."""
        across = (
            "x" if transform is axes.get_yaxis_transform() else "y" if transform is axes.get_xaxis_transform() else ""
        )
        return {name: values for name, values in points(rows).items() if name != across}

    caps = {cap for each in axes.containers if hasattr(each, "has_yerr") for cap in each.lines[1]}
    for line in (line for line in axes.lines if line not in caps):
        if hasattr(line, "get_data_3d"):
            yield "line", line, dict(zip("xyz", line.get_data_3d(), strict=True))
        elif not hasattr(line, "get_xy1"):
            yield "line", line, placed(line.get_xydata(), line.get_transform())
        elif line.get_slope() is None:  # an axline, through two points or one
            yield "line", line, points([line.get_xy1(), line.get_xy2()])
        else:
            yield "line", line, points(line.get_xy1()) | {"slope": [line.get_slope()]}
    in_bars = set()
    for bars in axes.containers:
        if hasattr(bars, "datavalues") and axes.name != "3d":
            in_bars |= {*bars.patches}
            x, y, width, height = numpy.array([bar.get_bbox().bounds for bar in bars.patches]).reshape(-1, 4).T
            if bars.orientation == "horizontal":
                x, y, width, height = y, x, height, width
            yield "bars", bars, {"place": x + width / 2, "base": y, "length": height}
    for patch in axes.patches:
        if hasattr(patch, "_segment3d"):  # as it was before it was projected
            yield "shape", patch, {"corners": patch._segment3d}
        elif hasattr(patch, "theta1") and hasattr(patch, "r"):
            yield "wedge", patch, {"degrees": [patch.theta2 - patch.theta1], "radius": [patch.r]}
        elif hasattr(patch, "get_arrowstyle"):  # whose outline depends on the figure's size
            yield "arrow", patch, points(patch._posA_posB or patch._path_original.vertices)
        elif patch not in in_bars and type(patch).__name__ != "Shadow":
            corners = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield "shape", patch, placed(corners, patch.get_data_transform())
    for text in axes.texts:
        if getattr(text, "arrow_patch", None) and text.xycoords == "data":
            yield "arrow", text, {"x": [axes.convert_xunits(text.xy[0])], "y": [axes.convert_yunits(text.xy[1])]}
    for collection in axes.collections:
        kind, columns = _collection(collection, points)
        if (colours := collection.get_array()) is not None:
            corners = [len(path.vertices) for path in collection.get_paths()] if kind in _OF_PATHS else []
            columns["value"] = numpy.ma.repeat(colours, corners) if len(corners) == colours.size else colours
        yield kind, collection, columns
    for image in axes.images:
        yield "image", image, {"value": _pixels(image.get_array()), "extent": image.get_extent()}


def _pixels(image: Any) -> Any:
    """A photograph is known by the means of its rows and of its columns."""
    if image.size <= _MOST_PIXELS:
        return image
    return numpy.concatenate([as_floats(image.mean(axis)).ravel() for axis in (0, 1)])


def _collection(collection: Any, points: Any) -> tuple[str, dict[str, Any]]:
    kinds = {kind.__name__ for kind in type(collection).__mro__}
    if "Path3DCollection" in kinds:  # these three keep their data privately, and project it when drawn
        return "points", dict(zip("xyz", collection._offsets3d, strict=True))
    if "Line3DCollection" in kinds:
        return "lines", {"corners": numpy.concatenate([[], *map(numpy.ravel, collection._segments3d)])}
    if "Poly3DCollection" in kinds:
        return "surface", {"corners": collection._faces}
    if "PathCollection" in kinds:
        sizes = collection.get_sizes()
        return "points", points(collection.get_offsets()) | ({"size": sizes} if len({*sizes}) > 1 else {})
    if "Quiver" in kinds or "Barbs" in kinds:
        u, v = (collection.U, collection.V) if "Quiver" in kinds else (collection.u, collection.v)
        return "arrows", points(collection.get_offsets()) | {"u": u, "v": v}
    if "QuadMesh" in kinds:
        grid = collection.get_coordinates()
        is_of_cells = numpy.size(collection.get_array()) != grid[..., 0].size
        return "mesh", points((grid[:-1, :-1] + grid[1:, 1:]) / 2 if is_of_cells else grid)
    if "PolyCollection" in kinds and len(collection.get_offsets()) > 1:  # one hexagon, in many places
        return "cells", points(collection.get_offsets())
    corners = [path.vertices for path in collection.get_paths()]
    kind = "contours" if "ContourSet" in kinds else "area" if "PolyCollection" in kinds else "lines"
    return kind, points(numpy.concatenate(corners) if corners else [])
