"""A sweep's figures at every setting, as a lock holds them.

They make a table, of which a lock has a digest of each row and of each column. So a few lines tell both which settings
have moved, and which figures. A chart's numbers are compared with a tolerance, so they have a checksum instead.
"""

from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from lessonbake.baking.swept import BakedSetting, BakedSweep
from lessonbake.baking.volatile import is_volatile
from lessonbake.document.code import Quote
from lessonbake.drawing.shown import short_digest
from lessonbake.locks import columns
from lessonbake.locks.file import VERSION, LockedSweep
from lessonbake.locks.record import ProgramRecord, program_record, quote_key
from lessonbake.read.model import Page

Figure = Quote | int
"""A quote, a claim, or the outputs of the block on that line."""


class Row(Struct, frozen=True):
    at: BakedSetting
    shown: dict[Figure, list[str]]  # a claim is here only if it is false
    digest: str
    check: float
    slack: float  # 0 if it has no chart
    chart_lines: list[int]


class SweepRecord(Struct, frozen=True):
    baked: BakedSweep
    controls: list[str]
    rows: list[Row]
    figures: dict[Figure, str]  # the digest of each, over all the settings

    def as_locked(self) -> LockedSweep:
        settings = (row.digest + (f"/{row.check:.7f}" if row.slack else "") for row in self.rows)
        return LockedSweep(self.controls, " ".join(settings), " ".join(sorted(self.figures.values())))


_rows: WeakKeyDictionary[BakedSweep, list[Row]] = WeakKeyDictionary()  # a build asks for the lock and for the site


def sweep_record(page: Page, baked: BakedSweep, disguise: Callable[[str], str]) -> SweepRecord:
    if baked not in _rows:
        steady = (
            each for each in baked.sweep.quotes if not is_volatile(each, baked.settings[0].baked.records, VERSION)
        )
        quotes = {
            (quote_key(each.quote), each.is_inside and (each.run, each.block)): each.quote
            for each in reversed([*steady])
        }
        _rows[baked] = [_row(page, baked, [*reversed(quotes.values())], each) for each in baked.settings]
    rows = _rows[baked]
    controls = [
        " ".join([disguise(each.control.name), "in", *(repr(value).replace(" ", "\\x20") for value in each.values)])
        for each in baked.sweep.ranges
    ]
    figures = dict.fromkeys(figure for row in rows for figure in row.shown)
    digests = {figure: _digest([row.shown.get(figure) for row in rows]) for figure in figures}
    return SweepRecord(baked, controls, rows, digests)


def _row(page: Page, baked: BakedSweep, quotes: list[Quote], at: BakedSetting) -> Row:
    """`quotes` has each expression once. The digest has no name in it, so renaming a variable changes nothing."""
    sweep, there = baked.sweep, at.baked
    said: dict[Figure, list[str]] = {
        quote: [there.values.get(quote, "false")]
        for quote in quotes
        if quote in there.values or quote in at.false_claims
    }
    only_moving = replace(there, exhibits={place: there.exhibits[place] for place in sweep.places})
    programs = [program_record(page, position, only_moving, False, VERSION) for position in sweep.programs.values()]
    lines = [line for program in programs for line in _lines(program)]
    shown: dict[Figure, list[str]] = {page.block_at(place).fence: [] for place in sweep.places}
    for text, fence in lines:
        shown.setdefault(fence, []).append(text)
    charts = [chart for program in programs for chart in program.charts]
    check, slack = columns.joint_check(
        [values for chart in charts for each in chart.series.values() for values in each.values()]
    )
    digest = _digest((sorted(said.values()), [text for text, _ in lines]))
    return Row(at, shown | said, digest, check, slack, [chart.line for chart in charts])


def _lines(program: ProgramRecord) -> Iterator[tuple[str, int]]:
    """With the words in its charts, apart from those that the author typed."""
    yield from program.output
    for chart in program.charts:
        for place, words in chart.words.items():
            yield from ((f"{place}: {text}", chart.line) for text in words if text and not chart.is_typed(text))


def _digest(figures: object) -> str:
    return short_digest(repr(figures))[:8]
