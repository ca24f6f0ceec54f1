"""One memory limit for the threads of a Dask worker."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from slide.batch.chunks import Answers, Share
from slide.batch.jobs import Job


class MemoryShares:
    """Gives searches equal shares. One that outgrows its share starts again alone, with it all.

    So whether a puzzle fits the limit does not depend on how many are solved at once.
    """

    def __init__(self, searches: int) -> None:
        self._searches = searches
        self._free = threading.Semaphore(searches)
        self._waiting_lock = threading.Lock()

    def run(
        self,
        solve: Callable[[Sequence[Job], Share], Answers],
        jobs: Sequence[Job],
        memory: int,
        *,
        threads: int,
        all_threads: int,
    ) -> Answers:
        with self._reserving(1):
            share = Share(max(memory // self._searches, 1), threads, self._searches == 1)
            answers = solve(jobs, share)
        if answers.items:
            return answers
        with self._reserving(self._searches):
            return solve(jobs[:1], Share(memory, all_threads, True))

    @contextmanager
    def _reserving(self, shares: int) -> Iterator[None]:
        # Only one search waits at a time, so that one that needs every share is not starved.
        with self._waiting_lock:
            for _ in range(shares):
                self._free.acquire()
        try:
            yield
        finally:
            self._free.release(shares)
