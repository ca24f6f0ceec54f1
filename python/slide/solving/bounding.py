"""What can be proved, within limits, about the length of a puzzle's shortest solution."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from slide.model.endings import Stop
from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, Result, stopped
from slide.solving.solver import search
from slide.solving.stops import without_advice
from slide.support.threads import Token

# The first two turns: their share of the time limit, their most seconds, and those without a limit.
_FIRST_LOOK = 1 / 8, 1.0, 1.0
_IMPROVING = 1 / 4, 10.0, 2.0
_SECONDS_FOR_A_LAST_TRY = 10.0


class Bounds(NamedTuple):
    """No solution is shorter than `lower`, and one has the length `upper`.

    `stop` is the search that gave up, if that left the question open.
    """

    lower: int = 0
    upper: int | None = None
    is_unsolvable: bool = False
    stop: Result | None = None

    @property
    def shortest(self) -> int | None:
        return self.upper if self.upper == self.lower else None


def bounds(
    puzzle: Puzzle, metric: Metric, limits: Mapping[str, Any], *, beat: int | None = None
) -> Bounds:
    """With `beat`, it is enough to find a shorter solution than that, or to prove that none is.

    Exact search proves soonest, but has no solution until it ends. So if it is not quick, the
    search for the best solution gets a turn, and another if exact search runs out of memory.
    """
    return _Bounding(puzzle, metric, limits, beat).run()


def best_until(
    puzzle: Puzzle,
    metric: Metric,
    is_enough: Callable[[Progress], bool],
    options: Mapping[str, Any],
) -> Result:
    """The best solution once there is one and `is_enough` says so, or else how the search ended."""
    enough, report = Token(options.get("cancel")), options.get("progress")

    def watch(progress: Progress) -> None:
        if report is not None:
            report(progress)
        if progress.best is not None and is_enough(progress):
            enough.set()

    watched: dict[str, Any] = {**options, "progress": watch, "cancel": enough}
    result = search(puzzle, best=metric, **watched)
    return result.best_so_far or result


class _Bounding:
    def __init__(
        self, puzzle: Puzzle, metric: Metric, limits: Mapping[str, Any], beat: int | None
    ) -> None:
        self._puzzle, self._metric, self._limits, self._beat = puzzle, metric, limits, beat
        seconds = limits.get("time_limit")
        self._seconds = math.inf if seconds is None else float(seconds)
        self._began, self._known = time.monotonic(), Bounds()

    def run(self) -> Bounds:
        is_limited = self._seconds < math.inf
        result = self._exact(self._turn(*_FIRST_LOOK))
        if self._goes_on():
            self._improve(self._turn(*_IMPROVING))
        if self._goes_on() and _is_timed_out(result):
            result = self._exact(self._left())
        if self._goes_on() and self._known.upper:
            self._improve(self._left() if is_limited else _SECONDS_FOR_A_LAST_TRY)
        if self._is_settled(self._known.lower, self._known.upper):
            return self._known
        if self._is_cancelled():
            return self._known._replace(stop=stopped(Stop("cancelled")))
        # The message names the whole limit, and not a turn's.
        limit = self._seconds if is_limited and _is_timed_out(result) else None
        return self._known._replace(stop=without_advice(result, limit=limit))

    def _turn(self, share: float, most: float, unlimited: float) -> float:
        return min(share * self._seconds, most) if self._seconds < math.inf else unlimited

    def _goes_on(self) -> bool:
        is_settled = self._is_settled(self._known.lower, self._known.upper)
        return not (is_settled or self._is_cancelled()) and self._left() > 0

    def _is_cancelled(self) -> bool:
        return (cancel := self._limits.get("cancel")) is not None and cancel.is_set()

    def _left(self) -> float:
        return max(self._seconds - (time.monotonic() - self._began), 0)

    def _is_settled(self, lower: int, upper: int | None) -> bool:
        if self._known.is_unsolvable or lower == upper:
            return True
        beat = self._beat
        return beat is not None and (lower >= beat or (upper is not None and upper < beat))

    def _improve(self, seconds: float) -> None:
        """Ends after so many seconds, or later with the first solution."""

        def is_enough(now: Progress) -> bool:
            return self._is_settled(now.lower_bound or 0, now.best) or now.seconds >= seconds

        options = {**self._limits, "work_dir": None, "disk_limit": None, "time_limit": self._left()}
        self._learn(best_until(self._puzzle, self._metric, is_enough, options))

    def _exact(self, seconds: float) -> Result:
        options = {**self._limits, "time_limit": seconds}
        return self._learn(search(self._puzzle, optimal=self._metric, **options))

    def _learn(self, result: Result) -> Result:
        known = self._known
        lower, upper = max(known.lower, result.lower_bound or 0), known.upper
        if result.length is not None:
            length: int = getattr(result.length, self._metric)
            upper = length if upper is None else min(upper, length)
            lower = length if result.optimal == self._metric else lower
        self._known = Bounds(lower, upper, result.status == "unsolvable")
        return result


def _is_timed_out(result: Result) -> bool:
    return isinstance(result._message, Stop) and result._message.cause == "time_limit"
