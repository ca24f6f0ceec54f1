"""A search for asyncio."""

import asyncio
import contextlib

from slide.model.producer import Producer
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.solving.options import SearchOptions
from slide.solving.solver import search
from slide.support import threads
from slide.support.keywords import Unpack, checked, takes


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
    token = options["cancel"] = threads.Token(checked(SearchOptions, options)["cancel"])
    # Not the loop's executor, which a few long searches would fill, and which holds up the exit.
    outcome = threads.started(
        lambda: search(initial, final, partial=partial, **options), "slide-search"
    )
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        token.set()
        with contextlib.suppress(Exception):
            await asyncio.wrap_future(outcome)
        raise
    finally:
        token.set()
