"""A replay that is a row of frames: sketches, or the pictures of an animation.

The page holds only the last frame. The others are in a file that `frames.js` fetches when the reader asks for one. A
frame is text, and shares most of its lines with the others; so that file has each line once, and each frame as ranges.
"""

import hashlib
import json
from array import array
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from lessonbake.drawing.markup import picture_as_html
from lessonbake.drawing.sketch import Sketch
from lessonbake.messages.outputs import Column, Contents, Picture, Publish, Replay, Series
from lessonbake.messages.transcript import MAX_EXHIBIT_BYTES

MAX_FRAMES = 500
MAX_VALUES = 10_000_000  # in all that a lock is made from
_MOST_WORDS_LISTED = 6


@dataclass(frozen=True)
class Flipbook(Replay):
    still: Picture | Sketch
    last: bytes  # frame
    frames: bytes  # the JSON of their lines and ranges
    labels: tuple[str, ...]
    seconds: float  # for each frame
    description: str
    locked: Contents
    in_first_format: Contents | None = None
    alt: str | None = None
    caption: str | None = None

    def contents(self) -> Contents:
        return self.locked

    def as_html(self, prefix: str, alt: str | None, publish: Publish) -> str:
        alt = self.alt or alt or self.description
        if isinstance(self.still, Sketch):
            kind, shown = "", self.still.as_html(self.last.decode(), alt, prefix)
        else:
            kind, shown = " animation", picture_as_html(self.still, alt, publish)
        if len(self.labels) == 1:
            return f'<div class="replay{kind}">{shown}</div>'
        address = publish(b'{"labels":%s,%s' % (json.dumps(self.labels).encode(), self.frames[1:]), "json")
        return (
            f'<div class="replay{kind}" data-frames="{address}" data-count="{len(self.labels)}"'
            f' data-seconds="{self.seconds:g}">{shown}<span>{escape(self.labels[-1])}</span></div>'
        )


class Binder:
    """Gathers frames as they come, and raises ValueError as soon as they are too large."""

    def __init__(self) -> None:
        self._lines: dict[str, int] = {}
        self._frames: list[list[list[int]]] = []
        self._labels: list[str] = []
        self._contents: list[Contents] = []
        self._last = ""
        self._bytes = self._values = 0

    def add(self, text: str, contents: Contents, label: str = "") -> None:
        ranges: list[list[int]] = []
        for line in text.split("\n"):
            self._bytes += 0 if line in self._lines else len(line)
            number = self._lines.setdefault(line, len(self._lines))
            if ranges and ranges[-1][1] == number:
                ranges[-1][1] += 1
            else:
                ranges.append([number, number + 1])
        self._frames.append(ranges)
        self._labels.append(label)
        self._contents.append(contents)
        self._last = text
        self._bytes += 12 * len(ranges)
        self._values += sum(len(column.values) for series in contents.series for column in series.columns)
        if self._bytes > MAX_EXHIBIT_BYTES or self._values > MAX_VALUES:
            limit = f"{MAX_VALUES:,} values" if self._values > MAX_VALUES else f"{MAX_EXHIBIT_BYTES // 10**6} MB"
            raise ValueError(
                f"a replay can hold {limit}, and this one has more by frame {len(self._frames)}."
                " Use fewer frames, or draw less in each"
            )

    def bound(self, still: Picture | Sketch, description: str, seconds: float, **others: Any) -> Flipbook:
        frames = json.dumps({"lines": [*self._lines], "frames": self._frames}, separators=(",", ":")).encode()
        labels = tuple(label or f"{number} / {len(self._labels)}" for number, label in enumerate(self._labels, 1))
        last = self._last.encode() if isinstance(still, Sketch) else b""
        locked = Contents(_joined_series(self._contents), _joined_words(self._contents))
        return Flipbook(still, last, frames, labels, seconds, description, locked, **others)


def _joined_series(frames: list[Contents]) -> tuple[Series, ...]:
    """Each column runs on through the frames, and one more says how many values each frame gave."""
    columns: dict[tuple[str, str, int], dict[str, Column]] = {}
    counts: dict[tuple[str, str, int], array[float]] = {}
    for index, frame in enumerate(frames):
        seen: dict[tuple[str, str], int] = {}
        for series in frame.series:
            seen[series.panel, series.name] = repeat = seen.get((series.panel, series.name), 0) + 1
            key = series.panel, series.name, repeat
            if key not in columns:
                columns[key], counts[key] = {}, array("d", [0] * len(frames))
            for column in series.columns:
                whole = columns[key].setdefault(column.name, replace(column, values=array("d")))
                whole.values.extend(column.values)
                columns[key][column.name] = replace(whole, step=max(whole.step, column.step))
                counts[key][index] = max(counts[key][index], len(column.values))
    return tuple(
        Series(*key[:2], (*own.values(), Column("points in each frame", counts[key]))) for key, own in columns.items()
    )


def _joined_words(frames: list[Contents]) -> dict[str, tuple[str, ...]]:
    """Words that change are listed by the frame where they do; or, if that is often, are held as a digest."""
    joined: dict[str, tuple[str, ...]] = {}
    for place in dict.fromkeys(place for frame in frames for place in frame.words):
        each = [frame.words.get(place, ()) for frame in frames]
        changes = [
            f"from frame {index + 1}: {', '.join(words)}"
            for index, words in enumerate(each)
            if not index or words != each[index - 1]
        ]
        if len(changes) > _MOST_WORDS_LISTED:
            digest = hashlib.sha256(ascii(changes).encode()).hexdigest()[:12]
            changes = [changes[0], f"({len(changes) - 2} changes: {digest})", changes[-1]]
        joined[place] = each[0] if len(changes) == 1 else tuple(changes)
    return joined
