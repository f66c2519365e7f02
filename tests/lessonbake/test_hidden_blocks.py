"""Live prose and Run go past a `hide` block wherever visible code gives all that they need, and nowhere else."""

import json

from driver import run
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted

ROBOT = "from bugbot import *\nconnect()\n"
NUMPY = "import numpy as np\n"
# Visible code, the hidden code after it, quotes that may follow a run, and quotes that must not. Most of those come out
# the same without the hidden code, but would not with a reader's values.
CASES = [
    ("a, b = 1, 2", "secret = a + b\nprint(secret)", ["a + b"], ["secret"]),
    ("a, b = 1, 2", "a = min(a, 5)", ["b"], ["a"]),
    ("a, b = 1, 2\ndef f(): return a\ndef g(): return b", "if b > 9: a = 0", ["g()"], ["a", "f()"]),
    ("a, b = 1, 2\ndef clip():\n    global a\n    if a > 9: a = 9", "clip()", ["b"], ["a"]),
    ("c = 1", "print([c for c in 'ab'], (lambda c: c)(2))\ndef f():\n    c = 2", ["c"], []),
    ("xs = [1, 2]\nboth = {'xs': xs}\nys = [1, 2]", "xs.sort()\nprint(max(ys))", ["ys[0]"], ["xs[0]", "both['xs'][0]"]),
    ("xs, ys = [1], [2]\ndef clip(v):\n    if v[0] > 9: v[0] = 9", "clip(xs)", ["ys[0]"], ["xs[0]"]),
    ("import heapq\nxs, ys = [1], [2]", "heapq.heappush(xs, 5)", ["ys[0]"], ["xs[0]"]),
    ("class A:\n    n = 0\n    def up(self): self.n += 1\na, b = A(), A()", "a.up()", ["b.n"], ["a.n >= 0"]),
    (NUMPY + "a, b = np.ones(3), np.ones(3)\nv = a[:2]", "np.add(a, 1, out=a)\nb.sum()", ["b.sum()"], ["v.min() > 0"]),
    ("it, n = iter([1, 1]), 2", "next(it)", ["n"], ["next(it)"]),
    ("import random\nx = random.random()", "random.random()", ["x"], ["random.random() < 2"]),
    ("from random import gauss\nx = 1", "import random\nrandom.seed(1)", ["x"], ["gauss(0, 1) < 99"]),
    ("import random", "print(1)", ["random.random()"], []),
    (NUMPY + "np.random.rand()", "np.random.rand()", ["np.sqrt(4)"], ["np.random.rand() < 2"]),
    (NUMPY + "a, b = (np.random.default_rng() for _ in 'ab')", "a.random()", ["b.random()"], ["a.random() < 2"]),
    (ROBOT + "gap = distance()", "forward(50, 5)", ["gap"], ["clock() < 99", "P.robot.collisions == -1"]),
    (ROBOT + "plot('a', 1)", "print(1)", ["clock()", "P.plots['a'][0]"], []),
    ("import helper\nn = 1", "helper.up()", ["n"], ["helper.count < 9"]),
    ("import helper", "print(helper.count)", ["helper.count"], []),
    ("from lessonbake.simulation import record\nn = 1\nrecord('ill', n=3)", "record('ill', n=3)", ["n"], ["P.ill.n"]),
    (NUMPY + "a = np.ones(1) / 3", "np.set_printoptions(precision=2)", ["a[0]"], ["str(a)"]),
    ("n = 1\nprint(n)", "print('more')", ["P.n", "P(n=2).n"], ["len(P.printed)"]),
    ("n = 1", "k = 2", ["P.n"], ["P.k", "P(k=3).n"]),
    ("import os\nn = 1", "os.getlogin = lambda: 'mock'", [], ["n"]),
]
HELPER = "count = 0\ndef up():\n    global count\n    count += 1"


def page_data(project):
    [data] = (json.loads(data) for path, data in project.published().items() if path.startswith("_programs/"))
    return data


def test_a_quote_is_live_just_where_hidden_code_cannot_have_changed_it(project):
    page, expected = "---\nfiles: [helper.py]\nbrowser: cdn\n---\n", []
    for number, (visible, hidden, live, fixed) in enumerate(CASES):
        quotes = " ".join(f"{{{{ {quote.replace('P', f'p{number}')} }}}}" for quote in live + fixed)
        page += run(visible, f"id=p{number}") + run(f"{hidden}  # secret", "continue hide") + quotes + "\n\n"
        expected += [(hidden, quote, quote in live) for quote in live + fixed]
    project.with_run().build(page, {"helper.py": HELPER})
    quotes = page_data(project)["quotes"]
    assert [case for case, quote in zip(expected, quotes, strict=True) if bool(quote["live"]) != case[2]] == []
    assert not project.publishes("secret")
    before = project.published()
    project.build(page + "\n")
    assert (project.outcome["programs_run"], project.published()) == (0, before)


def test_a_program_runs_if_its_visible_blocks_need_nothing_of_a_hidden_one_before_them(project):
    programs = [
        ("n = 1", "import subprocess, secret_helper\nsecret = open('private.txt').read()", "print(n)"),
        ("n = 1", "n = secret = 5", "n = 2\nprint(n)"),
        ("import random", "random.random()", "random.seed(1)\nprint(random.random())"),
        ("n = 1", "n = max(n, 0)", "print(n)"),
        ("import random", "random.random()", "print(random.random() < 2)"),
        (ROBOT, "forward(50, 5)", "print(clock() < 99)"),
        ("n = 1", "open('made.txt', 'w').write('x')", "print(open('made.txt').read())"),
        ("from decimal import *", "getcontext().prec = 3", "print(Decimal(1) / 3)"),
    ]
    again = run("secret_helper.x = secret = 2", "continue hide") + run("print(n)", "continue")
    pieces = [run(first) + run(hidden, "continue hide") + run(last, "continue") for first, hidden, last in programs]
    pieces[0] += again
    files = {"private.txt": "secret", "secret_helper.py": "x = 1"}
    page = project.with_run().build("---\nbrowser: cdn\n---\n" + "".join(pieces), files)
    assert page.values("div", "data-runs") == ["_p0 _p1 _p2"]
    [note] = project.outcome["notes"]
    assert "needs a `hide` block" in note
    assert project.build(project.source("index.md") + "More words.").values("div", "data-runs") == ["_p0 _p1 _p2"]
    assert project.outcome["programs_run"] == 0
    assert not project.publishes("secret")


def test_prose_follows_a_readers_run_past_hidden_blocks(project, kit, browser):
    first = "N = 2\nk = 1\ndef f():\n    return N * 10"
    project.with_run().build(
        run(first, "id=a")
        + run("k = secret = 7\nprint('hidden')", "continue hide")
        + run("m = N + 1\nprint(m)", "continue")
        + run("print(m * secret)", "continue hide")
        + "{{ m }} {{ f() }} {{ a.m }} {{ a(N=5).m }} {{ k }}\n\n"
        + run("x = 1")
        + run("print(x)", "continue hide")
        + "{{ x }}"
    )
    assert "agrees with the build, in 2 trials" in project.command("check", "--browser").stdout
    with hosted(project) as address, reading(browser, address) as page:
        quotes = page.locator("main [data-q]")
        expect(Block(page, "p0-0").run().status).to_have_text("Finished.")
        Block(page, "p0-0").run(first.replace("2", "4"))
        Block(page, "p1-0").run("x = 9")
        expect(quotes).to_have_text(["5", "40", "5", "6", "7", "9"])
        expect(page.locator(".quote.original")).to_have_text(["7"])
        expect(Block(page, "p0-2").printed).to_have_text("5")
        expect(page.locator("#_p0-1")).to_have_attribute("data-original", "From the original run")
        Block(page, "p0-0").run(first.replace("N * 10", "k"))
        expect(page.locator(".quote.original")).to_have_text(["20", "7"])  # the edit has made `f()` need hidden code
