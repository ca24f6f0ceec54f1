"""Counts a batch's answers, and shows them on standard error."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from itertools import islice, takewhile

from slide.batch.sources import is_pipe, jobs_in_file
from slide.cli.counting import Count, showing_count
from slide.cli.running import Status
from slide.errors import InvalidPuzzle
from slide.formats import LoadOptions
from slide.formats.folders import items_in_folder
from slide.formats.items import lines_in_file
from slide.formats.many import stands_alone
from slide.formats.picking import file_and_key
from slide.formats.rows import by_line
from slide.formats.source import folder_of, is_folder
from slide.support.text import counted

_MAX_BYTES_READ_WHOLE = 1 << 20


class Tally(Counter[str]):
    """How many lines have each status."""

    def exit_status(self) -> Status:
        if self["error"]:
            return Status.BAD_INPUT
        return Status.STOPPED if self["stopped"] else Status.SUCCESS

    def in_words(self) -> str:
        counts = {status: self[status] for status in ("solved", "unsolvable", "stopped")}
        counts["bad"] = self["error"]
        return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)

    def summary(self) -> str:
        return f"{counted(self.total(), 'puzzle')}: {self.in_words()}" if self else "No puzzles"


def showing_progress(
    source: str, reading: LoadOptions, tally: Tally
) -> AbstractContextManager[None]:
    def count() -> Count:
        now = tally.copy()
        return Count(now.total(), now.in_words(), now.summary())

    return showing_count(count, lambda finished: _total(source, reading, finished))


def _total(source: str, reading: LoadOptions, finished: threading.Event) -> int | None:
    """The number of puzzles, if the input can be read twice without being held twice."""
    source, key = file_and_key(source)
    if key is not None or is_pipe(source):
        return None
    try:
        if is_folder(source):
            return _count(items_in_folder(source, reading), finished)
        if os.path.getsize(source) <= _MAX_BYTES_READ_WHOLE:
            return _count(jobs_in_file(source, reading), finished)
        with closing(lines_in_file(source, reading["encoding"])) as lines:
            items = by_line(lines, folder_of(source))
            first = list(islice(items, 3))
            is_list = any(item and stands_alone(item, reading) for item in first[1:])
            return len(first) + _count(items, finished) if is_list else None
    except (InvalidPuzzle, OSError):
        return None


def _count(items: Iterator[object], finished: threading.Event) -> int:
    return sum(1 for _ in takewhile(lambda _: not finished.is_set(), items))
