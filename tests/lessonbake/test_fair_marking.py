"""Wrong answers, and `check --tasks`, find marking that is too easy or that misleads."""

import ast

import pytest
from driver import assert_problems, run, task

from lessonbake.baking.slips import slips_in

FAR = {
    "starter": "def is_far(gap, limit):\n    return False",
    "solution": "def is_far(gap, limit):\n    return gap > limit",
    "mark": "assert program.is_far(9, 5), '9 is more.'\nassert not program.is_far(1, 5), '1 is not.'",
}
STRICT = FAR | {"mark": FAR["mark"] + "\nassert not program.is_far(5, 5), 'Exactly at it, use `>`.'"}
AT_LEAST = "def is_far(gap, limit):\n    return gap >= limit"


def wrong(code, options=""):
    """As a task's prose, it is on line 2."""
    return f"```python wrong {options}\n{code}\n```\n"


def test_wrong_answers_are_proved_and_never_published_nor_is_what_they_read(project):
    reads = wrong("open('private.txt').read()  # second-mistake")
    page = task(prose=wrong(AT_LEAST + "  # first-mistake", 'says="exactly at it, use >"') + reads, **STRICT)
    project.with_run().build(page, {"private.txt": "third-mistake"})
    assert list(project.site.rglob("*.ipynb"))
    assert project.publishes("Exactly at it")
    for secret in ("-mistake", "exactly at it", "private.txt"):
        assert not project.publishes(secret)


@pytest.mark.parametrize(
    ("fence", "parts", "line", "words"),
    [
        (wrong(AT_LEAST), FAR, 2, "this wrong answer passes"),
        (wrong(AT_LEAST, 'says="too far"'), STRICT, 2, 'is not told "too far"\nIt is told: Exactly at it'),
        (wrong("is_far = 3"), FAR, 16, "cannot mark the wrong answer on line 2: TypeError"),
        (wrong(AT_LEAST, 'say="x"'), STRICT, 2, "Did you mean `says=`"),
        (f"```python wrnog\n{AT_LEAST}\n```", STRICT, 2, "would be published as plain code"),
        (f"```python says=x\n{AT_LEAST}\n```", STRICT, 2, "Write `python wrong`"),
    ],
)
def test_a_wrong_answer_that_proves_nothing_is_an_error_at_its_line(project, fence, parts, line, words):
    assert_problems(project.fail(task(prose=fence, **parts)), (f"index.md:{line}", words))


def test_a_wrong_answer_outside_a_task_is_an_error(project):
    assert_problems(project.fail(wrong(AT_LEAST)), ("index.md:1", "not inside a task"))


def test_a_wrong_answer_is_told_what_a_reader_would_be_on_the_first_seed_that_it_fails(project):
    fences = wrong("x = 0.8444", 'says="not 0.13"') + wrong("x = 1 / 0", "says=ZeroDivisionError")
    mark = "assert abs(program.x - solution.x) < 1e-3, f'That is not {solution.x:.2f}.'"
    parts = {"starter": "x = 0", "solution": "x = random.random()", "mark": mark}
    project.build(run("import random", "id=setup") + task("after=setup", prose=fences, **parts))


def test_an_endless_wrong_answer_is_told_so(project):
    project.build(task("timeout=2 seeds=1", prose=wrong("while True: pass", 'says="never ends"'), **FAR))


def test_print_for_return_is_noticed_only_where_a_value_is_wanted(project):
    says = 'says="Use return, not print"'
    prints = wrong("def is_far(gap, limit):\n    print(gap > limit)", says)
    also_prints = wrong("def is_far(gap, limit):\n    print(gap)\n    return 1 if gap else None", 'says="1 is not"')
    greet = {"starter": "", "solution": "def greet(): print('hi')"}
    mark = "program.greet()\nassert program.greet.__doc__ is None, 'No words.'"
    documented = wrong("def greet():\n    'Greets.'\n    print('hi')", 'says="No words"')
    project.build(task(prose=prints + also_prints, **FAR) + task("id=b", prose=documented, mark=mark, **greet))


def test_check_tasks_warns_at_each_line_whose_change_still_passes(project):
    problems = project.problems("check --tasks", task(**FAR), status=0)
    assert_problems(problems, ("index.md:10", "still passes with `>=` for `>`\n"))
    assert project.command("check", "--tasks", "--strict").returncode == 1
    done = project.write({"index.md": task(**STRICT)}).command("check", "--tasks", "--strict")
    assert (done.returncode, done.stdout) == (0, "Checked 1 page, and tried 3 changed solutions.\n")


def test_check_tasks_finds_a_change_that_cannot_be_marked(project):
    parts = {"starter": "def f(): return 0", "solution": "def f():\n    return True", "mark": "assert program.f() > 0"}
    problems = project.problems("check --tasks", task(**parts), status=0)
    assert_problems(problems, ("index.md:12", "cannot mark the solution with this line left out (line 9)"))


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        ("if é(a) < (  # a > b\n b): pass", ["if é(a) <= (  # a > b\n b): pass", "if é(a) > (  # a > b\n b): pass"]),
        ("a += b", ["a = b", "a -= b", "pass"]),
        ("go(100, 0.5)", ["pass", "go(80, 0.5)", "go(120, 0.5)", "go(100, 0.4)", "go(100, 0.6)"]),
        ("for i in range(50): pass", ["for i in range(49): pass", "for i in range(51): pass"]),
        ("if not a or True: pass", ["if not a and True: pass", "if  a or True: pass", "if not a or False: pass"]),
        ("'Words.'\nimport a\nif f'{a + 1}': pass", []),
    ],
)
def test_each_slip_is_one_small_change(code, changed):
    assert [slip.code for slip in slips_in(code)] == changed
    assert all(ast.parse(each) for each in changed)


def test_a_slip_says_which_of_two_it_changed():
    words = [slip.words for slip in slips_in("drive(100, 1000 ** a * 100)")]
    assert {"`80` for the first `100`", "`80` for the second `100`", "`800` for `1000`", "`/` for `*`"} <= {*words}
