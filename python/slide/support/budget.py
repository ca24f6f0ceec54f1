"""One time limit, memory limit and cancel token for all that a call or a command does.

The core keeps its own limits, and is lent what is left. Python code is held to them by `check`,
or, where the budget has the process to itself, by an alarm that interrupts it as Ctrl-C would.
"""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any, Literal, Protocol, TypeVar

from slide import _core
from slide.support.alarm import Alarm

# So much is not counted, so that an ordinary puzzle's search gets the whole of even a small limit.
_FREE_SECONDS = 0.2
_FREE_BYTES = 8 << 20
# An answer that comes at the last moment gets so long to be written.
_SECONDS_TO_ANSWER = 0.4

_T = TypeVar("_T")


class Event(Protocol):
    def is_set(self) -> bool: ...


class LimitReached(BaseException):
    """Like KeyboardInterrupt, it can arise anywhere, and must not be taken for bad input.

    The call that keeps the budget turns it into a stop. `needed` is the size of what was refused
    at once.
    """

    def __init__(
        self,
        cause: Literal["time_limit", "memory_limit", "out_of_memory", "cancelled"],
        limit: float | None = None,
        needed: int | None = None,
    ) -> None:
        super().__init__(cause, limit, needed)
        self.cause, self.limit, self.needed = cause, limit, needed
        self.doing: str | None = None


class Budget:
    """Limits in seconds and bytes. The clock starts when it is made."""

    def __init__(
        self,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        cancel: Event | None = None,
    ) -> None:
        self._time_limit = math.inf if time_limit is None else time_limit
        self._memory_limit = memory_limit
        self._system_gives: int | None = None
        self._cancel = cancel
        self._began = time.monotonic()
        self._spared_until = self._began
        self._alarm: Alarm | None = None
        # The process's size at the start, if nothing else runs in it.
        self._baseline: int | None = None

    @contextlib.contextmanager
    def kept(self) -> Iterator[None]:
        """Makes this the budget of the code inside, which has to call `check`."""
        by_thread = {threading.get_ident(): self}
        token = _by_thread.set(by_thread)
        try:
            yield
        except MemoryError:
            raise LimitReached("out_of_memory") from None
        finally:
            by_thread.clear()
            _by_thread.reset(token)

    @contextlib.contextmanager
    def enforced(self) -> Iterator[None]:
        """As `kept`, but it interrupts the code and measures the process. For the main thread."""
        self._baseline, self._alarm = _core.resident_bytes(), Alarm(self.check)
        with self.kept(), self._alarm:
            yield

    def check(self) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise LimitReached("cancelled")
        if self._seconds_spent() > self._time_limit and time.monotonic() > self._spared_until:
            raise LimitReached("time_limit", self._time_limit)
        if held := self._bytes_held():
            self._fit(held)

    def _fit(self, held: int, needed: int | None = None) -> None:
        # A control group or a full machine kills without a MemoryError, whatever the limit is.
        if self._system_gives is None:
            self._system_gives = held + _core.spare_bytes()
        total = held + (needed or 0)
        if self._system_gives < min(total, self._memory()):
            raise LimitReached("out_of_memory", self._system_gives if needed else None, needed)
        if total > self._memory():
            raise LimitReached("memory_limit", self._memory(), needed)

    def _seconds_spent(self) -> float:
        return max(time.monotonic() - self._began - _FREE_SECONDS, 0)

    def _bytes_held(self) -> int:
        if self._baseline is None:
            return 0
        return max(_core.resident_bytes() - self._baseline - _FREE_BYTES, 0)

    def _memory(self) -> int:
        if self._memory_limit is None:
            self._memory_limit = _core.default_limits()[0]
        return self._memory_limit

    def _silenced(self) -> contextlib.AbstractContextManager[None]:
        return self._alarm.silenced() if self._alarm else contextlib.nullcontext()

    @contextlib.contextmanager
    def _lent(self, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
        with self._silenced():
            spent, held, left = self._seconds_spent(), self._bytes_held(), dict(options)
            seconds, size = options.get("time_limit"), options.get("memory_limit")
            if seconds is None or self._time_limit - spent <= seconds:
                left.update(time_limit=self._time_limit, time_spent=spent)
            if size is None or self._memory() - held <= size:
                limit = self._memory() if held else self._memory_limit
                left.update(memory_limit=limit, memory_held=held)
            if left.get("cancel") is None:
                left["cancel"] = self._cancel
            yield left
            if spent <= self._time_limit:
                self._spared_until = time.monotonic() + _SECONDS_TO_ANSWER


# What a callback hands to an event loop gets a copy of the context. It must not get the budget.
_by_thread: ContextVar[dict[int, Budget] | None] = ContextVar("budget", default=None)


def _current() -> Budget | None:
    by_thread = _by_thread.get()
    return by_thread.get(threading.get_ident()) if by_thread else None


def is_kept() -> bool:
    return _current() is not None


def check() -> None:
    """Raises LimitReached if the budget, if there is one, is used up."""
    if budget := _current():
        budget.check()


def check_between_parts() -> None:
    """As `check`, and the alarm holds off for a moment, so that output ends with a whole part."""
    if budget := _current():
        budget.check()
        if budget._alarm:
            budget._alarm.snooze(_FREE_SECONDS)


def allow_an_answer() -> None:
    """After a stop, gives a moment more, and a little room, to tell what is known."""
    if budget := _current():
        budget._spared_until = time.monotonic() + _SECONDS_TO_ANSWER
        if budget._baseline is not None:
            # The process does not shrink when the work that was stopped lets go of its memory.
            budget._baseline = max(budget._baseline, _core.resident_bytes() - budget._memory())
            budget._system_gives = None


def lift() -> None:
    """Ends the limits, once all that is left is a few words, which must not be lost."""
    if budget := _current():
        budget._time_limit, budget._baseline = math.inf, None


def lift_time() -> None:
    """Ends the time limit alone, for an answer that is meant to come only when the time is up."""
    allow_an_answer()
    if budget := _current():
        budget._time_limit = math.inf


def then_lifted(chunks: Iterable[_T]) -> Iterator[_T]:
    """So that a file that was written in time is not given up while the disk catches up."""
    yield from chunks
    lift()


def require(size: int) -> None:
    """Refuses at once what will take so many bytes more, if they would not fit."""
    budget = _current()
    if budget and size > _FREE_BYTES:
        budget._fit(budget._bytes_held(), size)


def lent(options: dict[str, Any]) -> contextlib.AbstractContextManager[dict[str, Any]]:
    """Goes around a call of the core, and gives its options, cut down to what is left."""
    budget = _current()
    return contextlib.nullcontext(options) if budget is None else budget._lent(options)


@contextlib.contextmanager
def uncounted() -> Iterator[None]:
    """For what is no part of the work: loading a library, or waiting for a person to type."""
    budget = _current()
    if budget is None:
        yield
        return
    with budget._silenced():
        began, before = time.monotonic(), _core.resident_bytes()
        yield
        budget._began += time.monotonic() - began
        if budget._baseline is not None:
            budget._baseline += max(_core.resident_bytes() - before, 0)


@contextlib.contextmanager
def doing(what: str) -> Iterator[None]:
    """Names the work, such as "reading the puzzle", in the message if it meets a limit."""
    try:
        yield
    except LimitReached as reached:
        reached.doing = reached.doing or what
        raise
