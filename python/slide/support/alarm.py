"""Interrupts the main thread every few milliseconds, to call a function that may raise."""

import _thread
import atexit
import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

_INTERVAL = 0.01
# What was raised gets so long to clean up. If the code goes on instead, it is raised again.
_SECONDS_TO_UNWIND = 1.0


class Alarm:
    """A context manager, for the main thread only."""

    def __init__(self, function: Callable[[], None]) -> None:
        self._function = function
        self._quiet_until = 0.0
        self._is_set = self._is_on = False

    def __enter__(self) -> None:
        self._handler = signal.signal(_SIGNAL, self._ring)
        # Ctrl-C may skip `__exit__`, and Python drops its handlers before it ends.
        atexit.register(self.__exit__)
        self._is_set = True
        self._switch(True)

    def __exit__(self, *_: object) -> None:
        self._is_set = False
        self._switch(False)
        signal.signal(_SIGNAL, self._handler)
        atexit.unregister(self.__exit__)

    @contextlib.contextmanager
    def silenced(self) -> Iterator[None]:
        was_on = self._is_on
        self._switch(False)
        try:
            yield
        finally:
            # After an unlucky Ctrl-C this comes late, when the signal would end the process.
            self._switch(was_on and self._is_set)

    def snooze(self, seconds: float) -> None:
        self._quiet_until = time.monotonic() + seconds

    def _switch(self, on: bool) -> None:
        self._is_on = on
        _tick(on)

    def _ring(self, *_: object) -> None:
        if self._is_on and (now := time.monotonic()) >= self._quiet_until:
            self._quiet_until = now + _SECONDS_TO_UNWIND
            self._function()
            self._quiet_until = now


if sys.platform == "win32":
    # Windows has no timer that signals, so a thread stands in for one.
    _SIGNAL = signal.SIGABRT
    _ticking = threading.Event()

    def _keep_ticking() -> None:
        while _ticking.wait():
            _thread.interrupt_main(_SIGNAL)
            time.sleep(_INTERVAL)

    _ticker = threading.Thread(target=_keep_ticking, daemon=True)

    def _tick(on: bool) -> None:
        (_ticking.set if on else _ticking.clear)()
        if _ticker.ident is None:
            _ticker.start()
else:
    _SIGNAL = signal.SIGALRM

    def _tick(on: bool) -> None:
        signal.setitimer(signal.ITIMER_REAL, on * _INTERVAL, on * _INTERVAL)
