"""The `lessonbake` command. Each command imports what only it needs, because a rebuild is mostly start-up."""

import errno
import functools
import gc
import io
import shlex
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lessonbake.layout import CACHE, CONTENT
from lessonbake.pipeline.outcome import Outcome
from lessonbake.problems import WrongCall, in_order
from lessonbake.terminal.problem import described
from lessonbake.terminal.progress import progress_bar
from lessonbake.terminal.words import count, programs
from lessonbake.workers.runner import Runner

if TYPE_CHECKING:
    from lessonbake.commands.accept import Proposal

_INTERRUPTED = 130
_MOST_SEEDS = 10_000

_directory_option = click.option(
    "-C",
    "--directory",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="The project: the folder that holds content/. Default: this one.",
)
_pages_argument = click.argument("pages", nargs=-1, type=click.Path(path_type=Path), metavar="[PAGE]...")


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


def _project_command(act: Callable[..., tuple[Outcome, str]]) -> Callable[..., None]:
    """Gives a command the options, report and exit status that all share. `act` gives its outcome and a summary."""

    @_directory_option
    @click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
    @functools.wraps(act)
    def command(directory: Path | None, as_json: bool, **options: Any) -> None:
        project = _checked(directory or click.get_current_context().obj)
        try:
            outcome, summary = act(project, **options)
        except WrongCall as wrong:
            raise click.UsageError(str(wrong)) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)
        from lessonbake.terminal.report import Report

        Report(project, as_json).show(outcome, summary)
        gc.freeze()  # or Python would go through every object once more on its way out
        sys.exit(1 if outcome.errors else 0)

    return command


def _checked(project: Path) -> Path:
    if (project / CONTENT).is_dir():
        return project
    if above := next((folder for folder in project.parents if project.is_relative_to(folder / CONTENT)), None):
        advice = f"Run it from the project's own folder, or add: -C {'../' * len(project.relative_to(above).parts)}"
    else:
        advice = (
            f"Start one with `lessonbake new DIR`, write {CONTENT}/index.md, or name the project's folder with -C DIR."
        )
    raise click.UsageError(f"there is no {CONTENT}/ folder in {project}. {advice}")


@main.command("build")
@click.option("--explain", is_flag=True, help="Say why each program ran.")
@_project_command
def build_command(project: Path, explain: bool) -> tuple[Outcome, str]:
    """Run the programs in content/ that have changed, and write site/.

    It warns where figures differ from a lock. With any error, site/ stays as it was and the exit status is 1.
    """
    started = time.perf_counter()
    with Runner(project) as runner:
        if (libraries := runner.libraries.of_latest_page()) is not None:
            runner.warm_up(libraries)  # while the stages load
        from lessonbake.commands.build import build

        with progress_bar() as progress:
            outcome, _ = build(project, runner, progress)
    if not explain:
        outcome.reasons = []
    built = (
        f"Built {count(outcome.pages, 'page')} into site/ in {time.perf_counter() - started:.1f} s{programs(outcome)}."
    )
    return outcome, "site/ was left as it was." if outcome.errors else built


@main.command("check")
@_pages_argument
@click.option("--strict", is_flag=True, help="Count warnings as errors.")
@click.option("--fix", is_flag=True, help="Rewrite each typed number that exactly one variable matches as a quote.")
@click.option(
    "--seeds",
    type=click.IntRange(1, _MOST_SEEDS),
    metavar="N",
    help="Instead, run on N other seeds, and show how often each claim holds and the range of each quote.",
)
@click.option(
    "--site",
    "deployed",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Instead, compare with the figures in this built site.",
)
@click.option(
    "--browser", is_flag=True, help="Instead, compare with what Run gives in Chromium, and try the tasks there."
)
@click.option("--tasks", is_flag=True, help="Instead, change each solution a little, and warn where it still passes.")
@_project_command
def check_command(project: Path, **given: Any) -> tuple[Outcome, str]:
    """Run everything afresh, and show where the figures differ from the locks.

    It also warns of numbers that are typed in the prose. It writes neither the locks nor site/.
    """
    from lessonbake.commands.check import CheckOptions, check

    options = CheckOptions(**given)
    if options.fix and options.asks_another_question:
        raise WrongCall("--fix goes with none of --seeds, --site, --browser and --tasks. Run it by itself.")
    with progress_bar() as progress:
        outcome = check(project, options, progress)
    checked = f"Checked {count(outcome.pages, 'page')}"
    if outcome.errors or outcome.to_accept or options.seeds:
        return outcome, f"{checked}."
    if options.tasks:
        return outcome, f"{checked}, and tried {count(outcome.slips_tried, 'changed solution')}."
    if options.browser:
        return outcome, f"{checked}: the browser agrees with the build, in {count(outcome.tried_in_browser, 'trial')}."
    return (
        outcome,
        f"{checked}: the figures match {f'the site in {options.deployed}' if options.deployed else 'the locks'}.",
    )


@main.command("accept")
@_pages_argument
@click.option("--review", is_flag=True, help="Show each page's changes, and ask before recording them.")
@_project_command
def accept_command(project: Path, pages: tuple[Path, ...], review: bool) -> tuple[Outcome, str]:
    """Run everything afresh, twice, and record the figures in the locks.

    A page is refused if it has an error, or a figure that does not repeat.
    """
    from lessonbake.commands.accept import propose, settle

    with progress_bar() as progress:
        outcome, proposals = propose(project, pages, progress)
    settle(project, proposals, functools.partial(_author_agrees, project) if review else lambda _: True, outcome)
    if outcome.errors:
        return outcome, "The locks of pages with errors were left as they were."
    if outcome.to_accept:
        return outcome, f"Left {count(len(outcome.to_accept), 'lock')} unchanged."
    return outcome, "Commit the change with the pages." if outcome.done else "The locks were already up to date."


def _author_agrees(project: Path, proposal: "Proposal") -> bool:
    """With nobody there to answer, the answer is no."""
    for change in proposal.changes:
        click.echo(described(replace(change, advice="", severity="warning"), project, label="change"), err=True)
    question = (
        f"Remove {proposal.lock_file}?" if proposal.text is None else f"Accept the figures of {proposal.subject}?"
    )
    click.echo(f"{question} [y/N] ", nl=False, err=True)
    answer = sys.stdin.readline()
    click.echo("" if sys.stdin.isatty() else f"{answer.strip()}\n", err=True)
    return answer.strip().lower() in ("y", "yes")


@main.command("diff")
@click.argument("ref", default="HEAD")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help=f"Where to write the page. Default: {CACHE}/diff.html in the project.",
)
@_project_command
def diff_command(project: Path, ref: str, output: Path | None) -> tuple[Outcome, str]:
    """Write one HTML page of every sentence, table and figure that has changed since a git revision.

    REF is a branch, tag or commit, and HEAD by default. Your files, git's index and site/ stay as they are.
    """
    from lessonbake.commands.diff import diff

    with progress_bar() as progress:
        found = diff(project.resolve(), ref, output, progress)
    file = found.file.relative_to(Path.cwd()) if found.file.is_relative_to(Path.cwd()) else found.file
    found.outcome.done.append(f"Wrote {file}")
    changed = count(found.pages_changed, "page") if found.pages_changed else "No sentence, table or figure"
    return found.outcome, f"{changed} changed since {found.revision}."


@main.command("new")
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
def new_command(directory: Path) -> None:
    """Start a project in DIR, with two lessons, a task, locks and a workflow for GitHub Pages.

    It never overwrites a file.
    """
    from lessonbake.commands.new import create
    from lessonbake.terminal.report import Report

    try:
        with progress_bar() as progress:
            outcome = create(directory, progress)
    except WrongCall as wrong:
        raise click.UsageError(str(wrong)) from None
    enter = [] if directory.resolve() == Path.cwd() else [f"cd {shlex.quote(str(directory))}"]
    steps = "".join(f"\n  {step}" for step in [*enter, "lessonbake serve"])
    Report(directory.resolve(), as_json=False).show(
        outcome, "" if outcome.errors else f"To see it, and edit it live:{steps}"
    )
    sys.exit(1 if outcome.errors else 0)


@main.command("fetch")
def fetch_command() -> None:
    """Download now what readers' browsers need, for building offline later.

    A build does this by itself, when it first needs each part.
    """
    from lessonbake.for_browser.files import PARTS, BrowserFiles

    browser_files = BrowserFiles(lambda part: click.echo(f"Fetching {part}"), insists=True)
    browser_files.among(PARTS)
    for part, reason in browser_files.lacking.items():
        click.echo(f"error: could not fetch {part}, because {reason}", err=True)
    if browser_files.lacking:
        sys.exit(1)
    click.echo(f"Everything is in {browser_files.cache}.")


@main.command("serve")
@_directory_option
@click.option(
    "--port", "-p", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
def serve_command(directory: Path | None, port: int) -> None:
    """Preview the site on this machine, drafts too, and rebuild it on every save.

    It writes nothing in site/.
    """
    from lessonbake.commands.build import PREVIEW
    from lessonbake.commands.serve import Rebuilder
    from lessonbake.preview.server import PreviewServer
    from lessonbake.terminal.report import Report

    project = _checked(directory or click.get_current_context().obj)
    try:
        server = PreviewServer(project / PREVIEW.folder, port)
    except OSError as error:
        reason = (
            "is taken: perhaps another preview is running"
            if error.errno == errno.EADDRINUSE
            else f"cannot be used: {error.strerror}"
        )
        raise click.UsageError(
            f"port {port} {reason}. Choose another with --port, or any free one with --port 0."
        ) from None

    noted: set[str] = set()  # a note is printed once, and not at every save

    def on_built(outcome: Outcome, seconds: float) -> None:
        problems = sorted(in_order(outcome.problems), key=lambda problem: problem.severity != "error")
        server.announce(
            [{"severity": each.severity, "text": click.unstyle(described(each, project))} for each in problems]
        )
        built = f"Updated the preview in {seconds * 1000:,.0f} ms{programs(outcome)}."
        summary = "The preview shows the last good build." if outcome.errors else built
        new_notes = [note for note in outcome.notes if note.message not in noted]
        lacking = {part: reason for part, reason in outcome.lacking.items() if part not in noted}
        noted.update((note.message for note in new_notes), lacking)
        Report(project, as_json=False).show(replace(outcome, reasons=[], notes=new_notes, lacking=lacking), summary)

    with server, suppress(KeyboardInterrupt):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        click.echo(f"Previewing at http://127.0.0.1:{server.server_address[1]}/ (Ctrl-C stops)")
        Rebuilder(project, progress_bar, server.announce_start, on_built).run()
