"""Make a piece of a page stand by itself: its pictures inside it, its ids and styles its own, and nothing fetched."""

import base64
import hashlib
import mimetypes
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from lessonbake.comparing.tree import Element
from lessonbake.render.links import is_elsewhere

ADDRESS = "data-address"  # where a link led
_FILE = "data-file"  # the digest of a picture
_MOST_BYTES = 5_000_000  # of a picture
_DROPPED = ("script", "link", "meta", "base", "source", "track", "noscript", "template", "plaintext")
_NOT_SHOWN = ("iframe", "frame", "object", "embed", "video", "audio")
_FETCHING = {"src", "srcset", "href", "xlink:href", "poster", "background", "ping", "action", "formaction", "data"}
_FETCHED_BY_STYLE = re.compile(r"""@import[^;]*;?|url\(\s*+(?!["']?(?:#|data:))[^)]*\)""", re.IGNORECASE)


class Files:
    """Those that one page may refer to."""

    def __init__(self, address: str, published: Mapping[str, bytes | Path]) -> None:
        """`published` is by path in the site."""
        self._address, self._published = address, published
        self._by_digest: dict[str, str] = {}

    def identify(self, element: Element) -> None:
        """Puts what an address means in its place, so that a page can move, and a file can change under one name."""
        for name in (name for name in element.attributes if name.startswith("data-")):  # a file for a script to fetch
            element.attributes[name] = re.sub(r"^(\.\./)+", "", element.attributes[name])
        name = "href" if element.tag == "a" else "src" if "src" in element.attributes else "href"
        address = element.attributes.get(name, "")
        if not address or address.startswith("data:") or (address.startswith("#") and element.tag != "a"):
            return
        del element.attributes[name]
        path, digest = re.split("[?#]", address)[0], ""
        if path and not is_elsewhere(address):
            ending, path = address[len(path) :], posixpath.normpath(posixpath.join("/", self._address, unquote(path)))
            address, digest = path + ending, self._digest(path[1:])
        if digest and element.tag in ("img", "image"):
            element.attributes[_FILE] = digest
        else:
            element.attributes[ADDRESS] = address + (digest and f", version {digest[:6]}")

    def as_address(self, digest: str) -> str:
        """Empty if it is too large to hold."""
        path = self._by_digest.get(digest, "")
        file = self._published.get(path, b"")
        if not 0 < (len(file) if isinstance(file, bytes) else file.stat().st_size) <= _MOST_BYTES:
            return ""
        return data_address(path, file if isinstance(file, bytes) else file.read_bytes())

    def _digest(self, path: str) -> str:
        if (file := self._published.get(path)) is None:
            return ""
        digest = digest_of(file)
        self._by_digest[digest] = path
        return digest


def digest_of(file: bytes | Path) -> str:
    """Empty if it cannot be read."""
    if isinstance(file, bytes):
        return hashlib.sha256(file).hexdigest()
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError:
        return ""


def data_address(name: str, data: bytes) -> str:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def without_fetching(css: str) -> str:
    return _FETCHED_BY_STYLE.sub(lambda found: "" if found[0].startswith("@") else "none", css)


def rename_ids(root: Element, pattern: str) -> None:
    """With whatever refers to them. `pattern` may use the `{old}` one, or its `{number}` among them."""
    ids = (each.attributes["id"] for each in root.walk() if "id" in each.attributes)
    if not (names := {old: pattern.format(old=old, number=number) for number, old in enumerate(ids)}):
        return

    def renamed(text: str) -> str:
        return re.sub(r"(?<=#)[\w-]+", lambda found: names.get(found[0], found[0]), text)

    for element in root.walk():
        if element.tag == "style":
            element.children = [renamed(element.text)]
        for name, value in element.attributes.items():
            if name in ("id", "for", "headers", "aria-labelledby", "aria-describedby"):
                element.attributes[name] = names.get(value) or " ".join(names.get(each, each) for each in value.split())
            elif name.endswith("href") or "url(" in value:
                element.attributes[name] = renamed(value)


def embedded(root: Element, files: Files, serial: int) -> str:
    """For its own element. `serial` keeps its ids apart. The page's security policy stops any other request."""
    rename_ids(root, f"{{old}}_d{serial}")
    styles = without_fetching("\n".join(each.text for each in root.all("style")))
    note = _note("Its script does not run here").html if root.all("script") else ""
    for element in list(root.walk()):
        _disconnect(element, files)
    # With no selector, a scope is the style's parent.
    return (styles and Element("style", {}, [f"@scope {{{styles}}}"]).html) + root.html + note


def _disconnect(element: Element, files: Files) -> None:
    address, digest = element.attributes.pop(ADDRESS, ""), element.attributes.pop(_FILE, "")
    element.attributes = {
        name: without_fetching(value) if name == "style" else value
        for name, value in element.attributes.items()
        if not name.startswith("on") and (name not in _FETCHING or value.startswith(("#", "data:")))
    }
    if picture := digest and files.as_address(digest):
        element.attributes["src" if element.tag == "img" else "href"] = picture
    if element.tag in (*_DROPPED, "style"):
        element.tag, element.children = "", []
    elif element.tag in _NOT_SHOWN or (element.tag == "img" and "src" not in element.attributes):
        about = filter(None, [element.attributes.get("alt"), address, "too large" * bool(digest)])
        element.tag, element.children = "", [_note(f"Not shown here: {', '.join(about) or element.tag}")]


def _note(words: str) -> Element:
    return Element("span", {"class": "diff-note"}, [words])
