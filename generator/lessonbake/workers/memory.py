"""Keep a program to its limit of memory.

It is measured and not capped: macOS and Windows have no cap to set, and Linux's counts address space, which libraries
reserve by the gigabyte and never use.
"""

import time
from contextlib import suppress

_SECONDS_BETWEEN_LOOKS = 0.1
_LOOKS_BETWEEN_SEARCHES = 5  # finding its children means going through every process on the machine


class MemoryWatch:
    def __init__(self, limit: int, pid: int) -> None:
        """In a worker, whose descendants are all its program's. `limit` is in bytes, for each of them."""
        self.limit = limit
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        self._looks = 0
        self._pids = [pid]

    def is_exceeded(self) -> bool:
        """Cheap enough to call at any rate."""
        if time.monotonic() < self._next_look:
            return False
        import psutil  # which a worker whose programs are all quick never needs

        self._looks, self._next_look = self._looks + 1, time.monotonic() + _SECONDS_BETWEEN_LOOKS
        if self._looks % _LOOKS_BETWEEN_SEARCHES == 0:
            self._pids = [process.pid for process in psutil.Process().children(recursive=True)]
        for pid in self._pids:
            with suppress(psutil.Error):
                if psutil.Process(pid).memory_info().rss > self.limit:
                    return True
        return False
