"""The logo and the extra styles that site.yaml names."""

import hashlib
from typing import NamedTuple

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem, ProblemError
from lessonbake.read import paths
from lessonbake.read.model import Site
from lessonbake.read.site import SETTINGS
from lessonbake.read.yaml_reader import Located
from lessonbake.render.links import Linked
from lessonbake.words.spelling import listed

_FILE = f"{CONTENT}/{SETTINGS}"
_PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif")


class Branding(NamedTuple):
    logo: str  # its path, or empty
    styles: dict[str, str]  # each one's path, and a digest that outdates browsers' copies
    linked: Linked
    problems: list[Problem]


def branding_of(site: Site) -> Branding:
    linked, problems = Linked(), list[Problem]()

    def publish(setting: Located, suffixes: tuple[str, ...]) -> tuple[str, str] | None:
        try:
            path, data = _read(site, setting.text, suffixes)
        except ProblemError as error:
            problems.append(error.at(_FILE, setting.line))
            return None
        linked.setdefault(path, (_FILE, setting.line))
        return path, hashlib.sha256(data).hexdigest()[:8]

    logo = publish(site.settings.logo, _PICTURES) if site.settings.logo else None
    styles = dict(filter(None, (publish(setting, (".css",)) for setting in site.settings.css)))
    return Branding(logo[0] if logo else "", styles, linked, problems)


def _read(site: Site, typed: str, suffixes: tuple[str, ...]) -> tuple[str, bytes]:
    if "://" in typed or typed.startswith("//"):
        raise ProblemError(
            f"`{typed}` is not part of this site", f"Copy the file into {CONTENT}/, and give its path.", typed
        )
    if not typed.lower().endswith(suffixes):
        raise ProblemError(f"`{typed}` is the wrong kind of file", f"Name one that ends in {listed(suffixes)}.", typed)
    if (path := paths.resolve("", typed)) not in site.files:
        raise paths.missing(site, "", typed, "file")
    paths.check_publishable(site.content, path, typed)
    try:
        return path, (site.content / path).read_bytes()
    except OSError as error:
        raise ProblemError(f"`{typed}` cannot be read: {error.strerror}", "Mend it or remove it.", typed) from None
