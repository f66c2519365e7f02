"""What `display` shows of other libraries' objects, and how the theme treats it in Chromium."""

import re

import sample
from driver import REPOSITORY, assert_problems, run
from reader import reading

START = "import pandas as pd\nfrom lessonbake import display\n"
FRAME = START + "frame = pd.DataFrame({'a': [1.2345, None], 'n': [1000, 2], 's': ['x', 'y']})\n"
RAW = "from lessonbake import display\nclass Raw(str):\n    _repr_html_ = str.__str__\n"
MEANT_FOR_DISPLAYS = re.compile("markdown-alert|task-list|footnote|dataframe|series-")
STYLES = """box => [...box.querySelectorAll('*')].flatMap(node => ['', '::before', '::after'].map(part => {
    const style = getComputedStyle(node, part);
    return node.tagName + part + [...style].map(name => `${name}:${style.getPropertyValue(name)}`).join(';');
}))"""


def test_no_class_of_the_themes_reaches_displayed_html(project, browser):
    sheets = sorted((REPOSITORY / "templates").rglob("*.css"))
    selectors = "".join(re.findall(r"[^{};/]*\{", "".join(sheet.read_text() for sheet in sheets)))
    names = {name for name in re.findall(r"\.([a-z][\w-]*)", selectors) if not MEANT_FOR_DISPLAYS.match(name)}
    inner = "<p @><a href=#x @>a</a><b @>b</b></p><pre @><i @>c</i></pre><table @><tr><td @>d<td @>e</table>"
    markup = f"<div @><div @>{inner}</div><ul @><li @>f</ul><button @>g</button></div>"
    code = (
        f"{RAW}for names in ('', {' '.join(names)!r}):\n    display(Raw({markup!r}.replace('@', f'class={{names!r}}')))"
    )
    project.build(run(code, "hide"), {"../templates/programs.js": "", "../templates/theme.js": ""})
    assert {"data", "table", "title", "status"} <= names
    with sample.hosted(project) as address, reading(browser, address) as page:
        for sheet in ("search.css", "run/run.css"):
            page.add_style_tag(url=f"{address}_theme/{sheet}")
        for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "light")):
            page.emulate_media(media=media, color_scheme=scheme)
            plain, named = (box.evaluate(STYLES) for box in page.locator(".block[id] > .rich").all())
            assert plain == named


def test_a_styler_pictures_and_a_box_as_a_reader_sees_them(project, browser):
    sizes = ['height="50"', 'width="100" height="50"', 'width="60"', 'width="100%" height="20"', "width=656 height=164"]
    square = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200"/>'
    page = run(FRAME + "display(frame.style.highlight_max('a'))") + "\n$\\boxed{x}$\n\n"
    built = project.build(page + "".join(f'<img src="a.svg" {size}>' for size in sizes), {"a.svg": square})
    assert "menclose" not in built.markup  # which Firefox would draw as well
    options = {"color_scheme": "dark", "viewport": {"width": 360, "height": 800}}
    with sample.hosted(project) as address, reading(browser, address, **options) as page:

        def each(selector, what):
            return page.locator(selector).evaluate_all(f"nodes => nodes.map(node => {what})")

        assert each("td.row0", "node.offsetLeft") == each(".col_heading", "node.offsetLeft")
        assert each("td.row0.col0", "getComputedStyle(node).color") == ["rgb(34, 33, 31)"]
        assert each("img", "[node.width, node.height]") == [[50, 50], [100, 50], [60, 60], [328, 20], [328, 82]]
        assert each("math *", "getComputedStyle(node).borderTopWidth") == ["1px", "0px"]


def test_ids_repeat_from_build_to_build_and_differ_from_object_to_object(project, tmp_path):
    model = "from sklearn.linear_model import Ridge\ndisplay(Ridge({}))"
    page = "".join(
        run(f"{FRAME}display(frame.style.highlight_{end}('n'))\n{model.format(end == 'max')}") for end in ("min", "max")
    )
    ids = [attributes["id"] for _, attributes in project.build(page).elements if "id" in attributes]
    assert len(ids) == len(set(ids))
    assert project.published() == project.clean_build(tmp_path / "clean")[0].published()


def test_a_format_reaches_a_styler_and_polars(project):
    code = """
import polars as pl
styler = frame.style.format(na_rep="none").highlight_max("n")
display(styler, format=".2f")
display(styler, format={"n": ",", "": "words"})
display(styler)
display(pl.DataFrame({"a": [2.3456, None], "n": [7, 8]}), format=".1f")
display(pl.DataFrame({"a": pl.Series([0.1], dtype=pl.Float32), "n": [7]}), format={"n": "words"})
display(pl.Series("p", [0.25]), format=".0%")
"""
    page = project.build(run(FRAME + code, "hide"))
    assert page.shows("0 1.23 1000 x 1 none 2 y", "zero 1.234500 1,000 x one none", "0 1.234500 1000 x")
    assert page.shows("a n 2.3 7 8 a n 0.1 seven p 25%")
    assert page.markup.count("background-color: yellow") == 3


def test_a_format_that_cannot_apply_is_an_error(project):
    refused = {
        "Raw('<b>1.234</b>'), format='.1f'": "cannot put this format on a Raw",
        "1.234, format={'a': '.1f'}": "cannot put this format on a float",
        "None, format='.1f'": "does not fit",
        "[{'a': 1.5}], format=round": "must be text",
        "frame.style, format={'b': '.1f'}": "has a format for 'b'",
    }
    page = run(FRAME + RAW) + "".join(run(f"display({call})", "continue raises=Exception") for call in refused)
    assert project.build(page).shows(*refused.values())
    assert_problems(project.fail(run(RAW + "display(Raw('a'), format='.1f')")), ("index.md:5", "Remove it"))


def test_a_format_holds_outside_a_lesson(capsys):
    from lessonbake import display

    display([{"a": 1.2345, "n": 2}], format=".1f")
    assert capsys.readouterr().out == "a\tn\n1.2\t2\n"
