"""Which files in the site the build made. Any other is the author's, and is never changed."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from lessonbake.layout import SITE
from lessonbake.publish import traces

MANIFEST = ".lessonbake-files.json"
MANIFEST_VERSION = 2
REPLACEABLE = (".nojekyll", "404.html", "sitemap.xml")
"""The author's file of such a name wins, even when it was saved over the build's."""

_LINE_OF_LIST = re.compile(r'^\s*("(?:[^"\\]|\\.)*"),?\s*$', re.MULTILINE)


class Ownership:
    def __init__(self, site: Path) -> None:
        """Raises OSError."""
        self._site = site
        self.text = traces.text_of(site / MANIFEST)
        self._digests: dict[str, list[str]] | None = None  # of the replaceable files; version 1 has none
        self._listed: set[str] = set()
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            manifest = json.loads(self.text)
            self._listed = {path for path in manifest["files"] if isinstance(path, str) and "\0" not in path}
            self._digests = {path: list(manifest["digests"][path]) for path in REPLACEABLE if path in self._listed}
        self.paths = set(self._listed)
        if site.name != SITE:  # the preview, which is in the cache
            self.paths = set(traces.files_in(site))
        elif "index.html" not in self._listed:  # which every site has, so the list is damaged or lost
            self._digests = None
            self.paths |= {*_salvaged(self.text), *traces.made_by_a_build(site)}

    def is_left_to_author(self, path: str) -> bool:
        """Whether the last build gave way to the author's file, and that is still there."""
        is_unlisted = path in REPLACEABLE and self._digests is not None and path not in self.paths
        return is_unlisted and bool(traces.text_of(self._site / path))

    def is_replaced(self, path: str, new: Path | None) -> bool:
        """For a REPLACEABLE file. `new` holds what this build has made for that path."""
        if self._site.name != SITE or not (self._site / path).is_file():
            return False
        text = traces.text_of(self._site / path)
        is_damaged = not text or re.search("^<{7} ", text, re.MULTILINE)
        if (is_damaged and path in self.paths) or (new and _digest(text) == _digest(traces.text_of(new))):
            return False
        if self._digests is not None:
            return _digest(text) not in self._digests.get(path, ())
        return not traces.is_the_themes(text, is_listed=path in self._listed)


def manifest(paths: Iterable[str], versions: Mapping[str, Collection[Path]]) -> bytes:
    """`versions` are the files that hold what each of the REPLACEABLE paths may hold."""
    digests = {path: sorted({_digest(traces.text_of(file)) for file in files}) for path, files in versions.items()}
    listing = {"version": MANIFEST_VERSION, "files": sorted(paths), "digests": digests}
    return json.dumps(listing, indent=1).encode() + b"\n"


def _digest(text: str) -> str:
    """The same after Git has changed its line ends, and for any version of the theme's files."""
    return hashlib.sha256(" ".join(re.sub(r"\?v=\w+", "", text).split()).encode()).hexdigest()[:16]


def _salvaged(text: str) -> list[str]:
    """A list that was cut short, or that a merge left in conflict, still has a path on most lines."""
    with suppress(ValueError):
        return [path for path in map(json.loads, _LINE_OF_LIST.findall(text)) if "\0" not in path]
    return []
