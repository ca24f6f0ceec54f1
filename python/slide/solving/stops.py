"""Stops that are not the core's, and the core's as told to a user who cannot take its advice."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from slide.errors import SearchStopped
from slide.model.endings import Advice, Stop
from slide.model.result import Result, stopped
from slide.solving.options import ExploreOptions
from slide.support import budget
from slide.support.budget import Budget, LimitReached
from slide.support.keywords import checked


@contextlib.contextmanager
def within(options: Mapping[str, Any]) -> Iterator[None]:
    """Keeps a call of several parts within its limits, or its command's. Raises SearchStopped."""
    limits, began = checked(ExploreOptions, options), time.monotonic()
    own = Budget(limits["time_limit"], limits["memory_limit"], limits["cancel"])
    try:
        with contextlib.nullcontext() if budget.is_kept() else own.kept():
            yield
    except LimitReached as reached:
        # It may be the callback's, and what that raises comes back as it is.
        if isinstance(reached.__context__, MemoryError) and limits["progress"] is not None:
            raise reached.__context__ from None
        raise SearchStopped(stopped(Stop.at(reached), seconds=time.monotonic() - began)) from None


def without_advice(result: Result, *useless: Advice, limit: float | None = None) -> Result:
    """The result, without advice such as to use a work folder, which a batch and a check lack.

    `limit` is the one to name, if the search was given only a part of it.
    """
    stop = result._message
    if not isinstance(stop, Stop):
        return result
    advice = tuple(it for it in stop.advice if it not in useless)
    return Result(
        status=result.status,
        reason=replace(stop, advice=advice, limit=stop.limit if limit is None else limit),
        engine=result.engine,
        states=result.states,
        seconds=result.seconds,
        lower_bound=result.lower_bound,
        min_length=result.min_length,
    )
