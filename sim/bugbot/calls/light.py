"""The robot's LED."""

from bugbot import simulation
from bugbot.calls.arguments import described, finite
from bugbot.maths import clamp

COLOURS = {
    "red": (255, 0, 0),
    "green": (0, 255, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "cyan": (0, 255, 255),
    "magenta": (255, 0, 255),
    "white": (255, 255, 255),
    "orange": (255, 165, 0),
    "purple": (128, 0, 128),
    "pink": (255, 192, 203),
    "off": (0, 0, 0),
}


def led(colour: str | float, g: float | None = None, b: float | None = None) -> None:
    """Light the LED: led("red"), led("#FF8000"), or led(r, g, b) with each from 0 to 255."""
    if g is not None and b is not None:
        rgb = _level(colour, "r"), _level(g, "g"), _level(b, "b")
    elif g is None and b is None and isinstance(colour, str):
        rgb = _parse(colour)
    else:
        found = described(colour) if g is None and b is None else "two values"
        raise TypeError(
            f'led() needs a colour, as in led("red"), or three numbers, as in led(255, 128, 0), but got {found}.'
        )
    simulation.current.connected_robot("led").led = rgb


def _level(value: object, name: str) -> int:
    return round(clamp(finite(value, "led", name), 0.0, 255.0))


def _parse(colour: str) -> tuple[int, int, int]:
    text = colour.strip().lower()
    if text in COLOURS:
        return COLOURS[text]
    if len(text) == 7 and text[0] == "#" and all(digit in "0123456789abcdef" for digit in text[1:]):
        return int(text[1:3], 16), int(text[3:5], 16), int(text[5:7], 16)
    raise ValueError(
        f"led() does not know the colour {str(colour)!r}. Use one of {', '.join(COLOURS)}, "
        'or # and six hex digits, as in "#FF8000".'
    )
