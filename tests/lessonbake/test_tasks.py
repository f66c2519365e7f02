"""The build proves each task, and publishes only what a reader may see."""

import pytest
from driver import assert_problems, run, task

DOUBLE = {
    "starter": "def double(x):\n    return 0",
    "solution": "def double(x):\n    return 2 * x  # secret-answer",
    "mark": "assert program.double(4) == 8, 'double(4) should be 8.'",
}
ROBOT = "from bugbot import *\nconnect()\n"
STOPS_NEAR = "assert robot.collisions == 0, 'It hit the wall.'\nassert 4 < robot.ahead < 16, 'Stop about 10 cm away.'"


def test_a_task_shows_its_starter_and_hints_and_keeps_its_solution(project):
    page = project.build(task('title="Twice *x*"', prose="Double it.\n\n::: hint\nUse `*`.\n:::", **DOUBLE))
    assert page.shows("Task Twice x", "Double it.", "Hint Use *.", "return 0")
    assert page.values("section", "id") == ["t"]
    assert not project.publishes("secret-answer")
    assert "should be 8" not in page.markup


def test_reveal_publishes_the_solution_folded(project):
    assert project.build(task("reveal", **DOUBLE)).shows("return 0", "A solution", "secret-answer")


def test_tasks_are_numbered_and_can_be_linked_to(project):
    page = project.build("[](#b)\n\n" + task("id=a", **DOUBLE) + task("id=b", **DOUBLE))
    assert page.shows("Task 2", "Task 1", "Task 2")


def test_a_solution_that_does_not_pass_is_reported_at_the_assertion(project):
    problems = project.fail(task(**DOUBLE | {"solution": "def double(x):\n    return 3 * x"}))
    assert_problems(problems, ("index.md:13", "the solution does not pass: double(4) should be 8."))


def test_a_solution_that_crashes_is_reported_at_its_line(project):
    problems = project.fail(task(**DOUBLE | {"solution": "x = 1\nprint(y)"}))
    assert_problems(problems, ("index.md:10", "the solution fails: NameError"))
    assert "raises=" not in problems[0]


def test_a_starter_must_fail_on_some_seed(project):
    dice = "import random\nx = random.random()\n"
    assert_problems(
        project.fail(task(starter=dice, solution=dice, mark="assert True")), ("index.md:4", "already passes")
    )
    lucky = {"starter": "x = 0.8444", "solution": dice, "mark": "assert abs(program.x - solution.x) < 1e-3"}
    assert_problems(project.fail(task("seeds=1", **lucky)), ("index.md:4", "already passes"))
    project.build(task(**lucky))


def test_a_wall_stopper_passes_and_a_timed_guess_does_not(project):
    stopper = ROBOT + "while distance() > 12:\n    forward(40)\n    wait(0.05)\nstop()\nwait(0.5)"
    guess = ROBOT + "forward(50)\nwait(4.5)\nstop()\nwait(0.5)"
    project.build(task("world=wall seeds=12", starter=guess, solution=stopper, mark=STOPS_NEAR))
    problems = project.fail(task("world=wall seeds=12", starter=ROBOT, solution=guess, mark=STOPS_NEAR))
    assert len(problems) == 1
    assert "the solution does not pass" in problems[0]


def test_marking_sees_what_was_printed_and_plotted_and_typed(project):
    solution = ROBOT + "n = int(input('n? '))\nprint(n * 2)\nplot('n', n)"
    mark = "assert printed == 'n? 21\\n42\\n' == solution.printed\nassert plots == {'n': [21]}"
    project.build(task('input="21"', starter="", solution=solution, mark=mark))


def test_after_starts_the_reader_at_a_programs_end(project):
    page = run("data = [3, 4]\nprint('set up')", "id=setup")
    mark = "assert program.total == 7\nassert printed == ''"
    project.build(page + task("after=setup", starter="total = 0", solution="total = sum(data)", mark=mark))
    problems = project.fail(page + task("after=setpu", starter="", solution="", mark=mark))
    assert_problems(problems, ("index.md:5", "Did you mean `setup`?"))


def test_a_task_after_a_program_that_fails_adds_no_problem(project):
    assert_problems(project.fail(run("1 / 0", "id=setup") + task("after=setup", **DOUBLE)), ("index.md:2", "Zero"))


@pytest.mark.parametrize(
    "starter",
    [
        "",
        "def double(x:",
        "1 / 0",
        "def double(x):\n    return y",
        "import os; os._exit(3)",
        "input()",
        "while True: pass",
        "while True: print('x' * 1000)",
    ],
)
def test_a_starter_may_fail_in_any_way(project, starter):
    project.build(task("timeout=2", **DOUBLE | {"starter": starter}))


def test_a_robot_gets_ten_minutes_from_where_the_reader_starts(project):
    page = run(ROBOT + "wait(1000)", "id=before")
    endless = "while True:\n    wait(1)"
    project.build(page + task("after=before", starter=endless, solution="wait(599)", mark="assert robot.time > 1500"))
    problems = project.fail(page + task("after=before", starter="", solution=endless, mark="assert False"))
    assert_problems(problems, ("index.md:14", "more than 600 seconds"))


def test_search_and_the_notebook_have_the_words_and_the_starter_alone(project):
    project.build(task(prose="Double it.\n\n::: hint\nMultiply.\n:::", **DOUBLE))
    files = project.published()
    [notebook] = (data.decode() for path, data in files.items() if path.endswith(".ipynb"))
    assert all(words in notebook for words in ("Double it.", "Multiply.", "return 0"))
    assert any(b"Double it." in data for path, data in files.items() if path.startswith("_search"))
    assert not project.publishes("should be 8")


def test_an_error_in_the_marking_code_is_the_authors(project):
    problems = project.fail(task(**DOUBLE | {"mark": "x = 1\nassert progam.double(1) == 2"}))
    assert_problems(problems, ("index.md:14", "the marking code fails: NameError", "Did you mean `program`?"))
    problems = project.fail(task(starter="x = None", solution="x = 2", mark="assert abs(program.x - 2) < 1"))
    assert_problems(problems, ("index.md:11", "cannot mark the starter: TypeError", "is not None"))


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        ("assert (program.double(4) == 8, 'No.')", "always true"),
        ("assert program.double(4) == 8 'No.'", "SyntaxError"),
        ("assert vars(solution)", "cannot be used by itself"),
        ("assert program.double(4) == solution.double(4)", "not plain data"),
        ("assert solution.duoble", "Did you mean `double`?"),
    ],
)
def test_slips_in_the_marking_code(project, mark, words):
    assert_problems(project.fail(task(**DOUBLE | {"mark": mark})), ("index.md:13", words))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("id=t", "", 1, "no `id=`"),
        ("id=t", "id=t seads=3", 1, "Did you mean `seeds=`?"),
        ("id=t", "id=t seeds=0", 1, "from 1 to 100"),
        ("id=t", "id=t world=aerna", 1, "Did you mean `arena`?"),
        ("id=t", "id=t world=maze.yaml", 1, "there is no world `maze.yaml`"),
        ("python solution", "python solution run", 8, "takes no options"),
        ("```\n:::\n", "```\n", 1, "never closed"),
        ("```\n:::\n", "```\n```python mark\n```\n:::\n", 15, "already has a `mark` fence, on line 12"),
        ("```\n:::\n", "```\n:::\n```python solution\nx\n```\n", 16, "not inside a task"),
        ("```\n:::\n", "```\n```python soluton\nx\n```\n:::\n", 15, "Write `python solution`"),
    ],
)
def test_slips_in_a_task(project, old, new, line, words):
    assert_problems(project.fail(task(**DOUBLE).replace(old, new)), (f"index.md:{line}", words))


def test_two_tasks_cannot_share_an_id(project):
    assert_problems(project.fail(task(**DOUBLE) * 2), ("index.md:17", "already used on line 1"))


def test_proofs_are_cached_until_what_they_read_changes(project):
    tasks = task(starter="x = 0", solution="from helper import x", mark="assert program.x == 1")
    tasks += task("id=endless timeout=1", **DOUBLE | {"starter": "while True: pass"})
    project.build(tasks, {"helper.py": "x = 1"})
    assert project.outcome["programs_run"] == 12
    project.build("Reworded.\n\n" + tasks)
    assert (project.outcome["programs_run"], project.outcome["programs_cached"]) == (0, 12)
    assert_problems(project.fail(files={"helper.py": "x = 2"}), ("index.md:13", "does not pass"))


def test_check_proves_tasks_too(project):
    problems = project.problems("check", task(**DOUBLE | {"solution": DOUBLE["starter"]}))
    assert_problems(problems, ("index.md:13", "does not pass"))


def test_a_task_whose_world_is_missing_is_an_error_and_no_crash(project):
    code = "".join(f"```python {role}\nfrom bugbot import *\n```\n" for role in ("starter", "solution"))
    project.write({"index.md": f"::: task id=t world=gone.yaml\nGo.\n\n{code}```python mark\nassert robot\n```\n:::\n"})
    result = project.command("build")
    assert (result.returncode, "there is no world `gone.yaml`" in result.stdout + result.stderr) == (1, True)
    assert "Traceback" not in result.stderr
