"""Take this machine's paths out of a Result. They are nobody else's business, and differ from build to build."""

import os
import re
import sys
import sysconfig
import tempfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from lessonbake.layout import CONTENT
from lessonbake.run import scratch
from lessonbake.runtime.records import Job, Picture, Result, StepResult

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

        def clean(value: Any) -> Any:
            if isinstance(value, str):
                return anything.sub(shortened, value) if "/" in value or "\\" in value else value
            if isinstance(value, tuple):
                return tuple(clean(item) for item in value)
            if isinstance(value, StepResult):
                answers = {question: clean(answer) for question, answer in value.answers.items()}
                return replace(value, outputs=clean(value.outputs), answers=answers)
            if isinstance(value, Picture) and value.suffix == "svg":  # matplotlib repeats each label in a comment
                value = replace(value, data=re.sub(rb"<!--.*?-->", b"", value.data))
            if is_dataclass(value) and not isinstance(value, type):
                return replace(value, **{field.name: clean(getattr(value, field.name)) for field in fields(value)})
            return value

        cleaned: Result = clean(result)
        return cleaned


def _pattern(path: Path) -> str:
    return _SEPARATOR.join(re.escape(part) for part in str(path).split(os.sep))
