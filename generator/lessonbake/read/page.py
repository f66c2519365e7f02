"""One file as a Page: its format gives a tree, and the rest is the same for every format."""

import bisect
import copy
import posixpath
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from lessonbake.document import nodes as n
from lessonbake.document.code import Place, Quote
from lessonbake.document.walk import text_of, walk
from lessonbake.layout import CONTENT
from lessonbake.problems import Problem
from lessonbake.read.anchors import check_references, find_anchors
from lessonbake.read.controls import with_controls
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats import read_document
from lessonbake.read.model import Labelling, Page, Program
from lessonbake.read.programs import ProgramReader
from lessonbake.read.quotes import in_plain_text
from lessonbake.read.settings import SiteSettings
from lessonbake.read.tasks import read_tasks


def read_page(path: str, text: str, site: SiteSettings) -> Page:
    problems: list[Problem] = []
    whole = Excerpt.of_file(f"{CONTENT}/{path}", text, problems)
    settings, tree = read_document(whole, site)
    title, description = (
        in_plain_text(whole.part(value.text, whole.lines(value.line - 1, value.line)[0])) if value else ()
        for value in (settings.title, settings.description)
    )
    nodes = list(walk(tree, not_into=(n.ProgramCode,)))
    code = sorted((node for node in nodes if isinstance(node, n.ProgramCode)), key=lambda node: node.span.line)
    programs = ProgramReader(whole.file, settings, problems).read(code)
    programs = with_controls(programs, nodes, code, problems)
    tasks = read_tasks(nodes, programs, settings, problems)

    task_titles = walk([word for node in nodes if isinstance(node, n.TaskSection) for word in node.title])
    quotes = _settle_quotes([*task_titles, *title, *description, *nodes], code)
    labellings = tuple(_labellings(code, programs, quotes))
    nodes += walk([word for labelling in labellings for word in labelling.caption or ()])
    headings = tuple(node for node in nodes if isinstance(node, n.Heading))
    for heading in headings:
        heading.text = text_of(heading.children)
    equations = None
    if formulas := [node for node in nodes if isinstance(node, n.Formula)]:
        from lessonbake.read.equations import Equations

        equations = Equations(settings.macros, problems)
        equations.settle(formulas)
    anchors = find_anchors(whole.file, nodes, tasks, problems)
    check_references(text, tree, anchors, problems)

    file_name = posixpath.splitext(posixpath.basename(path))[0]
    return Page(
        path=path,
        settings=settings,
        text=text,
        title=text_of(title) or (headings[0].text if headings else ()) or (file_name,),
        description=text_of(description),
        nodes=tree,
        programs=programs,
        tasks=tasks,
        quotes=tuple(dict.fromkeys(quotes)),
        labellings=labellings,
        headings=headings,
        equations=equations.numbers if equations else {},
        macros=tuple(equations.defined if equations else ()),
        anchors=anchors,
        problems=tuple(problems),
    )


def _settle_quotes(nodes: Sequence[n.Node], code: Sequence[n.ProgramCode], home: Place | None = None) -> list[Quote]:
    """Give each its line and its home, which unless it is given is the nearest block above."""
    quotes = []
    for node in nodes:
        if isinstance(node, (n.Quoted, n.Claim)) and node.quote:
            above = bisect.bisect_left(code, node.span.line, key=lambda each: each.span.line)
            node.quote = replace(node.quote, line=node.span.line, home=code[above - 1].places[-1] if above else home)
            quotes.append(node.quote)
    return quotes


def _labellings(code: Sequence[n.ProgramCode], programs: Sequence[Program], quotes: list[Quote]) -> Iterator[Labelling]:
    """A `like=` block has those that it inherits, and then its own. Their quotes are added to `quotes`."""
    typed = {(node.block.options.alt, node.block.options.caption): node for node in code}
    for node in code:
        is_copy = node.block.options.like and programs[node.places[0].program].like is not None
        for place in node.places if is_copy else ():
            options = programs[place.program].blocks[place.block].options
            inherited = copy.deepcopy(typed[options.alt, options.caption])
            for each in walk([inherited]):
                each.span = replace(each.span, line=node.span.line)
            inherited.places, inherited.block = (place,), replace(inherited.block, options=options)
            yield from _labelling(inherited, quotes, is_inherited=True)
        yield from _labelling(node, quotes, is_inherited=False)


def _labelling(node: n.ProgramCode, quotes: list[Quote], is_inherited: bool) -> Iterator[Labelling]:
    options = node.block.options
    if options.alt is not None or options.caption is not None or options.label:
        quotes += _settle_quotes(list(walk([node])), (), node.places[-1])
        alt = None if options.alt is None else text_of(node.title)
        caption = None if options.caption is None else node.children
        yield Labelling(node.places, node.span.line, alt, caption, options.label, is_inherited)
