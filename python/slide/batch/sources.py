"""The jobs in a file, a folder, a pipe or an iterable, one at a time."""

from __future__ import annotations

import os
import pickle
import threading
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from itertools import islice
from typing import Any

from slide.batch.jobs import Entry, Job
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import LoadOptions
from slide.formats.folders import items_in_folder, with_contents
from slide.formats.items import Item, lines_in_file
from slide.formats.many import items_in
from slide.formats.picking import file_and_key, pick, require_many
from slide.formats.source import STANDARD_INPUT, folder_of, is_folder
from slide.model.puzzle import Puzzle, as_puzzle

# None stands for "nothing yet": the source is a pipe, and its writer is taking its time.
Jobs = Generator[Job | None, None, None]
Lines = Generator[Item | None, None, None]

_ITERABLE = "<puzzles>"
_LINES_READ_AHEAD = 256
_CHARACTERS_READ_AHEAD = 256 << 10
_PATIENCE = 0.01


def require_source(puzzles: object) -> None:
    if isinstance(puzzles, Mapping | bytes) or not isinstance(puzzles, os.PathLike | Iterable):
        raise TypeError(f"expected a path or an iterable of puzzles, not {type(puzzles).__name__}")


def jobs_in_file(path: str, options: LoadOptions) -> Jobs:
    """Opens the file or lists the folder at once, so that a missing one fails before any work."""
    path, key = file_and_key(path)
    require_many(path)
    if key is not None:
        return (Job(with_contents(item)) for item in [pick(path, key, options)])
    if is_folder(path):
        return (Job(with_contents(item)) for item in items_in_folder(path, options))
    lines: Lines = lines_in_file(path, options["encoding"])
    if is_pipe(path):
        lines = _without_blocking(lines)
    return _jobs(lines, folder_of(path), options)


def started(jobs: Jobs) -> Jobs:
    """The same jobs, once the first has been read."""
    first = list(islice(filter(None, jobs), 1))

    def again() -> Jobs:
        with closing(jobs):
            if first:
                yield first.pop()
            yield from jobs

    return again()


def is_pipe(path: str) -> bool:
    """Can it be read only once, and perhaps without end?"""
    return path == STANDARD_INPUT or not (os.path.isfile(path) or is_folder(path))


def jobs_in(items: Iterable[Any], partial: bool) -> Jobs:
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            yield Job(Item(_ITERABLE, number, item.rstrip("\r\n")))
        elif isinstance(item, Mapping):
            yield Job(Item(_ITERABLE, number), pickle.dumps(dict(item)))
        else:
            yield Job(Item(_ITERABLE, number), _entry(item, number, partial))


def _entry(item: Any, number: int, partial: bool) -> Entry:
    if isinstance(item, Puzzle):
        return Entry(item.name, {}, as_puzzle(item, None, partial), item.notes)
    cause = (
        "expected a Puzzle, a pair of boards, a JSON object or a line of text, "
        f"not {type(item).__name__}"
    )
    if isinstance(item, tuple | list) and len(item) == 2:
        try:
            return Entry(None, {}, Puzzle(*item, partial=partial))
        except (InvalidPuzzle, TypeError) as error:
            cause = str(error)
    return Entry(None, {}, FormatError(_ITERABLE, number, cause))


def _jobs(lines: Lines, folder: str, options: LoadOptions) -> Jobs:
    with closing(lines):
        for item in items_in(lines, folder, options):
            yield item and Job(item)


def _without_blocking(lines: Lines) -> Lines:
    """Reads in a thread, so that answers come out while the next line is awaited."""
    ready: deque[Item | Exception | None] = deque()
    changed = threading.Condition()
    size, is_abandoned = 0, False

    def has_room() -> bool:
        return is_abandoned or (len(ready) < _LINES_READ_AHEAD and size < _CHARACTERS_READ_AHEAD)

    def put(item: Item | Exception | None) -> None:
        nonlocal size
        with changed:
            ready.append(item)
            size += len(item.text) if isinstance(item, Item) else 0
            changed.notify()
            changed.wait_for(has_room)

    def read() -> None:
        try:
            with closing(lines):
                for line in lines:
                    put(line)
                    if is_abandoned:
                        return
            put(None)
        except Exception as error:
            put(error)

    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            with changed:
                is_ready = changed.wait_for(ready.__len__, _PATIENCE)
                item = ready.popleft() if is_ready else None
                size -= len(item.text) if isinstance(item, Item) else 0
                changed.notify()
            if isinstance(item, Exception):
                raise item
            if is_ready and item is None:
                return
            yield item
    finally:
        with changed:
            is_abandoned = True
            changed.notify()
