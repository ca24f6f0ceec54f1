"""The page's searches: a few at a time, within limits, and cancelled if the page goes away."""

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
# Long enough for a search that was just cancelled to end.
_SECONDS_IN_QUEUE = 2.0


class Limits(NamedTuple):
    """The limits, in seconds and bytes, hold for each search, and `searches` run at once."""

    time_limit: float = 60
    memory_limit: int = 2**30
    searches: int = 3
    threads: int | None = None


class Searcher:
    """Runs the searches of one request, which share limits, progress and a cancel token."""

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


Job = Callable[[Searcher], Answer]


class Searches:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.running: set[Searcher] = set()
        # Setting it ends every search, and any that starts later.
        self.closed = False
        self._threads = ThreadPoolExecutor(limits.searches, "slide-search")

    def stream(self, request: Request, job: Job) -> StreamingResponse:
        """Lines of JSON: any number with `progress`, then one with `answer` or `error`."""
        lines = (json.dumps(event) + "\n" async for event in self._events(request, job))
        return StreamingResponse(lines, media_type="application/x-ndjson")

    async def _events(self, request: Request, job: Job) -> AsyncIterator[Answer]:
        if not await self._wait_for_room():
            yield {"error": "Other searches are keeping the server busy. Try again when they end."}
            return
        # Only the event loop adds a search, so none can have taken the room since.
        searcher = Searcher(self.limits)
        self.running.add(searcher)
        limit = self.limits.time_limit if math.isfinite(self.limits.time_limit) else None
        outcome = asyncio.wrap_future(self._threads.submit(self._run, job, searcher))
        try:
            while not (await asyncio.wait([outcome], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                if self.closed or await request.is_disconnected():
                    return
                if searcher.latest is not None:
                    yield {"progress": {**searcher.latest._asdict(), "limit": limit}}
            yield outcome.result()
        finally:
            searcher.cancel.set()

    async def _wait_for_room(self) -> bool:
        for _ in range(round(_SECONDS_IN_QUEUE / _SECONDS_BETWEEN_REPORTS)):
            if len(self.running) < self.limits.searches:
                return True
            await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
        return False

    def _run(self, job: Job, searcher: Searcher) -> Answer:
        try:
            return {"answer": job(searcher)}
        except BaseException as error:  # A panic in the engine is not an Exception.
            logging.getLogger("uvicorn.error").exception("A search failed")
            return {"error": f"Internal error: {type(error).__name__}: {error}"}
        finally:
            self.running.discard(searcher)
