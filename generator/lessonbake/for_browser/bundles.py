"""Python packages as one small archive, without what a browser has no use for. Their licences stay."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from lessonbake.for_browser.pins import NOT_FOR_DRAWING

_TESTS = re.compile(r"(.*/)?tests/")
_EFFORT = 4  # of 9. More saves little, and the first build waits for it.


def write_bundle(files: Iterable[tuple[str, bytes]], bundle: Path) -> None:
    """A `.tar.xz`, in which matplotlib's fonts take half the room that they do in a zip. It holds no dates."""
    bundle.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(bundle, "w:xz", preset=_EFFORT) as archive:
        for name, data in files:
            if not _TESTS.match(name):
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))


def files_for_drawing(wheels: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    """What the stand-ins need from the wheels of matplotlib and of its dependencies."""
    for path in wheels:
        with zipfile.ZipFile(path) as wheel:
            names = (name for name in sorted(wheel.namelist()) if not name.endswith("/"))
            yield from ((name, wheel.read(name)) for name in names if not re.match(NOT_FOR_DRAWING, name))
