"""Readers of our own content get what was published when they press Run."""

import gzip

import pytest
from playwright.sync_api import expect
from reader import Block, reading

pytestmark = pytest.mark.xdist_group("course")  # one worker builds it once

ROBOT_GUIDE = "guides/overfitting-robot/"
POLYNOMIAL_GUIDE = "guides/overfitting-polynomials/"


def test_every_program_and_solution_gives_the_same_in_chromium_and_the_simulator_the_same_bits(course, browser):
    pages = (course.page(path.parent.relative_to(course.site)) for path in course.site.rglob("index.html"))
    offered = sum(len("".join(page.values("div", "data-runs")).split()) for page in pages)
    assert (offered > 20, course.page("bits").values("div", "data-runs")) == (True, ["_p0"])
    checked = len(list(course.root.glob("content/**/*.md")))
    done = course.command("check", "--browser")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"Checked {checked} pages: the browser agrees with the build, in {offered} trials.\n"


def edit_and_run(page, name, old, new):
    """The pictures that are drawn differently, by their figures' labels."""
    pictures = page.locator("figure[id] img")
    addresses = "all => Object.fromEntries(all.map(each => [each.closest('figure').id, each.src]))"
    block, before = Block(page, name), pictures.evaluate_all(addresses)
    code = block.node.locator(".code pre, .cm-content").last.inner_text()
    expect(block.run(code.replace(old, new)).status).to_have_text("Finished.")
    expect(page.locator("[data-q].original, [data-original]")).to_have_count(0)
    return {label for label, address in pictures.evaluate_all(addresses).items() if address != before[label]}


def test_the_robot_guide_is_light_prints_what_was_baked_and_follows_wider_bumps(browser, course, course_address):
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

        promised = page.locator("table:has(th code) tr:nth-child(2) td").last.text_content()
        assert edit_and_run(page, "p0-3", "WIDTH = 3 ", "WIDTH = 20") == {"fig-models"}
        expect(page.locator("#tab-errors td").last).to_have_text(promised)
        expect(page.locator("p", has_text="Cover the last column").locator(".changed")).to_have_text(promised)
        expect(page.locator("#fig-models .claim.false")).to_contain_text("meet every training point")


def test_another_noise_or_order_draws_the_polynomials_again(browser, course, course_address):
    assert course.page(POLYNOMIAL_GUIDE).values("div", "data-runs") == ["_p0 _p1 _p2 _p3 _p4"]
    with reading(browser, course_address + POLYNOMIAL_GUIDE) as page:
        assert "fig-fits" in edit_and_run(page, "p0-0", "NOISE = 0.25", "NOISE = 0.1")
        redrawn = edit_and_run(page, "p0-5", "3, 9", "3, 7")
        assert ("fig-fits" in redrawn, "fig-data" in redrawn) == (True, False)
        expect(page.locator(".claim.false", has_text="passes through every training point")).to_be_visible()
