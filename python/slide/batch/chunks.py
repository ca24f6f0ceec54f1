"""What a worker does with a chunk of jobs, here or on another machine."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from slide import _core
from slide.batch.holdings import size_of
from slide.batch.jobs import Entry, Job
from slide.batch.results import BatchResult
from slide.formats import LoadOptions
from slide.messages import Audience
from slide.model.endings import Stop
from slide.model.puzzle import Puzzle
from slide.model.result import Result, stopped
from slide.solving.options import BatchOptions
from slide.solving.solver import result_of
from slide.solving.stops import without_advice
from slide.support import budget
from slide.support.budget import Budget, LimitReached

_MAX_ANSWER_BYTES = 1 << 20
_MIN_BLOAT_BYTES = 8 << 20
# A smaller job is read within what a budget does not count, so it is spared the cost of one.
_SMALL_JOB_BYTES = 4 << 10

Keep = Callable[[Budget], AbstractContextManager[None]]


class Plan(NamedTuple):
    """What is the same for all jobs. `encode` runs in the worker, and makes what is sent back."""

    reading: LoadOptions
    searching: BatchOptions
    encode: Callable[[Job, BatchResult], Any]
    audience: Audience = "python"

    def answer(self, job: Job, entry: Entry) -> Any:
        if isinstance(result := entry.puzzle, Result):
            # Also for a stop that came before any search.
            entry = entry._replace(puzzle=result._for_best(self.searching.get("best")))
        return self.encode(job, entry.answer(self.audience))


class Share(NamedTuple):
    """What one search may use, less what is `held` elsewhere.

    It is `exclusive` if no other runs beside it, so that there is no more to be had.
    """

    memory: int
    threads: int
    exclusive: bool
    held: int = 0


class Answers(NamedTuple):
    """The answers to the first jobs of a chunk. Empty if the first needs more than its share."""

    items: list[Any]
    seconds: float
    size: int
    # Reading took much of the share. Python keeps such memory, where the next budget cannot see it.
    is_bloated: bool = False


class _Deadline:
    """Ends work that is unwanted, or that keeps finished answers waiting. Once set, it stays so."""

    def __init__(self, is_unwanted: Callable[[], bool]) -> None:
        self._is_unwanted = is_unwanted
        self.time = float("inf")
        self.was_set = False

    def is_set(self) -> bool:
        self.was_set = self.was_set or self._is_unwanted() or time.perf_counter() > self.time
        return self.was_set


def solve_chunk(
    jobs: Sequence[Job],
    plan: Plan,
    share: Share,
    max_delay: float,
    is_unwanted: Callable[[], bool] = lambda: False,
    keep: Keep = Budget.kept,
) -> Answers:
    """Answer jobs in order. Return early, so that no answer waits much over `max_delay` seconds.

    `is_unwanted` is asked now and then, and ends the work if it says so. `keep` is how each
    puzzle is held to its budget.
    """
    items: list[Any] = []
    size = 0
    began = ended = time.perf_counter()
    deadline = _Deadline(is_unwanted)
    options = {
        **plan.searching,
        "memory_limit": max(share.memory - share.held, 1),
        "threads": share.threads,
        "cancel": deadline,
        # Another method might succeed within a part of the memory, but with another solution.
        # That of `best` depends on the limits anyway, and most of its searches would start again.
        "insist": not (share.exclusive or plan.searching.get("best")),
    }
    growths, is_bloated = [0], False
    for job in jobs:
        entry = _solved(job, plan, options, keep, growths.append)
        is_bloated = growths[-1] > max(share.memory // 4, _MIN_BLOAT_BYTES)
        # Even a solution is dropped: it may be one whose shortening was cut off.
        if deadline.was_set:
            break
        if isinstance(result := entry.puzzle, Result) and isinstance(result._message, Stop):
            limit = share.memory if result._message.cause == "memory_limit" else None
            is_short = limit is not None or "more_memory" in result._message.advice
            if is_short and not share.exclusive:
                break
            entry = entry._replace(puzzle=without_advice(result, "work_dir", limit=limit))
        items.append(plan.answer(job, entry))
        size += size_of(items[-1])
        ended = time.perf_counter()
        deadline.time = ended + max_delay
        if ended - began > 2 * max_delay or size > _MAX_ANSWER_BYTES or is_bloated:
            break
    return Answers(items, ended - began, size, is_bloated)


def portable(error: BaseException) -> Exception:
    """The error in a form that pickles, which the engine's own class of error does not."""
    if isinstance(error, Exception):
        return error
    return RuntimeError(f"{type(error).__name__}: {error}")


def _solved(
    job: Job, plan: Plan, options: dict[str, Any], keep: Keep, grew: Callable[[int], None]
) -> Entry:
    """Reads and searches within one budget, and puts the result in the puzzle's place."""
    limits = options.get("time_limit"), options["memory_limit"], options["cancel"]
    is_small = job.size < _SMALL_JOB_BYTES and not job.item.names_files
    began = time.perf_counter()
    entry: Entry | None = None
    outcome: _core.Outcome | None = None
    try:
        with nullcontext() if is_small else keep(Budget(*limits)):
            with nullcontext() if is_small else _reading(grew):
                entry = job.read(plan.reading)
                if not isinstance(entry.puzzle, Puzzle):
                    return entry
                engine = entry.puzzle._engine()
            with budget.lent(options) as left:
                outcome = engine.search(**left)
    except (LimitReached, MemoryError) as error:
        stop = Stop.at(error)
    if entry is not None and outcome is not None:
        return entry._replace(
            puzzle=result_of(outcome, None, options["optimal"], options.get("best"))
        )
    result = stopped(stop, seconds=time.perf_counter() - began)
    if entry:
        return entry._replace(puzzle=result)
    # What reading took is free again, though the process has not shrunk.
    room = _MAX_ANSWER_BYTES if stop.cause == "memory_limit" else options["memory_limit"]
    try:
        with nullcontext() if is_small else keep(Budget(None, room)):
            return job.unread(plan.reading, result)
    except (LimitReached, MemoryError):
        # Its other keys may be the very thing that does not fit.
        return Entry(None, {}, result)


@contextmanager
def _reading(grew: Callable[[int], None]) -> Iterator[None]:
    """Tells `grew` by how many bytes the process did."""
    before = _core.resident_bytes()
    try:
        with budget.doing("reading the puzzle"):
            yield
    finally:
        grew(_core.resident_bytes() - before)
