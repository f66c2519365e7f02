"""The stages of a build, in order."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lessonbake.figures.gather import gather_figures
from lessonbake.figures.plan import Plan
from lessonbake.problems import Problem, in_order
from lessonbake.publish.folder import publish
from lessonbake.read.site import read_site
from lessonbake.render.site import render_site
from lessonbake.run.runner import Runner


class Progress(Protocol):
    def begin(self, activity: str, total: int | None = None) -> None: ...

    def advance(self, finished: str) -> None: ...


@dataclass(frozen=True)
class Outcome:
    pages: int
    programs_run: int  # variants too
    problems: list[Problem]

    @property
    def errors(self) -> int:
        return sum(problem.severity == "error" for problem in self.problems)


def build(project: Path, progress: Progress) -> Outcome:
    """Every stage runs whatever the ones before it found, so that one build reports every problem."""
    problems: list[Problem] = []
    progress.begin("Reading pages")
    site = read_site(project, problems)
    plan = Plan(site, problems)
    runs = plan.runs

    progress.begin("Running programs", len(runs))
    with Runner(project) as runner:
        results = runner.run([run.job() for run in runs], lambda index: progress.advance(runs[index].page.path))
        figures = gather_figures(site, plan, dict(zip(runs, results, strict=True)), runner.run, problems)

    progress.begin("Writing pages")
    files = render_site(project, site, figures, problems)
    if not any(problem.severity == "error" for problem in problems):
        publish(project, files, problems)
    return Outcome(len(site.pages), len(runs), in_order(problems))
