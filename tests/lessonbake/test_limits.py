"""Each limit in docs/limits.md that no other file tries, under a cap in case it does not hold."""

import resource

import pytest
from driver import assert_problems, run, task

GROW = "import time\nheld = [b'x' * 10**7 for _ in range(30)]\ntime.sleep(20)"


@pytest.fixture
def project(project):
    return project.with_own_temporary_folder().capped(resource.RLIMIT_AS, 3 * 10**9).capped(resource.RLIMIT_CPU, 60)


@pytest.mark.parametrize("runner", ["fork", "spawn"])
def test_memory(project, runner):
    project.environment["LESSONBAKE_RUNNER"] = runner
    files = {
        "site.yaml": "memory: 250 MB",
        "block.md": run("print(1)") + run(GROW, "continue"),
        "child.md": run(f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {GROW!r}])"),
        "quote.md": run(f"def grow(): exec({GROW!r})") + "{{ grow() }}",
        "mark.md": task("seeds=1", starter="", solution="", mark=GROW),
        "starter.md": task("seeds=1", starter=GROW, solution="", mark=""),
    }
    assert_problems(
        project.fail(files=files),
        ("block.md:4", "more than 0.25 GB of memory", "`memory:` in site.yaml"),
        ("child.md:1", "more than 0.25 GB"),
        ("mark.md:10", "being marked", "more than 0.25 GB"),
        ("quote.md:4", "more than 0.25 GB"),
    )
    assert not project.processes()


def test_memory_can_be_raised_and_what_is_only_reserved_does_not_count(project):
    page = run("import mmap\nreserved = mmap.mmap(-1, 10**9)\n" + GROW.replace("20", "0.3"))
    project.build(page, {"site.yaml": "memory: 0.5gb"})
    assert_problems(project.fail(files={"site.yaml": "memory: 200M"}), ("index.md:1", "0.2 GB"))
    assert_problems(project.fail(files={"site.yaml": "memory: 8"}), ("site.yaml:1", "with its unit"))


def test_outputs_too_large_for_a_page(project):
    shows = "from lessonbake import display\nclass A:\n    def _repr_{}_(self): return {}\n"
    codes = {
        "from lessonbake import display\ndisplay([dict.fromkeys(range(501))] * 500)": "250,500 cells",
        "from bugbot import plot\nfor _ in range(1_000_001): plot('a', 1)": "1,000,001 points",
        shows.format("png", "bytes(25_000_001)") + "display(A())": "picture of more than 25 MB",
        shows.format("html", "'a' * 25_000_001") + "display(A())": "object of more than 25 MB",
        shows.format("png", "bytes(20_000_000)") + "while True: display(A())": "more than 100 MB",
    }
    problems = project.fail(files={f"{number}.md": run(code) for number, code in enumerate(codes)})
    assert_problems(problems, *((f"{number}.md:1", words) for number, words in enumerate(codes.values())))


def test_pages_too_large_or_too_deep(project):
    pages = {
        "a" * 5_000_001: (1, "limit of 5 MB"),
        "::: details\n" * 3000 + ":::\n" * 3000: (64, "nested more than 63"),
        "$$" + "{ " * 64 + "x" + "} " * 64 + "$$": (1, "nested more than 63"),
        "```math\n" + "{" * 9000 + "\n```": (1, "nested more than 63"),
        "```math\n" + "\\left(" * 9000 + "\n```": (1, "10,000 characters"),
        "$" + "(x" * 40 + "$": (1, "more than 12 brackets"),
        "$" + "{\\langle a|}" * 40 + ")" * 40 + "$": (1, "more than 12 brackets"),
        "".join(run("", f"id=p{n} like=p{n + 1}") for n in range(70)) + run("", "id=p70"): (190, "chain of more"),
    }
    problems = project.fail(files={f"{number}.md": text for number, text in enumerate(pages)})
    assert_problems(problems, *((f"{n}.md:{line}", words) for n, (line, words) in enumerate(pages.values())))


def test_pages_just_within_the_limits(project):
    page = "::: details\n" * 63 + "$$" + "{ " * 63 + "x" + "} " * 63 + "$$\n" + ":::\n" * 63
    page += "$" + "(" * 12 + "[0, 1) \\left( a \\right. \\langle a \\rangle \\{ a \\}" * 40 + "$"
    assert project.build(page).markup.count("<details") >= 63


def test_runs_of_punctuation_do_not_hang_the_reader(project):
    project.build(f'<img alt="" srcset="{"," * 50_000}">\n\n' + "$a{ " * 20_000)


def test_a_lock_cannot_multiply_itself(project):
    aliases = "programs:\n- &p\n  charts:\n  - &c\n    labels: [a]\n" + "  - *c\n" * 9999 + "- *p\n" * 9999
    locks = {"a.lock": f"version: 1\n{aliases}", "b.lock": "version: 1\nquotes: " + "[" * 500 + "]" * 500}
    problems = project.problems("check", files={"a.md": run("print(1)"), "b.md": run("print(1)"), **locks})
    assert_problems(problems, ("a.lock:7", "alias"), ("b.lock:2", "nests deeper"))
