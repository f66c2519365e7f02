"""TeX as MathML, with quoted values put in so that they keep their meaning."""

import itertools
import re
from collections.abc import Sequence
from html import escape, unescape
from typing import NamedTuple

from lessonbake.baking.gather import BakedPage
from lessonbake.document.nodes import Formula
from lessonbake.document.walk import text_of
from lessonbake.problems import ProblemError
from lessonbake.render.tex_converter import GREEK, BadTex, attempt
from lessonbake.render.tex_rows import in_rows

_NUMBER = re.compile(r"(?P<sign>[-+]?)(?P<digits>\d[\d,]*(?:\.\d*)?)(?:[eE](?P<exponent>[-+]?\d+))?(?P<percent>%?)")
_OVERLINE = '<mo stretchy="true">\u0332</mo></mover>'  # which Chromium puts askew, so the theme draws it
_HAS_TEX = re.compile(r"[\\${}~]")
_STAND_IN = "73577357"
_TAKES_TEXT = r"text(?!color|style)[a-z]*|[mhf]box|emph|tag\*?|f?colorbox(?:\s*\{[^{}]*\})+"
_PIECE = re.compile(rf"(\\(?:{_TAKES_TEXT})\s*\{{)|\\.|[{{}}$]", re.DOTALL)
_ENDS_IN_OPERAND = re.compile(
    rf"(?:(?<![\\a-zA-Z])[a-zA-Z]+|\\(?:{'|'.join(GREEK.split())})|[\d)\]}}'])(?:\s|\\[ ,;])*$"
)
_AWAITS_ARGUMENT = re.compile(
    r"(?:\\(?:[a-z]*(?:frac|binom|set|color)|begin|tag\*?|href)\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\sqrt\[[^\]]*\])\s*$"
)
# A sum needs no brackets between two of these.
_APART = r"[=<>+,;:&]|\\(?:[lg]eq?|neq?|approx|equiv|sim|to|(?:[Rr]ight|[Ll]eft)arrow|q?quad)(?![a-zA-Z])|\\\\"
_TAKES_A_GROUP = re.compile(r"(?:[\^_]|\\sqrt|\\[dt]?frac)\s*$")
_OPENS_A_SUM = re.compile(rf"(?:^|[(\[{{$]|{_APART})\s*$")
_CLOSES_A_SUM = re.compile(rf"\s*(?:$|[-)\]}}.$]|\\(?:pm|mp|right|end|tag)\b|{_APART})")
# TeX has no way to write some characters exactly. They pass through the converter as private-use characters.
_SHELTER = {code: 0xF0000 + code for code in range(128) if not chr(code).isalnum()}
_UNSHELTER = {sheltered: escape(chr(code)).replace(" ", "\xa0") for code, sheltered in _SHELTER.items()}
# Numbers come from labels and tags alone, or there would be two series.
_SELF_NUMBERING = re.compile(r"(\\(?:begin|end)\s*\{(?:align|alignat|equation|gather|multline))\}")


class TexValue(NamedTuple):
    text: str
    format: str


def as_mathml(pieces: Sequence[str | TexValue], display: bool, subject: str = "this TeX") -> str:
    """With the formula's number after it, if it has one. The strings are TeX.

    Raises BadTex, which calls it by the `subject`.
    """
    tex = _SELF_NUMBERING.sub(r"\1*}", in_rows("".join(as_tex(pieces))))
    if not tex.strip():  # it only defined macros
        return ""
    try:
        mathml = _with_numbers(tex, display) if "\\tag" in tex else _typeset(tex, display)
    except ProblemError as error:
        lines_in = error.lines_in if isinstance(error, BadTex) else 0
        raise BadTex(f"{subject} cannot be typeset: {error.message}", error.advice, error.mark, lines_in) from None
    # Only some browsers draw a <menclose>, so the theme does, and they must not draw it a second time.
    mathml = mathml.replace("<menclose notation=", "<mrow data-notation=").replace("</menclose>", "</mrow>")
    return mathml.translate(_UNSHELTER).replace(_OVERLINE, _OVERLINE.replace("<mo", '<mo class="rule"'))


def _typeset(tex: str, display: bool) -> str:
    if mathml := attempt(tex, display):
        return mathml
    from lessonbake.render.tex_gaps import with_gaps_filled

    return with_gaps_filled(tex, display)


def _with_numbers(tex: str, display: bool) -> str:
    from lessonbake.render.tex_tags import tagged

    tex, whole, rows = tagged(tex)
    mathml = _typeset(tex, display)
    for word, text in rows.items():
        number = _typeset(f"\\text{{{text}}}", False).removeprefix("<math>").removesuffix("</math>")
        mathml = mathml.replace(f"<mtext>{word}</mtext>", f'<mrow class="equation-number">{number}</mrow>')
    if whole is None:
        return mathml
    number = _typeset(f"\\text{{{whole}}}", False) if _HAS_TEX.search(whole) else escape(whole)
    return f'{mathml}<span class="equation-number">{number}</span>'


def as_words(text: str) -> str:
    """TeX in text mode, such as a tag, as plain text."""
    try:
        return (
            unescape(re.sub("<[^>]*>", "", as_mathml([f"\\text{{{text}}}"], False))) if _HAS_TEX.search(text) else text
        )
    except BadTex:  # which is reported where it was typed
        return text


def filled(formula: Formula, baked: BakedPage) -> list[str | TexValue]:
    phrase = text_of(formula.children)
    return [each if isinstance(each, str) else TexValue(baked.value(each), each.expression.format) for each in phrase]


def as_tex(pieces: Sequence[str | TexValue]) -> list[str]:
    """Each piece, with the punctuation of values still sheltered. A value that needs brackets starts with `{(`."""
    tex: list[str] = []
    for piece, following in itertools.pairwise([*pieces, ""]):
        after = following if isinstance(following, str) else "x"  # another value is an operand
        tex.append(piece if isinstance(piece, str) else _as_group(piece, "".join(tex), after))
    return tex


def _as_group(value: TexValue, before: str, after: str) -> str:
    if _is_in_text(before):
        return "{" + value.text.translate(_SHELTER) + "}"
    if number := _NUMBER.fullmatch(value.text.strip()):
        sign, tex = number["sign"], number["digits"].replace(",", "{,}")
        if number["exponent"]:
            tex += rf"\times10^{{{int(number['exponent'])}}}"
        tex += r"\%" * len(number["percent"])
        has_parts = bool(number["exponent"] or number["percent"])
    else:
        sign, tex = "", r"\text{" + value.text.translate(_SHELTER) + "}"
        has_parts = bool(re.search(r"[-+*/]", value.text) and re.search(r"\d| [-+] ", value.text))  # 1/3, x + 1
    is_argument = _AWAITS_ARGUMENT.search(before[-200:])
    before = "" if is_argument else before[-200:]
    is_loose = not (number or is_argument or _TAKES_A_GROUP.search(before))
    is_base = re.match(r"[\s}]*[\^!]", after)
    follows_operand = _ENDS_IN_OPERAND.search(before)
    if "+" in value.format and sign and follows_operand and not is_base:  # `a {{ b:+ }} x` adds or subtracts
        return f"{sign}{{{tex}}}"
    needs_brackets = (
        (is_base and (sign or has_parts))
        or (is_loose and _is_sum(value.text) and not (_OPENS_A_SUM.search(before) and _CLOSES_A_SUM.match(after)))
        or (is_loose and has_parts and re.match(r"\s*[a-zA-Z(]", after))
        or (has_parts and not (number and number["percent"]) and re.search(r"(?:/|\\div)\s*$", before))
        or (follows_operand and (sign or (has_parts and not number)))
        or (number and (re.search(r"(?<![\^_])(?<![\^_]\{)\d\}?\s*$", before) or re.match(r"\s*\d", after)))
    )
    return f"{{({sign}{tex})}}" if needs_brackets else f"{{{sign}{tex}}}"


def _is_sum(text: str) -> bool:
    """As `t + 1` is, and `2*(t + 1)` and `2024-03-01` are not."""
    depths = itertools.accumulate((char in "([") - (char in ")]") for char in text)
    outermost = "".join("x" if depth else char for char, depth in zip(text, depths, strict=True))
    return bool(re.search(r"\S ?\+ ?\S|\S - \S|\b[a-z]-[a-z\d]|\d-[a-z]\b", outermost))


def _is_in_text(tex: str) -> bool:
    """Whether its end lies inside a `\\text{…}`, and not in maths within that."""
    is_text = [False]  # for each open group
    for piece in _PIECE.finditer(tex):
        if piece[0] == "}":
            is_text = is_text[:-1] or [False]
        elif piece[0] == "{" or piece[1]:
            is_text.append(bool(piece[1]) or is_text[-1])
        elif piece[0] in ("$", "\\(", "\\)"):
            is_text[-1] = not is_text[-1]
    return is_text[-1]


def number_places(pieces: Sequence[str | TexValue], display: bool, mathml: str) -> list[int]:
    """For each value, which of the formula's <mn> elements it is; or -1 unless it is exactly one of them."""
    places = []
    for index, value in enumerate(pieces):
        if isinstance(value, TexValue):
            trial = as_mathml([*pieces[:index], value._replace(text=_STAND_IN), *pieces[index + 1 :]], display)
            before, node, after = trial.partition(f">{_STAND_IN}</mn>")
            is_alone = node and f"{before}>{value.text}</mn>{after}" == mathml
            places.append(before.count("<mn") - 1 if is_alone else -1)
    return places
