"""What the My work page knows of the site. By the same list, a reader's saved work follows a page that has moved."""

import zlib
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from lessonbake.read.model import Page, Site, address_of
from lessonbake.render.addresses import Addresses

LIST_OF_PAGES = "_work.json"  # which templates/work/moves.js reads


class MyWork(Struct, frozen=True):
    address: str
    pages_digest: str  # of all the addresses: when it changes, a reader's browser looks for pages that have moved


class Exercises(Struct, frozen=True):
    """What a reader can pass and edit on one page."""

    tasks: tuple[tuple[str, str], ...] = ()  # each one's id and title
    blocks: tuple[int, ...] = ()  # digests of their code


def my_work_of(site: Site, addresses: Addresses) -> MyWork:
    return MyWork(addresses.my_work, f"{_digest(repr(sorted(site.pages))):x}")


def exercises_of(page: Page, word_for_task: str) -> Exercises:
    shown = [block.code for program in page.programs for block in program.blocks if block.options.code != "hide"]
    starters = [f"task {task.id}{task.starter.code}" for task in page.tasks]
    tasks = ((task.id, task.title or page.task_name(index, word_for_task)) for index, task in enumerate(page.tasks))
    return Exercises(tuple(tasks), tuple(map(_digest, [*shown, *starters])))


def list_of_pages(site: Site, pages: Mapping[str, tuple[str, Exercises | None]]) -> bytes:
    """`pages` has each one's title. Those with nothing to run are listed too, so that none is taken to have moved."""
    listed = []
    for path in {**site.lessons, **dict.fromkeys(site.pages)}:
        title, exercises = pages[path][0], pages[path][1] or Exercises()
        listed.append(
            {
                "address": _sound(address_of(path)),
                "title": _sound(title),
                "number": site.lessons[path].number if path in site.lessons else "",
                "tasks": [{"id": name, "title": _sound(words)} for name, words in exercises.tasks],
                "blocks": exercises.blocks,
            }
        )
    return msgspec.json.encode(listed)


def _sound(text: str) -> str:
    """As a page has it, which cannot hold half of a surrogate pair."""
    return text.encode(errors="replace").decode()


def _digest(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
