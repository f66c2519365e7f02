"""The tree that pages are read into."""

import random
import re

import pytest
from driver import REPOSITORY, run

from lessonbake.document import nodes as n
from lessonbake.document.walk import text_of, walk
from lessonbake.read.page import read_page
from lessonbake.read.settings import SiteSettings

# Each is the whole source of one node.
INLINE = {
    "*1 a*": n.Emphasis,
    "__1__": n.Emphasis,
    "~~a~~": n.Emphasis,
    "`` ` 1 ``": n.CodeSpan,
    "`a {{ 1 }}`{.quote}": n.CodeSpan,
    "{{ 1 | 1 }}": n.Quoted,
    '[1 *a*]{check="1 > 0"}': n.Claim,
    "$1 + {{ 1 }}$": n.Formula,
    "[1 `a`](#top '1 {{ 1 }}')": n.Link,
    "<https://a.example/1>": n.Link,
    "![1 {{ 1 }}](https://a.example)": n.Image,
    "<b title='{{ 1 }}'>": n.HtmlTag,
}
WORDS = ["1", "a", "é𝑥", "1.", "\\*", "&amp;", "\\|", "<!-- 1 -->"]
AROUND_ONE_LINE = [
    "## @ ##",
    "| 1 | @ |\n|-|-|\n| @ | 1 |",
    "::: details @\n:::",
    '~~~python run caption="@" alt=1\n~~~',
]
OTHERS = ["$$\n1\n{{ 1 }}\n$$", "```math\n1 {{ 1 }}\n```", "<p id=a>\n1 {{ 1 }} <img src='https://a.example'>\n</p>"]
INDENTS = [("> ", "> "), ("1. ", "   "), ("-\t", "\t"), ("> [!TIP]\n> ", ">\t")]


def read(text):
    return read_page("index.md", text, SiteSettings())


def random_page(rng):
    def words(*gaps):
        return "a" + "".join(rng.choice(gaps) + each for each in rng.choices([*INLINE, *WORDS], k=rng.randint(1, 5)))

    shape = rng.choice(AROUND_ONE_LINE)
    one_line = re.sub("@", lambda _: words(" ").replace('"', '\\"' if "caption" in shape else '"'), shape)
    text = "\n\n".join(rng.sample([words(" ", "\na ", "  \n  a "), one_line, rng.choice(OTHERS)], 3))
    for first, rest in rng.choices(INDENTS[:2], k=rng.randint(0, 2)) + rng.choices(INDENTS, k=rng.randint(0, 1)):
        text = first + text.replace("\n", "\n" + rest)
    return rng.choice(["", "---\ntitle: a\n---\n"]) + text


def test_spans_point_at_their_own_source():
    rng, kinds = random.Random(2027), set()
    for _ in range(400):
        text = random_page(rng)
        page = read(text)
        assert not page.problems, text
        for node in walk(page.nodes):
            span = node.span
            source = text[span.start : span.end].replace('\\"', '"')
            kinds.add(type(node))
            assert (span.file, span.cell) == ("content/index.md", None)
            assert span.line == text.count("\n", 0, span.start) + 1, text
            for inner in list(walk([node]))[1:]:
                assert span.start <= inner.span.start <= inner.span.end <= span.end, text
            if isinstance(node, n.Quoted):
                assert source == node.quote.source, text
            elif isinstance(node, n.Words):
                assert re.sub(r"[\s>\\`]|amp;", "", source) == re.sub(r"[\s`]", "", node.text), text
            elif isinstance(node, n.Paragraph):
                for typed, kind in INLINE.items():
                    found = [each for each in node.children if text[each.span.start : each.span.end] == typed]
                    assert [type(each) for each in found] == [kind] * source.count(typed), text
    assert kinds >= {*INLINE.values(), n.Html, n.ProgramCode, n.ListItem, n.TableRow, n.Details, n.Heading}


def test_text_is_words_and_quotes_without_markup():
    page = read("A *b* <i>`c`</i>\n![{{ d }}](https://a.example) &lt;")
    assert text_of(page.nodes[0].children) == ("A ", "b", " ", "c", " ", page.quotes[0], " <")


@pytest.mark.parametrize(
    "words",
    [
        "*" * 5000 + "deep" + "*" * 5000,
        "*a " * 15 + "![" * 60 + "deep" + "](https://a.example)" * 60 + " a*" * 15,
        "[" * 62 + "deep" + "]{.fixed}" * 62,
    ],
    ids=["emphasis", "images", "claims"],
)
def test_every_writer_can_go_as_deep_as_the_limits(project, words):
    quoted = "::: details\n" * 63 + ">" * 61 + f" {{{{ 1.5 }}}} {words}\n" + ":::\n" * 63
    project.accept(run("pass") + quoted)
    assert project.problems("check", status=0) == []
    assert "deep" in project.build().markup


def test_only_a_format_sees_markdown_its_tokens():
    source = REPOSITORY / "generator/lessonbake"
    users = [path for path in source.rglob("*.py") if "markdown_it" in path.read_text(encoding="utf-8")]
    assert all(path.is_relative_to(source / "read/formats") for path in users)
