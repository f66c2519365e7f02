"""What a program needs on the reader's computer, as words and as Python. Hidden code has no part in either.

The Python needs lessonbake only where the program itself does, since readers may not have it.
"""

import functools
import hashlib
import posixpath
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath

from msgspec import Struct

from lessonbake.baking.gather import BakedPage
from lessonbake.document.code import Place
from lessonbake.for_browser.needs import without_hidden_end
from lessonbake.layout import CONTENT
from lessonbake.messages.job import Job
from lessonbake.read.model import Page
from lessonbake.running import simulators
from lessonbake.running.imported import modules_in, package_of

_LARGEST_CARRIED = 1_000_000
_OURS = "lessonbake"
_OUR_DISPLAY = re.compile(
    r"""(?s)\bdisplay\(.*?,\s*(?:(?:format|alt|caption)\s*=|["'{])"""
)  # Jupyter's takes none of those


class TakenAway(Struct, frozen=True):
    """A program or a task."""

    name: str  # as in its blocks' ids
    job: Job  # up to the last block that readers see
    source: str  # its shown code, and its published helpers
    packages: frozenset[str]  # that it imports, without the author's own or the standard library's
    files: frozenset[str]  # the published ones that it reads
    is_whole: bool  # it needs no code or file that is not published

    @property
    def needs_lessonbake(self) -> bool:
        return _OURS in self.packages

    def starting_code(self, with_lessonbake: bool) -> list[str]:
        job, lines = self.job, _seeding(self.job.seed, self.source, self.packages - {_OURS})
        if "__file__" in self.source:
            lines.append("import os; __file__ = os.path.abspath('program.py')")
        if posixpath.join(job.folder, "matplotlibrc") in self.files:
            lines.append("import matplotlib; matplotlib.rc_file('matplotlibrc', use_default_template=False)")
        if with_lessonbake:
            options = f", language={job.language!r}" * (job.language != "en")
            options += ", replay=False" * (not any(block.shows_replay for block in job.blocks))
            options += ", as_notebook=True" * job.blocks[-1].shows_last_value
            lines[:0] = ["import lessonbake.outside", f"lessonbake.outside.start({job.seed}, {job.world!r}{options})"]
        return lines

    def notes(self, say: Callable[[str], str]) -> list[str]:
        notes = [] if self.is_whole else [say("Part of this program is not published, so it may fail or differ here.")]
        if typed := [line for block in self.job.blocks if not block.hidden for line in block.input.splitlines()]:
            notes.append(f"{say('The answers that were typed for the page:')} {', '.join(typed)}")
        return notes


def taken_away(page: Page, baked: BakedPage, files: Mapping[str, Path]) -> dict[str, TakenAway]:
    """By name. `files` are the published ones that the page's programs read."""
    found: dict[str, TakenAway] = {}

    def add(name: str, job: Job, read: Iterable[str], may_read_more: bool, solution: str = "") -> None:
        paths = {PurePath(path).as_posix() for path in read if not PurePath(path).is_absolute()}
        own = {part.removesuffix(".py") for path in paths for part in path.split("/")}
        wanted = frozenset(path for path in files if may_read_more or f"{CONTENT}/{path}" in paths)
        sources = [block.code for block in job.blocks if not block.hidden]
        sources += [files[path].read_text("utf-8-sig", "replace") for path in sorted(wanted) if path.endswith(".py")]
        modules = {module for source in sources for module in modules_in(source)}
        packages, ours = set(map(package_of, modules)) - own, {_OURS, *simulators.packages()}
        is_ours = (
            ours & {*packages, *map(package_of, modules_in(solution))}
            or "matplotlib.animation" in modules
            or (page.settings.notebook and any(map(_OUR_DISPLAY.search, sources)))
        )
        packages = packages - ours - sys.stdlib_module_names | ({_OURS} if is_ours else set())
        is_whole = not any(block.hidden for block in job.blocks) and paths <= {f"{CONTENT}/{path}" for path in wanted}
        found[name] = TakenAway(name, job, "\n".join(sources), frozenset(packages), wanted, is_whole)

    for index, run in enumerate(baked.runs):
        if count := len(without_hidden_end(run.blocks)):
            job, read = run.job(), baked.files_read.get(Place(index, count - 1), ())
            add(f"p{index}", replace(job, blocks=job.blocks[:count]), read, index in baked.may_read_more)
    for index, task in enumerate(page.tasks):
        if proof := baked.proofs.get(task):
            add(f"t{index}", proof.job, proof.files, False, task.solution.code)
    return found


def what_to_install(packages: Collection[str], files: Mapping[str, Path], say: Callable[[str], str]) -> list[str]:
    """Sentences, with commands and names between backticks."""
    known = dict(filter(None, map(_distribution, packages)))
    notes = []
    if public := sorted(name for name, is_public in known.items() if is_public):
        notes.append(f"{say('Install first:')} `pip install {' '.join(public)}`")
    if private := sorted(name for name, is_public in known.items() if not is_public):
        words = say("Ask the site’s author for these packages, which pip cannot find by name:")
        notes.append(f"{words} {', '.join(f'`{name}`' for name in private)}")
    if large := [path.name for path in files.values() if path.stat().st_size > _LARGEST_CARRIED]:
        words = say("Get these large files from the site, and put them beside this one:")
        notes.append(f"{words} {', '.join(f'`{name!r}`' for name in large)}")
    return notes


@functools.cache
def _distribution(package: str) -> tuple[str, bool] | None:
    """pip's name for it, and whether it came from an index. If not, that name there may be a stranger's."""
    if package in (_OURS, "numpy", "matplotlib"):  # which spares most builds a search
        return package, package != _OURS
    import importlib.metadata

    from lessonbake.read.installed import package_imported_as

    if not (installed := package_imported_as(package)):
        return None
    return installed.name, importlib.metadata.distribution(installed.name).read_text("direct_url.json") is None


def unpacking_code(page: Page, files: Mapping[str, Path]) -> str:
    """Defines `unpack_files(program)`, which moves to a folder of that program's own, with the files in it.

    It overwrites nothing, as the reader may have changed a file. So another edition of them gets another folder.
    """
    carried = {name: _as_carried(path) for name, path in files.items()}
    edition = f"{PurePosixPath(page.path).stem}-{hashlib.sha256(ascii(carried).encode()).hexdigest()[:6]}"
    return f"""def unpack_files(program):
    import os, pathlib, sys
    top = pathlib.Path(os.environ.setdefault("LESSON_FILES", os.path.abspath("lesson-files")))
    root = top / {edition!r} / program
    for name, data in {carried!r}.items():
        path, beside = root / name, top.parent / os.path.basename(name)
        if not path.exists() and (data is not None or beside.exists()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(beside.read_bytes() if data is None else data)
    (root / {page.folder!r}).mkdir(parents=True, exist_ok=True)
    os.chdir(root / {page.folder!r})
    sys.path[:] = [os.getcwd(), *(each for each in sys.path if not each.startswith(str(top)))]
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__dict__", {{}}).get("__spec__")
        if spec and any(str(each).startswith(str(top)) for each in spec.submodule_search_locations or [spec.origin]):
            del sys.modules[name]
"""


def _as_carried(path: Path) -> bytes | None:
    return path.read_bytes() if path.stat().st_size <= _LARGEST_CARRIED else None


def _seeding(seed: int, source: str, libraries: Collection[str]) -> list[str]:
    """What `running/seeds.py` does, as far as this source could tell."""
    if not libraries and "random" not in source:
        return []
    lines = [f"import random as _random; _random.seed({seed})"]
    makes_generators = bool(re.search(r"\bRandom\b|random\.seed", source))
    if libraries or makes_generators:
        lines.append(f"_entropy = _random.Random('entropy {seed}').getrandbits")
    if makes_generators:
        lines += [
            "_random._given = getattr(_random, '_given', _random.Random.seed)",
            "_random.Random.seed = lambda self, a=None, version=2, bits=_entropy, given=_random._given:"
            " given(self, bits(128) if a is None else a, version)",
            "_random.seed = _random.random.__self__.seed",
        ]
    if libraries:
        lines += [
            "import contextlib",
            "with contextlib.suppress(ImportError):",
            f"    import numpy.random as _numpy; _numpy.seed({seed}); _numpy.bit_generator.randbits = _entropy",
        ]
    return lines


def as_comments(notes: Sequence[str]) -> list[str]:
    return [f"# {line}" for note in notes for line in note.replace("`", "").replace("\0", "").splitlines()]
