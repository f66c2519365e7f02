"""Readers of our own content get what was published when they press Run."""

import gzip

import pytest
from playwright.sync_api import expect
from reader import Block, reading

pytestmark = pytest.mark.xdist_group("course")  # one worker builds it once

ROBOT_GUIDE = "guides/overfitting-robot/"


def test_every_program_and_solution_gives_the_same_in_chromium_and_the_simulator_the_same_bits(course, browser):
    pages = (course.page(path.parent.relative_to(course.site)) for path in course.site.rglob("index.html"))
    offered = sum(len("".join(page.values("div", "data-runs")).split()) for page in pages)
    assert (offered > 20, course.page("bits").values("div", "data-runs")) == (True, ["_p0"])
    checked = len(list(course.root.glob("content/**/*.md")))
    done = course.command("check", "--browser")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"Checked {checked} pages: the browser agrees with the build, in {offered} trials.\n"


def test_the_robot_guide_is_light_and_its_buttons_print_what_was_baked(browser, course, course_address):
    with reading(browser, course_address + ROBOT_GUIDE) as page:
        page.wait_for_load_state("networkidle")
        paths = [url.removeprefix(course_address).partition("?")[0] for url in page.requested]
        files = [path + "index.html" * path.endswith("/") for path in paths if path.endswith(("/", ".css", ".js"))]
        assert sum(len(gzip.compress((course.site / file).read_bytes())) for file in files) <= 38_000

        outputs = page.locator(".block :is(.output, table)")
        published = outputs.all_text_contents()
        page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
        for name in page.locator("#_programs").get_attribute("data-runs").split():
            expect(Block(page, f"{name[1:]}-0").run().status).to_have_text("Finished.")
        assert page.locator(".ran").count() > 8
        assert outputs.all_text_contents() == published
