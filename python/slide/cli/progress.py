"""Shows a long search on standard error: a live line on a terminal, else a line now and then."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from slide.cli import streams, terminal
from slide.model.result import Progress
from slide.support import budget
from slide.support.text import counted

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


class ProgressDisplay(AbstractContextManager["ProgressDisplay"]):
    """A progress callback, and a context manager that clears up after it."""

    _due = _QUIET_SECONDS
    _live: Any = None

    def __init__(self, words: Callable[[Progress], str] | None = None) -> None:
        self._words = words or describe

    def __exit__(self, *_: object) -> None:
        if self._live is not None:
            with streams.guard_stderr():
                self._live.stop()

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self._due:
            return
        if terminal.is_smart(sys.stderr):
            with streams.guard_stderr():
                self._draw(self._words(progress))
        else:
            streams.err(self._words(progress))
            self._due = progress.seconds + _SECONDS_BETWEEN_LOG_LINES

    def _draw(self, line: str) -> None:
        with budget.uncounted():
            from rich.console import Console
            from rich.live import Live
            from rich.text import Text

        if self._live is None:
            self._live = Live(console=Console(stderr=True), **terminal.LIVE)
            self._live.start()
        self._live.update(Text(line, no_wrap=True, overflow="crop"), refresh=True)


def describe(progress: Progress) -> str:
    rate = progress.states / progress.seconds if progress.seconds else 0
    depth = "" if progress.depth is None else f"depth {progress.depth:,}, "
    work = f"{progress.method}: {depth}{counted(progress.states, 'state')}"
    cost = f"{progress.memory / 2**20:,.0f} MiB, {progress.seconds:.0f} s"
    bounds = {"best": progress.best, "lower bound": progress.lower_bound}
    known = ", ".join(f"{name} {value:,}" for name, value in bounds.items() if value is not None)
    # The bounds come first and the rate gives way, since a terminal cuts a long line.
    return f"{known}; {work}, {cost}" if known else f"{work}, {rate:,.0f}/s, {cost}"
