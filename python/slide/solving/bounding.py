"""What can be proved, within limits, about the length of a puzzle's shortest solution."""

import math
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, Result
from slide.solving.solver import search
from slide.solving.stops import without_advice
from slide.support.threads import Token

# A proof that comes so soon is awaited, even once the question is settled.
_SECONDS_FOR_A_PROOF = 0.25
# How long the first search may go on improving: a share of the time limit, or seconds.
_SHARE_TO_IMPROVE, _LEAST_TO_IMPROVE, _MOST_TO_IMPROVE = 0.25, 2.0, 10.0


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

    Exact search proves soonest, but has no solution until it ends. So the search for the best
    solution goes first, and again if exact search runs out of memory.
    """
    return _Bounding(puzzle, metric, limits, beat).run()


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
        share = _SHARE_TO_IMPROVE * self._seconds if is_limited else _LEAST_TO_IMPROVE
        result = self._improve(min(share, _MOST_TO_IMPROVE))
        is_hopeless = result.status == "stopped" and not result.best_so_far and not self._left()
        if not self._is_settled(*self._known[:2]) and not is_hopeless:
            result = self._exact()
        if not self._is_settled(*self._known[:2]) and self._left() and self._known.upper:
            self._improve(self._left() if is_limited else _MOST_TO_IMPROVE)
        if self._is_settled(*self._known[:2]):
            return self._known
        is_timed_out = getattr(result._message, "cause", None) == "time_limit"
        limit = self._seconds if is_timed_out and is_limited else None
        return self._known._replace(stop=without_advice(result, limit=limit))

    def _left(self) -> float:
        return max(self._seconds - (time.monotonic() - self._began), 0)

    def _is_settled(self, lower: int, upper: int | None) -> bool:
        if self._known.is_unsolvable or lower == upper:
            return True
        beat = self._beat
        return beat is not None and (lower >= beat or (upper is not None and upper < beat))

    def _improve(self, seconds: float) -> Result:
        """Ends after so many seconds, or later with the first solution."""
        enough, report = Token(self._limits.get("cancel")), self._limits.get("progress")

        def watch(progress: Progress) -> None:
            if report is not None:
                report(progress)
            if progress.best is not None:
                is_settled = self._is_settled(progress.lower_bound or 0, progress.best)
                if progress.seconds >= (
                    min(seconds, _SECONDS_FOR_A_PROOF) if is_settled else seconds
                ):
                    enough.set()

        own = {"progress": watch, "cancel": enough, "work_dir": None, "disk_limit": None}
        options = {**self._limits, **own, "time_limit": self._left()}
        return self._learn(search(self._puzzle, best=self._metric, **options))

    def _exact(self) -> Result:
        options = {**self._limits, "time_limit": self._left()}
        return self._learn(search(self._puzzle, optimal=self._metric, **options))

    def _learn(self, result: Result) -> Result:
        known, found = self._known, result.best_so_far or result
        lower, upper = max(known.lower, found.lower_bound or 0), known.upper
        if found.length is not None:
            length: int = getattr(found.length, self._metric)
            upper = length if upper is None else min(upper, length)
            lower = length if found.optimal == self._metric else lower
        self._known = Bounds(lower, upper, result.status == "unsolvable")
        return result
