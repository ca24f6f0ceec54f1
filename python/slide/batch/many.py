"""`solve_many`, and the part of it that the command shares."""

import os
from collections.abc import Generator, Iterable, Sized
from contextlib import closing
from typing import Any, cast

from slide.batch.chunks import Plan
from slide.batch.jobs import Job
from slide.batch.processes import Processes
from slide.batch.results import BatchResult
from slide.batch.sources import is_pipe, jobs_in, jobs_in_file, require_source
from slide.batch.stream import Stream, Workers
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.formats.picking import file_and_key
from slide.model.endings import Stop
from slide.model.result import stopped
from slide.solving.options import BatchOptions, Cancellable, settled
from slide.support.files import StrPath
from slide.support.keywords import Unpack, checked, takes


class _Options(BatchOptions, Cancellable, LoadOptions):
    pass


@takes(_Options)
def solve_many(
    puzzles: StrPath | Iterable[Any],
    *,
    client: Any = None,
    **options: Unpack[_Options],
) -> Generator[BatchResult, None, None]:
    """Solve puzzles in parallel, and yield a `BatchResult` for each, in order, as they come.

    A puzzle that cannot be read has the status "error", and the rest go on. Closing or dropping
    the generator ends the work. The time limit is for each puzzle. The memory limit is for the
    whole batch or, on a cluster, for each worker. `threads` is how many run at once.

    Once `cancel` is set, the searches end, and each puzzle without an answer is "stopped". An
    iterator keeps the puzzles that were not yet taken from it.

    Args:
        puzzles: The path of a file or a folder that `slide batch` takes; or an iterable, even an
            endless one, of `Puzzle`s, pairs of boards, JSON objects and lines of text.
        client: A `distributed.Client`, to solve on its cluster.
    """
    require_source(puzzles)
    plan = Plan(checked(LoadOptions, options), settled(checked(BatchOptions, options)), _unchanged)
    cancel = checked(Cancellable, options)["cancel"]
    workers = workers_for(plan, client)
    if not isinstance(puzzles, str | os.PathLike):
        jobs, is_finite = jobs_in(puzzles, plan.reading["partial"]), isinstance(puzzles, Sized)
        return _flattened(Stream(jobs, workers, plan, cancel, is_finite=is_finite))
    path = os.fsdecode(puzzles)
    file, key = file_and_key(path)
    jobs, is_finite = jobs_in_file(path, plan.reading), key is not None or not is_pipe(file)
    return _flattened(Stream(jobs, workers, plan, cancel, is_finite=is_finite), is_file=True)


def workers_for(plan: Plan, client: Any) -> Workers:
    memory, threads = cast("int | None", plan.searching["memory_limit"]), plan.searching["threads"]
    if client is None:
        return Processes(plan, memory, threads)
    if threads is not None:
        raise ValueError("threads does not apply on a cluster, where each worker has its own")
    from slide.batch.cluster import Cluster

    return Cluster(client, plan, memory)


def _unchanged(_: Job, answer: BatchResult) -> BatchResult:
    return answer


def _flattened(stream: Stream, *, is_file: bool = False) -> Generator[BatchResult, None, None]:
    with closing(stream.answers()) as runs:
        for run in runs:
            yield from run
    if is_file and not stream.all_read:
        # The rest of a pipe can neither be awaited nor be left to the caller.
        raise SearchStopped(stopped(Stop("cancelled")))
