"""A program's process that stays at the end of its trunk, and is forked for each setting. `trunks.py` is the other end.

It is sent pickles: first whether to stay, and then each job with the named pipe for its output. For each job it answers
with the fork's number, and later with its exit status and whether it can serve another.
"""

import os
import pickle
import re
import signal
import stat
from collections.abc import Sequence
from contextlib import suppress

from lessonbake.messages.job import Job
from lessonbake.running import seeds
from lessonbake.workers import processes


def can_fork(own_descriptors: set[int], outputs: Sequence[int], scratch: str) -> bool:
    """Whether a fork would have all that this process has, and would leave nothing changed for the next fork."""
    try:
        with open("/proc/self/maps", errors="replace") as file:
            memory = file.read()
        timers = (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)
        return (
            len(os.listdir("/proc/self/task")) == 1
            and not any(signal.getitimer(timer)[0] for timer in timers)
            and not (re.search(r"(?m)^\S+ .w.s ", memory) or scratch in memory)
            and all(os.path.sameopenfile(outputs[0], other) for other in outputs)
            and all(_only_reads_elsewhere(each, scratch) for each in processes.descriptors() - own_descriptors)
        )
    except OSError:  # it has closed its output, or removed its folder
        return False


def _only_reads_elsewhere(descriptor: int, scratch: str) -> bool:
    """As matplotlib does its fonts. A file in the scratch copy may be replaced between one setting and the next."""
    import fcntl  # which Windows lacks

    is_reading = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
    is_elsewhere = not os.readlink(f"/proc/self/fd/{descriptor}").startswith(scratch)
    return is_reading and is_elsewhere and stat.S_ISREG(os.fstat(descriptor).st_mode)


def branch(pipes: tuple[int, int], outputs: Sequence[int], has_offered: bool) -> Job | None:
    """Returns in each fork, with its job; or at once with None, if this process is not to stay."""
    with open(pipes[0], "rb") as orders, open(pipes[1], "wb", buffering=0) as replies:
        if not (has_offered and pickle.load(orders)):
            return None
        folder, positions, is_alone = os.getcwd(), processes.file_positions(), True
        _redirect(outputs, os.devnull)
        processes.adopt_orphans()
        with suppress(EOFError, BrokenPipeError):
            while is_alone:
                job, output = pickle.load(orders)
                _redirect(outputs, output)
                with seeds.unmoved():
                    pid = os.fork()
                if not pid:
                    os.setsid()
                    processes.die_with_parent()
                    os.chdir(folder)  # which may have been laid afresh
                    processes.seek_back(positions)
                    assert isinstance(job, Job)
                    return job
                _redirect(outputs, os.devnull)
                pickle.dump(pid, replies)
                status, is_alone = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), _is_childless()
                pickle.dump((status, is_alone), replies)
    os._exit(0)


def _redirect(outputs: Sequence[int], path: str) -> None:
    descriptor = os.open(path, os.O_WRONLY)
    for output in outputs:
        os.dup2(descriptor, output, os.get_inheritable(output))
    os.close(descriptor)


def _is_childless() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return True
    return False
