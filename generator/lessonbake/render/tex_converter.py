"""The library that turns TeX into MathML, and its complaints in plain words."""

import functools
import re

from math_core import LatexError, LatexToMathML

from lessonbake.problems import ProblemError
from lessonbake.words.spelling import did_you_mean

GREEK = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi
    omega Gamma Delta Theta Lambda Sigma Phi Omega
"""
_COMMON_COMMANDS = f"""
    {GREEK} frac sqrt sum prod int lim infty partial nabla cdot cdots dots times approx leq geq neq pm hat bar vec
    tilde overline left right begin end text mathbf mathrm mathbb mathcal boldsymbol operatorname sin cos tan log exp
    min max quad qquad rightarrow leftarrow lVert rVert
"""
_UNSUPPORTED = {
    r"ce|chemfig": ("chemistry", r"Write it as maths, as in `\mathrm{2H_2 + O_2 \to 2H_2O}`."),
    r"SI|si|SIrange|qty|unit|num|ang|pu": ("the notation for units", r"Write it as maths, as in `3\,\mathrm{m/s}`."),
}


class BadTex(ProblemError):
    def __init__(self, message: str, advice: str, mark: str, lines_in: int) -> None:
        super().__init__(message, advice, mark)
        self.lines_in = lines_in


def converted(tex: str, display: bool = False) -> str:
    """Raises BadTex, whose message is only the reason."""
    try:
        return _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        offset, _, reason = str(error).partition(": ")
        raise BadTex(*_explained(reason), tex.count("\n", 0, int(offset))) from None


def attempt(tex: str, display: bool = False) -> str:
    """Empty if the converter does not take it."""
    try:
        return _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError:
        return ""


@functools.cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def _explained(reason: str) -> tuple[str, str, str]:
    """The message, the advice, and what to mark."""
    advice, mark = "If this is not maths, write the dollar signs as `\\$`.", ""
    if unknown := re.match(r'Unknown command "(.+)"', reason):
        mark = unknown[1]
        for names, (subject, instead) in _UNSUPPORTED.items():
            if re.fullmatch(names, mark[1:]):
                return f"{subject} (`{mark}`) is not supported", instead, mark
        advice = f"If it is your own, define it under `macros:`, or above with `\\newcommand`. {advice}"
        advice = did_you_mean(mark, (f"\\{name}" for name in _COMMON_COMMANDS.split()), advice)
    elif reason.startswith("Invalid parameter number"):
        return "`#` stands for a macro's argument", "For the sign itself, write `\\#`.", "#"
    elif reason.startswith("Unknown environment"):
        advice = "Use one such as `align`, `gather`, `cases`, `array` or `pmatrix`."
    elif reason.startswith('Found "\\\\"'):
        advice = "Inside braces or brackets, put the lines between `\\begin{gathered}` and `\\end{gathered}`."
    elif reason.startswith('Found "&"'):
        advice = f"`&` lines up rows that end in `\\\\`; for the sign itself, write `\\&`. {advice}"
    return reason[0].lower() + reason[1:].removesuffix("."), advice, mark
