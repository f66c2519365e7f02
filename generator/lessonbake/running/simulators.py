"""The seam between lessonbake and a simulator.

A simulator plugs in as a module in the namespace package `lessonbake_simulators`, with an attribute `simulator`.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from lessonbake.messages.outputs import Output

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

    records: Mapping[str, Callable[[], object]]
    """What truly happened, as plain data or Unrecorded. Quotes see each as `PROGRAM.name`, and markers as `name`."""

    def small_records(self) -> Collection[str]:
        """Those worth keeping in the cache before any quote asks for them."""

    def limit_for_marking(self) -> None:
        """A reader's code is about to run, and an endless loop should soon raise an error."""

    def new_outputs(self, with_replay: bool) -> list[Output]:
        """A chart or a replay, if the last block added to them."""


class Simulator(Protocol):
    name: str  # of what a seed chooses, as in "Another robot"
    package: str  # that programs import
    worlds: Collection[str]  # the names of its own

    def start(self, seed: int, world: str) -> Simulation:
        """`world` is one of `worlds`, or from `read_world`, or empty for its usual one."""

    def read_world(self, file: str, text: str, problems: "list[Problem]") -> str | None:
        """An author's YAML as a text for `start`; or None, with the reasons added to `problems`."""

    def starting_code(self, seed: int, world: str) -> str:
        """What `start` does, as code for a notebook."""

    def advice_on(self, name: str) -> str:
        """For a program that uses this name without importing it; or nothing."""


@functools.cache
def installed() -> tuple[Simulator, ...]:
    found = pkgutil.iter_modules(importlib.import_module(PLUG_INS).__path__, f"{PLUG_INS}.")
    return tuple(importlib.import_module(module.name).simulator for module in found)


def packages() -> list[str]:
    return [simulator.package for simulator in installed()]


def folders() -> list[str]:
    """Of all their code, and that of their plug-ins."""
    modules = map(importlib.import_module, [PLUG_INS, *packages()])
    return list(dict.fromkeys(folder for module in modules for folder in module.__path__))


def with_worlds() -> Simulator:
    """The one whose world a `world` setting names."""
    return next(simulator for simulator in installed() if simulator.worlds)
