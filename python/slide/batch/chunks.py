"""What a worker does with a chunk of jobs, here or on another machine."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from slide.batch.jobs import Job
from slide.batch.results import BatchResult
from slide.errors import InvalidPuzzle
from slide.formats import LoadOptions
from slide.model.result import Progress
from slide.solving.solver import search

# What an answer holds besides its slides, roughly.
_BYTES_OF_AN_ANSWER = 500


class Plan(NamedTuple):
    """What is the same for all jobs. `finish` runs in the worker, and makes what is sent back."""

    reading: LoadOptions
    search_options: dict[str, Any]
    finish: Callable[[Job, BatchResult], Any]


class Share(NamedTuple):
    """What one search may use. It is `whole` if no other runs beside it."""

    memory: int
    threads: int
    whole: bool


class Answers(NamedTuple):
    """The answers to the first jobs of a chunk; none if the very first outgrew its share."""

    items: list[Any]
    seconds: float
    size: int


class _Overdue(Exception):
    """A long search is holding back the answers before it."""


def solve_chunk(
    jobs: Sequence[Job],
    plan: Plan,
    share: Share,
    patience: float,
    heed: Callable[[], None] = lambda: None,
) -> Answers:
    """Answer jobs in order, but hold no answer back for much longer than `patience` seconds.

    `heed` is called now and then, and may raise to end the work.
    """
    items: list[Any] = []
    size = 0
    began = ended = time.perf_counter()

    def watch(progress: Progress) -> None:
        heed()
        if items and progress.seconds > patience:
            raise _Overdue

    for job in jobs:
        name, other_keys, puzzle = job.read(plan.reading)
        if isinstance(puzzle, InvalidPuzzle):
            answer = BatchResult(name, other_keys, error=puzzle)
        else:
            limits: dict[str, Any] = {"memory_limit": share.memory, "threads": share.threads}
            try:
                result = search(puzzle, **plan.search_options, **limits, progress=watch)
            except _Overdue:
                break
            if result._at_memory_limit and not share.whole:
                break
            answer = BatchResult(name, other_keys, result)
            size += len(result._slides or b"")
        items.append(plan.finish(job, answer))
        size += _BYTES_OF_AN_ANSWER
        ended = time.perf_counter()
        if ended - began > 2 * patience:
            break
    return Answers(items, ended - began, size)
