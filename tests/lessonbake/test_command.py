"""What the real command prints, and its exit status."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from driver import run


@pytest.fixture
def project(project):
    return project.cold()


def test_every_problem_is_shown_as_a_compiler_would(project):
    project.write(
        {
            "index.md": "---\ntitle: T\n---\n\n- item\n\n  ```python run\n  import helper\n  def f():\n"
            "      return helper.g(0)\n  f()\n  ```\n",
            "helper.py": "import statistics\ndef g(n): return statistics.mean([1] * n)\n",
            "other.md": run("error = 1") + "\nOne line,\nand {{ eror }} on the next.\n",
        }
    )
    done = project.command("build")
    assert (done.returncode, done.stdout) == (1, "")
    assert (
        done.stderr
        == """\
content/index.md:10: error: statistics.StatisticsError: mean requires at least one data point
  10 |       return helper.g(0)
     = at content/index.md:11: f()
     = at content/index.md:10, in f: return helper.g(0)
     = at content/helper.py:2, in g: def g(n): return statistics.mean([1] * n)
     help: Mend that line. To show readers the error, add `raises=StatisticsError`.

content/other.md:6: error: cannot quote `eror`: NameError: name 'eror' is not defined
  6 | and {{ eror }} on the next.
    |     ^^^^^^^^^^
    help: Did you mean `error`?

2 errors. site/ was left as it was.
"""
    )


def test_a_near_name_is_suggested_for_a_programs_mistake(project):
    mistakes = {
        "speed = 1\nprint(sped)": "Did you mean `speed`?",
        "import math\nmath.sqr(2)": "Did you mean `sqrt`?",
        "import nunpy": "Did you mean `numpy`?",
        "import absent_package": "Install it",
        "open('mark.csv')": "Did you mean `marks.csv`?",
        "from bugbot import *\nconnect()\nforward(50, '35')": "int(",
        "%matplotlib inline": "Jupyter's",
        "await f()": "asyncio.run",
        "def f(): f()\nf()": "RecursionError",
        "if True:\nprint(1)": "IndentationError",
    }
    problems = project.fail("".join(map(run, mistakes)), {"marks.csv": ""})
    for problem, words in zip(problems, mistakes.values(), strict=True):
        assert words in problem
        assert "lessonbake" not in problem.replace("that lessonbake runs in", "")
        assert "bugbot/" not in problem


def test_a_long_line_is_cut_around_the_mistake(project):
    project.write({"index.md": "word " * 100 + "{{ 1 + }}" + " word" * 100})
    _, line, underline, *_ = project.command("build").stderr.splitlines()
    assert len(line) < 120
    assert line.index("{{") == underline.index("^")


def test_piped_output_is_one_plain_line(project):
    project.write({"index.md": run("print(1)", "browser=off")})
    done = project.command("build")
    assert re.fullmatch(r"Built 1 page into site/ in [\d.]+ s, running 1 program\.\n", done.stdout + done.stderr)


def test_a_terminal_shows_progress(project):
    project.write({"index.md": run("print(1)") * 2})
    project.environment["TERM"] = "xterm"
    ours, theirs = pty.openpty()
    shown = b""
    with project.start("build", stdout=theirs, stderr=theirs), suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert re.search(rb"Running programs.*/2.*Built 1 page", shown, re.DOTALL)


def test_json(project):
    project.build(run("x = 1", "browser=off"), {"a.md": "A"})
    assert project.outcome == {"pages": 2, "programs_run": 1, "programs_cached": 0, "problems": []}


def test_the_project_can_be_named(project):
    project.write({"../other/content/index.md": "Other"})
    for arguments in (["build", "-C", "other"], ["-C", "other", "build"]):
        assert project.command(*arguments).returncode == 0
    assert (project.root / "other/site/index.html").exists()


def test_a_wrong_call_exits_with_2(project):
    assert project.command("biuld").returncode == project.command("build", "--jsn").returncode == 2
    done = project.command("build", "-C", "content")
    assert done.returncode == 2
    assert "the project's own folder" in done.stderr


def test_an_empty_project_is_told_what_to_write(project):
    assert "content/index.md" in project.fail()[0]


def test_display_prints_outside_a_lesson():
    code = "from lessonbake import display; display([{'a': 1}], caption='x')"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[{'a': 1}]\n"
