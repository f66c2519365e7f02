"""Measure what a setting costs the build, and how soon a reader sees one. Exits 1 if a target is missed.

With --guides, compare every setting of our own pages, as Chromium shows it, with a plain build at that value.

Usage: python benchmarks/controls.py [--rounds N] [--guides]
"""

import argparse
import functools
import http.server
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from browser import BARE, START_BARE, Handler
from playwright.sync_api import Browser, sync_playwright

from lessonbake.read.formats.markdown.claims import CLAIM_TEST
from lessonbake.read.page import read_page
from lessonbake.read.settings import SiteSettings
from lessonbake.read.swaps import assignment_of

CONTENT = Path(__file__).parents[1] / "content"
PAGES = ["index.md", "guides/overfitting-robot.md", "guides/overfitting-polynomials.md"]
SETTINGS = 41
SPIN = """
import time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""
# From the input until the frame after the value has changed, which is the last of all that changes.
STEP = """slider => new Promise(done => {
  const started = performance.now();
  new MutationObserver(() => requestAnimationFrame(() => done(performance.now() - started)))
    .observe(slider.nextElementSibling, {childList: true});
  slider.stepUp();
  slider.dispatchEvent(new Event("input", {bubbles: true}));
})"""
HAS_CAUGHT_UP = """([row, before]) => row.querySelector("b").textContent !== before"""
SHOWN = """() => {
  const page = document.querySelector("main").cloneNode(true);
  for (const claim of page.querySelectorAll(".claim")) claim.append(claim.matches(".false") ? "⟦False⟧" : "⟦True⟧");
  for (const own of page.querySelectorAll(".controls, .flag, .tools")) own.remove();
  for (const number of page.querySelectorAll("mn")) number.removeAttribute("class");
  for (const formula of page.querySelectorAll("math")) formula.removeAttribute("tabindex");
  const drawn = [...page.querySelectorAll("svg, img, math, a.data")]
    .map(each => each.outerHTML.replace(/_chart(_p\\d+-\\d+-)?\\d+/g, ""));
  return [page.textContent.replace(/\\s+/g, " "), ...drawn];
}"""


def build(folder: Path) -> float:
    """Its seconds of CPU."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-P", "-m", "lessonbake", "build", "-C", folder], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost_of_setting(before: str, after: str) -> float:
    """In milliseconds of CPU. Both builds use every core that they will."""

    def seconds(settings: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "content").mkdir()
            Path(folder, "content/index.md").write_text(
                f"```python run browser=off\n{SPIN}{before}\nN = 0\n{after}\nprint(N)\n```\n\n"
                f"::: controls\n- N: `N in range({settings})`\n:::\n\n{{{{ N }}}}\n"
            )
            return build(Path(folder))

    return (seconds(2 * SETTINGS) - seconds(SETTINGS)) / SETTINGS * 1000


@contextmanager
def served(site: Path) -> Iterator[str]:
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def address_of(path: str) -> str:
    return path.removesuffix("index.md").replace(".md", "/")


def one_round(browser: Browser, address: str) -> dict[str, float]:
    """Each context starts with nothing cached."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        times = {"A bare Pyodide start": page.evaluate(START_BARE)}
    for path in PAGES:
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(address + address_of(path), wait_until="networkidle")
            slider, later = page.locator(".controls input").first, []
            slider.scroll_into_view_if_needed()
            times[f"The first step, in {path}"] = slider.evaluate(STEP)
            for _ in range(5):
                page.wait_for_timeout(300)
                later.append(slider.evaluate(STEP))
            times[f"A later step, in {path}"] = statistics.median(later)
    return times


def measure(browser: Browser, project: Path, address: str, rounds: int) -> bool:
    costs = {
        "that does nothing": (0, cost_of_setting("", "")),
        "of 100 ms, after 1 s that is shared": (100, cost_of_setting("spin(1)", "spin(0.1)")),
        "of 100 ms, after importing pandas": (100, cost_of_setting("import pandas", "spin(0.1)")),
    }
    (project / "site/bare.js").write_text(BARE)
    measured = [one_round(browser, address) for _ in range(rounds)]
    times = {name: statistics.median(each[name] for each in measured) for name in measured[0]}
    rows = {f"CPU for a setting {name}": cost for name, (_, cost) in costs.items()} | times
    print("| | Milliseconds |\n|---|---|", *(f"| {name} | {value:,.0f} |" for name, value in rows.items()), sep="\n")
    bare, *steps = times.values()
    is_cheap = all(cost <= 1.3 * own for own, cost in costs.values() if own)
    return is_cheap and max(steps[::2]) < bare / 20 and max(steps[1::2]) <= 50


def plainly(text: str, line: int, name: str, code: str) -> str:
    """The page with that value and no controls. Claims are quoted, since a false one would stop the build."""
    lines = text.split("\n")
    lines[line - 1] = re.sub(rf"(?<=^{name} = )\S+", code, lines[line - 1])
    text = re.sub(r"(?s)::: controls.*?:::\n", "", "\n".join(lines))
    parts = re.split(r"(?s)(```markdown.*?```)", text)
    parts[::2] = [CLAIM_TEST.sub(lambda test: f"{{.fixed}}⟦{{{{ {test['test']} }}}}⟧", part) for part in parts[::2]]
    return "".join(parts)


def difference(shown: list[str], plain: list[str]) -> str:
    ours, theirs = " ".join(shown), " ".join(plain)
    start = next((max(0, at - 40) for at, pair in enumerate(zip(ours, theirs, strict=False)) if len({*pair}) > 1), 0)
    return "" if ours == theirs else f"{ours[start:][:120]!r}, against {theirs[start:][:120]!r}"


def compare(browser: Browser, project: Path, address: str) -> bool:
    plain, differing, count = project / "plain", [], 0
    shutil.copytree(CONTENT, plain / "content", ignore=shutil.ignore_patterns("*.lock"))
    page, other = browser.new_page(), browser.new_page()
    with served(plain / "site") as plain_address:
        for path in PAGES:
            text = (CONTENT / path).read_text()
            for index, program in enumerate(read_page(path, text, SiteSettings()).programs):
                for control in program.controls:
                    block, assignment = assignment_of(control.name, program.blocks, "")
                    line = program.blocks[block].lines[assignment.line - 1]
                    page.goto(address + address_of(path))
                    row = page.locator(f'.control[data-key="{control.name}"]')
                    row.locator("input").focus()
                    row.get_by_role("status").wait_for(state="attached")
                    for position in range(int(row.locator("input").get_attribute("max") or 0), -1, -1):
                        before = row.locator("b").text_content()
                        row.locator("input").fill(str(position))
                        page.wait_for_function(HAS_CAUGHT_UP, arg=[row.element_handle(), before])
                        code = page.locator(f"#_p{index}-{block} .chosen").text_content() or ""
                        (plain / "content" / path).write_text(plainly(text, line, control.name, code))
                        build(plain)
                        other.goto(plain_address + address_of(path) + f"?{(count := count + 1)}")
                        other.wait_for_function("!document.querySelector('.replay:not(:has(button))')")
                        if words := difference(page.evaluate(SHOWN), other.evaluate(SHOWN)):
                            differing.append(f"{path}: {control.name} = {code}: {words}")
            (plain / "content" / path).write_text(text)
    print(f"{count - len(differing)} of {count} settings equal a plain build.", *differing, sep="\n")
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--guides", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(CONTENT, (project := Path(folder)) / "content")
        build(project)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with served(project / "site") as address:
            is_met = (
                compare(browser, project, address)
                if options.guides
                else measure(browser, project, address, options.rounds)
            )
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
