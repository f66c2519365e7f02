"""Which of a lock's programs, charts and series is which of the page's, when they may have been moved or edited."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TypeVar

from lessonbake.locks.file import LockedProgram
from lessonbake.locks.record import ProgramRecord

Old = TypeVar("Old")
New = TypeVar("New")


def pair_by(
    old: Sequence[Old], new: Sequence[New], *tests: Callable[[Old, New], bool]
) -> list[tuple[Old | None, New | None]]:
    """Pairs them by each test in turn, in order. What is left over stands with None."""
    unpaired, partners = dict(enumerate(old)), dict[int, Old]()
    for test in tests:
        for index, item in enumerate(new):
            if index not in partners:
                match = next((place for place, other in unpaired.items() if test(other, item)), None)
                if match is not None:
                    partners[index] = unpaired.pop(match)
    return [
        *((partners.get(index), item) for index, item in enumerate(new)),
        *((item, None) for item in unpaired.values()),
    ]


def pair_programs(
    old: Sequence[LockedProgram], new: Sequence[ProgramRecord]
) -> list[tuple[LockedProgram | None, ProgramRecord | None]]:
    """By name, by code, by figures and by first line; and failing those, by how much they have in common."""
    everything: list[LockedProgram | ProgramRecord] = [*old, *new]
    figures = {id(program): _figures(program) for program in everything}
    keys: list[Callable[[LockedProgram | ProgramRecord], Hashable]] = [
        lambda each: each.id,
        lambda each: each.code and (each.code, figures[id(each)]),
        lambda each: each.code,
        lambda each: figures[id(each)] and (each.starts, figures[id(each)]),
        lambda each: figures[id(each)],
        lambda each: each.starts,
    ]
    unpaired, partners = dict(enumerate(old)), dict[int, LockedProgram]()
    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, locked in unpaired.items():
            waiting[key(locked)].append(place)
        for index, record in enumerate(new):
            if index not in partners and key(record) and waiting[key(record)]:
                partners[index] = unpaired.pop(waiting[key(record)].popleft())
    for index, record in enumerate(new):
        if index not in partners and unpaired and (record.has_figures or not record.is_whole):
            words = _words(record, figures[id(record)])
            best = max(unpaired, key=lambda place: len(words & _words(old[place], figures[id(old[place])])))
            partners[index] = unpaired.pop(best)
    return [
        *((partners.get(index), item) for index, item in enumerate(new)),
        *((item, None) for item in unpaired.values()),
    ]


def _figures(program: LockedProgram | ProgramRecord) -> tuple[str, ...]:
    """Its output, its quotes and the names of its series."""
    if isinstance(program, LockedProgram):
        output = program.output.split("\n")[:-1]
        quotes = [
            (key, [value] if isinstance(value, str) else list(dict.fromkeys(value)))
            for key, value in program.quotes.items()
        ]
    else:
        output = [text for text, _ in program.output]
        quotes = [(key, list(dict.fromkeys(each.value for each in shown))) for key, shown in program.quotes.items()]
    series = [name for chart in program.charts for name in chart.series]
    return (*output, *(f"{key} {' '.join(values)}" for key, values in quotes), *series)


def _words(program: LockedProgram | ProgramRecord, figures: Collection[str]) -> set[str]:
    return set(" ".join([program.starts, *figures]).split())
