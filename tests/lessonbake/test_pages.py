"""Markdown, links, containers and courses."""

from driver import assert_problems

COURSE = """
title: Robots
courses:
  - title: University
    prefix: U
    units:
      - title: Basics
        lessons: [uni/first.md]
      - title: Learning
        number: 12
        lessons: [uni/draft.md, uni/fit.md]
"""
LESSONS = {
    "site.yaml": COURSE,
    "uni/first.md": "# First steps",
    "uni/draft.md": "---\ndraft: true\n---\n",
    "uni/fit.md": "---\ndescription: Least squares.\n---\n# Fitting\n\n## Part two",
}


def test_githubs_extensions(project):
    page = project.build(
        "- [x] done\n\n~~gone~~ note[^1]\n\n> [!WARNING]\n> Hot.\n\n| a |\n|--:|\n| 1 |\n\n[^1]: Small."
    )
    assert page.shows("done gone note [1] Warning Hot. a 1 Small.")
    assert page.values("input", "type") == ["checkbox"]
    assert "<s>gone</s>" in page.markup
    assert "markdown-alert markdown-alert-warning" in page.values("div", "class")
    assert page.values("td", "style") == ["text-align:right"]


def test_code_is_highlighted_and_stays_text(project):
    page = project.build("```python\ndef f(): return '<b>'  # 1\n```\n```nonsense\n<i>\n```")
    assert '<span class="k">def</span> <span class="f">f</span>' in page.markup
    assert page.shows("def f(): return '<b>' # 1 <i>")


def test_the_title_is_set_or_the_first_heading_or_the_file_name(project):
    files = {"a.md": "---\ntitle: Set\n---\nText", "b.md": "<!-- note -->\n# The *first*\n# Second", "c.md": "Text"}
    assert project.build("# Home", files).shows("Home Pages Set The first c")
    for address, title in (("a", "Set"), ("b", "The first"), ("c", "c")):
        page = project.page(address)
        assert f"<title>{title} · Home</title>" in page.markup
        assert page.text.count(title) == 1


def test_anchors_are_githubs(project):
    page = project.build("## What's `new`?\n## Déjà vu\n## Déjà vu\n## Why {{ 1 }} wins\n## Named {#mine}\n## ?")
    assert page.values("h2", "id") == ["whats-new", "déjà-vu", "déjà-vu-1", "why-wins", "mine", "section"]


def test_links_name_files_and_become_relative_addresses(project):
    links = "[a](../index.md) [b](<../Données & fits.md#part-two>) [c](/docs/) [d](data%20set.csv?v=1) [e](#here)"
    html = '<a id=here href=../index.md>f</a> <img src="pic.png" srcset="pic.png 1x, /docs/pic.png 2x" alt="">'
    files = {"docs/page.md": f"{links} [g](mailto:a@example.com) {html}", "Données & fits.md": "## Part two"}
    project.build("Home", files | {"docs/index.md": "Docs", "docs/data set.csv": "1", "docs/pic.png": "png"})
    page = project.page("docs/page")
    assert page.values("a", "href")[-7:] == [
        "../../",
        "../../Donn%C3%A9es%20%26%20fits/#part-two",
        "../",
        "../data%20set.csv?v=1",
        "#here",
        "mailto:a@example.com",
        "../../",
    ]
    assert (page.values("img", "src"), page.values("img", "srcset")) == (
        ["../pic.png"],
        ["../pic.png 1x, ../pic.png 2x"],
    )
    assert {"docs/data set.csv", "docs/pic.png"} < project.published().keys()


def test_broken_links(project):
    links = {
        "[a](fit.md)": "Did you mean `uni/fit.md`?",
        "[a](uni/Fit.md)": "Did you mean `uni/fit.md`?",
        "[a](uni/fit/)": "Did you mean `uni/fit.md`?",
        "[a](uni/fit.md#part-too)": "Did you mean `#part-two`?",
        "[a](#nowhere)": "no heading or label",
        "[a](uni/draft.md)": "is a draft",
        "![a](gone.png)": "looked for at content/gone.png",
        '<img src="gone.png">': "looked for at content/gone.png",
        "[a](www.example.com)": "`https://`",
        "[a](C:/Users/me/a.png)": "your own computer",
    }
    problems = project.fail("Text\n" + "\n".join(links), LESSONS)
    assert_problems(problems, *((f"index.md:{2 + line}", words) for line, words in enumerate(links.values())))


def test_an_empty_link_prints_what_it_points_at(project):
    page = project.build(
        "[](uni/fit.md), [](uni/first.md), [](uni/fit.md#part-two), [](a.md).", LESSONS | {"a.md": "# A"}
    )
    assert page.shows("U12.2 Fitting, U1.1 First steps, Part two, A.")


def test_the_home_page_lists_the_courses_and_is_made_if_missing(project):
    page = project.build(files=LESSONS | {"extra.md": "# Extra"})
    assert page.text == (
        "Robots University Basics U1.1 First steps Learning U12.2 Fitting Least squares. More pages Extra"
    )
    assert project.page("uni/fit").shows("U12.2 University · Learning Fitting")


def test_containers(project):
    page = project.build(
        "::: lessons\n1. [](uni/fit.md)\n2. [Start](uni/first.md): *here*\n:::\n\n"
        ":::FAQ\n### Why?\nBecause.\n::: details Deeper\n- item\n:::\n#### Aside\n### How?\nSo.\n:::\n",
        LESSONS,
    )
    assert page.shows(
        "U12.2 Fitting Least squares. Learning, University U1.1 Start here Basics, University",
        "Why? Because. Deeper item Aside How? So.",
    )
    assert page.markup.count("<details") == page.markup.count("</details>") == 3


def test_slips_in_containers(project):
    page = "::: detials\n:::\n\n:::\n\n::: faq\nText\n:::\n\n::: lessons\n- words\n:::\n\n::: faq Title\n:::\n\n"
    assert_problems(
        project.fail(page + "- ::: details\n\n<div>\n::: faq\n</div>\n\n::: details\n"),
        ("index.md:1", "Did you mean `details`?"),
        ("index.md:4", "closes nothing"),
        ("index.md:6", "must start with a heading"),
        ("index.md:10", "list of links"),
        ("index.md:14", "takes no title"),
        ("index.md:17", "never closed"),
        ("index.md:20", "part of the HTML"),
        ("index.md:23", "never closed"),
    )


def test_two_pages_cannot_share_an_address(project):
    assert_problems(
        project.fail("Home", {"a.md": "", "a/index.md": "", "B.md": "", "b/index.md": ""}),
        ("a/index.md:1", "content/a.md and content/a/index.md"),
        ("b/index.md:1", "content/B.md and content/b/index.md"),
    )


def test_nesting_past_the_limit_is_refused_and_not_dropped(project):
    assert project.build(">" * 60 + " deep").shows("deep")
    assert_problems(project.fail("Text\n\n" + ">" * 70 + " deep"), ("index.md:3", "nested too deeply"))


def test_what_markdown_would_drop_or_show_as_typed(project):
    slips = {
        "| a |\n|---|\n| one | two |": "more cells than the header",
        "Text[^note]\n\n[^notes]: Used[^notes].": "Did you mean `[^notes]`?",
        "Text[^a]\n\n[^a]: One.\n\n[^a]: Two.": "already written on line 3",
        "The <code> tag gives {{ 1 }}.": "left open",
        "$$x$$\n{#eq-a}": "on the same line",
        "$$x$$ {label=eq-a}": "does nothing here",
        "![a](https://example.com/a.png){width=50%}": "does nothing here",
        "> [!WARN]\n> Hot.": "Did you mean `WARNING`?",
        "> [!NOTE] Title\n> Text.": "only its kind",
        ":: details More": "three colons",
        "[a](check: x > 5)": "curly brackets",
        "<!-- note -->\n---\ndraft: true\n---\n": "not obeyed",
        "+++\ndraft = true\n+++\n": "not obeyed",
    }
    problems = project.fail(files={f"{number:02}.md": page for number, page in enumerate(slips)})
    assert [words for problem, words in zip(problems, slips.values(), strict=True) if words not in problem] == []


def test_an_unused_footnote_is_only_a_warning(project):
    project.build("Text\n\n[^a]: Spare.")
    assert [(each["line"], each["severity"]) for each in project.outcome["problems"]] == [(3, "warning")]


def test_another_tools_reference_is_a_slip(project):
    page = "$$x$$ {#eq-x}\n\nMail me@eq-x, `@eq-x` or @eq-other.\n\nSee\n@eq-x."
    assert_problems(project.fail(page), ("index.md:6", "Write `[](#eq-x)`"))


def test_tags_may_be_typed_without_brackets(project):
    project.build("---\ntags: one, two\n---\n")
    assert (project.site / "tags/two/index.html").exists()
