"""What reaches site/, and what happens to what is there."""

import json
import os
import shutil
import sys

import pytest
from driver import Project, assert_problems, run


def test_private_things_stay_private(project):
    hidden = """
        import threading, traceback, warnings, helper
        KEY = 1  # SECRET
        def warn(): warnings.warn("careful")  # SECRET
        def fail(): return helper.fail()  # SECRET
        mark = int(open("marks.csv").read().split(",")[1])
        "\\d" is 1  # SECRET
    """
    shown = """
        print(mark * 101)
        warn()
        helper.warn()
        thread = threading.Thread(target=fail)
        thread.start()
        thread.join()
        fail()
    """
    helper = "import warnings\ndef fail(): 1 / 0  # SECRET\ndef warn(): warnings.warn('helper')  # SECRET\n"
    files = {
        "marks.csv": "SECRET,71",
        ".env": "SECRET",
        "later.md": "---\ndraft: yes\n---\nSECRET",
        "helper.py": helper,
    }
    page = project.build(
        run(hidden, "id=p hide")
        + run(shown, "continue raises=ZeroDivisionError")
        + run("KEY = 'SECRET'", "like=p show")
        + run("SECRET = (", "hide raises=SyntaxError")
        + "Text <!-- SECRET --> more.\n\n<div><!-- SECRET\n{{ x }} --></div>\n\n<!--\n\nSECRET\n\n-->\n",
        files | {".drafts/a.md": "SECRET", ".#index.md": "SECRET", "index.md~": "SECRET"},
    )
    assert page.shows("7171", "UserWarning: careful", "UserWarning: helper", 'File "helper.py", line 2, in fail')
    assert not project.publishes("SECRET")


def test_a_comment_that_markdown_would_publish_is_an_error(project):
    assert_problems(
        project.fail("Text <!-- one\n\ntwo -->\n\n<div>\n<!-- one\n\ntwo -->\n</div>"),
        ("index.md:1", "would be published"),
        ("index.md:6", "would be published"),
    )


def test_no_path_of_this_machine_is_published(project, tmp_path):
    project.environment["HOME"] = str(tmp_path / "home")
    code = """
        import json, os, pathlib, sys, tempfile, numpy
        from lessonbake import display
        here = pathlib.Path("data.csv").resolve()
        print(here, os.getcwd(), __file__, here.parents[1] / "b", pathlib.Path("../../raw.txt").resolve())
        print(pathlib.Path.home() / "b", json.__file__, numpy.__file__, tempfile.gettempdir())
        display([{"path": here}])
        folder = str(here.parent / "sub")
    """
    project.build("Home", {"a/p.md": run(code, "hide id=p") + "{{ here }} {{ p.folder }}", "../raw.txt": ""})
    assert project.page("a/p").text == (
        "p data.csv . program.py content/b raw.txt ~/b json/__init__.py numpy/__init__.py /tmp"
        " path data.csv data.csv sub"
    )
    assert not any(project.publishes(str(path)) for path in (tmp_path, sys.prefix, sys.base_prefix))


def test_linked_and_listed_files_are_published(project):
    files = dict.fromkeys(["a.csv", "b.csv", "c.py", "d.txt", "set/e.bin", "set/.f", "pic.png", "set/page.md"], "x")
    project.build("---\nfiles: ['*.csv', c.py, set]\n---\n![](pic.png)", files)
    published = {path for path in project.published() if not path.startswith(("_theme", "_search", "404.html", "."))}
    assert published == {"a.csv", "b.csv", "c.py", "set/e.bin", "pic.png", "index.html", "set/page/index.html"}


def test_what_may_not_be_published_cannot_be_linked_or_listed(project):
    project.write({"../outside.txt": "x", "../folder/in.txt": "x", ".env": "x", "a.md": "x", "a/index.html": "x"})
    for name, target in {"out.txt": "../outside.txt", "env.txt": ".env", "a.txt": "a.md", "dir": "../folder"}.items():
        (project.root / "content" / name).symlink_to(target)
    (project.root / "content/page.md").symlink_to("../outside.txt")
    links = {
        "../outside.txt": "outside content/",
        "out.txt": "outside content/",
        "dir/in.txt": "outside content/",
        ".env": "dotfile",
        "env.txt": "dotfile",
        "a.txt": "page's source",
        "a/index.html": "already has a page",
    }
    assert_problems(
        project.fail("---\nfiles: [a.md, gone.py, out.txt]\n---\n" + "".join(f"[x]({link})\n" for link in links)),
        ("index.md:2", "is a page"),
        ("index.md:2", "no file `gone.py`"),
        ("index.md:2", "outside content/"),
        *((f"index.md:{4 + line}", words) for line, words in enumerate(links.values())),
        ("page.md:1", "outside content/"),
    )


def test_a_failed_build_leaves_the_site_as_it_was(project):
    project.fail(run("1 / 0"))
    assert not project.site.exists()
    project.build(run("print(1)"))
    before = project.published()
    project.fail(run("print(2)"), {"new.md": "[broken](gone.md)"})
    assert project.published() == before


def test_the_build_removes_only_its_own_files_and_rewrites_only_what_changed(project):
    project.build("# Home", {"old/page.md": "Old", "kept.md": "Kept"})
    project.write({"../site/CNAME": "lessons.example"})
    os.utime(project.site / "kept/index.html", (0, 0))
    (project.root / "content/old/page.md").unlink()
    project.build()
    assert sorted(os.listdir(project.site)) == [
        ".lessonbake-files.json",
        ".nojekyll",
        "404.html",
        "CNAME",
        "_search",
        "_theme",
        "index.html",
        "kept",
    ]
    assert (project.site / "kept/index.html").stat().st_mtime == 0


def test_the_list_of_files_cannot_remove_anything_outside_the_site(project):
    project.build("Home")
    project.write({"../site/.lessonbake-files.json": json.dumps({"version": 1, "files": ["../content/index.md"]})})
    project.build()
    project.write({"../site/.lessonbake-files.json": "<<<<<<< HEAD"})
    assert project.build().shows("Home")


def test_somebody_elses_file_in_the_way_is_reported_and_kept(project):
    project.write({"../site/a": "mine"})
    assert_problems(project.fail("Home", {"a.md": "A"}), ("site/a:1", "in the way"))
    assert project.published() == {"a": b"mine"}


def test_two_builds_in_different_folders_are_identical(project, tmp_path):
    code = """
        import os, matplotlib.pyplot as plt, numpy as np
        from bugbot import *
        connect(); turn(45); plot("heading", heading())
        plt.scatter(*np.random.default_rng().random((2, 9))); plt.imshow(np.random.rand(3, 3)); plt.title("$x^2$")
        print(os.getcwd(), set("abcdef"))
    """
    other = Project(tmp_path / "elsewhere" / "deeper")
    other.environment |= {"LESSONBAKE_RUNNER": "spawn", "TZ": "Asia/Tokyo"}
    for each in (project, other):
        each.build(run(code))
    assert project.published() == other.published()
    assert any(path.startswith("_figures/") for path in project.published())


def test_a_projects_templates_replace_the_themes(project):
    templates = {"../templates/page.html": "<main>{{ page.title }}!{{ body }}</main>", "../templates/theme.css": "b {}"}
    project.build("Home", {"a.md": "# A\nText", **templates})
    assert project.page("a").text == "A! Text"
    assert project.published()["_theme/theme.css"] == b"b {}"
    for mistake in ("{{ page.titel }}", "{% if %}"):
        assert_problems(
            project.fail(files={"../templates/page.html": f"\n{mistake}"}), ("templates/page.html:2", "template")
        )


DRAFT = "---\ndraft: true\n---\n"
LIST = "../site/.lessonbake-files.json"


def forget(project, damage=lambda text: None):
    """As on another computer, with no cache, and the list of files damaged or gone."""
    shutil.rmtree(project.root / ".lessonbake")
    if (damaged := damage(project.source(LIST))) is None:
        (project.site / ".lessonbake-files.json").unlink()
    else:
        project.write({LIST: damaged})


@pytest.mark.parametrize(
    "damage",
    [lambda text: None, lambda text: f"<<<<<<< HEAD\n{text}", lambda text: text[:200], lambda text: '{"files": []}'],
    ids=["lost", "conflict", "cut short", "emptied"],
)
def test_a_draft_leaves_and_the_authors_files_stay_without_the_list(project, tmp_path, damage):
    shown = (
        "from lessonbake import display\nclass A:\n    _repr_html_ = lambda self: '<img src=../own.png>'\ndisplay(A())"
    )
    exam = "---\ntags: SECRET\nfiles: key.csv\n---\n# SECRET\n![](map.svg)\n" + run(
        shown.replace("../own.png", '"../own.png"')
    )
    files = {
        "exam.md": exam,
        "old.md": "SECRET",
        "key.csv": "SECRET",
        "map.svg": "SECRET",
        "data.csv": "1",
        "CNAME": "a",
    }
    project.build("[Data](data.csv)", files | {"site.yaml": "url: https://example.org/"})
    own = {
        "CNAME": b"a",
        "own.png": b"x",
        "styled/index.html": b'<link rel="stylesheet" href="../_theme/theme.css?v=0123abcd">',
        "own/index.html": project.published()["index.html"].replace(b"Data", b"Mine"),
    }
    project.write({f"../site/{path}": data for path, data in own.items()})
    forget(project, damage)
    for gone in ("old.md", "map.svg"):
        (project.root / "content" / gone).unlink()
    project.build(
        files={"exam.md": DRAFT + "SECRET", "data.csv": "2", "site.yaml": "url: https://example.org/\ntitle: New"}
    )
    assert project.published() == project.clean_build(tmp_path / "clean")[0].published() | own


def test_a_draft_leaves_a_site_with_its_own_templates_without_the_list(project):
    project.build("Home", {"exam.md": "SECRET", "../templates/base.html": "{{ body }}"})
    forget(project)
    project.build("Changed", {"exam.md": DRAFT})
    assert not project.publishes("SECRET")


@pytest.mark.parametrize("name", ["404.html", "sitemap.xml"])
def test_the_authors_own_404_page_or_sitemap_wins(project, name):
    project.write({f"../site/{name}": "mine", "site.yaml": "url: https://example.org/"}).build("Home")
    assert project.published()[name] == b"mine"
    (project.site / name).unlink()
    project.build()
    edited = project.published()[name].replace(b"</p>", b" Sorry.</p>").replace(b"</loc>", b"</loc><priority/>")
    project.write({f"../site/{name}": edited}).build("# Renamed")
    forget(project)
    project.build(files={"site.yaml": "title: No address"})
    assert project.published()[name] == edited
    assert_problems(project.fail(f"[x]({name})", {name: "other"}), (f"site/{name}:1", "in the way"))


def test_the_authors_file_is_never_overwritten(project):
    project.build("Home")
    for path, files in {"a/index.html": {"a.md": "A"}, "b.csv": {"index.md": "[b](b.csv)", "b.csv": "1"}}.items():
        before = project.write({f"../site/{path}": "mine"}).published()
        assert_problems(project.fail(files=files), (f"site/{path}:1", "in the way", "Move it out of site/"))
        assert project.published() == before
        (project.site / path).unlink()


def test_a_site_with_the_first_kind_of_list_is_brought_up_to_date(project):
    project.build("Home", {"old.md": "Old", "site.yaml": "title: Old\nurl: https://example.org/"})
    forget(project, lambda text: json.dumps({"version": 1, "files": json.loads(text)["files"]}))
    project.build(files={"old.md": DRAFT, "site.yaml": "title: New"})
    assert not any(b"Old" in data for path, data in project.published().items() if not path.startswith("_theme"))
    assert "sitemap.xml" not in project.published()


def test_a_linked_file_with_a_merge_conflict_and_a_title_with_quote_marks_are_refused(project):
    files = {"a.csv": "n\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n", "map.svg": "<svg/>"}
    problems = project.fail('[a](a.csv) ![x](map.svg "A "big" map")', files)
    assert_problems(problems, ("a.csv:2", "conflict"), ("index.md:1", '"A \\"big\\" map"'))
