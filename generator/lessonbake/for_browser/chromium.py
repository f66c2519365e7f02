"""Put requests to a built site's own Python, in a headless Chromium or Chrome."""

import functools
import json
import os
import queue
import secrets
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psutil

from lessonbake.in_browser.page import Json
from lessonbake.problems import WrongCall

_PAGE, _SCRIPT = (Path(__file__).with_name(name) for name in ("trials.html", "trials.js"))
_NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_QUIET = ("--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
_SECONDS_TO_START = 60


def find_chromium() -> str:
    """Raises WrongCall."""
    chosen = os.environ.get("LESSONBAKE_CHROMIUM")
    if found := next(filter(None, map(shutil.which, [chosen] if chosen else _NAMES)), None):
        return found
    raise WrongCall("--browser needs Chromium, Chrome or Edge. Install one, or set LESSONBAKE_CHROMIUM to its path.")


def replies(chromium: str, site: Path, trials: Sequence[Json]) -> Iterator[Json]:
    """The last thing that Python says of each trial, or `{"type": "interrupted", "reason": …}`. Raises WrongCall.

    A trial has the `address` and `setup` of its page, a `request` and a `limit` in seconds.
    """
    heard: queue.SimpleQueue[Json] = queue.SimpleQueue()
    secret = f"/{secrets.token_hex(16)}/"  # replies are unpickled, so nothing else on this machine may send one
    handler = functools.partial(_Handler, secret, json.dumps(trials).encode(), heard, directory=str(site))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            with _showing(chromium, f"http://127.0.0.1:{server.server_address[1]}{secret}_trials.html") as process:
                for trial in trials:
                    yield _next_reply(heard, process, trial["limit"] + _SECONDS_TO_START)
        finally:
            server.shutdown()


def _next_reply(heard: queue.SimpleQueue[Json], process: subprocess.Popen[bytes], seconds: float) -> Json:
    for _ in range(round(seconds)):
        with suppress(queue.Empty):
            return heard.get(timeout=1)
        if process.poll() is not None:
            break
    raise WrongCall(
        "the browser ended, or gave no answer. Check that it starts, or set LESSONBAKE_CHROMIUM to another."
    )


@contextmanager
def _showing(chromium: str, address: str) -> Iterator[subprocess.Popen[bytes]]:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium's sandbox refuses to start
    with tempfile.TemporaryDirectory(prefix="lessonbake-browser-", ignore_cleanup_errors=True) as profile:
        command = [chromium, "--headless", f"--user-data-dir={profile}", *_QUIET, *["--no-sandbox"] * is_root, address]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                with suppress(psutil.Error):
                    for each in [*psutil.Process(process.pid).children(recursive=True)]:
                        with suppress(psutil.Error):
                            each.kill()
                process.kill()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, secret: str, trials: bytes, heard: queue.SimpleQueue[Json], *given: Any, directory: str) -> None:
        self._secret, self._trials, self._heard = secret, trials, heard
        super().__init__(*given, directory=directory)

    def do_GET(self) -> None:
        own = {"_trials.html": (_PAGE.read_bytes(), "text/html"), "_trials.json": (self._trials, "application/json")}
        own["_theme/_trials.js"] = (_SCRIPT.read_bytes(), "text/javascript")
        if not self.path.startswith(self._secret):
            self.send_error(HTTPStatus.NOT_FOUND)
        elif (path := self.path.removeprefix(self._secret)) in own:
            self._send(*own[path])
        else:
            self.path = "/" + path
            with suppress(ConnectionError):
                super().do_GET()

    def do_POST(self) -> None:
        if self.path != f"{self._secret}_replies":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self._heard.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        with suppress(ConnectionError):
            self._send(b"", "text/plain")

    def _send(self, body: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        """The terminal is for the report."""
