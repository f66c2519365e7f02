"""What Markdown would publish as text, though nobody meant it to."""

from driver import assert_problems, run, task

CONFLICT = "<<<<<<< HEAD\na = 1\n||||||| base\na = 0\n=======\na = 2\n>>>>>>> other\n"


def test_a_merge_conflict_is_one_error_at_its_line(project):
    files = {
        "a.md": f"# A\n\n{CONFLICT}\nText\n\n{CONFLICT}".replace("\n", "\r\n"),
        "b.md": f"---\ntitle: B\n{CONFLICT}---\n",
        "c.md": run(CONFLICT),
        "d.md": task(starter=CONFLICT, solution="", mark=""),
        "e.md": "Half mended.\n>>>>>>> other\n",
        "f.md": run("", "world=room.yaml"),
        "room.yaml": CONFLICT,
        "site.yaml": f"title: S\n{CONFLICT}",
    }
    places = ["a.md:3", "a.md:13", "b.md:3", "c.md:2", "d.md:5", "e.md:2", "room.yaml:1", "site.yaml:2"]
    assert_problems(project.fail("[A](a.md)", files), *((place, "a merge left a conflict") for place in places))


def test_a_merge_conflict_in_a_template_or_a_stylesheet(project):
    files = {"site.yaml": "css: a.css", "a.css": CONFLICT, "../templates/metadata.html": f"\n{CONFLICT}"}
    assert_problems(project.fail("Home", files), ("a.css:1", "conflict"), ("templates/metadata.html:2", "conflict"))


def test_a_merge_conflict_may_be_an_example_or_in_a_draft(project):
    page = f"Merging\n=======\n\n```python\n{CONFLICT}```\n\nLook for `<<<<<<< HEAD`.\n"
    assert project.build(page, {"later.md": f"---\ndraft: true\n---\n{CONFLICT}"}).shows(">>>>>>> other")


def test_a_near_link_is_an_error_with_a_spelling_that_works(project):
    meant = {
        "[x](week two.md)": "[x](<week two.md>)",
        '[*x*](week two.md#top "Next")': '[*x*](<week two.md#top> "Next")',
        "[x](<week two.md)": "[x](<week two.md>)",
        "[x](https://example.org/a b)": "[x](<https://example.org/a b>)",
        "![x](my map (1).svg)": "![x](<my map (1).svg>)",
        "![x](map.svg =100x50)": '<img src="map.svg" alt="x" width="100" height="50">',
        "![x](map.svg =x50)": '<img src="map.svg" alt="x" height="50">',
        "[x](map.svg “A map”)": '[x](map.svg "A map")',
        "[x](map.svg A map)": '[x](map.svg "A map")',
        "[words] (map.svg)": "[words](map.svg)",
        "[x](map.svg and so on": "[x](map.svg)",
        "(x)[map.svg]": "[x](map.svg)",
        "![[map.svg]]": "![…](map.svg)",
        "[next]: week two.md": "[next]: <week two.md>",
    }
    advice = {typed: f"Write `{right}`" for typed, right in meant.items()}
    advice |= {"[x](file:///home/me/a.pdf)": "your own computer", "[x]({{ 1 }})": "a quote cannot stand"}
    files = dict.fromkeys(["week two.md", "map.svg", "my map (1).svg"], "x")
    expected = ((f"index.md:{1 + 2 * index}", words) for index, words in enumerate(advice.values()))
    assert_problems(project.fail("\n\n".join(advice), files), *expected)
    assert "](" not in project.build("\n\n".join(meant.values())).text


def test_prose_with_brackets_is_no_near_link(project):
    prose = (
        "a[i](x y), f[0](x, np.pi), load[kind](path, self.json), [0, 1](open at one), [1] (https://example.org),"
        " [sic] (see notes.md), m[i][j], [[1, 2]], f(x)[0], [data.csv] and \\[x](week two.md)."
    )
    page = project.build(f"{prose}\n\n[1]: Smith, in notes.pdf\n\n`[x](a b.md)` <code>[x](a b.md)</code>")
    assert page.shows(prose.replace("\\", ""), "[1]: Smith", "[x](a b.md) [x](a b.md)")
