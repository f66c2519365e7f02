"""A page's figures as they are now, each with its place in the page."""

import ast
import hashlib
import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from lessonbake.figures.gather import Figures
from lessonbake.locks import columns
from lessonbake.locks.file import VERSION, Lock, LockedChart, LockedProgram
from lessonbake.read.model import Page, Place, Program, Quote
from lessonbake.runtime.answers import parse_expression
from lessonbake.runtime.chart import as_series
from lessonbake.runtime.records import Chart, Output, Picture, Rich, Series, Table, Text, Traceback

_STRING_OR_COMMENT = re.compile(r"""("{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*')|#[^\n]*""", re.DOTALL)
_LINE_NUMBER = re.compile(r"""(?<=\.py:)\d+(?=: \w*Warning)|(?<=\.py", line )\d+""")
_ECHOED_CODE = re.compile(r"^(program\.py:\d+: \w*Warning: .*\n)  .*\n", re.MULTILINE)
_DECIMAL = re.compile(r"(?<![\w.])(\d+\.\d+)(?:e[-+]\d+)?(?![\w.]\w)")
_NOT_SHOWN = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_ENDS_LINE = re.compile(r"</(?:tr|p|div|li|h\d|pre)>|<br\b[^<>]*>", re.IGNORECASE)


class Quoted(Struct, frozen=True):
    """One expression's value at one place in its program, and the quotes that show it."""

    value: str
    quotes: list[Quote]


class ChartRecord(Struct, frozen=True):
    line: int
    labels: list[str]
    series: dict[str, dict[str, columns.Values]]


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
    figures: Figures
    quotes: dict[str, list[Quoted]]
    programs: list[ProgramRecord]

    @property
    def has_figures(self) -> bool:
        return bool(self.quotes) or any(program.has_figures for program in self.programs)

    @property
    def is_whole(self) -> bool:
        quotes = (quote for quote in self.page.quotes if not quote.question.is_claim)
        return all(program.is_whole for program in self.programs) and all(
            each in self.figures.values for each in quotes
        )


def record_of(page: Page, figures: Figures, is_public: bool = False) -> PageRecord:
    """A public record has names and expressions only as digests, and nothing at all of hidden code."""
    disguise = short_digest if is_public else str
    programs = [_program_record(page, position, figures, is_public) for position in range(len(page.programs))]
    places: dict[tuple[int | None, str], dict[int, Quoted]] = defaultdict(dict)
    for quote, value in figures.values.items():
        if quote not in figures.volatile:
            home = quote.home if quote in figures.answered_at_home and quote.home else (None, 0)
            shown = places[home[0], disguise(_key(quote))].setdefault(home[1], Quoted(value, []))
            shown.quotes.append(quote)
    record = PageRecord(page, figures, {}, programs)
    for (position, key), by_block in sorted(places.items(), key=lambda item: item[0][1]):
        (record if position is None else programs[position]).quotes[key] = [
            by_block[block] for block in sorted(by_block)
        ]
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
            [_locked_chart(chart) for chart in program.charts],
        )
        for program in record.programs
        if program.has_figures
    ]
    programs.sort(key=lambda each: (not each.id, each.id, each.starts, each.code, each.output))
    return Lock(VERSION, _values(record.quotes), programs)


def _values(quotes: dict[str, list[Quoted]]) -> dict[str, str | list[str]]:
    values = {key: [each.value for each in shown] for key, shown in quotes.items()}
    return {key: shown if len({*shown}) > 1 else shown[0] for key, shown in values.items()}


def _locked_chart(chart: ChartRecord) -> LockedChart:
    series = {
        name: {axis: columns.as_text(values) for axis, values in each.items()} for name, each in chart.series.items()
    }
    return LockedChart(chart.labels, series)


def _key(quote: Quote) -> str:
    """The same however it is spaced."""
    question = quote.question
    inside = f"in {ast.unparse(parse_expression(quote.inside))}: " if quote.inside else ""
    ending = (question.conversion and f"!{question.conversion}") + (question.format and f":{question.format}")
    return inside + ast.unparse(parse_expression(question.expression)) + ending


def _program_record(page: Page, position: int, figures: Figures, is_public: bool) -> ProgramRecord:
    disguise = short_digest if is_public else str
    program = page.programs[position]
    places = [Place(position, index) for index in range(len(program.blocks))]
    starts, code = ("", "") if program.name else map(disguise, _fingerprint(program, is_public))
    name = disguise(program.name) if program.name else ""
    record = ProgramRecord(program, name, starts, code, is_whole=all(place in figures.exhibits for place in places))
    for place, block in zip(places, program.blocks, strict=True):
        exhibits = () if block.options.volatile else figures.exhibits.get(place, ())
        for output in (output for exhibit in exhibits for output in exhibit.outputs):
            record.output += [(_steady(line), block.fence) for line in _lines(output)]
            if isinstance(output, Chart):
                record.charts.append(_chart_record(block.fence, as_series(output), ()))
            elif isinstance(output, Picture) and (output.series or output.labels):
                record.charts.append(_chart_record(block.fence, output.series, output.labels))
    return record


def _fingerprint(program: Program, is_public: bool) -> tuple[str, str]:
    """Its first line of substance, and a digest that comments and spacing do not change."""
    blocks = [block for block in program.blocks if not (is_public and block.options.code == "hide")]
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", "".join(block.code for block in blocks))
    lines = [line.strip() for line in code.split("\n") if line.strip()]
    first = next((line for line in lines if not line.startswith(("import ", "from ", "connect("))), "")
    everything = "".join(code.split()) + repr([program.seed, *(block.options.input for block in blocks)])
    return first[:60], short_digest(everything)[:8]


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _lines(output: Output) -> Iterator[str]:
    match output:
        case Text(text) if text.strip():
            yield from _ECHOED_CODE.sub(r"\1", text).rstrip().split("\n")
        case Traceback(text):  # only the error itself: the rest moves with comments and with Python's version
            lines = (line for line in text.split("\n") if line[:1].strip() and not line.startswith("Traceback ("))
            yield from (line.partition(". Did you ")[0] for line in lines)
        case Table(header, rows):
            yield from (" | ".join(row) for row in (header, *rows))
        case Rich("html", markup):
            for line in _ENDS_LINE.split(_NOT_SHOWN.sub("", markup)):
                if words := html.unescape(re.sub("<[^<>]*>", " ", line)).split():
                    yield " ".join(words)
        case Rich(_, text):
            yield from text.strip().split("\n")
    yield from filter(None, (getattr(output, "caption", None), getattr(output, "alt", None)))


def _steady(line: str) -> str:
    """Without what can change when no figure has: a warning's line number, and a float's last bits."""

    def rounded(number: re.Match[str]) -> str:
        digits = len(number[1].replace(".", "").lstrip("0"))
        return repr(float(f"{float(number[0]):.12g}")) if 12 < digits <= 17 else number[0]

    return _DECIMAL.sub(rounded, _LINE_NUMBER.sub("N", line)).expandtabs(4).rstrip()


def _chart_record(line: int, series: Sequence[Series], labels: Iterable[str]) -> ChartRecord:
    values = iter(columns.with_floors([(each.panel, column) for each in series for column in each.columns]))
    named: dict[str, dict[str, columns.Values]] = {}
    seen: Counter[str] = Counter()
    for each in series:
        name = " / ".join(filter(None, [each.panel, each.name]))
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = {
            column.name: next(values) for column in each.columns
        }
    return ChartRecord(line, [_steady(label) for label in labels], named)
