"""Solving: the public face of the core."""

from slide import _core
from slide.errors import SearchStopped, WorkDirError
from slide.model.endings import Stop, Unsolvable
from slide.model.moves import Length, Metric, SolutionMove, is_short
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle, as_puzzle
from slide.model.result import Result
from slide.solving.options import SearchOptions, for_core
from slide.solving.stops import within
from slide.support import budget
from slide.support.keywords import Unpack, takes

# It names options that `best` excludes.
_NOT_FOR_BEST = ("any_solution", "work_dir")


@takes(SearchOptions)
def search(
    initial: Puzzle | Producer,
    final: Producer | None = None,
    *,
    partial: bool = False,
    **options: Unpack[SearchOptions],
) -> Result:
    """Search a puzzle, or an initial and a final board, and report how the search ended.

    With `partial`, the final board shows only the pieces that matter. `WorkDirError` says why a
    work folder cannot be used.
    """
    puzzle = as_puzzle(initial, final, partial)
    engine = puzzle._engine()
    with budget.lent(for_core(options)) as left:
        outcome = engine.search(**left)
    return result_of(outcome, puzzle, left["optimal"], left["best"])


@takes(SearchOptions)
def solve(
    initial: Puzzle | Producer,
    final: Producer | None = None,
    *,
    partial: bool = False,
    **options: Unpack[SearchOptions],
) -> list[SolutionMove] | None:
    """The slides that reach the goal, or None if it is proved that there are none.

    Takes the arguments of `search`, and raises `SearchStopped` if that is stopped.
    """
    result = decided(search(initial, final, partial=partial, **options))
    if result._slides is None or is_short(result._slides):
        return result.solution
    # A solution that was found in time is not given up for the time that it takes to list.
    with within({**options, "time_limit": None}), budget.doing("listing the solution"):
        return result.solution


class Solver:
    """Validates two boards at once, and searches only when asked to."""

    def __init__(self, initial: Producer, final: Producer, *, partial: bool = False) -> None:
        self._puzzle = Puzzle(initial, final, partial=partial)

    @takes(SearchOptions)
    def solve(self, **options: Unpack[SearchOptions]) -> list[SolutionMove] | None:
        """The same as `slide.solve` on the two boards."""
        return solve(self._puzzle, **options)


def decided(result: Result) -> Result:
    if result.status == "stopped":
        raise SearchStopped(result)
    return result


def result_of(
    outcome: _core.Outcome,
    puzzle: Puzzle | None = None,
    optimal: Metric | None = None,
    best: Metric | None = None,
) -> Result:
    if outcome.status == "refused":
        raise WorkDirError(outcome.reason)
    reason: Stop | Unsolvable | None = None
    advice, length, asked = tuple(outcome.advice), outcome.length, optimal or best
    if best:
        advice = tuple(it for it in advice if it not in _NOT_FOR_BEST)
    least = None if outcome.min_length is None else Length(*outcome.min_length)
    # A bound on the moves holds in every metric, so it misleads no one who has not named one.
    bound = None if least is None else getattr(least, asked or "moves")
    if outcome.status == "stopped" and outcome.stop is not None:
        reason = Stop(
            outcome.stop,
            outcome.limit,
            outcome.reason,
            tuple(outcome.tried),
            lower_bound=bound if asked else None,
            metric=asked,
            advice=advice,
            min_length=None if asked else least,
        )
    elif outcome.status == "unsolvable" and outcome.reason is not None:
        reason = Unsolvable(outcome.reason, advice)
    result = Result(
        status=outcome.status,
        slides=outcome.slides,
        length=None if length is None else Length(*length),
        optimal=outcome.optimal,
        reason=reason,
        lower_bound=bound,
        min_length=least,
        engine=outcome.engine,
        states=outcome.states,
        seconds=outcome.seconds,
        puzzle=puzzle,
    )._for_best(best)
    if outcome.status == "solved" and outcome.stop is not None:
        return _cut_short(result, Stop(outcome.stop, outcome.limit))
    return result


def _cut_short(solved: Result, stop: Stop) -> Result:
    """The best solution so far is the answer at a limit, but a cancelled search is stopped."""
    solved = solved._with(_cut_short=stop)
    if stop.cause != "cancelled":
        return solved
    return (
        Result(
            status="stopped",
            reason=stop,
            min_length=solved.min_length,
            engine=solved.engine,
            states=solved.states,
            seconds=solved.seconds,
            puzzle=solved._puzzle,
        )
        ._for_best(solved._best)
        ._with(best_so_far=solved)
    )
