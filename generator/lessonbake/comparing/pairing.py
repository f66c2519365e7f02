"""Work out which things of one list became which of another."""

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence, Set
from difflib import SequenceMatcher
from typing import TypeVar

T = TypeVar("T")

_MOST_WEIGHED = 40_000  # pairs; beyond this, things are paired in their order
_MOST_MATCHED_EXACTLY = 1_000  # things; beyond this, the commonest are no evidence, which keeps it quick


def overlap(one: Set[str], other: Set[str]) -> float:
    """From 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


def differing(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The stretches that differ. One of a pair may be empty."""
    ending = sum(itertools.takewhile(bool, map(operator.eq, reversed(before), reversed(after))))
    before, after = before[: len(before) - ending], after[: len(after) - ending]
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > _MOST_MATCHED_EXACTLY)
    return ((range(a, b), range(c, d)) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal")


def paired(
    before: Sequence[T], after: Sequence[T], key: Callable[[T], str], likeness: Callable[[T, T], float]
) -> list[tuple[T | None, T | None]]:
    """Every thing once, in order. Two things with a likeness of 0 are never a pair."""
    pairs: list[tuple[T | None, T | None]] = []
    old_done = new_done = 0
    for old, new in differing([*map(key, before)], [*map(key, after)]):
        pairs += zip(before[old_done : old.start], after[new_done : new.start], strict=True)
        pairs += _likest(before[old.start : old.stop], after[new.start : new.stop], likeness)
        old_done, new_done = old.stop, new.stop
    return [*pairs, *zip(before[old_done:], after[new_done:], strict=True)]


def _likest(
    before: Sequence[T], after: Sequence[T], likeness: Callable[[T, T], float]
) -> Iterator[tuple[T | None, T | None]]:
    if len(before) * len(after) > _MOST_WEIGHED:
        for old, new in itertools.zip_longest(before, after):
            yield from [(old, new)] if old is None or new is None or likeness(old, new) else [(old, None), (None, new)]
        return
    best = [[0.0] * (len(after) + 1) for _ in range(len(before) + 1)]  # the most likeness to be had from there on
    for i, j in itertools.product(reversed(range(len(before))), reversed(range(len(after)))):
        best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(before[i], after[j]))
    i = j = 0
    while i < len(before) and j < len(after):
        if (alike := likeness(before[i], after[j])) and best[i][j] == best[i + 1][j + 1] + alike:
            yield before[i], after[j]
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            yield before[i], None
            i += 1
        else:
            yield None, after[j]
            j += 1
    yield from ((old, None) for old in before[i:])
    yield from ((None, new) for new in after[j:])
