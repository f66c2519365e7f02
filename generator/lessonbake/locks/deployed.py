"""The record of its figures that each page carries into the site, so that a deployed copy can be checked."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from lessonbake.baking.gather import BakedPage
from lessonbake.drawing.shown import short_digest
from lessonbake.layout import CONTENT
from lessonbake.locks.drift import changes_since
from lessonbake.locks.file import VERSION, Lock
from lessonbake.locks.record import as_lock, record_of
from lessonbake.problems import Problem
from lessonbake.read.model import Page, Site

FOLDER = "_figures"

_SHOWN = re.compile(r'<span class="?quote\b[^>]*>([^<]*)|<samp>([^<]*)|<td class="?number"?>([^<]*)|_figures/(\w+)')
_REDEPLOY = "Run `lessonbake build`, and deploy site/ again."


class _Receipt(msgspec.Struct):
    version: int
    page: str
    shown: str  # a digest of the figures in the page's HTML, which ties the two files together
    figures: Lock


def receipt_for(page: Page, figures: BakedPage, html: str) -> dict[str, bytes]:
    """By its path in the site; empty for a page with no figures."""
    record = record_of(page, figures, is_public=True)
    if not record.has_figures:
        return {}
    return {_path(page.path): msgspec.json.encode(_Receipt(VERSION, page.path, _shown(html), as_lock(record)))}


def stale_pages(
    site: Site, pages: Sequence[Page], figures: dict[str, BakedPage], folder: Path, name: str
) -> Iterator[Problem]:
    """`folder` holds a built site, and `name` is what the author called it."""
    for page in pages:
        yield from _stale(page, figures[page.path], folder, name)
    if len(pages) == len(site.pages):
        known = {folder / _path(path) for path in (*site.pages, *site.unreadable)}
        for path in sorted(set(folder.glob(f"{FOLDER}/*.json")) - known):
            if receipt := _read(path):
                message = f"the site in {name} still has this page and its figures, but the project does not"
                yield Problem(f"{CONTENT}/{receipt.page}", 1, message, _REDEPLOY)


def _stale(page: Page, figures: BakedPage, folder: Path, name: str) -> Iterator[Problem]:
    record, receipt = record_of(page, figures, is_public=True), _read(folder / _path(page.path))
    html_file = folder / page.address / "index.html"
    if not receipt and not record.has_figures:
        return
    if not html_file.is_file():
        yield Problem(page.file, 1, f"this page is not in the site in {name}", _REDEPLOY)
    elif not receipt:
        message = f"the site in {name} has no record of this page's figures that this lessonbake can read"
        yield Problem(page.file, 1, message, f"{_REDEPLOY} Include its folder {FOLDER}/.")
    elif receipt.shown != _shown(html_file.read_text(encoding="utf-8", errors="replace")):
        message = f"in the site in {name}, this page shows other figures than its build gave it"
        yield Problem(page.file, 1, message, f"It was edited, or only partly deployed. {_REDEPLOY}")
    else:
        for change in changes_since(receipt.figures, record):
            if change.kind == "gone":  # whose names are only digests
                yield Problem(page.file, 1, f"the site in {name} shows figures that this page no longer has", _REDEPLOY)
            else:
                message = f"the site in {name} is out of date: {change.message}"
                yield Problem(page.file, change.line, message, _REDEPLOY, change.mark, change.details_as())


def _read(path: Path) -> _Receipt | None:
    try:
        receipt = msgspec.json.decode(path.read_bytes(), type=_Receipt)
    except (OSError, msgspec.DecodeError):
        return None
    return receipt if receipt.version == VERSION else None


def _path(page_path: str) -> str:
    return f"{FOLDER}/{short_digest(page_path)}.json"


def _shown(html: str) -> str:
    """The same after a host has minified the page or added to it."""
    return short_digest(" ".join(" ".join("".join(groups) for groups in _SHOWN.findall(html)).split()))
