"""Serve the preview folder to this machine's browsers, and tell open pages about each build."""

import hashlib
import json
import mimetypes
import os
import re
import shutil
import sys
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from urllib.parse import quote, unquote, urlsplit

from lessonbake.publish.traces import OUR_FOLDERS
from lessonbake.signatures import Signature, signature

_SCRIPT_FILE = Path(__file__).with_name("live.js")
_SCRIPT, _EVENTS = "/_preview/live.js", "/_preview/events"
# Any other name means that a stranger's domain has been pointed at this machine, so that their page can read ours.
_OWN_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?", re.IGNORECASE)
_TYPES = mimetypes.MimeTypes()  # Python's own. The machine's can be wrong: Windows may call a script plain text.
_SECONDS_BETWEEN_PINGS = 15
_NO_PAGE = b"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>No page</title></head>
<body><p style="margin: 3rem; font-family: system-ui">There is no page here yet. <a href="/">Home</a></p></body></html>
"""


class PreviewServer(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # where it would let two servers share the port

    def __init__(self, folder: Path, port: int) -> None:
        """Raises OSError if the port is taken."""
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder = folder
        self.news = threading.Condition()
        self.builds = 0
        self.is_building = True
        self.problems: list[dict[str, str]] = []
        self.sent: dict[str, Signature] = {}  # the author's files that pages have loaded, such as pictures
        self.edition = str(time.time_ns())  # of those files; a page that has another must load them again

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # without HTTPServer's look-up of this machine's name

    @property
    def state(self) -> dict[str, object]:
        return {"build": self.builds, "building": self.is_building, "edition": self.edition, "problems": self.problems}

    def announce_start(self) -> None:
        with self.news:
            self.is_building = True
            self.news.notify_all()

    def announce(self, problems: list[dict[str, str]]) -> None:
        """A build has ended. Each problem is a `severity` and a `text`."""
        with self.news:
            self.builds, self.is_building, self.problems = self.builds + 1, False, problems
            if replaced := [file for file, before in self.sent.items() if signature(file) != before]:
                self.edition = str(time.time_ns())
            for file in replaced:
                del self.sent[file]
            self.news.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        with suppress(ConnectionError):  # the tab was closed
            if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
                self.send_error(HTTPStatus.FORBIDDEN, "The preview answers only to localhost")
            elif path == _EVENTS:
                self._send_events()
            else:
                self._send_file(path)

    def _send_file(self, path: str) -> None:
        parts = [part for part in path.split("/") if part]
        is_plain = not any(
            part.startswith(".") or re.search(r"[\\:\0]" if sys.platform == "win32" else r"\0", part) for part in parts
        )
        file = _SCRIPT_FILE if path == _SCRIPT else self.server.folder.joinpath(*parts)
        if is_plain and not path.endswith("/") and os.path.isfile(file / "index.html"):
            self._start(HTTPStatus.FOUND, "text/plain", Location=quote(f"/{'/'.join(parts)}/"))
            return
        file = file / "index.html" if path.endswith("/") else file
        builds = self.server.builds  # before the file is read, so that the page can only think itself older than it is
        if not is_plain or not os.path.isfile(file):
            self._send_page(HTTPStatus.NOT_FOUND, _NO_PAGE, builds)
        elif file.name == "index.html":
            self._send_page(HTTPStatus.OK, file.read_bytes(), builds)
        else:
            is_for_a_run = self.headers["Sec-Fetch-Dest"] == "empty"  # the next run fetches it afresh, with no reload
            if not is_for_a_run and not path[1:].startswith((*OUR_FOLDERS, _SCRIPT[1:])):
                with self.server.news:
                    self.server.sent.setdefault(str(file), signature(str(file)))
            self._start(
                HTTPStatus.OK,
                _TYPES.guess_type(file, strict=False)[0] or "application/octet-stream",
                parts[0] == "_figures",
            )
            with file.open("rb") as source:
                shutil.copyfileobj(source, self.wfile)

    def _send_page(self, status: HTTPStatus, html: bytes, builds: int) -> None:
        self._start(status, "text/html; charset=utf-8")
        digest = hashlib.sha256(html).hexdigest()[:12]
        facts = f'data-build="{builds}" data-edition="{self.server.edition}" data-digest="{digest}"'
        self.wfile.write(html + f'<script src="{_SCRIPT}" {facts}></script>'.encode())

    def _send_events(self) -> None:
        self._start(HTTPStatus.OK, "text/event-stream")
        server = self.server
        while True:
            with server.news:
                state = server.state
            self.wfile.write(f"retry: 500\ndata: {json.dumps(state)}\n\n".encode())
            with server.news:
                if server.state == state:
                    server.news.wait(_SECONDS_BETWEEN_PINGS)

    def _start(self, status: HTTPStatus, kind: str, is_named_by_content: bool = False, **headers: str) -> None:
        self.send_response(status)
        caching = "max-age=86400" if is_named_by_content else "no-store"
        fixed = {"Content-Type": kind, "Cache-Control": caching, "Cross-Origin-Resource-Policy": "same-origin"}
        for name, value in (fixed | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        """The terminal is for builds and their problems."""
