"""The groups that a matplotlib chart tells apart by colour alone, as seaborn's `hue` does."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from matplotlib.colors import to_rgba_array

Colour = tuple[float, float, float]


def colour_of(artist: Any) -> Colour | None:
    """Of a line, a patch, bars or a collection, without its transparency."""
    artist = next(iter(getattr(artist, "patches", ())), artist)
    if hasattr(artist, "get_markerfacecolor"):
        colours = artist.get_markerfacecolor() if artist.get_linestyle() == "None" else artist.get_color()
    else:
        colours = artist.get_facecolor() if hasattr(artist, "get_facecolor") else []
    rows = to_rgba_array(colours)
    return solid(rows[0]) if len(rows) else None


def names_by_colour(legends: Iterable[Any], labelled: set[str]) -> dict[Colour | None, str]:
    """In the legends' order, without the entries that are `labelled` series, or that share a colour."""
    pairs = (pair for legend in legends for pair in zip(legend.legend_handles, legend.get_texts(), strict=False))
    entries = dict.fromkeys((colour_of(handle), text.get_text()) for handle, text in pairs if handle)
    uses = Counter(colour for colour, _ in entries)
    return {colour: name for colour, name in entries if colour and uses[colour] == 1 and name not in labelled}


def solid(colour: Any) -> Colour:
    red, green, blue = (round(float(level), 3) for level in colour[:3])
    return red, green, blue
