"""Time Run in Chromium, on loopback, beside a bare start of the same Pyodide. Exits 1 if a target is missed.

Usage: python benchmarks/browser.py [--rounds N]
"""

import argparse
import functools
import http.server
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from lessonbake.for_browser.pins import PYODIDE

# Each prints its own time, in milliseconds.
TIMED = """```python run volatile
import time
started = time.perf_counter()
{}
print((time.perf_counter() - started) * 1000)
```
"""
ROBOT = """from bugbot import *
connect()
for _ in range(150):
    drive(50, 0, 20)
    wait(0.1)
    plot("x", position()[0])"""
NUMPY = "import numpy as np\nfit = np.polyfit(np.arange(50), np.random.default_rng().normal(size=50), 3)"
QUOTES = "".join(f"{{{{ np.polyval(fit, {number}):.2f }}}} " for number in range(20))
PAGE = TIMED.format(ROBOT) + TIMED.format(NUMPY) + TIMED.format(NUMPY) + QUOTES + "\n\n```python run\nx = 1\n```\n"
PAGE += '```python run\nimport matplotlib.pyplot as plt\nplt.plot([1, 4, 2], label="a")\nplt.legend()\n```\n'
BARE = f"""
import {{ loadPyodide }} from "./_browser/{PYODIDE.folder}pyodide.mjs";
(await loadPyodide()).runPython("1");
postMessage("ready");
"""
START_BARE = """() => new Promise(done => {
  const started = performance.now();
  new Worker("bare.js", {type: "module"}).onmessage = () => done(performance.now() - started);
})"""
# From the click until the frame after the status has changed.
PRESS = """([id, name, until]) => new Promise(done => {
  const [block, started] = [document.getElementById(id), performance.now()];
  const watcher = new MutationObserver(() => {
    if (!block.querySelector(".status")?.textContent.startsWith(until)) return;
    watcher.disconnect();
    requestAnimationFrame(() => done(performance.now() - started));
  });
  watcher.observe(block, {subtree: true, childList: true});
  block.querySelector(`[name="${name}"]`).click();
})"""


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def press(page: Page, program: int, name: str = "Run", until: str = "Finished") -> float:
    return page.evaluate(PRESS, [f"_p{program}-0", name, until])


def beyond_own_time(page: Page, program: int) -> float:
    return press(page, program) - float(page.locator(f"#_p{program}-0 .output").text_content())


def one_round(browser: Browser, address: str) -> dict[str, float]:
    """Each context starts with nothing cached."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        times = {"A bare Pyodide start": page.evaluate(START_BARE)}
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        times["The first Run, of a robot program"] = press(page, 0)
        times["A later Run, beyond the program's own time"] = beyond_own_time(page, 0)
        times["The first Run that needs numpy"] = press(page, 1)
        times["A later Run with numpy, beyond its own time"] = beyond_own_time(page, 1)
        times["The same, with 20 quotes that call functions"] = beyond_own_time(page, 2)
        times["The first Run that needs matplotlib"] = press(page, 4)
        times["A later Run that redraws a figure"] = press(page, 4)
        page.locator("#_p3-0").get_by_role("button", name="Edit").click()
        page.locator(".cm-content").fill("while True: pass")
        press(page, 3, until="Running")
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        times["Stop, of an endless loop"] = press(page, 3, "Stop", "Stopped")
        times["A Run straight after Stop"] = press(page, 0)
        times["Downloads after Stop (a count)"] = sum(url.startswith("http") for url in requests)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "content").mkdir()
        Path(folder, "content/index.md").write_text(PAGE)
        for command in (["fetch"], ["build", "-C", folder]):
            subprocess.run([sys.executable, "-P", "-m", "lessonbake", *command], check=True, stdout=subprocess.DEVNULL)
        Path(folder, "site/bare.js").write_text(BARE)
        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Handler, directory=f"{folder}/site")
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        measured = [one_round(browser, f"http://127.0.0.1:{server.server_port}/") for _ in range(rounds)]
    medians = {name: statistics.median(each[name] for each in measured) for name in measured[0]}
    print("| | Milliseconds |\n|---|---|", *(f"| {name} | {value:,.0f} |" for name, value in medians.items()), sep="\n")
    bare, first, later, *_, redraw, stop, _, downloads = medians.values()
    print(f"\nThe first Run takes {first / bare:.2f} times a bare start.")
    sys.exit(first > 1.25 * bare or later > 150 or redraw > 500 or stop > 1000 or downloads > 0)


if __name__ == "__main__":
    main()
