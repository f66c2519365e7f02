import re

import pytest
from driver import assert_problems, run

VALUES = run("""
    import collections, decimal, fractions
    import numpy as np
    third, nine, tiny = 1 / 3, 9, -0.001
    row = {"a": 2.5, "}}": 7}
""")
FORMATS = {
    "0.1 + 0.2": "0.3",
    "third": "0.333333333333",
    "1e-5": "1e-05",
    "-0.0": "0.0",
    "np.float64(2)": "2.0",
    "np.float32(0.1)": "0.1",
    "np.int64(7)": "7",
    "np.bool_(True)": "True",
    "np.array(1.5)": "1.5",
    "np.array([[0.1 + 0.2, -0.0]])": "[[0.3, 0.0]]",
    "(np.float64(1), 'a')": "(1.0, 'a')",
    "{'k': (0.1 * 3,)}": "{'k': (0.3,)}",
    "np.float32(0.1):<3": "0.1",
    "collections.namedtuple('Span', 'low')(np.float64(0.1 * 3))": "Span(low=0.3)",
    "'a_b*c*'": "a_b*c*",
    "'a'!r": "'a'",
    "fractions.Fraction(1, 3)": "1/3",
    "row['a']": "2.5",
    'row["}}"]': "7",
    "[1, 2, 3][1:]": "[2, 3]",
    "(lambda x: x * 2)(4)": "8",
    "nine != 8": "True",
    "third:.2f": "0.33",
    "third:.{nine - 6}f": "0.333",
    "third:.0%": "33%",
    "tiny:.2f": "0.00",
    "tiny:+.1f": "+0.0",
    "tiny:.0%": "0%",
    "tiny:.1e": "-1.0e-03",
    "np.float32(tiny):.1f": "0.0",
    "decimal.Decimal('-0.001'):.1f": "0.0",
    "1234567.0:,.0f": "1,234,567",
    "1000.1 + 0.2:,": "1,000.3",
    "-10:x": "-a",
    "nine:words": "nine",
    "21.0:Words": "Twenty-one",
    "np.int64(9):ordinal": "ninth",
    "nine:Ordinal": "Ninth",
    "[20, 35, 50]:list": "20, 35 and 50",
    "range(2):list": "0 and 1",
    "['a']:list": "a",
    "np.array([1, 2]) / 3:list .1f": "0.3 and 0.7",
    "12345:sig2": "12000",
    "0.00001234:sig2": "0.000012",
    "0.0999:sig2": "0.10",
    "-9.96:sig2": "-10",
    "str(float('nan'))": "nan",
    "str(None)": "None",
}


def test_formats(project):
    page = project.build(VALUES + "\n".join(f"- «{{{{ {quote} }}}}»" for quote in FORMATS))
    assert dict(zip(FORMATS, re.findall("«(.*?)»", page.text), strict=True)) == FORMATS


def test_values_that_no_sentence_should_hold(project):
    refused = {
        "float('nan'):.1f": "its value is nan",
        "-np.inf": "its value is -inf",
        "np.array([1, np.nan])": "its value is nan",
        "{1: np.nan}.values()": "its value is nan",
        "print()": "its value is None",
        "object()": "memory address",
        "map(str, [1])": "memory address",
        "[object()]:list": "memory address",
        "third:words": "needs a whole number",
        "-1:ordinal": "from zero up",
        "nine:ordnal": "Did you mean `ordinal`?",
        "[1.0]:.1f": "`:list .1f`",
        "[]:list": "the list is empty",
        "'x' * 20000": "limit is 10,000",
        "row['b']": "KeyError: 'b'",
        "np.sqr(2)": "Did you mean `sqrt`?",
        "nien": "Did you mean `nine`?",
        "exit()": "SystemExit",
    }
    problems = project.fail(VALUES + "\n".join(f"{{{{ {quote} }}}}" for quote in refused))
    assert_problems(problems, *((f"index.md:{7 + line}", words) for line, words in enumerate(refused.values())))


def test_words_follow_the_language(project):
    page = project.build("---\nlanguage: fr\n---\n{{ 9:words }}, {{ [1, 2]:list }}")
    assert page.shows("neuf, 1 et 2")


def test_every_place_that_a_quote_may_stand(project):
    page = project.build(
        "---\ntitle: Off by {{ p.e:.1f }}\ndescription: About {{ p.e:.0f }}\n---\n"
        + run("e, a, b = 100 / 7, 12, 3", "id=p")
        + "## Why {{ e:.2f }}\n\n- item {{ a }}\n\n> quoted {{a}}\n\n"
        + "| x | {{ b }} |\n|---|---|\n| {{ a | b }} | {{ a \\| 1 }} |\n\n"
        + 'A [link {{ b }}](#why "title {{ a }}") ![alt {{ a }}](a.png) **{{ b }}**[^n] from ${{ a }}-${{ b }}.\n\n'
        + '<div title="is {{ a }}" data-b={{ b }}>html {{ a<b }}</div>\n\n'
        + "`K = {{ a }}`{.quote} `{{ a }}` <code>{{ a }}</code> \\{{ a }} {{ a +\nb }}\n\n"
        + "::: details Sum {{ a + b }}\nInside.\n:::\n\n```\n{{ a }}\n```\n\n[^n]: Noted {{ a * 2 }}.\n",
        {"a.png": "png"},
    )
    assert page.shows(
        "Off by 14.3 About 14",
        "Why 14.29 item 12 quoted 12 x 3 15 13 A link 3",
        "from $12-$3. html False K = 12 {{ a }} {{ a }} {{ a }} 15 Sum 15 Inside. {{ a }} Noted 24.",
    )
    assert "<title>Off by 14.3</title>" in page.markup
    assert "About 14" in page.values("meta", "content")
    assert (page.values("a", "title"), page.values("img", "alt")) == (["title 12"], ["alt 12"])
    assert (page.values("div", "title"), page.values("div", "data-b")) == (["is 12"], ["3"])


def test_a_value_stays_text_wherever_it_stands(project):
    nasty = """</title></script><b id=x>*hi*</b> "' {{ 1 }} $a$ &amp;"""
    page = project.build(
        "---\ntitle: T {{ p.s }}\ndescription: D {{ p.s }}\n---\n"
        + run(f"s = {nasty!r}", "id=p hide")
        + "A {{ s }} `{{ s }}`{.quote} ![{{ s }}](https://example.com/a.png)\n\n<p title='{{ s }}'>{{ s }}</p>\n"
    )
    assert page.text.count(nasty) == 5
    assert page.values("img", "alt") == page.values("p", "title") == [nasty]
    assert not page.values("b", "id")


def test_a_quote_cannot_stand_where_it_would_be_code(project):
    page = '<a href="{{ 1 }}">a</a>\n\n<b onclick="f({{ 1 }})">b</b>\n\n[c](https://example.com/{{1}})\n'
    assert_problems(
        project.fail(page), ("index.md:1", "`href`"), ("index.md:3", "`onclick`"), ("index.md:5", "address")
    )


@pytest.mark.parametrize("runner", ["fork", "spawn"])
def test_a_quote_sees_its_place_and_changes_nothing(project, runner):
    project.environment["LESSONBAKE_RUNNER"] = runner
    first = """
        import collections, random, helper
        import numpy as np
        helper.K = 5
        xs, tally, rows = [1], collections.defaultdict(int), open("rows.txt", "rb", buffering=0)
        def total(k): return sum(xs) * k
    """
    second = (
        "xs.append(10)\nprint(len(tally), rows.readline(), random.random() == random.Random(0).random(), 'y' in dir())"
    )
    page = project.build(
        run(first, "id=p")
        + "A {{ total(2) }} {{ xs.pop() }} {{ len(xs) }} {{ tally['k'] }} {{ (y := 3) }} {{ rows.read(3).decode() }}"
        + " {{ random.random():.3f }} {{ helper.f() }} {{ print('noise') or 1 }} {{ np.float64(1) / 0 > 1 }}.\n"
        + run(second, "continue")
        + "B {{ total(2) }} {{ in p: total(3) }} {{ p.xs.pop() }} {{ p.xs }}.",
        {"helper.py": "K = 1\ndef f(): return K * 11\n", "rows.txt": "one\ntwo\n"},
    )
    assert page.shows("A 2 1 1 0 3 one 0.844 55 1 True.", "dir()) 0 b'one\\n' True False B 22 33 10 [1, 10].")
    assert not (project.root / "content/__pycache__").exists()


def test_a_quote_cannot_write_files(project):
    assert_problems(
        project.fail(run("x = 1") + "{{ open('a', 'w').write('x') }}"), ("index.md:4", "cannot change files")
    )


def test_a_footnote_is_answered_where_it_is_typed(project):
    page = project.build(run("a = 1") + "Text[^n]\n\n[^n]: Was {{ a }}.\n\n" + run("a = 2"))
    assert page.shows("Was 1.")


def test_named_programs_share_plain_data(project):
    first = """
        import collections
        import numpy as np
        Fit = collections.namedtuple("Fit", "slope offset")
        K, fit, grid, tally = 11, Fit(2.5, 1), np.arange(4), collections.defaultdict(lambda: 0, a=3)
        def f(x): return K * x
        print("said")
    """
    page = project.build(
        "Early {{ b.K }}.\n"
        + run(first, "id=a quiet")
        + run("K = 22\ndef f(x): return K * x", "id=b")
        + "{{ in a: f(2) }} {{ f(2) }} {{ a.K * b.K }} {{ a.fit.slope }} {{ a.grid.sum() }} {{ a.tally['a'] }}"
        + " {{ math.floor(a.fit.slope) }} {{ [a * 2 for a in a.grid] }} {{ a.printed.strip() }}"
    )
    assert page.shows("Early 22.", "22 44 242 2.5 6 3 2 [0, 2, 4, 6] said")


def test_what_a_robot_plotted_and_did(project):
    program = "from bugbot import *\nconnect()\nplot('h', 1)\nturn(90)\nplot('h', 2.5)"
    page = project.build(run(program, "id=drive") + "{{ drive.plots['h'] }} {{ abs(drive.robot.heading - 90) < 6 }}")
    assert page.shows("[1.0, 2.5] True")


def test_names_that_do_not_resolve(project):
    quotes = {
        "f(a.n)": "mixes `a.n` with the bare name `f`",
        "a.g": "quote inside the program, with `in a: …`",
        "a.thing": "holds a Thing",
        "a.thnig": "Did you mean `thing`?",
        "a": "is a program, not a value",
        "n": "`n` is in program `a`: write `a.n`",
        "later": "set in a later block",
        "both": "could mean the program of that name or a variable",
        "both.x": "could mean the program of that name or a variable",
        "in c: 1": "no program named `c`",
        "in a: n + both.x": "cannot also use `both.x`",
        "a.robot": "never calls `connect()`",
        "a.plots": "own record or its variable",
        "bth.x": "Did you mean `both`?",
    }
    problems = project.fail(
        run("n = plots = 1\ndef g(): pass\nclass Thing: pass\nthing = [Thing()]", "id=a")
        + run("both = x = 1\ndef f(x): return x", "id=both")
        + "".join(f"{{{{ {quote} }}}}\n" for quote in quotes)
        + run("later = 1", "continue")
    )
    assert_problems(problems, *((f"index.md:{11 + line}", words) for line, words in enumerate(quotes.values())))


def test_a_quote_with_no_program(project):
    assert project.build("{{ 6 * 7 }} {{ math.pi:.2f }}").shows("42 3.14")
    assert_problems(project.fail("Text.\n\n{{ x }}"), ("index.md:3", "no program above"))


def test_quotes_from_another_page(project):
    files = {"a/fit.md": run("K = 2\ne = 50 * K\ndef f(): return -e", "id=p"), "draft.md": "---\ndraft: true\n---\n"}
    page = "{{ page('a/fit.md').p.e }} {{ page('a/fit.md').p(K=4).e }} {{ in page('a/fit.md').p(K=4): f() }}"
    assert project.build(page, files).shows("100 200 -200")
    assert project.outcome["programs_run"] == 2
    assert_problems(
        project.fail("{{ page('fit.md').p.e }}\n{{ page('a/fit.md').q.e }}\n{{ page('draft.md').p.e }}"),
        ("index.md:1", "Did you mean `a/fit.md`?"),
        ("index.md:2", "Its programs are `p`"),
        ("index.md:3", "is a draft"),
    )


def test_a_slip_in_a_quote_is_never_plain_text(project):
    slips = [
        "{{ a",
        "{{ a }",
        "{{ }}",
        "{{ a + }}",
        "{{ f(a }}",
        "{{ d[“k”] }}",
        "{{ in p a }}",
        "`a`{.qoute}",
        "`a` {.quote}",
    ]
    slips += ["<p>{{ a</p>", "![{{ a](https://example.com/a.png)", "{{ a) + (b }}"]
    problems = project.fail("\n\n".join(slips))
    assert [problem.split(": ")[0] for problem in problems] == [f"index.md:{2 * n + 1}" for n in range(len(slips))]


def test_an_endless_quote_is_blamed_and_not_its_program(project):
    problems = project.fail(run("import itertools", "timeout=2") + "{{ sum(itertools.count()) }}")
    assert_problems(problems, ("index.md:4", "time limit of 2 s"))


def test_a_quote_cannot_write_through_an_open_database(project):
    program = run("import sqlite3\ndb = sqlite3.connect('a.db')\ndb.execute('create table t (x)')")
    problems = project.fail(program + "{{ db.executescript('insert into t values (1)').rowcount }}")
    assert_problems(problems, ("index.md:6", "OperationalError"))


def test_a_quote_can_use_the_programs_threads(project):
    first = "import concurrent.futures as f\npool = f.ThreadPoolExecutor(1)\npool.submit(abs, 1).result()"
    assert project.build(run(first) + "Is {{ pool.submit(abs, -2).result() }}." + "\n" + run("", "continue")).shows(
        "Is 2."
    )
