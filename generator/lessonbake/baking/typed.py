"""Numbers typed in prose, which nothing keeps true, and the quotes that could take their place."""

import ast
import bisect
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import assert_never

from msgspec import Struct

from lessonbake.baking.plan import Run
from lessonbake.document import nodes as n
from lessonbake.document.code import Place
from lessonbake.document.walk import outside_elements, walk
from lessonbake.messages.outputs import Text
from lessonbake.messages.results import Result
from lessonbake.problems import Problem
from lessonbake.read.model import Page
from lessonbake.read.options import PYTHON
from lessonbake.running.assignments import parse
from lessonbake.words.formats import formatted

_NUMBER = re.compile(
    r"""(?<![^\W_])(?<![.\\#§])(?<!\d[,:])(?<![^\W\d][-_])  # not part of a name, a longer number or a time
        (?P<sign>(?<![\w%)])[-−])?(?P<digits>(?>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(?P<places>\d++))?+)
        (?P<exponent>[eE][-+]?\d+)?+
        (?!\.\w|/\w*\.\w*[^\W\d]|/\d{5}|\s?[ap]\.?m\b)      # nor of a date, a version, a file name or a time
        (?P<percent>[ \xa0]?%|\ per\ ?cent\b)?""",
    re.VERBOSE,
)
_NAMES_A_VERSION_OR_PLACE = re.compile(
    r"""(?:\b(?: version | release | edition | v | python | numpy | scipy | pandas | matplotlib | jupyter | ubuntu
               | debian | macos | ios | android | windows | html | http | usb | bluetooth | web | apache | gpl
               | (?-i:BY|BY-SA)
               | section | chapter | lesson | unit | part | figure | fig | table | equation | eq | exercise | question
               | example | problem | theorem | appendix )s?\.?:?[*_]*\s+[*_(]*
          (?:\d[\d.]*(?:,?\s+(?:and|or|to)\s+|,\s+|[-–]))*
        | (?:://|www\.|doi:?\s?)\S* )$""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_THING = re.compile(
    r"""(?: \b(?: page | pp? | line | row | column | step | room | no | number | week | year | grade | class | level
                | seed | port | id | code )s?\.?\s+ | \b(?-i:[A-Z]{2,})\s | [/&=@^\[] | \d(?:[-–]|[^\S\n]) )\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_IS_NO_COUNT = re.compile(rf"\w|[-–:/,]\d|[^\S\n]\d{{3}}\b|\s{_MONTH}|\s(?:confidence|credible|interval|level|CI\b)")
_YEARS = range(1800, 2101)
_MOST_SMALL, _MOST_DIGITS = 20, 20
_EXEMPT_ELEMENTS = re.compile(r"a|code|kbd|pre|samp|script|style|math|svg|time|h[1-6]")
_MOST_SUGGESTED = 4


class TypedNumber(Struct, frozen=True):
    line: int
    column: int
    text: str
    quotes: tuple[str, ...]  # those that would show the same text
    rewrite: str | None  # the quote, if exactly one variable has this value, and hardly by chance
    hint: str = ""

    def as_problem(self, file: str) -> Problem:
        if len(self.quotes) > 1:
            advice = f"It could be {' or '.join(self.quotes[:_MOST_SUGGESTED])}."
        elif self.quotes:
            advice = f"Write {self.quotes[0]}" + (", or run `lessonbake check --fix`." if self.rewrite else ".")
        else:
            advice = self.hint or "No variable has this value, so it may be out of date already. Quote the value."
        advice += f" If it is meant to stay as it is, write [{self.text}]{{.fixed}}."
        message = f"{self.text} is typed, so it will not follow the programs"
        return Problem(file, self.line, message, advice, self.text, severity="warning")


def typed_numbers(page: Page, runs: Sequence[Run], results: Mapping[Run, Result]) -> list[TypedNumber]:
    """`runs` are the page's programs, run with `lists_numbers`."""
    if not page.programs:
        return []
    literals = _literals(page)
    spans = sorted(_prose(page.nodes), key=lambda span: span.start)
    blocks = sorted(
        (block.fence, Place(position, index))
        for position, run in enumerate(runs)
        for index, block in enumerate(run.blocks)
    )
    counters = _counters(page)
    found = (each for each in _NUMBER.finditer(page.text) if _is_in(spans, each) and not _is_exempt(each, literals))
    return [typed for number in found if (typed := _judged(page, number, blocks, counters, runs, results))]


def _is_in(spans: Sequence[n.Span], number: re.Match[str]) -> bool:
    before = bisect.bisect_right(spans, number.start("digits"), key=lambda span: span.start)
    return before > 0 and number.end("digits") <= spans[before - 1].end


def _literals(page: Page) -> set[float]:
    """Those in its code, in its fences of Python that do not run, and in its quotes."""
    codes = [block.code for program in page.programs for block in program.blocks]
    codes += [block.code for task in page.tasks for block in (task.starter, task.solution, task.mark)]
    examples = (node for node in walk(page.nodes) if isinstance(node, n.PlainCode))
    codes += [example.code for example in examples if (example.language or "").lower() in PYTHON]
    codes += [f"({quote.expression.text}\n)" for quote in page.quotes if not quote.expression.is_claim]
    literals = set()
    for code in codes:
        with suppress(SyntaxError):
            constants = (node.value for node in ast.walk(parse(code)) if isinstance(node, ast.Constant))
            literals |= {value for value in constants if isinstance(value, int | float) and not isinstance(value, bool)}
    return literals


def _counters(page: Page) -> set[str]:
    """The variables of loops, which are left holding a number that nobody computed."""
    code = "".join(block.code for program in page.programs for block in program.blocks)
    return set(re.findall(r"\w+", " ".join(re.findall(r"^\s*for (.+?) in ", code, re.MULTILINE))))


def _is_exempt(number: re.Match[str], literals: set[float]) -> bool:
    digits = number["digits"].replace(",", "") + (number["exponent"] or "")
    if float(digits) in literals or (number["percent"] and float(f"{float(digits) / 100:.12g}") in literals):
        return True
    before, after = (
        number.string[max(0, number.start() - 80) : number.start()],
        number.string[number.end() : number.end() + 12],
    )
    if not number["places"] and _is_no_count(number, before, after):
        return True
    numbers_a_title = re.search(r"\n *(?:[-+*]|\d+[.)]) +$", before) and re.match(r" [A-Z][a-z ]", after)
    return bool(numbers_a_title or _NAMES_A_VERSION_OR_PLACE.search(before))


def _is_no_count(number: re.Match[str], before: str, after: str) -> bool:
    """For a whole number: it is a year, a day, a label or a list's number, or so common that any match is chance."""
    digits = number["digits"]
    if number["exponent"] or digits[0] == "0" or len(digits) > _MOST_DIGITS or _IS_NO_COUNT.match(after):
        return True
    if number["percent"]:
        return int(digits.replace(",", "")) % 50 == 0
    numbers_a_list = re.search(r"(?:^|\n)[ >]*$", before) and re.match(r"[.)]\s", after)
    is_common = "," not in digits and (int(digits) <= _MOST_SMALL or int(digits) in _YEARS)
    is_label = _NAMES_A_THING.search(before) or re.search(rf"\b{_MONTH}[a-z]*\.? $", before)
    return bool(numbers_a_list or is_common or is_label or _significant(number) < 2)


def _significant(number: re.Match[str]) -> int:
    return len(number["digits"].replace(",", "").strip("0"))


def _prose(nodes: Iterable[n.Node]) -> Iterator[n.Span]:
    """The text outside headings, links, claims, `.fixed`, code and TeX."""
    flat = (each for node in nodes for each in (node.children if isinstance(node, n.Html) else [node]))
    for node in outside_elements(flat, _is_exempt_element):
        match node:
            case n.Words() | n.RawHtml():
                yield node.span
            case n.Container():
                yield from _prose(node.title + node.children)
            case n.Paragraph() | n.Emphasis() | n.ProgramCode() | n.Html() | n.BlockQuote() | n.List() | n.ListItem():
                yield from _prose(node.children)
            case n.ProseTable() | n.TableRow() | n.Footnotes() | n.Footnote():
                yield from _prose(node.children)
            case n.Heading() | n.Link() | n.Image() | n.Claim() | n.CodeSpan() | n.Formula() | n.Quoted():
                pass
            case n.PlainCode() | n.TaskCode() | n.HtmlTag() | n.FootnoteMark() | n.LineBreak() | n.Divider():
                pass
            case n.Controls() | n.ControlItem():
                pass
            case _:
                assert_never(node)


def _is_exempt_element(tag: n.HtmlTag) -> bool:
    markup = "".join(each.markup for each in tag.children[1:] if isinstance(each, n.RawHtml))
    return bool(_EXEMPT_ELEMENTS.fullmatch(tag.name) or re.search(r"\bfixed\b", markup))


def _judged(
    page: Page,
    number: re.Match[str],
    blocks: Sequence[tuple[int, Place]],
    counters: set[str],
    runs: Sequence[Run],
    results: Mapping[Run, Result],
) -> TypedNumber | None:
    """None for a whole number that the programs did not compute, since prose is full of those."""
    body, start = page.text, number.start()
    line, column = body.count("\n", 0, start) + 1, start - body.rfind("\n", 0, start) - 1
    above = bisect.bisect_right(blocks, line, key=lambda block: block[0])
    home = blocks[above - 1][1] if above else None
    is_whole, wanted = not number["places"], number[0].replace("−", "-")
    matches = [
        (expression, quote, run)
        for expression, value, run in _variables(page, home, runs, results)
        if not (is_whole and _is_chance(number, expression, value, counters))
        if (quote := _quote_showing(number, expression, value))
    ]
    variables = [match for match in matches if not re.search(r"[\[(]", match[0])]
    quotes = [quote for _, quote, run in variables or matches if not run]
    hint = ""
    if unnamed := next(((expression, run) for expression, _, run in matches if run), None):
        hint = f"It is the value of `{unnamed[0]}` in {unnamed[1].name}: give that an `id=`, and quote it."
    elif (not is_whole or number["percent"] or _significant(number) > 2) and (
        fence := _printed_at(wanted, runs, results)
    ):
        hint = f"The block on line {fence} prints this value. Keep it in a variable, and quote that."
    if is_whole and not (quotes or hint):
        return None
    # Braces beside a brace or after a backslash would be read differently, and so would emphasis within a word.
    is_cramped = re.search(r"(?:[{\\]|[^\W_][*_~]+)$", body[max(0, start - 4) : start]) or re.match(
        r"\}|[*_~]+[^\W_]", body[number.end() : number.end() + 4]
    )
    is_telling = not is_whole or _significant(number) >= 4
    is_sure = is_telling and len(variables) == len(quotes) == 1
    rewrite = quotes[0] if is_sure and not is_cramped and number["sign"] != "−" else None
    return TypedNumber(line, column, number[0], tuple(quotes), rewrite, hint)


def _is_chance(number: re.Match[str], expression: str, value: float, counters: set[str]) -> bool:
    """Whether it would mean little if this value matched this whole number. Of two digits, many would."""
    if expression.rpartition(".")[2] in counters:
        return True
    if _significant(number) > 2:
        return False
    is_count = expression.endswith(")") or (not value % 1 and value <= _MOST_SMALL)
    return "[" in expression or bool(is_count if number["percent"] else value % 1)


def _quote_showing(number: re.Match[str], expression: str, value: float) -> str | None:
    """One that gives this very text. A whole percentage may be kept as 0.72 or as 72."""
    wanted, grouping = number[0].replace("−", "-"), "," * ("," in number["digits"])
    kind = "%" if number["percent"] == "%" else "e" if number["exponent"] else "f"
    forms = [(f"{grouping}.{len(number['places'] or '')}{kind}", "")]
    if number["percent"] and kind != "%":  # as in "72 per cent"
        forms = [(forms[0][0], number["percent"])]
        if 0 < abs(value) < 1:
            expression, value = f"{expression} * 100", value * 100
    elif not number["places"]:
        forms.append((f"{grouping}.0f", number["percent"] or ""))
    for spec, after in forms:
        if formatted(value, spec) + after == wanted:
            needed = spec if value % 1 else spec.removesuffix(".0f")
            return f"{{{{ {expression}{needed and ':'}{needed} }}}}{after}"
    return None


def _variables(
    page: Page, home: Place | None, runs: Sequence[Run], results: Mapping[Run, Result]
) -> Iterator[tuple[str, float, Run | None]]:
    """Each number that the page's programs hold, as a quote below the block `home` would name it.

    One that no quote there can reach comes with its run, which has no name.
    """
    for position, run in enumerate(runs):
        blocks = results[run].blocks if run in results else ()
        if len(blocks) < len(run.blocks):
            continue
        here = blocks[home.block].numbers if home and home.program == position else {}
        for expression, value in here.items():
            if page.program_named(re.split(r"[\[)]", expression.removeprefix("len("))[0]) is None:
                yield expression, value, None
        for expression, value in blocks[-1].numbers.items():
            if here.get(expression) != value:
                name = run.program.name
                named = f"in {name}: {expression}" if expression.startswith("len(") else f"{name}.{expression}"
                yield (named, value, None) if name else (expression, value, run)


def _printed_at(text: str, runs: Sequence[Run], results: Mapping[Run, Result]) -> int | None:
    whole = re.compile(rf"(?<![\d.])(?<!\d,){re.escape(text)}(?![.,]?\d)")
    for run in runs:
        for block, result in zip(run.blocks, results[run].blocks if run in results else (), strict=False):
            if any(isinstance(output, Text) and whole.search(output.text) for output in result.outputs):
                return block.fence
    return None


def rewritten(source: str, numbers: Iterable[TypedNumber]) -> str:
    """A page's text as it is on disk, line ends and byte-order mark included, with those numbers as quotes."""
    mark = "\ufeff" * source.startswith("\ufeff")
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", source.removeprefix(mark))
    for number in sorted(numbers, key=lambda number: number.column, reverse=True):
        line, end = lines[number.line - 1], number.column + len(number.text)
        lines[number.line - 1] = f"{line[: number.column]}{number.rewrite}{line[end:]}"
    return mark + "".join(lines)
