"""The file from which a page's script learns of its programs, tasks and quotes. It loads only when they are used."""

import functools
import hashlib
import re
from collections.abc import Callable, Iterator
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import quote as quote_address

import msgspec
from msgspec import Struct

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.plan import ALWAYS_KNOWN, PlannedQuote, Run
from lessonbake.document.code import Place, Quote
from lessonbake.for_browser import files as hosted_files
from lessonbake.for_browser.needs import without_hidden_end
from lessonbake.for_browser.runnables import Runnables, runnables_of
from lessonbake.for_browser.setup import sources_of
from lessonbake.in_browser.page import Json, LiveQuote, ProgramVersion
from lessonbake.messages.results import MAX_PRINTED_BYTES
from lessonbake.read.model import Page, Site
from lessonbake.render.blocks import block_id
from lessonbake.render.links import relative_href
from lessonbake.running import simulators

if TYPE_CHECKING:
    from lessonbake.baking.visible import VisibleRun

FOLDER = "_programs"
_WORD = re.compile(r"[^\W\d]\w*")


class PageData(Struct, frozen=True):
    browser_files: hosted_files.BrowserUse = hosted_files.BrowserUse()
    marker: str = ""  # the element that tells the script where the file is, and which blocks get a Run button
    files: dict[str, bytes] = {}
    runnable: dict[int, int] = {}  # how many of each program's blocks the browser has


def page_data(
    site: Site,
    page: Page,
    baked: BakedPage,
    linked: dict[str, tuple[str, int]],
    browser_files: hosted_files.BrowserFiles,
) -> PageData:
    """`linked` are the files in content/ that the page publishes, each with the file and line that wants it."""
    runnables = runnables_of(site, page, baked, linked, browser_files)
    if not (page.quotes or runnables.programs or runnables.tasks):
        return PageData(runnables.browser_use)
    lists = {line for _, line in page.settings.files}
    files = runnables.files | {path for path, (_, line) in linked.items() if line in lists}
    quotes = [_QuoteDescriber(page, baked, runnables, browser_files).describe(quote) for quote in page.quotes]
    data = msgspec.json.encode(
        {
            "setup": _setup(page, runnables, files) if runnables.parts else None,
            "programs": [runnables.programs.get(index) for index in range(len(page.programs))],
            "tasks": [runnables.tasks.get(index) for index in range(len(page.tasks))],
            "quotes": quotes,
            "repeats": list(_repeats(page)) if runnables.programs or baked.sweeps else [],
        }
    )
    path = f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:16]}.json"
    owners = {f"_p{index}": each["packages"] for index, each in runnables.programs.items()}
    owners |= {f"_t{index}": each["packages"] for index, each in runnables.tasks.items()}
    simulated = {  # for the button that offers another seed
        simulator.name: " ".join(owner for owner, packages in owners.items() if simulator.package in packages)
        for simulator in simulators.installed()
    }
    marks = "".join(f' data-{name}s="{own}"' for name, own in simulated.items())
    marker = (
        f'<div id="_programs" hidden data-page="{escape(relative_href(page.address, path))}"'
        f' data-runs="{" ".join(owners)}"{marks}></div>\n'
    )
    runnable = {index: len(each["figures"]) for index, each in runnables.programs.items()}
    return PageData(runnables.browser_use, marker, {path: data}, runnable)


def _setup(page: Page, runnables: Runnables, files: set[str]) -> Json:
    return {
        **sources_of(runnables, relative_href(page.address, f"{hosted_files.FOLDER}/")),
        "runtime": relative_href(page.address, hosted_files.runtime()[0]),
        "files": {path: relative_href(page.address, path) for path in sorted(files)},
        "most_printed": MAX_PRINTED_BYTES,
    }


def _repeats(page: Page) -> Iterator[Json]:
    """Where the theme may repeat, as plain text, a phrase that has a quote in it."""
    phrases = {"title, h1, [aria-current], .masthead span": page.title, ".lede": page.description}
    phrases |= {f'nav a[href="#{quote_address(heading.anchor)}"]': heading.text for heading in page.headings}
    for selector, phrase in phrases.items():
        pieces = [piece if isinstance(piece, str) else {"quote": page.quotes.index(piece)} for piece in phrase]
        if any(isinstance(piece, dict) for piece in pieces):
            yield {"selector": selector, "phrase": pieces}


class _QuoteDescriber(Struct, frozen=True):
    page: Page
    baked: BakedPage
    runnables: Runnables
    browser_files: hosted_files.BrowserFiles

    def describe(self, quote: Quote) -> Json:
        planned = self.baked.planned_quotes.get(quote)
        runs = ([planned.run] if planned.is_inside else [run for _, run in planned.references]) if planned else []
        sources = {run.published: None for run in runs if run}
        live = self._live(planned) if planned else None
        packages = ["num2words"] if live and _is_in_words(quote) else []
        if packages and not self.runnables.take(self.browser_files, frozenset(packages)):
            live, packages = None, []
        # Nobody can ask about a claim that stays as it is, and its test may give an answer away.
        is_secret = (quote.expression.is_claim and not live) or any(
            _draws_on_hidden_code(quote, run) for run in sources
        )
        return {
            "text": None if quote.expression.is_claim else self.baked.value(quote),
            "expression": "" if is_secret else _expression(quote),
            "sources": [self._link(run, planned) for run in sources],
            "programs": [self.baked.runs.index(run) for run in sources if run.page is self.page],
            "live": live,
            "is_direct": len(sources) == 1 and _is_direct(live),
            "packages": packages,
        }

    def _live(self, planned: PlannedQuote) -> LiveQuote | None:
        """None unless visible code that the browser has gives its answer."""
        question = msgspec.to_builtins(planned.expression)
        if (run := planned.run) and planned.is_inside:
            source = self._source(
                run, planned.block, lambda visible: visible.answers(planned.block, planned.expression)
            )
            if not source:
                return None
            block = (
                planned.block if source["stand_ins"] else min(planned.block, len(without_hidden_end(run.blocks)) - 1)
            )
            return {"expression": question, "inside": {**source, "block": block}, "references": []}
        live: LiveQuote = {"expression": question, "inside": None, "references": []}
        for reference, run in planned.references:
            keeps = functools.partial(_keeps, reference.variable)
            if not (source := self._source(run, len(run.blocks) - 1, keeps)):
                return None
            live["references"].append({**source, "source": reference.source, "variable": reference.variable})
        return live if planned.references else None

    def _source(self, run: Run, block: int, is_proved: "Callable[[VisibleRun], bool]") -> ProgramVersion | None:
        """For what is asked at the end of that block."""
        published = run.published
        if run.page is not self.page or (index := self.baked.runs.index(published)) not in self.runnables.programs:
            return None
        hidden = [at for at, each in enumerate(run.blocks) if each.options.code == "hide"]
        if any(run.blocks[at].code != published.blocks[at].code for at in hidden):  # a variant of hidden code
            return None
        version: ProgramVersion = {"program": index, "swaps": [list(swap) for swap in run.swaps], "stand_ins": []}
        if not hidden or block < hidden[0]:
            return version
        visible = self.baked.visible.get(run)
        return {**version, "stand_ins": visible.stand_ins} if visible and is_proved(visible) else None

    def _link(self, run: Run, planned: PlannedQuote | None) -> Json:
        """To the last block of code that the reader can see before the answer."""
        shown = without_hidden_end(run.blocks[: planned.block + 1] if planned and planned.is_inside else run.blocks)
        if not shown or not shown[-1].code.strip():
            return {}
        index = next(index for index, program in enumerate(run.page.programs) if program is run.program)
        address = "" if run.page is self.page else relative_href(self.page.address, run.page.address)
        return {"name": run.program.name, "href": f"{address}#{block_id(Place(index, len(shown) - 1))}"}


def _keeps(variable: str, visible: "VisibleRun") -> bool:
    return variable in visible.job.wanted.variables


def _is_direct(live: LiveQuote | None) -> bool:
    versions: list[ProgramVersion] = [*filter(None, [live["inside"]]), *live["references"]] if live else []
    return bool(versions) and not any(each["swaps"] or each["stand_ins"] for each in versions)


def _draws_on_hidden_code(quote: Quote, run: Run) -> bool:
    """Whether its expression has a word that only hidden code has."""
    if not (hidden := " ".join(block.code for block in run.blocks if block.options.code == "hide")):
        return False
    shown = " ".join(block.code for block in run.blocks if block.options.code != "hide")
    words = set(_WORD.findall(quote.expression.text))
    return not shown or bool(words.intersection(_WORD.findall(hidden)).difference(_WORD.findall(shown), ALWAYS_KNOWN))


def _is_in_words(quote: Quote) -> bool:
    return any(name in quote.expression.format.lower() for name in ("words", "ordinal"))


def _expression(quote: Quote) -> str:
    return " ".join([*([f"in {quote.inside}:"] if quote.inside else []), *quote.expression.text.split()])
