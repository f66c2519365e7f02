"""TeX's colours as CSS."""

import re

from lessonbake.problems import ProblemError
from lessonbake.read.tex_tokens import Tokens
from lessonbake.render.tex_converter import attempt


def read_colour(command: str, tokens: Tokens) -> str:
    """As `#rrggbb`. A name means what it does in LaTeX, or else in CSS."""
    model, name = "".join(tokens.option(command) or ()), tokens.word(command).removeprefix("\\")
    if digits := re.fullmatch(r"#?([0-9a-fA-F]{6})|#([0-9a-fA-F]{3})", name):
        return "#" + (digits[1] or "".join(digit * 2 for digit in digits[2]))
    typed = f"[{model}]{{{name}}}" if model else f"{{{name}}}"
    if known := re.search(r"#[0-9a-fA-F]{6}", attempt(f"\\color{typed}x")):
        return known[0]
    from matplotlib.colors import CSS4_COLORS

    if name.lower() not in CSS4_COLORS:
        raise ProblemError(f"unknown colour `{name}`", "Write a name such as `red`, or a code such as `#0b7285`.", name)
    return str(CSS4_COLORS[name.lower()])


def ink_on(background: str) -> str:
    """The page's own ink would be lost on it in either the light scheme or the dark."""
    red, green, blue = bytes.fromhex(background[1:])
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 110 else "white"
