"""Plugs the robot, `bugbot`, into lessonbake: its worlds, its chart, its replay, and what it truly did."""

from collections.abc import Callable, Collection, Mapping
from types import SimpleNamespace
from typing import TYPE_CHECKING

import bugbot
from bugbot import host
from lessonbake.messages.outputs import Chart, Output
from lessonbake.running.simulators import Simulator, Unrecorded
from lessonbake_simulators.robot.replay import MatReplay, Scene

if TYPE_CHECKING:
    from lessonbake.problems import Problem

_SECONDS_FOR_A_TASK = 600  # so that an endless loop of driving gets its feedback at once
_MOST_POINTS_KEPT = 4_000
_NO_ROBOT = Unrecorded(
    "that program has no robot",
    "It never calls `connect()`.",
    "Your program has no robot yet. Start it with `from bugbot import *` and `connect()`.",
)


class _Robot:
    name, package = "robot", "bugbot"
    worlds: Collection[str] = host.WORLDS

    def start(self, seed: int, world: str) -> "_Drive":
        host.start(seed, world or host.WORLDS[0])
        return _Drive()

    def picture(self, seed: int, world: str, is_at_start: bool) -> Output | None:
        scene = host.world_scene(seed, world or host.WORLDS[0])
        return MatReplay({**scene, "path": [(0.0, 0.0, 0.0, 0.0)] * is_at_start}) if scene["world"] else None

    def read_world(self, file: str, text: str, problems: "list[Problem]") -> str | None:
        from lessonbake_simulators.robot.worlds import read_world  # which most sites, and all browsers, need not load

        return read_world(file, text, problems)

    def advice_on(self, name: str) -> str:
        if name == "sleep" and host.truth():
            return "The robot has its own clock, which `time.sleep` does not move. Use `wait` instead, as in `wait(1)`."
        return "If you mean the robot's, start with `from bugbot import *`." * (name in bugbot.__all__)


class _Drive:
    def __init__(self) -> None:
        self._points_charted = 0
        self._scene: Scene | None = None
        self._has_beginning = False  # which later scenes would only draw more coarsely
        self.records: Mapping[str, Callable[[], object]] = {
            "plots": lambda: {name: [value for _, value in points] for name, points in host.plots().items()},
            "robot": lambda: SimpleNamespace(**truth) if (truth := host.truth()) else _NO_ROBOT,
        }

    def small_records(self) -> list[str]:
        return ["plots"] if 0 < self._points_charted < _MOST_POINTS_KEPT else []

    def limit_for_marking(self) -> None:
        host.allow(_SECONDS_FOR_A_TASK)

    def new_outputs(self, with_replay: bool) -> list[Output]:
        outputs: list[Output] = []
        lines, scene = host.plots(), host.scene() if with_replay else self._scene
        if (points := sum(map(len, lines.values()))) > self._points_charted:
            outputs.append(Chart(lines, across="time", unit=("s", "seconds")))
        if scene and scene != self._scene:
            outputs.append(MatReplay(scene))
        self._points_charted, self._scene = points, scene
        return outputs

    def replays_so_far(self) -> list[Output]:
        scene = None if self._has_beginning else host.scene(is_cut_short=True)
        if not scene or scene == self._scene:
            return []
        self._has_beginning = "is_beginning" in scene
        return [MatReplay(scene)]


simulator: Simulator = _Robot()
