"""A program behaves as `python program.py` would, alone, within limits."""

import os
import py_compile
import signal

import pytest
from driver import assert_problems, eventually, run


@pytest.fixture(params=["fork", "spawn"])
def project(project, request):
    project.environment["LESSONBAKE_RUNNER"] = request.param
    return project.with_own_temporary_folder()


def test_output_keeps_its_order_and_looks_as_on_a_terminal(project):
    code = r"""
        import ctypes, os, subprocess, sys
        from lessonbake import display
        print("one")
        subprocess.run("echo two; echo three > /dev/stderr", shell=True)
        print("four", file=sys.stderr)
        display([{"five": 6}])
        ctypes.CDLL(None).puts(b"seven")
        for done in (5, 50, 100):
            print(f"\rat {done}%", end="")
        print("\nlonger line\r\x1b[Kshort \x1b[38;5;196mred\x1b[0m ab\bc\r\n", end="")
        os.write(1, b"bad \xff byte <b>*x*</b> {{ 1 }} $a$")
    """
    page = project.build(run(code, "hide"))
    assert (
        page.text == "index one two three four five 6 seven at 100% short red ac bad \ufffd byte <b>*x*</b> {{ 1 }} $a$"
    )


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_it_is_a_real_script(project, start_method):
    first = """
        from __future__ import annotations
        import atexit, dataclasses, inspect, multiprocessing, pathlib, pickle, sys, threading, time
        @dataclasses.dataclass
        class Point:
            x: int
    """
    second = f"""
        def square(n: Undefined): return n * n
        if __name__ == "__main__":
            with multiprocessing.get_context("{start_method}").Pool(2) as pool:
                print("«", pool.map(square, [3, 4]), pickle.loads(pickle.dumps(Point(1))), sys.argv)
            print(inspect.getsource(Point).split()[0], (pathlib.Path(__file__).parent / "near.txt").read_text())
            atexit.register(print, "at exit »")
            threading.Thread(target=lambda: time.sleep(0.1) or print("thread")).start()
            sys.exit(0)
    """
    project.build("Home", {"a/page.md": run(first) + run(second, "continue"), "a/near.txt": "near"})
    assert project.page("a/page").shows(
        "« [9, 16] Point(x=1) ['program.py'] @dataclasses.dataclass near thread at exit »"
    )


def test_programs_leave_nothing_to_each_other(project):
    spoil = """
        import math, os, helper, matplotlib.pyplot as plt
        math.pi = helper.K = plt.rcParams["lines.linewidth"] = left_over = 3
        os.environ["LEFT"] = "over"
    """
    look = """
        import math, os, helper, matplotlib.pyplot as plt
        print(math.pi > 3, helper.K, plt.rcParams["lines.linewidth"], "left_over" in dir(), os.environ.get("LEFT"))
    """
    page = project.build((run(spoil, "hide") + run(look, "hide")) * 2, {"helper.py": "K = 1"})
    assert page.text == "index" + " True 1 1.5 False None" * 2


def test_helpers_come_from_the_pages_own_folder(project):
    page = run("import sim, queue\nprint(sim.NAME, queue.NAME)", "hide")
    for name in "ab":
        project.write({f"{name}/p.md": page, f"{name}/sim.py": f"NAME = '{name}'", f"{name}/queue.py": "NAME = 'own'"})
    project.build("Home")
    assert (project.page("a/p").text, project.page("b/p").text) == ("p a own", "p b own")


def test_a_helper_is_read_from_source(project):
    page = run("import sys\nsys.path.append('../lib')\nimport near, far\nprint(near.K, far.K)", "hide")
    project.write({"near.py": "K = 1", "../lib/far.py": "K = 1"})
    for path in (project.root / "content/near.py", project.root / "lib/far.py"):
        py_compile.compile(path)
        before = path.stat()
        path.write_text("K = 2")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.build(page).shows("2 2")


def test_what_a_program_writes_is_its_own(project):
    writer = """
        import ctypes, os, pathlib, shutil, sqlite3, subprocess, tempfile
        print(sorted(os.listdir()), open("log.txt").read(), open("../data/raw.txt").read())
        print(os.listdir(tempfile.gettempdir()))
        for path in ("log.txt", "new.txt", "other.md", "../data/raw.txt", "../data/new.txt", "../top.txt"):
            with open(path, "a") as file:
                file.write("+")
        subprocess.run("echo child >> log.txt", shell=True)
        sqlite3.connect("marks.db").execute("create table t (x)")
        sqlite3.connect("file:../data/marks.db?mode=rwc", uri=True).execute("create table t (x)")
        tempfile.mkstemp()
        shutil.rmtree("folder")
        print(open("log.txt").read(), open("../data/raw.txt").read(), open("other.md").read())
    """
    files = {"log.txt": "log", "other.md": "page", "folder/a.txt": "a", "../data/raw.txt": "raw"}
    project.write({"index.md": run(writer, "hide") * 5, **files})

    def sources():
        paths = (path for top in ("content/**/*", "data/*", "*") for path in project.root.glob(top))
        return {path: path.read_bytes() for path in paths if path.is_file()}

    before = sources()
    once = " ['folder', 'index.md', 'log.txt', 'other.md'] log raw [] log+child raw+ page+"
    assert project.build().text == "index" + once * 5 + " Pages other"
    assert sources() == before


def test_a_write_from_c_is_undone_too(project):
    code = "import ctypes\nprint(open('data.bin').read())\nctypes.CDLL(None).truncate(b'data.bin', ctypes.c_long(1))"
    assert project.build(run(code, "hide") * 5, {"data.bin": "whole"}).text == "index" + " whole" * 5


def test_content_cannot_be_written_by_its_real_path(project):
    problems = project.fail(run(f"open({str(project.root / 'content/index.md')!r}, 'w')"))
    assert_problems(problems, ("index.md:2", "PermissionError"))


def test_unseeded_generators_derive_from_the_seed(project):
    code = """
        import multiprocessing, random, noise
        def draw(queue): queue.put(random.random())
        def from_child():
            context = multiprocessing.get_context("fork")
            queue = context.SimpleQueue()
            context.Process(target=draw, args=[queue]).start()
            return queue.get()
        print(random.random(), random.Random().random(), random.Random().random(), from_child(), from_child(), *noise.X)
    """
    noise = "np = __import__('numpy')\nX = np.random.rand(), *(np.random.default_rng().random() for _ in 'ab')"
    page = project.build(run(code, "hide") + run(code, "hide") + run(code, "hide seed=1"), {"noise.py": noise})
    numbers = page.text.split()[1:]
    assert numbers[:8] == numbers[8:16]
    assert len({*numbers}) == 16


def test_hash_order_is_fixed(project):
    page = run("print(hash('a'), set('abcdefgh'))")
    first = project.build(page).text
    project.environment["PYTHONHASHSEED"] = "7"
    assert project.build(page).text == first


def test_limits_and_sudden_ends(project):
    ends = {
        ("def spin():\n    while True: pass\nspin()", "timeout=2"): "time limit of 2 s",
        ("import itertools\nsum(itertools.count())", "timeout=2"): "time limit of 2 s",
        ("while True: print('x' * 999)", ""): "printed more than 2 MB",
        ("import os\nprint('bye')\nos._exit(0)", ""): "ended with status 0 before the block did",
        ("import ctypes, subprocess\nsubprocess.Popen(['sleep', '99'])\nctypes.string_at(0)", ""): "Segmentation fault",
    }
    files = {f"{number}.md": run(*end) for number, end in enumerate(ends)}
    problems = project.fail("Home", files)
    assert_problems(problems, *((f"{number}.md:1", words) for number, words in enumerate(ends.values())))
    assert "at content/0.md:3, in spin" in problems[0]
    assert not project.processes()


def test_exits(project):
    assert_problems(
        project.fail(run("import sys\nsys.exit('no')") + run("exit()") + run("print(1)", "continue")),
        ("index.md:3", "exit('no')"),
        ("index.md:6", "before its `continue` blocks"),
    )


def test_no_process_outlives_its_program(project):
    code = """
        import subprocess
        subprocess.Popen(["sleep", "99"])
        subprocess.Popen(["sleep", "99"], start_new_session=True)
        subprocess.run("setsid sleep 99 &", shell=True)
    """
    project.build(run(code))
    assert not project.processes()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_build_that_is_stopped_leaves_nothing_behind(project, signal_number, tmp_path):
    started = tmp_path / "started"
    code = f"import subprocess\nsubprocess.Popen(['sleep', '99'], start_new_session=True)\nopen({str(started)!r}, 'w')"
    project.write({"index.md": run(code + "\nwhile True: pass") * 4})
    with project.start("build", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as build:
        assert eventually(started.exists)
        assert project.processes()
        build.send_signal(signal_number)
        _, said = build.communicate(timeout=30)
    assert said == ("" if signal_number == signal.SIGKILL else "Interrupted.\n")
    assert eventually(lambda: not project.processes())
    assert not list((tmp_path / "tmp").iterdir())
    assert not project.site.exists()


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_programs_run_side_by_side(project, tmp_path):
    def meet(mine, theirs):
        return run(
            f"import os\nos.chdir({str(tmp_path)!r})\nopen({mine!r}, 'w')\nwhile not os.path.exists({theirs!r}): pass"
        )

    project.build(meet("a", "b") + meet("b", "a"))
    assert project.outcome["programs_run"] == 2


def test_a_helper_that_does_not_parse_is_reported_once_at_its_own_line(project):
    problems = project.fail(run("import helper") * 2, {"helper.py": "x = 1\ndef f()\n    pass"})
    assert_problems(problems, ("helper.py:2", "SyntaxError"))


def test_a_later_block_can_have_the_only_replay(project):
    drive = "from bugbot import *\nconnect()\nforward(50, 20)"
    page = project.build(run(drive, "replay=off") + run(drive, "continue") + run(drive, "continue replay=on"))
    assert page.values("div", "class").count("replay") == 1


def test_accents_in_names_under_a_locale_that_has_none(project):
    project.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert project.build("[](é.md) [data](é.csv)", {"é.md": "# Été", "e\u0301.csv": ""}).shows("Été data")
