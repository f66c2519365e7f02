"""Which settings differ from a lock, and what the page says at one of them."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from lessonbake.baking.swept import some_of
from lessonbake.document.code import Quote
from lessonbake.locks.drift import Change, cut
from lessonbake.locks.file import LockedSweep
from lessonbake.locks.pairing import pair_by
from lessonbake.locks.record import PageRecord
from lessonbake.locks.sentences import sentences_of
from lessonbake.locks.sweeps import Figure, Row, SweepRecord

_MOST_SHOWN = 3  # of the sentences and blocks that have moved


def sweep_changes(locked: Sequence[LockedSweep], record: PageRecord) -> Iterator[Change]:
    tests = (
        lambda old, new: old == new.as_locked(),
        lambda old, new: old.controls == new.controls and not any(_Comparison(old, new, record).changes()),
        lambda old, new: old.controls == new.controls,
        lambda old, new: _names(old.controls) == _names(new.controls),
        lambda old, new: _values(old.controls) == _values(new.controls),
    )
    for old, new in pair_by(locked, record.sweeps, *tests):
        if new:
            yield from _Comparison(old or LockedSweep([], "", ""), new, record).changes()
        elif old:
            yield Change("gone", 1, f"the page no longer has the controls for {', '.join(_names(old.controls))}")


def _names(controls: Sequence[str]) -> list[str]:
    return sorted(f"`{control.partition(' ')[0]}`" for control in controls)


def _values(controls: Sequence[str]) -> list[str]:
    return [control.partition(" ")[2] for control in controls]


def _settings(controls: Sequence[str]) -> Iterator[tuple[tuple[str, str], ...]]:
    """In the order in which their digests stand. Each is the same whatever the order of the controls."""
    choices = [[(words[0], value) for value in words[2:]] for words in (each.split(" ") for each in controls)]
    return (tuple(sorted(setting, key=lambda pair: pair[0])) for setting in itertools.product(*choices))


class _Comparison:
    def __init__(self, old: LockedSweep, new: SweepRecord, record: PageRecord) -> None:
        self._old, self._new, self._record, self._sweep = old, new, record, new.baked.sweep
        self._line = self._sweep.ranges[0].control.line
        is_renamed = _values(old.controls) == _values(new.controls) and _names(old.controls) != _names(new.controls)
        self._has_same_settings = is_renamed or old.controls == new.controls

    def changes(self) -> Iterator[Change]:
        old, new = self._old, self._new
        controls = new.controls if self._has_same_settings else old.controls
        before = dict(zip(_settings(controls), old.settings.split(), strict=False))
        rows = [(row, before.pop(key, None)) for key, row in zip(_settings(new.controls), new.rows, strict=True)]
        if added := [row for row, was in rows if was is None]:
            yield Change("new", self._line, f"the page has new figures at {self._at(added)}")
        if before:
            yield Change("gone", self._line, "these controls no longer have some of the recorded settings")
        known = [(row, *was.partition("/")[::2]) for row, was in rows if was]
        yield from self._moved([row for row, digest, _ in known if digest != row.digest])
        if moved := [row for row, _, check in known if abs(float(check or 0) - row.check) > row.slack]:
            line = next(iter(moved[0].chart_lines), self._line)
            yield Change("moved", line, f"this program's charts have changed at {self._at(moved)}")

    def _at(self, rows: list[Row]) -> str:
        settings = some_of(self._sweep, [row.at.setting for row in rows])
        return settings if len(rows) == 1 else f"{len(rows):,} of {len(self._new.rows):,} settings: {settings}"

    def _moved(self, rows: list[Row]) -> Iterator[Change]:
        """`rows` differ from the lock's. Which figures do can be told only while the settings are the same."""
        if not self._has_same_settings:
            yield from [Change("moved", self._line, f"figures have moved at {self._at(rows)}")] if rows else []
            return
        locked, now = Counter(self._old.figures.split()), Counter(self._new.figures.values())
        figures = [figure for figure, digest in self._new.figures.items() if now[digest] > locked[digest]]
        if not rows:  # so blocks have only been split or joined, and any quotes among them have traded values
            figures, rows = [figure for figure in figures if isinstance(figure, Quote)], self._new.rows
        elif not figures:
            yield Change("gone", self._line, "the page no longer has some figures that were recorded at these settings")
        row = next((row for row in rows if row.at.setting != self._sweep.own), rows[0])
        by_line = {_line_of(figure): figure for figure in reversed(figures)}
        for line in sorted(by_line, key=lambda line: (not isinstance(by_line[line], Quote), line))[:_MOST_SHOWN]:
            yield self._change("moved" if locked - now else "new", by_line[line], rows, row)

    def _change(self, kind: Literal["new", "moved"], figure: Figure, rows: list[Row], row: Row) -> Change:
        at = f"at `{self._sweep.words(row.at.setting)}`"
        how = "is new at" if kind == "new" else "has moved. The page differs at"
        if not isinstance(figure, Quote):
            lines = cut([f"{at}: {text}" for text in row.shown.get(figure) or ["(nothing)"]])
            return Change(kind, figure, f"this block's output {how} {self._at(rows)}", lines)
        if figure.expression.is_claim:
            verdict = "false" if figure in row.at.false_claims else "true"
            what, said = "the verdict on this claim", f'"{figure.words}" is {verdict}'
        else:
            what, said = (
                "this figure",
                row.at.baked.fill(sentences_of(self._record.page).get(figure, (figure,))).strip(),
            )
        return Change(kind, figure.line, f"{what} {how} {self._at(rows)}", (f"{at}: {said}",), figure.source)


def _line_of(figure: Figure) -> int:
    return figure.line if isinstance(figure, Quote) else figure
