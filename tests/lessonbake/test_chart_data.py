"""A chart offers its data as a download, unless that is private."""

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


def test_a_photograph_is_within_the_limits(project):
    page = project.build(run(PYPLOT + "import numpy\nplt.imshow(numpy.zeros((3000, 4000, 3), 'uint8'))"))
    assert (len(page.values("img", "src")), downloads(project, page)) == (1, [])


def test_a_newcomers_slips_with_data_get_the_right_help(project):
    page = run("display([1])") + run("open('marks.txt')") + run("import pandas\ns = pandas.Series([1, 1])")
    assert_problems(
        project.fail("Home", {"a/b.md": page + "{{ s.mode() }} {{ s.mode():list }}", "marks.txt": ""}),
        ("a/b.md:2", "from lessonbake import display"),
        ("a/b.md:5", "Did you mean `../marks.txt`?"),
        ("a/b.md:11", "a whole Series", ".iloc[0]"),
    )


def test_another_pages_figure_is_named_with_its_page(project):
    chart = run("from bugbot import *\nplot('a', 5)", "label=fig-a")
    assert project.build("[](b.md#fig-a), [](#fig-a)\n\n" + chart, {"b.md": "# Bee\n" + chart}).shows(
        "Figure 1 in Bee, Figure 1"
    )
