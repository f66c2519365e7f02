"""`lessonbake check`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from lessonbake.commands.bake import Baked, bake, read
from lessonbake.commands.outcome import Outcome, Progress
from lessonbake.figures.luck import Luck, jobs_on_other_seeds, judge_luck
from lessonbake.figures.typed import TypedNumber, rewritten, typed_numbers
from lessonbake.locks import review
from lessonbake.locks.deployed import stale_pages
from lessonbake.problems import Problem
from lessonbake.publish.atomic import replace_file
from lessonbake.read.model import Page, Site
from lessonbake.render.site import rendering_problems
from lessonbake.run.runner import Runner


class CheckOptions(Struct, frozen=True):
    """`seeds`, `deployed` and `browser` each ask another question, in place of the one about locks."""

    pages: Sequence[Path] = ()
    strict: bool = False
    fix: bool = False
    seeds: int | None = None
    deployed: Path | None = None
    browser: bool = False

    @property
    def asks_another_question(self) -> bool:
        return bool(self.seeds or self.deployed or self.browser)


def check(project: Path, options: CheckOptions, progress: Progress) -> Outcome:
    outcome = Outcome()
    site, pages = read(project, options.pages, progress, outcome)
    baked = bake(project, site, pages, progress, outcome, lists_numbers=True)

    progress.begin("Comparing")
    outcome.problems += rendering_problems(project, site, baked.figures)
    if options.deployed:
        outcome.problems += stale_pages(site, pages, baked.figures, options.deployed, str(options.deployed))
    if options.seeds:
        outcome.luck = _try_other_seeds(project, site, baked, options.seeds, progress, outcome)
    if options.browser and not outcome.errors:
        from lessonbake.commands.check_browser import check_in_browser

        check_in_browser(project, baked, progress, outcome)
    if not options.asks_another_question:
        _compare_with_locks(site, baked, outcome, is_whole_site=not options.pages)
        for page in pages:
            numbers = typed_numbers(page, baked.plan.programs[page.path], baked.results)
            left = _fix(site, page, numbers, outcome) if options.fix else numbers
            outcome.problems += [number.as_problem(page.file) for number in left]
    if options.strict:
        outcome.problems = [replace(problem, severity="error") for problem in outcome.problems]
    return outcome


def _compare_with_locks(site: Site, baked: Baked, outcome: Outcome, is_whole_site: bool) -> None:
    standings = [review.standing_of(site, record) for record in baked.records()]
    orphans = review.orphans(site) if is_whole_site else []
    outcome.problems += [problem for standing in standings for problem in review.drift_problems(standing)]
    outcome.problems += [*review.never_accepted(standings), *map(review.orphan_problem, orphans)]
    for standing in standings:
        if standing.needs_accepting and not (standing.unusable and standing.unusable.must_stay):
            outcome.to_accept.append(standing.record.page.file)
    outcome.to_accept += orphans


def _try_other_seeds(project: Path, site: Site, baked: Baked, seeds: int, progress: Progress, outcome: Outcome) -> Luck:
    jobs, runs = jobs_on_other_seeds(baked.plan, seeds), baked.plan.runs
    progress.begin("Trying other seeds", len(jobs))
    published = {path: figures.values for path, figures in baked.figures.items()}
    outcome.programs_run += len(jobs)
    with Runner(project) as runner:
        runner.follow(site, [])  # `bake` has reported them
        results = runner.run(jobs, lambda index, _: progress.advance(runs[index % len(runs)].page.path))
        return judge_luck(baked.plan, results, seeds, published, runner.run, outcome.problems)


def _fix(site: Site, page: Page, numbers: list[TypedNumber], outcome: Outcome) -> list[TypedNumber]:
    """Rewrites the numbers that can be, and gives the rest."""
    fixable = [number for number in numbers if number.rewrite]
    if not fixable:
        return numbers
    path = site.content / page.path
    try:
        source = path.read_bytes().decode()
        now, then = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), page.body
        if now.count("\n") != then.count("\n") or not now.endswith(then.lstrip("\n")):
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
