"""The files that a page's programs wrote: which of them it offers, and where isolation would surprise its author."""

import fnmatch
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from lessonbake.baking.plan import Run
from lessonbake.document.nodes import Image, Link
from lessonbake.document.walk import walk
from lessonbake.layout import CONTENT
from lessonbake.messages.results import MAX_WRITTEN_BYTES, Result, WrittenFile
from lessonbake.problems import Problem, ProblemError
from lessonbake.read import paths
from lessonbake.read.model import Page

_Writers = Mapping[str, list[Run]]
"""By path in content/."""


class Offered(Struct, frozen=True):
    """A written file that the page links to, or lists under `files:`."""

    file: WrittenFile
    writer: Run
    line: int
    is_published: bool  # in place of the author's own copy, which readers get if it is listed for a program to read


def offered_files(
    page: Page, runs: Sequence[Run], results: Mapping[Run, Result], problems: list[Problem]
) -> dict[str, Offered]:
    """By path in content/. `runs` are the page's programs."""
    writers = defaultdict(list)
    for run in filter(results.__contains__, runs):
        for path in results[run].written:
            writers[path].append(run)
    if not writers:
        return {}
    whole = (run for run in runs if run in results and not results[run].failure)
    read = {run: results[run].reads.opened_in(CONTENT) & writers.keys() for run in whole}
    problems += _surprises(page, read, writers)
    linked, offered = dict(_linked(page, writers)), {}
    for path, line in (dict(_listed(page, writers)) | linked).items():
        *others, writer = writers[path]
        file, name = results[writer].written[path], posixpath.relpath(path, page.folder or ".")
        if path in linked and (rival := next((run for run in others if results[run].written[path] != file), None)):
            message = f"{rival.name} and {writer.name} write different things to `{name}`"
            problems.append(Problem(page.file, line, message, "A site has one file of each name. Give each its own."))
        elif file.data is None:
            message = f"`{name}` cannot be published: {writer.name} writes more than {MAX_WRITTEN_BYTES // 10**6} MB"
            problems.append(Problem(page.file, line, message, "Write less, or keep that file somewhere else."))
        offered[path] = Offered(file, writer, line, path in linked or not any(path in each for each in read.values()))
    return offered


def _linked(page: Page, written: Collection[str]) -> Iterator[tuple[str, int]]:
    for link in (node for node in walk(page.nodes) if isinstance(node, Link | Image)):
        if path := written_path(page, link, written):
            yield path, link.span.line


def written_path(page: Page, link: Link | Image, written: Collection[str]) -> str | None:
    """Which of those files it leads to."""
    with suppress(ProblemError, ValueError):  # which is reported when the link is followed
        address = urlsplit(link.address or "")
        if not (address.scheme or address.netloc):
            path = paths.resolve(page.folder, unquote(address.path))
            return path if path in written and not paths.is_page(path) else None
    return None


def _listed(page: Page, written: Collection[str]) -> Iterator[tuple[str, int]]:
    for typed, line in page.settings.files:
        with suppress(ProblemError):
            listed = paths.resolve(page.folder, typed)
            yield from ((path, line) for path in written if is_listed(path, listed))


def is_listed(path: str, listed: str) -> bool:
    """Whether a file, a folder or a pattern under `files:` takes it in."""
    is_deep = "**" in listed or path.count("/") == listed.count("/")
    is_in_pattern = is_deep and fnmatch.fnmatchcase(path, listed.replace("**/", "*"))
    is_in_folder = not listed or path.startswith(f"{listed}/")
    return (path == listed or is_in_pattern or is_in_folder) and not (paths.is_dotfile(path) or paths.is_page(path))


def _surprises(page: Page, read: Mapping[Run, Collection[str]], writers: _Writers) -> Iterator[Problem]:
    """A `like=` copy is meant to start as its original does."""
    for run, own in read.items():
        for path in sorted(own):
            if writer := next(
                (each for each in writers[path] if (each.original or each) != (run.original or run)), None
            ):
                name = posixpath.relpath(path, page.folder or ".")
                message = f"{run.name} reads `{name}` as it is in {CONTENT}/, and not as {writer.name} writes it"
                advice = "Each program starts from your own files. To use what another wrote, `continue` that program."
                yield Problem(page.file, run.blocks[0].fence, message, advice).as_warning()
