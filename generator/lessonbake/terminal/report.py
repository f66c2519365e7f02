"""A command's outcome, for people or as JSON."""

import json
import os
import shlex
from pathlib import Path

import click
import msgspec
from msgspec import Struct

from lessonbake.pipeline.outcome import Outcome
from lessonbake.problems import in_order
from lessonbake.read.paths import is_page
from lessonbake.terminal.notes import notes
from lessonbake.terminal.problem import annotation, described, printable
from lessonbake.terminal.words import count

_MOST_PAGES_NAMED = 5


class Report(Struct, frozen=True):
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
            from lessonbake.terminal.luck import show_luck

            show_luck(outcome.luck)
        for reason in sorted(outcome.reasons):
            click.echo(printable("{}:{}: {}".format(*reason)))
        for problem in problems:
            click.echo(described(problem, self.project), err=True)
        for note in notes(outcome):
            click.echo("\n".join(map(printable, note.split("\n"))))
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
        **({"notes": list(notes(outcome))} if outcome.notes or outcome.lacking else {}),
        **({"changed": outcome.done} if outcome.done else {}),
        **({"luck": msgspec.to_builtins(outcome.luck)} if outcome.luck else {}),
    }
