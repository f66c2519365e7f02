"""What a page shows at each setting, as the files that its script fetches. templates/types/sweeps.js describes them."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from html import escape
from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.ranges import Range
from lessonbake.baking.sweeps import quotes_in
from lessonbake.baking.swept import BakedSetting, BakedSweep, at_setting
from lessonbake.baking.written import written_path
from lessonbake.document import nodes as n
from lessonbake.document.code import Place, Quote
from lessonbake.document.walk import walk
from lessonbake.for_browser.runnables import published_figures
from lessonbake.in_browser.page import Figures, Json
from lessonbake.locks import deployed
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Site
from lessonbake.render.blocks import block_id
from lessonbake.render.body import BodyRenderer
from lessonbake.render.controls import control_id, part_name
from lessonbake.render.links import Destination, Links, relative_href
from lessonbake.render.outlines import Outlines
from lessonbake.render.page_data import FOLDER

_Fragment = n.Formula | n.Image | n.Link | n.HtmlTag | n.Html
_MOST_INLINE = 24_000  # bytes of one thing's HTML at all its settings; more is fetched setting by setting


class _SettingLinks(Links):
    """A file that the program writes anew at each setting is published under its content."""

    def __init__(self, links: tuple[Site, Outlines, list[Problem]], own: BakedPage, there: BakedPage) -> None:
        super().__init__(*links, there.published_files)
        self._own, self._there = own, there
        self.published: dict[str, bytes] = {}

    def follow(self, page: Page, link: n.Link | n.Image) -> Destination:
        destination = super().follow(page, link)
        if heading := _heading_named_by(page, link):
            return replace(destination, name=self._there.fill(heading.text))
        path = written_path(page, link, self._there.published_files)
        if not path or (data := self._there.published_files[path]) == self._own.published_files.get(path):
            return destination
        moved = f"{deployed.FOLDER}/{_digest(data)}/{posixpath.basename(path)}"
        self.published[moved] = data
        return replace(destination, href=relative_href(page.address, moved))


class SweepWriter:
    def __init__(self, site: Site, page: Page, baked: BakedPage, outlines: Outlines, problems: list[Problem]) -> None:
        self._site, self._page, self._baked, self._outlines, self._problems = site, page, baked, outlines, problems
        self._numbers = {quote: number for number, quote in enumerate(page.quotes)}
        self.files: dict[str, bytes] = {}
        self.parts: set[str] = set()  # the names of the elements that follow the controls
        self._fragments = {each: list(self._find_fragments(each)) for each in baked.sweeps}

    def write(self, runnable: Mapping[int, int]) -> str:
        """Gives the element that tells the script where to begin. `runnable` is as in the page's data."""
        address = self._publish([self._describe(each, runnable) for each in self._baked.sweeps if each.settings])
        return f'<div id="_sweeps" hidden data-page="{escape(address)}"></div>\n'

    def _publish(self, value: object) -> str:
        data = msgspec.json.encode(value)
        self.files[path := f"{FOLDER}/{_digest(data)}.json"] = data
        return relative_href(self._page.address, path)

    def _find_fragments(self, baked: BakedSweep) -> Iterator[tuple[_Fragment, list[Quote], list[str]]]:
        """Each node that must be drawn again, with the quotes and the written files that it depends on."""
        page, moving = self._page, {planned.quote for planned in baked.sweep.quotes}
        written = {path for path, each in self._baked.offered.items() if each.writer in baked.sweep.programs}
        captions = [node for labelling in page.labellings for node in labelling.caption or ()]
        for node in walk([*page.nodes, *captions], not_into=(n.ProgramCode, n.Html, n.HtmlTag)):
            if not isinstance(node, _Fragment):
                continue
            quotes = quotes_in(node)
            if isinstance(node, n.Link):  # whose words have elements of their own
                heading = _heading_named_by(page, node)
                quotes = [
                    quote for each in (*node.title, *(heading.children if heading else ())) for quote in quotes_in(each)
                ]
            links = (each for each in walk([node]) if isinstance(each, n.Link | n.Image))
            files = [path for link in links if (path := written_path(page, link, written))]
            parts = _tags_with_values(node) if isinstance(node, n.Html) else [node]
            if parts and (files or moving.intersection(quotes)):
                self.parts.update(map(part_name, parts))
                yield node, quotes, files

    def _describe(self, baked: BakedSweep, runnable: Mapping[int, int]) -> Json:
        sweep, page = baked.sweep, self._page
        moving = {planned.quote for planned in sweep.quotes}
        described = (each.places for each in page.labellings if moving.intersection(each.alt or ()))
        places = list(dict.fromkeys([*sweep.places, *(place for own in described for place in own)]))
        blocks: dict[Place, list[bytes]] = defaultdict(list)
        fragments: dict[int, list[bytes]] = defaultdict(list)
        drawn: dict[Hashable, bytes] = {}
        faults: dict[int, Problem] = {}
        for at in baked.settings:
            problems: list[Problem] = []
            links = _SettingLinks((self._site, self._outlines, problems), self._baked, at.baked)
            renderer = BodyRenderer(self._site, page, at.baked, self._outlines, problems, self.parts, links)
            for place in places:
                can_run = place.block < runnable.get(place.program, 0)
                figures = published_figures(page.block_at(place), at.baked.exhibits[place]) if can_run else None
                blocks[place].append(_drawing(renderer.blocks.outputs_alone(place), figures))
            for index, (node, quotes, files) in enumerate(self._fragments[baked]):
                key = index, *map(at.baked.value, quotes), *map(at.baked.published_files.get, files)
                if key not in drawn:
                    drawn[key] = _drawing(
                        renderer.render([node]) if isinstance(node, n.Html) else renderer.inline([node])
                    )
                fragments[index].append(drawn[key])
            self.files |= renderer.blocks.pictures | links.published
            for problem in problems:
                faults.setdefault(problem.line, at_setting(problem, sweep.words(at.setting)))
        self._problems += self._not_as_published(faults)
        quotes_shown = {str(self._numbers[quote]): _answers(quote, baked.settings) for quote in moving}
        return {
            "controls": list(map(self._control, sweep.ranges)),
            "code": self._code(sweep.ranges),
            "quotes": {number: _column(each) for number, each in sorted(quotes_shown.items()) if len({*each}) > 1},
            "blocks": {block_id(place): self._html(each) for place, each in blocks.items() if len({*each}) > 1},
            "fragments": [self._html(each) for each in fragments.values() if len({*each}) > 1],
        }

    def _not_as_published(self, faults: dict[int, Problem]) -> list[Problem]:
        """Without those of the page as published, which are reported with it."""
        if not faults:
            return []
        problems: list[Problem] = []
        BodyRenderer(self._site, self._page, self._baked, self._outlines, problems).render(self._page.nodes)
        return [fault for line, fault in faults.items() if all(problem.line != line for problem in problems)]

    def _html(self, shown: list[bytes]) -> Json:
        column = _column(shown)
        is_large, drawings = sum(map(len, column["values"])) > _MOST_INLINE, map(msgspec.Raw, column["values"])
        return column | {"values": [self._publish(each) if is_large else each for each in drawings]}

    def _is_shown(self, control: Range) -> bool:
        return self._page.block_at(control.place).options.code != "hide"

    def _control(self, control: Range) -> Json:
        is_shown, positions = self._is_shown(control), range(len(control.values))
        return {
            "id": control_id(self._baked, control),
            "texts": control.texts(self._site.settings.say),
            "words": [str(value) for value in control.values],
            "own": control.own,
            "program": control.place.program,
            "name": control.control.name if is_shown else None,
            "codes": list(map(control.code, positions)) if is_shown else [],
        }

    def _code(self, ranges: Sequence[Range]) -> dict[str, list[str | int]]:
        """Each shown block that has a control's value in it, with that control's position in the place of the value."""
        blocks: dict[str, list[str | int]] = {}
        for at, each in sorted(enumerate(ranges), key=lambda item: item[1].assignment.value, reverse=True):
            if self._is_shown(each):
                pieces = blocks.setdefault(block_id(each.place), [self._page.block_at(each.place).code])
                code, (start, end) = str(pieces[0]), each.assignment.value
                pieces[:1] = [code[:start], at, code[end:]]
        return blocks


def _heading_named_by(page: Page, link: n.Link | n.Image) -> n.Heading | None:
    """That of this page whose words an empty link prints."""
    is_empty = isinstance(link, n.Link) and not link.children
    return next((each for each in page.headings if is_empty and f"#{each.anchor}" == unquote(link.address or "")), None)


def _tags_with_values(html: n.Html) -> list[n.Node]:
    """Those with a quote or an address in them, or with a quote after them; and formulas."""
    tags: list[n.Node] = [node for node in html.children if isinstance(node, n.Formula)]
    last = None
    for node in html.children:
        last = node if isinstance(node, n.HtmlTag) else last
        if last and (
            isinstance(node, n.Quoted)
            or (node is last and any(not isinstance(each, n.RawHtml) for each in last.children))
        ):
            tags.append(last)
    return tags


def _drawing(html: str, figures: Figures | None = None) -> bytes:
    """`figures` are for the browser to compare its own run with."""
    return msgspec.json.encode({"html": html, "figures": figures})


def _answers(quote: Quote, settings: Sequence[BakedSetting]) -> list[str | bool]:
    return [quote not in at.false_claims if quote.expression.is_claim else at.baked.value(quote) for at in settings]


def _column(shown: Sequence[Hashable]) -> Json:
    """Each value once, and which of them each setting has."""
    positions = {value: position for position, value in enumerate(dict.fromkeys(shown))}
    return {"values": list(positions), "at": [positions[value] for value in shown]}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
