"""The formats that a page may be written in. Each gives the same tree, and reports its problems to the excerpt."""

from lessonbake.document.nodes import Standalone
from lessonbake.read.excerpt import Excerpt
from lessonbake.read.formats.markdown.standalone import read_markdown
from lessonbake.read.settings import PageSettings, SiteSettings

FORMATS = {".md": read_markdown, ".markdown": read_markdown}


def read_document(whole: Excerpt, site: SiteSettings) -> tuple[PageSettings, tuple[Standalone, ...]]:
    return FORMATS["." + whole.file.lower().rpartition(".")[2]](whole, site)
