"""Readers of our own content get what was published when they press Run."""

import gzip
import re
import shutil

import pytest
from driver import REPOSITORY, Project
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted

pytestmark = pytest.mark.xdist_group("course")  # one worker builds it once

ROBOT_GUIDE = "guides/overfitting-robot/"


@pytest.fixture(scope="module")
def built(tmp_path_factory, kit):
    project = Project(tmp_path_factory.mktemp("course")).with_run()
    shutil.copytree(REPOSITORY / "content", project.root / "content", dirs_exist_ok=True)
    project.build()
    assert "notes" not in project.outcome
    return project


@pytest.fixture(scope="module")
def address(built):
    with hosted(built) as address:
        yield address


def test_every_program_and_solution_gives_the_same_in_chromium(built, browser):
    pages = (built.page(path.parent.relative_to(built.site)) for path in built.site.rglob("index.html"))
    offered = sum(len("".join(page.values("div", "data-runs")).split()) for page in pages)
    done = built.command("check", "--browser")
    assert (done.returncode, done.stderr) == (0, "")
    assert int(re.search(r"in (\d+) trials", done.stdout)[1]) == offered > 20


def test_the_robot_guide_is_light_and_its_buttons_print_what_was_baked(browser, built, address):
    with reading(browser, address + ROBOT_GUIDE) as page:
        page.wait_for_load_state("networkidle")
        paths = [url.removeprefix(address).partition("?")[0] for url in page.requested]
        files = [path + "index.html" * path.endswith("/") for path in paths if path.endswith(("/", ".css", ".js"))]
        assert sum(len(gzip.compress((built.site / file).read_bytes())) for file in files) <= 38_000

        outputs = page.locator(".block :is(.output, table)")
        published = outputs.all_text_contents()
        page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
        for name in page.locator("#_programs").get_attribute("data-runs").split():
            expect(Block(page, f"{name[1:]}-0").run().status).to_have_text("Finished.")
        assert page.locator(".ran").count() > 8
        assert outputs.all_text_contents() == published
