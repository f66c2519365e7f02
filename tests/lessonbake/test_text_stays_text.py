"""One piece of text that looks like markup, put everywhere that an author or a program can put text."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from driver import Html, Project, run, task
from markdown_it import MarkdownIt

NAME = "=1'\"><zq zq=1>&lt;"
ODD = f"{NAME}</script></title></svg>--><!--<script>]]>[zq](zq:)*"
PROGRAM = f"""
    import matplotlib.pyplot as plt
    from bugbot import *
    from lessonbake import display
    odd, half = {ODD!r}, "\\ud800"
    print(odd)
    display([{{odd: odd, half: half}}], caption=odd)
    plt.bar([odd], [1], label=odd)
    plt.legend(title=odd)
    display(plt.title(odd).figure, alt=odd)
    connect()
    forward(50, 10)
    plot({NAME!r}, 1)
    plot(half, 1)
    draw({NAME!r}, [(0, 0), (5, 5)])
"""
QUOTES = """
# {{ odd }}

{{ odd }} {{ half }} `{{ odd }}`{.quote} $\\text{ {{ odd }} }$ [{{ odd }}](index.md "{{ odd }}") ![{{ odd }}](a.png)
<b title="{{ odd }}" lang='{{ odd }}' class={{odd}}>{{ odd }}</b> [true]{check="'<zq>' != odd"} {{ '<zq>' }}

| {{ odd }} |
|---|

::: details {{ odd }}
:::

::: faq
## {{ odd }}
{{ odd }}
:::

"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("text") / "lessons")
    front = "---\ntitle: '{{ p.odd }}'\ndescription: '{{ p.odd }}'\nfiles: '*.txt'\nbrowser: cdn\n---\n"
    shown = run(PROGRAM, 'id=p caption="{{ odd }}" alt="{{ odd }}" fold="<zq>"')
    failing = run("raise ValueError(odd)", "continue raises=ValueError")
    lesson = task(
        'seeds=1 title="{{ odd }}"',
        starter=f"x = {ODD!r}",
        solution="x = 1",
        mark=f"assert program.x == 1, {ODD!r}",
    )
    files = {f"{NAME}/{NAME}.md": run("print(1)"), f"{NAME}.txt": "", "a.png": "", "index.md": "[](a.md)"}
    project.build(files={"a.md": front + shown + failing + QUOTES + lesson, **files})
    return project


pytestmark = pytest.mark.xdist_group("text")


def published(project, suffix):
    found = [data.decode("utf-8-sig") for path, data in project.published().items() if path.endswith(suffix)]
    assert found
    return found


def made_by_the_text(markup):
    elements = Html(markup).elements
    return [each for each in elements if each[0] == "zq" or "zq" in each[1] or each[1].get("href") == "zq:"]


def test_in_html_and_its_attributes(project):
    assert [each for markup in published(project, ".html") for each in made_by_the_text(markup)] == []
    page = project.page("a")
    assert page.values("b", "title") == page.values("b", "lang") == page.values("b", "class") == [ODD]
    assert page.values("img", "alt") == [ODD, ODD]
    assert page.shows(f"ValueError: {ODD}", f"{ODD} ? {ODD}", f"Task {ODD}")
    assert project.page(f"{NAME}/{NAME}").shows(NAME)


def test_in_svg(project):
    tags = {each.tag for svg in published(project, ".svg") for each in ElementTree.fromstring(svg).iter()}
    assert not [tag for tag in tags if tag.endswith(("zq", "script"))]


def test_in_json_ld_and_the_search_index(project):
    scripts = re.findall(r'<script type="application/ld\+json">(.*?)</script>', project.page("a").markup, re.S)
    assert not [script for script in scripts if "<" in script]
    assert ODD in [json.loads(script).get("headline") for script in scripts]
    assert ODD in [page["title"] for page in json.loads(published(project, "_search/0.json")[0])]


def test_in_notebooks(project):
    cells = [cell for notebook in published(project, ".ipynb") for cell in json.loads(notebook)["cells"]]
    prose = [MarkdownIt().render(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    assert [each for markup in prose for each in made_by_the_text(markup)] == []
    assert any(ODD in Html(f"<main>{markup}").text for markup in prose)


def test_in_csv(project):
    labels = {row[0] for text in published(project, ".csv") for row in csv.reader(io.StringIO(text))}
    assert labels == {"series", f"'{NAME}", "?"}  # only the robot's charts have a CSV
