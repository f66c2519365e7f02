"""The theme's templates and files. Those in a project's templates/ folder take their place, name by name."""

import functools
import hashlib
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lessonbake.layout import TEMPLATES
from lessonbake.problems import Problem
from lessonbake.read.paths import is_dotfile

if TYPE_CHECKING:
    import jinja2

FOLDER = "_theme"  # in the site

_PACKAGE = Path(__file__).parents[1]
# A wheel has the theme inside the package, and a checkout at its top.
_DEFAULT = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"


class Theme:
    def __init__(self, project: Path) -> None:
        self._own = (project / TEMPLATES).resolve()
        sources = {
            name: path.read_bytes()
            for folder in (_DEFAULT, self._own)
            for path in sorted(folder.rglob("*"))
            if _is_used(name := path.relative_to(folder).as_posix(), path, folder)
        }
        self.files = {f"{FOLDER}/{name}": data for name, data in sources.items() if not name.endswith(".html")}
        self.version = hashlib.sha256(b"".join(self.files.values())).hexdigest()[:8]
        self.templates = tuple((name, data) for name, data in sources.items() if name.endswith(".html"))

    def prepare(self) -> None:
        """Compile the templates now, so that `render` need not. It reports their faults."""
        with suppress(Exception):
            for name in ("base.html", "page.html"):
                _environment(self._own, self.templates).get_template(name)

    def render(self, template: str, problems: list[Problem], **context: object) -> str:
        """Empty if the author's template is at fault, which is reported."""
        try:
            return _environment(self._own, self.templates).get_template(template).render(context)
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


@functools.lru_cache(maxsize=1)
def _environment(own: Path, templates: tuple[tuple[str, bytes], ...]) -> "jinja2.Environment":
    """A new one whenever the templates have changed."""
    import jinja2  # which a build with nothing to render need not load

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([own, _DEFAULT], encoding="utf-8-sig"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def _is_used(name: str, path: Path, folder: Path) -> bool:
    is_private = is_dotfile(name) or name.endswith("~") or not path.resolve().is_relative_to(folder.resolve())
    return path.is_file() and (name.endswith(".html") or not is_private)
