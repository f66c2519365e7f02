"""An author's world, from YAML to the JSON that the simulator starts from."""

import itertools
import json
import keyword
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import yaml

from bugbot.built_in import BUILT_IN
from bugbot.constants import ROBOT_RADIUS
from bugbot.geometry import Position, nearest_on, rectangle
from bugbot.world import BLOB_COLOURS, DEFAULT_RADIUS, SOLID_KINDS, Description
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.values import flag, one_of
from lessonbake.read.yaml_reader import Shape, YamlReader, located, scalar
from lessonbake.words.spelling import did_you_mean, listed

MAX_THINGS = 200
MAX_POINTS = 100  # in one wall or line
MAX_POINTS_IN_ALL = 1_000
MAX_CM = 1_000

Number = float | dict[str, list[float]]

_DECIMAL = r"[-+]?(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)"
_NUMBER_OR_RANGE = re.compile(rf"({_DECIMAL})(?:\s+to\s+({_DECIMAL}))?")


class _Entry(NamedTuple):
    settings: Description
    line: int


def read_world(file: str, text: str, problems: list[Problem]) -> str | None:
    """Canonical JSON, which depends only on what the world is; or None, with the reasons added to `problems`."""
    found: list[Problem] = []
    settings = YamlReader(file, found).read(text, _WORLD) or {}
    if found and not settings:
        own = "If this world is not for the robot, but for a simulator of your own, start it `simulator: NAME`."
        found[0] = replace(found[0], advice=f"{found[0].advice} {own}")
    start: _Entry = settings.get("start", _Entry({}, 1))
    things = _things(settings)
    for check in (_size_problems, _name_problems, _start_problems):
        if not found:  # each relies on those before it
            found += [error.at(file, line) for line, error in check(things, start)]
    problems += found
    if found:
        return None
    world = {"noise": settings.get("noise", 1), "start": start.settings, "things": [thing.settings for thing in things]}
    return json.dumps(world, sort_keys=True, separators=(",", ":"))


def _things(settings: dict[str, Any]) -> list[_Entry]:
    """Those of the world that it extends, then its own. One of its own replaces a built-in one of the same name."""
    own = [entry for key in _LISTS for entry in settings.get(key, ())]
    if "line" in settings:
        own.append(_Entry({**settings["line"].settings, "name": "line"}, settings["line"].line))
    base, line = settings.get("extends", ("mat", 1))
    names = {entry.settings.get("name") for entry in own}
    return [_Entry(thing, line) for thing in BUILT_IN[base].get("things", []) if thing["name"] not in names] + own


# One setting at a time


def _number(low: float, high: float, whole: bool = False) -> Shape:
    def convert(text: str) -> Number:
        match = _NUMBER_OR_RANGE.fullmatch(text)
        if not match:
            advice = "Write a number with no unit, or a range for the seed to choose from, as in `40 to 80`."
            raise ProblemError(f"is `{text}`, which is not a number", advice)
        first, last = float(match[1]), float(match[2] or match[1])
        if first > last:
            raise ProblemError(f"is `{text}`, which runs backwards", f"Write `{match[2]} to {match[1]}`.")
        if first < low or last > high or (whole and (first % 1 or last % 1)):
            kind = "a whole number" if whole else "a number"
            raise ProblemError(f"cannot be `{text}`", f"Write {kind} from {low:g} to {high:g}.")
        ends = [int(end) if end.is_integer() else end for end in (first, last)]
        return ends[0] if first == last else {"between": ends}

    return scalar(convert)


def _pair(number: Shape, example: str) -> Shape:
    def read(reader: YamlReader, node: yaml.Node) -> list[Number]:
        if not isinstance(node, yaml.SequenceNode) or len(node.value) != 2:
            raise ProblemError("must be two numbers in brackets", f"Write {example}, in cm.")
        return [reader.value("this value", item, number) for item in node.value]

    return read


def _points(reader: YamlReader, node: yaml.Node) -> list[list[Number]]:
    is_list = isinstance(node, yaml.SequenceNode) and not all(isinstance(item, yaml.ScalarNode) for item in node.value)
    if not is_list or not 2 <= len(node.value) <= MAX_POINTS:
        raise ProblemError(
            f"must be a list of 2 to {MAX_POINTS} points", "Write them as in `[[0, 0], [0, 50], [30, 50]]`."
        )
    points = [reader.value("this point", item, _POSITION) for item in node.value]
    is_fixed = points[0] is not None and all(isinstance(number, int | float) for number in points[0])
    if is_fixed and all(point == points[0] for point in points):
        raise ProblemError("are all in one place", "Give it two different ends.")
    return points


def _name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w{0,29}", text) or not text.isidentifier() or keyword.iskeyword(text):
        advice = "A marker reads it as `robot.world.NAME`, so write a Python name of up to 30 characters: `far_wall`."
        raise ProblemError(f"cannot be `{text}`", advice)
    return text


def _extends(reader: YamlReader, node: yaml.Node) -> tuple[str, int]:
    text, line = located(reader, node)
    return one_of(*BUILT_IN)(text), line


def _start(reader: YamlReader, node: yaml.Node) -> _Entry:
    return _Entry(reader.fields(node, {"at": _POSITION, "heading": _ANGLE}), reader.line(node))


def _thing(kind: str, needs: tuple[str, ...], *others: str) -> Shape:
    shapes = {name: _SETTINGS[name] for name in (*needs, "at", "from", *others)}

    def read(reader: YamlReader, node: yaml.Node) -> _Entry:
        before = len(reader.problems)
        settings = reader.fields(node, shapes)
        if len(reader.problems) == before:  # or a misspelt setting would be reported twice
            for name in needs:
                if name not in settings:
                    raise ProblemError(f"has no `{name}`", f"Add one, as in `{name}: {_EXAMPLES[name]}`.")
            if kind == "zone" and ("size" in settings) == ("radius" in settings):
                raise ProblemError(
                    "needs either `size` or `radius`", "Write `size: [30, 20]`, or `radius: 15` for a circle."
                )
        return _Entry({"kind": kind, **settings}, reader.line(node))

    return read


def _list_of(kind: str, needs: tuple[str, ...], *others: str) -> Shape:
    shape = _thing(kind, needs, "name", *others)

    def read(reader: YamlReader, node: yaml.Node) -> list[_Entry]:
        nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
        return [entry for item in nodes if (entry := reader.value(f"this {kind}", item, shape))]

    return read


_POSITION = _pair(_number(-MAX_CM, MAX_CM), "`[x, y]`")
_ANGLE = _number(-360, 360)
_SETTINGS: dict[str, Shape] = {
    "name": scalar(_name),
    "from": scalar(),
    "at": _POSITION,
    "points": _points,
    "closed": scalar(flag),
    "rounding": _number(0, MAX_CM),
    "size": _pair(_number(1, 2 * MAX_CM), "`[width, depth]`"),
    "angle": _ANGLE,
    "radius": _number(1, MAX_CM),
    "colour": scalar(one_of(*BLOB_COLOURS)),
    "id": _number(0, 99, whole=True),
}
_EXAMPLES = {
    "name": "goal",
    "at": "[0, 50]",
    "points": "[[0, 0], [0, 50]]",
    "size": "[30, 20]",
    "colour": "red",
    "id": 1,
}
_LISTS = {
    "walls": _list_of("wall", ("points",), "closed"),
    "boxes": _list_of("box", ("at", "size"), "angle"),
    "posts": _list_of("post", ("at",), "radius"),
    "blobs": _list_of("blob", ("at", "colour"), "radius"),
    "tags": _list_of("tag", ("id", "at")),
    "zones": _list_of("zone", ("name",), "size", "angle", "radius"),
}
_WORLD: dict[str, Shape] = {
    "extends": _extends,
    "noise": _number(0, 1),
    "start": _start,
    "line": _thing("line", ("points",), "closed", "rounding"),
    **_LISTS,
}


# The world as a whole


def _size_problems(things: list[_Entry], start: _Entry) -> Iterator[tuple[int, ProblemError]]:
    points = itertools.accumulate(len(thing.settings.get("points", ())) for thing in things)
    for count, (thing, points_so_far) in enumerate(zip(things, points, strict=True), 1):
        if count > MAX_THINGS or points_so_far > MAX_POINTS_IN_ALL:
            message = f"a world holds up to {MAX_THINGS} things and {MAX_POINTS_IN_ALL:,} points, and no more"
            yield thing.line, ProblemError(message, "Make the world simpler: the simulator slows with each.")
            return


def _name_problems(things: list[_Entry], start: _Entry) -> Iterator[tuple[int, ProblemError]]:
    named: dict[str, _Entry] = {}
    for thing in sorted(things, key=lambda thing: thing.line):
        name = thing.settings.get("name")
        if name in named:
            yield (
                thing.line,
                ProblemError(f"`{name}` already names the thing on line {named[name].line}", "Rename one.", name),
            )
        elif name:
            named[name] = thing
    for settings, line in things:
        origin = settings.get("from")
        if origin is not None and origin not in named:
            otherwise = f"The names are {listed(named)}." if named else "Give that thing a `name`."
            yield line, ProblemError(f"nothing is called `{origin}`", did_you_mean(origin, named, otherwise), origin)
        elif origin is not None and "from" in named[origin].settings:
            advice = "Measure from a thing that has no `from` of its own."
            yield line, ProblemError(f"`{origin}` is itself measured from something", advice, origin)


def _start_problems(things: list[_Entry], start: _Entry) -> Iterator[tuple[int, ProblemError]]:
    places = {settings["name"]: settings.get("at", [0, 0]) for settings, _ in things if "name" in settings}
    for settings, line in things:
        if settings["kind"] in SOLID_KINDS:
            origin = places[settings["from"]] if "from" in settings else [0, 0]
            shifts = _extremes([settings.get("at", [0, 0]), origin], minus=start.settings.get("at", [0, 0]))
            if _can_cover_the_start(settings, shifts):
                what = f"`{settings['name']}`" if "name" in settings else f"this {settings['kind']}"
                varies = len(shifts) > 1 or '"between":' in json.dumps(settings)
                message = f"the robot {'can start' if varies else 'starts'} inside {what}"
                advice = (
                    f"The robot's radius is {ROBOT_RADIUS:g} cm. Keep the thing that far from `start`, "
                    "which is [0, 0] unless you set it, on every seed."
                )
                yield line, ProblemError(message, advice)


def _can_cover_the_start(thing: Description, shifts: list[Position]) -> bool:
    """Over all seeds, a convex piece sweeps the convex hull of its extreme places. So no seed need be tried."""
    reach = ROBOT_RADIUS
    if thing["kind"] == "wall":
        corners = [_extremes([point]) for point in thing["points"]]
        pieces = [a + b for a, b in itertools.pairwise(corners + corners[:1] if thing.get("closed") else corners)]
    elif thing["kind"] == "box":
        width, depth = (_ends(side)[1] for side in thing["size"])
        if not _hull_is_within(reach + math.hypot(width, depth) / 2, shifts):
            return False
        low, high = _ends(thing.get("angle", 0))
        steps = math.ceil(min(high - low, 180))  # half a turn brings a box back to itself
        pieces = [rectangle(width, depth, min(low + step, high)) for step in range(steps + 1)]
    else:
        pieces = [[(0.0, 0.0)]]
        reach += _ends(thing.get("radius", DEFAULT_RADIUS))[1]
    return any(_hull_is_within(reach, [(x + dx, y + dy) for x, y in piece for dx, dy in shifts]) for piece in pieces)


def _ends(number: Number) -> list[float]:
    return number["between"] if isinstance(number, dict) else [number, number]


def _extremes(plus: list[list[Number]], minus: list[Number] | None = None) -> list[Position]:
    """The corners of the rectangle in which a sum of positions can lie."""

    def span(axis: int) -> set[float]:
        taken = _ends(minus[axis] if minus else 0)
        return {sum(_ends(position[axis])[end] for position in plus) - taken[1 - end] for end in (0, 1)}

    return list(itertools.product(span(0), span(1)))


def _hull_is_within(reach: float, points: list[Position]) -> bool:
    """Whether any of the points' convex hull is nearer to (0, 0) than `reach`."""
    if any(min(axis) >= reach or max(axis) <= -reach for axis in zip(*points, strict=True)):
        return False
    bearings = sorted(math.atan2(y, x) for x, y in points)
    if max(b - a for a, b in itertools.pairwise([*bearings, bearings[0] + math.tau])) < math.pi:
        return True  # they surround it
    chords = ((a[0], a[1], b[0] - a[0], b[1] - a[1]) for a, b in itertools.combinations_with_replacement(points, 2))
    return any(math.hypot(*nearest_on(chord, 0, 0)[1:]) < reach - 1e-9 for chord in chords)
