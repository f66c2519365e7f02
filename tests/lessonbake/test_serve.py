"""The preview, through HTTP and in Chromium."""

import http.client
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import quote

import psutil
import pytest
from driver import COMMAND, eventually, run
from playwright.sync_api import expect
from reader import Block, reading


class Preview:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
        self.address = f"http://127.0.0.1:{self.port}/"

    def get(self, path="/", host=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path, headers={"Host": host} if host else {})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def comes_to_show(self, text, path="/"):
        return eventually(lambda: text in self.get(path)[1])


@contextmanager
def serving(project):
    with project.start("serve", "--port", "0") as process:
        try:
            yield Preview(process)
        finally:
            family = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGTERM)
            _, said = process.communicate(timeout=30)
    assert (process.returncode, "Traceback" in said) == (0, False), said
    assert eventually(
        lambda: not any(each.is_running() for each in family)
    )  # a worker's trial of mounts ends by itself


def test_it_follows_pages_helpers_data_templates_and_settings(project, tmp_path):
    far = tmp_path / "far.txt"
    far.write_text("far1")
    code = (
        f"import helper\nprint(helper.K, open('d.txt').read(), open('../raw/r.txt').read(), open({str(far)!r}).read())"
    )
    project.write({"index.md": run(code, "hide"), "helper.py": "K = 'k1'", "d.txt": "d1", "../raw/r.txt": "r1"})
    with serving(project) as preview:
        assert preview.comes_to_show("k1 d1 r1 far1")
        for name, text, shown in [
            ("helper.py", "K = 'k2'", "k2 d1"),
            ("d.txt", "d2", "k2 d2"),
            ("../raw/r.txt", "r2", "d2 r2"),
            (str(far), "far2", "r2 far2"),
            ("site.yaml", "title: Renamed", "Renamed"),
            ("new/page.md", "# Newcomer", "Newcomer"),
            ("../templates/home.html", "Own template {{ body }}", "Own template"),
            ("../templates/home.html", "Second template", "Second template"),
        ]:
            project.write({name: text})
            assert preview.comes_to_show(shown), name


def test_it_follows_a_folder_that_is_replaced_and_what_a_failed_program_wanted(project, tmp_path):
    far = tmp_path / "far.txt"
    project.write(
        {"index.md": run(f"print(open({str(far)!r}).read(), open('../raw/r').read())", "hide"), "../raw/r": "r1"}
    )
    with serving(project) as preview:
        assert "FileNotFoundError" in preview.process.stderr.readline()
        far.write_text("far")
        assert preview.comes_to_show("far r1")
        shutil.rmtree(project.root / "raw")
        for text in ("r2", "r3", "r4"):
            project.write({"../raw/r": text})
            assert preview.comes_to_show(f"far {text}")


def test_drafts_are_previewed_and_never_reach_the_site(project):
    project.write({"index.md": run("print(1)"), "plan.md": "---\ndraft: true\n---\nHalf-baked"})
    with serving(project) as preview:
        assert preview.comes_to_show("Half-baked", "/plan/")
        assert not project.site.exists()
        project.build()
        assert (project.publishes("Half-baked"), project.outcome["programs_run"]) == (False, 0)


def test_it_serves_only_the_preview_and_only_to_this_machine(project):
    project.write({"index.md": "Home", "a b.md": "Spaced", "private.txt": "SECRET", "../top.txt": "SECRET"})
    with serving(project) as preview:
        assert preview.comes_to_show("Spaced", "/a%20b/")
        assert preview.get("/a%20b")[0] == 302
        assert preview.get(host=f"localhost:{preview.port}")[0] == 200
        assert preview.get(host=f"localhost.example.com:{preview.port}")[0] == 403
        paths = [
            "/private.txt",
            "/../../top.txt",
            "/%2e%2e/%2e%2e/top.txt",
            quote(f"/{project.root}/top.txt"),
            "/_theme/",
        ]
        for path in [*paths, "/.lessonbake-files.json", "/../preview.index", "/%00", "/" + "x" * 999]:
            assert preview.get(path)[0] == 404, path
        listening = [each for each in psutil.Process(preview.process.pid).net_connections() if each.status == "LISTEN"]
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_a_port_that_is_taken(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = project.command("serve", "--port", str(taken.getsockname()[1]))
    assert done.returncode == 2
    assert re.search(r"port \d+ is taken.*--port", done.stderr)


@pytest.fixture
def slow_program(tmp_path):
    """It writes its process number, and then waits to be let go."""
    log, gate = tmp_path / "log", tmp_path / "gate"
    log.touch()
    code = f"import os, helper\nprint(os.getpid(), file=open({str(log)!r}, 'a'), flush=True)\n"
    return (
        run(code + f"while helper.SLOW and not os.path.exists({str(gate)!r}): pass\nprint('finished')", "hide"),
        log,
        gate,
    )


@pytest.mark.parametrize("save", [{"index.md": run("print('finished')")}, {"helper.py": "SLOW = False"}])
def test_a_newer_save_stops_a_program_that_it_outdates(project, slow_program, save):
    page, log, _ = slow_program
    project.write({"index.md": "---\ntimeout: 999\n---\n" + page, "helper.py": "SLOW = True"})
    with serving(project) as preview:
        assert eventually(log.read_text)
        project.write(save)
        assert preview.comes_to_show("finished")
        assert eventually(lambda: not psutil.pid_exists(int(log.read_text().split()[0])))


def test_a_save_of_prose_lets_a_program_carry_on(project, slow_program):
    page, log, gate = slow_program
    project.write({"index.md": page, "helper.py": "SLOW = True"})
    with serving(project) as preview:
        assert eventually(log.read_text)
        first = log.read_text()
        project.write({"index.md": page + "Reworded"})
        assert not eventually(lambda: log.read_text() != first, seconds=1)
        gate.touch()
        assert preview.comes_to_show("Reworded")
        assert "finished" in preview.get()[1]


def test_an_open_page_keeps_its_place_and_shows_errors_over_the_last_good_one(project, browser):
    def page(code, words):
        return {"index.md": "Filler\n\n" * 60 + run(code, "fold") + f"{words}\n\n" + "Filler\n\n" * 60}

    project.write(page("1 / 0", "First"))
    with serving(project) as preview, browser.new_page() as tab:
        tab.goto(preview.address)
        problems = tab.get_by_role("alert")
        expect(problems).to_contain_text("content/index.md:122: error: ZeroDivisionError")

        project.write(page("print(1)", "First"))
        tab.get_by_text("Code").click()
        expect(problems).to_have_count(0)
        place = tab.evaluate("window.notReloaded = true, scrollY")
        assert place > 1000

        project.write(page("print(6 * 7)", "Second"))
        expect(tab.locator("article")).to_contain_text("42 Second", use_inner_text=True)
        assert tab.evaluate("[scrollY, window.notReloaded, document.querySelector('details').open]") == [
            place,
            True,
            True,
        ]

        project.write(page("raise ValueError('<b>bold</b>')", "Third"))
        expect(problems).to_contain_text("ValueError: <b>bold</b>")
        expect(tab.locator("article")).to_contain_text("Second")

        project.write(page("print(1)", "Fourth") | {"../templates/programs.css": "article { color: rgb(1, 2, 3) }"})
        expect(tab.locator("article")).to_have_css("color", "rgb(1, 2, 3)")
        assert abs(tab.evaluate("scrollY") - place) < 200


def test_an_open_page_shows_a_new_picture_a_running_build_and_a_stopped_server(project, browser, slow_program):
    def picture(width):
        return {"p.svg": f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="9"/>'}

    slow, _, gate = slow_program
    page = "![A picture](p.svg)\n\n" + run("print(1)", "fold")
    project.write({"index.md": page, "helper.py": "SLOW = True"} | picture(10))
    with browser.new_page() as tab:
        status = tab.locator("lessonbake-problems [role=status]")
        with serving(project) as preview:
            tab.goto(preview.address)
            tab.get_by_text("Code").click()
            expect(tab.get_by_alt_text("A picture")).to_have_js_property("naturalWidth", 10)
            project.write(picture(20))
            expect(tab.get_by_alt_text("A picture")).to_have_js_property("naturalWidth", 20)
            expect(tab.locator("article details")).to_have_js_property("open", True)

            project.write({"index.md": "---\ntimeout: 999\n---\n" + page + slow})
            expect(status).to_have_text("Building…")
            expect(status).to_have_css("opacity", "1")
            gate.touch()
            expect(tab.locator("article")).to_contain_text("finished")
            expect(status).to_be_hidden()
        expect(status).to_contain_text("The preview has stopped")


def test_a_saved_file_wins_over_an_edit_in_the_browser(project, browser, kit):
    project.with_run().write({"index.md": run("print('first')")})
    with serving(project) as preview, reading(browser, preview.address) as tab:
        block = Block(tab, "p0-0")
        block.edit("print('tried')")
        tab.reload()
        expect(block.code).to_have_text("print('tried')")
        for number, (code, words) in enumerate([("first", "Reworded"), ("second", "Changed"), ("first", "Back")]):
            block.edit(f"print('tried {number}')")
            project.write({"index.md": run(f"print('{code}')") + words})
            expect(tab.locator("article")).to_contain_text(words)
            expect(block.button("Undo reset")).to_be_visible()
            expect(block.node.locator(".code")).to_contain_text(f"print('{code}')")
            expect(tab.locator(".offer")).to_have_count(0)
        block.button("Undo reset").click()
        expect(block.code).to_have_text("print('tried 2')")


@pytest.mark.parametrize("redirect", ["> serve.log 2>&1", "2>&1 | tee content/out.txt", "2> >(tee content/errors)"])
def test_its_own_log_starts_no_build(project, redirect):
    page = run("import time\nprint(time.time())") + "\n[^unused]: So that every build differs, and warns.\n"
    project.write({"index.md": page})
    command = ["bash", "-c", f"{shlex.join(COMMAND)} serve --port 0 {redirect}"]
    log = project.root / re.search(r"serve\.log|content/[\w.]+", redirect)[0]
    quiet = {"stdout": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(command, cwd=project.root, env=project.environment, **quiet) as shell:

        def reports():
            return log.read_text().count("warning:") if log.exists() else 0

        def is_at_rest():
            before = reports()
            return before and not eventually(lambda: reports() > before, seconds=1)

        try:
            assert eventually(is_at_rest, seconds=15)
            before = reports()
            project.write({"index.md": page + "\nEdited"})
            assert eventually(lambda: reports() > before)
        finally:
            os.killpg(shell.pid, signal.SIGTERM)


def test_a_script_is_served_as_one_whatever_the_machine_calls_it(project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import mimetypes\nmimetypes.add_type('text/plain', '.js')\n")
    project.environment["PYTHONPATH"] = str(tmp_path)
    project.write({"index.md": "[A script](own.js)", "own.js": ""})
    with serving(project) as preview:
        assert preview.comes_to_show("A script")
        with closing(http.client.HTTPConnection("127.0.0.1", preview.port, timeout=30)) as connection:
            connection.request("GET", "/own.js")
            assert connection.getresponse().headers["Content-Type"].endswith("/javascript")
