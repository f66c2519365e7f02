"""Run, live prose and Check, in Chromium, on a plain static host and under a subpath."""

import pytest
from driver import Project, run, task
from playwright.sync_api import expect
from reader import Block, reading, unversioned
from sample import hosted, violations

pytestmark = pytest.mark.xdist_group("run")  # one worker builds the site once

ROBOT = "from bugbot import *\nconnect()\n"
DRIVE = ROBOT + "forward(60, 20)\nplot('y', position()[1])\nwait(1)\nplot('y', 0)\nprint(round(position()[1], 3))"
PROGRAMS = (
    "---\nfiles: [helper.py, data]\n---\n"
    + run("print('one')")
    + run("from helper import name\nprint(name, open('data/é 1.txt').read())")
    + run("print(name.upper())", "continue")
    + run("age = int(input('Age? '))\nprint(age + 1, input())", r'input="35\nyes"')
    + run(DRIVE, 'caption="The drive." alt="Up and down"')
    + run("import numpy as np\nprint(np.random.default_rng().normal(size=2).round(4))")
)
FIT = "WIDTH = 8\nerror = 100 / WIDTH\nseen = []\ndef at(x):\n    seen.append(x)\n    return x / WIDTH\n"
PROSE = (
    "---\ntitle: Width {{ fit.WIDTH }}\n---\n"
    + run(FIT, "id=fit")
    + "A {{ error }} B {{ at(4) }} C {{ len(seen) }} D {{ WIDTH:words }} E {{ fit(WIDTH=50).error }}\n"
    + '[low]{check="error < 20"}\n'
    + "F {{ fit.error + other.n }} G {{ fit.error + half.n }} H {{ page('b.md').far.x }} I {{ other.n }}\n"
    + "$w = {{ WIDTH }}$ $v = {{ 5 - WIDTH }}$ `W = {{ WIDTH }}`{.quote}\n\n<div>{{ WIDTH }}</div>\n\n"
    + run("n = 1", "id=other")
    + run("n = 2", "id=half")
    + run("n += 1\nprint('hidden', n)", "continue hide")
)
STOPPER = ROBOT + "while distance() > 12:\n    forward(40)\n    wait(0.05)\nstop()"
TASKS = (
    run("data = [3, 4]", "id=setup")
    + task(
        "id=wall world=wall",
        starter=ROBOT,
        solution=STOPPER + "  # secret-answer",
        mark="assert not robot.collisions, 'It hit the wall.'\nassert 4 < robot.ahead < 16, 'Stop <b>10</b> cm away.'",
    )
    + task(
        "id=sum after=setup timeout=2",
        starter="def total(xs):\n    return 0",
        solution="def total(xs):\n    return sum(xs)\nanswer = total(data)",
        mark="assert abs(program.total(program.data) - solution.answer) < 1, 'Add them up.'",
    )
)
SUMS = (
    "# Total {{ a.x }}\n\n"
    + run("x = 2\nprint(x)", "id=a")
    + run("print(x + 1)", "continue")
    + run("y = 5", "id=b")
    + '{{ a.x + b.y }} $\\mathbf{ {{ a.x }} } + z^2$ $\\frac12 {{ a.x }}$\n\n<progress value="{{ a.x }}"></progress>\n'
)
FILES = {
    "programs.md": PROGRAMS,
    "helper.py": "name = 'helped'",
    "data/é 1.txt": "read",
    "prose.md": PROSE,
    "sums.md": SUMS,
    "b.md": run("x = 7", "id=far"),
    "tasks.md": TASKS,
    "site.yaml": "courses:\n- title: Club\n  units:\n  - lessons: [tasks.md, b.md]",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory, kit):
    project = Project(tmp_path_factory.mktemp("run")).with_run()
    project.build(files=FILES)
    assert "notes" not in project.outcome
    return project


@pytest.fixture(scope="module")
def address(built):
    with hosted(built) as address:
        yield address


@pytest.fixture(scope="module")
def programs(browser, address):
    """One page for several tests, since Python takes seconds to start."""
    with reading(browser, address + "programs/", permissions=["clipboard-read", "clipboard-write"]) as page:
        yield page
        assert [url for url in page.requested if not url.startswith(address)] == []
        assert unversioned(page.requested) == []


def test_nothing_heavy_loads_until_it_is_wanted_and_the_page_needs_no_script(browser, address):
    with reading(browser, address + "programs/") as page:
        expect(Block(page, "p0-0").button("Run")).to_be_visible()
        page.wait_for_load_state("networkidle")
        assert [url for url in page.requested if "/_browser/" in url or "/_programs/" in url] == []
    with reading(browser, address + "programs/", java_script_enabled=False) as page:
        expect(Block(page, "p1-1").printed).to_have_text("HELPED")
        expect(page.locator(".replay svg")).to_be_visible()
        assert page.locator("main button").count() == 0


def test_each_run_starts_clean(programs):
    block = Block(programs, "p0-0")
    block.run(
        "import builtins, math, random, sys, numpy\nimport helper\nleft = builtins.leak = math.pi = helper.name = 3\n"
        "numpy.set_printoptions(precision=1)\nopen('new.txt', 'w').write('x')\nopen('helper.py', 'w')\n"
        "print(random.random())\nopen('/new.txt', 'w')\nimport os\nos.close(2)"
    )
    first = block.printed.text_content()
    block.run(
        "import math, os, random, helper, numpy\nassert not os.path.exists('/new.txt')\nos.write(2, b'')\n"
        "print(random.random())\n"
        "print(math.pi, helper.name, os.path.exists('new.txt'), 'left' in globals(), numpy.array([0.123]))\nleak"
    )
    assert block.printed.text_content() == f"{first}\n3.141592653589793 helped False False [0.123]"
    expect(block.panel).to_contain_text("NameError: name 'leak' is not defined")
    assert block.run("import random\nprint(random.random())", "Another seed").printed.text_content() != first


def test_an_error_points_at_the_readers_line(programs):
    block = Block(programs, "p1-1").run("def shout(text):\n    return txet.upper()\nprint('before')\nshout(name)")
    expect(block.printed).to_have_text("before")
    expect(block.panel).to_contain_text("and text elsewhere")
    expect(block.node.locator(".fault")).to_have_text("return txet.upper()")
    assert block.panel.get_by_role("button").all_text_contents() == ["Line 4", "Line 2, shout()"]
    assert violations(programs) == []
    expect(block.run("x = 1\nif x\n    pass").panel).to_contain_text("SyntaxError: expected ':'Line 2")
    expect(block.run("if name:\nx").panel).to_contain_text("after 'if' statement on line 1")
    expect(block.run("exit('Bye')").printed).to_have_text("Bye")
    expect(block.run("def f(): f()\nf()").panel).to_contain_text("RecursionError")


def test_a_continue_block_runs_with_the_readers_earlier_blocks(programs):
    first, second = Block(programs, "p1-0"), Block(programs, "p1-1")
    first.edit("name = '<b>mine</b>'")
    expect(second.run("print(name.upper())").printed).to_have_text("<B>MINE</B>")
    expect(first.printed).to_have_count(0)
    first.run("1 / 0")
    expect(second.printed).to_have_text("HELPED")
    expect(second.node).to_have_attribute("data-original", "From the original run")
    second.button("Reset").click()
    expect(first.printed).to_have_text("helped read")
    expect(first.panel).to_have_count(0)
    second.button("Undo reset").click()
    expect(first.code).to_have_text("1 / 0")


def test_input_asks_the_reader(programs):
    block = Block(programs, "p2-0")
    field = block.node.get_by_label("Your answer")
    block.start()
    expect(field).to_have_value("35")
    programs.keyboard.type("12\n")
    expect(field).to_have_value("yes")
    expect(block.printed).to_have_text("Age? 12")
    programs.keyboard.press("Enter")
    expect(block.printed).to_have_text("Age? 12\nyes\n13 yes")
    block.edit(
        "while True:\n    try:\n        n = int(input('n? '))\n        break\n    except:\n        print('no')"
    ).start()
    field.fill("x")
    field.press("Enter")
    expect(block.printed).to_have_text("n? x\nno\nn?")
    block.button("Stop").click()
    expect(block.status).to_have_text("Stopped.")
    block.edit("for n in range(12_000): print(n)\ninput('Name? ')").start()
    expect(block.printed).to_contain_text("11999\nName?")
    block.button("Stop").click()


def test_the_chart_and_replay_are_drawn_again_and_another_robot_differs(programs):
    block = Block(programs, "p3-0")
    published = block.printed.text_content()
    assert block.run().printed.text_content() == published
    expect(block.node.get_by_role("img", name="Up and down")).to_be_visible()
    assert block.run(name="Another robot").printed.text_content() != published
    expect(block.status).to_have_text("Finished. This is robot 1.")
    block.run(DRIVE.replace("'y'", "'ahead'") + "\nwait(2)")
    expect(block.node.locator("figure")).to_contain_text("ahead")
    expect(block.node.locator("figure figcaption")).to_have_text("Figure 1. The drive.")
    block.node.get_by_role("slider").fill("22")
    expect(block.node.locator(".chart .cursor")).to_have_count(1)
    with programs.expect_download() as download:
        block.node.get_by_role("link", name="Chart data (CSV)").click()
    assert download.value.path().read_text("utf-8-sig").startswith("series,time,value\nahead,")
    block.button("Reset").click()
    expect(block.printed).to_have_text(published)


def test_numpy_gives_what_was_baked(programs):
    block = Block(programs, "p4-0")
    published = block.printed.text_content()
    assert block.run().printed.text_content() == published
    expect(block.status).to_have_text("Finished.")


def test_the_keyboard_runs_indents_and_is_never_trapped(programs):
    block, keys = Block(programs, "p0-0").edit("if True:"), programs.keyboard
    keys.press("Enter")
    keys.press("Shift+Tab")
    keys.press("Tab")
    keys.insert_text("print('by key')")
    keys.press("Control+Enter")
    expect(block.printed).to_have_text("by key")
    keys.press("Tab")
    expect(block.button("Run")).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Home")
    keys.press("Escape")
    keys.press("Tab")
    expect(block.button("Run")).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Tab")
    expect(block.button("Run")).to_be_focused()


def test_copy_and_download_give_the_readers_code(programs):
    Block(programs, "p1-0").edit("a = 1")
    block = Block(programs, "p1-1").edit("b = '<é>'")
    block.button("Copy").click()
    assert programs.evaluate("navigator.clipboard.readText()") == "b = '<é>'\n"
    with programs.expect_download() as download:
        block.button("Download").click()
    assert download.value.path().read_text("utf-8").endswith("\n\na = 1\n\nb = '<é>'\n")


def test_output_streams_stop_ends_a_loop_and_nothing_is_downloaded_again(programs):
    block = Block(programs, "p0-0").run("import numpy")
    requested = len(programs.requested)
    block.edit("print('so far')\nwhile True: pass").start()
    expect(block.printed).to_have_text("so far")
    block.button("Stop").click()
    expect(block.status).to_have_text("Stopped.")
    block.run("n = 0\nwhile True:\n    n += 1\n    print(n)")
    expect(block.status).to_contain_text("it printed too much")
    assert len(block.printed.text_content()) < 100_000
    expect(block.run("import os\nos.abort()").status).to_contain_text("Python crashed")
    expect(block.run("import numpy\nprint(numpy.arange(2))").printed).to_have_text("[0 1]")
    assert programs.requested[requested:] == []


def prose_of(page):
    """Each quote's text, and then how it is marked."""
    return page.eval_on_selector_all(
        "main [data-q]", "all => all.map(each => [each.textContent, ...[...each.classList].slice(1)].join(' '))"
    )


def test_a_failed_download_is_tried_again_and_prose_follows_an_edited_run_until_reset(browser, address):
    with reading(browser, address + "prose/") as page:
        page.route("**/*.wasm", lambda route: route.abort())
        block = Block(page, "p0-0").run()
        expect(block.status).to_contain_text("could not be downloaded")
        page.unroute_all()
        expect(block.run().status).to_have_text("Finished.")

        published = prose_of(page)
        assert published == [
            "8",
            "12.5",
            "0.5",
            "0",
            "eight",
            "2.0",
            "low",
            "13.5",
            "15.5",
            "7",
            "1",
            "w=8",
            "v=−3",
            "8",
            "8",
        ]
        block.run(FIT.replace("8", "4"))
        assert prose_of(page) == [
            *("4 live changed", "25.0 live changed", "1.0 live changed", "0 live", "four live changed", "2.0 live"),
            *("lowno longer true false", "26.0 live changed", "15.5 original", "7", "1"),
            *("w=4 live changed", "v=−3 original", "4 live changed", "4 live changed"),
        ]
        page.get_by_role("button", name="no longer true").click()
        expect(page.get_by_role("dialog")).to_contain_text("error = 25.0")
        assert violations(page) == []
        page.keyboard.press("Escape")

        Block(page, "p1-0").run("n = 10")
        assert prose_of(page)[7:11] == ["35.0 live changed", "15.5 original", "7", "10 live changed"]
        block.run("WIDTH = 4")
        assert prose_of(page)[:3] == ["4 live changed", "12.5 original", "0.5 original"]
        block.run("1 / 0")
        assert prose_of(page)[:2] == ["8 original", "12.5 original"]
        Block(page, "p2-0").run("n = 5")
        expect(page.locator("#_p2-1")).to_have_attribute("data-original", "From the original run")
        for name in ("p0-0", "p1-0", "p2-0"):
            Block(page, name).button("Reset").click()
        expect(page.locator("[data-original]")).to_have_count(0)
        assert prose_of(page) == published


def test_nothing_old_passes_for_new_whatever_is_pressed(browser, address):
    with reading(browser, address + "sums/") as page:
        first, later, other = (Block(page, name) for name in ("p0-0", "p0-1", "p1-0"))
        first.run("x = 7\nprint(x)")
        assert prose_of(page) == [
            "7 live changed",
            "12 live changed",
            "\U0001d7d0+z2 original",
            "12(7) live changed",
            "",
        ]
        expect(page.locator("progress")).to_have_class("original")
        assert page.title().startswith("Total 7")

        first.edit("x = 2\nprint(x)")
        expect(first.status).to_contain_text("Edited")
        expect(later.node).to_have_attribute("data-original", "From an earlier run")

        other.edit("import time\ntime.sleep(2)\ny = 6").start()
        expect(other.status).to_have_text("Running…")
        first.button("Reset").click()
        other.wait()
        assert prose_of(page)[:2] == ["2", "7 original"]

        first.run("x = 3")
        first.edit("print(500)\nwhile True: pass").start()
        expect(first.printed).to_have_text("500")
        expect(later.node).to_have_attribute("data-original", "From an earlier run")
        first.button("Stop").dblclick()
        first.wait()
        expect(first.code).to_contain_text("while True")
        expect(other.run("y = 1").status).to_have_text("Finished.")
        assert prose_of(page)[1] == "7 original"


def test_a_number_says_where_it_came_from(browser, address):
    with reading(browser, address + "prose/") as page:
        card = page.get_by_role("dialog")
        page.get_by_role("button", name="0.5", exact=True).press("Enter")
        expect(card.locator("pre")).to_have_text("at(4)")
        card.get_by_role("link").click()
        expect(page.locator("#_p0-0")).to_be_focused()
        page.get_by_role("button", name="7", exact=True).click()
        card.get_by_role("link", name="Go to the program far").click()
        expect(page).to_have_url(address + "b/#_p0-0")
        assert unversioned(page.requested) == []
        assert [url for url in page.requested if "/_browser/" in url] == []


def test_check_gives_the_builds_verdicts_and_shows_progress(browser, address, built):
    assert not built.publishes("secret-answer")
    with reading(browser, address + "tasks/") as page:
        wall, total = Block(page, "t0-0"), Block(page, "t1-0")
        expect(wall.check()).to_have_text("Not yetStop <b>10</b> cm away.")
        expect(wall.check("")).to_contain_text("has no robot yet")
        gap = wall.run(ROBOT + "print(distance())").printed.text_content()
        expect(wall.check(f"{ROBOT}forward(50, {gap} - 10)\nwait(1)")).to_contain_text("It must work every time.")
        expect(wall.node.locator(".replay")).to_be_visible()
        expect(wall.check(ROBOT + "while True:\n    wait(1)")).to_contain_text("more than 600 seconds")
        expect(wall.check(STOPPER)).to_contain_text("Passed")
        assert violations(page) == []
        expect(page.locator("[data-lesson='tasks/'] .progress")).to_have_text("1/2")

        with page.expect_download() as download:
            total.button("Download").click()
        assert download.value.path().read_text().startswith("data = [3, 4]\n\ndef total")
        expect(total.check("def totl(xs): pass")).to_contain_text("needs to define total, outside any function. If")
        expect(total.check("def total(xs):\n    return xs[9]")).to_contain_text(
            "IndexError: list index out of rangeLine 2"
        )
        expect(total.check("def total(xs): pass")).to_contain_text("This could not be marked")
        expect(total.check("total = '7'")).to_contain_text("It used total, whose type is str")
        expect(total.check("def total(xs):\n    while True: pass")).to_contain_text("still running after 2 seconds")
        expect(total.check("def total(xs):\n    return xs[0] + xs[1]")).to_contain_text("Passed")
        page.goto(address + "b/")
        expect(page.get_by_role("img", name="2 of 2 tasks passed")).to_have_text("✓")
