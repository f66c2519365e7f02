"""TeX taken apart as TeX does: into commands and characters, and those into arguments."""

import re
from collections.abc import Iterable

from lessonbake.problems import ProblemError

_COLOUR = r"(?<=\{)#(?:[0-9a-fA-F]{3}){1,2}(?=\})"  # or `{#336699}` would start with a parameter
_TOKEN = re.compile(rf"%[^\n]*|(\\[a-zA-Z]+|\\.|{_COLOUR}|#[#1-9]|.)", re.DOTALL)
_COMMAND = re.compile(r"\\[a-zA-Z]+")


def tokens_of(tex: str) -> list[str]:
    """Without its comments."""
    return list(filter(None, _TOKEN.findall(tex)))


def joined(tokens: Iterable[str]) -> str:
    """With a space wherever a letter would otherwise lengthen the name of a command."""
    pieces = [""]
    for token in filter(None, tokens):
        pieces.append(f" {token}" if token[0].isalpha() and _COMMAND.fullmatch(pieces[-1]) else token)
    return "".join(pieces)


class Tokens:
    """A method that reads for a `command` raises ProblemError, which names it, if what it needs is not there."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self._waiting = list(tokens)[::-1]

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def next(self) -> str:
        """Empty at the end."""
        return self._waiting[-1] if self._waiting else ""

    @property
    def lines(self) -> int:
        return self._waiting.count("\n")

    def take(self) -> str:
        return self._waiting.pop() if self._waiting else ""

    def put_back(self, tokens: list[str]) -> None:
        self._waiting += reversed(tokens)

    def skip(self, token: str) -> bool:
        """Take it, and the spaces before it, if it comes next."""
        spaces = self.spaces()
        if is_there := self.next == token:
            self.take()
        else:
            self.put_back(spaces)
        return is_there

    def spaces(self) -> list[str]:
        taken = []
        while self.next.isspace():
            taken.append(self.take())
        return taken

    def until(self, closing: str, command: str) -> list[str]:
        """Up to the first `closing` that is in no further braces, which is taken too."""
        taken, depth = list[str](), 0
        while (token := self.take()) != closing or depth:
            depth += (token == "{") - (token == "}")
            if not token or depth < 0:
                raise ProblemError(f"`{command}` is missing its closing `{closing}`", "Add it.", command)
            taken.append(token)
        return taken

    def argument(self, command: str) -> list[str]:
        """One token, or what is in a pair of braces."""
        self.spaces()
        if self.next in ("", "}"):
            raise ProblemError(f"`{command}` is missing an argument", "Give each one in braces.", command)
        return self.until("}", command) if (token := self.take()) == "{" else [token]

    def option(self, command: str) -> list[str] | None:
        return self.until("]", command) if self.skip("[") else None

    def word(self, command: str) -> str:
        """An argument that is a name or a length."""
        return "".join(self.argument(command)).strip()
