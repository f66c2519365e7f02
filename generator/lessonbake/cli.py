"""The `lessonbake` command."""

import io
import signal
import sys
import time
import warnings
from pathlib import Path

import click

from lessonbake import report
from lessonbake.build import build
from lessonbake.progress import progress_bar
from lessonbake.read.model import CONTENT

_INTERRUPTED = 130

_directory_option = click.option(
    "-C",
    "--directory",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="The project: the folder that holds content/. Default: this one.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lessonbake")
@_directory_option
@click.pass_context
def main(context: click.Context, directory: Path | None) -> None:
    """Lessons that cannot misquote their own code."""
    context.obj = directory or Path.cwd()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings.filterwarnings("ignore", module="<unknown>")  # about authors' code, whose own run prints them
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@main.command("build")
@_directory_option
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
@click.pass_obj
def build_command(default_directory: Path, directory: Path | None, as_json: bool) -> None:
    """Run the programs in content/ and write site/.

    With any error, site/ stays as it was and the exit status is 1.
    """
    project = _checked(directory or default_directory)
    started = time.perf_counter()
    try:
        with progress_bar() as progress:
            outcome = build(project, progress)
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(_INTERRUPTED)
    if as_json:
        report.print_json(outcome)
    else:
        report.print_for_people(project, outcome, time.perf_counter() - started)
    sys.exit(1 if outcome.errors else 0)


def _checked(project: Path) -> Path:
    if (project / CONTENT).is_dir():
        return project
    if above := next((folder for folder in project.parents if project.is_relative_to(folder / CONTENT)), None):
        advice = f"Run it from the project's own folder, or add: -C {'../' * len(project.relative_to(above).parts)}"
    else:
        advice = f"Write a first page as {CONTENT}/index.md, or name the project's folder with -C DIR."
    raise click.UsageError(f"there is no {CONTENT}/ folder in {project}. {advice}")
