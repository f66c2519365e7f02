"""`lessonbake diff`: what its page shows. test_diff_revisions.py has what it is compared with."""

import base64
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from driver import run, task
from history import Review, commit

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40" fill="{}"/></svg>'


def displayed(html):
    return run(f"from lessonbake import display\nclass It:\n    _repr_html_ = lambda _: {html!r}\ndisplay(It())")


def test_words_and_numbers_are_marked_in_their_sentences_under_their_headings(project):
    lesson = (
        "# Walls\n\n## Calm\n\nNothing moves here.\n\n## Driving\n\n### Far\n\n"
        + run("from rules import GAP\nprint('start', *range(9), sep='\\n')\nprint('gap', GAP, '<b>')", "id=a")
        + "\nFirst of all. Then comes this. It stops {{ GAP }} cm *away*. That is close. Last of all.\n\n"
        + "So $d = {{ GAP }} + 7$.\n\n## End\n\n- A quick robot\n- [Read on](https://example.org/one)\n"
    )
    commit(project, {"index.md": lesson, "rules.py": "GAP = 25.1"})
    edited = lesson.replace("quick", "slow").replace("/one", "/two").replace("moves here", "moves\nhere")
    review = Review(project, {"index.md": edited, "rules.py": "GAP = -29.7"})
    assert review.marked("del") == ["25.1", "25.1", "quick", "https://example.org/one"]
    assert review.marked("ins") == ["-29.7", "-29.7", "slow", "https://example.org/two"]
    assert '<mn class="diff-del">25.1</mn>' in review.markup
    assert review.shows("Walls", "Driving", "Far", "⋮ 7 8 gap 25.1 <b>", "gap -29.7 <b>")
    assert review.shows("… Then comes this. It stops 25.1 cm away. That is close. …", "End", "A slow robot")
    assert not re.search("Calm|Nothing|First of|Last of|start", review.text)
    assert review.out == f"Wrote .lessonbake/diff.html\n1 page changed since HEAD ({review.head}).\n"


def test_cells_are_marked_though_rows_and_columns_were_added(project):
    def lesson(rows):
        return run(f"from lessonbake import display\ndisplay({rows})", 'caption="Marks"')

    rows = [{"name": f"n{number}", "mark": number * 10} for number in range(12)]
    commit(project, {"index.md": lesson(rows) + "\n| a | b |\n|-|-|\n| 1 | 2 |\n"})
    rows[9]["mark"] = 95
    rows.insert(8, {"name": "late", "mark": 1})
    review = Review(project, {"index.md": lesson(rows) + "\n| a | new | b |\n|-|-|-|\n| 1 | 5 | 2 |\n"})
    assert (review.marked("del"), review.marked("ins")) == (["90"], ["late", "1", "95", "new", "5"])
    assert review.shows("name mark ⋮ n6 60", "Table 1. Marks")
    assert "n3" not in review.text


def test_only_the_figures_that_changed_are_shown_and_each_side_has_its_own(project):
    robot = run("from bugbot import *\nconnect()\nplot('STEADY', 1)\nwait(1)\nplot('STEADY', 2)", "replay=off")
    drive = "from bugbot import *\nconnect()\nforward({})\nwait(1)"
    commit(
        project, {"index.md": robot + "\n![A square](a.svg)\n\n" + run(drive.format(30)), "a.svg": SQUARE.format("red")}
    )
    added = robot.replace("STEADY", "ADDED")
    edited = added + robot + "\n![A square](a.svg)\n\n" + run(drive.format(60))
    review = Review(project, {"index.md": edited, "a.svg": SQUARE.format("blue")})
    assert "ADDED" in review.markup
    assert "STEADY" not in review.markup
    pictures = [base64.b64decode(source.partition(",")[2]).decode() for source in review.values("img", "src")]
    assert pictures == [SQUARE.format("red"), SQUARE.format("blue")]
    assert review.values("div", "class").count("replay") == 2
    ids = [attributes["id"] for _, attributes in review.elements if "id" in attributes]
    assert len(ids) == len(set(ids))


def test_new_removed_renamed_and_draft_pages(project):
    kept = "# Kept\n\nA long enough lesson about walls, with a [way home]({}index.md).\n\nIt has {} parts.\n"
    draft = "---\ndraft: true\n---\n"
    pages = {"old.md": kept.format("", "two"), "gone.md": "# Gone\n\nFarewell.", "back.md": "# SECRET\n\nRegretted."}
    commit(project, {"index.md": "Home", "soon.md": draft + "SECRET one", **pages})
    (project.root / "content/old.md").unlink()
    (project.root / "content/gone.md").unlink()
    files = {"unit/new.md": kept.format("../", "three"), "fresh.md": "# Fresh\n\nHello there."}
    review = Review(project, {**files, "soon.md": draft + "SECRET two", "back.md": draft + pages["back.md"]})
    assert review.shows("No longer published: content/back.md", "New page: content/fresh.md", "Hello there.")
    assert review.shows("No longer published: content/gone.md", "Farewell.")
    assert review.shows("Renamed from content/old.md to content/unit/new.md")
    assert (review.marked("del"), review.marked("ins")) == (["two"], ["three"])
    assert not re.search("SECRET|Regretted|soon", review.markup)


def test_a_moved_passage_is_told_once_and_what_is_meant_to_vary_is_not_a_change(project):
    timing = run("import time\nnow = time.time_ns()\nprint(now)", "volatile") + "\nIt is {{ now }}.\n\n"
    commit(project, {"index.md": timing + "Apples are red.\n\nSky is up.\n\nWater is wet.\n"})
    assert Review(project).shows("No sentence, table or figure has changed.")
    review = Review(project, {"index.md": timing + "Sky is up.\n\nWater is wet.\n\nApples are red.\n"})
    assert review.shows("1 difference", "Moved here Apples are red.")


def test_what_cannot_be_seen_is_put_in_words(project):
    lesson = run("x = 1") + '\nIt is [small]{check="x < 2"}.\n\n![A red square](a.svg)\n\n[The data](a.csv)\n'
    commit(project, {"index.md": lesson, "a.svg": SQUARE.format("red"), "a.csv": "1"})
    review = Review(
        project, {"index.md": lesson.replace("x = 1", "x = 3").replace("red", "pink"), "a.csv": "2"}, status=1
    )
    assert review.shows("It is small.", "It is small [this claim fails].", "Described as: A pink square")
    assert review.marked("del") == ["red", "/a.csv, version 6b86b2"]


def test_a_change_that_shows_only_at_another_setting_is_shown_there(project):
    def lesson(most, values):
        controls = f"\n::: controls\n- Width: `SECRET in {values}`\n:::\n\n"
        claim = '\n\nIt is [wide]{check="area < 35"} enough.'
        return run(f"SECRET = 1\narea = min(SECRET * 10, {most})", "hide") + controls + "It covers {{ area }}." + claim

    commit(project, {"index.md": lesson(30, [1, 2, 4])})
    review = Review(project, {"index.md": lesson(99, [1, 2, 4, 5])})
    assert review.shows("offers 1, 2, 4.", "offers 1, 2, 4, 5.", "With “Width” at 4", "covers 30.", "covers 40.")
    assert review.shows("With “Width”", "It is wide [this claim fails] enough.")
    assert "SECRET" not in review.markup


def test_code_is_never_in_the_page(project):
    exercise = task("reveal", starter="x = 0", solution="x = {}  # SECRET", mark="assert x > 0, 'More'  # SECRET")
    commit(project, {"index.md": run("SECRET = 1\nprint(SECRET)") + exercise.format(1), "b.md": "Fine."})
    slip = run("SECRET = 1", "hidden") + "\nSECRET"
    failing = run("SECRET = 1\nraise ValueError('SECRET')", "hide")
    edited = run("SECRET = 2\nprint(SECRET)", "hide") + exercise.format(2).replace("reveal", "")
    review = Review(project, {"index.md": edited, "b.md": slip, "c.md": failing}, status=1)
    assert review.marked("ins") == ["2"]
    assert review.shows("does not build: see content/b.md:1", "does not build: see content/c.md:3")
    assert "SECRET" not in review.markup


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (340, "dark")])
def test_in_a_browser_it_asks_for_nothing_and_each_side_keeps_its_looks(project, browser, tmp_path, width, scheme):
    def lesson(colour, number):
        html = (
            f"<style>.bar {{ background: {colour} url(near.png) }}</style><p class=bar><img alt=far src=far.png><div>"
        )
        html += (
            "<script>document.title = 'ran'</script><iframe src=frame.html></iframe><link rel=stylesheet href=a.css>"
        )
        table = f"| {' | '.join(['heading'] * 12)} |\n{'|-' * 12}|\n{f'| {number} ' * 12}|\n"
        return f"# A <i>\n\n{displayed(html)}\n{run(f'print({number}, *range(80))')}\n{table}\nSo $x = {number}$.\n"

    commit(project, {"index.md": lesson("red", 1)})
    Review(project, {"index.md": lesson("blue", 2)}, "--output", str(file := tmp_path / "alone.html"))
    with browser.new_context(viewport={"width": width, "height": 700}, color_scheme=scheme) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: request.url.startswith("data:") or asked.append(request.url))
        page.goto(file.as_uri())
        assert asked == [file.as_uri()]
        assert page.title().startswith("Changes since HEAD")
        colours = page.locator(".bar").evaluate_all("all => all.map(bar => getComputedStyle(bar).backgroundColor)")
        assert colours == ["rgb(255, 0, 0)", "rgb(0, 0, 255)"]
        before, after = (page.locator(f".diff-{side}").last.bounding_box() for side in ("before", "after"))
        assert (before["y"] == after["y"]) == (width > 1000)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.locator(".bar").evaluate_all("all => all.forEach(bar => bar.remove())")
        assert Axe().run(page).response["violations"] == []
