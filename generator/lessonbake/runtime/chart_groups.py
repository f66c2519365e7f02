"""The groups that a matplotlib chart tells apart by colour alone, as seaborn's `hue` does."""

import sys
from collections import Counter
from typing import Any

Colour = tuple[float, ...]

_MOST_GROUPS = 12  # more colours than that are a scale


def colour_of(artist: Any) -> Colour | None:
    """Of a line, a patch, bars or a collection, without its transparency."""
    artist = next(iter(getattr(artist, "patches", ())), artist)
    if hasattr(artist, "get_markerfacecolor"):
        colours = artist.get_markerfacecolor() if artist.get_linestyle() == "None" else artist.get_color()
    else:
        colours = artist.get_facecolor() if hasattr(artist, "get_facecolor") else []
    rows = sys.modules["matplotlib.colors"].to_rgba_array(colours)
    return _solid(rows[0]) if len(rows) else None


def names_by_colour(axes: Any, labelled: set[str]) -> dict[Colour | None, str]:
    """From its legend or the figure's, without the entries that are `labelled` series, or that share a colour."""
    legends = filter(None, [axes.get_legend(), *axes.figure.legends])
    pairs = (pair for legend in legends for pair in zip(legend.legend_handles, legend.get_texts(), strict=False))
    entries = {(colour_of(handle), text.get_text()) for handle, text in pairs if handle}
    uses = Counter(colour for colour, _ in entries)
    return {colour: name for colour, name in entries if colour and uses[colour] == 1 and name not in labelled}


def groups_of_points(collection: Any) -> dict[Colour, list[int]]:
    """The points of each colour, where the program gave a colour for each. Otherwise empty."""
    colours = collection.get_facecolor()
    if collection.get_array() is not None or len(colours) < 2 or len(colours) != len(collection.get_offsets()):
        return {}
    groups: dict[Colour, list[int]] = {}
    for index, colour in enumerate(colours.tolist()):
        groups.setdefault(_solid(colour), []).append(index)
        if len(groups) > _MOST_GROUPS:
            return {}
    return groups


def _solid(colour: Any) -> Colour:
    return tuple(round(float(level), 3) for level in colour[:3])
