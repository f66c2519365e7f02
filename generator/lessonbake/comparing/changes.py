"""Which pages and parts differ between two editions of a site."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from lessonbake.comparing.pairing import overlap, paired
from lessonbake.comparing.parts import Part

_LEAST_LIKENESS = 0.3  # of two passages, for one to be an edit of the other
_LEAST_PAGE_LIKENESS = 0.6

AtSetting = tuple[str, Sequence[Part], Sequence[Part]]
"""A setting of a page's controls in words, and the page there on each side."""


class Version(Struct, frozen=True):
    """A page on one side."""

    path: str
    title: str
    language: str
    parts: Sequence[Part] | None  # None if it may not be shown
    errors: tuple[str, ...] = ()  # only where they are, since a message may quote hidden code


class Change(Struct, frozen=True):
    before: Part | None
    after: Part | None
    headings: tuple[Part, ...]  # that it is under, outermost first
    has_moved: bool = False
    setting: str = ""  # of the controls, in words, if it is not the published one


class PageChange(Struct, frozen=True):
    before: Version | None
    after: Version | None
    changes: list[Change]

    @property
    def latest(self) -> Version:
        return next(filter(None, [self.after, self.before]))

    @property
    def status(self) -> Literal["new", "removed", "renamed", "changed"]:
        if not (self.before and self.after):
            return "new" if self.after else "removed"
        return "changed" if self.before.path == self.after.path else "renamed"


def page_change(before: Version | None, after: Version | None, settings: Iterable[AtSetting] = ()) -> PageChange | None:
    """None if there is nothing to tell."""
    old, new = ((version.parts or ()) if version else () for version in (before, after))
    page = PageChange(before, after, [] if after and after.parts is None else list(_changes(old, new)))
    told = set(map(_keys, page.changes))
    for words, old, new in settings:
        page.changes.extend(replace(each, setting=words) for each in _changes(old, new) if _keys(each) not in told)
    return page if page.changes or page.status != "changed" or page.latest.errors else None


def _keys(change: Change) -> tuple[str, ...]:
    return tuple(part.key if part else "" for part in (change.before, change.after))


def with_renames(
    gone: Mapping[str, Version], new: Mapping[str, Version]
) -> Iterator[tuple[Version | None, Version | None]]:
    """Each once. A page that has gone is paired with the new page that is most like it, if any is enough like it."""
    old_words, new_words = (
        {path: frozenset(word for part in each.parts or () for word in _wording(part)) for path, each in side.items()}
        for side in (gone, new)
    )
    twins = {words: path for path, words in new_words.items()}  # which spares a search when a whole folder has moved
    scores = [
        (-score, old, path)
        for old, words in old_words.items()
        for path in ([twins[words]] if words in twins else new)
        if words and (score := overlap(words, new_words[path])) >= _LEAST_PAGE_LIKENESS
    ]
    for _, old, path in sorted(scores):
        if old in old_words and path in new_words:
            del old_words[old], new_words[path]
            yield gone[old], new[path]
    yield from ((None, new[path]) for path in new_words)
    yield from ((gone[path], None) for path in old_words)


def _wording(part: Part) -> frozenset[str]:
    """Without the markup that all drawings share."""
    return frozenset() if part.kind == "figure" else part.words


def _likeness(old: Part, new: Part) -> float:
    if old.kind != new.kind:
        return 0
    alike = overlap(old.words, new.words)
    is_short = max(len(old.words), len(new.words)) < 5
    return 0 if old.kind == "text" and alike < _LEAST_LIKENESS and not is_short else 0.1 + alike


def _changes(before: Sequence[Part], after: Sequence[Part]) -> Iterator[Change]:
    old_keys, new_keys = (Counter(part.key for part in side) for side in (before, after))

    def has_moved(part: Part) -> bool:
        return old_keys[part.key] == new_keys[part.key] == 1

    def likeness(old: Part, new: Part) -> float:
        return 0 if has_moved(old) or has_moved(new) else _likeness(old, new)

    above: list[tuple[Part, ...]] = [(), ()]  # the headings so far, on each side
    for old, new in paired(before, after, lambda part: part.key, likeness):
        for side, part in enumerate((old, new)):
            if part and part.kind == "heading":
                above[side] = (*(each for each in above[side] if each.level < part.level), part)
        if old and not new:
            if not has_moved(old):
                yield Change(old, None, above[0])
        elif new and not (old and old.key == new.key):
            yield Change(old, new, above[1], has_moved=not old and has_moved(new))
