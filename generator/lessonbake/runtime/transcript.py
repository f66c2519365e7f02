"""A program's events, put together as its Result, in the build and in the browser alike."""

from dataclasses import replace

from lessonbake.runtime.records import (
    Answered,
    Asking,
    Chart,
    Event,
    Failure,
    Finished,
    Job,
    Output,
    Picture,
    Question,
    Reads,
    Refusal,
    Result,
    Rich,
    StepEnded,
    StepResult,
    Table,
)

MAX_TABLE_CELLS = 250_000
MAX_CHART_POINTS = 1_000_000
MAX_EXHIBIT_BYTES = 25_000_000
TO_DRAW_LESS = "Give a plot of very many points `rasterized=True`, and thin a large image, as in `image[::4, ::4]`."


class Transcript:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._outputs: list[Output] = []
        self.steps: list[StepResult] = []
        self.asking: Question | None = None
        self.ending: Finished | Failure | None = None
        self.reads = Reads()

    @property
    def step(self) -> int:
        """The one that is running, or whose question is being answered."""
        return min(len(self.steps) - bool(self.asking), len(self._job.steps) - 1)

    def add(self, event: Event | Reads) -> None:
        """Whatever comes after the ending is ignored."""
        match event:
            case _ if self.ending:
                return
            case StepEnded():
                self.steps.append(replace(event.result, outputs=tuple(self._outputs)))
                self._outputs = []
            case Asking():
                self.asking = event.question
            case Answered():
                self.steps[-1].answers[event.question], self.asking = event.answer, None
            case Reads():
                self.reads = event
            case Failure():
                self.ending = replace(event, step=self.step)
            case Finished():
                self.ending = event
            case _ if excess := _excess(event):
                self.stop(*excess)
            case _:
                self._outputs.append(event)

    def stop(self, what_it_did: str, advice: str) -> None:
        self.ending = Failure("stopped", f"this program {what_it_did}, and was stopped", advice, step=self.step)

    def result(self) -> Result:
        """Once there is an ending."""
        assert self.ending
        steps, ending = tuple(self.steps), self.ending
        if isinstance(ending, Finished):
            last = (replace(step, outputs=(*step.outputs, *self._outputs)) for step in steps[-1:])  # printed at exit
            return Result((*steps[:-1], *last), ending.kept, None, self.reads, ending.mark, ending.records)
        if not self.asking:
            return Result(steps, {}, ending, self.reads)
        steps[-1].answers[self.asking] = Refusal(ending.message, ending.advice_for("block"))
        return Result(steps, {}, replace(ending, kind="quote"))


def _excess(output: Output) -> tuple[str, str] | None:
    """What the program did, and advice, if the output is too large for a page."""
    match output:
        case Table(header, rows) if (cells := len(header) * len(rows)) > MAX_TABLE_CELLS:
            what = f"showed a table of {cells:,} cells, over the limit of {MAX_TABLE_CELLS:,}"
            return what, "Show its first rows, and link to the whole as a file."
        case Chart(lines) if (points := sum(map(len, lines.values()))) > MAX_CHART_POINTS:
            what = f"plotted {points:,} points, over the limit of {MAX_CHART_POINTS:,}"
            return what, "Call `plot()` less often: on every hundredth step, say."
        case Picture(data) if len(data) > MAX_EXHIBIT_BYTES:
            return f"drew a picture of more than {MAX_EXHIBIT_BYTES // 10**6} MB", TO_DRAW_LESS
        case Rich(_, text) if len(text) > MAX_EXHIBIT_BYTES:
            return f"displayed an object of more than {MAX_EXHIBIT_BYTES // 10**6} MB", "Display a part of it."
    return None
