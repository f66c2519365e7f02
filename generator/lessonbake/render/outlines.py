"""All that one page may know of another. What each looks at is noted, so that it is redone only if that changes."""

from collections.abc import Callable

from msgspec import Struct

from lessonbake.baking.gather import BakedPage
from lessonbake.read.model import Page

Look = tuple[str, str | None]
"""A page's path, and one of its anchors or else None for its title and description."""


class Outline(Struct, frozen=True):
    title: str
    description: str
    names: dict[str, str]  # what each anchor is called
    tags: tuple[str, ...] = ()
    numbered: frozenset[str] = frozenset()  # the anchors whose names, such as Figure 1, other pages have too

    @property
    def summary(self) -> object:
        """All that the theme's own pages say of it."""
        return self.title, self.description, self.tags

    def fact(self, anchor: str | None) -> object:
        return (self.title, self.description) if anchor is None else (self.names.get(anchor), anchor in self.numbered)


def outline_of(page: Page, baked: BakedPage, say: Callable[[str], str]) -> Outline:
    exhibits = (exhibit for shown in baked.exhibits.values() for exhibit in shown)
    names = {anchor: anchor for anchor in sorted(page.anchors)}
    names |= {heading.anchor: baked.fill(heading.text) for heading in page.headings}
    numbered = {exhibit.label: f"{say(exhibit.kind)} {exhibit.number}" for exhibit in exhibits if exhibit.label}
    if page.equations:
        from lessonbake.render.mathml import as_words

        numbered |= {label: f"{say('Equation')} {as_words(number)}" for label, number in page.equations.items()}
    tasks = {task.id: page.task_name(index, say("Task")) for index, task in enumerate(page.tasks)}
    names |= numbered | tasks
    numbered |= tasks if len(tasks) > 1 else {}
    tags = tuple(filter(None, page.settings.tags))
    return Outline(baked.fill(page.title).strip(), baked.fill(page.description), names, tags, frozenset(numbered))


class Outlines:
    """For rendering one page."""

    def __init__(self, find: Callable[[str], Outline | None]) -> None:
        """`find` gives None for a page that is not ready, and this page must then be rendered again."""
        self._find = find
        self.looked_at: dict[Look, object] = {}
        self.is_provisional = False

    def look(self, path: str, anchor: str | None = None) -> Outline:
        outline = self._find(path)
        self.is_provisional |= outline is None
        self.looked_at[path, anchor] = outline.fact(anchor) if outline else ...
        return outline or Outline("", "", {anchor or "": ""})
