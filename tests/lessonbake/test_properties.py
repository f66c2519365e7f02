"""Seeded random inputs for what we parse. These call the stages directly, to try thousands in a few seconds."""

import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.plan import Plan
from lessonbake.drawing import chart
from lessonbake.messages.outputs import Chart
from lessonbake.read import quotes
from lessonbake.read.model import Site
from lessonbake.read.options import TASK_ROLES, read_info
from lessonbake.read.page import read_page
from lessonbake.read.settings import SiteSettings
from lessonbake.render.body import BodyRenderer
from lessonbake.render.highlight import highlighted
from lessonbake.render.outlines import Outlines, outline_of
from lessonbake.running import assignments
from lessonbake.words import formats

COMMONMARK = ["word", " ", "\n", "\n\n", "*", "**", "_", "`", "- ", "1. ", "> ", "    ", "# ", "[", "]", "\\", "&amp;"]
COMMONMARK += ["(https://example.com)", "!", "<b>", "</b>", "<div>", "\n===\n", "\n```\n", "<", "é", '"']
EXTENSIONS = ["{{", "}}", "{{ x }}", "{{ p.x:.1f }}", "{{ in p: x }}", "{{ p(K=1).x }}", "{", "}", "$", "$$", ":", "|"]
EXTENSIONS += ['{check="', '"}', "{.fixed}", "{.quote}", "\n::: details\n", "\n::: faq\n", "\n::: lessons\n", "\n:::\n"]
EXTENSIONS += [
    "\n```python run id=p\nK = 1\n```\n",
    "\n```python run like=p\n",
    "\n```py run ",
    "continue ",
    "alt=",
    "'",
]
EXTENSIONS += [
    "\n|-|-|\n",
    "[^n]",
    "\n[^n]: ",
    "<!--",
    "-->",
    "<a href=",
    ">",
    "{#a}",
    "](#a)",
    "---\n",
    "title: ",
    "\\x",
]
EXTENSIONS += [
    "\n::: task id=t ",
    "\n::: hint\n",
    "after=p ",
    *(f"\n```python {role}\nx\n```\n" for role in TASK_ROLES),
]


@pytest.fixture
def rng():
    return random.Random(2027)


def read_and_render(text):
    page, figures, problems = read_page("index.md", text, SiteSettings()), BakedPage({}, {}), []
    site = Site(Path("content"), SiteSettings(), {page.path: page}, {}, frozenset(), frozenset(), {}, frozenset())
    Plan(site, problems, [page]).jobs()
    html = BodyRenderer(site, page, figures, Outlines(lambda _: outline_of(page, figures, str)), problems).render(
        page.nodes
    )
    return page, html, problems


def test_commonmark_is_left_as_it_is(rng):
    reference = MarkdownIt("commonmark", {"xhtmlOut": False})
    compared = 0
    for _ in range(2000):
        text = "".join(rng.choices(COMMONMARK, k=rng.randint(1, 25))) + "\n"
        _, html, problems = read_and_render(text)
        if not problems and "[](" not in text:  # an empty link prints its target
            compared += 1
            ours = re.sub(r'(<h\d) id="[^"]*"|<a class="anchor".*?</a>', r"\1", html).replace('"', "&quot;")
            assert ours == reference.render(text).replace('"', "&quot;"), text
    assert compared > 1900


def test_any_page_gives_problems_at_its_own_lines_and_never_a_crash(rng):
    with_problems = 0
    for _ in range(4000):
        text = "".join(rng.choices(COMMONMARK + EXTENSIONS * 2, k=rng.randint(1, 30)))
        _, _, problems = read_and_render(text)
        with_problems += bool(problems)
        assert all(1 <= problem.line <= text.count("\n") + 1 and problem.advice for problem in problems), text
    assert 1000 < with_problems < 3900


def test_a_quote_knows_its_line_however_it_is_nested(rng):
    shapes = ["a\nb @ c", "# @", "- a\n\n  b\n  @", "> a\n> - b\n@", "| a |\n|---|\n| b |\n| @ |", "<div>\n@\n</div>"]
    shapes += ["[a\n@](#top)", "![a\n@](https://example.com)", "$$\na\n@\n$$", "a `b\nc` $@$", '[a\n@]{check="True"}']
    shapes += ["a <b\ntitle='@'>", "::: details @\n:::", "a[^n]\n\n[^n]: b\n    @", "a\n`@`{.quote}", "a\n@\n==="]
    for _ in range(200):
        lines = "\n\n".join(rng.sample(shapes, 6)).split("\n")
        page, _, problems = read_and_render(
            "\n".join(line.replace("@", f"{{{{ {n} }}}}") for n, line in enumerate(lines, 1))
        )
        found = [quote for quote in page.quotes if not quote.expression.is_claim]
        assert not problems
        assert [quote.line for quote in found] == [int(quote.expression.text) for quote in found]
        assert len(found) == 6


def test_a_quote_ends_where_an_f_string_would(rng):
    def expression(depth):
        if not depth:
            return rng.choice(["x", "1.5", "'}}'", '":"', "'!r'", r"'\''", "a.b"])
        shape = rng.choice(["@[@:@]", "{@: {@: @}}", "f(@, k=@)", "@ != @", "(lambda: @)", "@ | @", "[@ for x in @]"])
        return re.sub("@", lambda _: expression(rng.randrange(depth)), shape)

    for _ in range(1000):
        text, spec, inside = (
            expression(3),
            rng.choice(["", ".2f", ",", "{n}", "list"]),
            rng.choice([None, "p", "p(K=':')"]),
        )
        source = "{{" + (f" in {inside}:" if inside else "") + f" {text}" + (f":{spec}" if spec else "") + " }}"
        found = quotes.scan(f"ab{source}}}}} {{{{ more }}}}", 2)
        assert (found.source, found.expression.text, found.expression.format, found.inside) == (
            source,
            text,
            spec,
            inside,
        )


def test_options_read_back_as_they_were_written(rng):
    for _ in range(1000):
        caption = "".join(rng.choices(["a", " ", ",", "=", "hide", r"$\nu$", "'", '"', "é"], k=rng.randint(1, 9)))
        mark = rng.choice("'\"")
        words = ["run", "Fold", "seed = 7", f"CAPTION={mark}{caption.replace(mark, chr(92) + mark)}{mark}"]
        rng.shuffle(words)
        options, slips = read_info("python " + rng.choice([" ", "  ", ", "]).join(words))
        assert (slips, options.code, options.seed, options.caption) == ([], "fold", 7, caption)


def test_a_swap_changes_one_value_and_nothing_else(rng):
    values = ["1", "(2)", "'é = # '", "[\n    3,  # three\n]", "4, 5", "'''a\nb'''", "6 + \\\n    7"]
    for _ in range(500):
        statements = [f"{name}{rng.choice(['=', ' = ', ': list = '])}{rng.choice(values)}" for name in "éABC"]
        code = (
            "".join(statement + rng.choice(["\n", "; ", "  # note\n", "\n\x0c\n"]) for statement in statements)
            + "pass\n"
        )
        target, value = rng.choice(assignments.top_level_assignments(code)), rng.choice(values)
        before, after = {}, {}
        exec(code, before)
        exec(assignments.swapped(code, target, value, rng.choice(["", "  # new"])), after)
        assert after == before | {target.name: eval(value)}


def test_significant_figures_are_close_and_have_no_exponent(rng):
    for _ in range(2000):
        number, digits = rng.uniform(-10, 10) * 10 ** rng.randint(-12, 12), rng.randint(1, 6)
        text = formats.quoted(number, f"sig{digits}", "en")
        assert re.fullmatch(r"-?\d+(\.\d+)?", text)
        assert float(text) == float(f"{number:.{digits}g}")


def test_a_charts_points_lie_within_its_axes_whose_labels_differ(rng):
    for _ in range(500):
        centre, spread = (rng.choice([0, 1, -1]) * 10.0 ** rng.randint(-20, 20) for _ in "ab")
        line = [(step * rng.choice([0, 0.1]), centre + spread * rng.random()) for step in range(rng.randint(1, 9))]
        svg = ElementTree.fromstring(chart.as_svg(Chart({"a": sorted(line)}, "time", ("s", "seconds")), "alt", "id"))
        numbers = [float(number) for number in svg.find("g/svg/path").get("d")[1:].split()]
        assert all(0 <= x <= 1000 for x in numbers[::2]), line
        assert all(0 <= y <= 240 for y in numbers[1::2]), line
        labels = [text.text for text in svg.findall(".//text[@text-anchor='end']")]
        assert 2 <= len(labels) == len(set(labels)) <= 8, line


def test_highlighting_never_changes_the_code(rng):
    pieces = [
        "def ",
        "f",
        "print",
        "(",
        ")",
        "'",
        '"',
        "'''",
        "\\",
        "#",
        "\n",
        " ",
        "1.5e-3",
        ".",
        "@",
        "<",
        "&",
        "é",
        "²",
    ]
    for _ in range(2000):
        code = "".join(rng.choices(pieces, k=rng.randint(0, 20)))
        assert "".join(ElementTree.fromstring(highlighted(code, "python", {1})).itertext()) == code
