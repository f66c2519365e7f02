"""`lessonbake check`."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from lessonbake.baking.fairness import try_slips
from lessonbake.baking.luck import judge_luck, trials_on_other_seeds
from lessonbake.baking.typed import TypedNumber, rewritten, typed_numbers
from lessonbake.locks import review
from lessonbake.locks.deployed import stale_pages
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.pipeline.stages import Batch, Pipeline
from lessonbake.problems import Problem
from lessonbake.publish.atomic import replace_file
from lessonbake.read.model import Page, Site
from lessonbake.workers.runner import Runner


class CheckOptions(Struct, frozen=True):
    """`seeds`, `deployed`, `browser` and `tasks` each ask another question, in place of the one about locks."""

    pages: Sequence[Path] = ()
    strict: bool = False
    fix: bool = False
    seeds: int | None = None
    deployed: Path | None = None
    browser: bool = False
    tasks: bool = False

    @property
    def asks_another_question(self) -> bool:
        return bool(self.seeds or self.deployed or self.browser or self.tasks)


def check(project: Path, options: CheckOptions, progress: Progress) -> Outcome:
    with Runner(project) as runner:
        pipeline = Pipeline(project, runner, progress)
        site, outcome = pipeline.site, pipeline.outcome
        batch = pipeline.bake(pages := pipeline.select(options.pages), numbers=True)
        progress.begin("Comparing")
        outcome.problems += batch.problems + pipeline.proofread(batch.baked)
        if options.deployed:
            outcome.problems += stale_pages(site, pages, batch.baked, options.deployed, str(options.deployed))
        if options.seeds:
            results = pipeline.execute("Trying other seeds", trials_on_other_seeds(batch.plan, options.seeds))
            outcome.luck = judge_luck(batch.plan, results, options.seeds, batch.baked, runner.run, outcome.problems)
        if options.tasks:
            run_all = functools.partial(pipeline.execute, "Changing solutions")
            outcome.slips_tried = try_slips(pages, batch.baked, run_all, outcome.problems)
        if options.browser and not outcome.errors:
            from lessonbake.commands.check_browser import check_in_browser

            check_in_browser(pipeline, runner, batch)
    if not options.asks_another_question:
        _compare_with_locks(site, batch, outcome, is_whole_site=not options.pages)
        for page in pages:
            numbers = typed_numbers(page, batch.plan.programs[page.path], batch.results)
            left = _fix(site, page, numbers, outcome) if options.fix else numbers
            outcome.problems += [number.as_problem(page.file) for number in left]
    if options.strict:
        outcome.problems = [replace(problem, severity="error") for problem in outcome.problems]
    return outcome


def _compare_with_locks(site: Site, batch: Batch, outcome: Outcome, is_whole_site: bool) -> None:
    statuses = [review.lock_status(site, record) for record in batch.records()]
    orphans = review.orphans(site) if is_whole_site else []
    outcome.problems += [problem for status in statuses for problem in review.drift_problems(status)]
    outcome.problems += [*review.never_accepted(statuses), *map(review.orphan_problem, orphans)]
    for status in statuses:
        if status.needs_accepting and not (status.unusable and status.unusable.must_stay):
            outcome.to_accept.append(status.record.page.file)
    outcome.to_accept += orphans


def _fix(site: Site, page: Page, numbers: list[TypedNumber], outcome: Outcome) -> list[TypedNumber]:
    """Rewrites the numbers that can be, and gives the rest."""
    fixable = [number for number in numbers if number.rewrite]
    if not fixable:
        return numbers
    path = site.content / page.path
    try:
        source = path.read_bytes().decode()
        if source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n") != page.text:
            raise OSError(0, "it changed while its programs ran")
        replace_file(path, rewritten(source, fixable).encode())
    except (OSError, UnicodeDecodeError) as error:
        reason = getattr(error, "strerror", "it is no longer UTF-8")
        advice = "Check that you may write to it, and try again."
        outcome.problems.append(Problem(page.file, 1, f"this page was not rewritten: {reason}", advice))
        return numbers
    outcome.done += [f"{page.file}:{number.line}: {number.text} is now {number.rewrite}" for number in fixable]
    outcome.to_accept += [page.file] * (page.file not in outcome.to_accept)
    return [number for number in numbers if not number.rewrite]
