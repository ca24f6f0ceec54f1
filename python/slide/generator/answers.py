"""What the core says of a generated puzzle. Its work is counted, so a seed gives one answer."""

from collections.abc import Callable
from typing import TypeVar

from slide import _core
from slide.model.puzzle import Puzzle
from slide.model.replay import check
from slide.support import budget

# A longer walk is mostly wandering, and a search is likely to do far better.
_LONG_WALK = 1000
_ROUNDS_FOR_A_SOLUTION = 2

_T = TypeVar("_T")


def from_core(function: Callable[..., _T | None], *arguments: object) -> _T:
    """Calls a function that gives None at a limit."""
    with budget.lent({}) as left:
        value = function(*arguments, **left)
        if value is None:
            budget.check()
            if "time_limit" not in left:
                raise MemoryError
            # The core's clock may be a moment ahead.
            raise budget.LimitReached("time_limit", left["time_limit"])
    return value


def searched(puzzle: Puzzle, rounds: int) -> _core.Outcome:
    """A search that is stopped if it has not decided after so many rounds of the portfolio."""

    def search(**limits: object) -> _core.Outcome | None:
        outcome = puzzle._engine().search(rounds=rounds, threads=1, insist=True, **limits)
        # To go on after a want of memory would make the answer depend on the machine.
        return outcome if outcome.stop in (None, "undecided") else None

    return from_core(search)


def kept_solution(puzzle: Puzzle, walk: bytes | None) -> bytes:
    """The walk, unless it is long and a search finds fewer slides. Only tiles may have no walk."""
    if walk is None or len(walk) > 4 * _LONG_WALK:
        found = searched(puzzle, _ROUNDS_FOR_A_SOLUTION).slides
        walk = min((slides for slides in (walk, found) if slides is not None), key=len)
    if not (verdict := check(puzzle, walk)):
        raise RuntimeError(f"the scramble's walk is no solution: {verdict.reason}")
    return walk
