"""Search, for a reader who spells in their own way and does not wait."""

import pytest
import sample
from driver import Project, run
from playwright.sync_api import expect
from reader import reading

pytestmark = pytest.mark.xdist_group("search")

TABLES = """
from lessonbake import display
display([{"animal": "axolotl", "legs": 4.25}])
class Shown:
    def _repr_html_(self):
        return "<style>unseen {}</style><table><tr><td><b>quokka</b> &amp; co</td></tr></table>"
display(Shown())
"""
FILES = {
    "site.yaml": "courses:\n- {title: Night school, description: For owls, units: {title: Dusk, lessons: a.md}}",
    "a.md": "# Alpha\n## Regularisation\nIt is centred.\n## Nearest neighbour\nCall `forward(10)`.\n## Color\nA form.",
    "b.md": "# Beta\n## Foam\nfour files\n## Typed\n| pet |\n|-|\n| gerbil |\n\n## Shown\n" + run(TABLES, "hide"),
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("search"))
    project.build(files=FILES)
    with sample.hosted(project) as address:
        yield address


def test_it_finds_other_spellings_slips_courses_and_tables(browser, address):
    expected = {
        "Regularisation": ["regularization", "regulariz", "regualrisation", "reglarizaton", "centered"],
        "Nearest neighbour": ["nearest neighbor", "nearest-neighbors", "neerest nieghbour", "foward(10)"],
        "Color": ["colours", "form"],  # and not "foam", since "form" is in the site
        "Night school": ["night school", "owls"],
        "1 Dusk": ["dusk"],
        "Typed": ["gerbil"],
        "Shown": ["axolotl", "4.25", "quokka"],
        None: ["4.26", "forward(11)", "unseen", "xylophone", "dorm"],
    }
    with reading(browser, address) as page:
        page.keyboard.press("/")
        page.get_by_role("combobox").fill("alpha")
        expect(page.get_by_role("option")).to_have_count(1)  # so the index has loaded
        for heading, queries in expected.items():
            for query in queries:
                page.get_by_role("combobox").fill(query)
                assert page.get_by_role("option").locator("b").all_inner_texts() == [heading] * bool(heading), query
        page.get_by_role("combobox").fill("nieghbor")
        expect(page.locator("dialog mark")).to_have_text(["neighbour"])
        page.get_by_role("combobox").fill("dusk")
        page.keyboard.press("Enter")
        expect(page.locator(":target")).to_have_text("1 Dusk")


def test_what_is_typed_while_it_loads_is_kept(browser, address):
    def type_early(keys):
        held = []
        page.goto(address)
        page.route("**/search.js*", lambda route: held.append(route), times=1)
        with page.expect_request("**/search.js*"):
            page.get_by_role("button", name="Search").click()
        page.keyboard.type(keys)
        return held[0]

    with reading(browser, address) as page:
        type_early("ger").continue_()
        expect(page.get_by_role("combobox")).to_be_focused()
        page.keyboard.type("bil")
        expect(page.get_by_role("combobox")).to_have_value("gerbil")
        page.keyboard.press("Escape")
        expect(page.get_by_role("button", name="Search")).to_be_focused()

        type_early("gerbil\n").continue_()
        page.wait_for_url(address + "b/#typed")

        type_early("gerbil").abort()
        assert page.locator("input:invalid").evaluate("field => field.validationMessage").startswith("Search could not")
        page.keyboard.press("Escape")
        expect(page.locator("input")).to_have_count(0)
