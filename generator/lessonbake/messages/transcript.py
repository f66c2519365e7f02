"""A program's events, put together as its Result, in the build and in the browser alike."""

from dataclasses import replace

from lessonbake.messages.events import Answered, Asking, BlockEnded, Event, Finished
from lessonbake.messages.job import Expression, Job
from lessonbake.messages.outputs import MAX_CHART_POINTS, Chart, Output, Picture, Rich, Table
from lessonbake.messages.results import BlockResult, Failure, NoValue, Reads, Result

MAX_TABLE_CELLS = 250_000
MAX_EXHIBIT_BYTES = 25_000_000
TO_DRAW_LESS = "Give a plot of very many points `rasterized=True`, and thin a large image, as in `image[::4, ::4]`."


class Transcript:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._outputs: list[Output] = []
        self.blocks: list[BlockResult] = []
        self.asking: Expression | None = None
        self.ending: Finished | Failure | None = None
        self.reads = Reads()

    @property
    def block(self) -> int:
        """The one that is running, or whose quote is being answered."""
        return min(len(self.blocks) - bool(self.asking), len(self._job.blocks) - 1)

    def add(self, event: Event | Reads) -> None:
        """Whatever comes after the ending is ignored."""
        match event:
            case _ if self.ending:
                return
            case BlockEnded():
                self.blocks.append(replace(event.result, outputs=tuple(self._outputs)))
                self._outputs = []
            case Asking():
                self.asking = event.expression
            case Answered():
                self.blocks[-1].answers[event.expression], self.asking = event.answer, None
            case Reads():
                self.reads = event
            case Failure():
                self.ending = replace(event, block=self.block)
            case Finished():
                self.ending = event
            case _ if excess := _excess(event):
                self.stop(*excess)
            case _:
                self._outputs.append(event)

    def copy(self) -> "Transcript":
        """Of one that has no ending, and is not at a quote."""
        other = Transcript(self._job)
        other.blocks, other._outputs = list(self.blocks), list(self._outputs)
        return other

    def stop(self, what_it_did: str, advice: str) -> None:
        self.ending = Failure("stopped", f"this program {what_it_did}, and was stopped", advice, block=self.block)

    def result(self) -> Result:
        """Once there is an ending."""
        assert self.ending
        blocks, ending = tuple(self.blocks), self.ending
        if isinstance(ending, Finished):
            last = (
                replace(block, outputs=(*block.outputs, *self._outputs)) for block in blocks[-1:]
            )  # printed at exit
            return Result((*blocks[:-1], *last), ending.kept, None, self.reads, ending.mark, ending.records)
        if not self.asking:
            return Result(blocks, {}, ending, self.reads)
        blocks[-1].answers[self.asking] = NoValue(ending.message, ending.advice_for("block"))
        return Result(blocks, {}, replace(ending, kind="quote"))


def _excess(output: Output) -> tuple[str, str] | None:
    """What the program did, and advice, if the output is too large for a page."""
    match output:
        case Table(header, rows) if (cells := len(header) * len(rows)) > MAX_TABLE_CELLS:
            what = f"showed a table of {cells:,} cells, over the limit of {MAX_TABLE_CELLS:,}"
            return what, "Show its first rows, and link to the whole as a file."
        case Chart() if (points := sum(len(pairs) for _, pairs in output.series)) > MAX_CHART_POINTS:
            what = f"plotted {points:,} points, over the limit of {MAX_CHART_POINTS:,}"
            return what, "Plot fewer: those of every hundredth step, say."
        case Picture(data) if len(data) > MAX_EXHIBIT_BYTES:
            return f"drew a picture of more than {MAX_EXHIBIT_BYTES // 10**6} MB", TO_DRAW_LESS
        case Rich(_, text) if len(text) > MAX_EXHIBIT_BYTES:
            return f"displayed an object of more than {MAX_EXHIBIT_BYTES // 10**6} MB", "Display a part of it."
    return None
