"""A search for asyncio."""

import asyncio
import contextlib
import threading
from concurrent.futures import Future

from slide.model.producer import Producer
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.solving.options import SearchOptions
from slide.solving.solver import search
from slide.support.budget import Event
from slide.support.keywords import Unpack, checked, takes


class _Token(threading.Event):
    """Is set by the task, or by the caller's own event."""

    def __init__(self, other: Event | None) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or (self._other is not None and self._other.is_set())


@takes(SearchOptions)
async def search_async(
    initial: Puzzle | Producer,
    final: Producer | None = None,
    *,
    partial: bool = False,
    **options: Unpack[SearchOptions],
) -> Result:
    """As `search`, on a thread of its own, where `progress` is called too.

    Cancelling the task ends the search, and waits until it has let go of its memory and folder.
    """
    token = options["cancel"] = _Token(checked(SearchOptions, options)["cancel"])
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(search(initial, final, partial=partial, **options))
        except BaseException as error:
            outcome.set_exception(error)

    # Not the loop's executor, which a few long searches would fill, and which holds up the exit.
    threading.Thread(target=run, name="slide-search", daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        token.set()
        with contextlib.suppress(Exception):
            await asyncio.wrap_future(outcome)
        raise
    finally:
        token.set()
