"""An author's accent colour, made readable in each scheme."""

import colorsys

Colour = tuple[int, ...]

# The grounds in theme.css that leave least contrast, with a little to spare: callouts and panels.
_LIGHT_GROUND, _DARK_GROUND = (0xEB, 0xEB, 0xEB), (0x30, 0x30, 0x30)
_LEAST_CONTRAST = 4.5  # WCAG AA, for text
_STEPS = 100


def accent_css(colour: str) -> str:
    """`colour` is `#rgb` or `#rrggbb`."""
    digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
    wanted = tuple(bytes.fromhex(digits))
    light, dark = _readable(wanted, _LIGHT_GROUND, towards=0), _readable(wanted, _DARK_GROUND, towards=1)
    return f":root{{--accent:{light}}}@media screen and (prefers-color-scheme:dark){{:root{{--accent:{dark}}}}}"


def _readable(colour: Colour, ground: Colour, towards: float) -> str:
    """With the same hue, and a lightness moved no further than it must be."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(level / 255 for level in colour))
    lightnesses = (lightness + (towards - lightness) * step / _STEPS for step in range(_STEPS + 1))
    shades = (tuple(round(255 * level) for level in colorsys.hls_to_rgb(hue, each, saturation)) for each in lightnesses)
    return "#" + bytes(next(shade for shade in shades if _contrast(shade, ground) >= _LEAST_CONTRAST)).hex()


def _contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    levels = (level / 255 for level in colour)
    red, green, blue = (level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4 for level in levels)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
