"""The search index, which templates/search-index.js reads.

It is in shards of a few pages each, so that an edit rewrites little and a browser makes few requests. A shard is a JSON
list with a line for each page. The courses' pages have one of their own.
"""

import functools
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from lessonbake.read.model import Site
from lessonbake.render.views import CourseView

FOLDER = "_search"
COURSES_SHARD = f"{FOLDER}/courses.json"
_PAGES_PER_SHARD = 16
_BETWEEN_PAGES = b",\n"


def line_of(address: str, title: str, about: str, passages: list[tuple[str, str, str, str]]) -> bytes:
    """Each passage is an anchor, a heading, prose and code. The first is the top of the page, and has no anchor."""
    record = {"address": address, "title": title, "about": about, "passages": passages}
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def courses_shard(courses: Iterable[CourseView]) -> bytes:
    """Without their lessons' titles, which find the lessons themselves."""
    lines = []
    for course in courses:
        units = [(unit.anchor, f"{unit.number} {unit.title}", "", "") for unit in course.units if unit.title]
        lines.append(line_of(course.address, course.title, course.description, [("", "", "", ""), *units]))
    return _shard(lines)


def _shard(lines: Iterable[bytes]) -> bytes:
    return b"[" + _BETWEEN_PAGES.join(lines) + b"]"


def shard_count(site: Site) -> int:
    return -(-len(site.pages) // _PAGES_PER_SHARD)


class Shards:
    def __init__(self, site: Site) -> None:
        self._site = site

    @functools.cached_property
    def _positions(self) -> dict[str, tuple[int, int]]:
        return {path: divmod(index, _PAGES_PER_SHARD) for index, path in enumerate(self._site.pages)}

    def file_of(self, path: str) -> str:
        return f"{FOLDER}/{self._positions[path][0]}.json"

    def updated(self, records: Mapping[str, bytes], built: Path) -> Iterator[tuple[str, bytes]]:
        """Each shard that has one of these pages. Its other pages are taken from the site in `built`."""
        changes: dict[str, dict[int, bytes]] = {}
        for path, record in records.items():
            changes.setdefault(self.file_of(path), {})[self._positions[path][1]] = record
        sizes = {self.file_of(path): line + 1 for path, (_, line) in self._positions.items()} if changes else {}
        for file, lines in changes.items():
            if len(lines) < sizes[file]:
                lines = dict(enumerate((built / file).read_bytes()[1:-1].split(_BETWEEN_PAGES))) | lines
            yield file, _shard(lines[line] for line in sorted(lines))
