"""Time build, check, accept and serve on projects of many shapes, and print the medians as a table.

Usage: python benchmarks/commands.py [--rounds N] [WORD...]     (only the shapes whose names hold a WORD)
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from shapes import SHAPES

COMMAND = [sys.executable, "-P", "-m", "lessonbake"]
PROSE_EDIT, CODE_EDIT = ("carefully", "carefully, yes,"), ("GAIN = 1.0", "GAIN = 1.01")


def edit(project: Path, change: tuple[str, str]) -> None:
    page = project / "content/index.md"
    page.write_text(page.read_text().replace(*change, 1))


def timed(project: Path, command: str) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen([*COMMAND, command], cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`lessonbake {command}` failed")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def time_commands(project: Path) -> Iterator[tuple[str, float]]:
    cold, megabytes = timed(project, "build")
    yield "Cold build", cold
    yield "No change", timed(project, "build")[0]
    for name, change in (("Prose edit", PROSE_EDIT), ("Code edit", CODE_EDIT)):
        edit(project, change)
        yield name, timed(project, "build")[0]
    accept, check = timed(project, "accept"), timed(project, "check")
    yield from (("`accept`", accept[0]), ("`check`", check[0]))
    yield "Peak MB", max(megabytes, accept[1], check[1])


def time_preview(project: Path) -> Iterator[tuple[str, float]]:
    """From the save until the new page has been fetched, as an open tab would fetch it."""
    serve = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(serve, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            with urllib.request.urlopen(address + "_preview/events") as events:
                builds = (json.loads(line[5:])["build"] for line in events if line.startswith(b"data:"))
                next(build for build in builds if build)
                time.sleep(1.5)  # for its workers to warm up
                for name, change in (("Preview, prose", PROSE_EDIT), ("Preview, code", CODE_EDIT)):
                    before, started = (
                        urllib.request.urlopen(address).read().rpartition(b"<script")[0],
                        time.perf_counter(),
                    )
                    edit(project, change)
                    next(_ for _ in builds if not urllib.request.urlopen(address).read().startswith(before))
                    yield name, time.perf_counter() - started
                    time.sleep(0.3)
        finally:
            server.terminate()


def lay_out(shape: str, project: Path) -> None:
    (project / "content").mkdir()
    for name, text in SHAPES[shape]().items():
        (project / "content" / name).write_text(text)


def measure(shape: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        with ProcessPoolExecutor(1) as elsewhere:  # or the commands would inherit this process's peak memory
            elsewhere.submit(lay_out, shape, project).result()
        return dict([*time_commands(project), *time_preview(project)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    names = [name for name in SHAPES if not options.words or any(word in name for word in options.words)]
    for name in names:
        rounds = [measure(name) for _ in range(options.rounds)]
        medians = {block: statistics.median(each[block] for each in rounds) for block in rounds[0]}
        if name == names[0]:
            print(f"| Project | {' | '.join(medians)} |\n|---|{'--:|' * len(medians)}")
        cells = (f"{value:.0f}" if "MB" in block else f"{value:.2f}" for block, value in medians.items())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
