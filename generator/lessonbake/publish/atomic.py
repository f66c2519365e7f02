"""Replace one of the author's files, whole or not at all."""

import glob
import os
import shutil
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    """Keeps its permissions, and writes through a symbolic link. Raises OSError."""
    real = Path(os.path.realpath(path))
    for left_by_a_kill in real.parent.glob(f".{glob.escape(real.name)}.[0-9]*.tmp"):
        left_by_a_kill.unlink(missing_ok=True)
    temporary = real.with_name(f".{real.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, temporary)
        os.replace(temporary, real)
    finally:
        temporary.unlink(missing_ok=True)
