"""Starting a program's process, and ending it with everything that it started."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

# macOS has fork, but its system libraries do not survive one.
CAN_FORK = sys.platform == "linux" and os.environ.get("LESSONBAKE_RUNNER") != "spawn"

# The build names itself, since it may be gone before its worker is ready to look.
BUILD_VARIABLE = "LESSONBAKE_BUILD_PID"
_BUILD = int(os.environ.pop(BUILD_VARIABLE, 0))

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else lambda *_: None


class Process(Protocol):
    """The parts of Popen that we use."""

    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int | None: ...


class Forked:
    """A fork that does `work` with its output going to a file descriptor."""

    def __init__(self, work: Callable[[], None], output: int, to_close: Sequence[int]) -> None:
        self._status: int | None = None
        self.pid = os.fork()
        if self.pid:
            return
        try:
            os.setsid()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.dup2(output, 1)
            os.dup2(output, 2)
            for descriptor in (output, *to_close):
                os.close(descriptor)
            work()
        except Exception as error:  # a fault of ours, which the supervisor quotes as the last thing printed
            os.write(2, f"\n{error!r}\n".encode())
        finally:
            os._exit(1)

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int | None:
        return self._reap(0)

    def _reap(self, options: int) -> int | None:
        if self._status is None:
            pid, status = os.waitpid(self.pid, options)
            self._status = os.waitstatus_to_exitcode(status) if pid else None
        return self._status


def descriptors() -> set[int]:
    """On Linux, those that this process has open."""
    found = set()
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        with suppress(OSError):  # the listing's own
            os.get_inheritable(descriptor)
            found.add(descriptor)
    return found


def file_positions() -> dict[int, int]:
    positions = {}
    for descriptor in descriptors():
        with suppress(OSError):  # a pipe
            positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return positions


def seek_back(positions: dict[int, int]) -> None:
    for descriptor, position in positions.items():
        os.lseek(descriptor, position, os.SEEK_SET)


def adopt_orphans() -> None:
    """On Linux, even a daemon that left its parent and its session stays among this process's children."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def is_build_gone() -> bool:
    """In a worker. On Windows its parent is a launcher, and keeps its number when it dies."""
    return sys.platform != "win32" and os.getppid() != _BUILD


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, 9)


def end(process: Process) -> int | None:
    """Kill it and all of its descendants. Gives its exit status."""
    status = end_group(process)
    end_orphans()
    return status


def end_group(process: Process) -> int | None:
    if sys.platform != "linux":  # with no orphans adopted, they can be found only while their parents live
        _kill_descendants()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        if process.poll() is None:
            with suppress(ProcessLookupError):  # a trunk's fork, which the trunk has just reaped
                os.kill(process.pid, signal.SIGKILL)
    return process.wait()


def stop_worker(worker: subprocess.Popen[bytes]) -> None:
    """Elsewhere it ends its own program. Windows gives it no chance to."""
    if sys.platform == "win32" and worker.poll() is None:
        _kill_descendants(worker.pid)
    worker.terminate()


def end_orphans() -> None:
    with suppress(ChildProcessError):
        while sys.platform == "linux":
            if os.waitpid(-1, os.WNOHANG) == (0, 0):
                _kill_descendants()
                os.wait()


def _kill_descendants(pid: int | None = None) -> None:
    import psutil  # 15 ms, and on Linux seldom needed

    with suppress(psutil.NoSuchProcess):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
