"""Counts a batch's answers, and shows them on standard error."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections import Counter

from slide.batch.sources import jobs_in_file
from slide.cli import streams, terminal
from slide.cli.running import Status
from slide.errors import InvalidPuzzle
from slide.formats.source import STANDARD_INPUT
from slide.support.text import counted

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_FRAMES = 0.25
_SECONDS_BETWEEN_LOG_LINES = 10.0


class Tally(Counter[str]):
    """How many lines have each status."""

    def exit_status(self) -> Status:
        if self["error"]:
            return Status.BAD_INPUT
        return Status.STOPPED if self["stopped"] else Status.SUCCESS

    def in_words(self) -> str:
        words = {
            "solved": "solved",
            "unsolvable": "unsolvable",
            "stopped": "stopped",
            "error": "bad",
        }
        return ", ".join(f"{self[key]:,} {word}" for key, word in words.items() if self[key])

    def summary(self) -> str:
        return f"{counted(self.total(), 'puzzle')}: {self.in_words()}" if self else "No puzzles"


class BatchDisplay:
    """A bar on a terminal, else a line now and then. Its thread runs even while no answer comes."""

    def __init__(self, source: str, tally: Tally) -> None:
        self._source, self._tally = source, tally
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()

    def _show(self) -> None:
        with streams.guard_stderr():
            if terminal.is_smart(sys.stderr):
                self._draw()
            else:
                self._log()

    def _log(self) -> None:
        began = time.monotonic()
        while not self._finished.wait(_SECONDS_BETWEEN_LOG_LINES):
            streams.err(f"After {time.monotonic() - began:,.0f} s: {self._tally.copy().summary()}")

    def _draw(self) -> None:
        if self._finished.wait(_QUIET_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        total = self._total()
        with progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task = bar.add_task("", total=total, completed=self._tally.copy().total())
            while not self._finished.is_set():
                tally = self._tally.copy()
                bar.update(
                    task, completed=tally.total(), description=tally.in_words(), refresh=True
                )
                self._finished.wait(_SECONDS_BETWEEN_FRAMES)

    def _total(self) -> int | None:
        """The number of puzzles, if the input can be read twice."""
        if self._source == STANDARD_INPUT or not os.path.isfile(self._source):
            return None
        total = 0
        try:
            for _ in jobs_in_file(self._source):
                total += 1
                if self._finished.is_set():
                    return None
        except InvalidPuzzle:
            return None
        return total
