"""Navigation, the pages that the theme makes, metadata, and what an author can change."""

import json
import posixpath
import re
import shutil
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import sample
from driver import REPOSITORY, Html, Project, assert_problems, run

from lessonbake.strings import STRINGS

ODD = """</script><b a="1">'&amp;"""


def structured_data(page):
    scripts = re.findall(r'<script type="application/ld\+json">(.*?)</script>', page.markup, re.S)
    return {thing["@type"]: thing for thing in map(json.loads, scripts)}


def open_graph(page):
    return {attrs["property"]: attrs["content"] for _, attrs in page.elements if "property" in attrs}


def related(page, relation):
    return [attrs["href"] for _, attrs in page.elements if attrs.get("rel") == relation]


def sitemap(project):
    return [url[0].text for url in ElementTree.parse(project.site / "sitemap.xml").getroot()]


def index(project):
    return b"".join(data for path, data in project.published().items() if path.startswith("_search/")).decode()


def long_course(count):
    names = [f"l{number:02}.md" for number in range(count)]
    settings = f"courses:\n- title: Long\n  units:\n  - lessons: [{', '.join(names)}]"
    return {"site.yaml": settings} | {name: f"# Title {name[1:3]}\nWords" for name in names}


def test_every_link_is_relative_and_leads_somewhere(project):
    project.build(files=sample.FILES)
    files = project.published()
    for path in (path for path in files if path.endswith("index.html")):
        page = Html(files[path].decode())
        links = [attrs.get("href") or attrs.get("src") or "" for _, attrs in page.elements]
        for link in (urlsplit(link) for link in links if link and not link.startswith("https:")):
            target = posixpath.join(posixpath.dirname(path), unquote(link.path))
            assert (
                posixpath.normpath(target if "." in target[-6:].rpartition("/")[2] else f"./{target}/index.html")
                in files
            )
        assert page.values("html", "data-address") == [path.removesuffix("index.html")]
        assert page.values("html", "data-root") == ["../" * path.count("/") or "./"]


def test_previous_and_next_cross_units_skip_drafts_and_stay_in_the_course(project):
    home = project.build(files=sample.FILES)
    pages = [project.page(path) for path in ("club/driving", "club/turning", "club/collecting", "uni/fitting")]
    assert [(related(page, "prev"), related(page, "next")) for page in pages] == [
        ([], ["../turning/"]),
        (["../driving/"], ["../collecting/"]),
        (["../turning/"], []),
        ([], []),
    ]
    club = ["club/driving/", "club/turning/", "club/collecting/"]
    assert pages[0].values("a", "data-lesson") == project.page("courses/robot-club").values("a", "data-lesson") == club
    assert home.values("a", "data-lesson") == [*club, "uni/fitting/"]


def test_a_long_course_shows_only_the_lessons_nearby(project):
    project.build(files=long_course(60))
    for lesson, first in (("l00", 0), ("l30", 18), ("l59", 36)):
        assert project.page(lesson).values("a", "data-lesson") == [f"l{n:02}/" for n in range(first, first + 24)]
        assert "All lessons" in project.page(lesson).markup
    assert len(project.page("courses/long").values("a", "data-lesson")) == 60


def test_breadcrumbs_outside_a_course_follow_the_folders(project):
    project.build("Hi", {"a/index.md": "# Top", "a/b/c.md": "# Middle", "a/b/c/d.md": "# Low"})
    crumbs = re.findall(r'<li><a href="(.*?)">(.*?)<', project.page("a/b/c/d").markup)
    assert crumbs == [("../../../../", "Home"), ("../../../", "Top"), ("../", "Middle")]


def test_each_tag_has_a_page_of_its_own(project):
    tags = {"a": "C++, Least squares", "b": "'C#', least  SQUARES, Least squares, ../.., 数学"}
    project.build("Home", {f"{name}.md": f"---\ntags: [{own}]\n---\n" for name, own in tags.items()})
    assert project.page("tags").text == "Tags ../.. 1 C# 1 C++ 1 Least squares 2 数学 1"
    listed = [project.page(f"b/{unquote(link)}").text for link in related(project.page("b"), "tag")]
    assert listed == ["C# b", "Least squares a b", "../.. b", "数学 b"]


def test_the_themes_pages_give_way_to_the_authors(project):
    own = {"tags.md": "Mine", "Tags/robots.md": "Mine", "courses/robot-club/index.md": "Mine", "404.md": "Mine"}
    project.build(files=sample.FILES | own | {"404.html": "Mine", "sitemap.xml": "Mine"})
    assert all(project.page(address).shows("Mine") for address in ("tags", "Tags/robots", "courses/robot-club", "404"))
    assert project.page("_courses/robot-club").shows("Start the course")
    assert related(project.page("club/driving"), "tag") == ["../../_tags/robots/"]
    project.build(files={"about.md": "---\nfiles: [404.html, sitemap.xml]\n---\n# About these lessons"})
    assert project.published()["404.html"] == project.published()["sitemap.xml"] == b"Mine"


def test_metadata(project):
    home, top = project.build(files=sample.FILES), "https://lessons.example/site/"
    lesson, course = project.page("club/turning"), structured_data(project.page("courses/robot-club"))["Course"]
    assert related(lesson, "canonical") == [open_graph(lesson)["og:url"]] == [f"{top}club/turning/"]
    assert (open_graph(lesson)["og:type"], open_graph(home)["og:type"]) == ("article", "website")
    assert structured_data(home)["WebSite"]["description"].startswith("Short lessons")
    article, faq = structured_data(lesson).values()
    assert (article["datePublished"], article["author"][0]["name"]) == ("2026-03-14", "Ada Byron")
    assert article["isPartOf"]["url"] == course["url"] == f"{top}courses/robot-club/"
    assert [part["name"] for part in course["hasPart"]] == [
        "Driving the robot",
        "Turning on the spot",
        "Collecting data",
    ]
    assert {each["name"]: each["acceptedAnswer"]["text"] for each in faq["mainEntity"]} == {
        "Does the battery matter?": "A flat battery slows both wheels.",
        "Can it turn backwards?": "Yes, with a negative speed.",
    }
    pages = [path.removesuffix("index.html") for path in project.published() if path.endswith("index.html")]
    assert sitemap(project) == sorted(top + page for page in pages)


def test_without_a_url_there_is_no_sitemap_and_the_404_page_starts_at_the_host(project):
    assert related(project.build("Home"), "canonical") == []
    assert "sitemap.xml" not in project.published()
    lost = Html(project.published()["404.html"].decode())
    assert (lost.values("base", "href"), related(lost, "icon")[0].startswith("_theme/")) == (["/"], True)


def test_text_stays_text(project):
    odd = json.dumps(ODD)
    settings = f"title: {odd}\nurl: https://a.example/x&y\nstrings: {{Search: {odd}, Close: {odd}}}\n"
    settings += (
        f"courses:\n- {{title: {odd}, description: {odd}, prefix: {odd}, units: {{title: {odd}, lessons: a&b.md}}}}"
    )
    front = "".join(f"{name}: {odd}\n" for name in ("title", "description", "author", "date", "tags"))
    project.build(files={"site.yaml": settings, "a&b.md": f"---\n{front}---\n::: faq\n## `{ODD}`\n`{ODD}`\n:::"})
    assert not any(b"<b a=" in data for path, data in project.published().items() if path.endswith(".html"))
    page = project.page("a&b")
    article, faq = structured_data(page).values()
    assert article["headline"] == faq["mainEntity"][0]["name"] == open_graph(page)["og:title"] == ODD
    assert "https://a.example/x&y/a%26b/" in sitemap(project)


def test_the_search_index_has_only_what_a_reader_sees(project):
    page = (
        run("n = 6 * 7  # SECRET", "hide") + run("folded = 1", "continue fold") + "Is {{ n }} <!-- SECRET --> so?\n\n"
    )
    page += '<div title="a > SECRET"><style>SECRET {}</style>In &lt;HTML&gt; {{ n + 1 }}</div>\n\n$$x = {{ n + 2 }}$$'
    project.build(page, {"later.md": "---\ndraft: true\n---\nSECRET"})
    assert json.loads(project.published()["_search/0.json"])[0]["passages"] == [
        ["", "", "Is 42 so? In <HTML> 43 44", "folded = 1"]
    ]


def test_an_edit_rewrites_only_what_it_touches_and_equals_a_clean_build(project, tmp_path):
    def stamps():
        return {path: (project.site / path).stat().st_mtime_ns for path in project.published() if path[0] != "."}

    project.build(files=long_course(40))
    before = stamps()
    project.build(files={"l20.md": "# Title 20\nOther words"})
    assert {path for path, stamp in stamps().items() if stamp != before[path]} == {"l20/index.html", "_search/1.json"}
    edits = [{"l20.md": "# Renamed"}, {"l20.md": "---\ntags: new\n---\n# Renamed"}, {"l20.md": "# Renamed"}]
    edits += [{"../site/_search/2.json": "damaged", "l39.md": "# Title 39"}]
    edits += [{"../site/404.html": ""}, {"../site/index.html": "damaged"}]  # a 404 page with any text is the author's
    for number, edit in enumerate(edits):
        project.build(files=edit)
        clean = Project(tmp_path / str(number))
        shutil.copytree(project.root / "content", clean.root / "content", dirs_exist_ok=True)
        clean.build()
        assert project.published() == clean.published(), edit


def test_a_build_with_nothing_to_do_does_not_load_jinja(project):
    project.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    assert "jinja2" in project.write(sample.FILES).command("build").stderr
    assert "jinja2" not in project.command("build").stderr


def test_a_logo_and_extra_styles_are_published(project):
    files = {"site.yaml": "url: https://a.example\nlogo: my logo.png\ncss: [look/a.css]", "my logo.png": "png"}
    project.build("Home", files | {"look/a.css": "a {}", "b.md": "B"})
    page = project.page("b")
    assert page.values("img", "src") == ["../my%20logo.png"]
    assert open_graph(page)["og:image"] == "https://a.example/my%20logo.png"
    project.build(files={"look/a.css": "b {}"})
    before, after = (
        [link for link in related(each, "stylesheet") if "look/" in link] for each in (page, project.page("b"))
    )
    assert before != after
    assert (project.published()["look/a.css"], project.published()["my logo.png"]) == (b"b {}", b"png")


def test_strings_are_translated(project):
    settings = "strings:\n  Contents: Inhalt\n  page not found: Weg\n"
    assert_problems(project.fail("## a\n## b\n## c", {"site.yaml": settings}), ("site.yaml:3", "`Page not found`?"))
    project.build(files={"site.yaml": settings.replace("page", "Page"), "a.md": "## a\n## b\n## c"})
    assert project.page("a").shows("Inhalt")
    assert b"<h1>Weg</h1>" in project.published()["404.html"]


def test_slips_in_the_themes_settings(project):
    slips = {
        "accent: #0b7285": "for a comment",
        "accent: red;}": "not a colour",
        "logo: logo.pgn": "wrong kind of file",
        "logo: lgo.png": "Did you mean `logo.png`?",
        "css: ../outside.css": "outside content/",
        "css: https://a.example/a.css": "not part of this site",
        "css: .hidden.css": "dotfile",
        "url: https://a.example/?page=1": "cannot be added to",
        "strings: [Contents]": "set of translations",
        "strings: {Next: a, Next: b}": "twice",
    }
    project.write({"index.md": "Home", "logo.png": "", ".hidden.css": ""})
    for setting, words in slips.items():
        assert_problems(project.fail(files={"site.yaml": f"title: A\n{setting}"}), ("site.yaml:2", words))
    assert_problems(project.problems("check", files={"site.yaml": "logo: a.png"}), ("site.yaml:1", "no file"))


def test_a_base_that_knows_only_the_three_main_blocks_suits_every_page(project):
    base = """{% block head %}{% endblock %}
        <main lang="{{ language }}">{{ page.title }} {{ page.lesson }} {{ site.url }}
        {{ heading }} {{ needs_heading }} {{ author | join }} {{ date }} {{ tags | join }} {{ contents | length }}
        {{ asset("theme.css") }} {% block contents %}{% endblock %} {{ body }} {% block after_body %}{% endblock %}"""
    home = "<main>{% for each in sections %}{{ each.title }} {{ each.entries | length }}, {% endfor %}"
    page = project.build(files=sample.FILES | {"../templates/base.html": base, "../templates/home.html": home})
    assert page.text == "Robot club: Moving 2, Robot club: Learning from data 1, University: Learning 1, More pages 1,"
    assert project.page("tags/robots").shows("Robots", "Driving the robot")
    assert project.page("club/turning").shows("robotsMeasuring")


def test_a_template_can_extend_the_one_that_it_replaces(project):
    base = '{% extends "theme/base.html" %}\n{% block after_body %}\nBy {{ site.title }}{% endblock %}'
    project.build(files=sample.FILES | {"../templates/base.html": base})
    assert project.page("about").shows("lunchtime club. By Hill School Computing")
    project.build(files={"../templates/base.html": base.replace("By", "From")})
    assert project.page("about").shows("From Hill School Computing")
    for name in ("cards.html", "404.html"):
        for mistake in ("{{ site.titel }}", "{% for %}", '{% include "gone.html" %}'):
            problems = project.fail(files={f"../templates/{name}": f"\n\n{mistake}"})
            assert_problems(problems, (f"templates/{name}:3", "cannot be used"))
        (project.root / "templates" / name).unlink()


def test_the_manuals_examples_build(project):
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", (REPOSITORY / "docs/theme.md").read_text(encoding="utf-8"), re.S))
    files = {"site.yaml": examples["yaml"], "../templates/base.html": examples["jinja"]}
    project.build(files=files | {"art/logo.svg": "", "art/extra.css": "", "club/driving.md": "## a\n## b\n## c"})
    page = project.page("club/driving")
    assert page.shows("1.1", "On this page")
    assert "noindex" in page.values("meta", "content")


def test_the_theme_says_only_what_can_be_translated():
    sources = [*REPOSITORY.glob("templates/*.html"), *REPOSITORY.glob("templates/**/*.js")]
    sources += [*REPOSITORY.glob("generator/lessonbake/render/*.py")]
    said = {
        words for path in sources for _, words in re.findall(r"say\(([\"'])(.*?)\1", path.read_text(encoding="utf-8"))
    }
    assert "Contents" in said
    assert said <= set(STRINGS)
