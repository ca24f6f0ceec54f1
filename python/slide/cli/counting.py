"""Shows on standard error how far a command has come with many things."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from slide.cli import streams, terminal

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_FRAMES = 0.25
_SECONDS_BETWEEN_LOG_LINES = 10.0


class Count(NamedTuple):
    """`beside` goes beside the bar, and `alone` on a line of its own."""

    done: int
    beside: str
    alone: str


@contextmanager
def showing_count(
    count: Callable[[], Count], find_total: Callable[[threading.Event], int | None]
) -> Iterator[None]:
    """A bar on a terminal, else a line now and then. Its thread runs even while nothing gets done.

    `find_total` may take its time, but should give up once its event is set.
    """
    finished, showing = threading.Event(), threading.Lock()

    def show() -> None:
        if not terminal.is_smart(sys.stderr):
            with showing, streams.guard_stderr():
                _log(count, finished)
        elif not finished.wait(_QUIET_SECONDS):
            # The end of the command waits for the bar to be cleared, but not for the total.
            total = find_total(finished)
            with showing, streams.guard_stderr():
                if not finished.is_set():
                    _draw(count, total, finished)

    threading.Thread(target=show, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        with showing:
            pass


def _log(count: Callable[[], Count], finished: threading.Event) -> None:
    began = time.monotonic()
    while not finished.wait(_SECONDS_BETWEEN_LOG_LINES):
        streams.err(f"After {time.monotonic() - began:,.0f} s: {count().alone}")


def _draw(count: Callable[[], Count], total: int | None, finished: threading.Event) -> None:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}"),
        console=Console(stderr=True),
        **terminal.LIVE,
    ) as bar:
        task = bar.add_task("", total=total, completed=count().done)
        while not finished.is_set():
            now = count()
            bar.update(task, completed=now.done, description=now.beside, refresh=True)
            finished.wait(_SECONDS_BETWEEN_FRAMES)
