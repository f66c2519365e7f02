"""Get pinned packages, where possible through the author's own npm and pip, which know their proxies and mirrors."""

import base64
import hashlib
import http.client
import importlib.util
import os
import shutil
import subprocess
import sys
import tarfile
import urllib.request
from collections.abc import Sequence
from pathlib import Path

from lessonbake.for_browser.pins import CDN, EDITOR, PYODIDE, PYTHON_VERSION, NpmPackage, Wheel, address_in, digests

_SECONDS_TO_ANSWER = 8  # a network that drops packets must not hold a build up
_SECONDS_TO_DOWNLOAD = 600
_MOST_BYTES = 50_000_000  # of one file
_PYODIDE_NOTICE = "Pyodide is under the Mozilla Public License 2.0. Its source: https://github.com/pyodide/pyodide\n"


class Unavailable(Exception):
    """Holds why, as the end of a sentence."""


def fetch_python(downloads: Path, into: Path) -> None:
    """Pyodide and the editor."""
    if npm := shutil.which("npm"):
        _fetch_from_npm(npm, [PYODIDE, *EDITOR], downloads, into)
    else:
        _fetch_from_mirror((os.environ.get("LESSONBAKE_MIRROR") or CDN).rstrip("/") + "/", into)
    _write(into / PYODIDE.folder / "LICENSE", _PYODIDE_NOTICE.encode())  # which its package lacks


def _fetch_from_mirror(mirror: str, into: Path) -> None:
    for path, pinned in digests().items():
        address = address_in(mirror, path)
        try:
            with urllib.request.urlopen(address, timeout=_SECONDS_TO_ANSWER) as response:
                data = response.read(_MOST_BYTES)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise Unavailable(f"npm is not installed, and {address} could not be downloaded ({error})") from None
        _verify(path, _integrity("sha256", data), pinned)
        _write(into / path, data)


def _fetch_from_npm(npm: str, packages: Sequence[NpmPackage], downloads: Path, into: Path) -> None:
    """Only the pinned files and the licences are unpacked, and no package's scripts are run."""
    names = [f"{package.name}@{package.version}" for package in packages]
    options = ["--fetch-retries=0", "--no-update-notifier", "--prefer-offline"]
    _call("npm", [npm, "view", names[0], "version", *options], downloads, _SECONDS_TO_ANSWER)
    _call("npm", [npm, "pack", *names, "--ignore-scripts", *options], downloads, _SECONDS_TO_DOWNLOAD)
    for package in packages:
        archive = downloads / f"{package.name.removeprefix('@').replace('/', '-')}-{package.version}.tgz"
        _verify(package.name, _integrity("sha512", archive.read_bytes()), package.integrity)
        with tarfile.open(archive) as tar:
            for name in (*package.files, "LICENSE"):
                if f"package/{name}" in tar.getnames() and (member := tar.extractfile(f"package/{name}")):
                    _write(into / package.folder / name, member.read())


def fetch_wheels(wheels: Sequence[Wheel], into: Path) -> list[Path]:
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else [shutil.which("pip") or ""]
    if not pip[0]:
        raise Unavailable("pip is not installed")
    target = ["--only-binary=:all:", f"--python-version={PYTHON_VERSION}", "--no-deps"]
    options = ["--retries=0", f"--timeout={_SECONDS_TO_ANSWER}", "--disable-pip-version-check", "--no-input"]
    into.mkdir(parents=True, exist_ok=True)
    for platform in sorted({wheel.platform for wheel in wheels}):
        wanted = [wheel.requirement for wheel in wheels if wheel.platform == platform]
        command = [*pip, "download", *wanted, f"--platform={platform}", *target, *options]
        _call("pip", command, into, _SECONDS_TO_DOWNLOAD)
    for wheel in wheels:
        _verify(wheel.requirement, hashlib.sha256((into / wheel.file).read_bytes()).hexdigest(), wheel.sha256)
    return [into / wheel.file for wheel in wheels]


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _integrity(algorithm: str, data: bytes) -> str:
    return f"{algorithm}-{base64.b64encode(hashlib.new(algorithm, data).digest()).decode()}"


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
