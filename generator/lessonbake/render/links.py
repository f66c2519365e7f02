"""Check each link, and turn it into an address in the site."""

import glob
import posixpath
import re
from collections.abc import Callable, Collection
from urllib.parse import quote, unquote

from msgspec import Struct

from lessonbake.baking.written import is_listed
from lessonbake.document.nodes import Image, Link
from lessonbake.layout import CONTENT
from lessonbake.problems import Problem, ProblemError
from lessonbake.read import paths
from lessonbake.read.lock_version import SUFFIX as LOCK_SUFFIX
from lessonbake.read.model import Page, Site, address_of
from lessonbake.render.outlines import Outlines
from lessonbake.words.spelling import did_you_mean, listed

_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_ON_THIS_MACHINE = re.compile(r"file:|[a-zA-Z]:(?:[/\\]|%5C)", re.IGNORECASE)
_PARTS = re.compile(r"(?P<path>[^?#]*)(?P<ending>[^#]*(?:#(?P<anchor>.*))?)", re.DOTALL)
_INDEXES = paths.pages_named("index")
_MOST_SUGGESTIONS = 50  # on one page, since each goes through every anchor

Linked = dict[str, tuple[str, int]]
"""Files in content/ to publish, each with the file and line that first wanted it."""


class Destination(Struct, frozen=True):
    href: str
    name: str  # what an empty link prints
    page: str | None = None  # its path


Follow = Callable[[Link | Image], Destination]


def is_elsewhere(address: str) -> bool:
    return bool(_ELSEWHERE.match(address))


def relative_href(origin: str, target: str) -> str:
    """From the page at address `origin` to a file, or to an address that ends in a slash or is empty."""
    here, there = origin.split("/")[:-1], target.split("/")
    shared = 0
    while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
        shared += 1
    return "../" * (len(here) - shared) + quote("/".join(there[shared:]), errors="surrogateescape") or "./"


class Links:
    def __init__(self, site: Site, outlines: Outlines, problems: list[Problem], written: Collection[str]) -> None:
        """`written` are the files that the page publishes as its programs wrote them."""
        self._site, self._outlines, self._problems, self._written = site, outlines, problems, written
        self.files = Linked()

    def follow(self, page: Page, link: Link | Image) -> Destination:
        """A broken link is reported, and leads nowhere."""
        if link.address is not None:
            try:
                return self._destination(page, link.address, link.span.line)
            except ProblemError as error:
                self._problems.append(error.at(link.span.file, link.span.line))
        return Destination("", "")

    def add_listed_files(self, page: Page) -> None:
        """Those under `files:`. In a folder or a pattern, pages, locks and dotfiles are passed over."""
        for typed, line in page.settings.files:
            try:
                path = paths.as_stored(self._site, paths.resolve(page.folder, typed))
                if paths.is_page(path):
                    raise ProblemError(
                        f"`{typed}` is a page, whose source is never published", "Remove it from `files`.", typed
                    )
                for match in [path] if path in self._site.files else self._matches(page, path, typed):
                    self._publish(match, typed if match == path else match, page, line)
            except ProblemError as error:
                self._problems.append(error.at(page.file, line))

    def _matches(self, page: Page, path: str, typed: str) -> list[str]:
        is_folder = (self._site.content / path).is_dir()
        pattern = posixpath.join(glob.escape(path), "**") if is_folder else path
        found = {match.replace("\\", "/") for match in glob.glob(pattern, root_dir=self._site.content, recursive=True)}
        found = found & self._site.files | {each for each in self._written if is_listed(each, path)}
        if matches := sorted(each for each in found if not (paths.is_page(each) or each.endswith(LOCK_SUFFIX))):
            return matches
        raise paths.missing(self._site, page.folder, typed, "file")

    def _publish(self, path: str, typed: str, page: Page, line: int) -> None:
        paths.check_publishable(self._site.content, path, typed)
        if path in self._written:
            return
        if not (self._site.content / path).is_file():
            raise ProblemError(
                f"`{typed}` is a link to a file that is not there", "Mend the link, or put the file there.", typed
            )
        self.files.setdefault(path, (page.file, line))

    def _destination(self, page: Page, address: str, line: int) -> Destination:
        if _ON_THIS_MACHINE.match(address):
            advice = "Copy the file into content/, and link to it from this page's folder."
            raise ProblemError("this links to a file on your own computer, which readers cannot reach", advice)
        if is_elsewhere(address):
            return Destination(address, unquote(address))
        parts = _PARTS.fullmatch(address)
        assert parts is not None
        typed, anchor, ending = unquote(parts["path"]), unquote(parts["anchor"] or ""), parts["ending"]
        if not typed:
            return Destination(ending, self._name(page.path, anchor), page.path)
        path = paths.as_stored(self._site, paths.resolve(page.folder, typed))
        if index := next((name for name in _INDEXES if posixpath.join(path, name) in self._site.files), None):
            typed, path = posixpath.join(typed, index), posixpath.join(path, index)
        if paths.is_page(path):
            if not (target := paths.find_page(self._site, page.folder, typed)):
                return Destination("", "")
            name = self._name(target, anchor)
            if target != page.path and anchor in self._outlines.look(target, anchor or None).numbered:
                words = self._site.settings.say("{name} in {page}")
                name = words.replace("{name}", name).replace("{page}", self._name(target, ""))
            return Destination(relative_href(page.address, address_of(target)) + ending, name, target)
        if not path:
            return Destination(relative_href(page.address, "") + ending, self._site.settings.title or "Home")
        if path not in self._site.files and path not in self._written:
            if (self._site.content / path).exists():  # through a link to a folder, perhaps
                paths.check_publishable(self._site.content, path, typed)
            raise paths.missing(self._site, page.folder, typed, "page or file")
        self._publish(path, typed, page, line)
        return Destination(relative_href(page.address, path) + ending, posixpath.basename(path))

    def _name(self, path: str, anchor: str) -> str:
        """What the anchor, or with none the page, is called. Raises ProblemError if there is no such anchor."""
        if anchor and anchor in (names := self._outlines.look(path, anchor).names):
            return names[anchor]
        if anchor not in ("", "top"):
            advice = self._advice_on(anchor, names)
            raise ProblemError(f"{CONTENT}/{path} has no heading or label `#{anchor}`", advice, f"#{anchor}")
        lesson, title = self._site.lessons.get(path), self._outlines.look(path).title
        return f"{lesson.number} {title}" if lesson else title

    def _advice_on(self, anchor: str, names: Collection[str]) -> str:
        if len(self._problems) >= _MOST_SUGGESTIONS:
            return "Link to one that it has."
        otherwise = f"Its anchors are {listed(names)}." if names else "It has no headings or labels."
        return did_you_mean(f"#{anchor}", (f"#{known}" for known in names), otherwise)
