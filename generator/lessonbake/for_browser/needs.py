"""Whether a program can run in a browser, and what it needs there."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePath

from msgspec import Struct

from lessonbake.document.code import Block
from lessonbake.for_browser.packages import Packages, is_always_there
from lessonbake.for_browser.pins import DISTRIBUTED, MATPLOTLIB
from lessonbake.layout import CONTENT
from lessonbake.messages.outputs import Output, Picture, Rich
from lessonbake.problems import ProblemError
from lessonbake.read.model import Page
from lessonbake.read.paths import is_dotfile, is_page
from lessonbake.running.imported import modules_in, package_of
from lessonbake.running.matplotlib_gaps import READING_PICTURES

_NEED_A_SYSTEM = re.compile(
    r"(asyncio|concurrent|curses|ftplib|http\.(client|server)|multiprocessing|readline|smtplib|socket|socketserver"
    r"|subprocess|threading|tkinter|turtle|urllib\.request|webbrowser)\b"
)
_MOST_NAMED = 10
_OR_OFF = "Or set `browser: off`, which also ends this note."


class Needs(Struct, frozen=True):
    packages: frozenset[str]  # the standard library's too, which the browser then keeps loaded
    files: frozenset[str]  # relative to content/


def without_hidden_end(blocks: Sequence[Block]) -> Sequence[Block]:
    last = max((index for index, block in enumerate(blocks) if block.options.code != "hide"), default=-1)
    return blocks[: last + 1]


class NeedsFinder(Struct, frozen=True):
    """For one page."""

    content: Path
    published: Collection[str]  # the files in content/ that it links to or lists
    packages: Packages

    def needs(
        self,
        page: Page,
        blocks: Sequence[Block],
        read: Collection[str],
        gaps: Collection[str],
        outputs: Sequence[Output] = (),
    ) -> Needs:
        """From the files that the blocks `read` in the build, and the `gaps` of matplotlib that they stepped into.

        Raises ProblemError if they cannot run in a browser. A file comes last among the reasons, so that nobody
        publishes one for nothing.
        """
        if any(block.options.code == "hide" for block in blocks):
            advice = f"Use `fold` in place of `hide`, or move the hidden block to the program's end. {_OR_OFF}"
            raise ProblemError("it needs a `hide` block, whose code is not published", advice)
        if any(isinstance(output, Rich) and output.language != "html" for output in outputs):
            raise ProblemError(
                "it displays Markdown or TeX, which only the build can set", f"Print it instead. {_OR_OFF}"
            )
        code = "\n".join(block.code for block in blocks)
        files = frozenset(path for each in read if (path := _in_content(each)))
        helpers = (self.content / path for path in files if path.endswith(".py"))
        sources = [
            *(block.code for block in blocks),
            *(helper.read_text(encoding="utf-8-sig", errors="replace") for helper in helpers),
        ]
        own = {part.removesuffix(".py") for path in read if not os.path.isabs(path) for part in PurePath(path).parts}
        modules = {module for source in sources for module in modules_in(source) if package_of(module) not in own}
        if any(isinstance(output, Picture) and output.contents for output in outputs):
            modules.add(MATPLOTLIB)  # which another library imported for it
        for module in sorted(modules):
            self._check_import(module)
        for gap in sorted(gaps):
            self._check_gap(gap)
        if private := self.unpublished(read, code):
            raise _unpublished(page.folder, private)
        return Needs(frozenset(map(package_of, modules)), files)

    def unpublished(self, read: Iterable[str], code: str) -> list[str]:
        """Without those elsewhere on the machine that only a library wanted."""
        wanted = (path for path in read if not os.path.isabs(path) or os.path.basename(path) in code)
        return sorted(path for path in wanted if _in_content(path) not in self.published)

    def _check_import(self, module: str) -> None:
        package = package_of(module)
        if needed := _NEED_A_SYSTEM.match(module):
            raise ProblemError(f"it imports {needed[0]}, which a browser cannot serve", f"Do without it. {_OR_OFF}")
        if is_always_there(package):
            return
        for name in sorted(self.packages.with_dependencies([package])):
            if not self.packages.hosted(name) and not (self.packages.has_distribution and name in DISTRIBUTED):
                reason = f"it imports {package}" + f", and that needs {name}" * (name != package)
                raise _not_hosted(name, self.packages.name_to_list(name), reason)

    def _check_gap(self, gap: str) -> None:
        has_remedy = gap == READING_PICTURES  # the distribution has Pillow
        if not (has_remedy and self.packages.has_distribution):
            remedy = "Set `browser: cdn`." if has_remedy else "Move that to a program of its own, or do without it."
            raise ProblemError(f"matplotlib in the browser cannot work with {gap}", f"{remedy} {_OR_OFF}")


def _not_hosted(name: str, to_list: str | None, reason: str) -> ProblemError:
    if to_list:
        advice = f"Put `packages: [{to_list}]` in site.yaml, which publishes its code. {_OR_OFF}"
        return ProblemError(f"{reason}, which the site does not host", advice)
    if name in DISTRIBUTED:
        advice = f"Move what needs it to a program of its own, or set `browser: cdn` to get it from a CDN. {_OR_OFF}"
        return ProblemError(f"{reason}, which the site cannot host itself", advice)
    return ProblemError(f"{reason}, which the browser's Python lacks", f"Do without it. {_OR_OFF}")


def _in_content(read: str) -> str | None:
    top, *parts = PurePath(read).parts
    return "/".join(parts) if top == CONTENT else None


def _unpublished(folder: str, private: list[str]) -> ProblemError:
    for read in private:
        if not (path := _in_content(read)) or is_page(path) or is_dotfile(path):
            advice = f"Copy what it needs to an ordinary file in {CONTENT}/, and list that under `files:`. {_OR_OFF}"
            return ProblemError(f"it needs {os.path.basename(read)}, which is never published", advice)
    typed = ", ".join(posixpath.relpath(_in_content(read) or "", folder or ".") for read in private[:_MOST_NAMED])
    advice = f"If readers may have that, put `files: [{typed}]` in the page's front matter. {_OR_OFF}"
    return ProblemError(f"it needs {typed}, which the page does not publish", advice)
