"""Take this machine's paths out of a Result. They are nobody else's business, and differ from build to build."""

import functools
import os
import re
import site
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.messages.job import Job
from lessonbake.messages.outputs import Output, Picture
from lessonbake.messages.results import Result
from lessonbake.workers.files import places
from lessonbake.workers.helpers import Helpers
from lessonbake.workers.texts import with_texts_changed

_SEPARATOR = r"(?:/|\\\\?)"  # a Windows path's are doubled in a repr
_START, _END = r"(?<![\w.])", r"(?![\w-]|\.\w)"
_NAME = re.compile(r"""[^/\\\n'"]{0,255}""")
_ASKS_FOR_HOME = re.compile(r"\bhome\(|expanduser|\bHOME\b|USERPROFILE|\bpw_dir\b|~/")
# As a warning and a traceback name it.
_SOURCE_FILE = re.compile(rf"""{_START}(?:[A-Za-z]:)?[/\\][^\n":]{{1,500}}?\.py(?=:\d+: |", line \d)""")


class PrivatePaths:
    """Make it before the first program runs, while `tempfile` still names the system's folder."""

    def __init__(self, project: Path) -> None:
        self._project = project.resolve()
        self._any_scratch = _pattern(Path(tempfile.gettempdir()).resolve() / places.PREFIX) + r"\w{8}" + _SEPARATOR
        libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
        libraries += [*filter(os.path.isabs, sys.path), site.getusersitepackages(), str(Path(__file__).parents[2])]
        folders = {**dict.fromkeys([*libraries, str(project), str(self._project)], ""), os.path.expanduser("~"): "~"}
        if sys.prefix != sys.base_prefix:
            folders[sys.prefix] = ".venv"
        self._folders = {path: folders[path] for path in sorted(folders, key=len, reverse=True) if len(path) > 3}

    def removed_from(self, result: Result, job: Job) -> Result:
        """Paths in the page's folder become relative to it. One that the program spells out is left alone."""
        code = "".join(block.code for block in job.blocks)
        asks_for_home = functools.cache(lambda: self._asks_for_home(job))
        folders = {path: stand_in for path, stand_in in self._folders.items() if path not in code}

        def without_paths(text: str) -> str:
            if "/" not in text and "\\" not in text:
                return text
            text = self._without_scratch(text, job)
            if ".py" in text:
                text = _SOURCE_FILE.sub(_from_its_package, text)
            for path in folders:
                text = _finder(path).sub(shortener(path), text)
            return text

        def shortener(path: str) -> Callable[[re.Match[str]], str]:
            return lambda found: (
                _shortened(folders[path], found)
                if _goes_on_into(path, found) or (folders[path] == "~" and asks_for_home())
                else found[0]
            )

        blocks = tuple(replace(block, outputs=tuple(map(_without_comments, block.outputs))) for block in result.blocks)
        return with_texts_changed(replace(result, blocks=blocks), without_paths)

    def _without_scratch(self, text: str, job: Job) -> str:
        """What is outside the project gets its real path."""
        if places.PREFIX not in text:
            return text
        mirror = self._any_scratch + places.MIRROR
        copy = mirror + _pattern(Path(os.path.splitdrive(self._project)[1]))
        stand_ins = {
            copy + _SEPARATOR + _pattern(Path(CONTENT, job.folder)): "",
            copy: "",
            self._any_scratch + places.TEMPORARY: "/tmp",
        }
        for pattern, stand_in in stand_ins.items():
            text = re.sub(rf"{pattern}{_END}({_SEPARATOR})?", functools.partial(_shortened, stand_in), text)
        return re.sub(mirror, lambda _: self._project.drive, text)

    def _asks_for_home(self, job: Job) -> bool:
        """Then a path in the home folder is this machine's even if there is no such file."""
        content = self._project / CONTENT
        texts = Helpers(content).along_with((block.code for block in job.blocks), job.folder)
        texts += [expression.text for block in job.blocks for expression in block.expressions]
        if job.given:  # by other programs, whose code is not in this job
            pages = filter(Path.is_file, (content / job.folder).glob("*.md"))
            texts += [page.read_text(errors="replace") for page in pages if os.access(page, os.R_OK)]
        return any(map(_ASKS_FOR_HOME.search, texts))


@functools.cache
def _finder(folder: str) -> re.Pattern[str]:
    return re.compile(rf"{_START}{_pattern(Path(folder))}{_END}({_SEPARATOR})?")


def _shortened(stand_in: str, found: re.Match[str]) -> str:
    separator = found[1]
    return stand_in + (separator or "") if stand_in else "" if separator else "."


def _goes_on_into(folder: str, found: re.Match[str]) -> bool:
    """Whether the text names that folder or something in it, and is not just data that begins in the same way."""
    rest = _NAME.match(found.string, found.end())
    name = rest[0] if rest and found[1] else ""
    ends = [sign.start() for sign in re.finditer(r"[^\w-]", name) if sign.start()]  # a name may hold spaces
    return any(os.path.lexists(os.path.join(folder, name[:end])) for end in (len(name), *ends))


def _from_its_package(found: re.Match[str]) -> str:
    """A library may be anywhere, as an editable install is."""
    if not os.path.isfile(path := found[0]) or any(places.is_within(path, folder) for folder in sys.path if folder):
        return path
    top = os.path.dirname(path)
    while os.path.isfile(os.path.join(top, "__init__.py")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    return os.path.relpath(path, top)


def _without_comments(output: Output) -> Output:
    """matplotlib repeats each label in one."""
    if isinstance(output, Picture) and output.suffix == "svg":
        return replace(output, data=re.sub(rb"<!--.*?-->", b"", output.data))
    return output


def _pattern(path: Path) -> str:
    return _SEPARATOR.join(re.escape(part) for part in str(path).split(os.sep))
