"""A command's outcome, for people or as JSON."""

import dataclasses
import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

import click

from lessonbake.commands.bake import Outcome
from lessonbake.figures.luck import USUALLY, Luck, QuoteRange
from lessonbake.problems import in_order
from lessonbake.read.paths import is_page
from lessonbake.terminal.problem import annotation, described, printable

_MOST_PAGES_NAMED = 5


@dataclass(frozen=True)
class Report:
    project: Path
    as_json: bool

    def show(self, outcome: Outcome, summary: str) -> None:
        problems = in_order(outcome.problems)
        if os.environ.get("GITHUB_ACTIONS") == "true":
            for problem in problems:
                click.echo(annotation(problem, self.project), err=self.as_json)
        if self.as_json:
            click.echo(json.dumps(_as_object(outcome), indent=2))
            return
        if outcome.luck:
            _show_luck(outcome.luck)
        for reason in sorted(outcome.reasons):
            click.echo(printable("{}:{}: {}".format(*reason)))
        for problem in problems:
            click.echo(described(problem, self.project), err=True)
        for line in outcome.done:
            click.echo(printable(line))
        severities = [problem.severity for problem in problems]
        tally = ", ".join(count(severities.count(kind), kind) for kind in ("error", "warning") if kind in severities)
        is_failure = "error" in severities
        click.secho(f"{tally}. {summary}".strip() if tally else summary, bold=is_failure, err=is_failure)
        if outcome.to_accept:
            click.echo(
                f"To accept the figures as they are now: {self._accept_command(outcome.to_accept)}", err=is_failure
            )

    def _accept_command(self, files: list[str]) -> str:
        directory = [] if self.project == Path.cwd() else ["-C", os.path.relpath(self.project)]
        pages = files if len(files) <= _MOST_PAGES_NAMED and all(map(is_page, files)) else []
        return shlex.join(["lessonbake", "accept", *directory, *pages])


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def programs(outcome: Outcome) -> str:
    """To end a sentence."""
    if not outcome.programs_cached:
        return f", running {count(outcome.programs_run, 'program')}" if outcome.programs_run else ""
    return f", running {outcome.programs_run:,} of {count(outcome.programs_run + outcome.programs_cached, 'program')}"


def _as_object(outcome: Outcome) -> dict[str, object]:
    return {
        "pages": outcome.pages,
        "programs_run": outcome.programs_run,
        "programs_cached": outcome.programs_cached,
        "problems": [
            {"file": each.file, "line": each.line, "severity": each.severity, "message": each.whole_message}
            for each in in_order(outcome.problems)
        ],
        **(
            {"explained": [dict(zip(("file", "line", "reason"), each, strict=True)) for each in outcome.reasons]}
            if outcome.reasons
            else {}
        ),
        **({"changed": outcome.done} if outcome.done else {}),
        **({"luck": dataclasses.asdict(outcome.luck)} if outcome.luck else {}),
    }


def _show_luck(luck: Luck) -> None:
    for file in dict.fromkeys([*(claim.file for claim in luck.claims), *(quote.file for quote in luck.quotes)]):
        click.secho(f"{printable(file)}, on {count(luck.seeds, 'other seed')}", bold=True)
        for claim in (claim for claim in luck.claims if claim.file == file):
            odds = f"holds on {claim.held} of {luck.seeds} ({claim.held / luck.seeds:.0%})"
            colour = "yellow" if claim.held < USUALLY * luck.seeds else None
            click.secho(f"  line {claim.line:<4} {odds:<28} {printable(claim.words)}", fg=colour)
        quotes = [quote for quote in luck.quotes if quote.file == file]
        varying = [quote for quote in quotes if quote.commonest != [quote.published]]
        for quote in varying:
            click.echo(
                printable(f"  line {quote.line:<4} {_spread(quote):<28} {quote.quote} is {quote.published} here")
            )
        if steady := len(quotes) - len(varying):
            hint = "" if varying else " A generator that the program seeds itself does not follow the page's seed."
            click.echo(f"  {count(steady, 'quote')} came out the same on every seed.{hint}")
        click.echo()


def _spread(quote: QuoteRange) -> str:
    if quote.low is not None:
        return f"from {quote.low} to {quote.high}"
    return "; ".join(quote.commonest) + ("; …" if quote.distinct > len(quote.commonest) else "") or "never had a value"
