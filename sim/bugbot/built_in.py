"""The worlds that need no file, in the form that `world.py` describes."""

TYPE_CHECKING = False  # importing typing would take longer than importing the whole simulator
if TYPE_CHECKING:
    from typing import Any


def _between(low: float, high: float) -> dict[str, list[float]]:
    return {"between": [low, high]}


BUILT_IN: "dict[str, dict[str, Any]]" = {
    "mat": {},
    "arena": {
        "things": [
            {"kind": "wall", "name": "edge", "points": [[-80, -25], [-80, 105], [80, 105], [80, -25]], "closed": True},
            {"kind": "box", "name": "crate", "at": [_between(-5, 5), _between(50, 60)], "size": [30, 16]},
            {"kind": "post", "name": "pillar", "at": [_between(-50, -40), _between(30, 40)], "radius": 7},
            {"kind": "blob", "name": "red", "colour": "red", "at": [_between(35, 45), _between(30, 45)]},
            {"kind": "blob", "name": "green", "colour": "green", "at": [_between(-65, -55), _between(70, 85)]},
            {"kind": "blob", "name": "blue", "colour": "blue", "at": [_between(50, 65), _between(-10, 5)]},
            {"kind": "tag", "name": "tag1", "id": 1, "from": "crate", "at": [0, -8]},
            {"kind": "tag", "name": "tag2", "id": 2, "at": [80, 60]},
            {"kind": "tag", "name": "tag3", "id": 3, "at": [-80, 10]},
            {"kind": "zone", "name": "home", "size": [30, 30]},
            {"kind": "zone", "name": "goal", "at": [55, 85], "size": [30, 26]},
        ]
    },
    "track": {
        "things": [
            {
                "kind": "line",
                "name": "line",
                "points": [
                    [0, -45],
                    [0, _between(70, 85)],
                    [_between(60, 70), _between(80, 90)],
                    [_between(75, 85), _between(25, 35)],
                    [_between(135, 150), _between(15, 25)],
                    [_between(130, 145), -45],
                ],
                "closed": True,
                "rounding": 35,
            }
        ]
    },
    # The range is from the robot's middle, so its nose starts 40 to 80 cm from the wall.
    "wall": {"things": [{"kind": "wall", "name": "wall", "at": [0, _between(45, 85)], "points": [[-60, 0], [60, 0]]}]},
}
