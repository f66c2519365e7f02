"""Controls, as the build and the lock see them."""

import json

import pytest
from driver import assert_problems, controls, run

TWICE = run("N = 3\ntwice = N * 2", "id=p") + controls("N in range(1, 6)")


def quotes_by_setting(project, page=""):
    """Each quote and claim that moves, at each setting of the page's first sweep."""
    [address] = (attrs["data-page"] for _, attrs in project.page(page).elements if attrs.get("id") == "_sweeps")
    columns = json.loads((project.site / page / address).read_bytes())[0]["quotes"].values()
    return [[column["values"][at] for at in column["at"]] for column in columns]


def test_every_setting_runs_once_and_a_new_sentence_or_value_runs_no_more_than_it_must(project):
    page = project.build(TWICE + '{{ twice }} [big]{check="p.twice > 5"}')
    assert page.shows("N 3 6 big")
    assert (project.outcome["programs_run"], quotes_by_setting(project)) == (
        5,
        [[*"2468", "10"], [False] * 2 + [True] * 3],
    )
    project.build(TWICE + "{{ twice + 1 }}")
    assert (project.outcome["programs_run"], quotes_by_setting(project)) == (0, [[*"3579", "11"]])
    project.build(TWICE.replace("1, 6", "1, 7") + "{{ twice }}")
    assert project.outcome["programs_run"] == 1


def test_a_variant_keeps_the_values_that_it_sets_and_follows_the_others(project):
    lesson = run("A = 1\nB = 10\nsum = A + B", "id=p") + controls("A in [1, 2]", "B in [10, 20]")
    project.build(lesson + "{{ p(A=5).sum }} {{ in p(A=5, B=5): sum }} {{ p.sum }}")
    assert quotes_by_setting(project) == [["15", "25", "15", "25"], ["11", "21", "12", "22"]]


def test_programs_that_a_quote_ties_together_are_one_sweep(project):
    lesson = run("A = 1", "id=a") + controls("A in [1, 2]") + run("B = 10", "id=b") + controls("B in [10, 20, 30]")
    project.build(lesson + "{{ a.A + b.B }}")
    assert (project.outcome["programs_run"], quotes_by_setting(project)) == (5, [["11", "21", "31", "12", "22", "32"]])
    assert_problems(project.fail(files={"site.yaml": "max_settings: 5"}), ("index.md:12", "2 × 3 = 6", "limit is 5"))


def test_a_program_can_be_continued_by_name_below_another(project):
    lesson = run("x = 1", "id=main") + run("x = 5") + run("x += 1", "continue=main") + run("x *= 4", "continue")
    assert project.build(lesson + "It is {{ x }}.").shows("It is 8.")
    assert_problems(project.fail(run("x = 1", "id=main") + run("x", "continue=mian")), ("index.md:4", "named `mian`"))


SLIPS = {
    "- Width: `WIDHT in range(5)`": "no top-level line `WIDHT = …`",
    "- Width: `WIDTH = range(5)`": "not of the form",
    "- Width: WIDTH in range(5)": "in backticks",
    "- `WIDTH in range(5)`": "no label",
    "- Width: `WIDTH in range(5`": "not a Python expression",
    "- Width: `WIDTH in np.arange(5)`": "NameError",
    "- Width: `WIDTH in 3`": "not a list or a range",
    "- Width: `WIDTH in [3, 'wide']`": "not all finite numbers",
    "- Width: `WIDTH in [3, math.inf]`": "not all finite numbers",
    "- Width: `WIDTH in [3, 3.0]`": "fewer than two",
    "- Width: `WIDTH in [1, 2]`": "`WIDTH = 3`, which is not among",
    "- Width: `WIDTH in [n / 2 for n in range(10 ** 12)]`": "more than 500 values",
    "- On: `ONE in [False, True]`": "not among",
    "- Size: `SIZE in range(9)`": "must start at a plain value",
    "- A: `A in range(9)`": "together with other names",
}


def test_slips(project):
    program = run("WIDTH = 3\nONE = 1\nSIZE = WIDTH + 1\nA, B = 1, 2")
    pages = {f"{at:02}.md": f"{program}::: controls\n{item}\n:::\n" for at, item in enumerate(SLIPS)}
    expected = [(f"{name}:8", words) for name, words in zip(pages, SLIPS.values(), strict=True)]
    pages |= {
        "a.md": controls("A in [1, 2]"),
        "b.md": TWICE.replace("controls", "controls q"),
        "c.md": TWICE + controls("N in [3, 4]"),
        "d.md": TWICE + "::: controls\nWords.\n:::\n" + '[a]{check="N > 0" allways}',
    }
    expected += [("a.md:1", "no program above"), ("b.md:5", "named `q`"), ("c.md:10", "already has a control")]
    expected += [("d.md:9", "only a list"), ("d.md:12", "followed by `allways`")]
    assert_problems(project.fail("Home", pages), *expected)


def test_what_goes_wrong_at_a_setting_is_reported_once_and_names_it(project):
    figures = "from lessonbake import display\nN = 1\nfor n in range(N):\n    display([{'n': n}], caption='Each')"
    pages = {
        "always.md": TWICE + '[small]{check="twice < 7" always} [any]{check="twice < 7"}',
        "fails.md": run("N = 3\nshare = 1 / (N // 2)") + controls("N in range(6)"),
        "own.md": TWICE + '[big]{check="twice > 7" always} {{ missing }}',
        "quote.md": TWICE + "{{ 1 / (N - 2) }}",
        "renumbered.md": run(figures) + controls("N in [1, 2]") + run(figures),
    }
    assert_problems(
        project.fail("Home", pages),
        ("always.md:9", "at `N = 4`", '"small" is false', "also at `N = 5`"),
        ("fails.md:3", "at `N = 0`", "ZeroDivisionError"),
        ("own.md:9", '"big" is false'),
        ("own.md:9", "missing"),
        ("quote.md:9", "at `N = 2`", "ZeroDivisionError"),
        ("renumbered.md:8", "at `N = 2`", "change their numbers"),
    )


def test_a_program_that_fails_is_not_tried_at_every_other_setting(project):
    log = project.root / "content/log"
    lesson = run("N = 0\nprint(file=open('log', 'a'))\n1 / 0") + controls("N in range(500)")
    assert_problems(project.fail(lesson, {"log": "", "site.yaml": "shared: [log]"}), ("index.md:4", "ZeroDivision"))
    assert 1 <= len(log.read_text()) < 100


def test_identical_outputs_are_stored_once_and_nothing_hidden_is_published(project):
    code = "from lessonbake import chart\nSECRET_GEAR = 1\nOTHER = 1\nprivate = 987650 + OTHER\n"
    code += "chart({'line': [(x, x * SECRET_GEAR) for x in range(3)]})"
    lesson = (
        run(code, "hide") + "::: controls\n- Gear: `SECRET_GEAR in [1, 2, 3]`\n- Too: `OTHER in range(1, 5)`\n:::\n"
    )
    page = project.build(lesson + '[low]{check="private < 987653"}')
    assert (page.values("div", "data-key"), quotes_by_setting(project)) == (
        ["gear", "too"],
        [[True, True, False, False] * 3],
    )
    assert sum(path.endswith(".csv") for path in project.published()) == 3
    assert not any(map(project.publishes, ["SECRET_GEAR", "98765", "private"]))


# What comes before the control, what comes after it, and whether the first can be shared.
TRUNKS = {
    "chance": (
        "import random, numpy as np\nrandom.random(), np.random.rand(), np.random.default_rng()\nitems = [0]",
        "items.append(N)\nseen = items, random.random(), np.random.rand(), np.random.default_rng().random()",
        True,
    ),
    "later files": (
        "import os, tempfile",
        "seen = os.listdir(tempfile.gettempdir()), open('data.txt').read(), os.path.exists('new')\n"
        "tempfile.mkdtemp(), open('new', 'w').close(), print(N, file=open('data.txt', 'a'))",
        True,
    ),
    "outside file": ("import os\nfile = open(os.__file__, 'rb', 0)\nfile.read(5)", "seen = file.read(N)", True),
    "warning": ("print('Start', end='')\nsame = 1 is 1", "print(' end')\nseen = 1 is 1", True),
    "written file": (
        "print('a', file=open('new', 'w'))",
        "print(N, file=open('new', 'a'))\nseen = [*open('new')]",
        False,
    ),
    "open file": ("file = open('data.txt')", "seen = file.read(N)", False),
    "thread": (
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(int).result()",
        "seen = pool.submit(abs, -N).result()",
        False,
    ),
    "shared memory": ("import mmap\nmemory = mmap.mmap(-1, 1)", "memory[0] += N\nseen = memory[0]", False),
}


@pytest.mark.parametrize("files", ["", "copy"])
def test_a_trunk_runs_once_for_each_core_where_each_setting_still_gets_what_a_plain_run_would(project, files):
    def program(name, value):
        before, after, _ = TRUNKS[name]
        counted = f"with open('logs/{name}', 'a') as log:\n    log.write('.')\n{before}"
        return run(counted, "id=p") + run(f"print('Before')\nN = {value}\n{after}", "continue")

    project.environment["LESSONBAKE_FILES"] = files
    project.on_one_core().write({"site.yaml": "shared: [logs]", "data.txt": "abcdef", "logs/.keep": ""})
    for name in TRUNKS:
        said = " {{ (p(N=X).seen, p(N=X).printed, X)!r }}"
        project.write(
            {f"{name}.md": program(name, 1) + controls("N in [1, 2, 3]") + "{{ (p.seen, p.printed, p.N)!r }}"}
        )
        project.write(
            {
                f"plain {name}.md": program(name, 1).replace("logs/", "logs/plain ")
                + "".join(said.replace("X", n) for n in "123")
            }
        )
    project.build("Home")
    for name, (*_, is_shared) in TRUNKS.items():
        assert project.page(f"plain {name}").text.endswith(
            " ".join(" ".join(quotes_by_setting(project, name)[0]).split())
        ), name
        assert project.source(f"logs/{name}") == "." * (1 if is_shared else 3), name


def test_a_setting_that_crashes_hangs_or_leaves_a_process_harms_no_other(project):
    project.on_one_core().with_own_temporary_folder()
    leaves = "import subprocess\nN = 1\nsubprocess.Popen(['sleep', '600'], start_new_session=True)"
    pages = {
        "crashes.md": run("import os\nN = 1\nif N == 2: os._exit(3)") + controls("N in [1, 2]"),
        "hangs.md": run("N = 1\nwhile N == 2: __import__('time').sleep(1)", "timeout=2") + controls("N in [1, 2]"),
    }
    problems = project.fail(run(leaves) + controls("N in [1, 2, 3]") + "{{ N }}", pages)
    assert_problems(problems, ("crashes.md:1", "`N = 2`", "status 3"), ("hangs.md:1", "`N = 2`", "time limit"))
    assert project.processes() == []


GEARS = (
    run("from lessonbake import chart\nfrom rates import *\nGEAR = 0\nrate = RATES[GEAR]\nprint(WORDS[GEAR])")
    + run("chart({'line': [(x, x * SLOPES[GEAR]) for x in range(99)]})", "continue")
    + controls("GEAR in range(4)")
    + 'The rate is {{ rate }}. [It is low]{check="rate < LIMITS[GEAR]"}.\n'
)


def rates(**changes):
    lists = {"RATES": [10, 20, 30, 40], "WORDS": [*"abcd"], "SLOPES": [1, 2, 3, 4], "LIMITS": [35] * 4}
    return {"rates.py": "".join(f"{name} = {values}\n" for name, values in (lists | changes).items())}


def test_every_setting_is_locked_in_a_few_lines(project):
    project.accept(GEARS, rates())
    assert len(project.source("index.lock").partition("sweeps:\n")[2].splitlines()) == 4
    problems = project.problems("check", files=rates(RATES=[10, 21, 31, 40]))
    assert_problems(problems, ("index.md:15", "2 of 4 settings: `GEAR = 1`; `GEAR = 2`", "The rate is 21."))
    problems = project.problems("check", files=rates(WORDS=[*"abcX"], SLOPES=[1, 2, 3.001, 4]))
    assert_problems(
        problems, ("index.md:1", "output has moved", "`GEAR = 3`: X"), ("index.md:8", "charts", "`GEAR = 2`")
    )
    problems = project.problems("check", files=rates(LIMITS=[35, 5, 35, 35]))
    assert_problems(problems, ("index.md:15", '`GEAR = 1`: "It is low" is false'))
    assert project.problems("check", files=rates(SLOPES=[1, 2 + 1e-9, 3, 4]), status=0) == []


def test_a_lock_outlasts_rewording_and_fewer_settings_but_not_more(project):
    project.accept(GEARS.replace("range(4)", "range(3)"), rates())
    reworded = GEARS.replace("The rate is", '[So]{check="rate > 0"} we get')
    assert project.problems("check", reworded.replace("range(4)", "[2, 0, 1]"), status=0) == []
    assert_problems(project.problems("check", reworded.replace("(4)", "(2)"), status=0), ("index.md:12", "no longer"))
    assert_problems(project.problems("check", reworded), ("index.md:12", "new figures at `GEAR = 3`"))


def test_renaming_is_no_drift_but_trading_values_at_one_setting_is(project):
    lesson = GEARS + "The limit is {{ LIMITS[GEAR] }}."
    project.accept(lesson.replace("rate <", "0 <"), rates())
    renamed = lesson.replace("GEAR", "COG").replace("rate <", "0 <").replace("rate ", "speed ")
    assert project.problems("check --strict", renamed, status=0) == []
    problems = project.problems("check", files=rates(RATES=[10, 35, 30, 40], LIMITS=[35, 20, 35, 35]))
    assert_problems(problems, ("index.md:15", "has moved", "is 35."), ("index.md:16", "has moved", "is 20."))


def test_a_deployed_site_is_checked_at_every_setting(project):
    project.build(GEARS, rates())
    problems = project.problems("check --site site", files=rates(RATES=[10, 20, 31, 40]))
    assert_problems(problems, ("index.md:15", "out of date", "`GEAR = 2`"))
