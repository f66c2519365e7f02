"""Front matter, site.yaml, and files as people save them."""

import pytest
from driver import assert_problems, run

PAGE = "---\ntitle: Café\n---\n" + run("print('é' * 2)") + "Is {{ 6 * 7 }}.\n"


def test_values_mean_what_was_typed(project):
    page = project.build("---\nTitle: No\ndescription: 8.10\ndate: 2027-01-02\ntags: one\ntimeout: 1e1\nseed:\n---\n")
    assert page.text == "No 8.10 2027-01-02 one"


@pytest.mark.parametrize(
    "saved",
    [PAGE.replace("\n", "\r\n"), PAGE.replace("\n", "\r"), "\ufeff" + PAGE, "\n" + PAGE, PAGE.replace("---", "--- ")],
)
def test_a_file_as_people_save_it_gives_the_same_page(project, saved):
    clean = project.build(PAGE).markup
    project.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert project.build(saved).markup == clean


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 2)])
def test_another_encoding_is_named_as_the_cause(project, encoding, line):
    assert_problems(project.fail(PAGE.encode(encoding)), (f"index.md:{line}", "UTF-8"))


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ("title: Fitting: a start", 2, "title: 'Fitting: a start'"),
        ("seed: 1\ntitle: {{ p.x }} wide", 3, "title: '{{ p.x }} wide'"),
        ("title: {{ x }}", 2, "put it in quotes"),
        ("title: 'open\nseed: 1", 2, "not valid YAML"),
        ("seed: 1\nseed: 2", 3, "set twice, here and on line 2"),
        ("drat: true", 2, "Did you mean `draft`?"),
        ("draft:true", 2, "with the space"),
        ("draft: maybe", 2, "neither true nor false"),
        ("code: hidden", 2, "Did you mean `hide`?"),
        ("files:\n\t- a", 3, "not tabs"),
        ("tags: " + "[" * 2000, 2, "nest too deeply"),
    ],
)
def test_mistakes_in_front_matter(project, settings, line, words):
    assert_problems(project.fail(f"---\n{settings}\n---\nText"), (f"index.md:{line}", words))


def test_front_matter_must_be_closed_but_a_rule_is_only_a_rule(project):
    assert_problems(project.fail("---\ndraft: true\n\nText"), ("index.md:1", "never closed"))
    assert project.build("---\nJust words\n\n---\n").markup.count("<hr>") == 2


def test_mistakes_in_site_yaml(project):
    settings = "url: example.com\ncourses:\n  - titel: A\n    units:\n"
    settings += "      - lessons: [index.md, indx.md,\n          index.md]"
    assert_problems(
        project.fail("Home", {"site.yaml": settings, "site.yml": ""}),
        ("site.yaml:1", "`https://`"),
        ("site.yaml:3", "Did you mean `title`?"),
        ("site.yaml:5", "Did you mean `index.md`?"),
        ("site.yaml:6", "already lesson 1.1"),
        ("site.yml:1", "Rename it"),
    )


def test_site_settings_reach_the_page(project):
    project.build(
        "Home", {"site.yaml": "title: <Robots>\nurl: https://example.com/r/\nlanguage: pt_BR", "a b.md": "# A"}
    )
    page = project.page("a b")
    assert "<title>A · &lt;Robots&gt;</title>" in page.markup
    assert page.values("html", "lang") == ["pt-BR"]
    assert "https://example.com/r/a%20b/" in page.values("link", "href")


def test_a_lesson_can_be_given_its_number(project):
    pages = {f"{name}.md": f"# {name}" for name in "abc"}
    units = (
        "courses:\n- units:\n  - lessons:\n    - {page: a.md, number: 2}\n    - b.md\n    - {page: c.md, number: %s}"
    )
    page = project.build("[](a.md), [](b.md), [](c.md)", pages | {"site.yaml": units % 6})
    assert page.shows("1.2 a, 1.3 b, 1.6 c")
    assert_problems(project.fail(files={"site.yaml": units % 3}), ("site.yaml:6", "lesson 3 comes after lesson 3"))
