"""Linux's calls for mounts that only this process and its descendants see. Each raises OSError."""

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NEW_USERS, _NEW_MOUNTS = 0x10000000, 0x20000
_BIND, _RECURSIVE, _SLAVE, _DETACH = 0x1000, 0x4000, 0x80000, 2
_MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1
_CAPABILITIES_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def _call(name: str, *arguments: object) -> None:
    if getattr(_libc, name)(*(os.fsencode(each) if isinstance(each, str) else each for each in arguments)):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def go_private() -> bool:
    """Whether this process may now mount. Call it before any thread starts.

    A fork tries first: Ubuntu lets a process enter a namespace, then denies it the rights to be of any use there.
    """
    if not _libc:
        return False
    if not (pid := os.fork()):
        try:
            _enter_namespaces()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        return False
    _enter_namespaces()
    return True


def _enter_namespaces() -> None:
    user, group, usual = os.geteuid(), os.getegid(), _capabilities()
    _call("unshare", _NEW_USERS | _NEW_MOUNTS)
    for name, text in {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}.items():
        Path("/proc/self", name).write_text(text)
    _mount("none", "/", flags=_RECURSIVE | _SLAVE)
    _use_capabilities(usual[0], usual[3])  # or programs could ignore their files' permissions


def _header() -> "ctypes.Array[ctypes.c_uint32]":
    return (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0)


def _capabilities() -> "ctypes.Array[ctypes.c_uint32]":
    """The low halves of the effective, permitted and inheritable sets, and then the high halves."""
    sets = (ctypes.c_uint32 * 6)()
    _call("capget", _header(), sets)
    return sets


def _use_capabilities(low: int, high: int) -> None:
    sets = _capabilities()
    sets[0], sets[3] = low, high
    _call("capset", _header(), sets)


@contextmanager
def _privileged() -> Iterator[None]:
    sets = _capabilities()
    _use_capabilities(sets[1], sets[4])
    try:
        yield
    finally:
        _use_capabilities(sets[0], sets[3])


@_privileged()
def _mount(source: str, target: str, kind: str | None = None, flags: int = 0, options: str | None = None) -> None:
    _call("mount", source, target, kind, ctypes.c_ulong(flags), options)


def overlay(target: str, mask: str, real: str, upper: str, work: str) -> None:
    """Show `mask` over `real` at `target`, with every change going to `upper`."""
    mask, real, upper, work = (re.sub(r"[\\,:]", r"\\\g<0>", path) for path in (mask, real, upper, work))
    # Without `volatile`, unmounting would flush the whole disk.
    options = f"lowerdir={mask}:{real},upperdir={upper},workdir={work},userxattr,volatile"
    _mount("overlay", target, "overlay", options=options)


def cover(path: str) -> None:
    """Make it a mount of its own."""
    _mount(path, path, flags=_BIND | _RECURSIVE)


@_privileged()
def set_read_only(path: str, is_read_only: bool) -> None:
    to_set_and_clear = (_READ_ONLY, 0) if is_read_only else (0, _READ_ONLY)
    attributes = (ctypes.c_uint64 * 4)(*to_set_and_clear)
    number, here, flags, size = map(ctypes.c_long, (_MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE, ctypes.sizeof(attributes)))
    _call("syscall", number, here, path, flags, attributes, size)


@_privileged()
def unmount(path: str) -> None:
    _call("umount2", path, _DETACH)
