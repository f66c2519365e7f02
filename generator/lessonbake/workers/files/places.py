"""Where each real path is in a scratch copy.

The copy repeats the folders above the project, so a relative path or link means there what it means outside.
"""

import os
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from lessonbake.layout import CACHE, CONTENT, SITE
from lessonbake.read.clutter import is_clutter

PREFIX, MIRROR, TEMPORARY = "lessonbake-", "root", "tmp"
TO_MAKE_ROOM = "The environment variable TMPDIR can name a folder for them on another disk."


def is_within(path: str, *folders: str) -> bool:
    """Or is one of them. All are absolute and normalised."""
    return any(path == folder or path.startswith(folder.rstrip(os.sep) + os.sep) for folder in folders)


def enclosing(path: str, paths: Container[str]) -> str | None:
    """The nearest of many paths that it is within."""
    while path not in paths:
        if path == (path := os.path.dirname(path)):
            return None
    return path


def is_hidden(name: str, is_at_top: bool, is_in_content: bool) -> bool:
    """Whether programs do not see it, because it comes and goes with builds and editors."""
    if is_at_top and name in (SITE, CACHE):
        return True
    return name == "__pycache__" or ((is_at_top or is_in_content) and is_clutter(name))


def to_share(from_content: str) -> str:
    return (
        f"To let programs use the real thing, which they can then change, add `shared: [{from_content}]` to site.yaml."
    )


def holds_packages(folder: str) -> bool:
    """Such a folder is huge, and differs from machine to machine, so the copy does without it."""
    marks = (os.path.join(folder, name) for name in ("pyvenv.cfg", "conda-meta"))
    return os.path.basename(folder) == "node_modules" or any(map(os.path.lexists, marks))


@dataclass
class Places:
    """All are real paths, with no link in them."""

    base: str  # the worker's own folder
    project: str
    content: str  # wherever a link may lead
    shared: tuple[str, ...] = ()
    roots: set[str] = field(default_factory=set)  # what the copy stands for: the project, and where its links lead
    withheld: dict[str, str] = field(default_factory=dict)  # what it lacks of those, and why

    @property
    def mirror(self) -> str:
        return os.path.join(self.base, MIRROR)

    def copy_of(self, real: str) -> str:
        if is_within(real, self.content):
            real = os.path.join(self.project, CONTENT) + real[len(self.content) :]
        return (self.mirror + os.path.splitdrive(real)[1]).rstrip(os.sep)

    def real_of(self, copy: str) -> str:
        content = self.copy_of(self.content)
        if is_within(copy, content):
            return self.content + copy[len(content) :]
        return os.path.splitdrive(self.project)[0] + (copy[len(self.mirror) :] or os.sep)

    def why_missing(self, real: str) -> str | None:
        """None if the copy stands for it."""
        if withheld := enclosing(real, self.withheld):
            return self.withheld[withheld]
        return None if enclosing(real, self.roots) or enclosing(real, self.shared) else "is outside the project"


def outermost(paths: Iterable[str]) -> set[str]:
    """Those that are not within another."""
    kept: set[str] = set()
    for path in sorted(paths):
        if not enclosing(path, kept):
            kept.add(path)
    return kept
