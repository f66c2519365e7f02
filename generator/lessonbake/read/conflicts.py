"""The markers that an unfinished merge leaves in a file."""

import re

from lessonbake.problems import Problem
from lessonbake.read.options import read_info, task_role
from lessonbake.read.paths import is_page
from lessonbake.read.syntax.parser import lesson_markdown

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
        examples = _example_lines(text)
    problems, is_open = [], False
    for index, line in enumerate(text.split("\n")):
        if (marker := _MARKER.match(line)) and index not in examples:
            if not is_open or line[0] == "<":
                problems.append(Problem(file, index + 1, "a merge left a conflict here", advice, marker[0]))
            is_open = line[0] != ">"
    return problems


def _example_lines(text: str) -> set[int]:
    return {
        line
        for token in lesson_markdown().parse(text, {})
        if token.type == "fence" and token.map
        if not (read_info(token.info)[0] or task_role(token.info) or token.info.strip() == "math")
        for line in range(*token.map)
    }
