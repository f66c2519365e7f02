"""`lessonbake build`."""

from pathlib import Path

from lessonbake.commands.bake import Outcome, Progress, bake, read
from lessonbake.locks.file import lock_path
from lessonbake.locks.record import record_of
from lessonbake.locks.review import drift_problems, standing_of
from lessonbake.publish.folder import publish
from lessonbake.render.site import render_site


def build(project: Path, progress: Progress) -> Outcome:
    outcome = Outcome()
    site, pages = read(project, (), progress, outcome)
    figures = bake(project, site, pages, progress, outcome).figures

    progress.begin("Writing pages")
    files = render_site(project, site, pages, figures, outcome.problems)
    for page in pages:
        if lock_path(page.path) in site.files:
            drift = list(drift_problems(standing_of(site, record_of(page, figures[page.path]))))
            outcome.problems += [problem.as_warning() for problem in drift]
            outcome.to_accept += [page.file] * bool(drift)
    if not outcome.errors:
        publish(project, files, outcome.problems)
    return outcome
