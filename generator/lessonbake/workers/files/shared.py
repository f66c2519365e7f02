"""`shared:` in site.yaml: the real files that programs use in place of copies."""

import os
from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem
from lessonbake.read.model import Site
from lessonbake.read.site import SETTINGS
from lessonbake.workers.files.places import is_within, outermost


def shared_paths(project: Path, site: Site, problems: list[Problem]) -> tuple[str, ...]:
    """Real paths, none of them within another."""
    top, found = os.path.realpath(project), []
    for typed, line in site.settings.shared:
        spelled = os.path.normpath(os.path.join(top, CONTENT, os.path.expanduser(typed.replace("\0", ""))))
        if not os.path.exists(spelled):
            message, advice = f"there is no `{typed}` to share", f"Paths start from {CONTENT}/, as in `../data`."
            if os.path.exists(os.path.join(top, typed)):
                advice = f"Paths start from {CONTENT}/. Did you mean `../{typed}`?"
        elif _holds_pages(real := os.path.realpath(spelled), top, site):
            message = f"`{typed}` cannot be shared, because it holds pages"
            advice = "Name only the folders or files of data, as in `../data`."
        else:
            found.append(real)
            continue
        problems.append(Problem(f"{CONTENT}/{SETTINGS}", line, message, advice, typed))
    return tuple(sorted(outermost(found)))


def _holds_pages(real: str, project: str, site: Site) -> bool:
    return any(is_within(path, real) for path in (project, *(str(site.content / page) for page in site.pages)))
