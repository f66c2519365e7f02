"""`lessonbake build`."""

from pathlib import Path

from msgspec import Struct

from lessonbake.cache.inputs import CurrentInputs, tools
from lessonbake.cache.pages import Sources, load_index, save_index
from lessonbake.cache.results import Cache
from lessonbake.cache.store import Store
from lessonbake.layout import CACHE, SITE
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.pipeline.stages import Pipeline
from lessonbake.pipeline.update import SiteUpdate
from lessonbake.publish.folder import SiteFolder, writing_problem
from lessonbake.workers.runner import Runner


class Target(Struct, frozen=True):
    name: str
    folder: str  # relative to the project
    has_drafts: bool


PUBLISHED = Target("site", SITE, has_drafts=False)
PREVIEW = Target("preview", f"{CACHE}/preview", has_drafts=True)


def build(
    project: Path, runner: Runner, progress: Progress, target: Target = PUBLISHED
) -> tuple[Outcome, list[Sources]]:
    """With any error the folder stays as it was. Also gives what each page rests on. Raises Outdated."""
    store, now, index = Store(project), tools(), None
    with store.alone(target.name, lambda: progress.begin("Waiting for another build")):
        before = load_index(store, target.name, now)
        cache = Cache(runner, store, CurrentInputs(project, before.large_files), now)
        with SiteFolder(project / target.folder, before.placed) as folder:
            pipeline = Pipeline(project, cache, progress, target.has_drafts)
            update = SiteUpdate(pipeline, cache, before, folder)
            try:
                index = update.run()
            except OSError as error:
                pipeline.outcome.problems.append(writing_problem(project, error))
        if index and index != before:
            save_index(store, target.name, now, index)
        if index and pipeline.outcome.programs_run:
            others = (load_index(store, other.name, now) for other in (PREVIEW, PUBLISHED) if other is not target)
            pages = [page for each in (index, *others) for page in each.pages.values()]
            cache.prune({key for page in pages for key in page.sources.results})
    return pipeline.outcome, [page.sources for page in update.pages.values()]
