"""Hands jobs to workers in chunks, and gives their answers back in order."""

import heapq
import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from slide.batch.chunks import Answers, Plan
from slide.batch.holdings import Holdings
from slide.batch.jobs import Job
from slide.batch.sources import Jobs
from slide.messages import Text
from slide.model.endings import Stop
from slide.model.result import stopped
from slide.support.budget import Event

MAX_CHUNK = 256
# How far the workers may run ahead of a slow puzzle.
JOBS_AHEAD_PER_WORKER = 4 * MAX_CHUNK
_CHUNK_BYTES = range(64 << 10, 1 << 20)
# It bounds the delay of a signal that another thread received, and of Ctrl-C on Windows.
_POLL_SECONDS = 0.05
_CANCEL_POLL_SECONDS = 0.02
_WORKER_DIED = "the process that was searching died, perhaps for want of memory"


class WorkerLost(Exception):
    """A chunk's worker died."""


class NotStarted(Exception):
    """A chunk was handed back, since its share of the memory is needed elsewhere."""


class Pending(Protocol):
    """A future, of Python's or of Dask's."""

    def add_done_callback(self, function: Callable[[Any], object], /) -> None: ...


class Workers(Protocol):
    # How long a chunk should take: enough that sending it costs next to nothing.
    chunk_seconds: float
    # The workers add each answer as it arrives.
    held: Holdings

    def count(self) -> int: ...

    def submit(self, jobs: Sequence[Job], threads: int, *, alone: bool) -> Pending:
        """A chunk that is `alone` may use all the memory: no other runs until it is collected."""

    def collect(self, pending: Any) -> Answers: ...

    def halt(self) -> None:
        """Ends all work, and any that is submitted later. Any thread may call it."""

    def close(self) -> None: ...


@dataclass(eq=False)
class _Chunk:
    # How many jobs come before it.
    place: int
    jobs: list[Job]
    answers: Answers | None = None
    # It holds one job from a chunk whose worker died.
    is_retry: bool = False
    # It holds one job that outgrew its share of the memory.
    needs_all: bool = False

    def __lt__(self, other: "_Chunk") -> bool:
        return self.place < other.place


class Stream:
    """The chunks between the oldest job whose answer is still to be given and the newest read.

    Once `cancel` is set, these are answered as stopped. So are the unread jobs if the input
    `is_finite`.
    """

    def __init__(
        self,
        jobs: Jobs,
        workers: Workers,
        plan: Plan,
        cancel: Event | None = None,
        *,
        is_finite: bool = False,
    ) -> None:
        self._jobs, self._workers, self._plan = jobs, workers, plan
        self._cancel, self._is_finite = cancel, is_finite
        self._held = workers.held
        self._waiting: list[_Chunk] = []  # A heap.
        self._running: dict[Pending, _Chunk] = {}
        self._finished: dict[int, _Chunk] = {}
        self._done: queue.SimpleQueue[Pending] = queue.SimpleQueue()
        self._taken = self._given = 0
        self._chunk_size = 1
        self._is_one_alone = self._awaiting_input = self._is_cancelled = False
        self._error: Exception | None = None
        self.all_read = False

    def answers(self) -> Generator[list[Any], None, None]:
        """Lists of consecutive answers, each as soon as all before it are known.

        A list is emptied when the next is asked for, since its memory goes to the searches.
        """
        try:
            with self._watching_for_cancel():
                while (self._given < self._taken or not self.all_read) and not self._cancelled():
                    self._read()
                    self._submit()
                    if self._given in self._finished:
                        yield from self._give(self._finished.pop(self._given))
                    elif self._running:
                        # A pipe with no line ready has waited already, and is read again at once.
                        self._receive(wait=not self._awaiting_input)
            if self._is_cancelled:
                yield from self._answers_after_cancel()
        finally:
            self._workers.close()
            self._jobs.close()
        if self._error is not None:
            raise self._error

    def _give(self, chunk: _Chunk) -> Iterator[list[Any]]:
        assert chunk.answers is not None
        yield chunk.answers.items
        self._given += len(chunk.jobs)
        self._held.add(-sum(job.size for job in chunk.jobs))
        self._drop_answers(chunk)

    def _drop_answers(self, chunk: _Chunk) -> None:
        assert chunk.answers is not None
        chunk.answers.items.clear()
        self._held.add(-chunk.answers.size)
        chunk.answers = None

    def _read(self) -> None:
        workers = self._workers.count()
        self._awaiting_input = False
        while (
            not (self.all_read or self._awaiting_input or self._is_cancelled)
            and len(self._waiting) + len(self._running) < 2 * workers
            and self._taken - self._given < workers * JOBS_AHEAD_PER_WORKER
            and not self._held.is_full
        ):
            self._take_chunk(workers)

    def _take_chunk(self, workers: int) -> None:
        room = min(max(self._held.room // (16 * workers), _CHUNK_BYTES.start), _CHUNK_BYTES.stop)
        jobs: list[Job] = []
        size = 0
        try:
            for job in self._jobs:
                if job is None:
                    self._awaiting_input = True
                    break
                jobs.append(job)
                size += job.size
                if len(jobs) == self._chunk_size or size > room or self._is_cancelled:
                    break
            else:
                self.all_read = True
        except Exception as error:
            # The jobs that came before it still get their answers.
            self._error, self.all_read = error, True
        if jobs:
            self._queue(_Chunk(self._taken, jobs))
            self._taken += len(jobs)
            self._held.add(size)

    def _queue(self, chunk: _Chunk) -> None:
        heapq.heappush(self._waiting, chunk)

    def _submit(self) -> None:
        workers = self._workers.count()
        while self._waiting and len(self._running) < 2 * workers and not self._is_one_alone:
            chunk, threads = self._waiting[0], 1
            if alone := chunk.needs_all or self._held.is_over:
                # Whether it fits must not depend on which other answers happen to be held.
                if self._running or chunk.place != self._given:
                    return
                self._make_room()
            elif self.all_read and len(self._waiting) < workers:
                # The last few puzzles share the cores that would otherwise be idle.
                left = sum(len(chunk.jobs) for chunk in (*self._waiting, *self._running.values()))
                threads = max(workers // left, 1)
            pending = self._workers.submit(chunk.jobs, threads, alone=alone)
            self._running[pending] = heapq.heappop(self._waiting)
            self._is_one_alone = alone
            pending.add_done_callback(self._done.put)

    def _make_room(self) -> None:
        """Drops long solutions that came before their turn. They are searched for again."""
        sizes = {place: it.answers.size for place, it in self._finished.items() if it.answers}
        for place in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if not self._held.is_over or sizes[place] < self._held.room // 16:
                return
            self._drop_answers(chunk := self._finished.pop(place))
            self._queue(chunk)

    def _receive(self, *, wait: bool) -> bool:
        try:
            pending = self._done.get(wait, _POLL_SECONDS)
        except queue.Empty:
            return False
        chunk, self._is_one_alone = self._running.pop(pending), False
        try:
            self._accept(chunk, self._workers.collect(pending))
        except NotStarted:
            self._queue(chunk)
        except WorkerLost:
            self._retry(chunk)
        return True

    def _accept(self, chunk: _Chunk, answers: Answers) -> None:
        count = max(len(answers.items), 1)
        ideal_size = int(count * self._workers.chunk_seconds / max(answers.seconds, 1e-6))
        chunk.jobs, rest = chunk.jobs[:count], chunk.jobs[count:]
        if answers.items:
            self._chunk_size = max(min(ideal_size, 4 * self._chunk_size, MAX_CHUNK), 1)
            chunk.answers, self._finished[chunk.place] = answers, chunk
        else:
            chunk.needs_all = True
            self._queue(chunk)
        for at in range(0, len(rest), self._chunk_size):
            self._queue(_Chunk(chunk.place + count + at, rest[at : at + self._chunk_size]))

    def _retry(self, chunk: _Chunk) -> None:
        """Try each job alone, and give up on one whose worker dies again."""
        if chunk.is_retry and not self._is_cancelled:
            self._give_up(chunk, _WORKER_DIED)
            self._finished[chunk.place] = chunk
            return
        for place, job in enumerate(chunk.jobs, chunk.place):
            self._queue(_Chunk(place, [job], is_retry=True, needs_all=chunk.needs_all))

    def _give_up(self, chunk: _Chunk, reason: Text) -> None:
        chunk.answers = Answers([self._stopped(job, reason) for job in chunk.jobs], 0, 0)

    def _stopped(self, job: Job, reason: Text) -> Any:
        return self._plan.answer(job, job.unread(self._plan.reading, stopped(reason)))

    def _cancelled(self) -> bool:
        if self._cancel is not None and not self._is_cancelled and self._cancel.is_set():
            self._is_cancelled = True
        return self._is_cancelled

    @contextmanager
    def _watching_for_cancel(self) -> Iterator[None]:
        """In a thread, since the searches must end even while nobody asks for an answer."""
        ended = threading.Event()

        def watch() -> None:
            try:
                while not self._cancelled():
                    if ended.wait(_CANCEL_POLL_SECONDS):
                        return
            except Exception as error:
                self._error, self._is_cancelled = error, True
            self._workers.halt()

        if self._cancel is not None:
            threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def _answers_after_cancel(self) -> Iterator[list[Any]]:
        self._workers.halt()
        while self._receive(wait=False):
            pass
        for chunk in sorted([*self._waiting, *self._running.values(), *self._finished.values()]):
            if chunk.answers is None:
                self._give_up(chunk, Stop("cancelled"))
            yield from self._give(chunk)
        if self._is_finite:
            yield from ([self._stopped(job, Stop("cancelled"))] for job in self._jobs if job)
            self.all_read = True
