"""What other tools would understand, or what is nearly right, and Markdown would publish as it stands."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from lessonbake.problems import Slip
from lessonbake.read.raw_html import unclosed_comment
from lessonbake.read.syntax.tokens import take
from lessonbake.runtime.spelling import did_you_mean, listed

_CALLOUTS = ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")
_LABEL = re.compile(r"\{#([^\W\d][\w:.-]*)\}")
_ATTRIBUTES = re.compile(r"\{\s*(?:[#.][A-Za-z]|[A-Za-z]+\s*=|(?:eq|fig)[-:])[^{}\n]*\}")
_FOOTNOTE = re.compile(r"\[\^[\w-]+\]")
_WHERE_LABELS_GO = (
    "Write `{#name}` at the end of a heading, or after a formula's closing `$$` on the same line."
    " A figure or table is labelled on the block that shows it, and an image is sized in HTML."
)


def stray(state: StateInline, silent: bool) -> bool:
    """Runs last, so only on what no other rule took."""
    text, start, end = state.src, state.pos, state.posMax
    if text.startswith("<!--", start):
        return take(state, silent, 4, "slip", piece=unclosed_comment())
    if silent or text[start] not in "{[":
        return False
    if note := _FOOTNOTE.match(text, start, end):
        notes = [f"[^{label}]" for label, _ in state.env.get("defined_footnotes", ())]
        advice = did_you_mean(
            note[0], notes, f"Write it below as `{note[0]}: …`. If this is code, put it in backticks."
        )
        return take(
            state, silent, len(note[0]), "slip", piece=Slip(f"there is no footnote `{note[0]}`", advice, note[0])
        )
    label = _LABEL.match(text, start, end)
    can_have_attributes = bool(state.tokens) and state.tokens[-1].type in ("image", "link_close", "tex")
    if found := label or (can_have_attributes and not state.pending.strip() and _ATTRIBUTES.match(text, start, end)):
        slip = Slip(f"`{found[0]}` does nothing here, and would be shown as text", _WHERE_LABELS_GO, found[0])
        return take(state, silent, len(found[0]), "slip", piece=slip, label=label and label[1])
    return False


def stray_blocks(state: StateCore) -> None:
    """Runs before footnotes are moved, or dropped for not being used."""
    notes = [token for token in state.tokens if token.type == "footnote_reference_open" and token.map]
    state.env["defined_footnotes"] = [(token.meta["label"], (token.map or [0])[0] + 1) for token in notes]
    for index, token in enumerate(list(state.tokens)):
        opens_quote = index >= 2 and state.tokens[index - 2].type == "blockquote_open"
        if token.type == "inline" and (slip := _stray_opening(token.content, opens_quote)):
            state.tokens.append(Token("slip", "", 0, map=token.map, meta={"piece": slip}))


def _stray_opening(text: str, opens_quote: bool) -> Slip | None:
    if opens_quote and (callout := re.match(r"\[!(\w+)\](?![(\[])", text)):
        if callout[1].upper() in _CALLOUTS:
            return Slip("a callout's first line holds only its kind", "Move the rest to the next line.", callout[0])
        advice = did_you_mean(callout[1], _CALLOUTS, f"The kinds are {listed(_CALLOUTS)}.")
        return Slip(f"unknown callout `{callout[1]}`", advice, callout[0])
    if re.match(r"::\s*(?:details|faq|hint|lessons|task)\b", text):
        return Slip("a container opens with three colons", "Write `:::`.", "::")
    return None
