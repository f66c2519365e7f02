"""The colours that a program can name."""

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


def parse_colour(colour: str, call: str) -> tuple[int, int, int]:
    text = colour.strip().lower()
    if text in COLOURS:
        return COLOURS[text]
    if len(text) == 7 and text[0] == "#" and all(digit in "0123456789abcdef" for digit in text[1:]):
        return int(text[1:3], 16), int(text[3:5], 16), int(text[5:7], 16)
    raise ValueError(
        f"{call}() does not know the colour {str(colour)!r}. Use one of {', '.join(COLOURS)}, "
        'or # and six hex digits, as in "#FF8000".'
    )
