"""Recognise an earlier build's files by what they are, for when its list of them is lost."""

import filecmp
import html
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lessonbake.layout import CONTENT, TEMPLATES
from lessonbake.read.paths import is_dotfile

OUR_FOLDERS = ("_browser/", "_figures/", "_notebooks/", "_programs/", "_search/", "_theme/")
_FOR_THE_HOST = re.compile(r"[^.]+|robots\.txt|favicon\.ico")  # which an author may have copied in by hand
_USES_THEME = re.compile(r"_theme/[\w./-]+\?v=[0-9a-f]{8}")
_NOT_FOUND = re.compile(
    r"<article>\s*<p>There is no page at this address\. It may have moved\.</p>"
    r'\s*<p><a class="start-link".*\s*</article>'
)
_SITEMAP = re.compile(r'<\?xml .*\n<urlset xmlns="[^"]*">\n(?:<url><loc>[^<]*</loc></url>\n)*</urlset>\n')
_DISPLAYED = re.compile(r'<div class="rich".*?</div>\n(?:</div>|</figure>|<figcaption>)', re.DOTALL)


def text_of(path: Path) -> str:
    """Empty if there is no such file."""
    return path.read_text(encoding="utf-8", errors="replace") if os.path.isfile(path) else ""


def files_in(site: Path) -> Iterator[str]:
    for folder, subfolders, names in os.walk(site):
        subfolders[:] = [name for name in subfolders if not is_dotfile(name)]
        yield from (Path(folder, name).relative_to(site).as_posix() for name in names if not is_dotfile(name))


def is_the_themes(text: str, is_listed: bool) -> bool:
    """Whether it is a 404 page or a sitemap as a build writes one."""
    return bool(_SITEMAP.fullmatch(text) or (_USES_THEME.search(text) and (is_listed or _NOT_FOUND.search(text))))


def made_by_a_build(site: Path) -> set[str]:
    """Its own folders, its pages, the files that those link to, and exact copies of files in content/."""
    files, project = set(files_in(site)), site.parent
    made = {path for path in files if path.startswith(OUR_FOLDERS)}
    index = "".join(text_of(site / path) for path in made if path.startswith("_search/"))
    searched = {f"{address}index.html" for address in re.findall(r'\{"address":"([^"]*)"', index)}
    templates = "".join(map(text_of, (project / TEMPLATES).rglob("*.html")))
    for path in (path for path in files if posixpath.basename(path) == "index.html"):
        page, address = text_of(site / path), path.removesuffix("index.html")
        claimed = re.search(r'<html [^>]*data-address="([^"]*)"', page)  # which tells a copy from the page itself
        is_in_place = html.unescape(claimed[1]) == address if claimed else "<html" in templates
        if path in searched or (is_in_place and _USES_THEME.search(page)):
            made |= {path, *(linked for linked in _linked(page, address) if linked not in templates)}
    if index or "_theme/theme.css" in made:
        made |= {path for path in files - made if _is_copy(site / path, project / CONTENT / path)}
    return made & files


def _linked(page: str, address: str) -> Iterator[str]:
    """The build copied every file that prose links to. A template or a displayed object may link to the author's."""
    prose = _DISPLAYED.sub("", page.partition("<article>")[2].rpartition("</article>")[0])
    for link in re.findall(r"""<\w[^<>]*? (?:href|src|poster)=["']([^"'?#:]+)["'?#]""", prose):
        yield posixpath.normpath(address + unquote(html.unescape(link)))


def _is_copy(path: Path, source: Path) -> bool:
    is_comparable = not _FOR_THE_HOST.fullmatch(path.name) and os.path.isfile(path) and os.path.isfile(source)
    return is_comparable and filecmp.cmp(path, source, shallow=False)
