"""TeX as MathML, with quoted values put in so that they keep their meaning."""

import functools
import itertools
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

from lessonbake.baking.gather import BakedPage
from lessonbake.document.nodes import Formula
from lessonbake.document.walk import text_of
from lessonbake.problems import ProblemError
from lessonbake.render.tex_rows import in_rows
from lessonbake.words.spelling import did_you_mean

_NUMBER = re.compile(r"(?P<sign>[-+]?)(?P<digits>\d[\d,]*(?:\.\d*)?)(?:[eE](?P<exponent>[-+]?\d+))?(?P<percent>%?)")
_OVERLINE = '<mo stretchy="true">\u0332</mo></mover>'  # which Chromium puts askew, so the theme draws it
_STAND_IN = "73577357"
_PIECE = re.compile(r"(\\(?:text[a-z]*|mbox|emph)\s*\{)|\\.|[{}]", re.DOTALL)
_GREEK = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi
    omega Gamma Delta Theta Lambda Sigma Phi Omega
"""
_ENDS_IN_OPERAND = re.compile(
    rf"(?:(?<![\\a-zA-Z])[a-zA-Z]+|\\(?:{'|'.join(_GREEK.split())})|[\d)\]}}'])(?:\s|\\[ ,;])*$"
)
_AWAITS_ARGUMENT = re.compile(
    r"(?:\\(?:[a-z]*(?:frac|binom|set|color)|begin)\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\sqrt\[[^\]]*\])\s*$"
)
# A sum needs no brackets between two of these.
_APART = r"[=<>+,;:&]|\\(?:[lg]eq?|neq?|approx|equiv|sim|to|(?:[Rr]ight|[Ll]eft)arrow|q?quad)(?![a-zA-Z])|\\\\"
_TAKES_A_GROUP = re.compile(r"(?:[\^_]|\\sqrt|\\[dt]?frac)\s*$")
_OPENS_A_SUM = re.compile(rf"(?:^|[(\[{{]|{_APART})\s*$")
_CLOSES_A_SUM = re.compile(rf"\s*(?:$|[-)\]}}.]|\\(?:pm|mp|right|end)\b|{_APART})")
# TeX has no way to write some characters exactly. They pass through the converter as private-use characters.
_SHELTER = {code: 0xF0000 + code for code in range(128) if not chr(code).isalnum()}
_UNSHELTER = {sheltered: escape(chr(code)).replace(" ", "\xa0") for code, sheltered in _SHELTER.items()}
_SELF_NUMBERING = re.compile(r"(\\(?:begin|end)\s*\{(?:align|alignat|equation|gather|multline))\}")
_COMMON_COMMANDS = f"""
    {_GREEK} frac sqrt sum prod int lim infty partial nabla cdot cdots dots times approx leq geq neq pm hat bar vec
    tilde overline left right begin end text mathbf mathrm mathbb mathcal boldsymbol operatorname sin cos tan log exp
    min max quad qquad rightarrow leftarrow lVert rVert
"""


class BadTex(ProblemError):
    def __init__(self, message: str, advice: str, mark: str, lines_in: int) -> None:
        super().__init__(message, advice, mark)
        self.lines_in = lines_in


class TexValue(NamedTuple):
    text: str
    format: str


def as_mathml(pieces: Sequence[str | TexValue], display: bool, subject: str = "this TeX") -> str:
    """The strings are TeX. Raises BadTex, which calls it by the `subject`."""
    tex = "".join(as_tex(pieces))
    if own := re.search(r"\\(?:label|eqref|ref)\b", tex):
        advice = "Put `{#eq-name}` after the closing `$$`, and refer to it with `[](#eq-name)`."
        raise BadTex(f"`{own[0]}` does not work here", advice, own[0], tex.count("\n", 0, own.start()))
    tex = _SELF_NUMBERING.sub(r"\1*}", in_rows(tex))  # numbers come from labels alone, or there would be two series
    try:
        mathml = _converter().convert_with_local_state(tex, displaystyle=display).translate(_UNSHELTER)
        # Only some browsers draw a <menclose>, so the theme does, and they must not draw it a second time.
        mathml = mathml.replace("<menclose notation=", "<mrow data-notation=").replace("</menclose>", "</mrow>")
        return mathml.replace(_OVERLINE, _OVERLINE.replace("<mo", '<mo class="rule"'))
    except LatexError as error:
        offset, _, reason = str(error).partition(": ")
        unknown = re.match(r'Unknown command "(.+)"', reason)
        advice = "If this is not maths, write the dollar signs as `\\$`."
        if unknown:
            advice = did_you_mean(unknown[1], (f"\\{name}" for name in _COMMON_COMMANDS.split()), advice)
        elif reason.startswith('Found "\\\\"'):
            advice = "Inside braces or brackets, put the lines between `\\begin{gathered}` and `\\end{gathered}`."
        elif reason.startswith('Found "&"'):
            advice = f"`&` lines up rows that end in `\\\\`; for the sign itself, write `\\&`. {advice}"
        message = f"{subject} cannot be typeset: {reason[0].lower()}{reason[1:].removesuffix('.')}"
        raise BadTex(message, advice, unknown[1] if unknown else "", tex.count("\n", 0, int(offset))) from None


@functools.cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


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
    """Whether its end lies inside a `\\text{…}`."""
    groups: list[bool] = []
    for piece in _PIECE.finditer(tex):
        if piece[0] == "}":
            del groups[-1:]
        elif piece[0] == "{" or piece[1]:
            groups.append(bool(piece[1]))
    return any(groups)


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
