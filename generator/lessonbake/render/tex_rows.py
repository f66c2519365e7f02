"""TeX's line breaks, which the converter and Jupyter both drop unless an environment of rows holds them."""

import re

_BREAK = r"(?:\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\(?:newline|cr)(?![a-zA-Z]))"  # with its gap, as `\\[2pt]`
_PIECE = re.compile(rf"(?P<break>{_BREAK})|\\(?P<edge>begin|end)\s*\{{(?!equation)|\\.|&|%.*")
_EQUATION = re.compile(r"(\\(?:begin|end)\s*\{)equation\*?")
_LAST_BREAK = re.compile(r"\\\\(?=\s*(?:\\end\b|\Z))")


def in_rows(tex: str) -> str:
    """With as many lines, and no comments. Rows are centred, or lined up at `&` if they have one."""
    depth, loose = 0, set[str]()

    def plain(piece: re.Match[str]) -> str:
        nonlocal depth
        depth += {"begin": 1, "end": -1}.get(piece["edge"], 0)
        text = "\\\\" if piece["break"] else "" if piece[0].startswith("%") else piece[0]
        if not depth:
            loose.add(text)
        return text

    tex = _LAST_BREAK.sub("", _PIECE.sub(plain, tex))
    if "\\\\" not in loose:
        return tex
    if _EQUATION.search(tex):
        return _EQUATION.sub(r"\1align*" if "&" in loose else r"\1gather*", tex)
    name = "aligned" if "&" in loose else "gathered"
    return f"\\begin{{{name}}}{tex}\\end{{{name}}}"
