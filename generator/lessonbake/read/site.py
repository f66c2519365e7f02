"""A project's content/ folder as a Site."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from weakref import WeakValueDictionary

from msgspec.structs import replace

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem, ProblemError
from lessonbake.read import paths
from lessonbake.read.clutter import is_clutter
from lessonbake.read.conflicts import merge_conflicts
from lessonbake.read.model import Lesson, Page, Site, address_of
from lessonbake.read.page import read_page
from lessonbake.read.settings import SiteSettings, is_draft, read_site_settings
from lessonbake.read.text_files import Unreadable, read_text
from lessonbake.read.values import is_world_file
from lessonbake.read.world_files import WorldFiles

SETTINGS = "site.yaml"
MAX_FILE_BYTES = 5_000_000


class _Pages(Mapping[str, Page]):
    """Keeps a page only while something else does, so that a large site need not be in memory at once."""

    def __init__(self, texts: dict[str, str], settings: SiteSettings, worlds: WorldFiles) -> None:
        self._texts, self._settings, self._worlds = texts, settings, worlds
        self._parsed: WeakValueDictionary[str, Page] = WeakValueDictionary()

    def __getitem__(self, path: str) -> Page:
        if not (page := self._parsed.get(path)):
            text = self._texts[path]
            page = self._parsed[path] = self._worlds.placed_in(read_page(path, text, self._settings), text)
        return page

    def __contains__(self, path: object) -> bool:
        return path in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


def read_site(project: Path, problems: list[Problem], with_drafts: bool = False) -> Site:
    """A page's own problems are in that Page."""
    content = (project / CONTENT).resolve()
    files = _list_files(content, problems)
    yaml_texts = {path: _text_or_problems(content, path) for path in files if is_world_file(path)}
    worlds = WorldFiles(yaml_texts)
    settings = _read_settings(content, files, worlds, problems)
    texts: dict[str, str] = {}
    drafts, unreadable = set(), set()
    for path in files:
        if not paths.is_page(path) or paths.is_dotfile(path):
            continue
        if (text := _read_text(content, path, problems)) is None:
            unreadable.add(path)
        elif not with_drafts and is_draft(text, settings):
            drafts.add(path)
        elif conflicts := merge_conflicts(f"{CONTENT}/{path}", text):  # whatever else is wrong may follow from them
            problems += conflicts
            unreadable.add(path)
        else:
            texts[path] = text
    if not texts and not unreadable:
        advice = "Take `draft: true` out of one." if drafts else f"Write one, as {CONTENT}/index.md."
        problems.append(Problem(CONTENT, 1, "there is no page to publish", advice))
    _check_addresses(texts, problems)
    digests = {path: hashlib.sha256(str(text).encode()).hexdigest()[:32] for path, text in (texts | yaml_texts).items()}
    pages = _Pages(texts, settings, worlds)
    site = Site(content, settings, pages, digests, frozenset(drafts), frozenset(unreadable), {}, frozenset(files))
    return replace(site, lessons=_number_lessons(site, problems))


def _list_files(content: Path, problems: list[Problem]) -> list[str]:
    def report(error: OSError) -> None:
        path = Path(error.filename).relative_to(content)
        if not isinstance(error, FileNotFoundError) and not any(part.startswith(".") for part in path.parts):
            message, advice = f"this folder cannot be read: {error.strerror}", "Mend its permissions, or remove it."
            problems.append(Problem((CONTENT / path).as_posix(), 1, message, advice))

    files = []
    for folder, subfolders, names in os.walk(content, onerror=report):
        subfolders[:] = [name for name in subfolders if name not in (".git", "__pycache__") and not is_clutter(name)]
        prefix = Path(folder).relative_to(content).as_posix()
        files += [name if prefix == "." else f"{prefix}/{name}" for name in names if not is_clutter(name)]
    return sorted(files)


def _read_text(content: Path, path: str, problems: list[Problem]) -> str | None:
    file = f"{CONTENT}/{path}"
    try:
        if os.path.islink(content / path) or not path.isascii():
            paths.check_publishable(content, path, path)
        return read_text(content / path, MAX_FILE_BYTES)
    except Unreadable as error:
        problems.append(Problem(file, error.line, f"this file {error.message}", error.advice))
    except ProblemError as error:
        problems.append(error.at(file, 1))
    return None


def _text_or_problems(content: Path, path: str) -> str | list[Problem]:
    """For a YAML file, whose problems matter only if it is used."""
    problems: list[Problem] = []
    text = _read_text(content, path, problems)
    return problems if text is None else merge_conflicts(f"{CONTENT}/{path}", text) or text


def _read_settings(content: Path, files: list[str], worlds: WorldFiles, problems: list[Problem]) -> SiteSettings:
    for path in files:
        if path.lower() in (SETTINGS, "site.yml") and path != SETTINGS:
            problems.append(Problem(f"{CONTENT}/{path}", 1, "this file would be ignored", f"Rename it `{SETTINGS}`."))
    text = _text_or_problems(content, SETTINGS) if SETTINGS in files else ""
    if not isinstance(text, str):
        problems += text
        text = ""
    settings = read_site_settings(f"{CONTENT}/{SETTINGS}", text, problems)
    if not is_world_file(settings.world):
        return settings
    try:
        worlds.find("", settings.world)
    except ProblemError as error:
        problems.append(error.at(f"{CONTENT}/{SETTINGS}", text.partition(settings.world)[0].count("\n") + 1))
    return replace(settings, world="/" + settings.world.lstrip("/"))  # from the top, whatever the page's folder


def _check_addresses(pages: Iterable[str], problems: list[Problem]) -> None:
    """Without regard to letter case, or to how accents are stored, as Windows and macOS would."""
    first_at: dict[str, str] = {}
    folders = paths.FolderSpellings()
    for path in pages:
        address = address_of(path)
        if (other := first_at.setdefault(paths.folded(address), path)) != path:
            message = f"{CONTENT}/{other} and {CONTENT}/{path} would both be published at /{address}"
            problems.append(Problem(f"{CONTENT}/{path}", 1, message, "Rename or remove one."))
        elif unlike := folders.add(address, path):
            folder, spelling, other = unlike
            message = f"this page is under /{folder} and {CONTENT}/{other} under /{spelling}"
            problems.append(Problem(f"{CONTENT}/{path}", 1, message, folders.ADVICE).as_warning())


def _number_lessons(site: Site, problems: list[Problem]) -> dict[str, Lesson]:
    """A draft keeps its number, so that publishing it renumbers nothing."""
    lessons: dict[str, Lesson] = {}
    for course in site.settings.courses:
        for unit_position, unit in enumerate(course.units, 1):
            position = -1 if unit.lessons and unit.lessons[0].number == 0 else 0
            for listed in unit.lessons:
                (typed, line), before = listed.page, position
                position = position + 1 if listed.number is None else listed.number
                try:
                    if position <= before:
                        raise ProblemError(
                            f"lesson {position} comes after lesson {before}", "Number them in order.", "number"
                        )
                    if paths.resolve("", typed) in site.drafts or not (page := paths.find_page(site, "", typed)):
                        continue
                    if page in lessons:
                        raise ProblemError(
                            f"`{typed}` is already lesson {lessons[page].number}", "List it once.", typed
                        )
                except ProblemError as error:
                    problems.append(error.at(f"{CONTENT}/{SETTINGS}", line))
                    continue
                number = f"{course.prefix}{unit.number or unit_position}.{position}"
                lessons[page] = Lesson(number, course.title, unit.title)
    return lessons
