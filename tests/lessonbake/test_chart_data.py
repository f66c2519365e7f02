"""A chart offers its data as a download, unless that is private."""

import sqlite3
from contextlib import closing

from driver import assert_problems, run

PYPLOT = "import matplotlib.pyplot as plt\n"


def downloads(project, page):
    return [(project.site / href).read_text("utf-8-sig") for href in page.values("a", "href") if href.endswith(".csv")]


def test_the_data_has_its_axes_and_categories_names(project):
    bars = PYPLOT + "plt.bar(['10A', '=B'], [1 / 3, 2], label='mean')\nplt.xlabel('class')\nplt.ylabel('score')"
    page = project.build(run(bars) + run("from bugbot import *\nplot('a, b', 5)"))
    assert downloads(project, page) == [
        "series,class,base,score\nmean,10A,0,0.333333\nmean,'=B,0,2\n",
        'series,time,value\n"a, b",0,5\n',
    ]


def test_a_chart_of_an_unpublished_file_offers_none(project):
    chart = run(PYPLOT + "from helper import marks\nplt.plot(marks)")
    files = {"helper.py": "marks = [float(mark) for mark in open('marks.txt')]", "marks.txt": "41.375\n67"}
    assert downloads(project, project.build(chart, files)) == []
    assert not any(path.endswith(".csv") for path in project.published())
    assert "41.375" in downloads(project, project.build("---\nfiles: [marks.txt]\n---\n" + chart))[0]


def test_numbered_categories_and_dates_are_given_as_the_chart_shows_them(project):
    expected = {
        "pd.Series([6, 6, 2]).value_counts().plot.bar()": ["6", "2"],
        "pd.DataFrame({'a': [1, 2], 'b': [3, 4]}, [2020, 2025]).plot.barh()": ["2020", "2025"] * 2,
        "plt.plot(times('10min'), [1, 2])": ["2024-03-01 00:00:00", "2024-03-01 00:10:00"],
        "plt.bar(times('D'), [1, 2])": ["2024-03-01", "2024-03-02"],
        "plt.plot(times('h', tz='+02:00'), [1, 2])": ["2024-02-29 22:00:00+00:00", "2024-02-29 23:00:00+00:00"],
        "pd.Series([1, 2], times('10min')).plot()": ["2024-03-01 00:00:00", "2024-03-01 00:10:00"],
        "pd.Series([1, 2], times('ME')).plot()": ["2024-03", "2024-04"],
        "plt.plot([1.7e9, 1.7e9 + 0.5], [1, 2])": ["1700000000", "1700000000.5"],
        "plt.plot([0, 0.4, 1], [1, 2, 3]); plt.xticks([0, 1], ['low', 'high'])": ["0", "0.4", "1"],
    }
    start = "import pandas as pd\ndef times(freq, **more): return pd.date_range('2024-03-01', None, 2, freq, **more)\n"
    page = project.build(run(PYPLOT + start + "\n".join(f"{code}; plt.show()" for code in expected)))
    found = [[row.split(",")[1] for row in rows.splitlines()[1:]] for rows in downloads(project, page)]
    assert dict(zip(expected, found, strict=True)) == expected


def test_each_row_is_a_point_of_the_chart_under_its_name_in_the_legend(project):
    expected = {
        "plt.pcolormesh([[1, 2]])": "x,y,value mesh_1,0.5,0.5,1 mesh_1,1.5,0.5,2",
        "plt.plot([7], [3]); plt.axhline(4, label='mean')": "x,y line_1,7,3 mean,,4 mean,,4",
        "plt.plot([1], [2]); plt.plot([3], [4]); plt.legend(['boy', 'girl'])": "x,y boy,1,2 girl,3,4",
        "plt.scatter([1, 2, 3], [4, 5, 6], c=list('rbr')); plt.plot([], 'bo', label='girl'); plt.legend()": (
            "x,y points_1,1,4 points_1,3,6 girl,2,5"
        ),
        "plt.errorbar([1], [2], 1, label='e'); plt.legend()": 'x,y e,1,2 "e,_lines",1,1 "e,_lines",1,3',
        "plt.subplots(2, sharex=True)[1][0].bar(['a'], [5])": "place,base,length panel_1_/_bars_1,a,0,5",
    }
    start = "import zoneinfo\nzoneinfo.ZoneInfo('Europe/London')\n"
    page = project.build(run(PYPLOT + start + "\n".join(f"{code}; plt.show()" for code in expected)))
    found = [" ".join(rows.removeprefix("series,").replace(" ", "_").split()) for rows in downloads(project, page)]
    assert dict(zip(expected, found, strict=True)) == expected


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
    assert downloads(project, project.with_run().build(page)) == []
    assert "my marks.db" in project.outcome["notes"][0]
    assert "41.375" in downloads(project, project.build("---\nfiles: [my marks.db]\n---\n" + page))[0]


def test_a_chart_of_data_that_came_unseen_offers_none(project):
    read = "import subprocess\nmark = float(subprocess.check_output(['cat', 'mark.txt']))\n"
    page = run(read + "from bugbot import *\nplot('mark', mark)")
    assert downloads(project, project.build(page, {"mark.txt": "41.375"})) == []
    project.build("---\nfiles: [mark.txt]\n---\n" + page)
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
