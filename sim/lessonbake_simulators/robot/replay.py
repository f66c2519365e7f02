"""The simulator's scene as an SVG of the mat from above, as it was when the program ended.

The drawing's unit is the cm, with y negated. `replay.css` colours it, and `replay.js` plays it from the `data-`
attributes, in which every time or angle is a step from the one before, because steps compress well.
"""

import heapq
import itertools
import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from lessonbake.messages.outputs import Column, Contents, Publish, Replay, Series

Scene = dict[str, Any]
Point = Sequence[float]

_LARGEST, _LARGEST_IF_STILL = (460, 400), (328, 260)  # px
_SMALLEST = 240, 110
_MARGIN = 22
_FONT_SIZE = 14
_MOST_PIXELS_PER_CM = 4
_LEAST_ROBOT_RADIUS = 8  # px
_STILL = 3  # cm; a robot that stays within this has hardly travelled
_MOST_PLACES, _MOST_TURNS, _MOST_CONTACTS = 500, 300, 20
_TURN_TOLERANCE, _LOOSEST_TURN_TOLERANCE = 3, 30  # degrees
_LONGEST_PLAY = 30  # seconds; replay.js plays a longer run faster, which hides a larger error, and gives no heading
_LONGEST_LABEL = 24
_COLOURS = {  # the LED's name for each, and the theme's nearest
    (255, 0, 0): ("red", "red"),
    (0, 255, 0): ("green", "green"),
    (0, 0, 255): ("blue", "blue"),
    (255, 255, 0): ("yellow", "amber"),
    (0, 255, 255): ("cyan", "teal"),
    (255, 0, 255): ("magenta", "pink"),
    (255, 255, 255): ("white", "ink"),
    (255, 165, 0): ("orange", "accent"),
    (128, 0, 128): ("purple", "purple"),
    (255, 192, 203): ("pink", "pink"),
    (0, 0, 0): ("dim", "muted"),
}
_THEME_COLOURS = dict(_COLOURS.values())
_BOTTOM_TO_TOP = ("zone", "line", "wall", "box", "post", "blob", "tag")


@dataclass(frozen=True)
class MatReplay(Replay):
    scene: Scene  # as `bugbot.host.scene` gives it

    def as_html(self, prefix: str, alt: str | None, publish: Publish) -> str:
        return as_html(self.scene, prefix, alt)

    def contents(self) -> Contents:
        return _contents(self.scene)


class _Map:
    """The part of the mat that is shown, and the labels on it. `pixel` is the size of one in cm."""

    def __init__(self, scene: Scene) -> None:
        discs = [(point[1:3], scene["radius"]) for point in scene["path"]]
        discs += [(point, thing["radius"]) for thing in scene["world"] for point in thing["points"]]
        discs += [(point, (layer["size"] or 0) / 2) for layer in scene["layers"] for point in layer["points"]]
        lows = [min(point[axis] - radius for point, radius in discs) for axis in (0, 1)]
        highs = [max(point[axis] + radius for point, radius in discs) for axis in (0, 1)]
        spans = highs[0] - lows[0], highs[1] - lows[1]
        room = _LARGEST_IF_STILL if _is_still(scene) and not scene["layers"] else _LARGEST
        self.pixel: float = max(1 / _MOST_PIXELS_PER_CM, *(spans[axis] / (room[axis] - 2 * _MARGIN) for axis in (0, 1)))
        self.size = [max(round(spans[axis] / self.pixel) + 2 * _MARGIN, _SMALLEST[axis]) for axis in (0, 1)]
        self.size[1] += _FONT_SIZE  # for the scale bar
        self.width, self.height = (side * self.pixel for side in self.size)
        self.left: float = (lows[0] + highs[0] - self.width) / 2
        self.top: float = (lows[1] + highs[1] + self.height - _FONT_SIZE * self.pixel) / 2
        self.labels: list[str] = []
        self.robot_radius: float = max(scene["radius"], _LEAST_ROBOT_RADIUS * self.pixel)
        # Where no label may go: the middle, half the width and half the height of each box.
        self._taken = [(x, y, self.robot_radius, self.robot_radius) for _, x, y, _ in scene["path"][-1:]]

    def cm(self, value: float) -> str:
        return _number(value, 1 if self.pixel < 2 else 0)

    def xy(self, point: Point) -> str:
        return f"{self.cm(point[0])} {self.cm(-point[1])}"

    def label(self, text: str, point: Point, pixels_down: float = 0, colour: str = "") -> None:
        """Centred on the point if there is room; else moved in from the edge, and clear of what is taken."""
        if not (text := _shortened(text)):
            return
        line = _FONT_SIZE * self.pixel
        half = len(text) * 0.3 * line
        x = min(max(point[0], self.left + half + line / 3), self.left + self.width - half - line / 3)
        y = point[1] - pixels_down * self.pixel
        rows = (y + side * step * line / 3 for step in range(24) for side in (-1, 1))
        inside = (row for row in rows if self.top - self.height + line < row < self.top - line / 2)
        y = next((row for row in inside if self._is_free(x, row, half)), y)
        self._taken.append((x, y, half, line / 2))
        self.labels.append(f'<text x="{self.cm(x)}" y="{self.cm(-y)}"{_tinted(colour)}>{escape(text)}</text>')

    def _is_free(self, x: float, y: float, half: float) -> bool:
        rise = _FONT_SIZE * self.pixel / 2
        return all(abs(x - at_x) > half + across or abs(y - at_y) > rise + up for at_x, at_y, across, up in self._taken)


def as_html(scene: Scene, prefix: str, alt: str | None = None) -> str:
    """`prefix` starts each id, and must be unique on the page."""
    path = scene["path"]
    if _is_still(scene) and not scene["world"] and not scene["layers"]:
        places = []
        drawing = f'class="dial" viewBox="-8 -8 16 16"><circle r="7"/>{_robot(scene, "")}'
    else:
        view = _Map(scene)
        places = _key_frames([point[:3] for point in path], view.pixel / 2, _MOST_PLACES)
        drawing = _mat(scene, view, places, prefix)
    readout = f"<span>{path[-1][0]:.1f} s · {_degrees(path[-1][3])}°</span>" if len(path) > 1 else ""
    partial = " data-beginning" * ("is_beginning" in scene)
    return (
        f'<div class="replay"{_timings(scene, places)}{partial}><svg role="img"'
        f' aria-label="{escape(alt or describe(scene))}" {drawing}</svg>{readout}</div>'
    )


def describe(scene: Scene) -> str:
    """A text alternative that says what the robot did, and what else is on the mat."""
    sentences = []
    if len(path := scene["path"]) == 1:
        sentences.append(f"The robot is at {_place(path[0][1:3])}, facing {_degrees(path[0][3])}°.")
    elif path:
        time, x, y, heading = path[-1]
        if not _is_still(scene):
            travelled = math.fsum(math.dist(a[1:3], b[1:3]) for a, b in itertools.pairwise(path))
            journey = f"from {_place(path[0][1:3])} to {_place((x, y))}"
            did = f"travels {travelled:.0f} cm {journey} in {_number(time, 1)} s"
        elif any(point[3] != heading for point in path) and all(point[1:3] == path[0][1:3] for point in path):
            did = f"turns on the spot for {_number(time, 1)} s"
        else:
            did = f"stays near {_place((x, y))} for {_number(time, 1)} s"
        sentences.append(f"The robot {did} and ends facing {_degrees(heading)}°.")
    if scene["collisions"]:
        sentences.append(f"It has {_counted(scene['collisions'], 'collision')}.")
    if scene["leds"] and any(colour := scene["leds"][-1][1]):
        sentences.append(f"Its LED ends {_nearest_colour(colour)[0]}.")
    kinds = [thing["kind"] for thing in scene["world"]]
    if kinds:
        sentences.append(f"On the mat: {', '.join(_counted(kinds.count(k), k) for k in dict.fromkeys(kinds))}.")
    if layers := scene["layers"]:
        drawn = (f"{_shortened(layer['name'])} ({_counted(len(layer['points']), 'point')})" for layer in layers)
        sentences.append(f"Drawn: {', '.join(drawn)}.")
    return " ".join(sentences)


def _contents(scene: Scene) -> Contents:
    def series(name: str, rows: Sequence[Point], *names: str) -> Series:
        return Series(
            "", name, tuple(Column(each, array("d", (row[at] for row in rows))) for at, each in enumerate(names))
        )

    things = [(*point, thing["radius"]) for thing in scene["world"] for point in thing["points"]]
    everything = [
        series("robot", scene["path"], "time", "x", "y", "heading"),
        series("LED", [(time, *colour) for time, colour in scene["leds"]], "time", "red", "green", "blue"),
        series("contacts", scene["contacts"], "time", "x", "y"),
        series("world", things, "x", "y", "radius"),
        *(series(layer["name"], layer["points"], "x", "y") for layer in scene["layers"]),
    ]
    words = {
        "world": tuple(f"{thing['kind']} {thing['label'] or ''}".strip() for thing in scene["world"]),
        "drawn": tuple(f"{_nearest_colour(layer['colour'])[0]} {layer['style']}" for layer in scene["layers"]),
    }
    shown = tuple(each for each in everything if each.columns[0].values)
    return Contents(shown, {place: texts for place, texts in words.items() if texts})


def _mat(scene: Scene, view: _Map, places: list[Point], prefix: str) -> str:
    things = sorted(scene["world"], key=lambda thing: _BOTTOM_TO_TOP.index(thing["kind"]))
    parts = [_grid(view)]
    if any(thing["kind"] in ("box", "post") for thing in things):
        gap = _number(6 * view.pixel, 1)
        parts.append(
            f'<pattern id="{prefix}-solid" width="{gap}" height="{gap}" patternUnits="userSpaceOnUse"'
            f' patternTransform="rotate(45)"><rect width="{_number(view.pixel, 2)}" height="{gap}"/></pattern>'
        )
    parts += [_thing(thing, view, prefix) for thing in things]
    parts += [_layer(layer, view) for layer in scene["layers"]]
    if places:
        parts.append(_circle(places[0][1:], 4 * view.pixel, view, 'class="start"'))
        parts.append(f'<polyline class="trail" points="{" ".join(view.xy(place[1:]) for place in places)}"/>')
    parts.append(f'<g class="labels">{"".join(view.labels)}</g>')
    if places:
        parts.append(_robot(scene, f"translate({view.xy(places[-1][1:])}) ", view.robot_radius / 5))
    parts += [_contact(contact, view) for contact in scene["contacts"][:_MOST_CONTACTS]]
    return (
        f'viewBox="{view.xy((view.left, view.top))} {view.cm(view.width)} {view.cm(view.height)}"'
        f' width="{view.size[0]}" height="{view.size[1]}" fill="none"'
        f' font-size="{_number(_FONT_SIZE * view.pixel, 1)}">{"".join(parts)}'
    )


def _grid(view: _Map) -> str:
    """Squares of a round size, and a bar that says what it is."""
    step = next(f * 10**power for power in itertools.count(1) for f in (1, 2, 5) if f * 10**power >= 20 * view.pixel)
    bottom = view.top - view.height
    columns = range(math.ceil(view.left / step) * step, math.ceil(view.left + view.width), step)
    rows = range(math.ceil(bottom / step) * step, math.ceil(view.top), step)
    lines = "".join(f"M{view.xy((x, view.top))}v{view.cm(view.height)}" for x in columns)
    lines += "".join(f"M{view.xy((view.left, y))}h{view.cm(view.width)}" for y in rows)
    x, y = next(x for x in columns if x > view.left + 8 * view.pixel), bottom + 12 * view.pixel
    tick = view.cm(3 * view.pixel)
    return (
        f'<path class="grid" d="{lines}"/><path class="scale" d="M{view.xy((x, y))}v{tick}h{step}v-{tick}"/>'
        f'<text x="{view.cm(x + step + 6 * view.pixel)}" y="{view.cm(-y)}">{step} cm</text>'
    )


def _thing(thing: dict[str, Any], view: _Map, prefix: str) -> str:
    kind, label, points = thing["kind"], thing["label"], thing["points"]
    xs, ys = zip(*points, strict=True)
    middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    look = f'class="{kind}"'
    if kind == "tag":
        side = 17 * view.pixel
        x, y = middle
        return (
            f'<g {look}><path d="M{view.xy((x - side / 2, y + side / 2))}h{view.cm(side)}v{view.cm(side)}'
            f'h-{view.cm(side)}z"/><text x="{view.cm(x)}" y="{view.cm(-y)}">{escape(label)}</text></g>'
        )
    colour = _THEME_COLOURS.get(label, "muted") if kind == "blob" else ""
    look += f' fill="url(#{prefix}-solid)"' if kind in ("box", "post") else _tinted(colour)
    if kind == "zone":
        view.label(label, (middle[0], min(ys) - thing["radius"]), -10, "green")
    elif kind == "box":
        view.label(label, (middle[0], max(ys)), -10)
    elif thing["radius"]:
        view.label(label, (middle[0], middle[1] + thing["radius"]), -10, colour)
    if thing["radius"]:
        return _circle(middle, thing["radius"], view, look)
    return f'<path {look} d="M{" ".join(map(view.xy, points))}{"z" * thing["closed"]}"/>'


def _layer(layer: dict[str, Any], view: _Map) -> str:
    points, style, colour = layer["points"], layer["style"], _nearest_colour(layer["colour"])[1]
    width = max(layer["size"] or {"line": 2, "dots": 5, "squares": 7}[style] * view.pixel, view.pixel)
    view.label(layer["name"], max(points, key=lambda point: point[1]), -9 - width / 2 / view.pixel, colour)
    if style == "line":
        kept = _key_frames([(0, *point) for point in points], view.pixel / 2, _MOST_PLACES, timed=False)
        marks = "M" + " ".join(view.xy(point[1:]) for point in kept) + "h0"
    else:
        cell = max(view.pixel, width / 4)  # marks that are closer than this look like one
        distinct = {(round(x / cell), round(y / cell)): (x, y) for x, y in points}
        marks = "".join(f"M{view.xy(distinct[key])}h0" for key in sorted(distinct))
    cap = ' stroke-linecap="square"' if style == "squares" else ' stroke-linecap="round"'
    return f'<path class="layer"{_tinted(colour)} stroke-width="{_number(width, 2)}"{cap} d="{marks}"/>'


def _robot(scene: Scene, translation: str, scale: float = 1) -> str:
    """Drawn with a radius of 5."""
    lit = _paint(scene["leds"][-1][1]) if scene["leds"] else "none"
    shape = '<circle r="5"/><path d="M0-5.6 2.7-1.4H-2.7z"/>'
    if scene["leds"]:
        shape += f'<circle class="led" cy="1.7" r="2" fill="{lit}"/>'
    if scale != 1:
        shape = f'<g transform="scale({scale:.3g})">{shape}</g>'
    return f'<g class="robot" transform="{translation}rotate({_degrees(scene["path"][-1][3])})">{shape}</g>'


def _contact(contact: Point, view: _Map) -> str:
    time, x, y = contact
    arm = 4 * view.pixel
    across = view.cm(2 * arm)
    cross = f"M{view.xy((x - arm, y + arm))}l{across} {across}m0-{across}l-{across} {across}"
    return f'<path class="contact" data-time="{_number(time, 2)}" d="{cross}"/>'


def _circle(middle: Point, radius: float, view: _Map, look: str) -> str:
    return f'<circle {look} cx="{view.cm(middle[0])}" cy="{view.cm(-middle[1])}" r="{_number(radius, 1)}"/>'


def _timings(scene: Scene, places: list[Point]) -> str:
    """When the robot is at each point of its trail, and the times and values of its heading and its LED."""
    if len(scene["path"]) < 2:
        return ""
    tolerance = min(_TURN_TOLERANCE * max(scene["path"][-1][0] / _LONGEST_PLAY, 1), _LOOSEST_TURN_TOLERANCE)
    turns = _key_frames([(time, heading, 0) for time, _, _, heading in scene["path"]], tolerance, _MOST_TURNS)
    lists = {
        "times": _steps((place[0] for place in places), 2),
        "turn-times": _steps((turn[0] for turn in turns), 2),
        "turns": _steps((turn[1] for turn in turns), 0),
        "led-times": _steps((time for time, _ in scene["leds"]), 2),
        "leds": " ".join(_paint(colour) for _, colour in scene["leds"]),
    }
    return "".join(f' data-{name}="{values}"' for name, values in lists.items() if values)


def _steps(values: Iterable[float], decimals: int) -> str:
    rounded = [0, *(round(value, decimals) for value in values)]  # first, so that errors do not add up
    return " ".join(_number(b - a, decimals) for a, b in itertools.pairwise(rounded))


def _key_frames(frames: list[Point], tolerance: float, most: int, timed: bool = True) -> list[Point]:
    """The fewest (time, a, b) frames that straight moves between them can stand for, by Douglas and Peucker.

    The worst error is mended first, so the result is still the best on offer when `most` cuts it short.
    """
    spans: list[tuple[float, int, int, int]] = []

    def consider(first: int, last: int) -> None:
        (began, x, y), (ended, to_x, to_y) = frames[first], frames[last]
        dx, dy = to_x - x, to_y - y
        worst, worst_index = tolerance * tolerance, 0
        for index in range(first + 1, last):
            time, at_x, at_y = frames[index]
            if timed:
                share = (time - began) / (ended - began)
            else:
                share = min(max(((at_x - x) * dx + (at_y - y) * dy) / (dx * dx + dy * dy or 1), 0), 1)
            off_x, off_y = at_x - x - share * dx, at_y - y - share * dy
            if (error := off_x * off_x + off_y * off_y) > worst:
                worst, worst_index = error, index
        if worst_index:
            heapq.heappush(spans, (-worst, first, worst_index, last))

    if len(frames) < 3:
        return frames
    kept = [0, len(frames) - 1]
    consider(*kept)
    while spans and len(kept) < most:
        _, first, index, last = heapq.heappop(spans)
        kept.append(index)
        consider(first, index)
        consider(index, last)
    return [frames[index] for index in sorted(kept)]


def _is_still(scene: Scene) -> bool:
    return all(math.dist(point[1:3], scene["path"][0][1:3]) <= _STILL for point in scene["path"])


def _nearest_colour(rgb: Point) -> tuple[str, str]:
    return _COLOURS[min(_COLOURS, key=lambda known: math.dist(known, rgb))]


def _paint(rgb: Sequence[int]) -> str:
    return f"#{bytes(rgb).hex()}" if any(rgb) else "none"


def _tinted(colour: str) -> str:
    return f' style="color:var(--{colour})"' if colour else ""


def _shortened(text: str) -> str:
    text = "".join(character if character.isprintable() else " " for character in text).strip()
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith('x') else 's'}"


def _place(point: Point) -> str:
    return f"({round(point[0])}, {round(point[1])})"


def _degrees(heading: float) -> int:
    return round(heading) % 360


def _number(value: float, decimals: int) -> str:
    return f"{round(value, decimals) + 0.0:.10g}"
