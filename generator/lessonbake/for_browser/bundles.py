"""Several wheels as one small archive, without what a browser has no use for. Their licences stay."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

_LEFT_OUT = re.compile(
    r"""
      .* (\.so | \.pyi | \.c | /RECORD) $ | (.*/)? (tests | benchmarks) / | [^/]*\.(data|libs)/
    | matplotlib/ (testing | sphinxext | backends/(web_backend|qt_editor))/
    | matplotlib/mpl-data/ (images/ | sample_data/ | plot_directive/ | fonts/(?!ttf/))
    | fontTools/ (?!ttLib/ | misc/ | pens/ | encodings/ | config/ | feaLib/ | [^/]*$)
    """,
    re.VERBOSE,
)
_EFFORT = 4  # of 9. More saves little, and the first build waits for it.


def write_bundle(wheels: Iterable[Path], bundle: Path) -> None:
    """A `.tar.xz`, in which matplotlib's fonts take half the room that they do in a zip. Its bytes never vary."""
    with tarfile.open(bundle, "w:xz", preset=_EFFORT) as archive:
        for path in wheels:
            with zipfile.ZipFile(path) as wheel:
                for name in sorted(wheel.namelist()):
                    if not name.endswith("/") and not _LEFT_OUT.match(name):
                        data, entry = wheel.read(name), tarfile.TarInfo(name)
                        entry.size = len(data)
                        archive.addfile(entry, io.BytesIO(data))
