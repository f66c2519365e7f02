"""What truly happened in a simulation, for whoever marks it."""

from bugbot.constants import LONGEST_RANGE
from bugbot.maths import compass, rounded, sin_cos
from bugbot.robot import Robot
from bugbot.simulation import Simulation
from bugbot.trail import Point
from bugbot.world import Thing


def truth_of(run: Simulation, robot: Robot) -> dict[str, object]:
    from types import SimpleNamespace

    body = robot.body
    x, y, heading = body.pose.at(run.into_tick)
    nose_x, nose_y, _ = robot.nose(run.into_tick)
    inside, visited = robot.visits.at(x, y)
    named = {thing.name: SimpleNamespace(**_facts(thing)) for thing in run.world.things if thing.name}
    facts: dict[str, object] = {
        "x": x,
        "y": y,
        "heading": compass(heading),
        "time": run.time,
        "travelled": body.travelled + body.speed * run.into_tick,
        "path": [(*point[:3], compass(point[3])) for point in whole_path(run, robot)],
        "led": robot.lamp.colour,
        "speed": body.speed,
        "stopped": body.motors.are_off,
        "power": body.motors.power,
        "last_look": robot.drove_on_range_at,
        "collisions": body.contact.collisions,
        "ahead": run.world.solids.ray(nose_x, nose_y, *sin_cos(heading), float(LONGEST_RANGE)),
        "zones": visited,
        "zone": inside,
        "world": SimpleNamespace(**named),
    }
    if run.world.line:
        covered, furthest = robot.progress.at(x, y)
        facts.update(progress=covered, laps=rounded(covered / robot.progress.length, 1_000), off_line=furthest)
    return facts


def whole_path(run: Simulation, robot: Robot) -> list[Point]:
    earlier = [point for point in robot.trail.points if point[0] < run.time]
    return [*earlier, (run.time, *robot.body.pose.at(run.into_tick))]


def _facts(thing: Thing) -> dict[str, object]:
    facts: dict[str, object] = {"x": thing.x, "y": thing.y}
    if thing.points:
        facts["points"] = list(thing.points)
    if thing.size:
        facts.update(size=tuple(thing.size), angle=thing.angle)
    if thing.radius:
        facts["radius"] = thing.radius
    if thing.kind == "blob":
        facts["colour"] = thing.colour
    if thing.kind == "tag":
        facts["id"] = thing.id
    return facts
