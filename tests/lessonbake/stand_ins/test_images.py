"""The stand-ins for `matplotlib._image` and for Pillow against the real ones."""

import io

import numpy as np
import PIL.Image
import pytest
from matplotlib import _image, scale
from matplotlib.transforms import Affine2D, blended_transform_factory

from lessonbake.stand_ins.png import Png
from lessonbake.stand_ins.resampling import INTERPOLATIONS, resample

NOISE = np.random.default_rng(1).random((12, 16, 4))
OPAQUE = np.dstack([NOISE[..., :3], np.ones((12, 16))])
LARGER, SMALLER = Affine2D().scale(3.25, -2.5).translate(2, 31), Affine2D().scale(0.5, 1 / 3)


def resampled(source, transform, name):
    ours, theirs = (np.zeros((34, 58, *source.shape[2:]), source.dtype) for _ in range(2))
    resample(source, ours, transform, INTERPOLATIONS[name], True, 1, True, 4)
    _image.resample(source, theirs, transform, getattr(_image, name), True, 1, True, 4)
    return ours, theirs


@pytest.mark.parametrize("name", INTERPOLATIONS)
def test_every_interpolation_gives_the_same_pixels(name):
    for source in (NOISE[..., 0].astype("f4"), OPAQUE):
        for transform in (LARGER, SMALLER):
            np.testing.assert_allclose(*resampled(source, transform, name), atol=0.03)


@pytest.mark.parametrize("name", ["NEAREST", "HANNING"])
@pytest.mark.parametrize("is_turned", [True, False])
def test_a_turned_or_bent_image_differs_only_at_its_edge(name, is_turned):
    bent = blended_transform_factory(scale.AsinhTransform(4), Affine2D()) + Affine2D().scale(58 / 8.38, 34 / 12)
    ours, theirs = resampled(OPAQUE, Affine2D().scale(2).rotate(0.3).translate(9, 0) if is_turned else bent, name)
    is_whole = np.minimum(ours, theirs)[..., 3] > 0.999
    assert is_whole.sum() >= (theirs[..., 3] > 0.999).sum() - 2 > 600
    np.testing.assert_allclose(ours[is_whole], theirs[is_whole], atol=0.03)
    assert not ours[theirs[..., 3] == 0].any()


@pytest.mark.parametrize("alpha", [1, 0.6])
def test_one_image_shows_through_another_alike(alpha):
    under = (NOISE * 200 + 55).astype(np.uint8)
    ours, theirs, shift = under.copy(), under.copy(), Affine2D().translate(3, 2)
    resample(under[::-1], ours, shift, alpha=alpha)
    _image.resample(under[::-1], theirs, shift, _image.NEAREST, alpha=alpha)
    np.testing.assert_allclose(ours.astype(int), theirs, atol=3)


def test_a_png_holds_the_pixels():
    pixels, file = (NOISE * 255).astype(np.uint8), io.BytesIO()
    Png(pixels[::-1]).save(file, "png")
    np.testing.assert_array_equal(PIL.Image.open(file), pixels[::-1])
