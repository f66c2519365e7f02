"""Stop ends the worker, and all that it knew. So a long run keeps sending the page its replay so far."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_SIGNAL = signal.SIGTERM  # which nothing else sends in a browser
_FIRST_WAIT, _LONGEST_WAIT = 0.1, 1.0  # seconds


@contextmanager
def now_and_then(action: Callable[[], None], signal_after: Callable[[int, float], None]) -> Iterator[None]:
    """The action is done between two steps of whatever is running, so even a loop that calls nothing has it done."""
    wait = _FIRST_WAIT

    def on_signal(*_: object) -> None:
        nonlocal wait
        with suppress(RecursionError, MemoryError):  # which the program is about to meet by itself
            action()
        wait = min(2 * wait, _LONGEST_WAIT)
        signal_after(_SIGNAL, wait)

    signal.signal(_SIGNAL, on_signal)
    signal_after(_SIGNAL, wait)
    try:
        yield
    finally:
        signal_after(0, 0)
