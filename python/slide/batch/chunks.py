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

# Roughly the size of an answer without its solution.
_ANSWER_OVERHEAD_BYTES = 500


class Plan(NamedTuple):
    """What is the same for all jobs. `encode` runs in the worker, and makes what is sent back."""

    reading: LoadOptions
    search_options: dict[str, Any]
    encode: Callable[[Job, BatchResult], Any]


class Share(NamedTuple):
    """What one search may use. It is `exclusive` if no other runs beside it."""

    memory: int
    threads: int
    exclusive: bool


class Answers(NamedTuple):
    """The answers to the first jobs of a chunk. Empty if the first needs more than its share."""

    items: list[Any]
    seconds: float
    size: int


class _DelayingAnswers(Exception):
    """A long search is holding back the answers before it."""


def solve_chunk(
    jobs: Sequence[Job],
    plan: Plan,
    share: Share,
    max_delay: float,
    check_cancelled: Callable[[], None] = lambda: None,
) -> Answers:
    """Answer jobs in order. Return early, so that no answer waits much over `max_delay` seconds.

    `check_cancelled` is called now and then, and may raise to end the work.
    """
    items: list[Any] = []
    size = 0
    began = ended = time.perf_counter()

    def on_progress(progress: Progress) -> None:
        check_cancelled()
        if items and progress.seconds > max_delay:
            raise _DelayingAnswers

    for job in jobs:
        name, other_keys, puzzle = job.read(plan.reading)
        if isinstance(puzzle, InvalidPuzzle):
            answer = BatchResult(name, other_keys, error=puzzle)
        else:
            limits: dict[str, Any] = {"memory_limit": share.memory, "threads": share.threads}
            try:
                result = search(puzzle, **plan.search_options, **limits, progress=on_progress)
            except _DelayingAnswers:
                break
            if result._at_memory_limit and not share.exclusive:
                break
            answer = BatchResult(name, other_keys, result)
            size += len(result._slides or b"")
        items.append(plan.encode(job, answer))
        size += _ANSWER_OVERHEAD_BYTES
        ended = time.perf_counter()
        if ended - began > 2 * max_delay:
            break
    return Answers(items, ended - began, size)
