"""`solve_many`, and the part of it that the command shares."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from slide.batch.chunks import Plan
from slide.batch.jobs import Job
from slide.batch.processes import Processes
from slide.batch.results import BatchResult
from slide.batch.sources import jobs_in, jobs_in_file
from slide.batch.stream import Stream, Workers
from slide.formats import LoadOptions
from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.solving import options
from slide.support.files import StrPath
from slide.support.keywords import checked, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack


@takes(LoadOptions)
def solve_many(
    puzzles: StrPath | Iterable[Any],
    *,
    optimal: Metric | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    client: Any = None,
    **reading: Unpack[LoadOptions],
) -> Generator[BatchResult, None, None]:
    """Solve puzzles in parallel, and yield a `BatchResult` for each, in order, as they come.

    A puzzle that cannot be read has the status "error", and the rest go on. Closing or dropping
    the generator ends the work. The options not listed here are those of `search`.

    Args:
        puzzles: The path of a file that `slide batch` takes; or an iterable, even an endless one,
            of `Puzzle`s, pairs of boards, JSON objects and lines of text.
        time_limit: Seconds for each puzzle.
        memory_limit: For all searches together; on a cluster, for each worker's.
        threads: How many puzzles to solve at once. By default, one for each core.
        client: A `distributed.Client`, to solve on its cluster.
    """
    if isinstance(puzzles, Puzzle | Mapping | bytes) or not isinstance(
        puzzles, os.PathLike | Iterable
    ):
        raise TypeError(f"expected a path or an iterable of puzzles, not {type(puzzles).__name__}")
    reading = checked(LoadOptions, reading)
    asked = {"optimal": options.optimal(optimal), "time_limit": options.seconds(time_limit)}
    plan = Plan(reading, asked, _unchanged)
    workers = workers_for(plan, options.size(memory_limit), options.threads(threads), client)
    if isinstance(puzzles, str | os.PathLike):
        jobs = jobs_in_file(os.fsdecode(puzzles), reading["encoding"])
    else:
        jobs = jobs_in(puzzles, reading["partial"])
    return _flattened(Stream(jobs, workers, plan))


def workers_for(plan: Plan, memory: int | None, threads: int | None, client: Any) -> Workers:
    if client is None:
        return Processes(plan, memory, threads)
    if threads is not None:
        raise ValueError("threads does not apply on a cluster, where each worker has its own")
    from slide.batch.cluster import Cluster

    return Cluster(client, plan, memory)


def _unchanged(_: Job, answer: BatchResult) -> BatchResult:
    return answer


def _flattened(stream: Stream) -> Generator[BatchResult, None, None]:
    with closing(stream.answers()) as runs:
        for run in runs:
            yield from run
