"""`lessonbake accept`."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from lessonbake.locks import repeating, review
from lessonbake.locks.drift import changes_since
from lessonbake.locks.file import VERSION, Lock, as_text
from lessonbake.locks.record import PageRecord, as_lock
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.pipeline.stages import Pipeline
from lessonbake.problems import Problem
from lessonbake.publish.atomic import replace_file
from lessonbake.read.paths import is_page
from lessonbake.workers.runner import Runner


class Proposal(Struct, frozen=True):
    """One lock to write or remove."""

    subject: str  # the page's file, or the lock's if it has no page
    lock_file: str
    text: str | None  # None to remove it
    changes: list[Problem]  # what an author who reviews it is shown


def propose(project: Path, named: Sequence[Path], progress: Progress) -> tuple[Outcome, list[Proposal]]:
    """A page with an error, or with a figure that does not repeat, gets no proposal. The other pages still do."""
    with Runner(project) as runner:
        pipeline, started = Pipeline(project, runner, progress), time.monotonic()
        site, outcome, batch = pipeline.site, pipeline.outcome, pipeline.bake(pipeline.select(named))
    outcome.problems += batch.problems + pipeline.proofread(batch.baked)
    faulty = {problem.file for problem in outcome.problems if problem.severity == "error"}
    if not all(map(is_page, faulty)):  # such as site.yaml, on which every page depends
        return outcome, []

    records = [record for record in batch.records() if record.is_whole and record.page.file not in faulty]
    if repeating.reads_clock((record.page for record in records), site.content):
        time.sleep(max(0.0, started + 1.5 - time.monotonic()))  # or a clock that shows seconds might not have moved
    statuses = [review.lock_status(site, record) for record in _repeatable(pipeline, records)]

    proposals = []
    for status in statuses:
        if status.unusable and status.unusable.must_stay:
            outcome.problems.append(status.unusable.problem)
        elif status.needs_accepting or (status.lock and status.lock.version < VERSION):
            proposals.append(_proposal(status))
    orphans = [] if named else review.orphans(site)
    return outcome, proposals + [Proposal(file, file, None, [review.orphan_problem(file)]) for file in orphans]


def _repeatable(pipeline: Pipeline, records: list[PageRecord]) -> list[PageRecord]:
    site, outcome = pipeline.site, pipeline.outcome

    def run_again(these: list[PageRecord], environment: dict[str, str]) -> tuple[dict[str, PageRecord], list[Problem]]:
        with Runner(pipeline.project, environment) as pipeline.executor:
            pipeline.executor.follow(site, [])  # whose problems have been reported
            batch = pipeline.bake([record.page for record in these], stage=" again")
        return {record.page.path: record for record in batch.records()}, batch.problems

    second, problems = run_again(records, repeating.other_circumstances())
    errors = [problem for problem in problems if problem.severity == "error"]
    outcome.problems += map(repeating.only_on_second_run, errors)
    faulty = {problem.file for problem in errors}
    records = [record for record in records if second[record.page.path].is_whole and record.page.file not in faulty]
    differing = {
        record.page.path: record for record in records if repeating.differences(record, second[record.page.path])
    }
    third, _ = run_again(list(differing.values()), repeating.other_time_zone())
    for path, record in differing.items():
        outcome.problems += repeating.refusals(record, second[path], third[path], site.content)
    return [record for record in records if record.page.path not in differing]


def _proposal(status: review.LockStatus) -> Proposal:
    record = status.record
    if status.lock is None:  # then all of it is new
        status = review.LockStatus(record, None, changes_since(Lock(VERSION), record), status.unusable)
    text = as_text(as_lock(record)) if record.has_figures else None
    return Proposal(record.page.file, status.lock_file, text, list(review.drift_problems(status)))


def settle(project: Path, proposals: list[Proposal], agrees: Callable[[Proposal], bool], outcome: Outcome) -> None:
    for proposal in proposals:
        if not agrees(proposal):
            outcome.to_accept.append(proposal.subject)
            continue
        try:
            if proposal.text is None:
                (project / proposal.lock_file).unlink(missing_ok=True)
            else:
                replace_file(project / proposal.lock_file, proposal.text.encode())
        except OSError as error:
            advice = "It is as it was. Check that the disk has room, and that you may write to its folder."
            outcome.problems.append(
                Problem(proposal.lock_file, 1, f"this lock was not changed: {error.strerror}", advice)
            )
        else:
            outcome.done.append(f"{'Removed' if proposal.text is None else 'Wrote'} {proposal.lock_file}")
