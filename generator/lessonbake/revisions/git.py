"""Read a git repository. Nothing here writes to it, to its index or to its working tree."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from lessonbake.layout import CONTENT
from lessonbake.problems import WrongCall

LINK, SUBMODULE = "120000", "160000"
# Each of these would run the author's scripts, write beside the real index, or leave files out.
_SWITCHED_OFF = (f"hooksPath={os.devnull}", "fsmonitor=false", "splitIndex=false", "sparseCheckout=false")


class GitFailed(WrongCall):
    pass


class Entry(Struct, frozen=True):
    mode: str
    name: str  # of its object
    path: str  # from the top of the repository


class Commit(Struct, frozen=True):
    top: Path  # of the working tree
    name: str

    def entries(self) -> list[Entry]:
        lines = (line.partition("\t") for line in _git(self.top, "ls-tree", "-rz", self.name).split("\0")[:-1])
        return [Entry(about.split()[0], about.split()[2], path) for about, _, path in lines]

    def write(self, paths: Iterable[str], folder: Path) -> None:
        """As a checkout would, with its line endings and filters, which `git archive` does not promise."""
        places = (f"--git-dir={_git(self.top, 'rev-parse', '--absolute-git-dir')}", f"--work-tree={folder}")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as own:
            index, listed = os.path.join(own, "index"), "".join(f"{path}\0" for path in paths)
            _git(folder, *places, "read-tree", self.name, index=index)
            _git(folder, *places, "checkout-index", "--force", "-z", "--stdin", given=listed, index=index)


def find_commit(project: Path, ref: str) -> Commit:
    """Raises WrongCall."""
    try:
        top = Path(_git(project, "rev-parse", "--show-toplevel")).resolve()
    except GitFailed as failure:
        if "not a git repository" not in str(failure):
            raise
        raise WrongCall(
            f"{project} is not in a git repository, so there is no earlier version to compare with."
            " Run `git init` and commit the lessons first."
        ) from None
    if _answer(project, "check-ignore", CONTENT):
        raise WrongCall(f"the repository in {top} ignores {CONTENT}/. Give the project a repository of its own.")
    # In two steps, because a suffix would become part of a search such as `:/typo`.
    found = None if ref.startswith(("-", "^")) else _answer(top, "rev-parse", "--verify", ref)
    if name := found and _answer(top, "rev-parse", "--verify", f"{found}^{{commit}}"):
        return Commit(top, name)
    if not _answer(top, "rev-parse", "--verify", "HEAD"):
        raise WrongCall("there is no commit yet to compare with. Commit the lessons first.")
    is_shallow = _answer(top, "rev-parse", "--is-shallow-repository") == "true"
    raise WrongCall(
        f"git knows no commit `{ref}`. Name one branch, tag or commit, such as `main` or `HEAD~1`."
        + " This clone has only the latest commits: `git fetch --unshallow` gets the rest." * is_shallow
    )


def ignored_in(top: Path, path: Path) -> list[Path]:
    """A folder that is wholly ignored stands for all that is in it."""
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    listed = _git(top, "--literal-pathspecs", "ls-files", *options, "--", str(path))
    return [top / name for name in listed.split("\0")[:-1]]


def _answer(folder: Path, *arguments: str) -> str | None:
    try:
        return _git(folder, *arguments)
    except GitFailed:
        return None


def _git(folder: Path, *arguments: str, given: str = "", index: str = "") -> str:
    settings = (part for setting in _SWITCHED_OFF for part in ("-c", f"core.{setting}"))
    environment = {**os.environ, "LANGUAGE": "en"} | ({"GIT_INDEX_FILE": index} if index else {})
    try:
        done = subprocess.run(
            ["git", *settings, *arguments], cwd=folder, env=environment, input=os.fsencode(given), capture_output=True
        )
    except OSError as error:
        raise WrongCall(f"git could not be started: {error.strerror}. Install it, and put it on PATH.") from None
    if done.returncode:
        raise GitFailed(f"git says: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")
