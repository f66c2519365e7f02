"""The markers that an unfinished merge leaves in a file."""

import re

from lessonbake.document.nodes import PlainCode
from lessonbake.document.walk import walk
from lessonbake.problems import Problem
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats import read_document
from lessonbake.read.paths import is_page
from lessonbake.read.settings import SiteSettings

# Not `=======`, which also underlines a heading.
_MARKER = re.compile(r"^(?:<{7}|\|{7}(?= \w)|>{7})(?= |\r?$)", re.MULTILINE)


def merge_conflicts(file: str, text: str) -> list[Problem]:
    """One for each conflict, at the first of its markers. A page may show them in a fence that does not run."""
    if not _MARKER.search(text):
        return []
    advice = "Keep the lines that you want, and delete those that start `<<<<<<<`, `=======` and `>>>>>>>`."
    examples = set[int]()
    if is_page(file):
        advice += " To show them as an example, put them in a fence that does not run."
        examples = _example_lines(file, text)
    problems, is_open = [], False
    for number, line in enumerate(text.split("\n"), 1):
        if (marker := _MARKER.match(line)) and number not in examples:
            if not is_open or line[0] == "<":
                problems.append(Problem(file, number, "a merge left a conflict here", advice, marker[0]))
            is_open = line[0] != ">"
    return problems


def _example_lines(file: str, text: str) -> set[int]:
    _, nodes = read_document(Excerpt.of_file(file, text, []), SiteSettings())
    spans = (node.span for node in walk(nodes) if isinstance(node, PlainCode) and node.language is not None)
    return {span.line + index for span in spans for index in range(text.count("\n", span.start, span.end - 1) + 1)}
