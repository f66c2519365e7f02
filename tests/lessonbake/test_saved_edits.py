"""A reader's edits outlast reloads, and the author's changes."""

import json
import shutil

import pytest
from driver import run, task
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted, violations

FIRST, SECOND = run("a = 1\nb = 2\nprint(a + b)"), run("print('second')")
TASK = task(starter="x = 0", solution="x = 1", mark="assert program.x")
KEY = "lessonbake /site/ "
# As format version 1 stored them. Every later release must open this.
VERSION_1 = {
    "version": 1,
    "edits": [
        {"id": "1", "name": None, "original": "print('second')\n", "program": 0, "twin": 0, "code": "print('kept')\n"},
        {"id": "2", "name": "task t", "original": "x = 0\n", "program": 0, "twin": 0, "code": "x = 5\n"},
    ],
    "passed": ["t"],
    "tasks": 1,
    "done": 1,
}


@pytest.fixture
def page(browser, project, kit):
    project.with_run().build(FIRST + SECOND + TASK)
    with hosted(project) as address, reading(browser, address) as page:
        page.context.route("**/pyodide/**", lambda route: route.abort())  # Python would only slow these tests
        yield page


def stored(page):
    return page.evaluate("key => localStorage[key]", KEY)


def test_edits_follow_their_blocks_when_the_author_inserts_one(page, project):
    Block(page, "p1-0").edit("print('mine')")
    Block(page, "t0-0").edit("x = 2")
    page.reload()
    expect(Block(page, "p1-0").code).to_have_text("print('mine')")
    project.build(run("print('new')") + FIRST + SECOND + TASK.replace("id=t", "id=new") + TASK)
    page.reload()
    expect(Block(page, "p2-0").code).to_have_text("print('mine')")
    expect(Block(page, "p2-0").status).to_contain_text("your saved edit")
    expect(Block(page, "t1-0").code).to_have_text("x = 2")
    assert (page.locator(".cm-editor").count(), page.locator(".offer").count()) == (2, 0)


def test_the_reader_chooses_when_the_author_has_changed_the_program(page, project):
    block, offer = Block(page, "p0-0").edit("a = 10"), page.locator(".offer")
    project.build(FIRST.replace("b = 2", "b = 3") + SECOND)
    for _ in range(2):  # it is kept until they do
        page.reload()
        expect(offer).to_contain_text("The author has changed this program")
    expect(block.node).to_contain_text("b = 3")
    assert violations(page) == []
    offer.get_by_role("button", name="Keep this version").click()
    assert json.loads(stored(page))["edits"] == []
    offer.get_by_role("button", name="Undo").click()
    offer.get_by_role("button", name="Use my version").click()
    page.reload()
    expect(block.code).to_have_text("a = 10")
    expect(offer).to_have_count(0)


def test_an_edit_of_a_program_that_has_gone_is_still_offered(page, project):
    Block(page, "p1-0").edit("print('<mine>')")
    project.build("Only words now.")
    page.reload()
    expect(page.locator(".offer pre")).to_have_text("print('<mine>')")


def test_reset_can_be_undone_after_a_reload_and_after_more_typing(page):
    block = Block(page, "p0-0").edit("a = 10")
    block.button("Reset").click()
    expect(block.button("Undo reset")).to_be_visible()
    page.reload()
    expect(block.button("Undo reset")).to_be_visible()
    expect(block.node).to_contain_text("b = 2")
    block.edit("a = 20")
    for code in ("a = 10", "a = 20"):
        block.button("Undo reset").click()
        expect(block.code).to_have_text(code)
        page.reload()
        expect(block.code).to_have_text(code)


def test_no_reset_loses_what_an_earlier_one_took_and_each_says_what_it_touched(page, project):
    project.build(run("a = 1") + run("b = 2", "continue") + run("c = 3", "continue"))
    page.reload()
    first, last = Block(page, "p0-0"), Block(page, "p0-2")
    first.edit("a = 10")
    last.button("Reset").click()
    expect(last.status).to_contain_text("from these blocks: 1 (of 3)")
    expect(first.status).to_contain_text("Your edit was reset")
    for code in ("c = 30", "c = 31", "c = 30"):
        last.edit(code).button("Reset").click()
        expect(last.status).to_contain_text("Your edit was reset")
    page.reload()
    for code in ("c = 30", "c = 31"):
        last.button("Undo reset").click()
        expect(last.code).to_have_text(code)
        expect(first.node).not_to_contain_text("a = 10")
    last.button("Undo reset").click()
    expect(last.status).to_contain_text("back in these blocks: 1 (of 3)")
    expect(first.code).to_have_text("a = 10")
    expect(last.code).to_have_text("c = 31")
    assert sorted(edit["code"].strip() for edit in json.loads(stored(page))["edits"]) == ["a = 10", "c = 30", "c = 31"]


def test_reset_with_storage_full_leaves_the_stored_edit(page):
    block = Block(page, "p0-0").edit("a = 10")
    page.evaluate("window.storage = localStorage")
    page.evaluate(FILL_STORAGE)
    block.button("Reset").click()
    expect(page.locator(".unsaved")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(block.code).to_have_text("a = 10")


def test_two_tabs_lose_nothing(page):
    other = page.context.new_page()
    other.goto(page.url)
    Block(other, "p1-0").edit("print('tab two')")
    Block(page, "p0-0").edit("one = 1")
    Block(other, "p0-0").edit("two = 2")
    page.reload()
    expect(Block(page, "p1-0").code).to_have_text("print('tab two')")
    expect(Block(page, "p0-0").code).to_have_text("two = 2")
    expect(page.locator(".offer")).to_contain_text("one = 1")

    Block(page, "p0-0").edit("much = 'work'")  # on the edit that the other tab has open
    Block(other, "p0-0").edit("two = 22")
    page.reload()
    page.locator(".offer", has_text="much").get_by_role("button", name="Use my version").click()
    expect(Block(page, "p0-0").code).to_contain_text("much")
    page.reload()
    expect(page.locator(".offer", has_text="two = 22")).to_be_visible()


def test_another_site_on_the_same_host_has_its_own_edits(page, project):
    Block(page, "p0-0").edit("a = 10")
    shutil.copytree(project.site, project.root / "other")
    page.goto(page.url.replace("/site/", "/other/"))
    expect(Block(page, "p0-0").edit("b = 20").code).to_have_text("b = 20")
    assert "a = 10" in stored(page)
    assert "b = 20" not in stored(page)


def test_the_first_format_opens_and_a_later_one_is_left_alone(page):
    page.evaluate("([key, text]) => localStorage[key] = text", [KEY, json.dumps(VERSION_1)])
    page.reload()
    for _ in VERSION_1["edits"]:
        page.get_by_role("button", name="Use my version").first.click()
    expect(Block(page, "p1-0").code).to_have_text("print('kept')")
    expect(Block(page, "t0-0").code).to_have_text("x = 5")
    expect(page.locator(".task-title")).to_have_attribute("data-passed", "✓ Passed")

    page.evaluate("key => localStorage[key] = '{\"version\": 99}'", KEY)
    page.reload()
    expect(Block(page, "p0-0").edit("a = 10").status).to_contain_text("will not save")
    assert stored(page) == '{"version": 99}'


BLOCK_STORAGE = """
    window.storage = localStorage;
    const refuse = () => { throw new DOMException('', 'SecurityError') };
    Object.defineProperty(window, 'localStorage', {configurable: true, get: refuse});
"""
FILL_STORAGE = """() => {
    Object.defineProperty(window, 'localStorage', {value: storage});
    for (let size = 1 << 23; size; size >>= 1) try { localStorage[size] = 'x'.repeat(size) } catch {}
}"""


def test_run_works_when_storage_is_blocked_and_when_it_is_full(page):
    page.context.unroute_all()
    page.add_init_script(BLOCK_STORAGE)
    page.reload()
    for state in ("blocked", "full"):  # in one page, since Python takes seconds to start
        if state == "full":
            page.evaluate(FILL_STORAGE)
        block = Block(page, "t0-0").edit(f"x = 1\nprint('{state}')")
        expect(block.status).to_contain_text("will not save")
        expect(block.check()).to_contain_text("Passed")
        expect(block.printed).to_have_text(state)
        expect(block.status).to_contain_text("will not save your pass")
        with page.expect_download() as download:
            page.locator(".unsaved").get_by_role("button", name="Save to a file").click()
        saved = json.loads(download.value.path().read_bytes())["pages"][""]
        assert (saved["passed"], saved["edits"][-1]["code"]) == (["t"], f"x = 1\nprint('{state}')\n")
    assert stored(page) is None

    page.evaluate("localStorage.clear()")
    Block(page, "p0-0").edit("a = 10")  # now that there is room, all that was refused is stored too
    expect(page.locator(".unsaved")).to_have_count(0)
    expect(page.locator(".task-title")).to_have_attribute("data-passed", "✓ Passed")
