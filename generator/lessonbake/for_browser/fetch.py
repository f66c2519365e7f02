"""Get pinned packages through the author's own npm and pip, which know their proxies and mirrors."""

import base64
import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path

from lessonbake.for_browser.pins import PLATFORM, PYTHON_VERSION, NpmPackage, Wheel

_SECONDS_TO_ANSWER = 8  # a network that drops packets must not hold a build up
_SECONDS_TO_DOWNLOAD = 600
_PYODIDE_NOTICE = "Pyodide is under the Mozilla Public License 2.0. Its source: https://github.com/pyodide/pyodide\n"


class Unavailable(Exception):
    """Holds why, as the end of a sentence."""


def fetch_from_npm(packages: Sequence[NpmPackage], downloads: Path, into: Path) -> None:
    """Only the pinned files and the licences are unpacked, and no package's scripts are run."""
    if not (npm := shutil.which("npm")):
        raise Unavailable("npm is not installed")
    names = [f"{package.name}@{package.version}" for package in packages]
    options = ["--fetch-retries=0", "--no-update-notifier", "--prefer-offline"]
    _call("npm", [npm, "view", names[0], "version", *options], downloads, _SECONDS_TO_ANSWER)
    _call("npm", [npm, "pack", *names, "--ignore-scripts", *options], downloads, _SECONDS_TO_DOWNLOAD)
    for package in packages:
        archive = downloads / f"{package.name.removeprefix('@').replace('/', '-')}-{package.version}.tgz"
        digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
        _verify(package.name, f"sha512-{digest}", package.integrity)
        with tarfile.open(archive) as tar:
            for name in (*package.files, "LICENSE"):
                member = tar.extractfile(f"package/{name}") if f"package/{name}" in tar.getnames() else None
                path = into / package.folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(member.read() if member else _PYODIDE_NOTICE.encode())


def fetch_wheel(wheel: Wheel, downloads: Path, into: Path) -> None:
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else [shutil.which("pip") or ""]
    if not pip[0]:
        raise Unavailable("pip is not installed")
    target = ["--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON_VERSION}", "--no-deps"]
    options = ["--retries=0", f"--timeout={_SECONDS_TO_ANSWER}", "--disable-pip-version-check", "--no-input"]
    _call("pip", [*pip, "download", wheel.requirement, *target, *options], downloads, _SECONDS_TO_DOWNLOAD)
    _verify(wheel.requirement, hashlib.sha256((downloads / wheel.file).read_bytes()).hexdigest(), wheel.sha256)
    (into / wheel.path).parent.mkdir(parents=True)
    shutil.move(downloads / wheel.file, into / wheel.path)


def _verify(name: str, found: str, pinned: str) -> None:
    if found != pinned:
        raise Unavailable(f"the {name} that was downloaded is not the pinned one")


def _call(tool: str, command: list[str], folder: Path, seconds: int) -> None:
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{tool} got no answer within {seconds} s") from None
    if done.returncode:
        complaints = (line for line in done.stderr.decode(errors="replace").splitlines() if "err" in line.lower())
        raise Unavailable(f"{tool} could not download it ({next(complaints, 'it gave no reason').strip()[:200]})")
