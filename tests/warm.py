"""Start `python -P -m MODULE` as a fork of a Python that has already loaded it, since loading is most of a small build.

A fork has its own memory, folder, environment and exit status, as a new process has. The workers that a command starts
are forks too, of another Python that has loaded what a worker does. This file is also the program of those parents.
"""

import atexit
import fcntl
import gc
import hashlib
import importlib
import json
import os
import pkgutil
import re
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

# Python, the C library or a module reads these as it loads, so a fork cannot be given other values than its parent's.
_READ_AT_START = re.compile(
    r"(PYTHON|LC_|LANG|LD_|XDG_|MPL|MATPLOTLIB|NPY|NUMPY|PANDAS).*|.*_THREADS|TZ|TMPDIR|HOME|LESSONBAKE_RUNNER"
)
_BUILD_VARIABLE = "LESSONBAKE_BUILD_PID"  # the parent that a worker expects to have
_PYTHON = [sys.executable, "-P", "-m"]
_Popen = subprocess.Popen


def read_at_start(environment):
    return {name: value for name, value in sorted(environment.items()) if _READ_AT_START.fullmatch(name)}


class Parents:
    """The warm Pythons. Each starts when first wanted, and ends soon after `folder` or the process `owner` goes."""

    def __init__(self, folder, owner):
        self._folder, self._owner = folder, int(owner)

    def connect(self, modules, environment, twin=0):
        """To the one that has loaded these modules. Twins differ only in their hash seeds and memory addresses."""
        name = hashlib.sha256(repr((modules, read_at_start(environment), twin)).encode()).hexdigest()[:12]
        path = os.path.join(self._folder, name)
        with open(f"{path}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not os.path.exists(path):
                self._start(path, modules, environment)
        connection = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        connection.connect(path)
        return connection

    def _start(self, path, modules, environment):
        reader, writer = os.pipe()  # so that Python sets its streams up for pipes
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener, open(reader), open(writer, "w"):
            listener.bind(path)
            listener.listen()
            given = map(str, [listener.fileno(), self._folder, self._owner, *modules])
            streams = {"stdin": reader, "stdout": writer, "stderr": writer, "pass_fds": [listener.fileno()]}
            _Popen(
                [sys.executable, "-P", __file__, *given], env=environment, cwd="/", start_new_session=True, **streams
            )

    @property
    def are_wanted(self):
        return os.path.exists(self._folder) and os.path.exists(f"/proc/{self._owner}")


class Fork:
    """It has the parts of Popen that the driver and the build use. Each stream is a file, or PIPE."""

    def __init__(self, connection, command, env, stdin, stdout, stderr, cwd=None, start_new_session=False):
        self._connection, self.returncode = connection, None
        self.stdin = self.stdout = None
        theirs = [None if stream == subprocess.PIPE else os.dup(stream.fileno()) for stream in (stdin, stdout, stderr)]
        if stdin == subprocess.PIPE:
            theirs[0], ours = os.pipe()
            self.stdin = open(ours, "wb")  # noqa: SIM115
        if stdout == subprocess.PIPE:
            ours, theirs[1] = os.pipe()
            self.stdout = open(ours, "rb")  # noqa: SIM115
        order = [list(map(os.fspath, command)), os.fspath(cwd or os.getcwd()), env, start_new_session]
        socket.send_fds(connection, [json.dumps(order).encode()], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        self.pid = int(connection.recv(32))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._connection], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            self.returncode = int(self._connection.recv(32, socket.MSG_PEEK))  # another thread may be waiting too
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            for stream in filter(None, [self.stdout, self.stdin]):
                stream.close()
        finally:
            self.wait()
            self._connection.close()


def _load_for_commands(parents):
    import lessonbake

    class Popen(_Popen):
        def __new__(cls, command, **options):
            if command[:3] != _PYTHON or not command[3].endswith(".worker"):
                return super().__new__(cls)
            module, _project, _scratch, *libraries = command[3:]
            return Fork(parents.connect([module, *libraries], options["env"]), command, **options)

    subprocess.Popen = Popen
    for module in pkgutil.walk_packages(lessonbake.__path__, "lessonbake."):
        if module.name != "lessonbake.windows":  # which no other system can import
            importlib.import_module(module.name)
    for name in ("num2words", "platformdirs"):  # which the stages import only when they need them
        importlib.import_module(name)
    importlib.import_module("pygments.lexers").get_lexer_by_name("python")  # which compiles its patterns
    del sys.modules["lessonbake.__main__"]  # it runs again, as the program
    _compile_the_theme()


def _compile_the_theme():
    """Each new project would compile the same templates, which is half of what is left of a small build."""
    import jinja2

    from lessonbake.render.theme import Theme

    compile_anew, compiled = jinja2.Environment.compile, {}

    def compile_once(environment, *source_and_names):
        if source_and_names not in compiled:
            compiled[source_and_names] = compile_anew(environment, *source_and_names)
        return compiled[source_and_names]

    jinja2.Environment.compile = compile_once
    Theme(Path(os.devnull)).prepare()


def _load_for_workers(modules):
    os.environ[_BUILD_VARIABLE] = str(os.getpid())
    for name in modules:
        module = importlib.import_module(name)
        if name == "matplotlib.pyplot":  # the first figure loads fonts and more modules
            module.subplot().plot([0, 1], label="line")
            module.legend()
            module.savefig(os.devnull, format="svg")
            module.close()
    del sys.modules[modules[0]]  # it runs again, as the program


def _serve(listener, parents):
    """Returns only in a fork, with its order and its streams. Each asker is told the fork's id, and then its status."""
    askers = {}
    wakened, waker = os.pipe2(os.O_NONBLOCK)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(waker)
    while parents.are_wanted:
        ready = select.select([listener, wakened], [], [], 1)[0]
        if wakened in ready:
            os.read(wakened, 1024)
        for pid in list(askers):
            if (ended := os.waitpid(pid, os.WNOHANG))[0]:
                with askers.pop(pid) as asker, suppress(OSError):
                    asker.send(b"%d" % os.waitstatus_to_exitcode(ended[1]))
        if listener in ready:
            asker = listener.accept()[0]
            order, streams, *_ = socket.recv_fds(asker, 1 << 18, 3)
            if not (pid := os.fork()):
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for descriptor in (wakened, waker, *(each.detach() for each in (listener, asker, *askers.values()))):
                    os.close(descriptor)
                return json.loads(order), streams
            askers[pid] = asker
            for descriptor in streams:
                os.close(descriptor)
            with suppress(OSError):
                asker.send(b"%d" % pid)
    os._exit(0)


def _become(order, streams):
    command, folder, environment, is_in_own_session = order
    if is_in_own_session:
        os.setsid()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update({name: value for name, value in environment.items() if name != _BUILD_VARIABLE})
    sys.orig_argv, sys.argv = command, command[3:]
    try:
        runpy.run_module(command[3], run_name="__main__", alter_sys=True)
    except SystemExit as leaving:
        if isinstance(leaving.code, int) and threading.active_count() == 1:  # else Python has more to do
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(leaving.code)  # taking every module apart would copy most of the parent's memory
        raise


def _main(listener, folder, owner, *modules):
    parents = Parents(folder, owner)
    with suppress(Exception):  # the fork's own import reports it
        _load_for_commands(parents) if modules == ("lessonbake",) else _load_for_workers(modules)
    gc.freeze()  # or the collector would touch, and so copy, every page of every fork
    _become(*_serve(socket.socket(fileno=int(listener)), parents))


if __name__ == "__main__":
    _main(*sys.argv[1:])
