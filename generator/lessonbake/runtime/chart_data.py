"""The data in a matplotlib figure, apart from how it is drawn, so that it outlasts a change of style or of version."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lessonbake.runtime.records import Column, Series

_MOST_PIXELS = 3_000_000
_Found = tuple[str, Any, dict[str, Any]]  # its kind, its artist, and its columns


def chart_data(figure: Any) -> tuple[tuple[Series, ...], tuple[str, ...]]:
    """Its series, and those of its labels that may be results."""
    import numpy

    panels = [each for axes in figure.axes for each in (axes, *axes.child_axes) if each.get_label() != "<colorbar>"]
    series, labels = [], [text.get_text() for part in (figure, *figure.subfigs) for text in _texts(part)]
    categories = []
    for number, axes in enumerate(panels, 1):
        panel = "" if len(panels) == 1 else axes.get_title() or f"panel {number}"
        counts: Counter[str] = Counter()
        x, y = ((axis.get_label_text(), _categories(axis)) for axis in (axes.xaxis, axes.yaxis))
        for kind, artist, columns in _series(axes, numpy):
            counts[kind] += 1
            is_lying = getattr(artist, "orientation", "") == "horizontal"
            along = {"x": x, "y": y, "place": y if is_lying else x, "length": ((x if is_lying else y)[0], ())}
            label = str(artist.get_label() or "_")
            as_floats: dict[str, Any] = {
                name: numpy.ma.filled(numpy.ma.asarray(data, float), numpy.nan) for name, data in columns.items()
            }
            series.append(
                Series(
                    panel,
                    f"{kind} {counts[kind]}" if label.startswith("_") else label,
                    tuple(
                        Column(name, array("d", values.tobytes()), _is_logarithmic(axes, name), *along.get(name, ()))
                        for name, values in as_floats.items()
                    ),
                )
            )
        labels += [axes.get_title(side) for side in ("left", "center", "right")]
        labels += [axes.get_xlabel(), axes.get_ylabel(), *(text.get_text() for text in _texts(axes))]
        categories += [", ".join(name for _, name in named) for _, named in (x, y) if named]
    results = [label for label in labels if re.search(r"\d", label)]
    return tuple(series), tuple(dict.fromkeys([*results, *categories]))


def _texts(part: Any) -> list[Any]:
    legends = part.legends if hasattr(part, "legends") else filter(None, [part.get_legend()])
    cells = [cell.get_text() for table in getattr(part, "tables", ()) for cell in table.get_celld().values()]
    return [*part.texts, *cells, *(text for legend in legends for text in legend.get_texts())]


def _categories(axis: Any) -> tuple[tuple[float, str], ...]:
    """Tick labels that the program supplied, with their places. The others are matplotlib's choice."""
    is_supplied = type(axis.get_major_locator()).__name__ in ("StrCategoryLocator", "FixedLocator")
    names = [label.get_text() for label in axis.get_majorticklabels()] if is_supplied else []
    has_words = any(re.search(r"[^\W\d]", name) for name in names)
    return tuple(zip(map(float, axis.get_majorticklocs()), names, strict=False)) if has_words else ()


def _is_logarithmic(axes: Any, column: str) -> bool:
    return column in ("x", "y") and getattr(axes, f"get_{column}scale")() == "log"


def _series(axes: Any, numpy: Any) -> Iterator[_Found]:
    def points(rows: Any) -> dict[str, Any]:
        return dict(zip("xy", numpy.ma.asarray(rows, float).reshape(-1, 2).T, strict=True))

    for line in axes.lines:
        is_3d = hasattr(line, "get_data_3d")
        yield "line", line, dict(zip("xyz", line.get_data_3d(), strict=True)) if is_3d else points(line.get_xydata())
    in_bars = set()
    for bars in axes.containers:
        if hasattr(bars, "datavalues"):
            in_bars |= {*bars.patches}
            x, y, width, height = numpy.array([bar.get_bbox().bounds for bar in bars.patches]).reshape(-1, 4).T
            if bars.orientation == "horizontal":
                x, y, width, height = y, x, height, width
            yield "bars", bars, {"place": x + width / 2, "base": y, "length": height}
    for patch in axes.patches:
        if hasattr(patch, "theta1") and hasattr(patch, "r"):
            yield "wedge", patch, {"degrees": [patch.theta2 - patch.theta1], "radius": [patch.r]}
        elif patch not in in_bars:
            yield "shape", patch, points(patch.get_patch_transform().transform(patch.get_path().vertices))
    for collection in axes.collections:
        kind, columns = _collection(collection, numpy, points)
        if (colours := collection.get_array()) is not None:
            columns["value"] = colours
        yield kind, collection, columns
    for image in axes.images:
        yield "image", image, {"value": _pixels(image.get_array(), numpy), "extent": image.get_extent()}


def _pixels(image: Any, numpy: Any) -> Any:
    """A photograph is known by the means of its rows and of its columns."""
    if image.size <= _MOST_PIXELS:
        return image
    return numpy.ma.concatenate([image.mean(axis).ravel() for axis in (0, 1)])


def _collection(collection: Any, numpy: Any, points: Any) -> tuple[str, dict[str, Any]]:
    kinds = {kind.__name__ for kind in type(collection).__mro__}
    if "Path3DCollection" in kinds:  # these three keep their data privately, and project it when drawn
        return "points", dict(zip("xyz", collection._offsets3d, strict=True))
    if "Line3DCollection" in kinds:
        return "lines", {"corners": numpy.concatenate([numpy.ravel(line) for line in collection._segments3d] or [[]])}
    if "Poly3DCollection" in kinds:
        return "surface", {"corners": collection._faces}
    if "PathCollection" in kinds:
        sizes = collection.get_sizes()
        return "points", points(collection.get_offsets()) | ({"size": sizes} if len({*sizes}) > 1 else {})
    if "Quiver" in kinds or "Barbs" in kinds:
        u, v = (collection.U, collection.V) if "Quiver" in kinds else (collection.u, collection.v)
        return "arrows", points(collection.get_offsets()) | {"u": u, "v": v}
    if "QuadMesh" in kinds:
        return "mesh", points(collection.get_coordinates())
    corners = [path.vertices for path in collection.get_paths()]
    kind = "contours" if "ContourSet" in kinds else "area" if "PolyCollection" in kinds else "lines"
    return kind, points(numpy.concatenate(corners) if corners else [])
