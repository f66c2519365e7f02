"""A simulation as plain data to draw, to the nearest millimetre and tenth of a degree."""

from bugbot.constants import ROBOT_RADIUS
from bugbot.geometry import Position
from bugbot.maths import rounded
from bugbot.simulation import Simulation
from bugbot.trail import Point
from bugbot.truth import whole_path
from bugbot.world import Thing

# Of a run that was cut short, no more is drawn than this. An endless loop would leave the world a speck, or a scribble.
_LONGEST_BEGINNING = 120.0  # seconds
_FURTHEST_OUTSIDE = 100.0  # cm beyond the start, the world's things and what was drawn


def scene_of(run: Simulation, is_cut_short: bool = False) -> dict[str, object] | None:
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
    scene = empty_scene(run)
    if is_cut_short or run.is_out_of_time:
        places = [*(point for thing in run.world.things for point in _outline(thing)), (0.0, 0.0)]
        places += [point for points, *_ in run.layers.values() for point in points]
        if (count := _points_in_beginning(path, places)) < len(path):
            path, scene["is_beginning"] = path[:count], True
    scene.update(path=path, layers=layers)
    if robot:
        end = path[-1][0] if "is_beginning" in scene else float("inf")
        record = robot.body.contact.record
        contacts = [(time, rounded(x, 10), rounded(y, 10)) for time, x, y in record if time <= end]
        collisions = robot.body.contact.collisions if len(contacts) == len(record) else len(contacts)
        leds = [change for change in robot.lamp.changes if change[0] <= end]
        scene.update(leds=leds, contacts=contacts, collisions=collisions)
    return scene


def empty_scene(run: Simulation) -> dict[str, object]:
    """Its world, with no robot."""
    world = [_drawn(thing) for thing in run.world.things]
    return {
        "world": world,
        "radius": ROBOT_RADIUS,
        "path": [],
        "layers": [],
        "leds": [],
        "contacts": [],
        "collisions": 0,
    }


def _points_in_beginning(path: list[Point], places: list[Position]) -> int:
    xs, ys = zip(*places, strict=True)
    left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
    for count, (time, x, y, _) in enumerate(path):
        is_far = max(left - x, x - right, bottom - y, y - top) > _FURTHEST_OUTSIDE
        if count > 1 and (is_far or time - path[0][0] > _LONGEST_BEGINNING):
            return count
    return len(path)


def _outline(thing: Thing) -> list[Position]:
    return thing.points or [(thing.x, thing.y)]


def _drawn(thing: Thing) -> dict[str, object]:
    return {
        "kind": thing.kind,
        "label": str(thing.id) if thing.kind == "tag" else thing.colour or thing.name,
        "points": _rounded(_outline(thing)),
        "closed": thing.closed,
        "radius": rounded(thing.radius, 10),
    }


def _rounded(points: list[Position]) -> list[Position]:
    return [(rounded(x, 10), rounded(y, 10)) for x, y in points]
