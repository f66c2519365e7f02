"""A page's figures as they are now, each with its place in the page."""

import ast
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec import Struct

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.volatile import is_volatile
from lessonbake.document.code import Block, Place, Quote
from lessonbake.drawing.chart import as_contents
from lessonbake.drawing.shown import lines_of, lines_of_file, short_digest, steady
from lessonbake.locks import columns
from lessonbake.locks.file import VERSION, Lock, LockedChart, LockedProgram
from lessonbake.messages.outputs import Chart, Contents, Output, Picture, Replay
from lessonbake.read.model import Page, Program
from lessonbake.running.answers import parse_expression

if TYPE_CHECKING:
    from lessonbake.locks.sweeps import SweepRecord

_STRING_OR_COMMENT = re.compile(r"""("{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*')|#[^\n]*""", re.DOTALL)
_TYPED_CAPTION = re.compile(r"""(?:\b(?:caption|alt)=|\.set_caption\()(["'])([^"'\n]*)\1\s*[,)]""")


class Quoted(Struct, frozen=True):
    """One expression's value at one place in its program, and the quotes that show it."""

    value: str
    quotes: list[Quote]


class ChartRecord(Struct, frozen=True):
    line: int
    words: dict[str, list[str]]
    series: dict[str, dict[str, columns.Values]]
    code: str  # of its program

    def is_typed(self, text: str) -> bool:
        return bool(text) and (f'"{text}"' in self.code or f"'{text}'" in self.code)


@dataclass
class ProgramRecord:
    program: Program
    id: str
    starts: str
    code: str
    is_whole: bool  # every block ran to its end
    quotes: dict[str, list[Quoted]] = field(default_factory=dict)
    output: list[tuple[str, int]] = field(default_factory=list)  # each line, with that of its block
    charts: list[ChartRecord] = field(default_factory=list)

    @property
    def has_figures(self) -> bool:
        return bool(self.quotes or self.output or self.charts)


class PageRecord(Struct, frozen=True):
    page: Page
    baked: BakedPage
    quotes: dict[str, list[Quoted]]
    programs: list[ProgramRecord]
    sweeps: "list[SweepRecord]" = []

    @property
    def has_figures(self) -> bool:
        return bool(self.quotes or self.sweeps) or any(program.has_figures for program in self.programs)

    @property
    def is_whole(self) -> bool:
        quotes = (quote for quote in self.page.quotes if not quote.expression.is_claim)
        controls = sum(len(program.controls) for program in self.page.programs)
        return (
            all(program.is_whole for program in self.programs)
            and all(each in self.baked.values for each in quotes)
            and controls == sum(len(sweep.controls) for sweep in self.sweeps)
        )


def record_of(page: Page, baked: BakedPage, is_public: bool = False, version: int = VERSION) -> PageRecord:
    """For a lock of that format. A public record has names and expressions only as digests, and no hidden code."""
    disguise = short_digest if is_public else str
    programs = [program_record(page, position, baked, is_public, version) for position in range(len(page.programs))]
    places: dict[tuple[int | None, str], dict[int, Quoted]] = defaultdict(dict)
    for quote, value in baked.values.items():
        if not is_volatile(baked.planned_quotes[quote], baked.records, version):
            home = quote.home if quote in baked.answered_at_home and quote.home else (None, 0)
            shown = places[home[0], disguise(quote_key(quote))].setdefault(home[1], Quoted(value, []))
            shown.quotes.append(quote)
    record = PageRecord(page, baked, {}, programs)
    for (position, key), by_block in sorted(places.items(), key=lambda item: item[0][1]):
        (record if position is None else programs[position]).quotes[key] = [
            by_block[block] for block in sorted(by_block)
        ]
    if baked.sweeps:
        from lessonbake.locks.sweeps import sweep_record

        record.sweeps.extend(sweep_record(page, each, disguise) for each in baked.sweeps if each.settings)
    return record


def as_lock(record: PageRecord) -> Lock:
    """In an order that does not depend on the page's."""
    programs = [
        LockedProgram(
            program.id,
            program.starts,
            program.code,
            _values(program.quotes),
            "".join(f"{text}\n" for text, _ in program.output),
            [locked_chart(chart) for chart in program.charts],
        )
        for program in record.programs
        if program.has_figures
    ]
    programs.sort(key=lambda each: (not each.id, each.id, each.starts, each.code, each.output))
    sweeps = sorted((each.as_locked() for each in record.sweeps), key=lambda each: (each.controls, each.settings))
    return Lock(VERSION, _values(record.quotes), programs, sweeps)


def _values(quotes: dict[str, list[Quoted]]) -> dict[str, str | list[str]]:
    values = {key: [each.value for each in shown] for key, shown in quotes.items()}
    return {key: shown if len({*shown}) > 1 else shown[0] for key, shown in values.items()}


def locked_chart(chart: ChartRecord) -> LockedChart:
    series = {
        name: {axis: columns.as_text(values) for axis, values in each.items()} for name, each in chart.series.items()
    }
    typed = filter(chart.is_typed, dict.fromkeys(text for words in chart.words.values() for text in words))
    return LockedChart(words=chart.words, typed=list(typed), series=series)


def quote_key(quote: Quote) -> str:
    """The same however it is spaced."""
    expression = quote.expression
    inside = f"in {ast.unparse(parse_expression(quote.inside))}: " if quote.inside else ""
    ending = (expression.conversion and f"!{expression.conversion}") + (expression.format and f":{expression.format}")
    return inside + ast.unparse(parse_expression(expression.text)) + ending


def program_record(page: Page, position: int, baked: BakedPage, is_public: bool, version: int) -> ProgramRecord:
    disguise = short_digest if is_public else str
    program = page.programs[position]
    places = [Place(position, index) for index in range(len(program.blocks))]
    starts, code = ("", "") if program.name else map(disguise, _fingerprint(program, is_public, version))
    name = disguise(program.name) if program.name else ""
    record = ProgramRecord(program, name, starts, code, is_whole=all(place in baked.exhibits for place in places))
    source = "".join(block.code for block in program.blocks)
    captions = {found[2] for found in _TYPED_CAPTION.finditer(source)}
    for place, block in zip(places, program.blocks, strict=True):
        exhibits = () if block.options.volatile else baked.exhibits.get(place, ())
        for output in (output for exhibit in exhibits for output in exhibit.outputs):
            lines = lines_of(output, version)
            record.output += [(steady(line), block.fence) for line in lines if version == 1 or line not in captions]
            if (contents := _contents_of(output, version)) and (contents.series or any(contents.words.values())):
                record.charts.append(chart_record(block.fence, contents, source))
    for path, offered in sorted(baked.offered.items()) if version > 1 else ():
        name = posixpath.basename(path)
        is_volatile_file = any(block.options.volatile and name in block.code for block in program.blocks)
        if offered.writer.program is program and not is_volatile_file:
            line = next((block.fence for block in program.blocks if name in block.code), program.blocks[0].fence)
            if offered.file.chart:
                record.charts.append(chart_record(line, offered.file.chart, source))
            else:
                record.output += [(f"{path}: {steady(text)}", line) for text in lines_of_file(path, offered.file.data)]
    return record


def _fingerprint(program: Program, is_public: bool, version: int) -> tuple[str, str]:
    """Its first visible line of substance, and a digest that comments and spacing do not change."""
    blocks = [block for block in program.blocks if not (is_public and block.options.code == "hide")]
    code = _without_comments(blocks)
    shown = code if version == 1 else _without_comments(block for block in blocks if block.options.code != "hide")
    lines = [line.strip() for line in shown.split("\n") if line.strip()]
    first = next((line for line in lines if not line.startswith(("import ", "from ", "connect("))), "")
    everything = "".join(code.split()) + repr([program.seed, *(block.options.input for block in blocks)])
    return first[:60], short_digest(everything)[:8]


def _without_comments(blocks: Iterable[Block]) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "", "".join(block.code for block in blocks))


def _contents_of(output: Output, version: int) -> Contents | None:
    match output:
        case Chart():
            return as_contents(output)
        case Replay():
            return output.contents() if version > 1 else output.in_first_format
        case Picture():
            return output.contents if version > 1 else output.in_first_format
    return None


def chart_record(line: int, contents: Contents, code: str) -> ChartRecord:
    series = contents.series
    values = iter(columns.with_floors([(each.panel, column) for each in series for column in each.columns]))
    named: dict[str, dict[str, columns.Values]] = {}
    seen: Counter[str] = Counter()
    for each in series:
        name = " / ".join(filter(None, [each.panel, each.name]))
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = {
            column.name: next(values) for column in each.columns
        }
    return ChartRecord(line, {place: list(map(steady, words)) for place, words in contents.words.items()}, named, code)
