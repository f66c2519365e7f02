"""When a file last changed, on Windows. `st_ctime` there is when it was made, which rewriting it does not move."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"  # which also tells the type checker

_READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING = 0x80, 0x7, 3
_FOLDERS_TOO, _THE_LINK_ITSELF = 0x02000000, 0x00200000
_BASIC_INFO, _CHANGE_TIME = 0, 3  # FILE_BASIC_INFO is four times and the attributes
_TICKS_TO_1970 = 116_444_736_000_000_000  # of 100 ns, from 1601

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE


def changed_ns(path: str, follow_links: bool) -> int:
    flags = _FOLDERS_TOO | (0 if follow_links else _THE_LINK_ITSELF)
    handle = wintypes.HANDLE(_kernel.CreateFileW(path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, flags, None))
    facts = (ctypes.c_int64 * 5)()
    try:
        if not _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, facts, ctypes.sizeof(facts)):
            raise ctypes.WinError(ctypes.get_last_error())
    finally:
        _kernel.CloseHandle(handle)
    return int(facts[_CHANGE_TIME] - _TICKS_TO_1970) * 100
