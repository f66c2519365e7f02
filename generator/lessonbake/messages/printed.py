"""Printed text as a terminal would leave it."""

import re

_CONTROL = re.compile(
    r"""(
        \x1b\[[0-?]*[ -/]*[@-~]             # colour, erasing, moving the cursor
      | \x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\) # titles and links
      | \x1b[ -/]*[0-~]
      | [\x00-\x08\x0a-\x1f\x7f]
    )""",
    re.VERBOSE,
)
_MORE_THAN_LINES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def as_on_screen(printed: str) -> str:
    """Carriage returns, backspaces, erasing and moving up overwrite text. Other controls, colour too, are dropped."""
    if not _MORE_THAN_LINES.search(printed):
        return printed
    lines: list[list[str]] = [[]]
    row = column = 0
    for index, piece in enumerate(_CONTROL.split(printed)):
        line = lines[row]
        if index % 2 == 0:
            line[column : column + len(piece)] = " " * (column - len(line)) + piece if piece else ""
            column += len(piece)
        elif piece == "\n":
            row, column = row + 1, 0
            if row == len(lines):
                lines.append([])
        elif piece == "\r":
            column = 0
        elif piece == "\b":
            column = max(0, column - 1)
        elif piece in ("\x1b[K", "\x1b[0K"):
            del line[column:]
        elif piece == "\x1b[2K":
            line.clear()
        elif up := re.fullmatch(r"\x1b\[(\d{0,4})A", piece):
            row = max(0, row - int(up[1] or 1))
    return "\n".join("".join(line) for line in lines)
