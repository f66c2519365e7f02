"""`matplotlib._image`, which fits an image to the pixels that show it."""

from collections.abc import Callable
from typing import Any

import numpy as np

Kernel = Callable[[Any], Any]
"""A pixel's weight, from its distance."""

_NAMES = "nearest bilinear bicubic spline16 spline36 hanning hamming hermite kaiser quadric catrom gaussian bessel"
INTERPOLATIONS = {name.upper(): name for name in (*_NAMES.split(), "mitchell", "sinc", "lanczos", "blackman")}
_ROUNDING = 1e-8


def _cubic(blur: float, ringing: float) -> Kernel:
    """Mitchell and Netravali's family, as a blend of the B-spline and a cardinal spline."""

    def weigh(x: Any) -> Any:
        smooth = ((2 - x) ** 3 - 4 * np.maximum(1 - x, 0) ** 3) / 6
        step = np.maximum(1 - x, 0) ** 2 * (1 + 2 * x)
        ring = np.where(x < 1, x**2 * (1 - x), (1 - x) * (2 - x) ** 2)
        return blur * smooth + (1 - blur) * step + ringing * ring

    return weigh


def _kernel(name: str, radius: float) -> tuple[float, Kernel]:
    """With how far it reaches."""
    radius = max(radius, 2)

    def blackman(x: Any) -> Any:
        return np.sinc(x) * (0.42 + np.cos(np.pi * x / radius) / 2 + 0.08 * np.cos(2 * np.pi * x / radius))

    kernels: dict[str, tuple[float, Kernel]] = {
        "bilinear": (1, lambda x: 1 - x),
        "hanning": (1, lambda x: np.cos(np.pi * x / 2) ** 2),
        "hamming": (1, lambda x: 0.08 + 0.92 * np.cos(np.pi * x / 2) ** 2),
        "kaiser": (1, lambda x: np.i0(6.33 * np.sqrt(1 - x**2))),
        "hermite": (1, _cubic(0, 0)),
        "bicubic": (2, _cubic(1, 0)),
        "catrom": (2, _cubic(0, 1 / 2)),
        "mitchell": (2, _cubic(1 / 3, 1 / 3)),
        "quadric": (1.5, lambda x: (1.5 - x) ** 2 - 3 * np.maximum(0.5 - x, 0) ** 2),
        "gaussian": (2, lambda x: np.exp(-2 * x**2)),
        "sinc": (radius, np.sinc),
        "lanczos": (radius, lambda x: np.sinc(x) * np.sinc(x / radius)),
        "blackman": (radius, blackman),
        "spline16": (2, _natural_spline(2)),
        "spline36": (3, _natural_spline(3)),
        "bessel": (4, _jinc),
    }
    return kernels[name]


def _natural_spline(reach: int) -> Kernel:
    """What one sample gives to the middle span of a natural cubic spline through `2 * reach` samples."""

    def weigh(x: Any) -> Any:
        count, samples = 2 * reach, np.eye(2 * reach)
        bends = np.zeros((count, count))  # second derivatives at each knot, for each sample
        coupling = 4 * np.eye(count - 2) + np.eye(count - 2, k=1) + np.eye(count - 2, k=-1)
        bends[1:-1] = np.linalg.solve(coupling, 6 * np.diff(samples, 2, axis=0))
        sample, part = np.maximum(reach - 1 - x.astype(int), 0), x % 1
        ends = ((reach - 1, 1 - part), (reach, part))
        return sum(samples[knot, sample] * t + bends[knot, sample] * (t**3 - t) / 6 for knot, t in ends)

    return weigh


def _jinc(x: Any) -> Any:
    """J1(πx) / πx, by Poisson's integral."""
    return sum(np.cos(np.pi * x * np.cos(angle)) * np.sin(angle) ** 2 for angle in np.arange(1, 16) * np.pi / 16)


def resample(
    source: Any,
    target: Any,
    transform: Any,
    interpolation: str = "nearest",
    resample: bool = False,
    alpha: float = 1,
    norm: bool = False,
    radius: float = 1,
) -> None:
    """Fills the part of `target` that the source covers. With `resample`, a shrunken image is averaged."""
    source, inverse = np.asarray(source), transform.inverted()
    columns, rows = np.arange(target.shape[1])[None] + 0.5, np.arange(target.shape[0])[:, None] + 0.5
    matrix = inverse.get_matrix()[:2] if transform.is_affine else None
    is_upright = matrix is not None and not matrix[0, 1] and not matrix[1, 0]
    if matrix is not None and is_upright:
        x, y = columns * matrix[0, 0] + matrix[0, 2], rows * matrix[1, 1] + matrix[1, 2]
        interpolation = "nearest" if (abs(matrix.diagonal()) == 1).all() else interpolation
    else:
        centres = np.stack(np.broadcast_arrays(columns, rows), axis=-1)
        x, y = np.nan_to_num(inverse.transform(centres.reshape(-1, 2)), nan=-1).T.reshape(2, *target.shape[:2])
    height, width = source.shape[:2]
    is_covered = (abs(x - width / 2) <= width / 2 + _ROUNDING) & (abs(y - height / 2) <= height / 2 + _ROUNDING)
    x, y = x.clip(0, width), y.clip(0, height)
    if interpolation == "nearest":
        pixels = source[
            (y + _ROUNDING).astype(int).clip(max=height - 1), (x + _ROUNDING).astype(int).clip(max=width - 1)
        ]
    else:
        spreads = np.hypot(*matrix[:, :2].T).clip(min=1) if matrix is not None and resample else (1, 1)
        reach, kernel = _kernel(interpolation, radius)
        across, down = _taps(x, width, spreads[0], reach, kernel), _taps(y, height, spreads[1], reach, kernel)
        layers = source.reshape(height, width, -1)
        if is_upright:  # one direction at a time, which is far less work
            layers = _blend((layers[at[:, 0]], weights) for at, weights in down)
            pixels = _blend((layers[:, at[0]], weights) for at, weights in across)
        else:
            pixels = _blend((layers[row, at], share * weights) for row, share in down for at, weights in across)
        pixels = pixels.reshape(target.shape)
        if source.ndim == 3:
            pixels = np.minimum(pixels, pixels[..., 3:]).clip(0, 1 if source.dtype.kind == "f" else 255)
    if target.ndim == 3 and target.dtype == np.uint8:  # as when an axes' images are merged
        pixels = _laid_over(target, pixels, alpha)
    np.copyto(target, pixels, "unsafe", is_covered if target.ndim == 2 else is_covered[..., None])


def _laid_over(under: Any, over: Any, alpha: float) -> Any:
    upper = over[..., 3:] * np.float32(alpha / 255)
    lower = under[..., 3:] * (1 - upper) / 255
    colours = (over[..., :3] * upper + under[..., :3] * lower) / np.maximum(upper + lower, _ROUNDING)
    return np.dstack([colours, (upper + lower) * 255]).round()


def _taps(places: Any, count: int, spread: float, reach: float, kernel: Kernel) -> list[tuple[Any, Any]]:
    """The source's pixels round each place, with their weights. Beyond its edges the source is mirrored."""
    width = int(np.ceil(reach * spread))
    pixels = np.floor(places - 0.5) + np.arange(1 - width, width + 1)[:, None, None]
    distances = abs(pixels + 0.5 - places) / spread
    weights = np.where(distances <= reach, kernel(distances.clip(max=reach - _ROUNDING)), 0)
    repeated = pixels.astype(int) % (2 * count)
    return list(zip(np.minimum(repeated, 2 * count - 1 - repeated), weights / weights.sum(axis=0), strict=True))


def _blend(terms: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return sum(pixels * weights[..., None] for pixels, weights in terms)
