"""Layers of marks on the mat. They are only recorded here; the host draws them, and the robot cannot see them."""

from bugbot import simulation
from bugbot.calls.arguments import described, finite
from bugbot.calls.colours import parse_colour
from bugbot.geometry import Position
from bugbot.maths import clamp

TYPE_CHECKING = False  # importing typing would take longer than importing the whole simulator
if TYPE_CHECKING:
    from collections.abc import Iterable

MOST_LAYERS = 8
MOST_POINTS = 2_000
_STYLES = ("dots", "line", "squares")
_FURTHEST = 1e6  # cm


def draw(
    name: str,
    points: "Iterable[Iterable[float]]",
    colour: str = "yellow",
    style: str = "dots",
    size: float | None = None,
) -> None:
    """Mark (x, y) points on the mat as "dots", a "line" or "squares", `size` cm wide. A name used again is replaced."""
    for value, what in ((name, "name"), (colour, "colour"), (style, "style")):
        if not isinstance(value, str):
            raise TypeError(
                f'draw() needs text for {what}, as in draw("plan", [(0, 0), (0, 20)], "red", "line"), '
                f"but got {described(value)}."
            )
    if style not in _STYLES:
        raise ValueError(f"draw() does not know the style {str(style)!r}. Use one of {', '.join(_STYLES)}.")
    if size is not None:
        size = min(finite(size, "draw", "size"), _FURTHEST)
        if size <= 0:
            raise ValueError(f"draw() needs a size above 0, in cm, but got {size:g}.")
    layers = simulation.current.layers
    if name not in layers and len(layers) == MOST_LAYERS:
        raise ValueError(
            f"draw() can show up to {MOST_LAYERS} layers, so there is no room for {str(name)!r}. Each new name starts "
            f"a new layer, and you already have: {', '.join(map(repr, layers))}."
        )
    layers[str(name)] = _positions(points), parse_colour(colour, "draw"), str(style), size


def _positions(points: "Iterable[Iterable[float]]") -> list[Position]:
    wanted = "draw() needs a list of (x, y) points, as in [(0, 0), (0, 20)]"
    if isinstance(points, str) or not hasattr(points, "__iter__"):
        raise TypeError(f"{wanted}, but got {described(points)}.")
    positions: list[Position] = []
    for point in points:
        if len(positions) == MOST_POINTS:
            raise ValueError(f"draw() can show up to {MOST_POINTS:,} points in a layer. Try points[-{MOST_POINTS}:].")
        try:
            x, y = point
        except (TypeError, ValueError):
            raise TypeError(f"{wanted}, but one of them is not a pair: it is {described(point)}.") from None
        positions.append((_coordinate(x, "x"), _coordinate(y, "y")))
    return positions


def _coordinate(value: object, name: str) -> float:
    return clamp(finite(value, "draw", name), -_FURTHEST, _FURTHEST)
