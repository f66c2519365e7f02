"""Kills, full disks and missing permissions. For a longer run, set KILLS."""

import os
import random
import resource
import signal
import time

import pytest
from driver import assert_problems, eventually, run, task

KILLS = int(os.environ.get("KILLS", "4"))


@pytest.fixture
def project(project):
    return project.with_own_temporary_folder()


def edition(number):
    pages = {f"{page}.md": run(f"print({page}, {number})") for page in range(6)}
    lesson = task("seeds=1", starter="x = None", solution=f"x = {number}", mark="assert program.x == solution.x")
    return {**pages, f"only/{number}/here.md": lesson, "index.md": "[data](a.csv)", "a.csv": f"{number}\n" * 50_000}


@pytest.mark.parametrize("command", ["build", "accept"])
def test_a_command_that_is_killed_at_any_moment_does_no_harm(project, tmp_path, command):
    rng, content = random.Random(2027), project.root / "content"
    project.write(edition(0))
    started = time.monotonic()
    assert project.command(command).returncode == 0
    whole = time.monotonic() - started
    for number in range(1, KILLS + 1):
        (content / f"only/{number - 1}/here.md").unlink()
        project.write(edition(number))
        staging, lock = project.site / ".lessonbake-staging", content / "0.lock"
        was = lock.exists() and lock.read_bytes()
        with project.start(command) as process:
            if number % 2:
                time.sleep(rng.uniform(0.2, 1) * whole)
            else:  # chance alone would seldom hit the moment of writing
                while process.poll() is None and not staging.exists() and (lock.exists() and lock.read_bytes()) == was:
                    time.sleep(0.0005)
                time.sleep(rng.uniform(0, 0.02))
            process.kill()
        assert eventually(lambda: not project.processes())
        assert all(project.source(name) == text for name, text in edition(number).items())
        for path, data in project.published().items():
            assert data.endswith(b"</html>") or not path.endswith(".html")
            assert data.count(b"\n") == 50_000 or path != "a.csv"
        if number % 4 == 0:
            assert not [each for each in project.problems("build", status=0) if "damaged" in each]
            assert project.published() == project.clean_build(tmp_path / "clean")[0].published()


def test_what_a_killed_accept_left_is_cleared_away(project):
    project.accept(run("print(1)"), {".index.lock.4242.tmp": "half"})
    assert sorted(os.listdir(project.root / "content")) == ["index.lock", "index.md"]


def test_a_disk_too_full_for_the_site_or_a_lock(project):
    project.accept(run("print(1)"))
    project.build()
    site, lock = project.published(), project.source("index.lock")
    project.capped(resource.RLIMIT_FSIZE, 100_000)
    assert_problems(project.fail(run("print('x' * 200_000)"))[-1:], ("site:1", "has room"))
    assert_problems(project.problems("accept"), ("index.lock:1", "It is as it was", "has room"))
    assert (project.published(), project.source("index.lock")) == (site, lock)
    assert sorted(os.listdir(project.root / "content")) == ["index.lock", "index.md"]
    assert not list(project.root.glob(".lessonbake/**/*.part"))
    assert project.unrestricted().build().shows("x" * 200_000)


@pytest.mark.parametrize("room", [0, 100_000])
def test_a_disk_too_full_for_temporary_files(project, room):
    page = run("from lessonbake import display\ndisplay([{'a': 'x' * 200_000}])")
    problems = project.capped(resource.RLIMIT_FSIZE, room).fail(page)
    assert_problems(problems, ("index.md:1", "room for temporary files", "TMPDIR"))


@pytest.mark.parametrize("folder", ["", "z"])
def test_a_site_that_is_read_only_in_whole_or_part_stays_as_it_was(project, folder):
    project.build("One", {"z.md": "One"})
    before = project.published(), sorted(project.site.rglob("*"))
    (project.site / folder).chmod(0o555)
    problems = project.unprivileged().fail("Two", {"new.md": "Two", "z.md": "Two"})
    assert_problems(problems, (f"site/{folder}".rstrip("/") + ":1", "Permission denied"))
    assert (project.published(), sorted(project.site.rglob("*"))) == before
    (project.site / folder).chmod(0o755)
    assert project.build().shows("Two")


def test_a_program_that_locks_its_folders_does_not_trouble_the_next(project):
    code = "import os\nos.makedirs('a/b/c')\nos.chmod('a/b', 0)\nos.chmod('a', 0o500)"
    project.unprivileged().build(run(code) * (os.cpu_count() + 1))
    assert not os.listdir(project.temporary)


def test_a_worker_that_is_killed_leaves_nothing_behind(project):
    problems = project.fail(run(f"import os, time\nos.kill(os.getppid(), {signal.SIGKILL})\ntime.sleep(99)"))
    assert_problems(problems, ("index.md:1", "free memory"))
    assert eventually(lambda: not project.processes())
    assert not os.listdir(project.temporary)
