"""Formulas that the converter must not be given. It is compiled code, which nothing can interrupt."""

import re

from lessonbake.problems import ProblemError

MAX_LENGTH = 10_000
MAX_DEPTH = 63  # it recurses, and running out of stack ends the process
MAX_UNCLOSED = 12  # its time doubles with each bracket that nothing closes

_NAMED = "angle|brace|brack|ceil|floor|group|paren|[vV]ert|[lr]bracket"
_PIECE = re.compile(
    rf"""\\(?:left|middle|right|[bB]igg?[lmr]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?[^{{}}])  # a bracket given its size
       | (?P<opens>[(\[⟨⌊⌈⟦]|\\\{{|\\l(?:{_NAMED})(?![a-zA-Z]))
       | (?P<closes>[)\]⟩⌋⌉⟧]|\\\}}|\\r(?:{_NAMED})(?![a-zA-Z]))
       | \\. | [{{}}]""",
    re.DOTALL | re.VERBOSE,
)


def too_large(tex: str) -> ProblemError | None:
    if len(tex) > MAX_LENGTH:
        return ProblemError(f"this formula is over the limit of {MAX_LENGTH:,} characters", "Split it.")
    groups, unclosed = [0], 0  # the brackets that are open in each pair of braces, and those left so in earlier ones
    for piece in _PIECE.finditer(tex):
        if piece[0] == "{":
            groups.append(0)
        elif piece[0] == "}" and len(groups) > 1:
            unclosed += groups.pop()
        else:
            groups[-1] = max(0, groups[-1] + bool(piece["opens"]) - bool(piece["closes"]))
        if len(groups) - 1 > MAX_DEPTH:
            return ProblemError(
                f"this formula's braces are nested more than {MAX_DEPTH} deep", "Close each one, or split it."
            )
    if unclosed + sum(groups) > MAX_UNCLOSED:
        message = f"this formula has more than {MAX_UNCLOSED} brackets that are never closed"
        return ProblemError(message, "Close them, or write each as `\\left( … \\right.`")
    return None
