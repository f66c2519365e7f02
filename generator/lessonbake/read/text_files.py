"""The text of one of the author's files."""

import stat
from pathlib import Path

from lessonbake.problems import ProblemError


class Unreadable(ProblemError):
    """Its message follows the name of the file."""

    def __init__(self, message: str, advice: str, line: int = 1) -> None:
        super().__init__(message, advice)
        self.line = line


def read_text(path: Path, most_bytes: int | None = None) -> str:
    """With any line ends as newlines, and no byte-order mark. Raises Unreadable."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # reading a pipe would wait for ever
            raise Unreadable("is not an ordinary file", "Remove it.")
        if most_bytes and status.st_size > most_bytes:
            raise Unreadable(f"is over the limit of {most_bytes // 10**6} MB", "Split it.")
        text = path.read_text(encoding="utf-8-sig")
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}", "Mend it or remove it.") from None
    raise Unreadable("is not UTF-8 text", "Save it again, with UTF-8 as the encoding.", line)
