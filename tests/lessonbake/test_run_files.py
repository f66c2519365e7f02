"""Which programs get a Run button, where their Python comes from, and `check --browser`."""

import base64
import functools
import hashlib
import http.server
import json
import os
import re
import shutil
import socket
import threading
from pathlib import Path

import pytest
from driver import assert_problems, run, task
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted

from lessonbake.for_browser.pins import DISTRIBUTED, FOR_DRAWING, PYODIDE, WHEELS, digests


def runnable(page):
    return "".join(page.values("div", "data-runs")).split()


def hosted_files(project):
    return {path.name for path in (project.site / "_browser").rglob("*.*")}


def test_a_program_that_cannot_run_has_no_button_and_a_note(project, kit):
    pieces = [
        run("print('fine')") + run("print(open('private.txt').read())", "continue hide"),
        run("print(open('private.txt').read())"),
        run("from helper import x"),
        run("secret = 1", "hide") + run("print(secret)", "continue"),
        run("import scipy"),
        run("if True: import psutil"),
        run("import os, threading as t"),
        run("import matplotlib", "browser=off"),
        run("'''\nimport duties are\nfrom here on\n'''\nimport listed"),
        run("import with_pandas"),
        task(starter="", solution="x = open('private.txt').read()", mark="assert program.x, 'secret-feedback'"),
    ]
    files = {"private.txt": "p", "helper.py": "x = 1", "listed.py": "import json", "with_pandas.py": "import pandas"}
    page = project.with_run().build("---\nfiles: [listed.py, with_pandas.py]\n---\n" + "".join(pieces), files)
    assert runnable(page) == ["_p0", "_p8"]
    expected = [
        (
            "index.md:10:",
            "private.txt, which the page does not publish",
            "likewise content/index.md:44",
            "`files: [private.txt]`",
        ),
        ("index.md:13:", "`files: [helper.py]`"),
        ("index.md:16:", "`hide` block", "`fold`"),
        ("index.md:22:", "scipy", "`browser: cdn`"),
        ("index.md:25:", "psutil, which the browser's Python lacks"),
        ("index.md:28:", "threading"),
        ("index.md:41:", "pandas"),
    ]
    for note, words in zip(project.outcome["notes"], expected, strict=True):
        assert all(word in note for word in words), note
    assert not project.publishes("secret-feedback")
    notes = project.outcome["notes"]
    project.build()
    assert project.outcome["notes"] == notes


def test_a_site_holds_only_what_its_programs_need(project, kit):
    project.with_run().build(run("import numpy"))
    assert {"pyodide.asm.wasm", WHEELS["numpy"].file} <= hosted_files(project)
    project.build(run("print(1)"))
    assert "pyodide.asm.wasm" in hosted_files(project)
    assert not any(name.endswith(".whl") for name in hosted_files(project))
    project.build(run("print(1)", "browser=off"))
    assert hosted_files(project) == set()


def test_without_npm_the_build_succeeds_and_run_comes_when_it_can(project, kit, tmp_path):
    del project.environment["LESSONBAKE_OFFLINE"]
    project.environment |= {"PATH": str(tmp_path), "PIP_NO_INDEX": "1"}
    assert runnable(project.build(run("print(1)"))) == []
    [note] = project.outcome["notes"]
    assert "npm is not installed" in note
    assert "lessonbake fetch" in note
    fetched = project.command("fetch")
    assert (fetched.returncode, "npm is not installed" in fetched.stderr) == (1, True)

    cache = shutil.copytree(kit, project.environment["LESSONBAKE_CACHE"], dirs_exist_ok=True)
    assert runnable(project.build()) == ["_p0"]
    assert project.outcome["programs_run"] == 0
    for wasm in Path(cache).rglob("pyodide.asm.wasm"):
        wasm.write_bytes(bytes(wasm.stat().st_size))
    assert runnable(project.build()) == []


def test_a_registry_that_refuses_is_asked_only_once(project, tmp_path):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("npm is not on PATH")
    del project.environment["LESSONBAKE_OFFLINE"]
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        registry = f"http://127.0.0.1:{unanswered.getsockname()[1]}/"
        project.environment = {key: value for key, value in project.environment.items() if "npm_" not in key.lower()}
        project.environment |= {"npm_config_registry": registry, "npm_config_cache": str(tmp_path / "npm")}
        project.build(run("print(1)"))
    [note] = project.outcome["notes"]
    assert "npm could not download it" in note
    project.environment["PATH"] = str(tmp_path)
    project.build()
    assert project.outcome["notes"] == [note]


def test_a_download_that_is_not_the_pinned_one_is_refused(project, tmp_path):
    npm = tmp_path / "bin/npm"
    npm.parent.mkdir()
    npm.write_text(f"#!/bin/sh\necho other > pyodide-{PYODIDE.version}.tgz\n")
    npm.chmod(0o755)
    del project.environment["LESSONBAKE_OFFLINE"]
    project.environment["PATH"] = str(npm.parent)
    assert runnable(project.build(run("print(1)"))) == []
    assert "is not the pinned one" in project.outcome["notes"][0]


def test_the_distribution_has_what_we_say_it_has(kit):
    lock = json.loads(next(kit.rglob("pyodide-lock.json")).read_bytes())
    assert {name for package in lock["packages"].values() for name in package["imports"]} >= DISTRIBUTED


@pytest.fixture
def mirror(kit, tmp_path):
    """Its folder and its address. It is laid out as the CDN is, on another origin, and has no packages."""
    folder = shutil.copytree(next(kit.glob("pyodide-*/")), tmp_path / "mirror")

    class Handler(http.server.SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def add_a_byte(path):
    path.write_bytes(path.read_bytes() + b" ")


def test_without_npm_the_files_come_from_a_mirror_by_their_digests(project, mirror, tmp_path):
    folder, address = mirror
    del project.environment["LESSONBAKE_OFFLINE"]
    project.environment |= {"PATH": str(tmp_path), "LESSONBAKE_MIRROR": address}
    assert runnable(project.build(run("print(1)"))) == ["_p0"]
    for path in (path for path in folder.rglob("*") if path.is_file() and path.name != "contents.json"):
        assert (project.site / "_browser" / path.relative_to(folder)).read_bytes() == path.read_bytes()
    add_a_byte(folder / PYODIDE.folder / "pyodide.mjs")
    project.environment["LESSONBAKE_CACHE"] += " 2"
    assert runnable(project.build()) == []
    assert "pyodide.mjs that was downloaded is not the pinned one" in project.outcome["notes"][0]


def stock_with_our_numpy(folder, project, kit):
    """The distribution's own packages cannot be had offline. So the mirror gets another list, which the page trusts."""
    wheel, path = next(kit.rglob(WHEELS["numpy"].file)), PYODIDE.folder + "pyodide-lock.json"
    shutil.copy(wheel, folder / PYODIDE.folder)
    lock = json.loads((folder / path).read_bytes())
    lock["packages"]["numpy"] |= {"file_name": wheel.name, "sha256": WHEELS["numpy"].sha256}
    lock["packages"]["numpy"]["depends"] = ["matplotlib"]  # as networkx does
    del lock["packages"]["pillow"]
    (folder / path).write_text(json.dumps(lock))
    digest = base64.b64encode(hashlib.sha256((folder / path).read_bytes()).digest()).decode()
    for data in (project.site / "_programs").iterdir():
        data.write_text(data.read_text().replace(digests()[path], f"sha256-{digest}"))


def test_a_mirror_serves_python_the_editor_and_packages(browser, project, kit, mirror):
    folder, source = mirror
    page = project.with_run().build(
        run("import matplotlib") + run("import pandas"), {"site.yaml": f"browser: {source}"}
    )
    assert (runnable(page), "notes" in project.outcome) == (["_p0", "_p1"], False)
    assert {name.split("-")[0] for name in hosted_files(project)} == {"runtime", "matplotlib", "contourpy"}
    stock_with_our_numpy(folder, project, kit)
    with hosted(project) as address, reading(browser, address) as page:
        block = Block(page, "p0-0").run("import matplotlib, numpy\nprint(matplotlib.__version__, numpy.arange(3))")
        expect(block.printed).to_have_text(FOR_DRAWING[0].file.split("-")[1] + " [0 1 2]")
        packages = [url.split("/")[-1] for url in page.requested if url.startswith(source) and url.endswith(".whl")]
        assert packages == [WHEELS["numpy"].file]
    project.build(files={"site.yaml": "browser: cdn"})
    assert project.publishes(f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE.version}/full/")


@pytest.mark.parametrize("name", ["pyodide.mjs", WHEELS["numpy"].file], ids=["Python", "package"])
def test_a_file_that_a_mirror_has_changed_is_not_run(browser, project, kit, mirror, name):
    folder, source = mirror
    project.build(run("import numpy"), {"site.yaml": f"browser: {source}"})
    stock_with_our_numpy(folder, project, kit)
    add_a_byte(folder / PYODIDE.folder / name)
    with hosted(project) as address, reading(browser, address) as page:
        expect(Block(page, "p0-0").run().node).to_contain_text("could not be downloaded")


def test_check_browser_reports_what_differs_there(project, kit, browser):
    here = "import sys\nis_here = sys.platform != 'emscripten'\n"
    page = (
        run(here + "print(is_here)", "id=a")
        + 'It is {{ is_here + 1 }}, [here]{check="a.is_here"}.\n\n'
        + run(here + "1 / is_here")
        + run(here + "print(is_here)", "volatile")
        + task(starter="x = 0", solution=here + "x = is_here", mark="assert program.x, 'Not there.'")
    )
    assert_problems(
        project.with_run().problems("check --browser", page),
        ("index.md:1", "in the browser, this block's output has changed", "- True", "+ False"),
        ("index.md:6", 'in the browser, the claim "here" is false'),
        ("index.md:6", "in the browser, 2 has become 1"),
        ("index.md:11", "in the browser, ZeroDivisionError"),
        ("index.md:18", "in the browser, the solution does not pass on seed 0: Not there."),
    )
    assert not project.site.exists()


def test_run_works_in_the_preview_across_a_save(browser, project, kit):
    page_text = "---\nfiles: [helper.py]\n---\n" + run("from helper import x\nprint(x)")
    project.with_run().write({"index.md": page_text, "helper.py": "x = 1"})
    with project.start("serve", "--port", "0") as server:
        try:
            with reading(browser, re.search(r"http\S+", server.stdout.readline())[0]) as page:
                block = Block(page, "p0-0")
                expect(block.run("from helper import x\nprint(x * 10)").printed).to_have_text("10")
                page.evaluate("window.wasNotReloaded = true")
                project.write({"helper.py": "x = 2"})
                expect(block.printed).to_have_text("2")
                block.button("Undo reset").click()  # the save won over the edit
                expect(block.code).to_contain_text("x * 10")
                expect(block.run().printed).to_have_text("20")
                assert page.evaluate("window.wasNotReloaded")
        finally:
            server.terminate()
