"""Paths that authors type, and which of them may be published."""

import posixpath
from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.problems import Slip
from lessonbake.read.model import Site
from lessonbake.runtime.spelling import nearest


def is_page(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def is_dotfile(path: str) -> bool:
    return any(part.startswith(".") for part in path.split("/"))


def resolve(folder: str, typed: str) -> str:
    """`typed` as a path in content/, from `folder` or, after a leading slash, from the top. Raises Slip."""
    path = posixpath.normpath(typed.lstrip("/") if typed.startswith("/") else posixpath.join(folder, typed))
    if path == ".." or path.startswith("../"):
        raise Slip(f"`{typed}` is outside {CONTENT}/, so it is not published", f"Move it into {CONTENT}/.", typed)
    return "" if path == "." else path


def find_page(site: Site, folder: str, typed: str) -> str | None:
    """Its path, or None for a page whose own problem has been reported. Raises Slip."""
    path = resolve(folder, typed)
    if path in site.drafts:
        advice = "Remove `draft: true` from that page, or do without it for now."
        raise Slip(f"`{typed}` is a draft, so it is not published", advice, typed)
    if path not in site.pages and path not in site.unreadable:
        raise missing(site, folder, typed, "page")
    return path if path in site.pages else None


def check_publishable(content: Path, path: str, typed: str) -> None:
    """Raises Slip unless it, and whatever it links to, is in content/ and is no dotfile."""
    real = (content / path).resolve()
    if not real.is_relative_to(content):
        raise Slip(f"`{typed}` links to a file outside {CONTENT}/", f"Copy that file into {CONTENT}/.", typed)
    real_path = real.relative_to(content).as_posix()
    if is_dotfile(path) or is_dotfile(real_path):
        raise Slip(f"`{typed}` is a dotfile, and those are never published", "If it is no secret, rename it.", typed)
    if is_page(real_path) and not is_page(path):
        raise Slip(f"`{typed}` links to a page's source, which is never published", "Link to that page.", typed)


def missing(site: Site, folder: str, typed: str, what: str) -> Slip:
    path = resolve(folder, typed)
    name, stem = posixpath.basename(path), path.removesuffix("/index.html").removesuffix(".html")
    visible = [file for file in site.files if not is_dotfile(file)]
    near = (
        next((file for file in (f"{stem}.md", f"{stem}/index.md") if file in site.files), None)
        or min((file for file in visible if posixpath.basename(file).lower() == name.lower()), default=None)
        or nearest(path, [file for file in visible if posixpath.dirname(file) == posixpath.dirname(path)], cutoff=0.8)
    )
    if near:
        advice = f"Did you mean `{posixpath.relpath(near, folder or '.')}`?"
    elif typed.startswith("www."):
        advice = "Start a web address with `https://`."
    else:
        advice = f"It was looked for at {CONTENT}/{path}."
    return Slip(f"there is no {what} `{typed}`", advice, typed)
