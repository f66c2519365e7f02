"""Controls, as a reader uses them."""

import re

import pytest
from driver import Project, controls, run
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted, violations

pytestmark = pytest.mark.xdist_group("controls")  # one worker builds the site once

CODE = """
from lessonbake import chart
N = 3  # how many
KIND = "up"
LOUD = False
total = sum(range(N)) * (1 if KIND == "up" else -1)
print(*["line!" if LOUD else "line"] * N, sep="\\n")
chart({KIND: [(x, x * total) for x in range(2000)]})
open("dot.svg", "w").write(f'<svg xmlns="http://www.w3.org/2000/svg" width="{N}" height="9"/>')
"""
LESSON = (
    "---\ntitle: Up to {{ p.N }}\n---\n"
    + run(CODE, 'id=p caption="Total {{ total }}." alt="Rising to {{ total }}"')
    + controls("N in range(1, 21)", "KIND in ['up', 'a <b>']", "LOUD in [False, True]")
    + 'It is {{ total }}, or $t = {{ total }}$, and [small]{check="total < 9"}. Always {{ p(N=2).total }}.\n\n'
    + "![Dot of {{ N }}](dot.svg) [](#to)\n\n"
    + '<div><progress max="20" value="{{ N }}" aria-label="N"></progress></div>\n\n'
    + "## To {{ N }} {#to}\n\n"
    + "Words.\n\n" * 30
)
SHOWN = """() => [...document.querySelectorAll("title, h1, article > :not(.controls, [hidden])")].map(node => {
    const copy = node.cloneNode(true);
    for (const own of copy.querySelectorAll(".flag, .tools, .status")) own.remove();
    const said = [...copy.querySelectorAll("[alt], [aria-label], progress")];
    const words = copy.textContent.replace(/\\s+/g, " ").trim();
    return [words, ...said.map(each => each.alt ?? each.value ?? each.ariaLabel)];
}).concat([...document.images].map(image => image.naturalWidth))"""


@pytest.fixture(scope="module")
def address(tmp_path_factory, kit):
    plain = (
        LESSON.replace("N = 3", "N = 7").replace('KIND = "up"', 'KIND = "a <b>"').replace("LOUD = False", "LOUD = True")
    )
    project = Project(tmp_path_factory.mktemp("controls")).with_run()
    project.build(
        files={
            "a/index.md": LESSON,
            "b/index.md": re.sub(r"::: controls.*?:::\n", "", plain, flags=re.S),
            "index.md": "Home",
        }
    )
    with hosted(project) as address:
        yield address


def value(page):
    return page.locator(".control > b").first


def test_a_setting_shows_what_a_plain_build_would_and_is_in_the_address(browser, address):
    with reading(browser, address + "b/") as page:
        plain = page.evaluate(SHOWN)
    with reading(browser, address + "a/") as page:
        page.wait_for_load_state("networkidle")
        assert [url for url in page.requested if "_programs/" in url or "control" in url] == []
        published = page.evaluate(SHOWN)
        page.get_by_role("slider", name="N").focus()
        for _ in range(4):
            page.keyboard.press("ArrowRight")
        page.get_by_role("radio", name="a <b>").check()
        page.get_by_role("switch", name="LOUD").check()
        page.wait_for_url("**/a/?N=7&KIND=a+%3Cb%3E&LOUD=True")
        assert page.evaluate(SHOWN) == plain
        assert [url for url in page.requested if re.search("_browser|python|worker", url)] == []

        page.reload()
        expect(page.get_by_role("slider", name="N")).to_have_attribute("aria-valuetext", "7")
        expect(value(page)).to_have_text("7")
        assert page.evaluate(SHOWN) == plain
        page.get_by_role("slider", name="N").fill("2")
        page.get_by_role("radio", name="up").check()
        page.get_by_role("switch").uncheck()
        page.wait_for_url("**/a/")
        assert (page.evaluate(SHOWN), page.locator(".changed, .false").count()) == (published, 0)


def test_a_false_claim_is_flagged_in_plain_words(browser, address):
    with reading(browser, address + "a/?N=9&KIND=nonsense") as page:
        expect(page.locator(".controls [role=status]")).to_have_text("Not true at this setting: small")
        assert violations(page) == []
        page.get_by_role("button", name="not true here").click()
        expect(page.locator(".origin > :first-child")).to_have_text(
            "This is true when “N” is 3, but not when “N” is 9."
        )


def test_a_fast_drag_never_mixes_settings_or_moves_the_slider(browser, address):
    with reading(browser, address + "a/") as page:
        slider = page.get_by_role("slider", name="N")
        slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
        slider.evaluate("""slider => {
            const text = selector => document.querySelector(selector).textContent;
            const dot = document.images[0];
            window.frames_seen = [];
            (function look() {
                const lines = text(".output").split("\\n").length, top = slider.getBoundingClientRect().top;
                frames_seen.push([top, +text(".control > b"), +text(".chosen"), lines, dot.naturalWidth]);
                requestAnimationFrame(look);
            })();
        }""")
        box = slider.bounding_box()
        page.mouse.move(box["x"] + box["width"] * 0.11, middle := box["y"] + box["height"] / 2)
        page.mouse.down()
        for share, shown in ((1, "20"), (0, "1"), (1, "20")):
            page.mouse.move(box["x"] + box["width"] * share, middle, steps=12)
            expect(value(page)).to_have_text(shown)
        frames = page.evaluate("frames_seen")
        assert len({frame[1] for frame in frames}) >= 3
        assert [frame for frame in frames if len({*frame[1:]}) > 1 or abs(frame[0] - box["y"]) > 2] == []


def test_a_setting_that_cannot_be_fetched_leaves_the_page_as_it_was(browser, address):
    with reading(browser, address + "a/?N=4") as page:
        expect(value(page)).to_have_text("4")
        page.route("**/_programs/*", lambda route: route.abort())
        page.get_by_role("slider").fill("15")
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
        assert (page.get_by_role("slider").input_value(), value(page).text_content()) == ("3", "4")
        page.unroute("**/_programs/*")
        page.get_by_role("slider").fill("15")
        expect(value(page)).to_have_text("16")
        expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("has_script", [False, True])
def test_without_javascript_and_in_print_the_values_are_text(browser, address, has_script):
    with reading(
        browser, address + "a/", java_script_enabled=has_script, viewport={"width": 360, "height": 700}
    ) as page:
        page.emulate_media(media="print" if has_script else "screen")
        assert page.locator(".controls").inner_text().split() == ["N", "3", "KIND", "up", "LOUD", "Off"]
        assert page.locator(".controls input:visible").count() == 0


def test_run_and_edit_start_from_the_setting_and_then_the_controls_rerun_the_readers_version(browser, address):
    with reading(browser, address + "a/?N=5") as page:
        block, slider, total = Block(page, "p0-0"), page.get_by_role("slider"), page.locator("p .quote").first
        expect(total).to_have_text("10")
        expect(block.run().status).to_have_text("Finished.")
        assert (block.printed.text_content().count("line"), total.text_content()) == (5, "10")
        slider.fill("5")
        expect(total).to_have_text("15")
        assert (page.locator(".ran").count(), block.printed.text_content().count("line")) == (0, 6)

        block.button("Edit").click()
        expect(block.code).to_contain_text("N = 6  # how many")
        block.run(CODE.replace("N = 3", "N = 4").replace("sum(range(N))", "100 * N"))
        expect(total).to_have_text("400")
        assert (slider.input_value(), value(page).text_content()) == ("3", "4")
        for position in "678":
            slider.fill(position)
        expect(total).to_have_text("900")
        expect(block.code).to_contain_text("N = 9  # how many")

        page.wait_for_url("**/a/?N=9")
        page.reload()
        expect(block.status).to_contain_text("your saved edit")
        expect(block.code).to_contain_text("100 * N")
        block.button("Reset").click()
        expect(block.code).to_contain_text("sum(range(N))")
        expect(block.code).to_contain_text("N = 9")
        assert (total.text_content(), page.locator(".claim.false").count()) == ("36", 1)
