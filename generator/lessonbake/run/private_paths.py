"""Take this machine's paths out of a Result. They are nobody else's business, and differ from build to build."""

import os
import re
import sys
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.run import scratch
from lessonbake.run.texts import with_texts_changed
from lessonbake.runtime.records import Job, Output, Picture, Result

_SEPARATOR = r"(?:/|\\\\?)"  # a Windows path's are doubled in a repr


class PrivatePaths:
    """Make it before the first program runs, while `tempfile` still names the system's folder."""

    def __init__(self, project: Path) -> None:
        self._any_scratch = _pattern(Path(tempfile.gettempdir()).resolve() / scratch.PREFIX) + r"\w{8}" + _SEPARATOR
        packages = Path(__file__).parents[2]
        folders = {sysconfig.get_path(name): "" for name in ("stdlib", "purelib", "platlib")}
        folders |= {str(packages): "", str(project): "", os.path.expanduser("~"): "~"}
        if sys.prefix != sys.base_prefix:
            folders[sys.prefix] = ".venv"
        self._folders = {path: folders[path] for path in sorted(folders, key=len, reverse=True) if len(path) > 3}

    def removed_from(self, result: Result, job: Job) -> Result:
        """Paths in the page's folder become relative to it. One that the program spells out is left alone."""
        copy = self._any_scratch + scratch.COPY
        code = "".join(step.code for step in job.steps)
        stand_ins = {
            copy + _SEPARATOR + _pattern(Path(CONTENT, job.folder)): "",
            copy: "",
            self._any_scratch + scratch.TEMPORARY: "/tmp",
            **{_pattern(Path(path)): stand_in for path, stand_in in self._folders.items() if path not in code},
        }
        anything = re.compile(
            rf"(?<![\w.])(?:{'|'.join(f'({path})' for path in stand_ins)})(?![\w-]|\.\w)({_SEPARATOR})?"
        )
        by_group = list(stand_ins.values())

        def shortened(found: re.Match[str]) -> str:
            *paths, separator = found.groups()
            stand_in = next(stand_in for path, stand_in in zip(paths, by_group, strict=True) if path)
            return stand_in + (separator or "") if stand_in else "" if separator else "."

        def without_paths(text: str) -> str:
            return anything.sub(shortened, text) if "/" in text or "\\" in text else text

        steps = tuple(replace(step, outputs=tuple(map(_without_comments, step.outputs))) for step in result.steps)
        return with_texts_changed(replace(result, steps=steps), without_paths)


def _without_comments(output: Output) -> Output:
    """matplotlib repeats each label in one."""
    if isinstance(output, Picture) and output.suffix == "svg":
        return replace(output, data=re.sub(rb"<!--.*?-->", b"", output.data))
    return output


def _pattern(path: Path) -> str:
    return _SEPARATOR.join(re.escape(part) for part in str(path).split(os.sep))
