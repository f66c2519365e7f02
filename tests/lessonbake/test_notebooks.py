"""Pages downloaded as Jupyter notebooks."""

import json
import re
import subprocess
import sys

import nbformat
from driver import run
from markdown_it import MarkdownIt

PROSE = r"""
## A *heading* with `code`

1\. Not a list, \*not\* emphasis, snake_case, \<b>, &amp;amp; and \$5.\
\- Nor this, but ~~gone~~ **[there](https://a.example/a_(b))** ``a ` b``.

- One
  - Two

    Loose
  - > Quoted
    >
    > 7. Seven
    > 8. Eight
- Three

| a | b |
|:-:|--:|
| `x\|y` | \| |

````text
```
~~~
````

***
"""


def notebook(project, name):
    read = nbformat.read(project.site / f"_notebooks/{name}.ipynb", as_version=nbformat.NO_CONVERT)
    nbformat.validate(read)
    return read


def sources(project, name="index"):
    return [cell.source for cell in notebook(project, name).cells]


def test_a_page_with_programs_links_to_a_notebook_of_what_it_shows(project):
    page = (
        "# Fit {{ p.n }}\n<!-- SECRET -->\n"
        + run("n = -3", "id=p")
        + "So {{ '*a*' }} <!-- SECRET --> [holds]{check='n < 0 or \"SECRET\"'}: ${{ n }}^2 = {{ 0.09:.0% }}$.\n"
        + run("key = 'SECRET'", "continue hide")
        + run("n = 4", "like=p")
        + run("1 / 0", "raises=ZeroDivisionError fold")
    )
    project.build(run("print('SECRET'[0])", "hide"), {"a/fit.md": page, "prose.md": "```python\n1\n```"})
    assert [cell.source for cell in notebook(project, "a/fit").cells if "jupyter" not in cell.metadata] == [
        "# Fit -3",
        "n = -3",
        "So \\*a\\*  holds: ${(-3)}^2 = {9\\%}$.\n\n*Some code is left out here.*",
        "n = 4",
        "*Some code is left out here.*",
        "1 / 0",
    ]
    assert notebook(project, "a/fit").cells[-1].metadata.tags == ["raises-exception"]
    assert "../../_notebooks/a/fit.ipynb" in project.page("a/fit").values("a", "href")
    assert [path for path in project.published() if path.endswith(".ipynb")] == ["_notebooks/a/fit.ipynb"]
    assert not project.publishes("SECRET")


def test_prose_means_the_same_in_the_notebook(project):
    project.build(run("pass") + PROSE)
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    assert markdown.render(sources(project)[-1]) == markdown.render(PROSE)


def test_text_after_a_program_in_a_list_does_not_become_code(project):
    project.build("- a\n  - b\n\n" + re.sub("(?m)^", "    ", run("pass") + "\nAfter"))
    assert sources(project)[-2:] == ["pass", "After"]


def test_links_in_the_site_need_its_url(project):
    files = {"a.md": run("pass") + "[](b.md) ![A cat](cat.png) [web](https://b.example)", "b.md": "# B", "cat.png": ""}
    project.build(files=files)
    assert sources(project, "a")[-1] == "B A cat [web](<https://b.example>)"
    project.build(files={"site.yaml": "url: https://a.example/s"})
    assert sources(project, "a")[-1].startswith("[B](<https://a.example/s/b/>) ![A cat](<https://a.example/s/cat.png>)")


def test_its_cells_run_in_an_empty_folder_with_the_pages_files_world_and_seed(project, tmp_path):
    code = "from bugbot import *\nfrom helper import unit\nconnect()\nprint(distance(), unit, open('../é.csv').read())"
    files = {"a/helper.py": "unit = 'cm'", "é.csv": "1,2", "a/private.txt": "private-data"}
    page = (
        "---\nfiles: [helper.py, ../é.csv]\n---\n" + run(code, "world=wall seed=3") + run("open('private.txt')", "hide")
    )
    project.build("Home", files | {"a/lesson.md": page})
    cells = json.loads((project.site / "_notebooks/a/lesson.ipynb").read_bytes())["cells"]
    script = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    (empty := tmp_path / "empty").mkdir()
    printed = subprocess.run([sys.executable, "-c", script], cwd=empty, capture_output=True, text=True).stdout
    assert printed.endswith(" cm 1,2\n")
    assert project.page("a/lesson").shows(printed.strip())
    assert [path.name for path in empty.iterdir()] == ["lesson-files"]
    assert not project.publishes("private-data")
