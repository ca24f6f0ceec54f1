"""Searches for the page: few at a time, each within limits, and none that nobody waits for."""

from __future__ import annotations

import asyncio
import json
import logging
import math
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.responses import StreamingResponse

from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, Result
from slide.solving.solver import search

Answer = dict[str, Any]

_SECONDS_BETWEEN_REPORTS = 0.1
# Long enough for a search that was just cancelled to give up its place.
_SECONDS_IN_QUEUE = 2.0


class Limits(NamedTuple):
    """The limits, in seconds and bytes, hold for each search, and `searches` run at once."""

    time_limit: float = 60
    memory_limit: int = 2**30
    searches: int = 3
    threads: int | None = None


class Watch:
    """One request's hold on its searches: their limits, their progress, and their end."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.latest: Progress | None = None
        self.cancel = threading.Event()

    def report(self, progress: Progress) -> None:
        """The progress callback."""
        self.latest = progress

    def search(self, puzzle: Puzzle, optimal: Metric | None, seconds: float = math.inf) -> Result:
        return search(
            puzzle,
            optimal=optimal,
            time_limit=min(seconds, self.limits.time_limit),
            memory_limit=self.limits.memory_limit,
            threads=self.limits.threads,
            progress=self.report,
            cancel=self.cancel,
        )


Job = Callable[[Watch], Answer]


class Searches:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._places = threading.Semaphore(limits.searches)
        self._threads = ThreadPoolExecutor(limits.searches, "slide-search")
        self._running: set[Watch] = set()
        self._closed = False

    @property
    def running(self) -> int:
        return len(self._running)

    def close(self) -> None:
        """End every search, and any that starts later."""
        self._closed = True

    def stream(self, request: Request, job: Job) -> StreamingResponse:
        """Lines of JSON: any number with `progress`, then one with `answer` or `error`."""
        lines = (json.dumps(event) + "\n" async for event in self._events(request, job))
        return StreamingResponse(lines, media_type="application/x-ndjson")

    async def _events(self, request: Request, job: Job) -> AsyncIterator[Answer]:
        if not await self._take_place():
            yield {"error": "Other searches are keeping the server busy. Try again when they end."}
            return
        watch = Watch(self.limits)
        self._running.add(watch)
        limit = self.limits.time_limit if math.isfinite(self.limits.time_limit) else None
        outcome = asyncio.wrap_future(self._threads.submit(self._run, job, watch))
        try:
            while not (await asyncio.wait([outcome], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                if self._closed or await request.is_disconnected():
                    return
                if watch.latest is not None:
                    yield {"progress": {**watch.latest._asdict(), "limit": limit}}
            yield outcome.result()
        finally:
            watch.cancel.set()

    async def _take_place(self) -> bool:
        for _ in range(round(_SECONDS_IN_QUEUE / _SECONDS_BETWEEN_REPORTS)):
            if self._places.acquire(blocking=False):
                return True
            await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
        return False

    def _run(self, job: Job, watch: Watch) -> Answer:
        try:
            return {"answer": job(watch)}
        except BaseException as error:  # A panic in the engine is not an Exception.
            logging.getLogger("uvicorn.error").exception("A search failed")
            return {"error": f"Internal error: {type(error).__name__}: {error}"}
        finally:
            self._running.discard(watch)
            self._places.release()
