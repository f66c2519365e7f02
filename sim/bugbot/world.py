"""A world as it is on one seed.

A description is JSON's kind of data: `noise`, `start` (with `at` and `heading`) and a list of `things`, each with a
`kind`. In place of any number, `{"between": [low, high]}` leaves the choice to the seed.
"""

from math import floor

from bugbot.built_in import BUILT_IN
from bugbot.geometry import Place, Position, rectangle, segments, with_round_corners
from bugbot.noise import Noise
from bugbot.solids import Solids

TYPE_CHECKING = False  # importing typing would take longer than importing the whole simulator
if TYPE_CHECKING:
    from typing import Any

Description = dict[str, "Any"]

KINDS = ("wall", "box", "post", "blob", "tag", "zone", "line")
SOLID_KINDS = ("wall", "box", "post", "blob")
BLOB_COLOURS = ("red", "green", "blue", "yellow")
DEFAULT_RADIUS = 4.0


def described_by(world: str) -> Description:
    """From a built-in world's name, or from JSON."""
    if world in BUILT_IN:
        return BUILT_IN[world]
    if not world.lstrip().startswith("{"):
        raise ValueError(f"There is no world called {world!r}. The worlds are: {', '.join(BUILT_IN)}.")
    from json import loads

    try:
        description: Description = loads(world)
        World(0, description)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"This JSON does not describe a world: {error!r}") from None
    return description


class Thing:
    """`points` is its outline on the mat. One with no points is a disc, or for a tag, a spot."""

    def __init__(self, settings: Description, origin: Position) -> None:
        self.kind: str = settings["kind"]
        if self.kind not in KINDS:
            raise ValueError(f"no kind of thing is called {self.kind}")
        self.name: str = settings.get("name", "")
        x, y = settings.get("at", (0.0, 0.0))
        self.x: float = origin[0] + x
        self.y: float = origin[1] + y
        self.colour: str = settings["colour"] if self.kind == "blob" else ""
        self.id: int = settings["id"] if self.kind == "tag" else 0
        self.size: list[float] = settings.get("size", [])
        self.angle: float = settings.get("angle", 0.0)
        self.closed: bool = settings.get("closed", bool(self.size))
        if self.size:
            outline = rectangle(self.size[0], self.size[1], self.angle)
        elif self.kind in ("wall", "line"):
            outline = with_round_corners(settings["points"], self.closed, settings.get("rounding", 0.0))
        else:
            outline = []
        self.points = [(self.x + x, self.y + y) for x, y in outline]
        self.segments = segments(self.points, self.closed)
        self.radius: float = 0.0 if outline or self.kind == "tag" else settings.get("radius", DEFAULT_RADIUS)


class World:
    def __init__(self, seed: int, description: Description) -> None:
        self.seed = seed
        self.noise: float = self._chosen(description.get("noise", 1), "noise")
        start = self._chosen(description.get("start", {}), "start")
        x, y = start.get("at", (0.0, 0.0))
        self.start: Place = x, y, start.get("heading", 0.0)
        chosen = [
            self._chosen(settings, f"thing {settings.get('name', index)}")
            for index, settings in enumerate(description.get("things", []))
        ]
        origins = {settings["name"]: settings.get("at", (0.0, 0.0)) for settings in chosen if "name" in settings}
        self.things = [Thing(each, origins[each["from"]] if "from" in each else (0.0, 0.0)) for each in chosen]
        self.line = next((line for line in self.all("line") if line.segments), None)
        self.solids = Solids()
        for index, thing in enumerate(self.things):
            if thing.kind in SOLID_KINDS:
                for segment in thing.segments if thing.points else [(thing.x, thing.y, 0.0, 0.0)]:
                    self.solids.add(index, segment, thing.radius)

    def all(self, kind: str) -> list[Thing]:
        return [thing for thing in self.things if thing.kind == kind]

    def _chosen(self, value: "Any", path: str) -> "Any":
        """With every range settled. Each has its own stream, so adding a thing does not move any that has a name."""
        is_whole = path.endswith("/id")
        if isinstance(value, dict) and "between" in value:
            low, high = value["between"]
            share = Noise(self.seed, f"world/{path}").uniform()
            return floor(low + (high + 1 - low) * share) if is_whole else low + (high - low) * share
        if isinstance(value, dict):
            return {key: self._chosen(item, f"{path}/{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [self._chosen(item, f"{path}/{index}") for index, item in enumerate(value)]
        if isinstance(value, str | bool):
            return value
        return int(value) if is_whole else float(value)
