"""Where the pages that the theme makes are published. They give way to whatever the author has there."""

import functools
import hashlib
import re
import unicodedata
from urllib.parse import quote

from lessonbake.read.model import Site, address_of

_LONGEST_SLUG = 50


class Addresses:
    def __init__(self, site: Site) -> None:
        self._site = site

    @property
    def tags(self) -> str:
        return self._free("tags/")

    @property
    def my_work(self) -> str:
        return self._free("my-work/")

    def tag(self, name: str) -> str:
        """Spellings that differ only in case or spacing share one. A digest keeps `C++` apart from `C#`."""
        spelling, slug = _spelling(name), slug_of(name)
        digest = hashlib.sha256(spelling.encode(errors="replace")).hexdigest()[:6]
        return self._free(f"tags/{slug if slug == spelling else f'{slug}-{digest}'.lstrip('-')}/")

    def course(self, slug: str) -> str:
        return self._free(f"courses/{slug}/")

    def whole(self, address: str) -> str:
        """Empty if the site has no `url`."""
        url = self._site.settings.url
        return f"{url.rstrip('/')}/{quote(address, errors='surrogateescape')}" if url else ""

    def _free(self, address: str) -> str:
        while not self._taken.isdisjoint([f"{address}index.html", address[:-1], address.partition("/")[0]]):
            address = f"_{address}"
        return address

    @functools.cached_property
    def _taken(self) -> set[str]:
        pages = (f"{address_of(path)}index.html" for path in self._site.pages)
        return {path.casefold() for path in (*pages, *self._site.files)}


def slug_of(name: str) -> str:
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in _spelling(name))
    return "-".join("".join(kept).split())[:_LONGEST_SLUG]


def _spelling(name: str) -> str:
    return re.sub(r"\s+", "-", unicodedata.normalize("NFC", name.casefold()))
