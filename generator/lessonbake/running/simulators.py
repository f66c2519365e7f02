"""The seam between lessonbake and a simulator.

An author's own simulator needs no registration: it calls `lessonbake.simulation`, which `own_simulation.py` serves.
One that draws its own replay and has its worlds checked before any run plugs in as a module in the namespace package
`lessonbake_simulators`, with an attribute `simulator`.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from lessonbake.messages.outputs import Output
from lessonbake.running import own_simulation

if TYPE_CHECKING:
    from lessonbake.problems import Problem

PLUG_INS = "lessonbake_simulators"


@dataclass(frozen=True)
class Unrecorded:
    """Stands for a record that this run has not made."""

    message: str  # for an author who quotes it
    advice: str
    feedback: str  # for a reader whose task is marked by it


class Simulation(Protocol):
    """One program's."""

    @property
    def records(self) -> Mapping[str, Callable[[], object]]:
        """What truly happened, as plain data or Unrecorded. Quotes see each as `PROGRAM.name`, markers as `name`."""

    def small_records(self) -> Collection[str]:
        """Those worth keeping in the cache before any quote asks for them."""

    def limit_for_marking(self) -> None:
        """A reader's code is about to run, and an endless loop should soon raise an error."""

    def new_outputs(self, with_replay: bool) -> list[Output]:
        """A chart or a replay, if the last block added to them."""

    def replays_so_far(self) -> list[Output]:
        """What to show if the block is stopped now; nothing if the last answer will do. It may be asked at any step."""


class Simulator(Protocol):
    name: str  # of what a seed chooses, as in "Another robot"
    package: str  # that programs import
    worlds: Collection[str]  # the names of its own

    def start(self, seed: int, world: str) -> Simulation:
        """`world` is one of `worlds`, or from `read_world`, or empty for its usual one."""

    def picture(self, seed: int, world: str, is_at_start: bool) -> Output | None:
        """Of that world, for a task to show before it has run. Unless `is_at_start`, a program has run in it."""

    def read_world(self, file: str, text: str, problems: "list[Problem]") -> str | None:
        """An author's YAML as a text for `start`; or None, with the reasons added to `problems`."""

    def advice_on(self, name: str) -> str:
        """For a program that uses this name without importing it, or that calls `sleep`; or nothing."""


@functools.cache
def installed() -> tuple[Simulator, ...]:
    found = pkgutil.iter_modules(importlib.import_module(PLUG_INS).__path__, f"{PLUG_INS}.")
    return tuple(importlib.import_module(module.name).simulator for module in found)


def advice_on(name: str) -> str:
    return " ".join(filter(None, (each.advice_on(name) for each in installed())))


def start_all(seed: int, world: str, folder: str) -> list[Simulation]:
    """For one run of a program in that folder."""
    plugged_in = [simulator.start(seed, _for_plug_ins(world)) for simulator in installed()]
    own = own_simulation.start(seed, world, folder)
    own.reserved.update(name for each in plugged_in for name in each.records)
    return [*plugged_in, own]


def pictures(seed: int, world: str, code: str, is_at_start: bool) -> list[Output]:
    """Of the worlds of the simulators that this code uses."""
    used = (each for each in installed() if each.package in code)
    return [picture for each in used if (picture := each.picture(seed, _for_plug_ins(world), is_at_start))]


def _for_plug_ins(world: str) -> str:
    return "" if world.startswith(own_simulation.OWN_WORLD) else world


def packages() -> list[str]:
    return [simulator.package for simulator in installed()]


def folders() -> list[str]:
    """Of all their code, and that of their plug-ins."""
    modules = map(importlib.import_module, [PLUG_INS, *packages()])
    return list(dict.fromkeys(folder for module in modules for folder in module.__path__))


def with_worlds() -> Simulator:
    """The one whose world a `world` setting names."""
    return next(simulator for simulator in installed() if simulator.worlds)
