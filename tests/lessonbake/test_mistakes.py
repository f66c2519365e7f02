"""A beginner's mistakes, made on a phone."""

import pytest
import sample
from driver import Project, run, task
from playwright.sync_api import expect
from reader import Block, reading

ROBOT = "from bugbot import *\nconnect()\n"
FILLER = "\nFiller\n" * 40 + "\n"
PAGE = (
    run("print(1)")
    + run("size = 1\nprint('same')")
    + FILLER
    + run("print('size', 6 / size)", "continue")
    + task(
        starter="def half(n):\n    pass", solution="def half(n):\n    return n / 2", mark="assert program.half(4) == 2"
    )
)
# The code, the part of it that is marked, and some of the advice.
MISTAKES = [
    ("For i in range(4):\n    print(i)", "For", "Write for in small letters"),
    ("whlie True:\n    pass", "whlie", "Did you mean while?"),
    ("print(30cm)", "30cm", "just the number, 30"),
    ("a = 1\n  b = 2", "b", "starts too far in"),
    ("if True:\nprint(1)", "print(1)", "four more spaces"),
    ("if True:", "if", "needs at least one line under it"),
    ("if True:\n    a = 1\n  b = 2", "b", "does not line up"),
    ('print("hello)', '"hello)', "quote mark is missing"),
    ("print(“hello”)", "“", "curly"),
    ('print("hello”)', "”", "curly"),
    ("if 1 = 1:\n    pass", "=", "write =="),
    ("print((1)", "(", "never closed"),
    ('print("😀", "side " + 3)', '"side " + 3', "str(3)"),
    ("for i in range(4.5):\n    pass", "range(4.5)", "whole number"),
    (ROBOT + "while distance > 15:\n    pass", "distance", "after it: distance()"),
    ("points = [\n    (1, 2)\n    (3, 4),\n]", "(1, 2)", "comma after (1, 2)"),
    (ROBOT + "time.sleep(1)", "time", "Use wait"),
    (ROBOT + "import time\nforward(50)\ntime.sleep(0.01)", "time.sleep", "Use wait"),
    (ROBOT + "foward(50)", "foward", "Did you mean forward?"),
    ("TEST = tset = 1\nprint(test)", "test", "TEST and tset elsewhere"),
    ("spede = 1\nprint(speed)", "speed", "speed here, and spede elsewhere"),
]


@pytest.fixture(scope="module")
def page(tmp_path_factory, browser, kit):
    project = Project(tmp_path_factory.mktemp("mistakes")).with_run()
    project.build(PAGE)
    with sample.hosted(project) as address, reading(browser, address, viewport={"width": 360, "height": 700}) as page:
        yield page


pytestmark = pytest.mark.xdist_group("mistakes")  # so that Python starts once


def test_each_is_marked_at_its_place_and_explained(page):
    block = Block(page, "p0-0")
    for code, marked, advice in MISTAKES:
        block.run(code)
        assert advice in block.panel.inner_text(), code
        assert block.panel.locator(".at-fault").all_text_contents() == [marked], code
        assert "".join(block.code.locator(".at-fault").all_text_contents()) == marked, code
    assert "Did you mean" not in block.panel.inner_text()
    expect(block.run("import time\ntime.sleep(0.01)").panel).to_have_count(0)  # with no robot, it is no mistake


def test_check_explains_them_too(page):
    block = Block(page, "t0-0")
    expect(block.check("def half(n):\n    return 'half ' + n")).to_contain_text("str(n)")
    expect(block.panel.locator(".at-fault")).to_have_text("'half ' + n")
    expect(block.check("def hlaf(n):\n    pass")).to_contain_text("If that is your hlaf, rename it.")


def test_a_link_at_the_button_leads_to_what_is_off_the_screen(page):
    first, second = Block(page, "p1-0"), Block(page, "p1-1")

    def follow(block, code, words, target):
        if code:
            block.edit(code)
        block.button("Run").evaluate("button => button.scrollIntoView({block: 'center'})")
        block.run()
        expect(target).not_to_be_in_viewport()
        block.node.get_by_role("link", name=words).click()
        expect(target).to_be_in_viewport()
        expect(target).to_be_focused()

    follow(first, "size = 2\nprint('same')", "↓ Go to what changed", second.printed)
    follow(first, "size = 0\nprint('same')", "↓ Go to the error", second.panel)
    first.edit("size = 30cm")
    follow(second, None, "↑ Go to the error", first.panel)
    first.button("Run").evaluate("button => button.scrollIntoView({block: 'center'})")
    first.run()
    expect(page.locator(".whereabouts")).to_have_count(0)
