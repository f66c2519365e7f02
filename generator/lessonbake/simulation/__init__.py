"""For a simulator of your own: its seed, its world, what truly happened, and a replay. See docs/own-simulators.md."""

import keyword
from collections.abc import Iterable
from types import SimpleNamespace

from lessonbake.running import own_simulation, plain
from lessonbake.running.display import check_texts, show
from lessonbake.running.own_simulation import WorldError, start
from lessonbake.simulation.frames import Frame, as_flipbook, frame
from lessonbake.simulation.worlds import world

__all__ = ["Frame", "WorldError", "frame", "record", "replay", "seed", "start", "world"]


def seed() -> int:
    """The program's seed, for a simulator that has a generator of its own."""
    own_simulation.current.was_seed_asked = True
    return own_simulation.current.seed


def record(name: str, /, **facts: object) -> None:
    """Keep a copy of these facts, in place of any earlier record of this name.

    Quotes see each as `PROGRAM.name.fact`, and marking code as `name.fact`. They must be plain data.
    """
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
        raise ValueError('record() needs a name such as a variable has, as in record("outbreak", ill=12)')
    if name in own_simulation.current.reserved:
        raise ValueError(f"record() cannot use the name {name!r}, which marking code has already. Choose another")
    try:
        own_simulation.current.keep(name, plain.pack(SimpleNamespace(**facts)))
    except plain.NotPlain as kind:
        raise TypeError(
            f"record() keeps only plain data, and was given a {kind}. Pass numbers, text, and lists or dicts of them"
        ) from None


def replay(
    frames: Iterable[Frame], per_second: float = 10, *, alt: str | None = None, caption: str | None = None
) -> None:
    """Show frames that a reader can play and scrub. `alt` and `caption` are as for `display`."""
    check_texts("replay()", alt=alt, caption=caption)
    flipbook = as_flipbook(frames, per_second, alt, caption)
    if own_simulation.current.shows_replay:
        show(flipbook)
