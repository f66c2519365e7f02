"""The formats that a page may be written in. Each gives the same tree, and reports its problems to the excerpt."""

import pkgutil
from collections.abc import Callable

from lessonbake.document.nodes import Standalone
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.settings import PageSettings, SiteSettings

Document = tuple[PageSettings, tuple[Standalone, ...]]

# Each reader is loaded when it is first needed, which in a build with nothing to do is never.
_MARKDOWN = "markdown.standalone:read_markdown"
FORMATS = {".md": _MARKDOWN, ".markdown": _MARKDOWN}


def read_document(whole: Excerpt, site: SiteSettings) -> Document:
    reader = FORMATS["." + whole.file.lower().rpartition(".")[2]]
    read: Callable[[Excerpt, SiteSettings], Document] = pkgutil.resolve_name(f"{__name__}.{reader}")
    return read(whole, site)
