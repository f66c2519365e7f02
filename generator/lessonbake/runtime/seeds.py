"""Every generator that a program leaves unseeded derives from the program's seed."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lessonbake.runtime.imports import when_imported

_entropy = random.Random()  # stands in for the operating system's


def seed_everything(seed: int) -> None:
    _entropy.seed(f"entropy {seed}")
    random.seed(seed)
    seed_as_given = random.Random.seed

    def seed_or_derive(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_given(self, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_or_derive  # type: ignore[method-assign]
    random.seed = random.random.__self__.seed  # type: ignore[attr-defined]

    def seed_numpy(numpy_random: Any) -> None:
        numpy_random.seed(seed)
        numpy_random.bit_generator.randbits = _entropy.getrandbits  # where SeedSequence(None) draws from

    when_imported("numpy.random", seed_numpy)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_parent=_pass_over_childs_seed, after_in_child=_seed_child)


def _pass_over_childs_seed() -> None:
    _entropy.getrandbits(128)


def _seed_child() -> None:
    """Python reseeds `random` from the system in a forked child. Give each child a stream of its own instead."""
    _entropy.seed(_entropy.getrandbits(128))
    random.seed()


@contextmanager
def unmoved() -> Iterator[None]:
    """Undo, on both sides of a fork, what forking does to the generators."""
    states = random.getstate(), _entropy.getstate()
    yield
    random.setstate(states[0])
    _entropy.setstate(states[1])
