"""Lessons with data: what is published of it, and what is not."""

import sqlite3
from contextlib import closing

from driver import assert_problems, run

PYPLOT = "import matplotlib.pyplot as plt\n"


def downloads(project, page):
    return [(project.site / href).read_text("utf-8-sig") for href in page.values("a", "href") if href.endswith(".csv")]


def test_only_our_own_chart_offers_its_data_and_exactly(project):
    own = "from bugbot import *\nplot('Speed, left', 1234567.891)\nplot('=B', float('nan'))"
    page = project.build(run(PYPLOT + "plt.plot([1, 2])") + run(own))
    assert downloads(project, page) == ['series,time,value\n"Speed, left",0,1234567.891\n\'=B,0,nan\n']
    assert page.values("a", "download")[-1] == "speed-left-b.csv"


def test_neither_the_site_nor_the_lock_has_what_a_chart_does_not_show(project):
    code = """
        names, pay = zip(*(line.split() for line in open("pay.txt")))
        plt.bar(names, [*map(int, pay)], label=names[0])
        plt.tick_params(labelbottom=False)
        plt.ylim(0, 50000)
    """
    project.accept(run(PYPLOT, "hide") + run(code, "continue hide"), {"pay.txt": "PERSON-A 31257\nPERSON-B 987654"})
    project.build()
    secrets = ("PERSON", "31257", "987654")
    assert [each for each in secrets if project.publishes(each) or each in project.source("index.lock")] == []


def test_values_from_other_libraries_keep_their_meaning(project):
    code = """
        import pandas as pd
        from lessonbake import display
        display(pd.Series([1, 2, 3, 4]).quantile([0.025, 0.975]), format=".1f")
        display(pd.Series([0, 1, 1, 1]).value_counts(normalize=True).sort_index(), format=".0%")
        class BooleanTrue: pass  # as sympy's is named
    """
    page = project.build(run(code, "hide") + '{{ 1234567890123.0:, }} [x]{check="BooleanTrue()"}')
    assert page.shows("0.025 1.1 0.975 3.9", "0 25% 1 75%", "1,234,567,890,123.0")
    assert_problems(project.fail(run("import numpy") + "{{ numpy.datetime64('NaT', 'D') }}"), ("index.md:4", "missing"))


def test_a_database_is_a_file_that_was_read(project, kit):
    with closing(sqlite3.connect(project.root / "content/my marks.db")) as database:
        database.executescript("create table t (mark); insert into t values (41.375)")
    read = (
        "import sqlite3\nrows = sqlite3.connect('file:my%20marks.db', uri=True).execute('select * from t').fetchall()\n"
    )
    page = run(read + "from bugbot import *\nplot('mark', rows[0][0])")
    project.with_run().build(page)
    assert "my marks.db" in project.outcome["notes"][0]


def test_a_notebook_carries_data_that_was_read_unseen(project):
    read = "import subprocess\nmark = float(subprocess.check_output(['cat', 'mark.txt']))\n"
    project.build("---\nfiles: [mark.txt]\n---\n" + run(read), {"mark.txt": "41.375"})
    assert b"lesson-files" in project.published()["_notebooks/index.ipynb"]


def test_a_pattern_publishes_no_lock(project):
    project.accept("---\nfiles: ['*']\n---\n" + run("answer = 'secret'\nprint(1)", "hide"), {"a.txt": ""})
    project.build()
    assert "a.txt" in project.published()
    assert not project.publishes("secret")


def test_a_photograph_is_within_the_limits(project):
    page = project.build(run(PYPLOT + "import numpy\nplt.imshow(numpy.zeros((3000, 4000, 3), 'uint8'))"))
    assert (len(page.values("img", "src")), downloads(project, page)) == (1, [])


def test_a_newcomers_slips_with_data_get_the_right_help(project):
    page = run("display([1])") + run("open('marks.txt')") + run("import pandas\ns = pandas.Series([1, 1])")
    assert_problems(
        project.fail("Home", {"a/b.md": page + "{{ s.mode() }} {{ s.mode():list }}\n{{ s.mean }}", "marks.txt": ""}),
        ("a/b.md:2", "from lessonbake import display"),
        ("a/b.md:5", "Did you mean `../marks.txt`?"),
        ("a/b.md:11", "a whole Series", ".iloc[0]"),
        ("a/b.md:12", "Call it"),
    )


def test_another_pages_figure_is_named_with_its_page(project):
    chart = run("from bugbot import *\nplot('a', 5)", "label=fig-a")
    assert project.build("[](b.md#fig-a), [](#fig-a)\n\n" + chart, {"b.md": "# Bee\n" + chart}).shows(
        "Figure 1 in Bee, Figure 1"
    )
