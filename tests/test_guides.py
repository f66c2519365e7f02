"""Our own content, built by the command and opened in Chromium."""

import itertools
import re
import shutil

import pytest
from driver import REPOSITORY
from sample import our_content, violations

pytestmark = pytest.mark.xdist_group("course")  # one worker builds it once

GUIDES = ["guides/overfitting-robot/", "guides/overfitting-polynomials/"]
LESSONS = [f"lessons/{page.stem}/" for page in sorted((REPOSITORY / "content/lessons").glob("*.md"))]
# The lessons share their parts, and axe takes seconds, so they take the two schemes in turn.
VIEWS = [
    *((path, *view) for path in ["", *GUIDES, "eight/"] for view in [(360, "dark"), (1280, "light")]),
    *((path, 360, scheme) for path, scheme in zip(LESSONS, itertools.cycle(["light", "dark"]))),
]
# The contrast ratio of WCAG, between two CSS colours.
CONTRAST = """(a, b) => {
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(level => level / 255)
    .map(level => level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4)
    .reduce((sum, level, index) => sum + level * [0.2126, 0.7152, 0.0722][index], 0.05);
  return Math.max(luminance(a), luminance(b)) / Math.min(luminance(a), luminance(b));
}"""


@pytest.fixture
def address(course_address):
    return course_address


def test_the_real_command_builds_the_same_in_another_folder(course, tmp_path):
    other = our_content(tmp_path / "further down").cold()
    other.build()
    assert other.published() == course.published()


def test_a_change_in_the_simulator_is_traced_to_every_sentence_that_it_moves(course, project, tmp_path):
    shutil.copytree(REPOSITORY / "content", project.root / "content", dirs_exist_ok=True)
    constants = shutil.copytree(REPOSITORY / "sim/bugbot", tmp_path / "sim/bugbot") / "constants.py"
    constants.write_text(constants.read_text().replace("TOP_TURN_RATE = 124.0", "TOP_TURN_RATE = 130.0"))
    project.environment["PYTHONPATH"] = str(tmp_path / "sim")
    report = project.command("check", "content/guides", "content/index.md").stderr
    # Only the robot guide is compared. One lesson's claim to get home would rightly stop the build.
    others = [*LESSONS, GUIDES[1]]
    project.build(files={f"{address.rstrip('/')}.md": "# Another page" for address in others})
    before, after = (re.findall('class="quote"[^>]*>(.*?)<', each.page(GUIDES[0]).markup) for each in (course, project))
    moved = [f"{was} has become {now}" for was, now in zip(before, after, strict=True) if was != now]
    assert len(moved) > 30
    assert [words for words in moved if words not in report] == []
    assert "content/guides/overfitting-polynomials" not in report
    shown = re.search(r"## When a figure moves.*?```text\n(.*?)```\n", (REPOSITORY / "README.md").read_text(), re.S)
    assert all(part in report for part in shown[1].split("\n\n"))


@pytest.mark.parametrize(("path", "width", "scheme"), VIEWS)
def test_a_page_loads_whole_from_its_own_site_and_fits(browser, address, path, width, scheme):
    with browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme) as page:
        responses = []
        page.on("response", lambda response: responses.append((response.url, response.status)))
        page.goto(address + path)
        assert all(url.startswith(address) and status == 200 for url, status in responses)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt.length > 20)")
        assert violations(page) == []
        for box in page.eval_on_selector_all(".chart text", "all => all.map(each => each.getBoundingClientRect())"):
            assert 0 <= box["left"] < box["right"] <= width


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_charts_and_code_stand_out_from_the_page(browser, address, scheme):
    with browser.new_page(color_scheme=scheme) as page:
        page.goto(address + "eight/")
        ratios = page.eval_on_selector_all(
            ".chart text, .chart [class^=series], pre span",
            f"""all => all.map(each => getComputedStyle(each).color)
                .map(colour => ({CONTRAST})(colour, getComputedStyle(document.body).backgroundColor))""",
        )
        assert len(ratios) > 30
        assert min(ratios) >= 4.5


def test_a_reader_finds_a_guide_and_opens_its_folds(browser, address):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(address)
        page.get_by_role("link", name="Overfitting, with polynomials").click()
        assert page.url == address + GUIDES[1]
        fraction = page.locator("math[display=block] mfrac").first.locator("> *")
        assert fraction.first.bounding_box()["y"] < fraction.last.bounding_box()["y"]
        for fold in (page.locator(".folded").first, page.locator(".faq details").first):
            assert not fold.locator("summary + *").is_visible()
            fold.locator("summary").click()
            assert fold.locator("summary + *").is_visible()
