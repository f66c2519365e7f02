import os
import shutil

import pytest
from driver import Project
from playwright.sync_api import sync_playwright


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "my lessons")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
