"""How a page's figures differ from a lock, as an author wants to see it."""

import difflib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from lessonbake.document.code import Phrase, Quote
from lessonbake.locks import columns
from lessonbake.locks.file import Lock, LockedChart, LockedProgram
from lessonbake.locks.pairing import pair_by, pair_programs
from lessonbake.locks.record import ChartRecord, PageRecord, ProgramRecord, Quoted
from lessonbake.locks.sentences import sentences_of

_MOST_DETAILS = 24
_WIDEST_DETAIL = 300
_MOST_LINES_ALIGNED = 2_000  # beyond this, difflib's time could grow as the square


class Change(Struct, frozen=True):
    kind: Literal["moved", "new", "gone"]  # "gone" is a figure that the page no longer asks for
    line: int
    message: str
    lines: tuple[str, ...] = ()  # that differ
    mark: str = ""
    sentences: tuple[str | None, str | None] = (None, None)  # before and after

    def details_as(self, before: str = "was", after: str = "now") -> tuple[str, ...]:
        named = zip((before, after), self.sentences, strict=True)
        return (*self.lines, *(f"{name}: {sentence}" for name, sentence in named if sentence is not None))


def changes_since(lock: Lock, record: PageRecord) -> list[Change]:
    """Nothing is said of a program that did not run to its end, since its failure is reported."""
    changes: list[Change] = []
    quotes = _QuoteComparison()
    quotes.add(lock.quotes, record.quotes)
    for old, new in pair_programs(lock.programs, record.programs):
        if new and not new.is_whole:
            continue
        quotes.add(old.quotes if old else {}, new.quotes if new else {})
        if new:
            changes += _output_changes(old or LockedProgram(), new)
            changes += _chart_changes(old.charts if old else [], new)
        elif old and (old.output or old.charts):
            name = f"the program that starts `{old.starts}`" if old.starts else "a hidden program"
            name = f"program `{old.id}`" if old.id else name
            changes.append(Change("gone", 1, f"the page no longer has {name}, whose output was recorded"))
    changes += quotes.changes(record)
    if lock.sweeps or record.sweeps:
        from lessonbake.locks.sweep_drift import sweep_changes

        changes += sweep_changes(lock.sweeps, record)
    return sorted((each for each in changes if each.kind != "gone" or record.is_whole), key=lambda each: each.line)


class _QuoteComparison:
    def __init__(self) -> None:
        self._was: dict[Quote, str] = {}
        self._new: list[Quoted] = []
        self._gone: list[tuple[str, str]] = []

    def add(self, old: Mapping[str, str | list[str]], new: Mapping[str, list[Quoted]]) -> None:
        for key in dict.fromkeys([*old, *new]):
            locked, shown = old.get(key, []), new.get(key, [])
            values = [locked] * max(1, len(shown)) if isinstance(locked, str) else locked
            # Where it is now quoted after more or fewer blocks, the values say which is which.
            same = [] if len(values) == len(shown) else [lambda value, quoted: value == quoted.value]
            for value, quoted in pair_by(values, shown, *same, lambda *_: True):
                if value is None and quoted:
                    self._new.append(quoted)
                elif value is not None and not quoted:
                    self._gone.append((key, value))
                elif value is not None and quoted and value != quoted.value:
                    self._was |= dict.fromkeys(quoted.quotes, value)

    def changes(self, record: PageRecord) -> Iterator[Change]:
        """A new quote that shows the value of one that has gone is that figure, moved or spelt another way."""
        spare = Counter(value for _, value in self._gone)
        new: list[Quote] = []
        for quoted in self._new:
            if spare[quoted.value]:
                spare[quoted.value] -= 1
            else:
                new += quoted.quotes
        gone = []
        for key, value in self._gone:
            if spare[value]:
                spare[value] -= 1
                gone.append(f"{key} = {value}")
        if gone:
            yield Change("gone", 1, "the page no longer quotes some of the recorded figures", cut(gone))
        if self._was or new:
            yield from self._by_sentence(record, new)

    def _by_sentence(self, record: PageRecord, new: list[Quote]) -> Iterator[Change]:
        sentences, now = sentences_of(record.page), record.baked.value
        groups: dict[tuple[int, Phrase], list[Quote]] = defaultdict(list)
        for quote in filter({*self._was, *new}.__contains__, record.page.quotes):
            groups[quote.line, sentences.get(quote, (quote,))].append(quote)
        for (line, sentence), quotes in groups.items():
            quotes.sort(key=sentence.index)
            moved = [quote for quote in quotes if quote in self._was]
            old = "".join(piece if isinstance(piece, str) else self._was.get(piece, now(piece)) for piece in sentence)
            wordings = old.strip() if moved else None, record.baked.fill(sentence).strip()
            message = "; ".join(
                f"{self._was[quote]} has become {now(quote)}" if quote in moved else f"{now(quote)} is a new figure"
                for quote in quotes
            )
            yield Change("moved" if moved else "new", line, message, (), quotes[0].source, wordings)


def cut(details: list[str]) -> tuple[str, ...]:
    more = [f"… and {len(details) - _MOST_DETAILS:,} more"] if len(details) > _MOST_DETAILS else []
    shown = (line if len(line) <= _WIDEST_DETAIL else line[:_WIDEST_DETAIL] + "…" for line in details[:_MOST_DETAILS])
    return (*shown, *more)


def _output_changes(locked: LockedProgram, record: ProgramRecord) -> Iterator[Change]:
    """A diff for each block. The lock does not know the blocks, so splitting or joining them changes nothing."""
    old, new = locked.output.split("\n")[:-1], [text for text, _ in record.output]
    diffs: dict[int, list[str]] = defaultdict(list)
    for old_lines, new_lines in _differences(old, new):
        fences = [record.output[index][1] for index in new_lines]
        if not fences:
            fences = [record.output[max(new_lines.start - 1, 0)][1] if new else record.program.blocks[0].fence]
        removed = [f"- {old[index]}" for index in old_lines]
        added = [f"+ {new[index]}" for index in new_lines]
        if len(removed) == len(added):  # line for line, so each goes with its own block
            for fence, was, now in zip(fences, removed, added, strict=True):
                diffs[fence] += _from_first_difference(was, now)
        else:
            diffs[fences[0]] += removed[: _MOST_DETAILS // 2 if added else None]
            for fence, now in zip(fences, added, strict=False):
                diffs[fence].append(now)
    for fence, diff in diffs.items():
        if old:
            yield Change("moved", fence, "this block's output has changed", cut(diff))
        else:
            yield Change("new", fence, "this block's output is new", cut(diff))


def _differences(old: list[str], new: list[str]) -> list[tuple[range, range]]:
    """The runs of lines that differ."""
    if old == new:
        return []
    if max(len(old), len(new)) <= _MOST_LINES_ALIGNED:
        steps = difflib.SequenceMatcher(None, old, new).get_opcodes()
        return [(range(a, b), range(c, d)) for tag, a, b, c, d in steps if tag != "equal"]
    places = (index for index, (was, now) in enumerate(itertools.zip_longest(old, new)) if was != now)
    return [(range(len(old))[index : index + 1], range(len(new))[index : index + 1]) for index in places]


def _from_first_difference(was: str, now: str) -> list[str]:
    """Long lines lose the start that they share, so that the difference is not what gets cut."""
    shared = next(
        (index for index, pair in enumerate(zip(was, now, strict=False)) if index and pair[0] != pair[1]), None
    )
    start = min(len(was), len(now)) if shared is None else shared
    return [line if start < _WIDEST_DETAIL - 40 else f"{line[0]} …{line[start - 40 :]}" for line in (was, now)]


def _chart_changes(locked: list[LockedChart], record: ProgramRecord) -> Iterator[Change]:
    tests = (
        lambda old, new: len(locked) != len(record.charts) and not chart_details(old, new),
        lambda old, new: old.series.keys() == new.series.keys(),
        lambda *_: True,
    )
    for old, new in pair_by(locked, record.charts, *tests):
        if old is None and new:
            yield Change("new", new.line, "this block's chart is new", cut([", ".join(new.series)]))
        elif old and not new:
            line = record.program.blocks[0].fence
            yield Change("moved", line, "this program draws one chart fewer", cut([f"it had: {', '.join(old.series)}"]))
        elif old and new and (details := chart_details(old, new)):
            yield Change("moved", new.line, "this block's chart has changed", cut(details))


def chart_details(locked: LockedChart, record: ChartRecord) -> list[str]:
    def movements(old: str, new: str) -> list[str]:
        was, now = locked.series[old], record.series[new]
        found = {axis: columns.movement(was[axis], now[axis]) for axis in was.keys() & now.keys()}
        found |= {axis: "is no longer drawn" if axis in was else "is newly drawn" for axis in was.keys() ^ now.keys()}
        return [f"{new}: {axis} {words}" for axis, words in sorted(found.items()) if words]

    details = []
    pairs = pair_by(
        list(locked.series), list(record.series), str.__eq__, lambda old, new: not movements(old, new), lambda *_: True
    )
    for old, new in pairs:
        if old is not None and new is not None:
            details += movements(old, new)
        else:
            details.append(f"{new}: a new series" if old is None else f"{old}: no longer drawn")
    return details + list(_word_changes(locked, record))


def _word_changes(locked: LockedChart, record: ChartRecord) -> Iterator[str]:
    def is_reworded(was: str, now: str) -> bool:
        """The author has typed the one in place of the other."""
        return was in locked.typed and not record.is_typed(was) and record.is_typed(now)

    before = locked.words or {"labels": locked.labels}
    for place in dict.fromkeys([*before, *record.words]):
        old, new = before.get(place, []), record.words.get(place, [])
        if place == "labels":  # format 1 gave them no order
            old, new = sorted(old), sorted(new)
        elif place.endswith("label") and not new and {*old} <= {*locked.typed}:  # a column's name, now typed over
            continue
        elif len(old) == len(new):
            old = [now if is_reworded(was, now) else was for was, now in zip(old, new, strict=True)]
        for gone, come in _differences(old, new):
            yield from (f"- {place}: {old[index] or '…'}" for index in gone)
            yield from (f"+ {place}: {new[index] or '…'}" for index in come)
