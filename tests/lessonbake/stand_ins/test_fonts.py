"""The stand-in for `matplotlib.ft2font` against FreeType."""

from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager, ft2font

from lessonbake.stand_ins import fonts

FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")


def both(name, size=100, dpi=72, fallbacks=()):
    """Ours first, each with its flags."""
    for module in (fonts, ft2font):
        others = [module.FT2Font(FOLDER / f"{each}.ttf", _warn_if_used="Last" in each) for each in fallbacks]
        font = module.FT2Font(str(FOLDER / f"{name}.ttf"), _fallback_list=others)
        for other in others:
            other.set_charmap(0)
        font.set_size(size, dpi)
        yield font, module.LoadFlags


def test_every_font_is_listed_alike(monkeypatch):
    for path in FOLDER.glob("*.ttf"):
        theirs = font_manager.ttfFontProperty(ft2font.FT2Font(str(path)))
        with monkeypatch.context() as patch:
            patch.setattr(font_manager, "ft2font", fonts)
            assert font_manager.ttfFontProperty(fonts.FT2Font(str(path))) == theirs


@pytest.mark.parametrize("name", ["DejaVuSans", "DejaVuSerif-Italic", "STIXGeneral", "cmex10", "cmmi10"])
def test_glyphs_have_the_same_size_and_shape(name):
    (ours, our_flags), (theirs, their_flags) = both(name)
    for character in map(ord, " 08BQgx%éÅ∑√"):
        index = ours.get_char_index(character)
        assert index == theirs.get_char_index(character)
        glyph, real = ours.load_glyph(index, our_flags.NO_HINTING), theirs.load_glyph(index, their_flags.NO_HINTING)
        for field, value in glyph._asdict().items():
            assert value == pytest.approx(getattr(real, field), abs=2, rel=1e-4), (chr(character), field)
        (points, codes), (real_points, real_codes) = ours.get_path(), theirs.get_path()
        np.testing.assert_array_equal(codes, real_codes)
        np.testing.assert_allclose(points, real_points, atol=0 if name == "DejaVuSans" and character < 128 else 0.04)


@pytest.mark.parametrize("name", ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral"])
@pytest.mark.parametrize("text", ["", "−0.25", "AVATAR's office, To Wave", "x\u0304 y\u0302 e\u0301", "λ ≤ 5 Жук"])
def test_text_is_laid_out_alike(name, text):
    found = []
    for font, flags in both(name, fallbacks=["DejaVuSans"]):
        items = font._layout(text, flags.NO_HINTING)
        font.set_text(text, 0, flags=flags.NO_HINTING)
        places = [number for item in items for number in (item.glyph_index * 100, item.x * 64, item.y * 64)]
        found.append([*places, *font.get_width_height(), font.get_descent()])
    assert found[0] == pytest.approx(found[1], abs=2)


@pytest.mark.parametrize("size", [8, 10, 12, 14.4])
def test_hinted_text_measures_nearly_alike(size):
    found = []
    for font, flags in both("DejaVuSans", size, 100):
        font.set_text("Average type, 0.25", 0, flags=flags.DEFAULT)
        found.append([*font.get_width_height(), font.get_descent()])
    assert found[0] == pytest.approx(found[1], abs=64, rel=0.04)


def test_maths_is_kerned_alike():
    (ours, _), (theirs, _) = both("DejaVuSans")
    pair = [ours.get_char_index(ord(letter)) for letter in "AV"]
    assert ours.get_kerning(*pair, fonts.Kerning.DEFAULT) == theirs.get_kerning(*pair, ft2font.Kerning.DEFAULT) < 0


def test_a_missing_letter_is_warned_of_alike():
    found = []
    for font, flags in both("DejaVuSans", fallbacks=["LastResortHE-Regular"]):
        with pytest.warns(UserWarning, match="missing from") as caught:
            font.set_text("a中", 0, flags=flags.NO_HINTING)
        found.append(str(caught[0].message))
    assert found[0] == found[1]
