"""TeX that a program displays."""

import re

from lessonbake.read.model import Page
from lessonbake.read.tex_macros import expanded, macros_of
from lessonbake.read.tex_size import too_large
from lessonbake.read.tex_tokens import tokens_of
from lessonbake.render.mathml import as_mathml

_DELIMITERS = re.compile(r"^(\$+|\\[\[(])|((?<!\\)\$+|\\[\])])$")
_LABEL = re.compile(r"\\label\s*\{[^{}]*\}")  # the page's numbers are settled before anything runs


def output_as_mathml(tex: str, page: Page, line: int) -> str:
    """It knows the macros that a formula on that line would. Raises ProblemError."""
    above = [macros for defined_on, macros in page.macros if defined_on < line]
    macros = above[-1].copy() if above else macros_of(page.settings.macros)
    if error := too_large(tex) or too_large(tex := expanded(tex, macros)):
        raise error
    html = as_mathml([_LABEL.sub("", _as_maths(tex.strip()))], display=True, subject="its TeX")
    return html if html.endswith("</math>") else f'<div class="equation">{html}</div>'


def _as_maths(tex: str) -> str:
    """Without the delimiters around it; or, if it is a sentence with formulas in it, as text."""
    inside, depth = _DELIMITERS.sub("", tex), 0
    for token in tokens_of(inside):
        depth += (token == "{") - (token == "}")
        if token in ("$", "\\(") and not depth:
            return "\\text{" + tex.replace("$$", "$") + "}"
    return inside
