"""A simulation as plain data to draw, to the nearest millimetre and tenth of a degree."""

from bugbot.constants import ROBOT_RADIUS
from bugbot.geometry import Position
from bugbot.maths import rounded
from bugbot.simulation import Simulation
from bugbot.truth import whole_path
from bugbot.world import Thing


def scene_of(run: Simulation) -> dict[str, object] | None:
    robot = run.robot
    exact_path = whole_path(run, robot) if robot else []
    path = [(time, rounded(x, 10), rounded(y, 10), rounded(heading, 10)) for time, x, y, heading in exact_path]
    layers = [
        {"name": name, "points": _rounded(points), "colour": colour, "style": style, "size": size}
        for name, (points, colour, style, size) in run.layers.items()
        if points
    ]
    if not layers and all(point[1:] == path[0][1:] for point in path):
        return None
    contacts = robot.body.contact.record if robot else []
    return {
        "world": [_drawn(thing) for thing in run.world.things],
        "radius": ROBOT_RADIUS,
        "path": path,
        "layers": layers,
        "leds": list(robot.lamp.changes) if robot else [],
        "contacts": [(time, rounded(x, 10), rounded(y, 10)) for time, x, y in contacts],
        "collisions": robot.body.contact.collisions if robot else 0,
    }


def _drawn(thing: Thing) -> dict[str, object]:
    return {
        "kind": thing.kind,
        "label": str(thing.id) if thing.kind == "tag" else thing.colour or thing.name,
        "points": _rounded(thing.points or [(thing.x, thing.y)]),
        "closed": thing.closed,
        "radius": rounded(thing.radius, 10),
    }


def _rounded(points: list[Position]) -> list[Position]:
    return [(rounded(x, 10), rounded(y, 10)) for x, y in points]
