"""The file from which a page's script learns of its programs, tasks and quotes. It loads only when they are used."""

import hashlib
import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote as quote_address

import msgspec
from msgspec import Struct

from lessonbake.browser import kit as kits
from lessonbake.browser.offer import Offer, offer_of, source_of
from lessonbake.browser.pins import EDITOR, PYODIDE, WHEELS
from lessonbake.browser.reach import Reach, without_hidden_end
from lessonbake.figures.gather import Figures
from lessonbake.figures.plan import ALWAYS_KNOWN, Ask, Run
from lessonbake.read.model import Page, Place, Quote, Site
from lessonbake.render.blocks import block_id
from lessonbake.render.links import relative_href
from lessonbake.runtime import simulators
from lessonbake.runtime.records import MAX_PRINTED_BYTES
from lessonbake.runtime.tab.page import Json, LiveQuote, Source

FOLDER = "_programs"
_WORD = re.compile(r"[^\W\d]\w*")


class PageData(Struct, frozen=True):
    kit: kits.KitUse = kits.KitUse()
    marker: str = ""  # the element that tells the script where the file is, and which blocks get a Run button
    files: dict[str, bytes] = {}


def page_data(site: Site, page: Page, figures: Figures, linked: dict[str, tuple[str, int]], kit: kits.Kit) -> PageData:
    """`linked` are the files in content/ that the page publishes, each with the file and line that wants it."""
    offer = offer_of(page, figures, Reach(site.content, linked, source_of(page) is not None), kit)
    if not (page.quotes or offer.programs or offer.tasks):
        return PageData(offer.kit_use)
    lists = {line for _, line in page.settings.files}
    files = offer.files | {path for path, (_, line) in linked.items() if line in lists}
    quotes = [_QuoteDescriber(page, figures, offer, kit).describe(quote) for quote in page.quotes]
    data = msgspec.json.encode(
        {
            "setup": _setup(page, offer, files) if offer.parts else None,
            "programs": [offer.programs.get(index) for index in range(len(page.programs))],
            "tasks": [offer.tasks.get(index) for index in range(len(page.tasks))],
            "quotes": quotes,
            "repeats": list(_repeats(page)) if offer.programs else [],
        }
    )
    path = f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:16]}.json"
    owners = {f"_p{index}": each["packages"] for index, each in offer.programs.items()}
    owners |= {f"_t{index}": each["packages"] for index, each in offer.tasks.items()}
    simulated = {  # for the button that offers another seed
        simulator.name: " ".join(owner for owner, packages in owners.items() if simulator.package in packages)
        for simulator in simulators.installed()
    }
    marks = "".join(f' data-{name}s="{own}"' for name, own in simulated.items())
    marker = (
        f'<div id="_programs" hidden data-page="{escape(relative_href(page.address, path))}"'
        f' data-runs="{" ".join(owners)}"{marks}></div>\n'
    )
    return PageData(offer.kit_use, marker, {path: data})


def _setup(page: Page, offer: Offer, files: set[str]) -> Json:
    hosted = relative_href(page.address, f"{kits.FOLDER}/")
    base = offer.source or hosted
    return {
        "pyodide": base + PYODIDE.folder,
        "editor": {package.name: base + package.folder + package.files[0] for package in EDITOR},
        "is_distribution": bool(offer.source),
        "runtime": relative_href(page.address, kits.runtime()[0]),
        "wheels": {name: hosted + wheel.path for name, wheel in WHEELS.items() if name in offer.parts},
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
    figures: Figures
    offer: Offer
    kit: kits.Kit

    def describe(self, quote: Quote) -> Json:
        ask = self.figures.asks.get(quote)
        runs = ([ask.run] if ask.is_inside else [run for _, run in ask.references]) if ask else []
        sources = {_published(run): None for run in runs if run}
        live = ask and self._live(ask)
        packages = ["num2words"] if live and _is_in_words(quote) else []
        if packages and not self.offer.take(self.kit, frozenset(packages)):
            live, packages = None, []
        # Nobody can ask about a claim that stays as it is, and its test may give an answer away.
        is_secret = (quote.question.is_claim and not live) or any(_draws_on_hidden_code(quote, run) for run in sources)
        return {
            "text": None if quote.question.is_claim else self.figures.value(quote),
            "expression": "" if is_secret else _expression(quote),
            "sources": [self._link(run, ask) for run in sources],
            "programs": [self.figures.runs.index(run) for run in sources if run.page is self.page],
            "live": live,
            "packages": packages,
        }

    def _live(self, ask: Ask) -> LiveQuote | None:
        """None unless the browser has all the code that comes before its answer."""
        question = msgspec.to_builtins(ask.question)
        if ask.run and ask.is_inside:
            source = self._source(ask.run, ask.block)
            return source and {"question": question, "inside": {**source, "block": ask.block}, "references": []}
        live: LiveQuote = {"question": question, "inside": None, "references": []}
        for reference, run in ask.references:
            if not (source := self._source(run, len(run.blocks) - 1)):
                return None
            live["references"].append({**source, "source": reference.source, "variable": reference.variable})
        return live if ask.references else None

    def _source(self, run: Run, block: int) -> Source | None:
        if run.page is not self.page:
            return None
        index = self.figures.runs.index(_published(run))
        if index not in self.offer.programs or block >= len(without_hidden_end(run.blocks)):
            return None
        return {"program": index, "swaps": [list(swap) for swap in run.swaps]}

    def _link(self, run: Run, ask: Ask | None) -> Json:
        """To the last block of code that the reader can see before the answer."""
        shown = without_hidden_end(run.blocks[: ask.block + 1] if ask and ask.is_inside else run.blocks)
        if not shown or not shown[-1].code.strip():
            return {}
        index = next(index for index, program in enumerate(run.page.programs) if program is run.program)
        address = "" if run.page is self.page else relative_href(self.page.address, run.page.address)
        return {"name": run.program.name, "href": f"{address}#{block_id(Place(index, len(shown) - 1))}"}


def _published(run: Run) -> Run:
    """The program on the page, of which this may be a variant."""
    return run.original if run.swaps and run.original else run


def _draws_on_hidden_code(quote: Quote, run: Run) -> bool:
    """Whether its expression has a word that only hidden code has."""
    if not (hidden := " ".join(block.code for block in run.blocks if block.options.code == "hide")):
        return False
    shown = " ".join(block.code for block in run.blocks if block.options.code != "hide")
    words = set(_WORD.findall(quote.question.expression))
    return not shown or bool(words.intersection(_WORD.findall(hidden)).difference(_WORD.findall(shown), ALWAYS_KNOWN))


def _is_in_words(quote: Quote) -> bool:
    return any(name in quote.question.format.lower() for name in ("words", "ordinal"))


def _expression(quote: Quote) -> str:
    return " ".join([*([f"in {quote.inside}:"] if quote.inside else []), *quote.question.expression.split()])
