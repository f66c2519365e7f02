"""A program's code with that of the author's modules which it imports, as far as that can be told before it runs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lessonbake.running.imported import modules_in

# The date cannot be watched for as a program runs, so it is looked for in the code.
READS_DATE = re.compile(r"""(?<!self)\.(?:now|today|utcnow)\b|\(\s*["'](?:now|today)["']""")


class Helpers:
    """Each file is read once."""

    def __init__(self, content: Path) -> None:
        self.content = content
        self._texts: dict[tuple[str, str], str] = {}

    def along_with(self, codes: Iterable[str], folder: str) -> list[str]:
        """Those codes, and then their helpers'. `folder` is the page's."""
        found = list(codes)
        for code in found:
            texts = (self._text(folder, module) for module in sorted(modules_in(code)))
            found += [text for text in texts if text and text not in found]
        return found

    def _text(self, folder: str, module: str) -> str:
        if (folder, module) not in self._texts:
            self._texts[folder, module] = ""
            with suppress(OSError):
                path = self.content / folder / f"{module.replace('.', '/')}.py"
                self._texts[folder, module] = path.read_text(encoding="utf-8-sig", errors="replace")
        return self._texts[folder, module]
