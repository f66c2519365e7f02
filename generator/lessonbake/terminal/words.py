"""Counts, in words."""

from lessonbake.pipeline.outcome import Outcome


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def programs(outcome: Outcome) -> str:
    """To end a sentence."""
    if not outcome.programs_cached:
        return f", running {count(outcome.programs_run, 'program')}" if outcome.programs_run else ""
    return f", running {outcome.programs_run:,} of {count(outcome.programs_run + outcome.programs_cached, 'program')}"
