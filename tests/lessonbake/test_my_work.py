"""A pupil carries their work between computers, and a teacher reads a class's."""

import json
import shutil
from contextlib import suppress

import pytest
from driver import run, task
from playwright.sync_api import Error, expect
from reader import Block, reading
from sample import hosted, violations

ADD = task('id=add title="Add up"', starter="x = 0", solution="x = 1", mark="assert program.x")
TURN = task("id=turn", starter="y = 0", solution="y = 1", mark="assert program.y")
ONE, TWO = (
    "# One\n" + run("print('one')") + ADD + TURN,
    "# Two\n" + run("print('two')") + TURN.replace("y = 0", "y = None"),
)
COURSE = "title: Club\ncourses:\n  - title: Robots\n    units:\n      - lessons: [{}]\n"
FILES = {"one.md": ONE, "two.md": TWO, "site.yaml": COURSE.format("one.md, two.md")}
ODD = "<img src=x onerror=alert(1)>"


def entry(code="x = 5\n", passed=("add",)):
    """As format version 1 stored a page."""
    edit = {"id": "1", "name": "task add", "original": "x = 0\n", "program": 0, "twin": 0, "code": code}
    return {"version": 1, "edits": [edit], "passed": list(passed), "tasks": 2, "done": len(passed)}


def work_file(name="Ada", pages=None, **changes):
    """As version 1 of the file. Every later release must open this."""
    whole = {"format": "lessonbake work", "version": 1, "site": "Club", "name": name, "saved": "2027-01-04T10:00:00Z"}
    return json.dumps(whole | {"pages": pages or {"one/": entry()}} | changes)


def choose(page, button, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(
        [{"name": name, "mimeType": "application/json", "buffer": text.encode()} for name, text in files.items()]
    )


def saved_file(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").click()
    return download.value.path().read_text(encoding="utf-8")


def entries(page):
    return {key: text for key, text in page.evaluate("({...localStorage})").items() if key.startswith("lessonbake ")}


def store(page, address, record):
    page.evaluate("([key, text]) => localStorage[key] = text", [f"lessonbake /site/ {address}", json.dumps(record)])


def go(page, address):
    page.goto(page.url.partition("/site/")[0] + f"/site/{address}")


@pytest.fixture
def address(project, kit):
    project.with_run().build("# Home", FILES)
    with hosted(project) as address:
        yield address


@pytest.fixture
def page(browser, address):
    with reading(browser, address + "my-work/") as page:
        page.context.route("**/pyodide/**", lambda route: route.abort())  # Python would only slow these tests
        yield page


def test_the_page_and_every_link_to_it_exist_only_while_something_can_run(project, kit):
    project.with_run()
    for lesson, is_wanted in [(run("1", "browser=off"), False), (run("1"), True), ("Words.", False), (ADD, True)]:
        project.build("# Home", {"a.md": "Before.", "b.md": lesson, "c.md": "After."})
        published = project.published()
        assert ("my-work/index.html" in published, "_work.json" in published) == (is_wanted, is_wanted)
        assert {b"my-work/" in data for path, data in published.items() if path.endswith("404.html")} == {is_wanted}
        assert {"My work" in project.page(each).markup for each in ("", "a", "b", "c")} == {is_wanted}
    project.build(files={"my-work.md": "Mine."})
    assert project.page("my-work").shows("Mine.")
    assert "_my-work/" in project.page().values("a", "href")


def test_a_pupil_passes_saves_clears_and_carries_on_at_another_computer(browser, address):
    with reading(browser, address + "one/", viewport={"width": 360, "height": 700}) as page:
        tab = page.context.new_page()
        tab.goto(address + "one/")
        Block(page, "p0-0").edit("print('school')")
        expect(Block(page, "t0-0").check("x = 7")).to_contain_text("Passed")
        Block(page, "t0-0").edit("x = broken")
        expect(tab.locator(".course-nav .progress")).to_have_text("1/2")
        expect(tab.locator("#add .task-title")).to_have_attribute("data-passed", "✓ Passed")

        tab.get_by_role("link", name="My work").click()
        expect(tab.locator("#_work-report")).to_contain_text("1 of 3 tasks passed")
        expect(tab.locator("pre")).to_have_text(["x = 7", "x = broken", "print('school')"])
        tab.get_by_label("Your name").fill("Ada")
        file = saved_file(tab)
        for answer, left in [("dismiss", 1), ("accept", 0)]:
            tab.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
            tab.get_by_role("button", name="Clear this computer").click()
            assert len(entries(tab)) == left
        expect(tab.get_by_label("Your name")).to_have_value("")
        expect(page.locator(".cm-editor, [data-passed], .progress")).to_have_count(0)

    with reading(browser, address + "one/") as page:
        page.context.route("**/pyodide/**", lambda route: route.abort())
        Block(page, "p0-0").edit("print('home')")
        go(page, "my-work/")
        for name in ("ada.json", "again.json"):
            choose(page, "Load from a file", {name: file})
            expect(page.locator("#_work-message")).to_contain_text(f"The work in {name} was added.")
            expect(page.locator("pre")).to_have_text(["x = 7", "x = broken", "print('home')", "print('school')"])
        expect(page.get_by_label("Your name")).to_have_value("Ada")
        page.get_by_role("link", name="One").click()
        expect(Block(page, "p0-0").code).to_have_text("print('home')")
        expect(page.locator(".offer")).to_contain_text("print('school')")
        expect(Block(page, "t0-0").code).to_have_text("x = broken")
        expect(page.locator(".course-nav .progress")).to_have_text("1/2")


def test_a_file_that_cannot_be_loaded_is_explained_and_changes_nothing(page):
    store(page, "one/", entry("x = 'mine'"))
    page.reload()
    page.get_by_label("Your name").fill("Ben")
    before = entries(page)
    good = {"two/": entry(passed=["turn"])}
    foreign = {"one/": entry() | {"edits": []}}
    refused = [
        *[(text, "is not a file that My work saved") for text in ("", "print(1)", "null", "[]", '{"version": 1}')],
        (work_file()[:-9], "is damaged"),
        (work_file(version=2), "was saved by a newer version"),
        (work_file(site="Chess", pages=foreign), "holds work from another site: Chess"),
        *[(work_file(**change), "is damaged") for change in ({"name": 3}, {"saved": "?"}, {"pages": [1]})],
        *[
            (work_file(pages=good | {"one/": bad}), "is damaged")
            for bad in (
                None,
                entry(code=None),
                entry(passed=[1]),
                entry() | {"edits": [None]},
                entry() | {"answers": 1},
            )
        ],
    ]
    for number, (text, message) in enumerate(refused):
        choose(page, "Load from a file", {f"{number}.json": text})
        expect(page.locator("#_work-message")).to_contain_text(f"{number}.json {message}")

    page.once("dialog", lambda dialog: dialog.dismiss())  # since it is not Ben's
    choose(page, "Load from a file", {"ada.json": work_file()})
    expect(page.locator("#_work-message")).to_have_text("Nothing was changed.")
    too_much = work_file("Ben", {"one/": entry(), "two/": entry("#" * 6_000_000) | {"title": "Two"}})
    choose(page, "Load from a file", {"big.json": too_much})
    expect(page.locator("#_work-message")).to_contain_text("It may be full. Nothing was changed.")
    assert entries(page) == before


def test_a_teacher_reads_and_prints_a_class_and_stores_none_of_it(page):
    files = {
        "z.json": work_file("Zoe", {"one/": entry(passed=["add", "turn"])}, site="The club's old title"),
        "a.json": work_file(ODD, {"moved/": entry(f"print('{ODD}')", passed=[])}),
        "essay.txt": "Dear Sir",
        "nameless.json": work_file("", {"javascript:alert(1)": entry() | {"edits": [], "passed": ["gone"]}}),
    }
    for _ in range(2):
        choose(page, "Open pupils' files", files)
        expect(page.locator("#_work-class-message")).to_contain_text("essay.txt is not a file")
    expect(page.locator("tbody th")).to_have_text([ODD, "nameless.json", "Zoe"])
    expect(page.locator("tbody td:not(:last-child)")).to_have_text(["0/3", "○–", "0/3", "––", "2/3", "✓✓"])
    page.get_by_role("link", name=ODD).click()
    expect(page.locator("pre:visible")).to_have_text(f"print('{ODD}')")
    assert (page.locator("main img, [href*=javascript]").count(), entries(page)) == (0, {})

    store(page, "one/", entry("x = 'own'"))
    page.evaluate("dispatchEvent(new Event('storage')); print = () => {}")
    for scheme, width in [("light", 1280), ("dark", 320)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 700})
        assert (violations(page), page.evaluate("document.documentElement.scrollWidth")) == ([], width)
    for button, printed in [("Print", "x = 'own'"), ("Print the class", f"print('{ODD}')")]:
        page.emulate_media(media="screen")
        page.get_by_role("button", name=button, exact=True).click()
        page.emulate_media(media="print")
        expect(page.locator("pre:visible, button:visible")).to_have_text([printed])


def test_work_follows_pages_that_are_moved_or_renumbered_and_outlasts_one_that_is_removed(page, project):
    go(page, "two/")
    Block(page, "p0-0").edit("print('my two')")
    store(page, "one/", entry())
    (project.root / "content/one.md").unlink()
    project.build(files={"two.md": ONE, "three.md": TWO, "site.yaml": COURSE.format("two.md, three.md")})
    go(page, "three/")
    expect(Block(page, "p0-0").code).to_have_text("print('my two')")
    expect(page.locator('[data-lesson="two/"] .progress')).to_have_text("1/2")
    assert json.loads(entries(page)["lessonbake /site/ two/"]) == entry()
    project.build(files={"two.md": ONE + TURN.replace("id=turn", "id=new")})
    go(page, "two/")
    expect(page.locator('[data-lesson="two/"] .progress')).to_have_text("1/3")

    for name in ("two.md", "three.md"):  # the first is removed, and the second moved with its program changed
        (project.root / "content" / name).unlink()
    other = task("id=add", starter="other = 0", solution="other = 1", mark="assert program.other")
    project.build(files={"a/b.md": TWO.replace("'two'", "2"), "c.md": other, "site.yaml": COURSE.format("c.md")})
    go(page, "my-work/")
    expect(page.locator("h3")).to_have_text(["Two", "two/ (no longer on this site)"])
    expect(page.locator("pre")).to_have_text(["print('my two')", "x = 5"])
    expect(page.locator("#_work-report")).to_contain_text("0 of 2 tasks passed")


def test_back_shows_the_ticks_and_edits_as_they_are_now(browser, address):
    caching = browser.browser_type.launch(
        executable_path=shutil.which("chromium"),
        args=["--disable-background-networking", "--disable-component-update"],
        ignore_default_args=["--disable-back-forward-cache"],
    )
    with caching, reading(caching, address + "courses/robots/") as page:
        # Playwright loses track of a page that comes from that cache, so this speaks to Chromium itself.
        session = page.context.new_cdp_session(page)

        def back_until(test):
            session.send("Runtime.evaluate", {"expression": "history.back()"})
            for _ in range(600):
                with suppress(Error):  # in the middle of loading
                    if session.send("Runtime.evaluate", {"expression": test})["result"].get("value"):
                        return
                page.wait_for_timeout(100)
            pytest.fail(test)

        page.evaluate("window.isCached = true")
        go(page, "one/")
        store(page, "one/", entry())
        page.reload()
        expect(page.locator(".offer")).to_contain_text("x = 5")
        go(page, "my-work/")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Clear this computer").click()
        store(page, "two/", entry(passed=["turn"]) | {"tasks": 1})
        back_until("document.querySelector('#add .tools') && !document.querySelector('.offer, [data-passed]')")
        back_until("window.isCached && document.querySelector('.progress')?.textContent == '✓'")
