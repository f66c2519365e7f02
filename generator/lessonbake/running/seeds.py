"""Every generator that a program leaves unseeded derives from the program's seed."""

import itertools
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lessonbake.running.imports import when_imported

_entropy = random.Random()  # stands in for the operating system's
_seed = 0
# Counted apart, because a pool may start its processes early or late, and its tasks must not notice.
_processes, _tasks = itertools.count(), itertools.count()


def seed_everything(seed: int) -> None:
    start_again(seed)
    seed_as_given = random.Random.seed

    def seed_or_derive(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_given(self, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_or_derive  # type: ignore[method-assign]
    random.seed = random.random.__self__.seed  # type: ignore[attr-defined]

    def seed_numpy(numpy_random: Any) -> None:
        numpy_random.seed(_seed)
        numpy_random.bit_generator.randbits = _entropy.getrandbits  # where SeedSequence(None) draws from

    def count_stylers(module: Any) -> None:
        """pandas names each after the first digits of a random UUID."""
        numbers = itertools.count()
        module.uuid4 = lambda: sys.modules["uuid"].UUID(int=next(numbers) << 108)

    when_imported("numpy.random", seed_numpy)
    when_imported("pandas.io.formats.style_render", count_stylers)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_parent=_pass_over_childs_seed, after_in_child=_seed_child)


def start_again(seed: int) -> None:
    global _seed, _processes, _tasks
    _seed, _processes, _tasks = seed, itertools.count(), itertools.count()
    _entropy.seed(f"entropy {seed}")
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)


def were_used() -> bool:
    """Whether any of those generators has moved, or a new one has been made."""
    states: list[tuple[object, int | str]] = [(_entropy.getstate(), f"entropy {_seed}"), (random.getstate(), _seed)]
    if any(state != random.Random(seed).getstate() for state, seed in states):
        return True
    numpy_random = sys.modules.get("numpy.random")
    return numpy_random is not None and bool(numpy_random.get_state()[1][0] != _seed)  # its first draw replaces that


def derived(*parts: object) -> int:
    return random.Random(repr(parts)).getrandbits(32)


def for_process() -> int:
    """A new seed, which moves none of the program's generators."""
    return derived(_seed, "process", next(_processes))


def for_tasks() -> int:
    """Likewise, for a batch of tasks that is sent to other processes."""
    return derived(_seed, "tasks", next(_tasks))


def _pass_over_childs_seed() -> None:
    _entropy.getrandbits(128)


def _seed_child() -> None:
    """Python reseeds `random` from the system in a forked child. Give each child a stream of its own instead."""
    global _processes, _tasks
    _entropy.seed(own := _entropy.getrandbits(128))
    _processes, _tasks = itertools.count(own), itertools.count(own)
    random.seed()


@contextmanager
def unmoved() -> Iterator[None]:
    """Undo, on both sides of a fork, what forking does to the generators."""
    global _processes, _tasks
    states, counters = (random.getstate(), _entropy.getstate()), (_processes, _tasks)
    yield
    _processes, _tasks = counters
    random.setstate(states[0])
    _entropy.setstate(states[1])
