"""What a run gives an author's own simulator, and keeps for it. `lessonbake.simulation` is the author's side."""

import json
import pickle
import posixpath
from collections.abc import Callable
from typing import Any

from lessonbake.messages.outputs import Output
from lessonbake.messages.results import Call

OWN_WORLD = "own:"  # starts the text of a world for such a simulator, and a Setting follows as JSON
Setting = dict[str, Any]  # its `line`, and its `text`, `items` or `fields`. A whole world has its `file` too.


class WorldError(ValueError):
    """A setting of the world is wrong, as in `WorldError("people", "must be at least 2")`."""

    def __init__(self, setting: str, fault: str, advice: str = "", line: int | None = None) -> None:
        super().__init__(setting, fault, advice, line)
        self.setting, self.fault, self.advice, self.line = setting, fault, advice, line

    def __str__(self) -> str:
        return f"`{self.setting}` {self.fault}"

    def place(self) -> Call | None:
        """None if the world's file does not have that setting."""
        world = current.own_world()
        if not world or not (line := self.line or world["fields"].get(self.setting, {}).get("line")):
            return None
        return Call(posixpath.relpath("/" + world["file"], "/" + current.folder), line, "", "")


class OwnSimulation:
    def __init__(self, seed: int = 0, world: str = "", folder: str = "") -> None:
        self.seed, self.world, self.folder = seed, world, folder
        self.records: dict[str, Callable[[], object]] = {}
        self.reserved = {"printed", "program", "solution"}  # names that no record of its own can have
        self.shows_replay = True
        self.was_seed_asked = False

    def own_world(self) -> Setting | None:
        return json.loads(self.world.removeprefix(OWN_WORLD)) if self.world.startswith(OWN_WORLD) else None

    def keep(self, name: str, packed: bytes) -> None:
        self.records[name] = lambda: pickle.loads(packed)

    def small_records(self) -> list[str]:
        return []

    def limit_for_marking(self) -> None:
        """The task's time limit is all that it has."""

    def new_outputs(self, with_replay: bool) -> list[Output]:
        """It shows each as it is made."""
        return []

    def replays_so_far(self) -> list[Output]:
        return []


current = OwnSimulation()


def start(seed: int, world: str = "", folder: str = "") -> OwnSimulation:
    global current
    current = OwnSimulation(seed, world, folder)
    return current
