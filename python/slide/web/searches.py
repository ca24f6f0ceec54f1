"""The work for the page's requests: a few at a time, within limits, and cancelled if it leaves."""

import asyncio
import contextlib
import logging
import math
import threading
import uuid
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from slide.errors import SearchStopped
from slide.model.endings import Stop
from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, Result
from slide.solving.bounding import best_until
from slide.solving.solver import search
from slide.support import budget, threads
from slide.support.budget import Budget, LimitReached
from slide.web.encoding import in_parts

Answer = dict[str, Any]
_T = TypeVar("_T")

_MAX_READERS = 2
_SECONDS_BETWEEN_REPORTS = 0.1
# Long enough for a search that was just cancelled to end.
_SECONDS_IN_QUEUE = 2.0
_LONGEST_UNSENT = 2**16


class Limits(NamedTuple):
    """The limits, in seconds and bytes, hold for each request, and `searches` run at once."""

    time_limit: float = 60
    memory_limit: int = 2**30
    searches: int = 3
    threads: int | None = None


class Searcher:
    """All the work for one request, which shares a budget, progress and a cancel token."""

    def __init__(self, limits: Limits, closed: threading.Event | None = None) -> None:
        self.limits = limits
        self.name = uuid.uuid4().hex
        self.latest: Progress | None = None
        # The player will take the best solution so far.
        self.is_hurried = False
        self.cancel = threads.Token(closed)
        self.budget = Budget(limits.time_limit, limits.memory_limit, self.cancel)

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """Keeps the budget, and refuses the request if that runs out."""
        try:
            with self.budget.kept():
                yield
        except LimitReached as reached:
            raise HTTPException(503, f"Stopped: {Stop.at(reached).words('page')}.") from None
        except SearchStopped as stopped:
            raise HTTPException(503, f"Stopped: {stopped._words('page')}.") from None

    def report(self, progress: Progress) -> None:
        """The progress callback."""
        self.latest = progress

    def search(self, puzzle: Puzzle, optimal: Metric | None, seconds: float = math.inf) -> Result:
        return search(puzzle, optimal=optimal, **self.options(seconds))

    def best(self, puzzle: Puzzle, metric: Metric, soon: float, seconds: float) -> Result:
        """The best solution after `soon` seconds. While there is none, it goes on to `seconds`."""

        def is_enough(progress: Progress) -> bool:
            return progress.seconds >= soon or self.is_hurried

        return best_until(puzzle, metric, is_enough, self.options(seconds))

    def options(self, seconds: float = math.inf) -> dict[str, Any]:
        return {
            "time_limit": min(seconds, self.limits.time_limit),
            "memory_limit": self.limits.memory_limit,
            "threads": self.limits.threads,
            "progress": self.report,
            "cancel": self.cancel,
        }


Job = Callable[[Searcher], Answer]


class Searches:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.running: set[Searcher] = set()
        # Setting it cancels every request, and any that comes later.
        self.closed = threading.Event()
        self._readers = threading.Semaphore(_MAX_READERS)

    def hurry(self, name: str) -> None:
        """Lets the search of this name, if it still runs, answer with its best solution so far."""
        for searcher in self.running.copy():
            searcher.is_hurried |= searcher.name == name

    async def respond(self, request: Request, read: Callable[[], Response | Job]) -> Response:
        """What `read` gives; or if that is a job, its progress and its answer."""
        searcher = Searcher(self.limits, self.closed)
        with self._started(searcher, lambda: self._read(read, searcher)) as outcome:
            while await self._is_pending(request, outcome):
                pass
            if not outcome.done():
                raise HTTPException(503, "The request was cancelled.")
            answer = outcome.result()
        if isinstance(answer, Response):
            return answer
        lines = _lines(self._events(request, answer, searcher))
        return StreamingResponse(lines, media_type="application/x-ndjson")

    async def _events(
        self, request: Request, job: Job, searcher: Searcher
    ) -> AsyncIterator[Answer]:
        """Any number with `progress`, then one with `answer` or `error`."""
        with searcher.budget.kept(), budget.uncounted():
            has_room = await self._wait_for_room()
        if not has_room:
            yield {"error": "Other searches are keeping the server busy. Try again when they end."}
            return
        # Only the event loop adds a search, so none can have taken the room since.
        self.running.add(searcher)
        limit = self.limits.time_limit if math.isfinite(self.limits.time_limit) else None
        with self._started(searcher, lambda: self._run(job, searcher)) as outcome:
            while await self._is_pending(request, outcome):
                if (now := searcher.latest) is not None:
                    more = {"best": now.best, "least": now.lower_bound, "search": searcher.name}
                    yield {"progress": {**now._asdict(), **more, "limit": limit}}
            if outcome.done() and not self.closed.is_set():
                yield outcome.result()

    @contextlib.contextmanager
    def _started(self, searcher: Searcher, work: Callable[[], _T]) -> Iterator[asyncio.Future[_T]]:
        """Work on a thread, which is cancelled if it is left unfinished."""
        outcome: asyncio.Future[_T] = asyncio.Future()
        # Python refuses to start a thread while it exits.
        if not self.closed.is_set():
            outcome = asyncio.wrap_future(threads.started(work, "slide-request"))
        try:
            yield outcome
        finally:
            if outcome.cancel():
                searcher.cancel.set()

    async def _is_pending(self, request: Request, outcome: asyncio.Future[Any]) -> bool:
        """Waits a moment, and says whether the work goes on and is still wanted."""
        await asyncio.wait([outcome], timeout=_SECONDS_BETWEEN_REPORTS)
        return not (self.closed.is_set() or await request.is_disconnected() or outcome.done())

    async def _wait_for_room(self) -> bool:
        for _ in range(round(_SECONDS_IN_QUEUE / _SECONDS_BETWEEN_REPORTS)):
            if len(self.running) < self.limits.searches:
                return True
            await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
        return False

    def _read(self, read: Callable[[], _T], searcher: Searcher) -> _T:
        with searcher.working(), contextlib.ExitStack() as turn:
            with budget.uncounted():
                turn.enter_context(self._readers)
            budget.check()
            return read()

    def _run(self, job: Job, searcher: Searcher) -> Answer:
        try:
            with searcher.working():
                return {"answer": job(searcher)}
        except HTTPException as refusal:
            return {"error": refusal.detail}
        except BaseException as error:  # A panic in the engine is not an Exception.
            logging.getLogger("uvicorn.error").exception("A search failed")
            return {"error": f"Internal error: {type(error).__name__}: {error}"}
        finally:
            self.running.discard(searcher)


async def _lines(events: AsyncIterator[Answer]) -> AsyncIterator[str]:
    """A line of JSON for each event. A long one is sent as it is made."""
    async for event in events:
        unsent = ""
        for part in in_parts(event):
            if len(unsent := unsent + part) >= _LONGEST_UNSENT:
                yield unsent
                unsent = ""
        yield unsent + "\n"
