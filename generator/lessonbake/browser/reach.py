"""Whether a program can run in a browser, and what it needs there."""

import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from lessonbake.browser.pins import DISTRIBUTED, WHEELS
from lessonbake.layout import CONTENT
from lessonbake.problems import Slip
from lessonbake.read.model import Block
from lessonbake.read.paths import is_dotfile, is_page
from lessonbake.runtime.records import Output, Rich

_NAME = r"[\w.]+(?:[ \t]+as[ \t]+\w+)?"
_IMPORT = re.compile(
    rf"""(?:^|[;:]) [ \t]* (?: from [ \t]+ (\w[\w.]*) [ \t]+ import\b
                             | import [ \t]+ ({_NAME} (?:[ \t]*,[ \t]*{_NAME})*) (?=[ \t]*(?:$|[#;])) )""",
    re.MULTILINE | re.VERBOSE,
)
_NEED_A_SYSTEM = re.compile(
    r"(asyncio|concurrent|curses|ftplib|http\.(client|server)|multiprocessing|readline|smtplib|socket|socketserver"
    r"|subprocess|threading|tkinter|turtle|urllib\.request|webbrowser)\b"
)
_OR_OFF = "Or set `browser: off`, which also ends this note."


@dataclass(frozen=True)
class Needs:
    packages: frozenset[str]  # the standard library's too, which the browser then keeps loaded
    files: frozenset[str]  # relative to content/


def without_hidden_end(blocks: Sequence[Block]) -> Sequence[Block]:
    last = max((index for index, block in enumerate(blocks) if block.options.code != "hide"), default=-1)
    return blocks[: last + 1]


@dataclass(frozen=True)
class Reach:
    """For one page."""

    content: Path
    published: Collection[str]  # the files in content/ that it links to or lists
    has_distribution: bool

    def needs(self, blocks: Sequence[Block], read: Iterable[str], outputs: Iterable[Output] = ()) -> Needs:
        """`read` are the files that the blocks read in the build. Raises Slip if they cannot run in a browser."""
        if any(block.options.code == "hide" for block in blocks):
            advice = f"Use `fold` in place of `hide`, or move the hidden block to the program's end. {_OR_OFF}"
            raise Slip("it needs a `hide` block, whose code is not published", advice)
        if any(isinstance(output, Rich) and output.language != "html" for output in outputs):
            raise Slip("it displays Markdown or TeX, which only the build can set", f"Print it instead. {_OR_OFF}")
        code = "\n".join(block.code for block in blocks)
        files = frozenset(filter(None, (self._published(path, code) for path in sorted(read))))
        helpers = (self.content / path for path in files if path.endswith(".py"))
        code += "".join("\n" + helper.read_text(encoding="utf-8-sig", errors="replace") for helper in helpers)
        own = {part.removesuffix(".py") for path in files for part in path.split("/")}
        modules = {module for module in _imports(code) if module.partition(".")[0] not in own}
        for module in sorted(modules):
            self._check_import(module)
        return Needs(frozenset(module.partition(".")[0] for module in modules), files)

    def _published(self, read: str, code: str) -> str | None:
        """Its path in content/, or None for a file that only a library wanted. Raises Slip."""
        parts = PurePath(read).parts
        if parts[0] != CONTENT:
            if os.path.isabs(read) and parts[-1] not in code:
                return None
            advice = f"Move it into {CONTENT}/, and list it under `files:`. {_OR_OFF}"
            raise Slip(f"it needs {parts[-1]}, which is outside {CONTENT}/", advice)
        if (path := "/".join(parts[1:])) in self.published:
            return path
        remedy = "Copy what it needs to another file" if is_page(path) or is_dotfile(path) else "If readers may have it"
        advice = f"{remedy}, list it under `files:` in the page's front matter. {_OR_OFF}"
        raise Slip(f"it needs {CONTENT}/{path}, which the page does not publish", advice)

    def _check_import(self, module: str) -> None:
        package = module.partition(".")[0]
        if needed := _NEED_A_SYSTEM.match(module):
            raise Slip(f"it imports {needed[0]}, which a browser cannot serve", f"Do without it. {_OR_OFF}")
        if package in (*WHEELS, "bugbot", "lessonbake") or package in sys.stdlib_module_names:
            return
        if package not in DISTRIBUTED:
            advice = f"If it is pure Python, put a copy beside the page and list that under `files:`. {_OR_OFF}"
            raise Slip(f"it imports {package}, which the browser's Python lacks", advice)
        if not self.has_distribution:
            advice = f"Set `browser: cdn`, and readers get it from Pyodide's public distribution. {_OR_OFF}"
            raise Slip(f"it imports {package}, which the site cannot host itself", advice)


def _imports(code: str) -> set[str]:
    return {name.split()[0] for source, names in _IMPORT.findall(code) for name in (source or names).split(",")}
