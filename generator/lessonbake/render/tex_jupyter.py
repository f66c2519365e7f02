"""A formula as Jupyter's MathJax needs it."""

import contextlib
import re

from lessonbake.problems import ProblemError
from lessonbake.read.tex_macros import expanded, macros_of
from lessonbake.render.tex_rows import in_rows
from lessonbake.render.tex_tags import tagged

_LINK_TO_EQUATION = re.compile(r"\\href\{\\#[^{}]*\}")  # which would lead nowhere
_UNKNOWN_THERE = macros_of(
    {
        **{f"\\{letter}": f"\\mathbb{{{letter}}}" for letter in "NRZ"},
        **{f"\\{name}": f"\\operatorname*{{arg\\,{name[3:]}}}" for name in ("argmax", "argmin")},
        "\\plim": r"\operatorname*{plim}",
        "\\bm": r"\boldsymbol{#1}",
        "\\bold": r"\mathbf{#1}",
        "\\mathds": r"\mathbb{#1}",
        "\\mathbbm": r"\mathbb{#1}",
        "\\ensuremath": "{#1}",
        "\\textcircled": r"\enclose{circle}{#1}",
        "\\sout": r"\enclose{horizontalstrike}{#1}",
        "\\llbracket": r"[\![",
        "\\rrbracket": r"]\!]",
    }.items()
)


def for_jupyter(tex: str) -> str:
    """It has no blank line, which would end it, and no tag inside `split` or `aligned`."""
    tex = _LINK_TO_EQUATION.sub("", in_rows(tex))
    with contextlib.suppress(ProblemError):  # which the page reports
        tex = expanded(tex, _UNKNOWN_THERE.copy())
        if "\\tag" in tex:
            tex, whole, rows = tagged(tex)
            for word, text in rows.items():
                tex = tex.replace(f"{{{word}}}", f"{{{text}}}")
            tex += "" if whole is None else f"\\tag*{{{whole}}}"
    return re.sub(r"\n\s*\n", "\n", tex)
