"""The theme's templates and files. Those in a project's templates/ folder take their place, name by name."""

import functools
import hashlib
import posixpath
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lessonbake.layout import TEMPLATES
from lessonbake.problems import Problem
from lessonbake.read.clutter import is_clutter
from lessonbake.read.paths import is_dotfile

if TYPE_CHECKING:
    from lessonbake.render.engine import Engine

FOLDER = "_theme"  # in the site

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the theme inside the package, and a checkout at its top.
DEFAULT_THEME = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"
_TYPES = "types/"  # of the scripts, which only the type checker reads
# A comment that has its lines to itself, or a type within a line. The theme's own scripts have neither in a string.
_COMMENT = re.compile(rb"\n *(?://.*|/\*\*(?s:.*?)\*/)|/\*\*.*?\*/ ?")
# A relative address as a script writes it: after `from`, `import` or `import(`, or in `new URL(…, import.meta.url)`.
_ADDRESS = re.compile(
    rb"""(?:from|import\s*\(?)\s*["'](\.\.?/[^"'\n]+)(?=["'])|URL\(\s*["']([^"'\n]+)(?=["'],\s*import\.meta\.url)"""
)


class Theme:
    def __init__(self, project: Path, compiled: Mapping[str, bytes] | None = None) -> None:
        """`compiled` is an earlier Theme's, and saves compiling the templates that have not changed."""
        self._compiled_before = compiled or {}
        self._own = (project / TEMPLATES).resolve()
        sources = {
            name: _without_comments(path) for name, path in _files_in(DEFAULT_THEME) if not name.startswith(_TYPES)
        }
        if self._own != DEFAULT_THEME:
            sources |= {name: path.read_bytes() for name, path in _files_in(self._own) if _may_be_used(self._own, path)}
        files = {f"{FOLDER}/{name}": data for name, data in sources.items() if not name.endswith(".html")}
        self.version = hashlib.sha256(b"".join(files.values())).hexdigest()[:8]
        self.files = {path: _with_versions(path, files, self.version) for path in files}
        self.templates = tuple((name, data) for name, data in sources.items() if name.endswith(".html"))

    @property
    def compiled(self) -> Mapping[str, bytes]:
        return self._engine.bytecode.by_key if "_engine" in vars(self) else self._compiled_before

    @functools.cached_property
    def _engine(self) -> "Engine":
        from lessonbake.render.engine import engine_for  # a build with nothing to render need not load Jinja

        engine = engine_for(self._own, DEFAULT_THEME, self.templates)
        engine.bytecode.by_key = {**self._compiled_before, **engine.bytecode.by_key}
        return engine

    def prepare(self) -> None:
        """Compile the templates now, so that `render` need not. It reports their faults."""
        with suppress(Exception):
            for name in ("base.html", "metadata.html", "page.html", "home.html", "cards.html", "404.html"):
                self._engine.environment.get_template(name)

    def render(self, template: str, problems: list[Problem], **context: object) -> str:
        """Empty if the author's template is at fault, which is reported."""
        try:
            return self._engine.environment.get_template(template).render(context)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)  # Jinja puts templates' lines in it
            own = [frame for frame in frames if Path(frame.filename).is_relative_to(self._own)]
            if not own and not self._own.is_dir():
                raise
            name, line = (Path(own[-1].filename).relative_to(self._own).as_posix(), own[-1].lineno) if own else ("", 1)
            message = f"this template cannot be used: {type(error).__name__}: {error}"
            advice = "Mend it, or remove it to use the theme's own."
            problems.append(Problem(f"{TEMPLATES}/{name}", line or 1, message, advice))
            return ""


def _without_comments(path: Path) -> bytes:
    """With their types, they would make the scripts a quarter heavier."""
    return _COMMENT.sub(b"", b"\n" + path.read_bytes()).lstrip() if path.suffix == ".js" else path.read_bytes()


def _may_be_used(folder: Path, path: Path) -> bool:
    """A link that leads out of the folder may be a template, but is never published."""
    return path.name.endswith(".html") or path.resolve().is_relative_to(folder)


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and (name.endswith(".html") or not (is_dotfile(name) or is_clutter(path.name))):
            yield name, path


def _with_versions(path: str, files: Mapping[str, bytes], version: str) -> bytes:
    """A script asks for the theme's other files as `asset` does, so that no cache can mix old ones with new."""

    def versioned(address: re.Match[bytes]) -> bytes:
        target = posixpath.join(posixpath.dirname(path), (address[1] or address[2]).decode(errors="replace"))
        return address[0] + f"?v={version}".encode() if posixpath.normpath(target) in files else address[0]

    return _ADDRESS.sub(versioned, files[path]) if path.endswith((".js", ".mjs")) else files[path]
