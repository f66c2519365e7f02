"""A program's failure as a problem at the author's line."""

import posixpath
from collections.abc import Mapping, Sequence

from lessonbake.baking.plan import Run
from lessonbake.layout import CONTENT
from lessonbake.messages.results import Call, Failure, Result
from lessonbake.problems import Problem

_MOST_CALLS_SHOWN = 8


def problem_of(run: Run, results: Mapping[Run, Result], page_runs: Sequence[Run]) -> Problem | None:
    """None if it did not fail, or if the fault is reported elsewhere. `page_runs` are its page's programs."""
    failure = results[run].failure
    if not failure or failure.kind == "quote":
        return None
    if run.original and run.original in results and results[run.original].failure:
        return None
    advice = _continue_advice(run, failure, results, page_runs) or failure.advice_for("block")
    if failure.missing_name in {name for each in run.blocks for name in each.changed_names} and not run.first_asked:
        advice = "Each `like=` line takes the place of the original's, so it can use only what is set above that one."
    if run.first_asked:
        page, quote = run.first_asked
        message, advice = f"the variant {run.name} fails: {failure.message}", "The original runs, so try other values."
        return Problem(page.file, quote.line, message, advice, quote.source, calls(run, failure.frames))
    own_frames = [frame for frame in failure.frames if isinstance(frame.source, int)]
    if run.original and own_frames and _is_copied(run, own_frames[-1]):
        message = f"with these values, the program fails: {failure.message}"
        return Problem(run.page.file, run.blocks[0].fence, message, advice, details=calls(run, failure.frames))
    return failure_problem(run, failure, advice)


def failure_problem(run: Run, failure: Failure, advice: str) -> Problem:
    if failure.frames and isinstance(helper := failure.frames[-1].source, str) and not failure.frames[-1].function:
        # A helper does not parse, or a world is wrong, which is the same fault for every program that uses it.
        advice = failure.advice or "Mend that line."
        return Problem(_path_of(run, helper), failure.frames[-1].line, failure.message, advice)
    own_frames = [frame for frame in failure.frames if isinstance(frame.source, int)]
    line = _line(run, own_frames[-1]) if own_frames and failure.kind != "late" else run.blocks[failure.block].fence
    details = () if len(failure.frames) <= 1 and failure.kind != "late" else calls(run, failure.frames)
    return Problem(run.page.file, line, failure.message, advice, failure.missing_name or "", details)


def _is_copied(run: Run, frame: Call) -> bool:
    """Whether it is a line that `like=` took unchanged from the original, where it works."""
    assert isinstance(frame.source, int)
    block = run.blocks[frame.source]
    return block.fence == run.blocks[0].fence and frame.line - 1 not in block.changed


def _line(run: Run, frame: Call) -> int:
    assert isinstance(frame.source, int)
    block = run.blocks[frame.source]
    return block.lines[min(frame.line, len(block.lines)) - 1] if block.lines else block.fence


def _path_of(run: Run, helper: str) -> str:
    return posixpath.normpath(posixpath.join(CONTENT, run.page.folder, helper.replace("\\", "/")))


def calls(run: Run, frames: Sequence[Call]) -> tuple[str, ...]:
    lines = []
    for frame in frames[-_MOST_CALLS_SHOWN:]:
        if isinstance(frame.source, int):
            place = f"{run.page.file}:{_line(run, frame)}"
        else:
            place = f"{_path_of(run, frame.source)}:{frame.line}"
        function = "" if frame.function in ("<module>", "") else f", in {frame.function}"
        lines.append(f"at {place}{function}" + (f": {frame.code}" if frame.code else ""))
    return tuple(lines)


def _continue_advice(run: Run, failure: Failure, results: Mapping[Run, Result], page_runs: Sequence[Run]) -> str | None:
    if run.original or not (position := page_runs.index(run)):
        return None
    for other in page_runs[:position] if failure.missing_file else ():
        path = posixpath.normpath(posixpath.join(run.page.folder, failure.missing_file))
        if other in results and path in results[other].written:
            return (
                f"`{failure.missing_file}` is written by {other.name}, and each program starts from your own files."
                " To use what another wrote, `continue` that program."
            )
    above = results.get(page_runs[position - 1])
    if above and above.blocks and failure.missing_name in above.blocks[-1].names:
        return (
            f"`{failure.missing_name}` belongs to the program above, and each program starts afresh."
            f" To carry that one on, add `continue` on line {run.blocks[0].fence}."
        )
    return None
