"""Tell that a file has not been touched, without reading it."""

import os
import sys
import time

if sys.platform == "win32":
    from lessonbake.windows import changed_ns

Signature = tuple[int, int, int, int, int] | None

_COARSEST_CLOCK_NS = 2_000_000_000


def signature(path: str, follow_links: bool = False) -> Signature:
    """None if it is not there. It holds the time of the last change, which nobody can set back as they can mtime."""
    try:
        status = os.stat(path, follow_symlinks=follow_links)
        changed = status.st_ctime_ns
        if sys.platform == "win32":
            changed = changed_ns(path, follow_links)
    except OSError:
        return None
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns, changed


def settled_signature(path: str) -> Signature:
    """None also if it changed so lately that it could change again within the same tick of the disk's clock."""
    found = signature(path, follow_links=True)
    return found if found and time.time_ns() - max(found[-2:]) > _COARSEST_CLOCK_NS else None
