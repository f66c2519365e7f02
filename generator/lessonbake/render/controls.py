"""Controls as HTML. They are disabled, and show only their values, until the page's script takes them up."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING

from lessonbake.baking.gather import BakedPage
from lessonbake.document import nodes as n
from lessonbake.document.code import Control
from lessonbake.read.model import Page

if TYPE_CHECKING:
    from lessonbake.baking.ranges import Range

_MOST_BUTTONS = 6  # a longer choice is a menu


def part_name(node: n.Node) -> str:
    """A caption that `like=` copies has the place of the original, but a line of its own."""
    return f"{node.span.line}.{node.span.start}"


def control_id(baked: BakedPage, control: "Range") -> str:
    return f"_c{list(baked.ranges).index(control.control)}"


def _address_key(page: Page, baked: BakedPage, control: Control) -> str:
    """What it is called in the page's address. A name in hidden code is not published."""

    def key(each: Control) -> str:
        is_hidden = page.block_at(baked.ranges[each].place).options.code == "hide"
        return ("-".join(re.findall(r"\w+", each.label.lower())) or "value") if is_hidden else each.name

    number = [each for each in baked.ranges if key(each) == key(control)].index(control) + 1
    return key(control) + f".{number}" * (number > 1)


def controls_html(
    node: n.Controls,
    page: Page,
    baked: BakedPage,
    inline: Callable[[Sequence[n.Inline]], str],
    say: Callable[[str], str],
) -> str:
    rows = []
    for item in node.children:
        label = inline(item.children)
        if own := baked.ranges.get(item.control):
            name, texts = control_id(baked, own), [escape(text) for text in own.texts(say)]
            rows.append(
                f'<div class="control" id="{name}" data-key="{_address_key(page, baked, item.control)}">'
                f'<label id="{name}l" for="{name}i">{label}</label>\n'
                f"{_input(own, name, texts)}\n"
                f'<b style="min-width:{min(max(map(len, texts)), 12)}ch">{texts[own.own]}</b></div>\n'
            )
    return f'<fieldset class="controls" disabled>\n{"".join(rows)}</fieldset>\n'


def _input(control: "Range", name: str, texts: list[str]) -> str:
    """Its value is a position. A browser is not to bring back the last visit's, which the page would not be showing."""
    own, common = control.own, f'id="{name}i" autocomplete="off"'
    if control.kind == "slider":
        return f'<input {common} type="range" max="{len(texts) - 1}" value="{own}" aria-valuetext="{texts[own]}">'
    if control.kind == "switch":
        return f'<input {common} type="checkbox" role="switch"{" checked" * own}>'
    if len(texts) > _MOST_BUTTONS:
        options = (f'<option value="{at}"{" selected" * (at == own)}>{text}</option>' for at, text in enumerate(texts))
        return f"<select {common}>{''.join(options)}</select>"
    radio = f'type="radio" name="{name}" autocomplete="off"'
    buttons = (
        f'<label><input {radio} value="{at}"{" checked" * (at == own)}>{text}</label>' for at, text in enumerate(texts)
    )
    return f'<span role="radiogroup" aria-labelledby="{name}l">{" ".join(buttons)}</span>'
