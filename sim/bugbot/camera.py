"""What the camera's detectors report, worked out from geometry through a pinhole on the nose."""

from math import floor

from bugbot.constants import (
    CAMERA_AIM_SPREAD,
    FOCAL_LENGTH,
    FRAME_HEIGHT,
    FRAME_WIDTH,
    LINE_AHEAD,
    LINE_ANGLE_NOISE,
    NOSE_HEIGHT,
    PIXEL_NOISE,
    SOLID_HEIGHT,
    TAG_DISTANCE_NOISE,
    TAG_HEIGHT,
    TAG_RANGE,
)
from bugbot.geometry import Place, Position, length
from bugbot.maths import arctan, clamp, rounded, sin_cos
from bugbot.noise import Chance
from bugbot.world import Thing, World

_HALF_FIELD = FRAME_WIDTH / 2 / FOCAL_LENGTH  # cm to the side for each cm ahead
_TAG_DEPTH = 0.5  # cm; a tag on a surface is not hidden by it
_BLOB_STRIPS = 12
_SMALLEST_BLOB = 12  # square pixels
_DRAWS_IN_A_TICK = 1 << 16


class _View:
    def __init__(self, world: World, nose: Place, aim: float) -> None:
        self._solids = world.solids
        self.x, self.y, heading = nose
        self.sin, self.cos = sin_cos(heading + aim)

    def relative(self, x: float, y: float) -> Position:
        """(right, ahead) of the lens."""
        x, y = x - self.x, y - self.y
        return x * self.cos - y * self.sin, x * self.sin + y * self.cos

    def shows(self, right: float, ahead: float, depth: float = 0.0) -> bool:
        """Whether a spot is in the frame with nothing in front of it, but for the last `depth` cm."""
        if abs(right) >= ahead * _HALF_FIELD:
            return False
        away = length(right, ahead)
        sin, cos = (ahead * self.sin + right * self.cos) / away, (ahead * self.cos - right * self.sin) / away
        return self._solids.ray(self.x, self.y, sin, cos, away) >= away - depth


class Camera:
    def __init__(self, chance: Chance, world: World) -> None:
        self.mode = "none"
        self.colour = ""
        self._world = world
        self._aim = CAMERA_AIM_SPREAD * chance.source("camera aim").normal()
        self._noise = chance.source("camera")

    def line(self, nose: Place, tick: int) -> list[float]:
        """Where the line crosses the row that shows the mat LINE_AHEAD away; if it does twice, the more central."""
        view = _View(self._world, nose, self._aim)
        sin, cos = view.sin, view.cos
        row = view.x * sin + view.y * cos + LINE_AHEAD
        crossings = []
        for x, y, dx, dy in self._world.line.segments if self._world.line else []:
            short, rise = row - x * sin - y * cos, dx * sin + dy * cos
            if rise and -1e-9 <= short / rise <= 1.0 + 1e-9:
                right, _ = view.relative(x + dx * short / rise, y + dy * short / rise)
                if view.shows(right, LINE_AHEAD):
                    crossings.append((abs(right), right, (dx * cos - dy * sin) / rise))
        if not crossings:
            return []
        _, right, slope = min(crossings)
        angle = clamp(arctan(slope) + LINE_ANGLE_NOISE * self._error(tick, 1), -90.0, 90.0)
        return [_column(right / LINE_AHEAD, self._error(tick, 0)), rounded(angle, 10)]

    def tags(self, nose: Place, tick: int) -> list[list[float]]:
        view = _View(self._world, nose, self._aim)
        found: list[list[float]] = []
        for index, tag in enumerate(self._world.all("tag")):
            right, ahead = view.relative(tag.x, tag.y)
            away, up = length(right, ahead), TAG_HEIGHT - NOSE_HEIGHT
            if (
                away <= TAG_RANGE
                and up * FOCAL_LENGTH < ahead * FRAME_HEIGHT / 2
                and view.shows(right, ahead, _TAG_DEPTH)
            ):
                across, down, further = (self._error(tick, 3 * index + draw) for draw in range(3))
                measured = rounded(away * (1.0 + TAG_DISTANCE_NOISE * further), 10)
                found.append([tag.id, _column(right / ahead, across), _row(up / ahead, down), measured])
        return sorted(found, key=lambda tag: tag[3])

    def blobs(self, nose: Place, tick: int) -> list[list[float]]:
        view = _View(self._world, nose, self._aim)
        found = [
            self._blob(view, blob, tick, 4 * index)
            for index, blob in enumerate(self._world.all("blob"))
            if blob.colour == self.colour
        ]
        return sorted(filter(None, found), key=lambda blob: -blob[2])

    def _blob(self, view: _View, blob: Thing, tick: int, first_draw: int) -> list[float]:
        """The box about those upright strips of it that can be seen."""
        right, ahead = view.relative(blob.x, blob.y)
        if ahead <= 0.0:
            return []
        away = length(right, ahead)
        strip = 2.0 * blob.radius / _BLOB_STRIPS

        def across(strips: float) -> Position:
            aside = (strips * strip - blob.radius) / away
            return right + aside * ahead, max(ahead - aside * right, 1e-6)

        seen = [index for index in range(_BLOB_STRIPS) if view.shows(*across(index + 0.5), blob.radius + 1e-6)]
        if not seen:
            return []
        edges = across(seen[0]), across(seen[-1] + 1)
        errors = [self._error(tick, first_draw + draw) for draw in range(4)]
        x0, x1 = (_column(aside / depth, error) for (aside, depth), error in zip(edges, errors, strict=False))
        y0, y1 = _row((SOLID_HEIGHT - NOSE_HEIGHT) / ahead, errors[2]), _row(-NOSE_HEIGHT / ahead, errors[3])
        area = (x1 - x0) * (y1 - y0) * len(seen) // (seen[-1] + 1 - seen[0])
        if x1 <= x0 or area < _SMALLEST_BLOB:
            return []
        return [(x0 + x1) // 2, (y0 + y1) // 2, area, x0, y0, x1, y1, rounded((x1 - x0) / (y1 - y0), 100)]

    def _error(self, tick: int, draw: int) -> float:
        return self._noise.normal(tick * _DRAWS_IN_A_TICK + draw)


def _column(slope: float, error: float) -> int:
    return floor(clamp(FRAME_WIDTH / 2 + FOCAL_LENGTH * slope + PIXEL_NOISE * error, 0, FRAME_WIDTH - 1) + 0.5)


def _row(slope: float, error: float) -> int:
    return floor(clamp(FRAME_HEIGHT / 2 - FOCAL_LENGTH * slope + PIXEL_NOISE * error, 0, FRAME_HEIGHT - 1) + 0.5)
