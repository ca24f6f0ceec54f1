"""Workers on a Dask cluster."""

import asyncio
import pickle
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from slide import _core
from slide.batch.chunks import Answers, Plan, Share, portable, solve_chunk
from slide.batch.holdings import Holdings
from slide.batch.jobs import Job
from slide.batch.sharing import MemoryShares
from slide.batch.stream import WorkerLost
from slide.model.endings import Stop
from slide.model.result import stopped
from slide.support import budget
from slide.support.budget import Budget, LimitReached
from slide.support.extras import MissingExtra, needs
from slide.support.text import shortened

with needs("dask", "Solving on a cluster"):
    import distributed

_CHUNK_SECONDS = 0.5
_SECONDS_BETWEEN_COUNTS = 2.0
_CONNECT_SECONDS = 10
_CHECK_SECONDS = 5
_NO_SCHEDULER = "the connection to the Dask scheduler was lost"
# Source, since a function would need Slide to be unpickled. Its error is never a connection's.
_IMPORT_SLIDE = """
try:
    from slide.batch.cluster import answer_on_worker
except BaseException as error:
    raise ImportError(f"{type(error).__name__}: {error}") from None
"""

# On a worker. The key is its address, since several workers can live in one process.
_shares_by_worker: dict[str, MemoryShares] = {}


def connect(address: str) -> Any:
    client: Any = distributed.Client
    return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)


class Cluster:
    """Each thread of each worker takes a chunk. Dask runs a dead worker's chunks again."""

    chunk_seconds = _CHUNK_SECONDS

    def __init__(self, client: Any, plan: Plan, memory: int | None) -> None:
        if not isinstance(client, distributed.Client) or client.asynchronous:
            raise TypeError(f"client must be a synchronous distributed.Client, not {client!r}")
        self._client: Any = client
        self._plan, self._memory = plan, memory
        self._futures: set[Any] = set()
        self._count = 1
        self._next_count_time = 0.0
        self._halted = threading.Event()
        self.held = Holdings(memory)
        self._require_slide()

    def count(self) -> int:
        """Workers come and go. It is at least 1, so that some work waits for the first to join."""
        if time.monotonic() >= self._next_count_time:
            with self._connection():
                self._count = max(sum(self._client.nthreads().values()), 1)
            self._next_count_time = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return self._count

    def submit(self, jobs: Sequence[Job], threads: int, *, alone: bool) -> Any:
        # The files that a job names are on this machine, so they are read before it is sent.
        jobs = [self._read(job) if job.item.names_files else job for job in jobs]
        # As bytes, or Dask would search every job for futures.
        task = pickle.dumps(_Task(jobs, self._plan, self._memory))
        key, priority = f"slide-{uuid.uuid4().hex}", -jobs[0].item.line
        with self._connection():
            future = self._client.submit(pickle.loads, task, key=key, priority=priority)
        self._futures.add(future)
        if self._halted.is_set():
            self.halt()
        return future

    def collect(self, pending: Any) -> Answers:
        try:
            if pending not in self._futures:
                raise WorkerLost
            reply: Answers | Exception = pickle.loads(self._result(pending))
        finally:
            self._futures.discard(pending)
            pending.release()
        if isinstance(reply, Exception):
            raise reply
        self.held.add(reply.size)
        return reply

    def halt(self) -> None:
        self._halted.set()
        for future in self._futures.copy():
            if not future.done():
                self._futures.discard(future)
                future.release()

    def close(self) -> None:
        while self._futures:
            self._futures.pop().release()

    def _read(self, job: Job) -> Job:
        reading, seconds = self._plan.reading, self._plan.searching["time_limit"]
        try:
            with Budget(seconds, cancel=self._halted).kept(), budget.doing("reading the puzzle"):
                budget.check()
                return job._replace(given=job.read(reading))
        except LimitReached as reached:
            return job._replace(given=job.unread(reading, stopped(Stop.at(reached))))

    def _result(self, future: Any) -> bytes:
        try:
            return bytes(future.result())
        except distributed.KilledWorker:
            raise WorkerLost from None
        except CancelledError as error:
            if self._halted.is_set():
                raise WorkerLost from None
            raise ConnectionError(f"{_NO_SCHEDULER}, or it cancelled the work") from error
        except Exception as error:
            if future.status != "error":
                raise
            # Once Slide runs, it sends its errors as results. This worker joined after the check.
            self._require_slide()
            raise _without_slide("a Dask worker", f"{type(error).__name__}: {error}") from None

    def _require_slide(self) -> None:
        """Asks all at once, as a worker without Slide may not be given a task for a long time."""
        with self._connection():
            try:
                self._client.run_on_scheduler(exec, _IMPORT_SLIDE, {})
            except ImportError as error:
                raise _without_slide("the Dask scheduler", str(error)) from None
            replies = {}
            # A worker that is stuck or dying is Dask's to deal with.
            with suppress(asyncio.TimeoutError):
                replies = self._client.run(
                    exec, _IMPORT_SLIDE, {}, on_error="return", callback_timeout=_CHECK_SECONDS
                )
        for address, reply in sorted(replies.items()):
            if isinstance(reply, ImportError):
                raise _without_slide(f"the Dask worker at {address}", str(reply))

    @contextmanager
    def _connection(self) -> Iterator[None]:
        if self._client.status != "running":
            raise ConnectionError(_NO_SCHEDULER)
        try:
            yield
        except OSError as error:
            raise ConnectionError(_NO_SCHEDULER) from error


def _without_slide(machine: str, cause: str) -> MissingExtra:
    cause = shortened(cause.partition("\n")[0], 200)
    return MissingExtra(
        f"{machine} cannot import this version of Slide ({cause}). "
        "Install the same version for the scheduler and every worker.",
        name="slide",
    )


class _Task:
    """Unpickling it answers the jobs.

    Dask unpickles a task's function as it arrives, and loses the task if that fails. So the
    function is `pickle.loads`, and a failure to import Slide comes back through the future.
    """

    def __init__(self, jobs: Sequence[Job], plan: Plan, memory: int | None) -> None:
        self._arguments = jobs, plan, memory

    def __reduce__(self) -> tuple[Any, ...]:
        return answer_on_worker, self._arguments


def answer_on_worker(jobs: Sequence[Job], plan: Plan, memory: int | None) -> bytes:
    try:
        return pickle.dumps(_solve_on_worker(jobs, plan, memory))
    except CancelledError:
        raise
    except BaseException as error:
        return pickle.dumps(portable(error))


def _solve_on_worker(jobs: Sequence[Job], plan: Plan, memory: int | None) -> Answers:
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    threads = worker.state.nthreads
    shares = _shares_by_worker.setdefault(worker.address, MemoryShares(threads))
    if memory is None:
        # Half leaves room below the levels at which Dask pauses or restarts a worker.
        memory = _core.default_limits()[0]
        memory = min(memory, (worker.memory_manager.memory_limit or 2 * memory) // 2)

    def solve(jobs: Sequence[Job], share: Share) -> Answers:
        # Dask cannot end a running task, and a search that nobody wants might never end.
        answers = solve_chunk(jobs, plan, share, _CHUNK_SECONDS, lambda: task.state == "cancelled")
        if task.state == "cancelled":
            raise CancelledError
        return answers

    return shares.run(solve, jobs, memory, threads=1, all_threads=threads)
