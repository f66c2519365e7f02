"""`lessonbake diff`."""

import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace as with_fields

from lessonbake.cache.borrowing import BorrowingCache
from lessonbake.cache.inputs import CurrentInputs, tools
from lessonbake.cache.pages import BuiltPage, Index, context_of, load_index
from lessonbake.cache.store import Store
from lessonbake.commands.build import PREVIEW, PUBLISHED
from lessonbake.comparing.changes import PageChange, page_change, with_renames
from lessonbake.comparing.embedding import digest_of
from lessonbake.comparing.page import OPENING, as_page
from lessonbake.layout import CACHE, CONTENT
from lessonbake.pipeline.edition import Edition
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.pipeline.stages import Pipeline
from lessonbake.problems import WrongCall
from lessonbake.publish.atomic import replace_file
from lessonbake.render.branding import branding_of
from lessonbake.render.theme import Theme
from lessonbake.revisions.checkout import Checkout
from lessonbake.revisions.git import find_commit
from lessonbake.workers.files.places import PREFIX, TO_MAKE_ROOM
from lessonbake.workers.runner import Runner


class Comparison(Struct, frozen=True):
    outcome: Outcome
    revision: str  # in words
    pages_changed: int
    file: Path


def diff(project: Path, ref: str, output: Path | None, progress: Progress) -> Comparison:
    """The page is written whatever is wrong in the lessons. Raises WrongCall."""
    commit, file = find_commit(project, ref), output or project / CACHE / "diff.html"
    short = commit.name[:7]
    revision = short if commit.name.startswith(ref) else f"{ref} ({short})"
    if output:
        _check_replaceable(output)
    store = Store(project)
    with (
        store.alone("diff", lambda: progress.begin("Waiting for another diff")),
        tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as folder,
    ):
        progress.begin(f"Reading {short}")
        try:
            checkout = Checkout(commit, project, Path(folder).resolve())
        except OSError as error:
            raise WrongCall(f"the files of {revision} could not be laid out: {error}. {TO_MAKE_ROOM}") from None
        theme = Theme(project)
        before, after, paths = _bake(project, checkout, store, theme, progress)
        progress.begin("Comparing")
        pages = sorted(_changed_pages(before, after, paths), key=lambda page: _place(page, after))
        html = as_page(pages, revision, theme.files, (before.styles, after.styles))
    try:
        replace_file(file, html)
    except OSError as error:
        raise WrongCall(f"{file} could not be written: {error.strerror}. Name another file with --output.") from None

    outcome = after.outcome
    outcome.pages = len(after.site.pages)
    outcome.programs_run += before.outcome.programs_run
    outcome.programs_cached += before.outcome.programs_cached
    # Nobody can mend the past. It is named as `git show` names it, so that today's file is not quoted for it.
    outcome.problems += [
        replace(problem, file=f"{short}:{problem.file}", advice="", severity="warning")
        for problem in before.outcome.problems
        if problem.severity == "error" and problem.file != CONTENT
    ]
    return Comparison(outcome, revision, len(pages), file)


def _check_replaceable(file: Path) -> None:
    try:
        with file.open("rb") as existing:
            if existing.read(len(OPENING)) not in (OPENING, b""):
                raise WrongCall(f"{file} is there already, and is not a page that `diff` wrote. Name another file.")
    except OSError as error:
        if not (isinstance(error, FileNotFoundError) and file.parent.is_dir()):
            raise WrongCall(f"{file} cannot be written: {error.strerror}. Name another file.") from None


def _bake(
    project: Path, checkout: Checkout, store: Store, theme: Theme, progress: Progress
) -> tuple[Edition, Edition, set[str]]:
    """Both sides, and the pages that may differ. The earlier goes first, while the last build's results are there."""
    now, old_store = tools(), Store(project)
    old_store.folder /= "diff"
    indexes = [load_index(store, target.name, now) for target in (PUBLISHED, PREVIEW)]
    with Runner(checkout.project) as old_runner, Runner(project) as new_runner:
        inputs = CurrentInputs(checkout.project, {}), CurrentInputs(project, indexes[0].large_files)
        old_cache = BorrowingCache(old_runner, old_store, store, inputs[0], now)
        new_cache = BorrowingCache(new_runner, store, old_store, inputs[1], now)
        before = Edition(Pipeline(checkout.project, old_cache, progress), " as they were")
        after = Edition(Pipeline(project, new_cache, progress), "")
        old_runner.shared += checkout.links_to_shared
        sides = (before, after)

        context = context_of(after.site, theme, branding_of(after.site))
        is_alike = before.site.settings == after.site.settings and not (before.outcome.errors or after.outcome.errors)
        index = next((each for each in indexes if is_alike and each.context == context), Index())
        same = {path: page for path, page in index.pages.items() if _is_made_alike(page, sides, inputs)}
        paths = (before.paths | after.paths) - same.keys()
        for side in sides:
            side.outlines |= {path: page.outline for path, page in same.items()}
            side.bake(paths)
        stale = {path for path, page in same.items() if not all(_still_agrees(page, side) for side in sides)}
        for side in sides:
            side.bake(stale)
    old_cache.prune(before.results_used)
    return before, after, paths | stale


def _is_made_alike(page: BuiltPage, sides: tuple[Edition, ...], inputs: tuple[CurrentInputs, ...]) -> bool:
    """Whether all that the last build made it from is the same on both sides."""
    return (
        all(side.site.digests.get(path) == text for side in sides for path, text in page.sources.texts.items())
        and not any(each.change(page.sources.reads) for each in inputs)
        and all(len({digest_of(side.site.content / path) for side in sides}) == 1 for path in page.files.linked)
    )


def _still_agrees(page: BuiltPage, side: Edition) -> bool:
    return all(path in side.outlines for path, _ in page.looked_at) and page.agrees_with(side.outlines)


def _changed_pages(before: Edition, after: Edition, paths: set[str]) -> Iterator[PageChange]:
    kept = ((before.version(path), after.version(path)) for path in sorted(paths & before.paths & after.paths))
    gone, new = (
        {path: version for path in sorted(one.paths - other.paths) if (version := one.version(path))}
        for one, other in ((before, after), (after, before))
    )
    for path in gone.keys() & after.site.drafts:  # its author has taken its words back
        gone[path] = with_fields(gone[path], title=path, parts=None, errors=())
    for old, now in itertools.chain(kept, with_renames(gone, new)):
        if change := page_change(old, now, after.settings_moved(before, old, now) if old and now else ()):
            yield change


def _place(page: PageChange, after: Edition) -> tuple[bool, bool, int, str]:
    """The home page, the courses' lessons in their order, and then the rest."""
    path, lessons = page.latest.path, after.site.lessons
    return path != "index.md", path not in lessons, list(lessons).index(path) if path in lessons else 0, path
