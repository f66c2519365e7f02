"""Paths that authors type, and which of them may be published."""

import functools
import itertools
import os
import posixpath
import re
import unicodedata
from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.problems import ProblemError
from lessonbake.read.clutter import is_clutter
from lessonbake.read.formats import FORMATS
from lessonbake.read.model import Site
from lessonbake.words.spelling import nearest

PAGE_SUFFIXES = tuple(FORMATS)

_MOST_BYTES_IN_NAME, _MOST_BYTES_IN_PATH = 255, 1_000  # beyond which a disk raises an error when it is asked


def is_page(path: str) -> bool:
    return path.lower().endswith(PAGE_SUFFIXES)


def pages_named(*stems: str) -> list[str]:
    """The paths that a page would have in each format."""
    return [stem + suffix for stem in stems for suffix in PAGE_SUFFIXES]


def is_dotfile(path: str) -> bool:
    return any(part.startswith(".") for part in path.split("/"))


def folded(path: str) -> str:
    """The same for paths that Windows or macOS would take for one."""
    return unicodedata.normalize("NFC", path).casefold()


class FolderSpellings:
    """Finds folders of the site that are one on the author's disk, and two on its host."""

    ADVICE = "Windows and macOS take those for one folder, and most hosts for two. Spell them alike."

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str]] = {}

    def add(self, path: str, owner: str) -> tuple[str, str, str] | None:
        """The outermost folder of `path` that was spelt otherwise before, that spelling, and its owner."""
        for folder in itertools.accumulate(f"{name}/" for name in path.split("/")[:-1]):
            spelling, other = self._first.setdefault(folded(folder), (folder, owner))
            if spelling != folder:
                return folder, spelling, other
        return None


def resolve(folder: str, typed: str) -> str:
    """`typed` as a path in content/, from `folder` or, after a leading slash, from the top. Raises ProblemError."""
    path = posixpath.normpath(typed.lstrip("/") if typed.startswith("/") else posixpath.join(folder, typed))
    if path == ".." or path.startswith("../"):
        raise ProblemError(
            f"`{typed}` is outside {CONTENT}/, so it is not published", f"Move it into {CONTENT}/.", typed
        )
    stored = path.encode(errors="replace")
    if len(stored) > _MOST_BYTES_IN_PATH or max(map(len, stored.split(b"/"))) > _MOST_BYTES_IN_NAME:
        raise ProblemError("this is too long to be the name of a file", "Start a web address with `https://`.", typed)
    return "" if path == "." else path


def as_stored(site: Site, path: str) -> str:
    """macOS stores an accent apart from its letter, where a keyboard types the two as one."""
    spellings = (path, unicodedata.normalize("NFD", path), unicodedata.normalize("NFC", path))
    return next((spelling for spelling in spellings if spelling in site.files), path)


def find_page(site: Site, folder: str, typed: str) -> str | None:
    """Its path, or None for a page whose own problem has been reported. Raises ProblemError."""
    path = as_stored(site, resolve(folder, typed))
    if path in site.drafts:
        advice = "Remove `draft: true` from that page, or do without it for now."
        raise ProblemError(f"`{typed}` is a draft, so it is not published", advice, typed)
    if path not in site.pages and path not in site.unreadable:
        raise missing(site, folder, typed, "page")
    return path if path in site.pages else None


def check_publishable(content: Path, path: str, typed: str) -> None:
    """Raises ProblemError unless it, and whatever it links to, is in content/ and is no dotfile."""
    if re.search("[\udc80-\udcff]", path):
        advice = "Rename it. If the name is right, your locale is not UTF-8: set PYTHONUTF8=1."
        raise ProblemError(f"the name of `{typed}` is not UTF-8 text", advice)
    real = Path(os.path.realpath(content / path))  # `resolve` raises on a loop of links
    if not real.is_relative_to(content):
        raise ProblemError(f"`{typed}` links to a file outside {CONTENT}/", f"Copy that file into {CONTENT}/.", typed)
    real_path = real.relative_to(content).as_posix()
    if is_dotfile(path) or is_dotfile(real_path):
        raise ProblemError(
            f"`{typed}` is a dotfile, and those are never published", "If it is no secret, rename it.", typed
        )
    if is_page(real_path) and not is_page(path):
        raise ProblemError(f"`{typed}` links to a page's source, which is never published", "Link to that page.", typed)


def missing(site: Site, folder: str, typed: str, what: str) -> ProblemError:
    path = resolve(folder, typed)
    near = _nearest_file(site.files, path.replace("\\", "/"))
    meant = posixpath.relpath(near or ".", folder or ".")
    if any(map(is_clutter, path.split("/"))):
        advice = "That is how editors name their backups, so it is ignored. Rename it."
    elif near:
        advice = f"Did you mean `{meant}`?" + " Letter case counts on most hosts." * (folded(near) == folded(path))
    elif typed.startswith("www."):
        advice = "Start a web address with `https://`."
    else:
        advice = f"It was looked for at {CONTENT}/{path}."
    return ProblemError(f"there is no {what} `{typed}`", advice, typed)


@functools.lru_cache(maxsize=256)  # every page may link to the one file that has gone
def _nearest_file(files: frozenset[str], path: str) -> str | None:
    name, stem = folded(posixpath.basename(path)), path.removesuffix("/index.html").removesuffix(".html")
    visible = [file for file in files if not is_dotfile(file)]
    namesakes = sorted(file for file in visible if folded(posixpath.basename(file)) == name)
    return (
        next((file for file in pages_named(stem, f"{stem}/index") if file in files), None)
        or min(namesakes, key=lambda file: folded(file) != folded(path), default=None)
        or nearest(path, [file for file in visible if posixpath.dirname(file) == posixpath.dirname(path)], cutoff=0.8)
    )
