"""What a block showed, as the lines of text that a lock holds. Charts are held as numbers instead."""

import hashlib
import html
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from html.parser import HTMLParser

from lessonbake.messages.outputs import Output, Picture, Rich, Table, Text, Traceback

_LINE_NUMBER = re.compile(r"""(?<=\.py:)\d+(?=: \w*Warning)|(?<=\.py", line )\d+""")
_ECHOED_CODE = re.compile(r"^(program\.py:\d+: \w*Warning: .*\n)  .*\n", re.MULTILINE)
_DECIMAL = re.compile(r"(?<![\w.])(\d+\.\d+)(?:e[-+]\d+)?(?![\w.]\w)")
_ENDS_LINE = {"tr", "p", "div", "li", "pre", "br", "caption", "text", *(f"h{level}" for level in range(1, 7))}
_ONLY_ARRANGE = {"table", "thead", "tbody", "th", "td", "span", "small", "style", *_ENDS_LINE}
_PLAIN_TABLE = re.compile(r"border=|class=dataframe$|[hv]align=|style=text-align: *\w+;?$|scoped=|type=text/css")
_MOST_LINES_OF_FILE = 40
_UUID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"


def short_digest(data: str | bytes) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode(errors="replace")).hexdigest()[:12]


def lines_of(output: Output, version: int) -> Iterator[str]:
    """As a lock of that format has them."""
    match output:
        case Text(text) if text.strip():
            yield from _ECHOED_CODE.sub(r"\1", text).rstrip().split("\n")
        case Traceback(text):  # only the error itself: the rest moves with comments and with Python's version
            lines = (line for line in text.split("\n") if line[:1].strip() and not line.startswith("Traceback ("))
            yield from (line.partition(". Did you ")[0] for line in lines)
        case Table(header, rows):
            yield from (" | ".join(row) for row in (header, *rows))
        case Rich("html", markup):
            yield from _Markup(markup).lines() if version > 1 else _words_in_first_format(markup)
        case Rich(_, text):
            yield from text.strip().split("\n")
        case Picture(data, suffix, contents=None) if version > 1:
            yield from _picture_lines(data, suffix)
    yield from filter(None, (getattr(output, "caption", None), getattr(output, "alt", None)))


def lines_of_file(path: str, data: bytes | None) -> list[str]:
    """A short text is held whole. A PDF or an archive is held without the time at which it was saved."""
    suffix, data = path.rpartition(".")[2].lower(), data or b""
    if suffix == "gz":
        import gzip

        with suppress(OSError, EOFError):
            return lines_of_file(path[: -len(".gz")], gzip.decompress(data))
    if suffix == "pdf":
        data = re.sub(rb"\(D:\d{14}[^)]*\)", b"", data.rpartition(b"\nxref")[0] or data)
    with suppress(UnicodeDecodeError):
        lines = [steady(line) for line in data.decode().splitlines()]
        if suffix in ("svg", "html"):
            lines = _Markup(data.decode()).lines()
        is_short = len(lines) <= _MOST_LINES_OF_FILE and sum(map(len, lines)) <= _MOST_LINES_OF_FILE * 100
        return lines if lines and is_short else [f"({len(lines):,} lines: {short_digest(repr(lines))})"]
    import zipfile

    with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [(part.filename, part.CRC) for part in archive.infolist() if part.filename != "docProps/core.xml"]
        return [f"(an archive of {len(parts):,} files: {short_digest(repr(parts))})"]
    return _picture_lines(data, suffix)


def _picture_lines(data: bytes, suffix: str) -> list[str]:
    """By its pixels, which outlast a change in how they are compressed."""
    if suffix == "svg":
        return _Markup(data.decode(errors="replace")).lines()
    from PIL import Image

    with suppress(OSError, ValueError, Image.DecompressionBombError), Image.open(io.BytesIO(data)) as image:
        if getattr(image, "n_frames", 1) == 1:
            pixels = short_digest(image.convert("RGBA").tobytes() if image.mode in ("1", "P") else image.tobytes())
            return [f"(a picture of {image.width} × {image.height} pixels: {pixels})"]
    return [f"({len(data):,} bytes: {short_digest(data)})"]


def steady(line: str) -> str:
    """Without what can change when no figure has: a warning's line number, and a float's last bits."""

    def rounded(number: re.Match[str]) -> str:
        digits = len(number[1].replace(".", "").lstrip("0"))
        return repr(float(f"{float(number[0]):.12g}")) if 12 < digits <= 17 else number[0]

    return _DECIMAL.sub(rounded, _LINE_NUMBER.sub("N", line)).expandtabs(4).rstrip()


class _Markup(HTMLParser):
    """HTML or SVG, as its words and a digest of whatever else could make it look different."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self._rows = [[""]]  # each line's cells
        self._looks: list[str] = []
        self._ids: dict[str, int] = {}
        self._inside = ""  # an element whose text is not shown
        self.feed(markup)
        self.close()

    def lines(self) -> list[str]:
        rows = ([" ".join(cell.split()) for cell in (row if row[0].strip() else row[1:])] for row in self._rows)
        lines = [" | ".join(cells) for cells in rows if cells]
        # Libraries make ids up afresh on each run.
        looks = re.sub(r"[\w.:-]*\w", lambda word: str(self._ids.get(word[0], word[0])), "\n".join(self._looks))
        digest = short_digest(steady(re.sub(_UUID, "", looks)))
        return lines + [f"(its shapes, colours and other markup: {digest})"] * bool(looks)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside = self._inside or (tag if tag in ("script", "style", "metadata") else "")
        if self._inside == "metadata":
            return
        self._rows[-1] += [""] * (tag in ("td", "th"))
        self._rows += [[""]] * (tag == "br")
        self._ids |= {value: len(self._ids) for name, value in attrs if name == "id" and value}
        looks = [pair for name, value in attrs if name != "id" and not _PLAIN_TABLE.match(pair := f"{name}={value}")]
        if looks or tag not in _ONLY_ARRANGE:
            self._looks.append(f"{len(self._rows)} {len(self._rows[-1])} <{tag} {' '.join(looks)}>")

    def handle_endtag(self, tag: str) -> None:
        self._inside = "" if tag == self._inside else self._inside
        self._rows += [[""]] * (tag in _ENDS_LINE)

    def handle_data(self, data: str) -> None:
        if self._inside == "style":  # apart from pandas' rules for every table
            rules = (" ".join(rule.split()) for rule in data.split("}"))
            self._looks += [rule for rule in rules if rule.partition("{")[2] and not rule.startswith(".dataframe")]
        elif self._inside == "script":
            self._looks.append(data)
        elif not self._inside:
            self._rows[-1][-1] += data


def _words_in_first_format(markup: str) -> Iterator[str]:
    shown = re.sub(r"(?is)<!--.*?-->|<(script|style)\b.*?</\1>", "", markup)
    for line in re.split(r"(?i)</(?:tr|p|div|li|h\d|pre)>|<br\b[^<>]*>", shown):
        if words := html.unescape(re.sub("<[^<>]*>", " ", line)).split():
            yield " ".join(words)
