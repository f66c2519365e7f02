"""Whether a block ended as it should, and if not, the failure."""

from lessonbake.messages.job import BlockJob
from lessonbake.messages.results import Failure
from lessonbake.running import errors
from lessonbake.running.own_simulation import WorldError
from lessonbake.running.program_file import ProgramFile


def is_expected(block: BlockJob, error: BaseException) -> bool:
    return (block.raises or "").rpartition(".")[2] in (kind.__name__ for kind in type(error).__mro__)


def for_author(block: BlockJob, error: BaseException | None, is_last: bool, source: ProgramFile) -> Failure | None:
    """`error` is one that the block did not say it would raise."""
    frames = source.frames_of(error) if error else ()
    if isinstance(error, SystemExit) and error.code not in (0, None):
        message = f"the program gave up, with exit({error.code!r})"
        return Failure("stopped", message, "Only exit() and exit(0) succeed.", frames)
    if isinstance(error, WorldError) and (place := error.place()):
        return Failure("raised", str(error), error.advice, (*frames, place))
    if error and not isinstance(error, SystemExit):
        name, advice = type(error).__name__, errors.advice(error)
        if block.raises:
            advice = f"The block says `raises={block.raises}`. If this is the error to show, write `raises={name}`."
        file = str(error.filename or "") if isinstance(error, FileNotFoundError) else ""
        return Failure("raised", errors.summary(error), advice, frames, name, errors.missing_name(error), file)
    if block.raises:
        message = f"this block says `raises={block.raises}`, but raised nothing"
        return Failure("stopped", message, "Remove `raises=`, or make it so.")
    if error and not is_last:
        message = "the program exits here, before its `continue` blocks have run"
        return Failure("stopped", message, "Remove the exit.", frames)
    return None


def for_reader(index: int, error: BaseException | None, is_last: bool, source: ProgramFile) -> Failure | None:
    """A reader's block need not raise what the author's did, and an exit in the last is as good as its end."""
    if not error or (isinstance(error, SystemExit) and is_last):
        return None
    if isinstance(error, SystemExit):
        return Failure(
            "stopped", "The program exits here, before its later blocks have run.", "", source.frames_of(error)
        )
    message = errors.summary(error)
    if isinstance(error, SyntaxError) and error.filename == source.path:
        message = source.with_lines_of(index, message)
    return Failure("raised", message, *errors.for_reader(error, source))
