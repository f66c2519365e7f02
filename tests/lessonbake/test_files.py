"""Files and their names as editors, file managers and other systems leave them."""

import os
import unicodedata

import pytest
from driver import assert_problems, run, task

CLUTTER = ["a.md~", ".a.md.swp", "#a.md#", "~$a.md", "._a.md", "a.md.bak", "a.md.orig", "~$a.csv", "Thumbs.db"]
FILES = {
    "site.yaml": "title: École\nworld: room.yaml\n",
    "room.yaml": "noise: 0\nwalls:\n  - points: [[-50, 80], [50, 80]]\n",
    "é è/a b.md": "---\ntitle: Café\n---\n"
    + run("from bugbot import *\nconnect()\nprint('é', distance())")
    + task("seeds=1", starter="x = 0", solution="x = 'é'", mark="assert program.x == 'é'"),
    "index.md": "[](<é è/a b.md>)\n",
}


def test_editors_files_are_neither_built_nor_published_nor_seen_by_programs(project):
    page = "---\nfiles: [data]\n---\n" + run("import os\nprint(os.listdir('data'), sorted(os.listdir()))", "hide")
    assert project.build(page, {"data/a.csv": "1"}).text == "index ['a.csv'] ['data', 'index.md']"
    before = project.published()
    for folder in ("", "data/"):
        project.write({folder + name: b"\xff\0" for name in CLUTTER})
        (project.root / "content" / folder / ".#a.md").symlink_to("me@laptop.4242")
    project.build()
    assert (project.outcome["programs_run"], project.published()) == (0, before)
    project.build(page.replace("import os", "import os, sys"))
    assert (project.outcome["programs_run"], project.published().keys()) == (1, before.keys())
    assert project.page().text == "index ['a.csv'] ['data', 'index.md']"
    assert_problems(project.fail("[old](data/a.md.bak)"), ("index.md:1", "backups"))


def test_a_backup_beside_content_is_seen_and_so_runs_the_program_again(project):
    project.build(run("import os\nprint(sorted(os.listdir('../data')))", "hide"), {"../data/a": ""})
    assert project.build(files={"../data/a~": ""}).shows("['a', 'a~']")


def test_a_project_saved_on_windows_and_run_without_fork_or_locale_is_the_same(project):
    project.accept(files=FILES)
    project.build()
    before = project.published()
    for name in [*FILES, "é è/a b.lock"]:
        project.write({name: "\ufeff" + project.source(name).replace("\n", "\r\n")})
    project.environment |= {"LESSONBAKE_RUNNER": "spawn", "LC_ALL": "C"}
    assert project.problems("build", status=0) == []
    assert (project.outcome["programs_run"], project.published()) == (3, before)


def test_accents_stored_as_macos_does(project):
    stored = {unicodedata.normalize("NFD", name): "# Title" for name in ("café.md", "é.csv")}
    assert project.build("[](café.md) [data](é.csv)", stored).values("a", "href")[-2:] == ["cafe%CC%81/", "e%CC%81.csv"]
    assert_problems(project.fail("Home", {"café.md": ""}), ("café.md:1", "would both be published"))


def test_names_that_differ_only_by_case(project):
    files = {"Guides/a.md": "", "guides/b.md": "", "Fit.md": "", "fit/c.md": "", "guides/d.csv": "", "d.csv": ""}
    assert_problems(
        project.fail("[a](guides/B.md)\n[b](Guides/D.csv)\n[c](guides\\b.md)", files),
        ("fit/c.md:1", "/fit/", "/Fit/"),
        ("guides/b.md:1", "/guides/", "/Guides/"),
        ("index.md:1", "Did you mean `guides/b.md`? Letter case"),
        ("index.md:2", "Did you mean `guides/d.csv`? Letter case"),
        ("index.md:3", "Did you mean `guides/b.md`?"),
    )


def test_a_file_in_a_folder_that_differs_from_a_page_only_by_case(project):
    files = {"Fit.md": "[a](fit/data.csv)", "fit/data.csv": "", "line.md": "[a](line/data.csv)", "line/data.csv": ""}
    assert_problems(project.problems("build", "Home", files, status=0), ("Fit.md:1", "/fit/", "/Fit/"))


def test_a_file_that_is_renamed_in_case_alone_stays_on_a_disk_that_ignores_case(project):
    project.build("[a](A.csv)", {"A.csv": "1"})
    (project.site / "a.csv").symlink_to("A.csv")  # as such a disk would answer
    (project.root / "content/A.csv").rename(project.root / "content/a.csv")
    project.build("[a](a.csv)")
    assert (project.site / "a.csv").read_text() == "1"


def test_what_cannot_be_read_is_reported_and_not_passed_over(project):
    content = project.write({"locked/a.md": "", ".locked/a": "", "caf\udce9.md": run("print(1)")}).root / "content"
    for name in ("loop.md", "loop.csv"):
        (content / name).symlink_to(name)
    for name in ("pipe.md", "index.lock"):
        os.mkfifo(content / name)
    for name in ("locked", ".locked"):
        (content / name).chmod(0)
    assert_problems(
        project.unprivileged().problems("check", f"[a](loop.csv)\n[b]({'b' * 300})\n" + run("print(1)")),
        ("caf\udce9.md:1", "is not UTF-8"),
        ("index.lock:1", "not an ordinary file"),
        ("index.md:1", "loop.csv", "not there"),
        ("index.md:2", "too long"),
        ("locked:1", "this folder cannot be read"),
        ("loop.md:1", "cannot be read"),
        ("pipe.md:1", "not an ordinary file"),
    )


def test_what_comes_with_pasting(project):
    pasted = {
        "---\nseed: 1\ntitle:\xa0A\ndraft: true\n---\n": (3, "no-break space"),
        "---\ntags:\n\xa0\xa0- a\n---\n": (3, "no-break space"),
        "---\ndraft\xa0: true\n---\n": (1, "not obeyed"),
        "---\xa0\ndraft: true\n---\n": (1, "not obeyed"),
        "\u200b---\ndraft: true\n---\n": (1, "not obeyed"),
        "---\n```yaml\ndraft: true\n```\n---\n": (1, "not obeyed"),
        '---\nfiles: "C:\\Users\\me"\n---\n': (2, "backslash"),
        '---\nseed: 1\ntitle: "\\UFFFFFFFF"\n---\n': (3, "escape"),
        '---\ntitle: "\\ud83d"\n---\n': (2, "half of a character"),
        "{{ 1\xa0+ 1 }}": (1, "no-break space"),
    }
    problems = project.fail(files={f"{number}.md": text for number, text in enumerate(pasted)})
    assert_problems(problems, *((f"{n}.md:{line}", words) for n, (line, words) in enumerate(pasted.values())))


def test_harmless_pasting(project):
    front = '---\ntitle: "\\ud83d\\ude00"\ndescription: |\n  Attention\xa0: oui\n---\n'
    assert project.build(front + ":::\xa0details More\nWords\n:::").text.endswith("More Words")
    assert "<title>😀</title>" in project.page().markup


@pytest.mark.parametrize("theirs", ['version = 1\n[[package]]\nname = "a"\n', '{"lockfileVersion": 1}'])
def test_another_tools_lock_is_never_overwritten(project, theirs):
    problems = project.problems("accept", files={"uv.md": run("print(1)"), "uv.lock": theirs})
    assert_problems(problems, ("uv.lock:1", "is not one", "Rename the page"))
    assert project.source("uv.lock") == theirs
