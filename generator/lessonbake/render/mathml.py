"""TeX as MathML, with quoted values put in so that they keep their meaning."""

import functools
import re
from collections.abc import Sequence
from html import escape

from math_core import LatexError, LatexToMathML

from lessonbake.problems import Slip
from lessonbake.runtime.spelling import did_you_mean

_NUMBER = re.compile(r"(?P<mantissa>[-+]?\d[\d,]*(?:\.\d*)?)(?:[eE](?P<exponent>[-+]?\d+))?(?P<percent>%?)")
_PIECE = re.compile(r"(\\(?:text[a-z]*|mbox|emph)\s*\{)|\\.|[{}]", re.DOTALL)
_ENDS_IN_OPERAND = re.compile(r"(?:(?<![\\a-zA-Z])[a-zA-Z]+|[\d)]|[\d)]\})(?:\s|\\[ ,])*$")
# TeX has no way to write some characters exactly. They pass through the converter as private-use characters.
_SHELTER = {code: 0xF0000 + code for code in range(128) if not chr(code).isalnum()}
_UNSHELTER = {sheltered: escape(chr(code)).replace(" ", "\xa0") for code, sheltered in _SHELTER.items()}
_SELF_NUMBERING = re.compile(r"(\\(?:begin|end)\s*\{(?:align|alignat|equation|gather|multline))\}")
_COMMON_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi
    omega Gamma Delta Theta Lambda Sigma Phi Omega frac sqrt sum prod int lim infty partial nabla cdot cdots dots times
    approx leq geq neq pm hat bar vec tilde overline left right begin end text mathbf mathrm mathbb mathcal boldsymbol
    operatorname sin cos tan log exp min max quad qquad rightarrow leftarrow lVert rVert
"""


class BadTex(Slip):
    def __init__(self, message: str, advice: str, mark: str, lines_in: int) -> None:
        super().__init__(message, advice, mark)
        self.lines_in = lines_in


def as_mathml(pieces: Sequence[tuple[str, bool]], display: bool) -> str:
    """Each piece is TeX or, where its flag is set, a quoted value. Raises BadTex."""
    tex = ""
    for index, (text, is_value) in enumerate(pieces):
        following = pieces[index + 1][0] if index + 1 < len(pieces) and not pieces[index + 1][1] else ""
        tex += _group(text, tex, following) if is_value else text
    if own := re.search(r"\\(?:label|eqref|ref)\b", tex):
        advice = "Put `{#eq-name}` after the closing `$$`, and refer to it with `[](#eq-name)`."
        raise BadTex(f"`{own[0]}` does not work here", advice, own[0], tex.count("\n", 0, own.start()))
    tex = _SELF_NUMBERING.sub(r"\1*}", tex)  # numbers come from labels alone, or there would be two series
    try:
        return _converter().convert_with_local_state(tex, displaystyle=display).translate(_UNSHELTER)
    except LatexError as error:
        offset, _, reason = str(error).partition(": ")
        unknown = re.match(r'Unknown command "(.+)"', reason)
        advice = "If this is not maths, write the dollar signs as `\\$`."
        if unknown:
            advice = did_you_mean(unknown[1], (f"\\{name}" for name in _COMMON_COMMANDS.split()), advice)
        message = f"this TeX cannot be typeset: {reason[0].lower()}{reason[1:].removesuffix('.')}"
        raise BadTex(message, advice, unknown[1] if unknown else "", tex.count("\n", 0, int(offset))) from None


@functools.cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def _group(value: str, before: str, after: str) -> str:
    if _is_in_text(before):
        return "{" + value.translate(_SHELTER) + "}"
    if not (number := _NUMBER.fullmatch(value.strip())):
        return r"{\text{" + value.translate(_SHELTER) + "}}"
    tex = number["mantissa"].replace(",", "{,}")
    if number["exponent"]:
        tex += rf"\times10^{{{int(number['exponent'])}}}"
    if number["percent"]:
        tex += r"\%"
    is_signed = tex[0] in "+-"
    is_base = after.lstrip().startswith(("^", "!"))
    is_divisor = before.rstrip().endswith(("/", r"\div"))
    needs_brackets = (
        (is_base and bool(is_signed or number["exponent"] or number["percent"]))
        or (is_divisor and bool(number["exponent"]))
        or (tex[0] == "-" and bool(_ENDS_IN_OPERAND.search(before[-40:])) and not _is_second_argument(before))
    )
    return f"{{({tex})}}" if needs_brackets else f"{{{tex}}}"


def _is_second_argument(before: str) -> bool:
    return bool(re.search(r"\\[a-z]*(?:frac|binom)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*$", before[-200:]))


def _is_in_text(tex: str) -> bool:
    """Whether its end lies inside a `\\text{…}`."""
    groups: list[bool] = []
    for piece in _PIECE.finditer(tex):
        if piece[0] == "}":
            del groups[-1:]
        elif piece[0] == "{" or piece[1]:
            groups.append(bool(piece[1]))
    return any(groups)
