"""`[words]{check="test"}` and `[3.11]{.fixed}`, and their near misses."""

import re

from markdown_it.rules_inline import StateInline
from msgspec.structs import replace

from lessonbake.document.code import Quote
from lessonbake.problems import ProblemError
from lessonbake.read import quotes
from lessonbake.read.formats.markdown.tokens import take
from lessonbake.words.spelling import nearest

# The test ends at the first quote mark that the closing brace follows, so it may hold marks of its own kind.
CLAIM_TEST = re.compile(
    r"""\{\s*check\s*=\s*(?P<mark>["'])(?P<test>(?:(?!\{\s*check\s*=)[\s\S]){0,2100}?)(?P=mark)"""
    r"(?:[\s,]+(?P<after>[.\w=]+))?\s*\}",
    re.IGNORECASE,
)
_FIXED = re.compile(r"\{\s*\.fixed\s*\}", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"\{\s*(?P<dot>\.?)(?P<name>[A-Za-z]+)\s*(?P<sign>[=:]?)(?:[^{}]{0,2000}\})?")
_IN_OTHER_BRACKETS = re.compile(r"\] ?[(\[]\s*check\s*[=:]", re.IGNORECASE)
_FORM = 'Write [the words]{check="a < b"} or [3.11]{.fixed}, with nothing between `]` and `{`.'


def claim(state: StateInline, silent: bool) -> bool:
    # While markdown-it looks ahead for a link's end, a claim is left as brackets, or the link could not hold it.
    if state.src[state.pos] != "[" or silent or (closing := state.md.helpers.parseLinkLabel(state, state.pos)) < 0:
        return False
    start, end = state.pos, state.posMax
    if test := CLAIM_TEST.match(state.src, closing + 1, end):
        try:
            piece: Quote | ProblemError | None = _quote_of(test)
        except ProblemError as error:
            piece = error
    elif test := _FIXED.match(state.src, closing + 1, end):
        piece = None
    else:
        return False
    state.push("claim_open", "", 1).meta = {"piece": piece, "words": state.src[start + 1 : closing]}
    state.pos, state.posMax = start + 1, closing
    state.md.inline.tokenize(state)
    state.push("claim_close", "", -1).meta = {"end": test.end()}
    state.pos, state.posMax = test.end(), end
    return True


def _quote_of(test: re.Match[str]) -> Quote:
    """Raises ProblemError."""
    if (after := test["after"]) and after.lower() != "always":
        advice = 'Only `always` can follow it, as in {check="a < b" always}.'
        raise ProblemError(f"a claim's test cannot be followed by `{after}`", advice, test[0])
    quote = quotes.claim(test["test"].replace("\\" + test["mark"], test["mark"]), test[0])
    return replace(quote, is_always=bool(after))


def near_miss(state: StateInline, silent: bool) -> bool:
    """Runs where `claim` did not take the text."""
    text, start = state.src, state.pos
    if text[start] == "]" and not silent and (brackets := _IN_OTHER_BRACKETS.match(text, start, state.posMax)):
        error = ProblemError("a claim's test goes in curly brackets", _FORM, brackets[0])
        return take(state, silent, len(brackets[0]), "problem", piece=error)
    if text[start] != "{":
        return False
    found = _ATTRIBUTES.match(text, start, state.posMax)
    if not found or not (fault := _fault(found, text[start - 1 : start] == "]")):
        return False
    fault.mark = (CLAIM_TEST.match(text, start, state.posMax) or found)[0]
    return take(state, silent, len(fault.mark), "problem", piece=fault)


def _fault(found: re.Match[str], follows_bracket: bool) -> ProblemError | None:
    name = found["name"].lower()
    meant = name if name in ("check", "fixed") else nearest(name, ["check", "fixed"])
    has_attribute_form = bool(found["dot"] or found["sign"] == "=")
    if not (meant and (has_attribute_form or follows_bracket)) and not (follows_bracket and has_attribute_form):
        return None
    if name != meant:
        advice = {"check": "Did you mean `check=`?", "fixed": "Did you mean `.fixed`?", None: _FORM}[meant]
        return ProblemError(f"unknown attribute `{found['name']}`", advice)
    if re.search("=\\s*[“”‘’]|[“”‘’]\\s*}", found[0]):
        return ProblemError(
            "this claim's test is in curly quote marks", 'Retype them as straight ones: {check="a < b"}.'
        )
    return ProblemError("this is nearly a claim, but would be shown as plain text", _FORM)
