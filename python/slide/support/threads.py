"""Work on a thread that nothing has to wait for, not even the exit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from slide.support.budget import Event

_T = TypeVar("_T")
# On Windows no signal ends a wait.
_SECONDS_BETWEEN_LOOKS = 0.05


class Token(threading.Event):
    """A cancel token that is also set while `other` is."""

    def __init__(self, other: Event | None) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or (self._other is not None and self._other.is_set())


def started(function: Callable[[], _T], name: str) -> Future[_T]:
    """An executor would not do: Python waits for its threads at the exit."""
    outcome: Future[_T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return outcome


def aside(function: Callable[[], _T], name: str) -> _T:
    """Calls it on another thread, so that a signal's exception arises here, and at once."""
    outcome = started(function, name)
    while not wait([outcome], _SECONDS_BETWEEN_LOOKS).done:
        pass
    return outcome.result()
