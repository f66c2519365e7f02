"""A program sees the project as it is, and cannot change it, whether its copy is an overlay or a plain one."""

import functools
import os
import sqlite3
import subprocess
import sys
import textwrap

import pytest
from driver import assert_problems, run

SEVERAL = os.cpu_count() + 1  # so that some worker runs two


@functools.cache
def can_overlay():
    code = "from lessonbake.workers.files.mounts import go_private\nprint(bool(go_private()))"
    return subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"


@pytest.fixture(params=["overlay", "copy"])
def project(project, request):
    if request.param == "overlay" and not can_overlay():
        pytest.skip("this system allows no overlay")
    project.environment["LESSONBAKE_FILES"] = project.way = request.param
    return project.with_own_temporary_folder()


def link(project, links):
    for name, target in links.items():
        (project.root / name).unlink(missing_ok=True)
        (project.root / name).symlink_to(target)


def real_files(top):
    paths = (path for path in top.rglob("*") if not {"site", ".lessonbake", "tmp"} & {*path.relative_to(top).parts})
    return {path: path.is_file() and path.read_bytes() for path in paths}


def make_large(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.truncate(2 * 10**9)


@pytest.mark.parametrize("runner", ["fork", "spawn"])
def test_no_path_leads_to_a_real_file(project, tmp_path, runner):
    project.environment["LESSONBAKE_RUNNER"] = runner
    names = ["../data/a", "../.git/HEAD", "out/b", "out/on/c", "one", "../back/d", "../out/e", "../data/round"]
    files = ["../data/a", "../.git/HEAD", "../../far/b", "../../farther/c", "../../f", "../data/d", "../../far/e", "g"]
    project.write(dict.fromkeys(files, "real"))
    link(project, {"content/out": "../../far", "../far/on": tmp_path / "farther", "content/one": tmp_path / "f"})
    link(project, {"back": project.root / "data", "out": tmp_path / "far", "data/round": "../../my lessons/content/g"})
    ways = [
        "Path(name).resolve().write_text('x')",
        "subprocess.run(['sh', '-c', 'echo x > \"$0\"', name], check=True)",
        "ctypes.CDLL(None).truncate(name.encode(), ctypes.c_long(1))",
        "os.remove(os.path.realpath(name))",
    ]
    start = f"import ctypes, os, subprocess\nfrom pathlib import Path\nfor name in {names}:\n"
    look = "    print(Path(name).read_text(), end=' ')\n"
    page = "".join(
        run(f"{start}{look}    {way}\n    assert not os.path.exists(name) or os.path.getsize(name) < 4", "hide")
        for way in ways
    )
    before = real_files(project.write({"index.md": page * 2}).root.parent)
    assert project.build().text == "index" + " real" * len(names) * len(ways) * 2
    assert real_files(tmp_path) == before
    assert project.problems("build", status=0) == []
    assert not os.listdir(project.temporary)


def test_compiled_code_that_writes_beside_content_is_undone(project):
    code = """
        import polars as pl
        frame = pl.read_csv("../data/a.csv")
        print(len(frame))
        frame[1:].write_csv("../data/a.csv")
    """
    assert project.build(run(code, "hide") * SEVERAL, {"../data/a.csv": "x\n1\n2\n"}).text == "index" + " 2" * SEVERAL


def test_the_real_project_cannot_be_written_by_its_absolute_path(project):
    real = project.write({"../data/a": "real"}).root / "data/a"
    assert_problems(project.fail(run(f"open({str(real)!r}, 'w')")), ("index.md:2", "PermissionError"))
    if project.way == "overlay":
        assert project.build(run(f"import os\nos.system('echo x > \"{real}\"')")).shows("Read-only")
    assert real.read_text() == "real"


def test_a_program_sees_what_python_would(project):
    code = """
        import glob, os, pathlib, shutil, sqlite3
        print(*[path.as_posix() for path in pathlib.Path("..").rglob("*.csv")], *glob.glob("../data/*/*.csv"))
        print(*[name for _, _, names in os.walk("../data/v1") for name in names], os.readlink("../data/latest"))
        print(os.path.islink("../data"), os.path.getmtime("../data/v1"), oct(os.stat("../data/v1/z.csv").st_mode))
        print(*sqlite3.connect("../data/a.db").execute("select * from t").fetchone())
        os.rename("../data/v1", "../data/old")
        pathlib.Path("../data/old").replace("moved")
        shutil.rmtree("../data")
        print(*os.listdir("moved"), os.path.exists("../data"))
    """
    project.write({f"../data/v1/{name}.csv": "" for name in "zam"})
    link(project, {"data/latest": "v1"})
    os.utime(project.root / "data/v1", (5, 5))
    (project.root / "data/v1/z.csv").chmod(0o640)
    database = sqlite3.connect(project.root / "data/a.db")
    database.executescript("pragma journal_mode=wal; create table t (x); insert into t values ('in the log')")
    v1, latest = (" ".join(f"../data/{folder}/{name}.csv" for name in "amz") for folder in ("v1", "latest"))
    once = f" {v1} {latest} {v1} a.csv m.csv z.csv v1 False 5.0 0o100640 in the log a.csv m.csv z.csv False"
    assert project.build(run(code, "hide") * SEVERAL).text == "index" + once * SEVERAL
    database.close()


def test_links_and_listings_are_cached_until_they_change(project, tmp_path):
    code = """
        import os
        print(os.readlink("../latest"), open("../far/n").read(), *os.listdir(".."), os.path.exists("../../x"))
    """
    project.write({"../v1": "", "../v2": "", "../../far/n": "1", "../.venv/pyvenv.cfg": ""})
    link(project, {"latest": "v1", "far": tmp_path / "far"})
    assert project.build(run(code, "hide")).text == "index v1 1 content far latest v1 v2 False"
    project.build()
    assert project.outcome["programs_run"] == 0
    link(project, {"latest": "v2"})
    assert project.build().shows("v2 1")
    assert project.build(files={"../../far/n": "2"}).shows("v2 2")
    assert_problems(project.fail(files={"../../x": ""}), ("index.md:3", "outside the project"))


@pytest.mark.parametrize("target", ["../pages", "pages"])
def test_content_may_itself_be_a_link(project, target):
    (project.root / "content").rename(project.root / target)
    link(project, {"content": target})
    (project.root / "b").write_text("b")
    code = "print(open('a').read(), open('../b').read())\nopen('a', 'w')"
    assert project.build(run(code, "hide") * SEVERAL, {"a": "a", "a~": ""}).text == "index" + " a b" * SEVERAL
    assert project.source("a") == "a"


def test_a_path_above_the_project_is_an_error_until_it_is_shared(project):
    looks = [
        "print(glob.glob('../../common/*'))",
        "print(os.path.exists('../../common/a'))",
        "print([path.name for path in Path('../../common').rglob('a')])",
        "print(sum(len(names) for _, _, names in os.walk('../../common')))",
        "with suppress(Exception): print(open('../../common/a').read())",
    ]
    start = "import glob, os; from pathlib import Path; from contextlib import suppress\n"
    problems = project.fail("".join(run(start + look, "hide") for look in looks), {"../../common/a": "A"})
    expected = [(f"index.md:{3 + 4 * n}", "outside the project", "shared: [../../common") for n in range(len(looks))]
    assert_problems(problems, *expected)
    assert project.build(files={"site.yaml": "shared: ../../common"}).shows("['../../common/a'] True ['a'] 1 A")
    assert_problems(project.fail(files={"site.yaml": ""}), *expected)
    assert_problems(
        project.fail(run("import os\nos.listdir('../..')") + run("open('common/a')") + "{{ open('../../common/a') }}"),
        ("index.md:3", "`../..` is outside the project"),
        ("index.md:6", "FileNotFoundError"),
    )


def test_large_data_costs_nothing_or_is_refused_until_it_is_shared(project):
    make_large(project.root / "data/large.bin")
    project.write({"../data/small.csv": "small"})
    small = "import os\nprint(open('../data/small.csv').read(), *os.listdir('../data'))"
    assert project.build(run(small, "hide")).text == "index small large.bin small.csv"
    large = run(
        "import os\nprint(os.path.exists('../data/large.bin'), open('../data/large.bin', 'rb').read(1))", "hide"
    )
    if project.way == "copy":
        assert_problems(project.fail(large), ("index.md:3", "250 MB", "shared: [../data/large.bin]"))
        project.write({"site.yaml": "shared: [../data/large.bin]"})
    assert project.build(large).shows(r"True b'\x00'")


def test_what_is_shared_is_real_and_is_found_by_a_search(project):
    code = """
        import os, pathlib
        print(*pathlib.Path("..").rglob("*.csv"), *[name for _, _, names in os.walk("..") for name in names])
        open("../data/log", "w").write("kept")
        open("../other", "w").write("lost")
    """
    files = {"site.yaml": "shared: [../data]", "../data/a.csv": ""}
    assert project.build(run(code, "hide"), files).text == "index ../data/a.csv index.md site.yaml a.csv"
    assert (project.source("../data/log"), (project.root / "other").exists()) == ("kept", False)


def test_installed_packages_are_left_out_but_never_silently(project):
    project.write({"../env/pyvenv.cfg": "", "../env/a.csv": "", "../node_modules/b.csv": ""})
    assert project.build(run("import glob\nprint(glob.glob('../*/*.csv'))", "hide")).text == "index []"
    look = run("import os\nprint(os.path.exists('../env/a.csv'))", "hide")
    assert_problems(project.fail(look), ("index.md:3", "installed packages"))
    assert project.build(files={"site.yaml": "shared: ../env"}).shows("True")


def test_an_overlay_is_used_whatever_the_project_is_called(project):
    project.root = project.root.rename(project.root.with_name(r"a,b:c\d"))
    project.site = project.root / "site"
    code = "import os\nprint(os.path.ismount('..'), os.path.basename(os.path.abspath('..')))"
    assert project.build(run(code, "hide")).text == rf"index {project.way == 'overlay'} a,b:c\d"


def test_what_cannot_be_shared(project):
    problems = project.fail("Home", {"site.yaml": "shared:\n- data\n- ../gone\n- ..\n- .", "../data/a": ""})
    assert_problems(
        problems,
        ("site.yaml:2", "Did you mean `../data`?"),
        ("site.yaml:3", "there is no `../gone`"),
        ("site.yaml:4", "holds pages"),
        ("site.yaml:5", "holds pages"),
    )


def test_permissions_hold_as_they_would_outside(project):
    (project.write({"../data/a": "real"}).root / "data/a").chmod(0o444)
    assert_problems(project.unprivileged().fail(run("open('../data/a', 'w')")), ("index.md:2", "PermissionError"))


def test_the_copy_knows_what_was_written(project, tmp_path):
    code = """
        import os, subprocess, sys
        from pathlib import Path
        from lessonbake.workers.files.scratch import Scratch
        with Scratch(Path(sys.argv[1]), Path(sys.argv[2])) as scratch:
            for command in ("cat a", "echo 1 > a; rm b; mkdir n; echo 2 > n/c; echo 3 > p.md; echo > ../d", "cat a"):
                scratch.make_ready()
                subprocess.run(command, shell=True, cwd=scratch.places.copy_of(scratch.places.content))
                scratch.is_touched = True
                print([(name, path.read_text().strip()) for name, path in scratch.written()], flush=True)
    """
    project.write({"a": "A", "b": "B", "p.md": ""})
    command = [sys.executable, "-c", textwrap.dedent(code), project.root, project.temporary]
    said = subprocess.run(command, env=project.environment, capture_output=True, text=True, check=True).stdout
    assert said == "A[]\n[('a', '1'), ('n/c', '2'), ('p.md', '3')]\nA[]\n"


def test_compiled_code_never_takes_a_file_above_the_project_for_a_new_one(project):
    (project.root.parent / "up.db").write_bytes(b"")
    code = """
        import sqlite3
        database = sqlite3.connect(":memory:")
        database.execute("attach '../../up.db' as up")
        print(database.execute("select * from up.sqlite_master").fetchall())
    """
    (problem,) = project.fail(run(code))
    assert "shared: [../../up.db]" in problem or "unable to open database" in problem  # as it is unless one is root
