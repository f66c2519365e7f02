"""`matplotlib.ft2font`: a typeface at a size, and text laid out in it. Lengths are 64ths of a pixel, as in FreeType."""

import enum
import itertools
import math
import os
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from lessonbake.running.matplotlib_gaps import FONT_DETAILS, Unsupported
from lessonbake.stand_ins.outlines import CLOSE, LINE, MOVE, QUADRATIC, Piece, from_pieces
from lessonbake.stand_ins.typefaces import Ring, typeface_in

CharacterCodeType = GlyphIndexType = int
Kerning = enum.Enum("Kerning", "DEFAULT UNFITTED UNSCALED")
LoadFlags = enum.Flag("LoadFlags", "DEFAULT NO_HINTING FORCE_AUTOHINT NO_AUTOHINT")
RenderMode = enum.Enum("RenderMode", "NORMAL MONO")
StyleFlags = enum.Flag("StyleFlags", "BOLD ITALIC")  # in the order of the bits of a font's `macStyle`

_PIXEL = 64


class Glyph(NamedTuple):
    bbox: tuple[int, int, int, int]
    width: int
    height: int
    horiBearingX: int
    horiBearingY: int
    horiAdvance: int
    linearHoriAdvance: int  # in 65,536ths of a pixel


class LayoutItem(NamedTuple):
    ft_object: "FT2Font"
    char: str
    glyph_index: int
    x: float  # in pixels
    y: float


class FT2Font:
    """Hinting, which matplotlib uses only to measure text for a layout, is imitated by rounding to whole pixels."""

    num_faces, scalable = 1, True

    def __init__(
        self,
        filename: str,
        *,
        face_index: int = 0,
        _fallback_list: Sequence["FT2Font"] | None = None,
        _kerning_factor: int | None = None,
        _warn_if_used: bool = False,
    ) -> None:
        self.fname, self.face_index = os.fspath(filename), face_index
        self._face = typeface_in(self.fname, face_index)
        self._fonts, self._is_last_resort = [self, *(_fallback_list or ())], _warn_if_used
        names, head = self._face.tables["name"], self._face.tables["head"]
        self.family_name, self.style_name = names.getBestFamilyName(), names.getBestSubFamilyName()
        self.postscript_name, self.units_per_EM = names.getDebugName(6), head.unitsPerEm
        self.style_flags = StyleFlags(head.macStyle & 3)
        self._loaded = self._width = self._bottom = self._top = 0
        self._glyphs: dict[tuple[int, float, bool], Glyph] = {}
        self._scale = 12 * _PIXEL / self.units_per_EM

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else Unsupported(FONT_DETAILS)

    def get_sfnt(self) -> dict[tuple[int, int, int, int], bytes]:
        names = self._face.tables["name"].names
        return {(name.platformID, name.platEncID, name.langID, name.nameID): name.toBytes() for name in names}

    def get_sfnt_table(self, name: str) -> dict[str, Any] | None:
        return vars(self._face.tables[name]) if name in self._face.tables else None

    def _ignore(self, *arguments: object) -> None:
        """There is no bitmap to clear or to turn, and the typeface picks its own character map."""

    clear = _set_transform = set_charmap = _ignore

    def set_size(self, points: float, dpi: float) -> None:
        for font in self._fonts:
            font._scale = round(int(points * _PIXEL) * int(dpi) / 72) / font.units_per_EM

    def get_char_index(self, character: int) -> int:
        return self._face.glyph_for(character)

    def get_kerning(self, left: int, right: int, mode: Kerning) -> int:
        return _rounded(self._face.simple_kerning(left, right) * self._scale, _PIXEL)

    def load_glyph(self, index: int, flags: LoadFlags = LoadFlags.FORCE_AUTOHINT) -> Glyph:
        self._loaded, is_hinted = index, LoadFlags.NO_HINTING not in flags
        if (key := (index, self._scale, is_hinted)) not in self._glyphs:
            self._glyphs[key] = self._measure(index, is_hinted)
        return self._glyphs[key]

    def _measure(self, index: int, is_hinted: bool) -> Glyph:
        em, advance = self.units_per_EM, self._face.advance(index)
        scale, grid = (_rounded(self._scale * em, _PIXEL) / em, _PIXEL) if is_hinted else (self._scale, 1)
        corners = [point[:2] for ring in self._face.rings(index) for point in ring]
        xs, ys = zip(*corners or [(0, 0)], strict=True)
        left, right = (_rounded(x * scale) for x in (min(xs), max(xs)))
        bottom, top, step = (_rounded(length * scale, grid) for length in (min(ys), max(ys), advance))
        exact = round(advance * self._scale * 1024)
        return Glyph((left, bottom, right, top), right - left, top - bottom, left, top, step, exact)

    def get_path(self) -> tuple[Any, Any]:
        """Of the glyph that was loaded last, in pixels."""
        rings = self._face.rings(self._loaded)
        points, codes = from_pieces([piece for ring in rings for piece in _pieces(ring, self._scale)])
        return points / _PIXEL, codes

    def _layout(self, text: str, flags: LoadFlags, **options: object) -> list[LayoutItem]:
        """From left to right, with the ligatures, kerning and accents of Latin script."""
        items, pen = [], 0
        visible = (each for each in unicodedata.normalize("NFC", text) if unicodedata.category(each) != "Cf")
        for font, characters in itertools.groupby(visible, self._font_for):
            last: LayoutItem | None = None
            for letters, glyph in font._glyphs_for("".join(characters)):
                is_accent = unicodedata.combining(letters[0])
                if last and is_accent and (place := font._face.place_of_accent(last.glyph_index, glyph)):
                    x, y = (_rounded(units * font._scale) / _PIXEL for units in place)
                    items.append(LayoutItem(font, letters, glyph, last.x + x, y))
                    continue
                pen += _rounded(font._face.kerning(last.glyph_index, glyph) * font._scale) if last else 0
                items.append(last := LayoutItem(font, letters, glyph, pen / _PIXEL, 0))
                pen += 0 if is_accent else font.load_glyph(glyph, flags).horiAdvance
        return items

    def _font_for(self, character: str) -> "FT2Font":
        return next((font for font in self._fonts if font.get_char_index(ord(character))), self)

    def _glyphs_for(self, text: str) -> Iterator[tuple[str, int]]:
        glyphs, at = [self.get_char_index(ord(character)) for character in text], 0
        while at < len(glyphs):
            glyph, count = self._face.ligature(glyphs[at : at + 4])
            yield text[at : at + count], glyph
            at += count

    def set_text(self, text: str, angle: float = 0, flags: LoadFlags = LoadFlags.FORCE_AUTOHINT, **_: object) -> None:
        from matplotlib._text_helpers import warn_on_missing_glyph

        heights, width = [], 0
        for font, letters, index, x, y in self._layout(text, flags):
            if font._is_last_resort or not index:
                names = ", ".join(each.family_name for each in self._fonts if not each._is_last_resort)
                warn_on_missing_glyph(ord(letters[0]), names)
            glyph = font.load_glyph(index, flags)
            heights += [height + round(y * _PIXEL) for height in glyph.bbox[1::2]]
            width = width if unicodedata.combining(letters[0]) else round(x * _PIXEL) + glyph.horiAdvance
        self._width, self._bottom, self._top = width, min(heights, default=0), max(heights, default=0)

    def get_width_height(self) -> tuple[int, int]:
        return self._width, self._top - self._bottom

    def get_descent(self) -> int:
        return -self._bottom


def _rounded(length: float, grid: int = 1) -> int:
    """Halves go away from zero."""
    return int(math.copysign(math.floor(abs(length) / grid + 0.5), length)) * grid


def _pieces(ring: Ring, scale: float) -> Iterator[Piece]:
    """Halfway between two controls lies a point on the edge. FreeType finds that after it has rounded them."""
    scaled, points = [((_rounded(x * scale), _rounded(y * scale)), is_on) for x, y, is_on in ring], []
    for (before, was_on), (point, is_on) in itertools.pairwise([scaled[-1], *scaled]):
        if not was_on and not is_on:
            points.append(((int((before[0] + point[0]) / 2), int((before[1] + point[1]) / 2)), True))
        points.append((point, is_on))
    points = points if points[0][1] else [points[-1], *points[:-1]]
    yield MOVE, [points[0][0]]
    for (before, was_on), (point, is_on) in itertools.pairwise([*points, points[0]]):
        if is_on:
            yield (LINE, [point]) if was_on else (QUADRATIC, [before, point])
    yield CLOSE, [(0, 0)]
