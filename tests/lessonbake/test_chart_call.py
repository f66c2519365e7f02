"""`lessonbake.chart`, in a lesson and outside one."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from driver import Html, assert_problems, run

from lessonbake import chart

GROWTH = run("""
    from lessonbake import chart
    rate, unit = open("k.txt").read().split()
    chart(lines={"ill": [(day, float(rate) ** day) for day in range(4)]}, points={"seen": [(1, 2)]}, x="day", y=unit)
""")


def data_of(project):
    return [
        (project.site / address).read_text(encoding="utf-8-sig").splitlines()
        for address in project.page().values("a", "href")
        if address.endswith(".csv")
    ]


def test_it_draws_what_people_pass_and_offers_it_exactly(project):
    code = """
        import numpy as np
        from collections import Counter
        from lessonbake import chart
        grown = [(0, 0.1 + 0.2), (1, None), (2, 5)]
        chart(lines={"<b>": grown, 7: np.array([[1, 2], [3, 4]])}, x="=day", y="people",
              caption="Growth", alt="It grows",
              points={"zip": zip(np.arange(1), np.ones((1, 1))), "count": Counter([5, 4, 5]), "none": []})
        grown.clear()
    """
    page = project.build(run(code))
    assert page.shows("zip count none <b> 7 people", "=day", "Figure 1. Growth")
    assert "It grows" in page.values("svg", "aria-label")
    assert page.values("svg", "data-from") == []  # so a robot's replay puts no cursor on it
    rows = "series,'=day,people zip,0,1 count,4,1 count,5,2 <b>,0,0.30000000000000004 <b>,1,nan <b>,2,5 7,1,2 7,3,4"
    assert data_of(project) == [rows.split()]


def test_its_values_and_worked_out_words_are_locked_and_typed_words_are_not(project):
    project.accept(GROWTH, {"k.txt": "2 people"})
    assert project.problems("check", GROWTH.replace('"day"', '"days"').replace('"ill"', '"sick"'), status=0) == []
    for changed in ("2.001 people", "2 mice"):
        assert_problems(project.problems("check", GROWTH, {"k.txt": changed}), ("index.md:1", "chart has changed"))


def test_the_y_axis_covers_a_given_range_and_still_every_value(project):
    code = "from lessonbake import chart\nchart({'a': [(0, 1), (1, 48)]}, y_range=(-40, 10))"
    assert project.build(run(code)).shows("-40 -20 0 20 40 60")
    assert "two finite numbers" in project.fail(run(code.replace("(-40, 10)", "5")))[0]


def test_a_slip_is_an_error_at_its_line(project):
    problems = project.fail(run("from lessonbake import chart\n\nchart(points={'a': [1, 2]})"))
    assert_problems(problems, ("index.md:4", "(x, y) pairs for 'a'", "zip(xs, ys)"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "nothing to draw. Give it lines="),
        ({"lines": {"a": zip([], [], strict=True)}}, "`zip` is empty once"),
        ({"lines": {"a": [(0, np.nan)]}}, "every pair has NaN"),
        ({"lines": [(0, 1)]}, "a name for each of its lines"),
        ({"points": np.eye(2)}, "a name for each of its points"),
        ({"lines": {0: 1, 1: 4}}, "pairs for '0', but got 1"),
        ({"lines": {"a": np.arange(3.0)}}, "one item is 0.0. Pass `zip"),
        ({"lines": {"a": ([1, 2, 3], [4, 5, 6])}}, "more than two values"),
        ({"lines": {"a": [("Mon", 1)]}}, "'Mon' is a str"),
        ({"lines": {"a": [(np.datetime64(1, "ns"), 1)]}}, "is a datetime64"),
        ({"lines": {"a": [(np.timedelta64(1, "ns"), 1)]}}, "is a timedelta64"),
        ({"lines": {"a": [(1, np.complex128(1j))]}}, "is a complex"),
        ({"lines": {n: [(0, n)] for n in range(9)}}, "up to 8"),
        ({"lines": {"a": [(0, 1)]}, "x": [1, 2]}, "x must be text"),
    ],
)
def test_what_it_cannot_draw_is_explained(arguments, words):
    with pytest.raises((TypeError, ValueError)) as raised:
        chart(**arguments)
    assert words in str(raised.value)


def test_outside_a_lesson_it_is_displayed_in_jupyter_or_else_described(monkeypatch, capsys):
    chart({"ill": [(0, 1), (9, 40)]}, x="day", y="people")
    words = "Chart of people against day. ill: from 1 at day 0 to 40 at day 9, lowest 1, highest 40."
    assert capsys.readouterr().out == words + "\n"

    shown = {}
    display = SimpleNamespace(display=lambda forms, raw: shown.update(forms))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=object, display=display))
    chart({"ill": [(0, 1), (9, 40)]}, x="day", y="people")
    assert Html(shown["text/html"]).values("svg", "aria-label") == [shown["text/plain"]] == [words]
