"""TeX's line breaks, which the converter and Jupyter both drop unless an environment of rows holds them."""

import re

_BREAK = r"(?:\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\(?:newline|cr)(?![a-zA-Z]))"  # with its gap, as `\\[2pt]`
_PIECE = re.compile(
    rf"""(?P<break>{_BREAK}) | \\(?P<edge>begin|end)\s*\{{(?!equation|displaymath)[^{{}}]*\}}
       | (?P<stack>\\(?:substack|displaylines|p?matrix|cases)\s*\{{) | \\tag(?![a-zA-Z]) | \\. | [&{{}}] | %.*""",
    re.VERBOSE,
)
_EQUATION = re.compile(r"(\\(?:begin|end)\s*\{)(?:equation\*?|displaymath)")
_LAST_TAG = re.compile(r"\\tag\*?\s*\{[^{}]*\}\s*\Z")
_LAST_BREAK = re.compile(r"\\\\(?=\s*(?:\\end\b|\Z|\\tag\{\d+\}\Z))")


def in_rows(tex: str) -> str:
    """With as many lines, and no comments. Rows are centred, or lined up at `&` if they have one."""
    depth, loose, holds_rows = 0, list[str](), list[bool]()  # the last is for each open brace

    def plain(piece: re.Match[str]) -> str:
        nonlocal depth
        depth += {"begin": 1, "end": -1}.get(piece["edge"], 0)
        text = "\\\\" if piece["break"] else "" if piece[0].startswith("%") else piece[0]
        if piece["stack"] or text == "{":
            holds_rows.append(bool(piece["stack"]))
        elif text == "}":
            del holds_rows[-1:]
        elif not depth and not any(holds_rows):
            loose.append(text)
        return text

    tex = _LAST_BREAK.sub("", _PIECE.sub(plain, tex))
    if "\\\\" not in loose:
        return tex
    numbered = "align*" if "&" in loose else "gather*"
    if _EQUATION.search(tex):
        return _EQUATION.sub(rf"\1{numbered}", tex)
    last = loose.count("\\tag") == 1 and _LAST_TAG.search(tex)  # which is the whole formula's
    head, tag = (tex[: last.start()], last[0]) if last else (tex, "")
    name = numbered if "\\tag" in loose and not tag else "aligned" if "&" in loose else "gathered"
    return f"\\begin{{{name}}}{head}\\end{{{name}}}{tag}"
