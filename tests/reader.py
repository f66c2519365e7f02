"""Use a built page as its reader does."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect


class Block:
    def __init__(self, page, name):
        """`name` is as in "p0-1", the second block of the first program, or "t0-0", the first task."""
        self.page, self.node = page, page.locator(f"#_{name}")
        self.status, self.printed = self.node.locator(".status"), self.node.locator(".output")
        self.panel, self.code = self.node.locator(".panel"), self.node.locator(".cm-content")

    def button(self, name):
        return self.node.get_by_role("button", name=name, exact=True)

    def edit(self, code):
        if not self.code.count():
            self.button("Edit").click()
        self.code.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)
        return self

    def start(self, name="Run"):
        """Presses the button, and waits until the page has taken that up."""
        self.node.evaluate("""block => {
            window.began = new Promise(done => new MutationObserver(() => {
                if (block.querySelector('.status[data-tone=busy]')) done();
            }).observe(block, {subtree: true, attributes: true}));
        }""")
        self.button(name).click()
        self.page.evaluate("began")

    def run(self, code=None, name="Run"):
        if code is not None:
            self.edit(code)
        self.start(name)
        self.wait()
        return self

    def wait(self):
        expect(self.button("Stop")).to_be_disabled(timeout=300_000)  # matplotlib is slow to load on a busy machine

    def check(self, code=None):
        return self.run(code, "Check").panel


def unversioned(addresses):
    """The theme's scripts and style sheets among these that lack the version that the first has."""
    own = [address for address in addresses if re.search(r"/_theme/.*\.(js|css)\b", address)]
    version = re.search(r"\?v=\w+$", own[0])[0]
    return [address for address in own if not address.endswith(version)]


@contextmanager
def reading(browser, address, **options):
    """Fails on any error of the page's scripts. `page.requested` is every address that it asks for."""
    with browser.new_context(**options) as context:
        page, errors = context.new_page(), []
        page.requested = []
        context.on("request", lambda request: request.url.startswith("http") and page.requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        yield page
        assert errors == []
