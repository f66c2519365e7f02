"""What other tools would understand, or what is nearly right, and Markdown would publish as it stands."""

import re

from markdown_it.rules_inline import StateInline

from lessonbake.problems import ProblemError
from lessonbake.read.formats.markdown import containers
from lessonbake.read.formats.markdown.raw_html import unclosed_comment
from lessonbake.read.formats.markdown.tokens import take
from lessonbake.words.spelling import did_you_mean, listed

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
        return take(state, silent, 4, "problem", piece=unclosed_comment())
    if silent or text[start] not in "{[":
        return False
    if note := _FOOTNOTE.match(text, start, end):
        notes = [f"[^{key[1:]}]" for key in state.env.get("footnotes", {}).get("refs", ())]  # each is `:label`
        advice = did_you_mean(
            note[0], notes, f"Write it below as `{note[0]}: …`. If this is code, put it in backticks."
        )
        return take(
            state,
            silent,
            len(note[0]),
            "problem",
            piece=ProblemError(f"there is no footnote `{note[0]}`", advice, note[0]),
        )
    label = _LABEL.match(text, start, end)
    can_have_attributes = bool(state.tokens) and state.tokens[-1].type in ("image", "link_close", "tex")
    if found := label or (can_have_attributes and not state.pending.strip() and _ATTRIBUTES.match(text, start, end)):
        error = ProblemError(f"`{found[0]}` does nothing here, and would be shown as text", _WHERE_LABELS_GO, found[0])
        return take(state, silent, len(found[0]), "problem", piece=error, label=label and label[1])
    return False


def stray_opening(text: str, opens_block_quote: bool) -> ProblemError | None:
    if opens_block_quote and (callout := re.match(r"\[!(\w+)\](?![(\[])", text)):
        if callout[1].upper() in _CALLOUTS:
            return ProblemError(
                "a callout's first line holds only its kind", "Move the rest to the next line.", callout[0]
            )
        advice = did_you_mean(callout[1], _CALLOUTS, f"The kinds are {listed(_CALLOUTS)}.")
        return ProblemError(f"unknown callout `{callout[1]}`", advice, callout[0])
    if re.match(rf"::\s*(?:{'|'.join(containers.NAMES)})\b", text):
        return ProblemError("a container opens with three colons", "Write `:::`.", "::")
    return None
