"""`accept`, and locks as files."""

import math
import random
from pathlib import Path

import pytest
from driver import assert_problems, run

from lessonbake.locks import columns
from lessonbake.locks.file import VERSION, Lock, LockedProgram, as_text, read_lock
from lessonbake.messages.outputs import Column

PAGE = run("x = 2.5\nprint('is', x)", "id=p") + "Is {{ x }}, or {{ p.x * 2 }}."
LOCK = """\
# lessonbake lock: the figures that this page last published. Only `lessonbake accept` should write it.
version: 2
quotes:
  p.x * 2: '5.0'
programs:
- id: p
  quotes:
    x: '2.5'
  output: |
    is 2.5
"""


def locks_in(project):
    return sorted(path.name for path in (project.root / "content").rglob("*.lock"))


def test_only_a_page_with_figures_gets_a_lock(project):
    files = {"prose.md": "Words", "silent.md": run("x = 1") + '[a]{check="x == 1"}'}
    assert_problems(
        project.problems("check", PAGE, files), ("index.md:1", "never been accepted", "`lessonbake accept`")
    )
    project.build()
    assert locks_in(project) == []
    project.accept()
    assert (locks_in(project), project.source("index.lock")) == (["index.lock"], LOCK)
    project.accept("No figures now.")
    assert locks_in(project) == []


@pytest.mark.parametrize("saved", [LOCK, LOCK.replace("\n", "\r\n"), "\ufeff" + LOCK, LOCK.replace("'", '"')])
def test_a_lock_as_git_and_editors_leave_it(project, saved):
    assert project.problems("check --strict", PAGE, {"index.lock": saved}, status=0) == []


def test_a_damaged_lock(project):
    damaged = [
        (LOCK.replace("quotes:", "<<<<<<< HEAD\nquotes:", 1), 3, "conflict markers"),
        (LOCK + "a: [", 11, "not valid YAML"),
        ("", 1, "damaged"),
        (LOCK.replace("output", "outptu"), 1, "outptu"),
        (LOCK + "  charts:\n  - series: {a: {y: 1 two}}\n", 1, "a chart's values"),
        (b"\xff\xfe", 1, "not UTF-8"),
    ]
    for number, (saved, _, _) in enumerate(damaged):
        project.write({f"{number}.md": PAGE, f"{number}.lock": saved})
    expected = [(f"{number}.lock:{line}", words, "accept") for number, (_, line, words) in enumerate(damaged)]
    assert_problems(project.problems("check"), *expected)
    project.build("Home")
    project.accept()
    assert {project.source(f"{number}.lock") for number in range(len(damaged))} == {LOCK}


def test_a_newer_lock_is_never_overwritten(project):
    newer = LOCK.replace("version: 2", "version: 3\nnovelty: yes")
    for command in ("check", "accept"):
        assert_problems(project.problems(command, PAGE, {"index.lock": newer}), ("index.lock:2", "Upgrade lessonbake"))
    assert project.source("index.lock") == newer


def test_a_lock_left_behind_is_reported_and_removed_but_no_other_is(project):
    files = {"gone.lock": LOCK, "uv.lock": "version = 1", "draft.lock": LOCK, "draft.md": "---\ndraft: true\n---\n"}
    assert_problems(project.problems("check", "Home", files), ("gone.lock:1", "rename its lock too"))
    project.accept()
    assert locks_in(project) == ["draft.lock", "uv.lock"]


def test_figures_that_do_not_repeat_are_refused_with_their_cause(project):
    causes = {
        "import uuid\nprint(uuid.uuid4())": "`uuid`",
        "import time\nprint(int(time.time()))": "the clock",
        "from datetime import date\nprint(date.today())": "the clock",
        "import stamp\nprint(stamp.NOW)": "the clock",
        "print(set('abcdefgh'))": "order of a set",
        "import os\nprint(os.urandom(8))": "system's random numbers",
        "print(object(), id(object))": "memory address",
    }
    files = {f"{number}.md": run(code) for number, code in enumerate(causes)}
    problems = project.problems("accept", PAGE, files | {"stamp.py": "import time\nNOW = time.time_ns()"})
    assert_problems(problems, *((f"{n}.md:1", "does not repeat", cause) for n, cause in enumerate(causes.values())))
    assert locks_in(project) == ["index.lock"]


def test_a_claim_that_holds_only_in_one_hash_order_is_refused(project):
    order = project.build(run("order = ''.join(set('abcdefgh'))") + "{{ order }}").text[-8:]
    problems = project.problems(
        "accept", run("order = ''.join(set('abcdefgh'))") + f"""[a]{{check="order == '{order}'"}}"""
    )
    assert_problems(problems, ("index.md:4", "on a second run"))


def test_a_page_with_an_error_is_not_accepted(project):
    project.problems("accept", PAGE + ' [no]{check="x > 9"}', {"link.md": PAGE + " [a](gone.md)", "good.md": PAGE})
    assert locks_in(project) == ["good.lock"]


def test_named_pages_alone_are_run_with_what_they_quote(project):
    files = {"a/one.md": "{{ page('../index.md').p.x }}", "a/two.md": PAGE, "broken.md": run("1 / 0") + "{{"}
    assert project.problems("accept content/a/one.md", PAGE, files, status=0) == []
    assert (locks_in(project), project.outcome["programs_run"]) == (["one.lock"], 2)
    assert project.problems("check a/one.lock", status=0) == []
    assert_problems(project.problems("check a"), ("a/two.md:1", "never been accepted"))
    wrong = project.command("check", "a/on.md")
    assert wrong.returncode == 2
    assert "Did you mean `a/one.md`?" in wrong.stderr


def test_review_asks_page_by_page_and_defaults_to_no(project):
    project.write(dict.fromkeys(("a.md", "b.md", "c.md", "d.md"), PAGE))
    done = project.command("accept", "--review", typed="\nY\nmaybe\n")
    assert done.stderr.count("[y/N]") == 4
    assert "now: Is 2.5, or 5.0." in done.stderr
    assert locks_in(project) == ["b.lock"]
    assert done.stdout.endswith("lessonbake accept content/a.md content/c.md content/d.md\n")


def test_a_lock_that_cannot_be_written_leaves_nothing_behind(project):
    (project.root / "content/index.lock").mkdir()
    assert_problems(project.problems("accept", PAGE), ("index.lock:1", "was not changed"))
    assert sorted(path.name for path in (project.root / "content").iterdir()) == ["index.lock", "index.md"]


def test_any_text_comes_back_from_a_lock_as_it_went_in(tmp_path):
    rng = random.Random(2027)
    pieces = [
        "a",
        " ",
        "\n",
        ": ",
        "#",
        "- ",
        "'",
        '"',
        "\\",
        "é",
        "\x85",
        "\u2028",
        "\ufeff",
        "no",
        "1e3",
        "~",
        "\t",
        "😀",
    ]
    pieces += ["=======", "<<<<<<< ", "version: 9", "---", "\x1b", "\r"]
    for _ in range(500):
        key, value, output = ("".join(rng.choices(pieces, k=rng.randint(0, 6))) for _ in range(3))
        lock = Lock(VERSION, {f"x{key}": value}, [LockedProgram(starts=key, quotes={"x": [value, key]}, output=output)])
        (tmp_path / "a.lock").write_bytes(as_text(lock).encode())
        assert read_lock(tmp_path, "a.lock") == lock


def test_one_moved_point_is_caught_and_noise_is_not():
    rng = random.Random(2027)

    def values(numbers):
        return columns.with_floors([("", Column("y", numbers))])[0]

    for _ in range(150):
        scale, count = 10.0 ** rng.randint(-30, 30), rng.choice([1, 5, 48, 49, 300, 5000])
        shape = rng.choice(
            [lambda n: rng.gauss(0, 1), lambda n: math.sin(n / 9 + 1), lambda n: 0.1234565, lambda n: n + 1]
        )
        numbers = [scale * shape(n) for n in range(count)]
        locked, size = columns.as_text(values(numbers)), max(map(abs, numbers))
        noisy = [number * (1 + 5e-8) + size * rng.uniform(-1e-11, 1e-11) for number in numbers]
        assert columns.movement(locked, values(noisy)) is None
        place = rng.randrange(count)
        for moved in (numbers[place] + size * 1e-4, math.nan):
            assert columns.movement(locked, values([*numbers[:place], moved, *numbers[place + 1 :]]))
        if count > 1 and abs(numbers[0] - numbers[1]) > size / 100:
            assert columns.movement(locked, values([numbers[1], numbers[0], *numbers[2:]]))


def test_a_lock_of_the_first_format_passes_still_catches_and_is_upgraded(project):
    """The first release wrote that lock, and reported these very lines. It must never be written anew."""
    project.write({path.name: path.read_bytes() for path in Path(__file__).with_name("first_format_lock").iterdir()})
    assert project.problems("check --strict", status=0) == []
    project.build()
    assert project.outcome["problems"] == []
    problems = project.problems("check", files={"k.txt": "2"})
    assert_problems(problems, *((f"index.md:{line}",) for line in (1, 14, 19, 24, 30, 42)))
    project.accept(files={"k.txt": "1"})
    assert "version: 2" in project.source("index.lock")
    assert "hidden" not in project.source("index.lock")


def test_a_lock_has_no_hidden_code(project):
    project.accept(run("SECRET = 41\nprint(SECRET + 1)", "hide") + run("KEY = 5", "hide") + run("print(2)", "continue"))
    assert ("SECRET" in project.source("index.lock"), "KEY" in project.source("index.lock")) == (False, False)
    assert_problems(project.problems("check", run("print(2)"), status=0), ("index.md:1", "a hidden program"))
