"""`lessonbake new`."""

import importlib.metadata
import json
from pathlib import Path

from lessonbake.commands.accept import propose, settle
from lessonbake.layout import CONTENT
from lessonbake.pipeline.outcome import Outcome, Progress
from lessonbake.problems import WrongCall
from lessonbake.read.paths import is_dotfile

_STARTER = Path(__file__).parents[1] / "starter"  # in which "dot." stands for the dot that starts a name
_REQUIREMENTS = "requirements.txt"
_NOT_KNOWN = "# lessonbake is not on PyPI. Give its repository here, as: lessonbake @ git+URL"


def create(project: Path, progress: Progress) -> Outcome:
    """The locks come from running the lessons here and now. Raises WrongCall."""
    if any(not is_dotfile(path.name) for path in (project / CONTENT).glob("*")):
        raise WrongCall(f"{project / CONTENT} already has files in it. Name a new folder, or an empty one.")
    sources = (path for path in sorted(_STARTER.rglob("*")) if path.is_file())
    files = {path.relative_to(_STARTER).as_posix().replace("dot.", "."): path.read_bytes() for path in sources}
    requirement = _own_requirement()
    files[_REQUIREMENTS] = f"{requirement or _NOT_KNOWN}\n# Add whatever else your programs import.\n".encode()
    done = [_write(project, name, data) for name, data in files.items()]
    outcome, proposals = propose(project.resolve(), (), progress)
    outcome.done += done
    settle(project, proposals, lambda _: True, outcome)
    if not requirement:
        outcome.done.append(f"note: before GitHub can publish it, say in {_REQUIREMENTS} where to get lessonbake.")
    return outcome


def _write(project: Path, name: str, data: bytes) -> str:
    try:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        if (project / name).exists():
            return f"Kept your own {name}"
        with open(project / name, "xb") as file:
            file.write(data)
    except OSError as error:
        raise WrongCall(f"{project / name} could not be written: {error.strerror}.") from None
    return f"Wrote {name}"


def _own_requirement() -> str | None:
    """This very commit, if pip installed it from a repository that another machine can reach."""
    origin = json.loads(importlib.metadata.distribution("lessonbake").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin or not origin["url"].startswith("https://"):
        return None
    return f"lessonbake @ {origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
