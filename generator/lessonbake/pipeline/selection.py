"""The pages that an author names on the command line."""

from pathlib import Path

from lessonbake.layout import CONTENT
from lessonbake.problems import WrongCall
from lessonbake.read.lock_version import lock_path
from lessonbake.read.model import Site
from lessonbake.words.spelling import did_you_mean


def paths_meant(project: Path, site: Site, name: Path) -> list[str]:
    """A page, its lock or a folder, from the current folder, the project's or content/. Raises WrongCall."""
    known = [*site.pages, *site.unreadable]
    for start in (Path.cwd(), project, site.content):
        real = (start / name).parent.resolve() / name.name
        if not real.is_relative_to(site.content):
            continue
        path = real.relative_to(site.content)
        if path.as_posix() in site.drafts:
            raise WrongCall(f"{name} is a draft, which has no published figures. Take `draft: true` out of it first.")
        locks = (path.as_posix(), f"{path.as_posix()}.lock")
        if paths := [each for each in known if Path(each).is_relative_to(path) or lock_path(each) in locks]:
            return paths
    files = [f"{CONTENT}/{path}" for path in known]
    raise WrongCall(f"there is no page {name}. {did_you_mean(name.as_posix(), [*files, *known])}".strip())
