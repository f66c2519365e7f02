"""What the last good build made of each page, and from what. A page for which all of it holds is not even parsed."""

from collections.abc import Mapping

from msgspec import Struct

from lessonbake.cache.inputs import CurrentInputs, Digests
from lessonbake.cache.store import Store
from lessonbake.for_browser.files import BrowserFiles, BrowserUse
from lessonbake.messages.results import Reads
from lessonbake.problems import Problem, ProblemError
from lessonbake.publish.folder import SiteFolder, Stamp
from lessonbake.read.model import Site
from lessonbake.read.paths import check_publishable, is_dotfile
from lessonbake.render.branding import Branding
from lessonbake.render.my_work import Exercises
from lessonbake.render.outlines import Look, Outline
from lessonbake.render.site import PageFiles
from lessonbake.render.theme import Theme
from lessonbake.workers.inputs.observe import digest
from lessonbake.workers.libraries import Libraries


class Sources(Struct, frozen=True):
    """What a page's figures came from."""

    texts: dict[str, str]  # the digests of the page, of those that it quotes, and of their worlds
    reads: Reads  # of every program that it uses, and its lock
    programs: frozenset[str]  # a name for each of those, unique in the site
    results: frozenset[str]  # their keys in the cache
    libraries: frozenset[Libraries]


class BuiltPage(Struct, frozen=True):
    sources: Sources
    outline: Outline
    looked_at: dict[Look, object]
    files: PageFiles  # with its shard of the search index, which it shares
    warnings: tuple[Problem, ...]
    has_drifted: bool
    browser_files: BrowserUse
    exercises: Exercises | None  # if readers can run any of it
    links_to_my_work: bool

    def is_current(self, site: Site, inputs: CurrentInputs, folder: SiteFolder, browser_files: BrowserFiles) -> bool:
        """Apart from what it says of other pages, which is known only once they are built."""
        return (
            all(site.digests.get(path) == text for path, text in self.sources.texts.items())
            and all(map(folder.is_as_placed, self.files.made))
            and not inputs.change(self.sources.reads)
            and self.browser_files.holds_with(browser_files)
            and all(_is_publishable(site, path) for path in self.files.linked)
        )

    def agrees_with(self, outlines: Mapping[str, Outline]) -> bool:
        return all(outlines[path].fact(anchor) == fact for (path, anchor), fact in self.looked_at.items())


def _is_publishable(site: Site, path: str) -> bool:
    try:
        check_publishable(site.content, path, path)
    except ProblemError:
        return False
    return (site.content / path).is_file()


class Index(Struct, frozen=True):
    context: str = ""
    pages: dict[str, BuiltPage] = {}
    placed: dict[str, Stamp] = {}
    large_files: Digests = {}
    shared: tuple[str, ...] = ()  # the files that belong to no page
    compiled_templates: Mapping[str, bytes] = {}

    @property
    def has_my_work(self) -> bool:
        return any(page.exercises for page in self.pages.values())

    def shared_holds(self, rendered: Mapping[str, BuiltPage], folder: SiteFolder) -> bool:
        """In the same context, and now that these pages have been rendered again."""
        return all(map(folder.is_as_placed, self.shared)) and all(
            (page.outline.summary, page.files.linked.keys())
            == (self.pages[path].outline.summary, self.pages[path].files.linked.keys())
            for path, page in rendered.items()
        )


def load_index(store: Store, name: str, tools: dict[str, str]) -> Index:
    """Empty unless these very tools wrote it."""
    stored = store.load(f"{name}.index")
    return stored[1] if stored and stored[0] == tools else Index()


def save_index(store: Store, name: str, tools: dict[str, str], index: Index) -> None:
    store.save(f"{name}.index", (tools, index))


def context_of(site: Site, theme: Theme, branding: Branding) -> str:
    """What any page may depend on. When it changes, all are rendered again, though no program need run."""
    files = sorted(path for path in site.files if not is_dotfile(path))
    looks = (list(theme.files), theme.version, theme.templates, branding.styles)
    return digest(repr((site.settings, files, list(site.pages), looks)))
