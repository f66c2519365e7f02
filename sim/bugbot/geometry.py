"""Points and straight segments on the mat."""

from math import sqrt

from bugbot.maths import clamp, sin_cos

Position = tuple[float, float]
Place = tuple[float, float, float]  # x, y, heading
Segment = tuple[float, float, float, float]  # x and y of its start, then how far its end is from there

_PIECES_IN_A_CORNER = 8


def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


def segments(points: list[Position], closed: bool) -> list[Segment]:
    """Those that join the points in order, leaving out any of no length."""
    ends = points[1:] + points[:1] if closed else points[1:]
    joins = [(x, y, to_x - x, to_y - y) for (x, y), (to_x, to_y) in zip(points, ends, strict=False)]
    return [join for join in joins if length(join[2], join[3]) > 1e-9]


def nearest_on(segment: Segment, x: float, y: float) -> tuple[float, float, float]:
    """The share of the way along that is nearest to (x, y), and the step from there to (x, y)."""
    from_x, from_y, dx, dy = segment
    x, y = x - from_x, y - from_y
    share = clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0) if dx or dy else 0.0
    return share, x - share * dx, y - share * dy


def rectangle(width: float, depth: float, angle: float) -> list[Position]:
    """The corners of one that is centred on (0, 0) and turned clockwise."""
    sin, cos = sin_cos(angle)
    x, y = width / 2, depth / 2
    corners = (-x, -y), (-x, y), (x, y), (x, -y)
    return [(right * cos + ahead * sin, ahead * cos - right * sin) for right, ahead in corners]


def with_round_corners(points: list[Position], closed: bool, reach: float) -> list[Position]:
    """Each corner becomes a parabola that starts `reach` before it, or half way along a side that is too short."""
    if not reach:
        return points
    curve = []
    for index, (x, y) in enumerate(points):
        if not closed and index in (0, len(points) - 1):
            curve.append((x, y))
            continue
        in_x, in_y = _step_towards(points[index - 1], x, y, reach)
        out_x, out_y = _step_towards(points[(index + 1) % len(points)], x, y, reach)
        for piece in range(_PIECES_IN_A_CORNER + 1):
            done = piece / _PIECES_IN_A_CORNER
            before, after = (1.0 - done) * (1.0 - done), done * done
            curve.append((x + before * in_x + after * out_x, y + before * in_y + after * out_y))
    return curve


def _step_towards(target: Position, x: float, y: float, reach: float) -> Position:
    dx, dy = target[0] - x, target[1] - y
    share = reach / max(length(dx, dy), 2 * reach)
    return dx * share, dy * share
