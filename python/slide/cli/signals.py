"""SIGTERM and SIGHUP clean up as Ctrl-C does, and then end the process as they would have."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import NoReturn

_ENDINGS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]


class Terminated(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(number)
        # What a shell reports for a process that the signal ended.
        self.status = 128 + number


@contextlib.contextmanager
def as_interruptions() -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays so."""
    ours = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]

    def interrupt(number: int, _frame: object) -> NoReturn:
        # A closed terminal sends two hang-ups, and the second must not spoil the cleaning up.
        for each in ours:
            signal.signal(each, lambda *_: None)
        raise Terminated(number)

    try:
        for number in ours:
            signal.signal(number, interrupt)
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def ctrl_c_setting(event: threading.Event) -> Iterator[None]:
    """The first Ctrl-C only sets the event, and a second interrupts as usual."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is not signal.default_int_handler:
        yield
        return

    def take_note(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        event.set()

    try:
        signal.signal(signal.SIGINT, take_note)
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def pass_on(status: int) -> None:
    """Dies of the signal that the status stands for, if the caller may be looking for that.

    Bash leaves a loop at Ctrl-C only if its child died of it. A program is given 130.
    """
    number = status - 128
    is_wanted = number in _ENDINGS or (number == signal.SIGINT and sys.stderr.isatty())
    if is_wanted and sys.platform != "win32":
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
