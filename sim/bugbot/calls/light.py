"""The robot's LED."""

from bugbot import simulation
from bugbot.calls.arguments import described, finite
from bugbot.calls.colours import parse_colour
from bugbot.maths import clamp


def led(colour: str | float, g: float | None = None, b: float | None = None) -> None:
    """Light the LED: led("red"), led("#FF8000"), or led(r, g, b) with each from 0 to 255."""
    if g is not None and b is not None:
        rgb = _level(colour, "r"), _level(g, "g"), _level(b, "b")
    elif g is None and b is None and isinstance(colour, str):
        rgb = parse_colour(colour, "led")
    else:
        found = described(colour) if g is None and b is None else "two values"
        raise TypeError(
            f'led() needs a colour, as in led("red"), or three numbers, as in led(255, 128, 0), but got {found}.'
        )
    run = simulation.current
    run.connected_robot("led").lamp.show(rgb, run.time)


def _level(value: object, name: str) -> int:
    return round(clamp(finite(value, "led", name), 0.0, 255.0))
