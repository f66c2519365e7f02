"""Notebooks and programs that readers download run outside the site, and show what their pages do."""

import base64
import html
import json
import os
import re
import subprocess
import sys

import kernel
import pytest
from driver import run, task
from reader import reading
from sample import hosted

# As they were published, before any script has changed them.
BLOCKS = """html => [...new DOMParser().parseFromString(html, 'text/html').querySelectorAll('.block')]
  .filter(block => block.querySelector(':scope > .code')).map(block => [
    block.id.split('-')[0],
    [...block.querySelectorAll('.output:not(.traceback), th, td')].map(each => each.textContent).join(' '),
    block.innerHTML])"""


def python(folder, *arguments, lacking=()):
    folder.mkdir(exist_ok=True)
    for name in lacking:
        (folder / f"{name}.py").write_text("raise ImportError")
    environment = os.environ | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(folder)}
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)


def from_notebook(project, name, folder, **options):
    """Its words, and the HTML that it displayed."""
    done = python(folder, kernel.__file__, project.site / f"_notebooks/{name}.ipynb", **options)
    assert done.returncode == 0, done.stderr
    displayed = re.compile(f"{kernel.DISPLAYED}(.*)")

    def cells(found):
        return html.unescape(" ".join(re.findall("<t[hd](?: [^>]*)?>(.*?)</t", json.loads(found[1])["text/html"])))

    markup = "".join(json.loads(each)["text/html"] for each in displayed.findall(done.stdout))
    return displayed.sub(cells, done.stdout).split(), markup


def downloaded(page, program, folder):
    with page.expect_download() as download:
        page.locator(f".block[id^='{program}-'] button[name=Download]").first.dispatch_event("click")
    download.value.save_as(folder / "program.py")
    return folder / "program.py"


def drawings(markup, site=None):
    """The shapes in each chart and replay, and the bytes of each picture."""
    svgs = re.findall(r"<svg[^>]* role=\"img\".*?</svg>(?!<)|<svg[^>]* role=\"img\".*?</svg>", markup, re.S)
    shapes = [re.findall(r' (?:d|points)="([^"]*)"', svg) for svg in svgs]
    sources = re.findall(r'<img class="picture[^"]*" src="([^"]+)"', markup)
    pictures = [(site / each).read_bytes() if site else base64.b64decode(each.partition(",")[2]) for each in sources]
    return [*map(str, shapes), *(re.sub(rb"<!--.*?-->", b"", each, flags=re.S) for each in pictures)]


def is_within(wanted, found):
    """In order. A download may show more: what is `quiet` on the page, and what tasks' starters do."""
    rest = iter(found)
    return all(each in rest for each in wanted)


@pytest.mark.xdist_group("course")
def test_every_notebook_and_program_of_ours_gives_its_pages_words_and_drawings(
    course, course_address, browser, tmp_path
):
    notebooks = [path.relative_to(course.site / "_notebooks") for path in course.site.glob("_notebooks/**/*.ipynb")]
    names = {path.with_suffix("").as_posix() for path in notebooks} - {"bits", "eight"}
    counts = {"notebooks": len(names), "programs": 0, "drawings": 0}
    for name in sorted(names):
        address, folder = "" if name == "index" else f"{name}/", tmp_path / name.replace("/", "-")
        with reading(browser, course_address + address) as page:
            blocks = page.evaluate(BLOCKS, course.page(address).markup)
            files = {each: downloaded(page, each, folder / each) for each in dict.fromkeys(id for id, _, _ in blocks)}

        def published(program=None, blocks=blocks, address=address):
            own = [block for block in blocks if program in (None, block[0]) and block[0].startswith("_p")]
            markup = "".join(block[2] for block in own)
            return " ".join(block[1] for block in own).split(), drawings(markup, course.site / address)

        words, markup = from_notebook(course, name, folder)
        assert is_within(published()[0], words), name
        assert [each for each in published()[1] if each not in drawings(markup)] == [], name
        for program, file in files.items():
            done = python(file.parent, file.name)
            assert done.returncode == 0, (name, program, done.stderr)
            words, drawn = published(program)
            markup = "".join(each.read_text("utf-8") for each in file.parent.glob("*-charts.html"))
            assert is_within(words, done.stdout.split()), (name, program)
            assert [each for each in drawn if each not in drawings(markup)] == [], (name, program)
            counts["programs"] += 1
            counts["drawings"] += len(drawn)
    assert (counts["notebooks"] >= 10, counts["programs"] > 30, counts["drawings"] > 30) == (True,) * 3, counts


def test_programs_that_do_not_import_lessonbake_are_seeded_and_kept_apart_without_it(project, browser, tmp_path):
    first = """
        from __future__ import annotations
        import random, numpy as np, helper
        helper.seen.append(1)
        open("data.txt", "a").write("!")
        print(random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random())
        np.set_printoptions(precision=2)
        sum = 5
    """
    second = """
        import random, numpy as np, helper
        print(sum([1]), helper.seen, open("data.txt").read(), np.random.rand(1), random.Random().random())
    """
    page = "---\nfiles: [helper.py, data.txt]\n---\n" + run(first, "id=a") + run(second, "seed=4")
    page += run("print(sum, helper.seen, random.random())", "continue=a")
    project.build(page, {"helper.py": "seen = []", "data.txt": "data"})
    with hosted(project) as address, reading(browser, address) as page:
        printed = [block[1].split() for block in page.evaluate(BLOCKS, project.page().markup)]
        file = downloaded(page, "_p0", tmp_path / "program")
        page.route("**/_notebooks/*", lambda route: route.abort())
        bare = downloaded(page, "_p1", tmp_path / "offline").read_text()
    words, _ = from_notebook(project, "index", tmp_path / "notebook", lacking=["lessonbake"])
    assert words == [word for block in printed for word in block]
    assert python(tmp_path / "elsewhere", file, lacking=["lessonbake"]).stdout.split() == printed[0] + printed[2]
    assert file.read_text().startswith("# Install first: pip install numpy\n")
    assert bare.startswith("# The set-up for this program could not be downloaded.\n\nimport random")


def test_a_figure_stays_open_from_cell_to_cell_as_on_the_page(project, tmp_path):
    blocks = ["import matplotlib.pyplot as plt\nplt.title('a')", "x = 1", "plt.title(plt.gca().get_title() + 'b')"]
    project.build(run(blocks[0]) + run(blocks[1], "continue") + run(blocks[2], "continue"))
    assert from_notebook(project, "index", tmp_path / "notebook")[1] == "<figure>['a']<figure>['ab']"


def test_a_program_shows_last_values_and_goes_on_after_an_expected_error(project, browser, tmp_path):
    blocks = run("6 * 7") + run("[][0]", "raises=LookupError") + run("1;") + run("display([{'a': 1.5}])")
    project.build("---\nnotebook: true\n---\n" + blocks)
    with hosted(project) as address, reading(browser, address) as page:
        file = downloaded(page, "_p0", tmp_path / "program")
    done = python(file.parent, file.name)
    assert (done.returncode, done.stdout.split()) == (0, ["42", "a", "1.5"])
    assert f"line {file.read_text().splitlines().index('[][0]') + 1}," in done.stderr


def test_what_is_private_stays_so_and_readers_are_told_what_they_lack(project):
    page = "---\nfiles: [large.txt]\n---\n" + run("import sympy\nSECRET = 1", "hide") + run("x = 1", "continue")
    page += run("import mine, sklearn, lessonbake\nopen('large.txt')\ninput()", "input=Ada")
    page += task(starter="y = 0", solution="import polars\ny = 'SECRET'", mark="assert program.y, 'No.'")
    project.build(page, {"mine.py": "SECRET = 2", "large.txt": "x" * 1_000_001})
    for name in ("index.ipynb", "index.json"):
        text = (project.site / "_notebooks" / name).read_text("utf-8")
        assert re.findall(r"pip install [\w -]+", text) == ["pip install scikit-learn"]
        assert text.count("Part of this program is not published") == 2
        assert re.search("cannot find by name: `?lessonbake.*beside this one: `?'large.txt'.*for the page: Ada", text)
        assert not re.search("SECRET|sympy|polars|xxxx", text)
