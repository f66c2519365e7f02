"""Tell the preview's own log from the author's files, or each report of a build would start another."""

import os
import re
from collections.abc import Iterable

from lessonbake.problems import Problem
from lessonbake.read.paths import is_page

_OUR_LINE = re.compile(r"Previewing at http://127|Updated the preview in \d|The preview shows the last good build\.\s")
_TAIL_BYTES = 65_536


def is_log(path: str, reported: Iterable[Problem]) -> bool:
    """By what it ends in, since `tee` may be what writes it. A log of stderr alone holds only `reported` problems."""
    if is_page(path) or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
            tail = file.read(_TAIL_BYTES).decode(errors="replace").replace("\0", "")  # PowerShell writes UTF-16
    except OSError:
        return False
    return bool(_OUR_LINE.search(tail)) or any(f"{each.file}:{each.line}: {each.severity}" in tail for each in reported)
