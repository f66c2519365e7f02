"""The places in a page that a link can name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from lessonbake.document import nodes as n
from lessonbake.document.code import Phrase
from lessonbake.document.walk import text_of, walk
from lessonbake.problems import Problem
from lessonbake.read.model import Task

_LABEL_REFERENCE = re.compile(r"(?<![\w@])@((?:fig|tbl|tab|eq|sec)-[\w-]*\w)")


def find_anchors(file: str, nodes: Sequence[n.Node], tasks: Sequence[Task], problems: list[Problem]) -> frozenset[str]:
    """`nodes` are all of the page's. A heading with no anchor of its own is given the one that GitHub would."""
    lines: dict[str, int] = {}

    def label(name: str, line: int) -> None:
        if name in lines:
            message = f"the label `{name}` is already used on line {lines[name]}"
            problems.append(Problem(file, line, message, "Rename one.", name))
        lines.setdefault(name, line)

    headings = [node for node in nodes if isinstance(node, n.Heading)]
    for task in tasks:
        label(task.id, task.line)
    for heading in (heading for heading in headings if heading.anchor):
        label(heading.anchor, heading.span.line)
    for node in nodes:
        for name in node.anchors if isinstance(node, n.Formula) else ():
            label(name, node.span.line)
        if isinstance(node, n.Formula) and node.label is not None:
            tex = "".join(piece if isinstance(piece, str) else piece.source for piece in text_of([node]))
            label(node.label, node.span.line + tex.count("\n"))
        elif isinstance(node, n.HtmlTag):
            for anchor in node.anchors:
                lines.setdefault(anchor.text, anchor.span.line)
    for node in nodes:
        if isinstance(node, n.ProgramCode) and node.block.options.label:
            label(node.block.options.label, node.span.line)
    repeats: Counter[str] = Counter()
    for heading in (heading for heading in headings if not heading.anchor):
        heading.anchor = slug = _slug(heading.text)
        while heading.anchor in lines:
            repeats[slug] += 1
            heading.anchor = f"{slug}-{repeats[slug]}"
        lines[heading.anchor] = heading.span.line
    return frozenset(lines)


def _slug(text: Phrase) -> str:
    """Without its quotes, so that links to it outlast their values."""
    words = "".join(piece for piece in text if isinstance(piece, str))
    if any(not isinstance(piece, str) for piece in text):
        words = " ".join(words.split())
    kept = (char for char in words.strip().lower() if char in " -_" or unicodedata.category(char)[0] in "LMN")
    return "".join(kept).replace(" ", "-") or "section"


def check_references(text: str, tree: Sequence[n.Node], anchors: frozenset[str], problems: list[Problem]) -> None:
    """Quarto's and Pandoc's way to refer to a label."""
    nodes = walk(tree, not_into=(n.CodeSpan, n.Formula, n.Image, n.ProgramCode)) if "@" in text else ()
    for words in (node for node in nodes if isinstance(node, n.Words)):
        for found in _LABEL_REFERENCE.finditer(words.text):
            if found[1] in anchors and f"\\{found[0]}" not in text[words.span.start : words.span.end]:
                message, advice = f"`{found[0]}` would be shown as typed", f"Write `[](#{found[1]})`."
                problems.append(Problem(words.span.file, words.span.line, message, advice, found[0]))
