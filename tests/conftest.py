import os
import shutil
import subprocess
from pathlib import Path

import pytest
from driver import COMMAND, Project
from playwright.sync_api import expect, sync_playwright
from sample import hosted, our_content

os.environ["LESSONBAKE_MIRROR"] = "nowhere://"  # so that no test without npm reaches the public CDN


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "my lessons")


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=60_000)  # for Python's first start, on a busy machine
    with sync_playwright() as playwright:
        # Chromium would load its address bar's pop-ups for each context, which takes four times as long as the context.
        unwanted = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess"
        unwanted += ",MediaRouter,OptimizationHints,PaintHolding,Translate"  # the option replaces Playwright's own
        quiet = ["--disable-background-networking", "--disable-component-update", f"--disable-features={unwanted}"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="session")
def kit():
    """Pyodide, the editor and the wheels are in the user's cache, for projects that are made `with_run`."""
    fetched = subprocess.run([*COMMAND, "fetch"], capture_output=True, text=True)
    if fetched.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(fetched.stderr)
    return Path(fetched.stdout.splitlines()[-1].removeprefix("Everything is in ").removesuffix("."))


@pytest.fixture(scope="session")
def course(tmp_path_factory, kit):
    """Our own content, built. Tests that use it go in the xdist group "course", so that it is built once."""
    project = our_content(tmp_path_factory.mktemp("course"))
    project.build()
    assert "notes" not in project.outcome
    return project


@pytest.fixture(scope="session")
def course_address(course):
    with hosted(course) as address:
        yield address
