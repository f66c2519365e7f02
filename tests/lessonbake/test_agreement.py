"""A reader is told when an unchanged program gives other figures than were published."""

from driver import run
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted, violations

THERE = "import sys\nthere = int(sys.platform == 'emscripten')\n"  # 0 in the build, and 1 in the browser
CHART = THERE + "from lessonbake import chart\nchart(lines={'a': [(x, x + (x == 70) * there * %s) for x in range(99)]})"
PAGE = (
    run(THERE + "print('same')", "id=printed")
    + run("print(there)", "continue")
    + run(THERE + "n = 5", "id=quoted")
    + "{{ there }} {{ n }} {{ printed.there + quoted.n }}\n\n"
    + run(CHART % 1)
    + run(THERE + "assert not there")
    + run(CHART % 1e-12 + "\nprint(0.3 + there * 1e-16)\nimport warnings\nthere or warnings.warn('only here')")
    + run(THERE + "import random\nprint(random.random())")
    + run("print(there)", "continue volatile")
)


def test_an_unchanged_program_that_differs_says_so_and_leaves_the_prose_alone(project, kit, browser):
    project.with_run().build(PAGE)
    with hosted(project) as address, reading(browser, address) as page:
        notices, quotes = page.locator(".panel.differs"), page.locator("main [data-q]")
        for pressed, shown in [("p0-0", "p0-1"), ("p1-0", "p1-0"), ("p2-0", "p2-0"), ("p3-0", "p3-0")]:
            block = Block(page, pressed).run()
            expect(Block(page, shown).panel.first).to_contain_text("You changed nothing")
            expect(block.status).to_contain_text("error" if pressed == "p3-0" else "the results differ")
        expect(notices).to_have_count(4)
        expect(quotes).to_have_text(["0", "5", "5"])
        expect(quotes).to_have_class(["quote"] * 3)
        assert violations(page) == []

        expect(Block(page, "p1-0").run(THERE + "n = 6").status).to_have_text("Finished.")
        expect(quotes.first).to_have_class("quote original")  # for the edit is not why it would move
        expect(quotes.nth(1)).to_have_text("6")
        Block(page, "p0-0").button("Reset").click()
        expect(notices).to_have_count(2)

        for name in ("p4-0", "p5-0"):
            expect(Block(page, name).run().status).to_have_text("Finished.")
        expect(Block(page, "p5-0").run(name="Another seed").status).to_have_text("Finished. This is seed 1.")
        expect(notices).to_have_count(2)
