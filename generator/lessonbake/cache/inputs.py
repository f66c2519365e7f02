"""What programs would find if they ran now."""

import os
import platform
import re
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import lessonbake
from lessonbake.layout import SITE
from lessonbake.messages.results import Reads
from lessonbake.running import simulators
from lessonbake.signatures import Signature, settled_signature
from lessonbake.workers.inputs import observe
from lessonbake.workers.runner import program_environment

Tools = dict[str, str]
Digests = dict[str, tuple[Signature, str]]

_LARGE_BYTES = 1_000_000
# C code reads these, or a library does before any program starts, so no program is seen to.
_READ_UNSEEN = re.compile(
    r"TZ|LANG(UAGE)?|LC_.*|SOURCE_DATE_EPOCH|(NPY|NUMPY|OPENBLAS|MKL|MPL|PANDAS)_?.*|LESSONBAKE_(RUNNER|FILES)|PYTHON(?!PATH|DONTWRITE).*"
)
CHANGES = {  # in words, for each tool and for each aspect of what a program reads
    "python": "Python has changed",
    "lessonbake": "lessonbake has changed",
    "simulators": "the simulator has changed",
    "packages": "the installed packages have changed",
    "locale": "the locale, the time zone or a library's settings have changed",
    "memory": "the limit on memory has changed",
    "shared": "`shared` has changed",
    "contents": "{} has changed",
    "kind": "{} has appeared or gone",
    "room": "{} has appeared or gone",
    "details": "the size or date of {} has changed",
    "date": "the date of {} has changed",
    "listing": "the list of files in {} has changed",
    "module": "the module {} has appeared or gone",
    "shadows": "a module with a library's name has appeared in or gone from {}",
    "target": "the link {} leads elsewhere",
    "link": "the link {} leads elsewhere",
    "day": "it may use today's date, which has changed",
    "variable": "the environment variable {} has changed",
}


def tools() -> Tools:
    """What every result depends on. None of it depends on where the project is."""
    environment = sorted(item for item in program_environment().items() if _READ_UNSEEN.fullmatch(item[0]))
    return {
        "python": f"{sys.version} {sys.platform} {platform.machine()}",
        "lessonbake": _source_of(lessonbake.__path__[0]),
        "simulators": " ".join(map(_source_of, simulators.folders())),
        "packages": observe.digest(repr(_installed())),
        "locale": observe.digest(repr([environment, time.tzname])),
    }


def _source_of(package: str) -> str:
    sources = []
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        sources += [Path(folder, name).read_bytes() for name in sorted(names) if name.endswith(".py")]
    return observe.digest(b"\0".join(sources))


def _installed() -> list[list[str]]:
    """The names in each folder that imports search. A package's metadata folder has its version in its name."""
    found = []
    for folder in sys.path if sys.flags.safe_path else sys.path[1:]:  # programs do not search the command's own
        with suppress(OSError):
            found.append(
                sorted(name for name in os.listdir(folder) if name[0] != "." and name not in ("__pycache__", SITE))
            )
    return found


class CurrentInputs:
    """For one build: each thing is looked at once."""

    def __init__(self, project: Path, known: Mapping[str, tuple[Signature, str]]) -> None:
        """`known` is the last build's `large_files`, which saves reading those that nobody has touched."""
        self._project, self._known = project.resolve(), known
        self._environment = program_environment()
        self._found: dict[tuple[str, str], str] = {}
        self.large_files: Digests = {}

    def change(self, reads: Reads) -> str | None:
        """Why a result that rests on these no longer holds, or None if it does."""
        if reads.untracked:
            return f"it cannot be cached: {reads.untracked}"
        changed = ((aspect, subject) for aspect, subject, found in reads.seen if self.look(aspect, subject) != found)
        return next((CHANGES[aspect].format(subject) for aspect, subject in sorted(changed)), None)

    def look(self, aspect: str, subject: str) -> str:
        if (aspect, subject) not in self._found:
            self._found[aspect, subject] = self._look_afresh(aspect, subject)
        return self._found[aspect, subject]

    def _look_afresh(self, aspect: str, subject: str) -> str:
        if aspect == "variable":
            return observe.variable(self._environment.get(subject))
        if aspect == "day":
            return observe.day()
        path = os.path.join(self._project, subject)
        signature = settled_signature(path) if aspect == "contents" else None
        if not signature or signature[2] < _LARGE_BYTES:
            return observe.path(aspect, path, str(self._project))
        known_signature, known = self._known.get(subject, (None, ""))
        self.large_files[subject] = (
            signature,
            known if known_signature == signature else observe.path(aspect, path, str(self._project)),
        )
        return self.large_files[subject][1]
