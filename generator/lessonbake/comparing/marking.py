"""Mark what differs between two versions of a part, and leave out what is far from any difference."""

import re
from collections.abc import Collection, Sequence

from lessonbake.comparing.pairing import differing, overlap, paired
from lessonbake.comparing.parts import Part
from lessonbake.comparing.tree import Element, parse
from lessonbake.comparing.words import split_into_words

_TAGS = ("del", "ins")
_LINES_AROUND = 2
_ENDS_SENTENCE = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][\"”’)]?\s+$|[。！？]$")  # noqa: RUF001


def marked(before: Part, after: Part) -> tuple[Element, Element]:
    old, new = parse(before.html), parse(after.html)
    if after.kind == "lines":
        return _lines(old, new)
    if after.kind == "table":
        _mark_cells(old, new)
    elif after.kind == "figure":
        if not any(side.all("svg", "img") for side in (old, new)):  # displayed HTML that is only words
            _mark_words(old, new)
        _add_descriptions(old, new)
    else:
        for side, changed in zip((old, new), _mark_words(old, new), strict=True):
            _shorten(next(child for child in side.children if isinstance(child, Element)), changed)
    return old, new


def _add_descriptions(old: Element, new: Element) -> None:
    """What a screen reader says of each, if that differs. It may be all that does."""
    said = [
        " ".join(filter(None, (each.attributes.get(name) for each in side.walk() for name in ("alt", "aria-label"))))
        for side in (old, new)
    ]
    if said[0] != said[1]:
        descriptions = [Element("p", {"class": "diff-described"}, [f"Described as: {words}"]) for words in said]
        _mark_words(*descriptions)
        for side, description in zip((old, new), descriptions, strict=True):
            side.children.append(description)


def _mark_words(old: Element, new: Element) -> tuple[set[Element], set[Element]]:
    """Gives the words of each that differ, or that stand where the other has more."""
    sides = [[word for word in split_into_words(side) if word.key != " "] for side in (old, new)]
    changed = set[Element](), set[Element]()
    for stretches in differing(*([word.key for word in words] for words in sides)):
        for words, stretch, tag, own in zip(sides, stretches, _TAGS, changed, strict=True):
            for index in stretch:
                words[index].mark(tag)
            own.update(word.element for word in words[max(stretch.start - (not stretch), 0) : max(stretch.stop, 1)])
    return changed


def _shorten(paragraph: Element, changed: set[Element]) -> None:
    """To the sentences that changed, and one on each side, since that may draw the conclusion."""
    sentences, ending = [Element("")], ""
    for child in paragraph.children:
        assert isinstance(child, Element)
        if _ENDS_SENTENCE.search(ending) and not child.text[:1].islower():
            sentences.append(Element(""))
        sentences[-1].children.append(child)
        ending = (ending + child.text)[-10:]
    if wanted := {index for index, each in enumerate(sentences) if not changed.isdisjoint(each.walk())}:
        for index in set(range(len(sentences))) - wanted:
            sentences[index] = Element("span", {"class": "diff-same"}, [sentences[index]])
        paragraph.children = [*_near(sentences, wanted, 1, Element("span", {"class": "diff-same"}, ["… "]))]


def _near(things: Sequence[Element], wanted: Collection[int], reach: int, gap: Element) -> list[Element]:
    """`gap` stands for each run of the others."""
    kept = {index + step for index in wanted for step in range(-reach, reach + 1)}
    shown = (index for index in range(len(things)) if index in kept or index - 1 in kept or not index)
    return [things[index] if index in kept else gap for index in shown]


def _likeness(old: Element, new: Element) -> float:
    """Of two lines or rows. Never 0, since one in which every number has moved is still the same one."""
    return 0.1 + overlap(set(old.text.split()), set(new.text.split()))


def _lines(old: Element, new: Element) -> tuple[Element, Element]:
    before, after = ([Element("span", {}, [line]) for line in side.text.rstrip().split("\n")] for side in (old, new))
    pairs = paired(before, after, lambda line: line.text, _likeness)
    wanted = {index for index, (one, other) in enumerate(pairs) if not (one and other and one.text == other.text)}
    for one, other in (pairs[index] for index in wanted):
        if one and other:
            _mark_words(one, other)
        for line, tag in zip((one, other), _TAGS, strict=True):
            if line:
                line.add_class(f"diff-{tag}")
                line.children = line.children if one and other else [Element(tag, {}, line.children)]

    def side(which: int) -> Element:
        lines = [pair[which] or Element("span", {"class": "diff-absent"}) for pair in pairs]
        shown = _near(lines, wanted, _LINES_AROUND, Element("span", {"class": "diff-same"}, ["⋮"]))
        return Element("pre", {"class": "diff-lines"}, [each for line in shown for each in (line, "\n")])

    return side(0), side(1)


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row.children if isinstance(cell, Element) and cell.tag in ("th", "td")]


def _looks(cell: Element) -> str:
    return "\0".join(word.key for word in split_into_words(parse(Element("", {}, cell.children).html)))


def _mark_cells(old: Element, new: Element) -> None:
    before, after = old.all("tr"), new.all("tr")
    if not (before and after):
        return
    looks = {cell: _looks(cell) for row in (*before, *after) for cell in _cells(row)}
    for row in (*before, *after):  # so that a row's text has its cells apart
        row.children = [each for cell in _cells(row) for each in (cell, " ")]
    heads = _cells(before[0]), _cells(after[0])
    columns = [
        [None if head is None else own.index(head) for head, own in zip(pair, heads, strict=True)]
        for pair in paired(*heads, looks.__getitem__, _likeness)
    ]
    rows = paired(before, after, lambda row: "\n".join(looks[cell] for cell in _cells(row)), _likeness)
    wanted = set()
    for index, pair in enumerate(rows):
        cells = [_cells(row) if row else [] for row in pair]
        is_regular = [*map(len, cells)] == [*map(len, heads)]
        for places in columns if is_regular else [[place] * 2 for place in range(max(map(len, cells)))]:
            one, other = (
                own[place] if place is not None and place < len(own) else None
                for own, place in zip(cells, places, strict=True)
            )
            if not (one and other and looks[one] == looks[other]):
                wanted.add(index)
                _mark_cell(one, other)
    if wanted and not any("rowspan" in cell.attributes for cell in looks):
        for which, table in enumerate((old, new)):
            _drop_far_rows(table, [pair[which] for pair in rows], wanted, len(heads[which]))


def _mark_cell(old: Element | None, new: Element | None) -> None:
    _mark_words(old or Element(""), new or Element(""))
    for cell, tag in zip((old, new), _TAGS, strict=True):
        if cell:
            cell.add_class(f"diff-{tag}")


def _drop_far_rows(table: Element, rows: Sequence[Element | None], wanted: set[int], width: int) -> None:
    gap = Element("tr", {}, [Element("td", {"colspan": str(width), "class": "diff-same"}, ["⋮"])])
    body = {row for holder in table.all("tbody") or [table] for row in holder.all("tr")}
    kept, is_in_gap = set(_near([row or gap for row in rows], wanted, _LINES_AROUND, gap)), False
    for row in filter(None, rows[1:]):
        is_far = row in body and row not in kept
        if is_far:
            row.tag, row.children = "", [] if is_in_gap else [gap]
        is_in_gap = is_far
