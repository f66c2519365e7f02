"""Bring site/ into line with the build, touching only the files that the build owns."""

import filecmp
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from lessonbake.problems import Problem

SITE = "site"
MANIFEST = ".lessonbake-files.json"
MANIFEST_VERSION = 1
_STAGING = ".lessonbake-staging"


def publish(project: Path, files: Mapping[str, bytes | Path], problems: list[Problem]) -> None:
    """Everything is written aside first and then moved in, so a full disk leaves the old site whole."""
    site = project / SITE
    staging = site / _STAGING
    try:
        before = _read_manifest(site)
        changed = [path for path, source in files.items() if not _holds(site / path, source)]
        stale = before - files.keys()
        if not changed and before == files.keys():
            return
        if blocked := _obstacle(site, changed, stale):
            message = "this is in the way of a file that the build must write, and the build did not make it"
            problems.append(Problem(f"{SITE}/{blocked}", 1, message, "Move or remove it."))
            return
        shutil.rmtree(staging, ignore_errors=True)  # left by a build that was killed
        staging.mkdir(parents=True)
        for number, path in enumerate(changed):
            _write(staging / str(number), files[path])
        _write(staging / "during", _manifest(before | files.keys()))
        _write(staging / "after", _manifest(files))

        os.replace(staging / "during", site / MANIFEST)
        for path in stale:
            _remove(site, path)
        for number, path in enumerate(changed):
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            os.replace(staging / str(number), site / path)
        os.replace(staging / "after", site / MANIFEST)
    except OSError as error:
        where = f" ({os.path.relpath(error.filename, project)})" if error.filename else ""
        advice = (
            "Check that the disk has room, that you may write to site/, and that you may read what the pages link to."
        )
        problems.append(Problem(SITE, 1, f"the site could not be written: {error.strerror}{where}", advice))
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _manifest(paths: Iterable[str]) -> bytes:
    return json.dumps({"version": MANIFEST_VERSION, "files": sorted(paths)}, indent=1).encode() + b"\n"


def _read_manifest(site: Path) -> set[str]:
    """With none, or a damaged one, the build owns nothing there."""
    try:
        listed = json.loads((site / MANIFEST).read_bytes())["files"]
        real_site = site.resolve()
        return {path for path in listed if (site / path).parent.resolve().is_relative_to(real_site)}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()


def _holds(path: Path, source: bytes | Path) -> bool:
    if not path.is_file():
        return False
    return path.read_bytes() == source if isinstance(source, bytes) else filecmp.cmp(path, source, shallow=False)


def _obstacle(site: Path, changed: list[str], stale: set[str]) -> str | None:
    """Somebody else's file where a folder must go, or their folder where a file must."""
    for folder in sorted({parent.as_posix() for path in changed for parent in Path(path).parents}):
        if (site / folder).is_file() and folder not in stale:
            return folder
    for path in changed:
        if (site / path).is_dir():
            inside = {each.relative_to(site).as_posix() for each in (site / path).rglob("*") if each.is_file()}
            if not inside or inside - stale:
                return path
    return None


def _write(path: Path, source: bytes | Path) -> None:
    if isinstance(source, bytes):
        path.write_bytes(source)
    else:
        shutil.copyfile(source, path)


def _remove(site: Path, path: str) -> None:
    """With the folders that it leaves empty."""
    if (site / path).is_file():
        (site / path).unlink()
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            (site / folder).rmdir()
