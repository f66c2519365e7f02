"""What each block shows, with its figures and tables numbered."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from lessonbake.document.code import Phrase, Place
from lessonbake.document.nodes import Inline, ProgramCode
from lessonbake.document.walk import walk
from lessonbake.messages.outputs import Output, Replay, Rich, Table, Text, Traceback
from lessonbake.problems import Problem
from lessonbake.read.model import Labelling, Page

Kind = Literal["Figure", "Table"]


class Exhibit(Struct, frozen=True):
    """Outputs that stand together under one number and caption, or one output that has neither."""

    outputs: tuple[Output, ...]
    alt: Phrase | None = None
    caption: tuple[Inline, ...] | str | None = None  # the block's has markup; `display`'s is plain text
    label: str | None = None
    kind: Kind = "Figure"
    number: int | None = None

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}"


def arrange(
    page: Page, outputs: Mapping[Place, tuple[Output, ...]], problems: list[Problem]
) -> dict[Place, tuple[Exhibit, ...]]:
    """`outputs` lacks the blocks that did not run to their end."""
    labellings = _by_block(page, outputs, problems)
    counts: Counter[Kind] = Counter()
    arranged = {}
    code = (node for node in walk(page.nodes) if isinstance(node, ProgramCode)) if outputs else ()
    for place in (place for node in code for place in node.places if place in outputs):
        exhibits = _grouped(outputs[place], labellings.get(place))
        for index, exhibit in enumerate(exhibits):
            if exhibit.caption is not None or exhibit.label:
                counts[exhibit.kind] += 1
                exhibits[index] = replace(exhibit, number=counts[exhibit.kind])
        arranged[place] = tuple(exhibits)
    return arranged


def _is_visual(output: Output) -> bool:
    return not isinstance(output, Text | Traceback)


def _labelled(outputs: Sequence[Output]) -> list[int]:
    """Which of them a block's caption may belong to. A replay is one only where there is no other."""
    visual = [index for index, output in enumerate(outputs) if _is_visual(output)]
    return [index for index in visual if not isinstance(outputs[index], Replay)] or visual


def _by_block(
    page: Page, outputs: Mapping[Place, tuple[Output, ...]], problems: list[Problem]
) -> dict[Place, Labelling]:
    found: dict[Place, Labelling] = {}
    for own in page.labellings:
        if not all(place in outputs for place in own.places):
            continue
        places = [place for place in own.places for _ in outputs[place]]
        if showing := [places[index] for index in _labelled([each for place in own.places for each in outputs[place]])]:
            inherited = found.get(showing[-1], own)
            found[showing[-1]] = replace(
                own,
                alt=inherited.alt if own.alt is None else own.alt,
                caption=inherited.caption if own.caption is None else own.caption,
            )
        elif not own.is_inherited:
            option = "label" if own.label else "caption" if own.caption is not None else "alt"
            message = f"this block has `{option}=`, but shows no figure or table"
            advice = (
                "Move it to the block that draws one, or show a table with `lessonbake.display(…)`."
                " A figure that is closed, or in a `quiet` block, is not shown."
            )
            problems.append(Problem(page.file, own.line, message, advice, f"{option}="))
    return found


def _grouped(outputs: tuple[Output, ...], labelling: Labelling | None) -> list[Exhibit]:
    """A block's caption spans its figures, or else its tables, apart from those that `display` gave their own."""
    alt, visual = labelling.alt if labelling else None, _labelled(outputs)
    exhibits = [
        Exhibit((output,), alt if index in visual else None, getattr(output, "caption", None), kind=_kind(output))
        for index, output in enumerate(outputs)
    ]
    if not labelling or (labelling.caption is None and not labelling.label):
        return exhibits
    free = [index for index in visual if exhibits[index].caption is None]
    if not free:
        own = exhibits[visual[0]]
        exhibits[visual[0]] = replace(own, label=labelling.label, caption=labelling.caption or own.caption)
        return exhibits
    wanted = "Table" if (labelling.label or "").startswith(("tab", "tbl")) else "Figure"
    first, *others = [index for index in free if exhibits[index].kind == wanted] or free
    kind, last = exhibits[first].kind, first
    is_named_a_figure = isinstance(outputs[first], Rich) and (labelling.label or "").startswith("fig")
    for index in visual[visual.index(first) + 1 :]:
        if index not in others or exhibits[index].kind != kind:
            break
        last = index
    group = Exhibit(outputs[first : last + 1], labelling.alt, labelling.caption, labelling.label, kind)
    group = replace(group, kind="Figure") if is_named_a_figure else group  # whatever tables its HTML holds
    return [*exhibits[:first], group, *exhibits[last + 1 :]]


def _kind(output: Output) -> Kind:
    is_table = isinstance(output, Table) or (isinstance(output, Rich) and "<table" in output.text)
    return "Table" if is_table else "Figure"
