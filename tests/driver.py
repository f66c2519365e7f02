"""Lay out a small project, run the command on it, and read what it made."""

import atexit
import ctypes
import functools
import itertools
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from html.parser import HTMLParser
from pathlib import Path

import psutil
import warm

REPOSITORY = Path(__file__).parents[1]
COMMAND = [sys.executable, "-P", "-m", "lessonbake"]
_SECONDS_FOR_A_COMMAND = 120
# One command and the next never share a hash seed, so a site that depends on a set's order still fails a comparison.
_TWINS = itertools.cycle(range(3))


@functools.cache
def _warm_parents():
    folder = tempfile.mkdtemp(prefix="warm-")
    atexit.register(shutil.rmtree, folder)
    return warm.Parents(folder, os.getpid())


def _usual_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GITHUB_"))}


def _text_file():
    return tempfile.TemporaryFile("w+", encoding="utf-8")


def run(code, options=""):
    """A fence that runs."""
    return f"```python run {options}\n{textwrap.dedent(code).strip()}\n```\n"


def controls(*items):
    """Each is `NAME in VALUES`, and has that name for its label."""
    return "::: controls\n" + "".join(f"- {item.split()[0]}: `{item}`\n" for item in items) + ":::\n\n"


def task(options="", *, starter, solution, mark, prose="Do it."):
    """Its id is `t`, unless the options give one."""
    roles = {"starter": starter, "solution": solution, "mark": mark}
    fences = "".join(f"```python {role}\n{code.rstrip()}\n```\n" for role, code in roles.items())
    return f"::: task {'' if 'id=' in options else 'id=t '}{options}\n{prose}\n\n{fences}:::\n\n"


class Html(HTMLParser):
    """A page's elements, and the text of its <main>."""

    INLINE = frozenset(["a", "b", "code", "em", "mark", "mi", "mn", "mo", "samp", "span", "strong"])

    def __init__(self, markup):
        super().__init__()
        self.markup, self.elements, self._words, self._in_main = markup, [], [], False
        self.feed(markup)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._in_main |= tag == "main"
        self.handle_endtag(tag)

    def handle_endtag(self, tag):
        self._words.append("" if tag in self.INLINE else " ")

    def handle_data(self, data):
        if self._in_main:
            self._words.append(data)

    def values(self, tag, attribute):
        return [attrs[attribute] for name, attrs in self.elements if name == tag and attribute in attrs]

    def shows(self, *pieces):
        """Whether the text has them all, in this order."""
        position = 0
        for piece in pieces:
            position = self.text.find(piece, position)
            assert position >= 0, f"{piece!r} is missing, or out of order, in: {self.text}"
            position += len(piece)
        return True


class Project:
    """Its commands are forks of a warm Python (see warm.py), unless only a new process would show what is tested."""

    def __init__(self, root):
        self.root, self.site = root, root / "site"
        self.environment = _usual_environment()
        self._for_running = dict(self.environment)
        self.environment |= {"LESSONBAKE_OFFLINE": "1", "LESSONBAKE_CACHE": str(root.parent / "user cache")}
        self._restrictions = []
        self._is_cold = False
        (root / "content").mkdir(parents=True)

    def cold(self):
        """Its commands are new processes, as a user's are."""
        self._is_cold = True
        return self

    def capped(self, kind, most):
        """Its commands run under this limit of the module `resource`."""
        self._restrictions.append(lambda: resource.setrlimit(kind, (most, most)))
        return self

    def unprivileged(self):
        """Its commands obey files' permissions, even as root."""
        drop_capability, override_permissions, read_anything = 24, 1, 2
        prctl = ctypes.CDLL(None).prctl
        self._restrictions.append(
            lambda: [prctl(drop_capability, each) for each in (override_permissions, read_anything)]
        )
        return self

    def on_one_core(self):
        self._restrictions.append(lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
        return self

    def unrestricted(self):
        self._restrictions = []
        return self

    def with_own_temporary_folder(self):
        self.temporary = self.root.parent / "tmp"
        self.temporary.mkdir()
        self.environment["TMPDIR"] = str(self.temporary)
        return self

    def processes(self):
        """Every process that a command starts inherits its own temporary folder, or one in that."""
        found = (each for each in psutil.process_iter(["environ", "status"]) if each.info["status"] != "zombie")
        return [
            each for each in found if (each.info["environ"] or {}).get("TMPDIR", "").startswith(str(self.temporary))
        ]

    def clean_build(self, folder):
        """A copy with no cache and no site, and the exit status of building it."""
        shutil.rmtree(folder, ignore_errors=True)
        clean = Project(folder)
        clean.environment = self.environment
        shutil.copytree(self.root, folder, ignore=shutil.ignore_patterns("site", ".lessonbake"), dirs_exist_ok=True)
        return clean, clean.command("build").returncode

    def with_run(self):
        """Otherwise its builds have none of the browser's files, which are large."""
        self.environment = self._for_running
        return self

    def write(self, files):
        """Paths are relative to content/."""
        for name, body in files.items():
            path = self.root / "content" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(body if isinstance(body, bytes) else body.encode())
        return self

    def start(self, *arguments, **options):
        """Always a new process, which a test may signal."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        if self._restrictions:
            options["preexec_fn"] = lambda: [restrict() for restrict in self._restrictions]
        return subprocess.Popen(
            [*COMMAND, *arguments], cwd=self.root, env=self.environment, encoding="utf-8", **pipes | options
        )

    def command(self, *arguments, typed=""):
        status, out, err = (self._as_new_process if self._needs_new_process else self._as_fork)(arguments, typed)
        return subprocess.CompletedProcess(arguments, status, out, err)

    @property
    def _needs_new_process(self):
        usual, own = (warm.read_at_start(each) for each in (_usual_environment(), self.environment))
        changed = {name for name, _ in usual.items() ^ own.items()} - {"LESSONBAKE_RUNNER"}  # which has its own parents
        return bool(self._is_cold or self._restrictions or changed)

    def _as_new_process(self, arguments, typed):
        with self.start(*arguments, stdin=subprocess.PIPE) as process:
            try:
                out, err = process.communicate(typed, timeout=_SECONDS_FOR_A_COMMAND)
            finally:
                process.kill()
        return process.returncode, out, err

    def _as_fork(self, arguments, typed):
        parent = _warm_parents().connect(["lessonbake"], self.environment, next(_TWINS))
        with _text_file() as stdin, _text_file() as out, _text_file() as err:
            stdin.write(typed)
            stdin.seek(0)
            with warm.Fork(parent, [*COMMAND, *arguments], self.environment, stdin, out, err, self.root) as process:
                try:
                    process.wait(_SECONDS_FOR_A_COMMAND)
                finally:
                    process.kill()
            out.seek(0)
            err.seek(0)
            return process.returncode, out.read(), err.read()

    def build(self, index=None, files=None):
        """The home page of a build that must succeed."""
        self.outcome = self._outcome(index, files, 0, ["build"])
        return self.page()

    def fail(self, index=None, files=None):
        """The problems of a build that must fail."""
        return self.problems("build", index, files)

    def accept(self, index=None, files=None):
        """Must succeed, and `check` must then agree."""
        self.outcome = self._outcome(index, files, 0, ["accept"])
        assert self.command("check").returncode == 0

    def problems(self, command, index=None, files=None, status=1):
        """Those of any command, as "file:line: message", without the folder content/."""
        self.outcome = self._outcome(index, files, status, command.split())
        return [f"{p['file'].removeprefix('content/')}:{p['line']}: {p['message']}" for p in self.outcome["problems"]]

    def _outcome(self, index, files, status, arguments):
        self.write({**({} if index is None else {"index.md": index}), **(files or {})})
        done = self.command(*arguments, "--json")
        assert (done.returncode, done.stderr) == (status, ""), done.stdout
        return json.loads(done.stdout)

    def source(self, name):
        return (self.root / "content" / name).read_bytes().decode()

    def page(self, address=""):
        return Html((self.site / address / "index.html").read_text(encoding="utf-8"))

    def published(self):
        files = (path for path in sorted(self.site.rglob("*")) if path.is_file())
        return {path.relative_to(self.site).as_posix(): path.read_bytes() for path in files}

    def publishes(self, text):
        return any(text.encode() in data for data in self.published().values())


def assert_problems(problems, *expected):
    """Each expectation is a place and then some words of the message there."""
    assert [problem.split(": ")[0] for problem in problems] == [place for place, *_ in expected], problems
    for problem, (_, *words) in zip(problems, expected, strict=True):
        for word in words:
            assert word in problem


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
