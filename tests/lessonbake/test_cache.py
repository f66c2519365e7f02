"""A build runs what has changed, no more, and publishes what a build from nothing would."""

import os
import py_compile
import random
import shutil

import pytest
from driver import REPOSITORY, Project, run, task


def reasons(project, index=None, files=None):
    project.problems("build --explain", index, files, status=0)
    explained = project.outcome.get("explained", [])
    assert len(explained) == project.outcome["programs_run"]
    return {f"{each['file'].removeprefix('content/')}:{each['line']}": each["reason"] for each in explained}


def write_keeping_dates(project, files):
    paths = [project.root / "content" / name for name in files]
    dates = {path: path.stat() for path in paths if path.exists()}
    project.write(files)
    for path, before in dates.items():
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


# Each is a page in a folder of its own: its code or quote, the files before, and the change.
DEPENDENCIES = {
    "open": ("print(open('a').read())", {"a": "1"}, {"a": "2"}),
    "pathlib": ("print(Path('a').read_bytes())", {"a": "1"}, {"a": "2"}),
    "descriptor": ("print(os.read(os.open('a', os.O_RDONLY), 9))", {"a": "1"}, {"a": "2"}),
    "numpy": ("import numpy\nprint(numpy.loadtxt('a'))", {"a": "1"}, {"a": "2"}),
    "pandas": ("import pandas\nprint(pandas.read_csv('a').x[0])", {"a": "x\n1"}, {"a": "x\n2"}),
    "append": ("open('a', 'a').write('x')\nprint(open('a').read())", {"a": "1"}, {"a": "2"}),
    "copy": ("shutil.copy('a', 'b')\nprint(open('b').read())", {"a": "1"}, {"a": "2"}),
    "rename": ("os.rename('a', 'b')\nprint(open('b').read())", {"a": "1"}, {"a": "2"}),
    "outside": ("print(open('../../raw/a').read())", {"../../raw/a": "1"}, {"../../raw/a": "2"}),
    "thread": (
        "import threading\nthreading.Thread(target=lambda: print(open('a').read())).start()",
        {"a": "1"},
        {"a": "2"},
    ),
    "helper": ("import h\nprint(h.K)", {"h.py": "from g import K", "g.py": "K = 1"}, {"g.py": "K = 2"}),
    "package": ("from p import m\nprint(m.K)", {"p/__init__.py": "", "p/m.py": "K = 1"}, {"p/m.py": "K = 2"}),
    "new module": ("try: import h\nexcept ImportError: print('none')", {}, {"h.py": "print('found')"}),
    "shadow": ("import random\nprint(hasattr(random, 'K'))", {}, {"random.py": "K = 1"}),
    "exists": ("print(os.path.exists('a'))", {}, {"a": ""}),
    "is_file": ("print(Path('a').is_file())", {}, {"a": ""}),
    "access": ("print(os.access('a', os.R_OK))", {}, {"a": ""}),
    "not found": ("try: open('a')\nexcept OSError: print('none')", {}, {"a": ""}),
    "size": ("print(os.path.getsize('a'), Path('a').stat().st_size)", {"a": "1"}, {"a": "22"}),
    "entry": ("print([each.stat().st_size for each in os.scandir('d')])", {"d/a": "1"}, {"d/a": "22"}),
    "glob": ("print(len(list(Path().glob('**/*.csv'))))", {"d/e/a.csv": ""}, {"d/e/b.csv": ""}),
    "walk": ("print(sum(len(files) for _, _, files in os.walk('d')))", {"d/e/a": ""}, {"d/e/b": ""}),
    "listed after writing": ("open('d/new', 'w')\nprint(sorted(os.listdir('d')))", {"d/a": ""}, {"d/b": ""}),
    "style": (
        "import matplotlib.pyplot as plt\nprint(plt.rcParams['font.size'])",
        {},
        {"matplotlibrc": "font.size: 7"},
    ),
    "folder's date": ("print(os.path.getmtime('d'))", {"d/a": ""}, {"d/b": ""}),
    "package for a library": ("import wave\nprint(hasattr(wave, 'K'))", {"wave/a": ""}, {"wave/__init__.py": "K = 1"}),
    "rmdir": ("try: os.remove('d/a'); os.rmdir('d')\nexcept OSError: print('full')", {"d/a": ""}, {"d/b": ""}),
    "quote": ("{{ open('a').read() }}", {"a": "1"}, {"a": "2"}),
}


@pytest.mark.parametrize("runner", ["fork", "spawn"])
def test_whatever_a_program_read_or_looked_for_runs_it_again(project, runner):
    project.environment["LESSONBAKE_RUNNER"] = runner
    imports = "import os, shutil\nfrom pathlib import Path\n"
    changes = {}
    for name, (code, before, after) in DEPENDENCIES.items():
        page = run("", "hide") + code if code.startswith("{{") else run(imports + code, "hide")
        project.write({f"{name}/{file}": text for file, text in {"p.md": page, **before}.items()})
        changes |= {f"{name}/{file}": text for file, text in after.items()}
    project.build(run("print(1)"))
    before = {name: project.page(f"{name}/p").text for name in DEPENDENCIES}
    assert reasons(project, files={"open/unrelated.py": "", "helper/other.md": "A new page"}) == {}
    assert project.outcome["programs_cached"] == len(DEPENDENCIES) + 1
    write_keeping_dates(project, changes)
    why = reasons(project)
    assert sorted(why) == sorted(f"{name}/p.md:1" for name in DEPENDENCIES)
    assert why["helper/p.md:1"] == "the program on line 1 ran because content/helper/g.py has changed"
    assert [name for name in DEPENDENCIES if project.page(f"{name}/p").text == before[name]] == []


def test_what_a_quote_that_mixes_programs_reads(project):
    project.build(run("K = 2", "id=p") + "Is {{ p.K * int(open('a').read()) }}.", {"a": "1"})
    assert project.build(files={"a": "4"}).shows("Is 8.")


def test_a_link_that_is_pointed_elsewhere_and_a_helper_loaded_by_its_path(project):
    by_path = """
        import importlib.util
        spec = importlib.util.spec_from_file_location("far", "../lib/far.py")
        spec.loader.exec_module(importlib.util.module_from_spec(spec))
    """
    resolved = (
        "import pathlib\nprint(pathlib.Path('latest').resolve().read_text(), pathlib.Path('../lib').resolve().name)"
    )
    project.write({"a": "A", "b": "B", "../lib/far.py": "print(1)"})
    py_compile.compile(project.root / "lib/far.py")
    (link := project.root / "content/latest").symlink_to("a")
    assert project.build(run(by_path, "hide") + run(resolved, "hide")).text == "index 1 A lib"
    assert reasons(project) == {}
    link.unlink()
    link.symlink_to("b")
    write_keeping_dates(project, {"../lib/far.py": "print(2)"})
    assert project.build().text == "index 2 B lib"


def test_what_is_watched_can_still_be_pickled(project):
    assert project.build(run("import os, pickle\nprint(pickle.loads(pickle.dumps(os.stat)) is os.stat)")).shows("True")


def test_environment_variables(project):
    page = run("import os\nprint(os.getenv('GAIN'))") + run("import os\nprint('MODE' in os.environ)")
    project.environment["GAIN"] = "secret-one"
    project.build(page)
    project.environment |= {"UNRELATED": "1", "MODE": ""}
    assert reasons(project) == {
        "index.md:5": "the program on line 5 ran because the environment variable MODE has changed"
    }
    project.environment["GAIN"] = "two"
    assert project.build().shows("two", "True")


def test_packages_and_the_simulator(project, tmp_path):
    libraries = tmp_path / "libraries"
    simulator = shutil.copytree(REPOSITORY / "sim/bugbot", libraries / "bugbot")
    (libraries / "mine.py").write_text("K = 1")
    project.environment["PYTHONPATH"] = str(libraries)
    project.build(run("import mine\nprint(mine.K)") + run("print('other')"))
    (libraries / "mine.py").write_text("K = 2")
    assert list(reasons(project)) == ["index.md:1"]
    assert project.page().shows("print(mine.K) 2")
    (libraries / "novelty-1.0.dist-info").mkdir()
    assert "the installed packages have changed" in reasons(project)["index.md:5"]
    with (simulator / "constants.py").open("a") as constants:
        constants.write("TOP_SPEED = 21.0\n")
    assert "the simulator has changed" in reasons(project)["index.md:5"]


def test_what_cannot_be_tracked_is_not_cached(project):
    untracked = {
        "import os\nos.system('true')": "starts another process",
        "import multiprocessing\nmultiprocessing.Pool(1).close()": "cannot be cached",
        "import sqlite3\nsqlite3.connect('a.db')": "SQLite",
        "import ctypes\nctypes.CDLL(None).getpid()": "ctypes",
        "import math_core": "compiled code",
        "import time\ntime.time()": "the clock",
        "import timeit\ntimeit.timeit('1', number=1)": "the clock",
        "import logging\nlogging.basicConfig(format='%(created)f')": "logs the time",
        "import stamp": "the date",
        "import uuid\nuuid.uuid4()": "random numbers",
        "open('/dev/zero', 'rb').read(1)": "/dev/zero",
        "import os\ndict(os.environ)": "whole environment",
    }
    tracked = "import asyncio, logging, time\nlogging.warning('a')\nasyncio.run(asyncio.sleep(0))\ntime.gmtime(0)"
    tracked += "\nfstat = 'today'  # not datetime.now"
    files = {f"{number:02}.md": run(code) for number, code in enumerate(untracked)}
    project.build(run(tracked), files | {"stamp.py": "import datetime\nDAY = datetime.date.today()"})
    why = reasons(project)
    assert len(why) == len(untracked)
    assert [words for n, words in enumerate(untracked.values()) if words not in why[f"{n:02}.md:1"]] == []


def test_rewording_prose_and_quoting_plain_data_run_nothing(project):
    first = "import numpy as np\nx, xs, grid = 2.5, [1, 2], np.arange(4)\ndef f(): return x\n"
    first += "from bugbot import plot\nplot('a', 7)"
    programs = run(first, "id=p") + "FIRST\n" + run("x = 10", "continue")
    project.build(programs + "{{ f() }}")
    quotes = "{{ x * 2 }} {{ sum(n * n for n in xs):words }} {{ grid.mean() }} [a]{check='x < 3'}"
    assert (
        reasons(project, "# Moved\n\n" + programs.replace("FIRST", quotes) + "{{ p.x }} {{ p.plots['a'] }} {{ f() }}")
        == {}
    )
    assert project.page().shows("5.0 five 1.5 a", "10 [7.0] 10")
    assert "needs its live objects" in reasons(project, programs + "{{ f() + 1 }}")["index.md:1"]
    assert reasons(project, programs + "{{ f() }} {{ f() + 1 }}") == {}


def test_a_copy_of_the_data_never_answers_where_it_could_differ(project, tmp_path):
    program = run("""
        import decimal, numpy as np
        np.set_printoptions(precision=1)
        decimal.getcontext().prec = 2
        a = b = [1]
        thirds, view, third = np.ones(2) / 3, np.arange(9)[::2], decimal.Decimal(1)
        shrunk = set(range(0, 800, 8))
        shrunk -= set(range(0, 760, 8))
        nan = float("nan")
        gaps = [nan]
        def len(_): return 99
    """)
    project.build(program)
    for quote in (
        "a is b",
        "a.pop() + sum(b)",
        "str(thirds)",
        "view.strides",
        "third / 3",
        "list(shrunk)",
        "len(a)",
        "nan in gaps",
    ):
        assert reasons(project, program + f"{{{{ {quote} }}}}")
        assert project.published() == project.clean_build(tmp_path / "clean")[0].published()


def test_the_cache_survives_a_move_without_the_site(project, tmp_path):
    project.build(run("import h\nprint(h.K, open('../a').read())") + "{{ h.K }}", {"h.py": "K = 1", "../a": "a"})
    moved = Project(tmp_path / "moved")
    shutil.copytree(
        project.root, moved.root, ignore=shutil.ignore_patterns("site"), dirs_exist_ok=True, copy_function=shutil.copy
    )
    assert reasons(moved) == {}
    assert moved.published() == project.published()
    assert moved.build(files={"../a": "b"}).shows("1 b")


def test_damage_to_the_cache_or_the_site_is_repaired(project):
    project.build(run("print(6 * 7)") + "[data](a.csv)", {"a.csv": "1"})
    good = project.published()
    for damage in (lambda data: data[: len(data) // 2], lambda data: data.replace(b"42", b"43"), lambda data: b""):
        for path in [*(project.root / ".lessonbake").rglob("*"), project.site / "index.html", project.site / "a.csv"]:
            if path.is_file():
                path.write_bytes(damage(path.read_bytes()))
        project.build()
        assert project.published() == good
    shutil.rmtree(project.root / ".lessonbake")
    (project.root / ".lessonbake").write_text("not a folder")
    assert project.build().shows("42")


def pages_printing(number):
    return {f"{page}.md": run(f"print({page}, {number})") for page in range(12)}


def test_two_builds_at_once(project, tmp_path):
    project.write({"index.md": "Home", **pages_printing(0)})
    with project.start("build") as one, project.start("build") as two:
        said = [build.communicate()[0] for build in (one, two)]
    assert sorted("running 0 of 12" in each for each in said) == [False, True]
    assert project.published() == project.clean_build(tmp_path / "clean")[0].published()


def test_the_cache_prunes_itself_but_remembers_the_last_edit(project):
    for number in range(5):
        project.build("Home", pages_printing(number))
    assert len(list((project.root / ".lessonbake/results").iterdir())) == 12 + 20
    assert reasons(project, files=pages_printing(3)) == {}


def test_warnings_outlast_the_build_that_found_them(project):
    project.accept(run("print(1)"))
    first = project.problems("build", run("print(2)") + "\n[^a]: Spare.", status=0)
    assert len(first) == 2
    assert project.problems("build", status=0) == first
    project.accept()
    assert project.problems("build", status=0) == first[1:]


def test_links_reach_across_a_site_too_large_to_hold_at_once(project, tmp_path):
    files = {f"{n:03}.md": f"# Page {n}\n[](229.md#end)" for n in range(229)}
    files["001.md"] += "\n" + run("import os\nos.system('echo once >> $COUNT')")
    project.environment["COUNT"] = str(tmp_path / "count")
    assert project.build("# Home", files | {"229.md": "# Last {{ 1 }}\n## The end {#end}"}).shows("Page 228 Last 1")
    assert project.page("001").shows("The end")
    assert (tmp_path / "count").read_text() == "once\n"
    assert len(project.fail(files={"229.md": "# Last"})) == 229


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_site_equals_a_clean_build(project, tmp_path, seed):
    rng = random.Random(seed)

    def page(name):
        n, other = rng.randint(1, 3), rng.choice("abc")
        front = rng.choice(["", f"---\ntitle: T{n} {{{{ p.x }}}}\n---\n", f"---\nseed: {n}\ndescription: D{n}\n---\n"])
        code = f"import glob, os, random, helper\nK = {n}\nx = K * helper.G + int(open('n.txt').read())\n"
        code += "def f(): return -x\n"
        code += rng.choice(
            ["print(sorted(glob.glob('*.csv')))", "print(os.getenv('GAIN'), random.random())", "print(x)"]
        )
        prose = ["{{ x + 1 }}", "{{ f() }}", "{{ p(K=9).x }}", f"{{{{ page('{other}.md').p.x }}}}", f"[]({other}.md)"]
        prose += [f"{{{{ in page('{other}.md').p: f() * {n} }}}}", f"[]({other}.md#h)", "[n](n.txt)", "Words."]
        return {f"{name}.md": f"{front}## Heading {n} {{#h}}\n{run(code, 'id=p')}{' '.join(rng.sample(prose, 3))}\n"}

    def reworded(name):
        return {f"{name}.md": project.source(f"{name}.md") + rng.choice(["More. ", "{{ x * 3 }} ", "{{ p.K }} "])}

    edits = [
        lambda: page(rng.choice("abc")),
        lambda: page(rng.choice("abc")),
        lambda: reworded(rng.choice("abc")),
        lambda: {"helper.py": f"G = {rng.randint(1, 3)}"},
        lambda: {"n.txt": rng.choice("123x")},
        lambda: {f"{rng.randint(1, 3)}.csv": ""},
        lambda: {"site.yaml": rng.choice(["title: One", "seed: 4", "courses: [{units: [{lessons: [b.md, a.md]}]}]"])},
        lambda: {"index.md": f"# Home {rng.randint(1, 2)}"},
        lambda: {"extra.md": rng.choice(["# Extra", "---\ndraft: true\n---\n"])},
        lambda: {"../templates/page.html": f"{rng.randint(1, 2)} {{{{ site.title }}}} {{{{ body }}}}"},
        lambda: project.environment.update(GAIN=str(rng.randint(1, 2))) or {},
        lambda: (
            [path.unlink() for path in (project.root / "content").glob(rng.choice(["*.csv", "extra.md", "index.md"]))]
            and {}
        ),
    ]
    project.build(files={**page("a"), **page("b"), **page("c"), "helper.py": "G = 1", "n.txt": "1"})
    compared = 0
    for _ in range(14):
        for edit in rng.choices(edits, k=rng.randint(1, 2)):
            write_keeping_dates(project, edit() or {})
        clean, status = project.clean_build(tmp_path / "clean")
        assert project.command("build").returncode == status
        if status == 0:
            compared += 1
            assert project.published() == clean.published()
        else:
            project.write({"n.txt": "2"})
    assert compared >= 10


@pytest.mark.parametrize(("seed", "runner", "rounds"), [(0, "fork", 7), (1, "spawn", 1)])
def test_after_edits_to_tasks_and_worlds_the_site_equals_a_clean_build(project, tmp_path, seed, runner, rounds):
    rng = random.Random(seed)
    project.environment["LESSONBAKE_RUNNER"] = runner
    robot = "from bugbot import *\nconnect()\n"
    choices = {
        "wall": ["40", "60 to 70", "80"],
        "helper": ["1", "2"],
        "options": ["", "reveal", "seed=3", "after=p", "world=/far.yaml", "title=T", "browser=off"],
        "starter": ["x = 0", "x = -1"],
        "solution": ["x = distance() * helper.G", "x = distance() + helper.G"],
        "mark": ["assert program.x == solution.x", "assert program.x > 0, 'More.'"],
        "default": ["room.yaml", "far.yaml"],
    }
    now = {name: values[0] for name, values in choices.items()}

    def files():
        solution = f"{robot}import helper\n{now['solution']}"
        lesson = task(f"seeds=2 {now['options']}", starter=now["starter"], solution=solution, mark=now["mark"])
        return {
            "site.yaml": f"browser: cdn\nworld: {now['default']}",
            "room.yaml": f"walls: {{at: [0, {now['wall']}], points: [[-50, 0], [50, 0]]}}",
            "far.yaml": "walls: {points: [[-50, 90], [50, 90]]}",
            "helper.py": f"G = {now['helper']}",
            "a.md": "---\nfiles: helper.py\n---\n" + run(robot + "gap = distance()", "id=p") + lesson,
            "index.md": "{{ page('a.md').p.gap }} [](a.md#t)",
        }

    project.build(files=files())
    for name in list(choices)[:rounds]:
        before = project.published()
        now[name] = rng.choice([value for value in choices[name] if value != now[name]])
        write_keeping_dates(project, files())
        project.build()
        assert before != project.published() == project.clean_build(tmp_path / "clean")[0].published(), now
