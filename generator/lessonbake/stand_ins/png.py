"""The one thing that SVG needs of Pillow: a PNG of an image that lies within it."""

import struct
import zlib
from typing import IO, Any

import numpy as np

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGBA, _FROM_ROW_ABOVE = 8, 6, 2


class Png:
    def __init__(self, rgba: Any) -> None:
        self._rgba = np.asarray(rgba, np.uint8)

    def save(self, file: IO[bytes], format: str) -> None:
        height, width, _ = self._rgba.shape
        changes = np.diff(self._rgba.reshape(height, -1), axis=0, prepend=np.uint8(0))
        chunks = (
            b"IHDR" + struct.pack(">2I2B3x", width, height, _BITS, _RGBA),
            b"IDAT" + zlib.compress(np.insert(changes, 0, _FROM_ROW_ABOVE, axis=1).tobytes(), 3),
            b"IEND",
        )
        file.write(_SIGNATURE)
        for chunk in chunks:
            file.write((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4))
