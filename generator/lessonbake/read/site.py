"""A project's content/ folder as a Site."""

import os
from dataclasses import replace
from pathlib import Path

from lessonbake.problems import Problem, Slip
from lessonbake.read import paths
from lessonbake.read.model import CONTENT, Lesson, Page, Site
from lessonbake.read.page import read_page
from lessonbake.read.settings import SiteSettings, read_front_matter, read_site_settings

SETTINGS = "site.yaml"
MAX_FILE_BYTES = 5_000_000


def read_site(project: Path, problems: list[Problem]) -> Site:
    content = (project / CONTENT).resolve()
    files = _list_files(content)
    settings = _read_settings(content, files, problems)
    pages: dict[str, Page] = {}
    drafts, unreadable = set(), set()
    for path in files:
        if not paths.is_page(path) or paths.is_dotfile(path):
            continue
        if (text := _read_text(content, path, problems)) is None:
            unreadable.add(path)
            continue
        page_settings, body = read_front_matter(f"{CONTENT}/{path}", text, settings, problems)
        if page_settings.draft:
            drafts.add(path)
        else:
            pages[path] = read_page(path, page_settings, body, problems)
    if not pages and not unreadable:
        advice = "Take `draft: true` out of one." if drafts else f"Write one, as {CONTENT}/index.md."
        problems.append(Problem(CONTENT, 1, "there is no page to publish", advice))
    _check_addresses(pages, problems)
    site = Site(content, settings, pages, frozenset(drafts), frozenset(unreadable), {}, frozenset(files))
    return replace(site, lessons=_number_lessons(site, problems))


def _list_files(content: Path) -> list[str]:
    files = []
    for folder, subfolders, names in os.walk(content):
        subfolders[:] = [name for name in subfolders if name not in (".git", "__pycache__")]
        prefix = Path(folder).relative_to(content).as_posix()
        files += [name if prefix == "." else f"{prefix}/{name}" for name in names]
    return sorted(files)


def _read_text(content: Path, path: str, problems: list[Problem]) -> str | None:
    file = f"{CONTENT}/{path}"
    try:
        paths.check_publishable(content, path, path)
        if (content / path).stat().st_size > MAX_FILE_BYTES:
            raise Slip(f"this file is over the limit of {MAX_FILE_BYTES // 10**6} MB", "Split it.")
        text = (content / path).read_text(encoding="utf-8-sig")
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    except OSError as error:
        problems.append(Problem(file, 1, f"this file cannot be read: {error.strerror}", "Mend it or remove it."))
        return None
    except Slip as slip:
        problems.append(slip.at(file, 1))
        return None
    problems.append(Problem(file, line, "this file is not UTF-8 text", "Save it again, with UTF-8 as the encoding."))
    return None


def _read_settings(content: Path, files: list[str], problems: list[Problem]) -> SiteSettings:
    for path in files:
        if path.lower() in (SETTINGS, "site.yml") and path != SETTINGS:
            problems.append(Problem(f"{CONTENT}/{path}", 1, "this file would be ignored", f"Rename it `{SETTINGS}`."))
    text = _read_text(content, SETTINGS, problems) if SETTINGS in files else None
    return read_site_settings(f"{CONTENT}/{SETTINGS}", text or "", problems)


def _check_addresses(pages: dict[str, Page], problems: list[Problem]) -> None:
    """Without regard to letter case, as Windows and macOS would."""
    first_at: dict[str, Page] = {}
    for page in pages.values():
        if (other := first_at.setdefault(page.address.casefold(), page)) is not page:
            message = f"{other.file} and {page.file} would both be published at /{page.address}"
            problems.append(Problem(page.file, 1, message, "Rename or remove one."))


def _number_lessons(site: Site, problems: list[Problem]) -> dict[str, Lesson]:
    """A draft keeps its number, so that publishing it renumbers nothing."""
    lessons: dict[str, Lesson] = {}
    for course in site.settings.courses:
        for unit_position, unit in enumerate(course.units, 1):
            for position, (typed, line) in enumerate(unit.lessons, 1):
                try:
                    if paths.resolve("", typed) in site.drafts or not (page := paths.find_page(site, "", typed)):
                        continue
                    if page.path in lessons:
                        raise Slip(f"`{typed}` is already lesson {lessons[page.path].number}", "List it once.", typed)
                except Slip as slip:
                    problems.append(slip.at(f"{CONTENT}/{SETTINGS}", line))
                    continue
                number = f"{course.prefix}{unit.number or unit_position}.{position}"
                lessons[page.path] = Lesson(number, course.title, unit.title)
    return lessons
