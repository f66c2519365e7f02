"""A site's locks against its figures."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from lessonbake.layout import CONTENT
from lessonbake.locks.drift import Change, changes_since
from lessonbake.locks.file import VERSION, Lock, UnusableLock, is_ours, read_lock
from lessonbake.locks.record import PageRecord, record_of
from lessonbake.problems import Problem
from lessonbake.read.lock_version import SUFFIX, lock_path
from lessonbake.read.model import Site
from lessonbake.read.paths import is_dotfile


class LockStatus(Struct, frozen=True):
    """How a page stands with its lock."""

    record: PageRecord
    lock: Lock | None  # None if it has none, or one that cannot be used
    changes: list[Change]
    unusable: UnusableLock | None = None

    @property
    def lock_file(self) -> str:
        return f"{CONTENT}/{lock_path(self.record.page.path)}"

    @property
    def needs_accepting(self) -> bool:
        is_missing = self.lock is None and self.record.has_figures
        is_needless = self.lock is not None and not self.record.has_figures
        return bool(self.changes or self.unusable or is_missing or is_needless)


def lock_status(site: Site, record: PageRecord) -> LockStatus:
    path = lock_path(record.page.path)
    if not record.has_figures and not (path in site.files and is_ours(site.content / path)):
        return LockStatus(record, None, [])
    try:
        lock = read_lock(site.content, path)
    except UnusableLock as unusable:
        return LockStatus(record, None, [], unusable)
    if not lock:
        return LockStatus(record, None, [])
    in_its_format = record if lock.version == VERSION else record_of(record.page, record.baked, version=lock.version)
    return LockStatus(record, lock, changes_since(lock, in_its_format))


def drift_problems(status: LockStatus) -> Iterator[Problem]:
    """A figure that is no longer shown can mislead nobody, so that is only a warning."""
    if status.unusable:
        yield status.unusable.problem
    for change in status.changes:
        advice = {
            "moved": "If the new figure is right and the words around it still hold, run `lessonbake accept`.",
            "new": "It is not in the lock yet. If it is right, run `lessonbake accept`.",
            "gone": "Run `lessonbake accept` to take it out of the lock.",
        }[change.kind]
        problem = Problem(
            status.record.page.file, change.line, change.message, advice, change.mark, change.details_as()
        )
        yield problem.as_warning() if change.kind == "gone" else problem


def never_accepted(statuses: Iterable[LockStatus]) -> Iterator[Problem]:
    for status in statuses:
        if status.lock is None and not status.unusable and status.record.has_figures:
            message = f"this page's figures have never been accepted: there is no {status.lock_file}"
            advice = "Read the built page, run `lessonbake accept`, and commit the lock."
            yield Problem(status.record.page.file, 1, message, advice)


def orphans(site: Site) -> list[str]:
    """Locks whose pages have been deleted or renamed, relative to the project."""
    owned = {lock_path(path) for path in (*site.pages, *site.drafts, *site.unreadable)}
    locks = (path for path in sorted(site.files - owned) if path.endswith(SUFFIX) and not is_dotfile(path))
    return [f"{CONTENT}/{path}" for path in locks if is_ours(site.content / path)]


def orphan_problem(file: str) -> Problem:
    advice = (
        "If you renamed the page, rename its lock too. If you deleted it, run `lessonbake accept` to remove the lock."
    )
    return Problem(file, 1, "this lock has no page", advice)
