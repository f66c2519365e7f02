"""Charts, pictures and tables, and their numbers."""

import re
from xml.etree import ElementTree

from driver import assert_problems, run

PYPLOT = "import matplotlib.pyplot as plt\n"
DISPLAY = "from lessonbake import display\n"


def chart_of(page):
    return ElementTree.fromstring(re.search(r'<svg class="chart".*</svg>', page.markup)[0])


def test_matplotlib_figures_keep_their_place_among_the_text(project):
    code = """
        import matplotlib
        matplotlib.use("Agg")
        import matplotlib.pyplot as plt
        print("one")
        plt.plot([1, 2])
        plt.title("Shown")
        plt.show()
        print("two")
        plt.plot([2, 1])
        plt.close()
        plt.figure()
        figure, axes = plt.subplots()
        axes.plot([1, 3], label="gain")
        axes.set(xlabel="time", ylabel="speed")
        axes.legend()
        print("three")
    """
    page = project.build(run(code, "hide"))
    order = re.findall(r'<samp>(.*?)</samp>|alt="(.*?)"', page.markup, re.DOTALL)
    assert ["".join(pair) for pair in order] == [
        "one",
        "Chart: Shown.",
        "two\nthree",
        "Chart: speed against time. Shows gain.",
    ]
    for source in page.values("img", "src"):
        assert ElementTree.parse(project.site / source).getroot().tag == "{http://www.w3.org/2000/svg}svg"


def test_a_figure_grows_only_if_its_edge_would_cut_a_label(project):
    plain = PYPLOT + "plt.figure(figsize=(6, 4))\nplt.plot([1, 2], label='a long name')\n"
    page = project.build(run(plain) + run(plain + "plt.legend(loc='upper left', bbox_to_anchor=(1.1, 1))"))
    as_asked, grown = map(int, page.values("img", "width"))
    assert as_asked == 6 * 96 < grown


def test_only_line_art_may_be_inverted_on_a_dark_page(project):
    drawings = ["plt.plot([1])", "plt.imshow([[0, 1]])", "plt.scatter([1], [1], c=[2])"]
    drawings += ["plt.style.use('dark_background')\nplt.plot([1])"]
    page = project.build("".join(run(PYPLOT + drawing) for drawing in drawings))
    assert page.values("img", "class") == ["picture line-art", "picture", "picture", "picture"]


def test_a_matplotlibrc_beside_the_page_counts(project):
    page = project.build(run(PYPLOT + "plt.plot([1])"), {"matplotlibrc": "figure.figsize: 5, 3"})
    assert page.values("img", "width") == ["480"]


def test_a_figure_that_cannot_be_drawn(project):
    problems = project.fail(run(PYPLOT + r"plt.title(r'$\nonsense$')"))
    assert_problems(problems, ("index.md:1", "figure cannot be drawn"))


def test_plot_lines_start_at_their_own_times(project):
    code = """
        from bugbot import *
        for second in range(11):
            plot("early", second * 10)
            if second >= 5:
                plot("<late>", float("nan") if second == 7 else 50)
            wait(1)
    """
    chart = chart_of(project.build(run(code)))
    early, late = (path.get("d") for path in chart.findall("g/svg/path"))
    assert early.startswith("M0.0 240.0 100.0 216.0")
    assert late == "M500.0 120.0 600.0 120.0M800.0 120.0 900.0 120.0 1000.0 120.0"
    assert [len(line.findall("use")) for line in chart.findall("g[svg]")] == [11, 5]
    labels = [text.text for text in chart.iter("text")]
    assert " ".join(labels) == "early <late> 0 20 40 60 80 100 0 2 4 6 8 10 time (s)"
    assert "early: from 0 at 0.0 s to 100 at 10.0 s" in chart.get("aria-label")


def test_a_long_line_is_thinned_without_losing_a_spike(project):
    code = (
        "from bugbot import *\nfor n in range(50_000):\n    plot('a', 100 if n == 31_337 else n % 2)\n    wait(0.001)"
    )
    page = project.build(run(code))
    assert len(page.markup) < 40_000
    assert " 0.0 " in chart_of(page).find("g/svg/path").get("d")[10:]


def test_a_chart_follows_each_block_that_adds_to_it(project):
    page = project.build(
        run("from bugbot import *\nplot('a', 1)\nn = 1", 'alt="Has {{ n }}"')
        + run("n = 2", "continue")
        + run("wait(1)\nplot('a', 2)\nn = 3", 'continue alt="Has {{ n }}"')
    )
    assert page.values("svg", "aria-label") == ["Has 1", "Has 3"]


def test_a_list_of_dicts_is_a_table(project):
    rows = "[{'model': '<a>', 'n': 1, 'error': 1 / 3}, {'model': 'b', 'n': 20, 'error': 2, 'note': 'x'}]"
    page = project.build(
        run(f"{DISPLAY}display({rows}, format='.2f')\ndisplay({rows}, format={{'n': 'words'}})", "hide")
    )
    assert page.shows("model n error note <a> 1 0.33 b 20 2.00 x", "<a> one 0.333333333333 b twenty 2 x")
    assert page.values("th", "class") == ["number"] * 4
    problems = project.fail(run(f"{DISPLAY}display({rows}, format={{'eror': '.1f'}})"))
    assert_problems(problems, ("index.md:3", "a format for 'eror'"))


def test_objects_that_know_how_to_show_themselves(project):
    code = r"""
        from lessonbake import display
        def shown(method, data): return type("Thing", (), {method: lambda self, **_: data})()
        display(shown("_repr_html_", "<i id=own>html</i>"))
        display(shown("_repr_markdown_", "*markdown*"))
        display(shown("_repr_latex_", "$x^2$"))
        display(shown("_repr_svg_", "<svg></svg>"), alt="A drawing", caption="Its <caption>")
        display(shown("_repr_mimebundle_", {"text/plain": "no", "image/png": "cG5n"}))
        display(2 / 3, format=".1f")
    """
    page = project.build(run(code, "hide"))
    assert page.shows("html markdown x2 Figure 1. Its <caption> 0.7")
    assert (page.values("i", "id"), page.values("img", "alt")[0]) == (["own"], "A drawing")
    pictures = [(project.site / source).read_bytes() for source in page.values("img", "src")]
    assert pictures == [b'<svg xmlns="http://www.w3.org/2000/svg"></svg>', b"png"]


def test_figures_tables_and_equations_are_numbered_apart(project):
    plot, table = PYPLOT + "K = 2\nplt.plot([K])", DISPLAY + "display([{'a': 1}])"
    page = project.build(
        "See [](#fig-b), [](#tbl-a), [](#eq-b), [](other.md#fig-far).\n\n"
        + run(plot, 'id=p hide label=fig-a caption="With *K* = {{ K }}, $x$"')
        + run(plot, "hide")
        + run(table, 'hide label=tbl-a caption="Rows"')
        + "$$a$$ {#eq-a}\n\n$$b$$\n\n$$\nc\n$$ {#eq-b}\n"
        + run("K = 5", "like=p label=fig-b"),
        {"other.md": run(plot, "label=fig-far")},
    )
    assert page.shows(
        "See Figure 2, Table 1, Equation 2, Figure 1 in other.",
        "Figure 1. With K = 2, x",
        "Table 1. Rows a 1 a (1) b c (2)",
        "Figure 2. With K = 5, x",
    )
    assert page.values("figure", "id") == ["fig-a", "tbl-a", "fig-b"]


def test_a_label_needs_something_to_label_and_is_used_once(project):
    assert_problems(
        project.fail(run("print(1)", "label=fig-a") + "$$x$$ {#fig-a}\n" + run("", "caption=x")),
        ("index.md:1", "already used on line 4"),
        ("index.md:1", "shows no figure or table"),
        ("index.md:5", "has `caption=`"),
    )


def test_an_open_figure_carries_on_and_is_shown_when_it_changes(project):
    blocks = [
        run(PYPLOT + "plt.plot([1, 2])\nplt.title('one')", "quiet"),
        run("x = 1", "continue"),
        run("plt.show()\nfigure, axes = plt.subplots()\naxes.set_title('two')", "continue"),
        run("axes.get_xlim()", "continue"),
        run("plt.xlabel('more')", "continue"),
        run("plt.show()", "continue"),
    ]
    assert project.build("".join(blocks)).values("img", "alt") == ["Chart: one.", "Chart: two.", "Chart: two. more."]


def test_a_notebook_starts_a_new_figure_in_each_block_and_shows_no_addresses(project):
    cells = [PYPLOT + "plt.title('one')\nplt.boxplot([1, 2])", "plt.subplots(1, 2)[1]"]
    page = project.build("---\nnotebook: true\ncode: hide\n---\n" + "".join(map(run, cells)))
    assert (page.text, len(page.values("img", "alt"))) == ("index", 2)


def test_a_data_frame_keeps_its_index_and_every_column(project):
    code = """
        import pandas as pd
        from lessonbake import display
        marks = pd.DataFrame({"year": [2020, 2021], "mark": [1 / 3, 2.0]})
        display(marks, format=".1f")
        display(pd.concat([marks.set_index("year")] * 2, axis=1), format=".1f")
        display(marks.groupby("year").agg(["min"]), format=".1f")
        display(marks["mark"], format=".2f")
    """
    assert project.build(run(code, "hide")).text == (
        "index year mark 2020 0.3 2021 2.0 year mark mark 2020 0.3 0.3 2021 2.0 2.0"
        " year mark min 2020 0.3 2021 2.0 mark 0 0.33 1 2.00"
    )
