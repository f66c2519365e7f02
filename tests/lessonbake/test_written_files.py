"""A page offers the files that its programs wrote, and never an old copy of them."""

import re

from driver import assert_problems, run

READ = "K = int(open('k.txt').read())\n"
WRITE = READ + "open('out.csv', 'w').write(f'n\\n{K}\\n')"


def test_a_link_gives_what_was_written_whether_or_not_there_is_an_old_copy(project):
    by_child = "import os\nos.mkdir('new')\nos.system('echo made > \"new/a b.txt\"')"
    page = run(WRITE) + run(by_child) + run("open('private.txt', 'w').write('secret')", "hide")
    project.build(page + "[a](out.csv) <a href='new/a%20b.txt'>b</a>", {"k.txt": "7", "out.csv": "old"})
    assert [project.published()[name] for name in ("out.csv", "new/a b.txt")] == [b"n\n7\n", b"made\n"]
    assert (project.source("out.csv"), project.publishes("secret")) == ("old", False)
    project.build(page + "Reworded: [a](out.csv)", {"k.txt": "8"})
    assert (project.published()["out.csv"], "new/a b.txt" in project.published()) == (b"n\n8\n", False)


def test_a_new_link_runs_nothing(project):
    project.build(run(WRITE), {"k.txt": "7"})
    project.build(run(WRITE) + "[a](out.csv)")
    assert (project.outcome["programs_run"], project.published()["out.csv"]) == (0, b"n\n7\n")


def test_it_is_locked_and_a_saved_chart_by_what_it_shows(project):
    chart = READ + "import matplotlib.pyplot as plt\nplt.plot([1, K])\n"
    chart += "for kind in ('png', 'svg', 'pdf'): plt.savefig(f'a.{kind}')\nplt.close()"
    page = run(WRITE) + run(chart) + "[a](out.csv) ![b](a.png) ![c](a.svg) [d](a.pdf)"
    project.accept(page, {"k.txt": "7"})
    project.build()
    assert project.published() == project.clean_build(project.root.parent / "clean")[0].published()
    assert project.problems("check", files={"matplotlibrc": "lines.linewidth: 9"}, status=0) == []
    problems = project.problems("check", files={"k.txt": "8"})
    assert_problems(problems, ("index.md:1", "- out.csv: 7\n+ out.csv: 8"), ("index.md:5", "from 7 to 8"))


def test_a_listed_file_is_the_written_one_unless_a_program_reads_it(project):
    page = "---\nfiles: ['*.csv']\n---\n" + run(WRITE + "\nopen('in.csv', 'a').write('more')")
    project.build(page, {"k.txt": "7", "out.csv": "old", "in.csv": "raw"})
    assert [project.published()[name] for name in ("out.csv", "in.csv")] == [b"n\n7\n", b"raw"]


def test_two_writers_of_a_linked_file_are_an_error(project):
    page = run(WRITE) + run("open('out.csv', 'w').write('other')")
    project.build(page, {"k.txt": "7", "out.csv": "old"})
    assert project.outcome["problems"] == []
    assert_problems(project.fail(page + "[a](out.csv)"), ("index.md:8", "on line 1 and the program on line 5 write"))


def test_a_program_that_reads_what_another_writes_is_told_to_continue(project):
    page = run(WRITE, "id=first") + run("print(open('out.csv').read())", "id=second")
    assert_problems(project.fail(page, {"k.txt": "7"}), ("index.md:6", "written by program `first`", "`continue`"))
    problems = project.problems("build", files={"out.csv": "old"}, status=0)
    assert_problems(problems, ("index.md:5", "program `second` reads `out.csv`", "program `first`", "`continue`"))
    assert project.page().shows("old")


def test_another_page_never_offers_the_old_copy_unawares(project):
    files = {"k.txt": "7", "out.csv": "old", "a.md": run(WRITE) + "[a](out.csv)"}
    project.build("[a](out.csv)", files)
    assert project.published()["out.csv"] == b"n\n7\n"
    assert_problems(project.fail(files={"a.md": run(WRITE)}), ("index.md:1", "old copy", "content/a.md"))
    rival = run("open('out.csv', 'w').write('other')") + "[a](out.csv)"
    assert_problems(project.fail(rival, files), ("index.md:4", "content/a.md"))


def test_a_program_that_only_writes_a_file_keeps_its_run_button(project, kit):
    page = project.with_run().build(run("open('out.csv', 'w').write('new')") + "[a](out.csv)", {"out.csv": "old"})
    assert re.search('data-runs="_p0"', page.markup)


def test_the_time_at_which_a_file_was_written_is_not_locked(project):
    code = """
        import gzip, time, matplotlib.pyplot as plt
        from matplotlib.backends.backend_pdf import PdfPages
        with gzip.GzipFile("a.csv.gz", "w", mtime=time.time_ns() % 10**9) as file:
            file.write(open("k.txt", "rb").read())
        with PdfPages("a.pdf") as pages: pages.savefig(plt.figure())
    """
    project.accept(run(code) + "[a](a.csv.gz) [b](a.pdf)", {"k.txt": "1"})
    assert_problems(project.problems("check", files={"k.txt": "2"}), ("index.md:1", "+ a.csv.gz: 2"))
