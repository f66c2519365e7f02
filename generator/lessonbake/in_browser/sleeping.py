"""Notice `time.sleep` where a simulator keeps the time. It raises nothing, so a reader would be left puzzled."""

import functools
import re
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from lessonbake.in_browser.messages import Reply
from lessonbake.running import simulators
from lessonbake.running.program_file import ProgramFile


def watch_sleep(source: ProgramFile, post: Callable[[Reply], None]) -> None:
    """For the rest of this fork. The page is told once."""
    real, is_told = time.sleep, False

    @functools.wraps(real)
    def sleep(seconds: float, /) -> None:
        nonlocal is_told
        caller = sys._getframe(1)
        is_shown = source.shown_line(caller.f_code.co_filename, caller.f_lineno)
        if is_shown and not is_told and (advice := simulators.advice_on("sleep")):
            is_told = True
            [call] = source.frames([(caller, caller.f_lineno)])
            name = re.search(r"(?:\w+\.)?sleep", call.code)
            post({"type": "doubt", "advice": advice, "frames": [replace(call, marked=name.span() if name else (0, 0))]})
        real(seconds)

    vars(time)["sleep"] = sleep
