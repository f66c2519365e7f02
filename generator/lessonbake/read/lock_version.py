"""Which format a page's lock is in. That must be known before its programs run."""

import posixpath
import re
from contextlib import suppress
from pathlib import Path

SUFFIX = ".lock"
VERSION_LINE = re.compile(r"""^version: *['"]?(\d{1,9})\b""", re.MULTILINE)


def lock_path(page_path: str) -> str:
    return posixpath.splitext(page_path)[0] + SUFFIX


def has_first_format_lock(content: Path, page_path: str) -> bool:
    with suppress(OSError):
        if (path := content / lock_path(page_path)).is_file():
            found = VERSION_LINE.search(path.read_text(encoding="utf-8-sig", errors="replace"))
            return bool(found and int(found[1]) == 1)
    return False
