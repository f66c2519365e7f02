"""Why readers will not be able to run some programs, and what would let them."""

from collections import defaultdict
from collections.abc import Iterator

from lessonbake.pipeline.outcome import Outcome
from lessonbake.problems import in_order

_MOST_PLACES = 3


def notes(outcome: Outcome) -> Iterator[str]:
    """One for each reason, however many programs share it."""
    for part, reason in outcome.lacking.items():
        yield (
            f"note: programs that need {part} have no Run button, because {reason}\n"
            "      help: With pip and a network, run `lessonbake fetch` and build again."
            " Or, in site.yaml, set `browser: cdn` or `browser: off`."
        )
    places = defaultdict(list)
    for note in in_order(outcome.notes):
        places[note.message, note.advice].append(f"{note.file}:{note.line}")
    for (message, advice), (first, *others) in places.items():
        more = f", and {len(others) - _MOST_PLACES:,} more" if len(others) > _MOST_PLACES else ""
        likewise = f"\n      = likewise {', '.join(others[:_MOST_PLACES])}{more}" if others else ""
        yield f"{first}: note: readers cannot run this: {message}{likewise}\n      help: {advice}"
