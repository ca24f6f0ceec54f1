"""Grading an answer: a replay, and a search where a replay cannot tell."""

from collections.abc import Iterable, Mapping
from typing import Any

from slide.model.moves import Length, Metric, in_units
from slide.model.puzzle import Puzzle
from slide.model.replay import Verdict, check
from slide.solving.options import SearchOptions
from slide.solving.solver import decided, search
from slide.solving.stops import within
from slide.support import budget
from slide.support.keywords import checked, declared

REPLAYING = "replaying the solution"


def grade(
    puzzle: Puzzle,
    moves: Iterable[Any] | bytes | None,
    *,
    optimal: Metric | None = None,
    **limits: Any,
) -> Verdict:
    """As `check`, but a solution must be shortest in `optimal`, and None claims that there is none.

    Takes the limits of `search`, and raises `SearchStopped` if one is reached before the verdict.
    """
    checked(SearchOptions, {"optimal": optimal})
    # Many answers need no search, and a mistyped `optimal` would pass them all.
    if unknown := limits.keys() - ({"partial", *declared(SearchOptions)} - {"best"}):
        raise TypeError(f"grade() got an unexpected keyword argument {min(unknown)!r}")
    with within(limits):
        if moves is None:
            return grade_claim(puzzle, limits)
        with budget.doing(REPLAYING):
            verdict = check(puzzle, moves)
        return grade_length(puzzle, verdict, optimal, limits)


def grade_claim(puzzle: Puzzle, limits: Mapping[str, Any]) -> Verdict:
    """The verdict on the claim that there is no solution."""
    # Any solution refutes the claim, and any is far easier to find than the shortest.
    found = _length(puzzle, None, limits)
    reason = found and f"there is a solution, of {in_units(found.moves, 'moves')}"
    return Verdict(found is None, None, reason or None, Length(0, 0, 0))


def grade_length(
    puzzle: Puzzle, verdict: Verdict, optimal: Metric | None, limits: Mapping[str, Any]
) -> Verdict:
    """A replay's verdict, unless the solution is not shortest in `optimal`."""
    if optimal is None or not verdict.valid or not verdict.length.steps:
        return verdict
    given = getattr(verdict.length, optimal)
    shortest = _length(puzzle, optimal, limits)
    if shortest is None or (fewest := getattr(shortest, optimal)) > given:
        raise RuntimeError("the search missed a legal solution; this is a fault in Slide")
    if fewest == given:
        return verdict
    reason = f"the solution takes {in_units(given, optimal)}, but {fewest:,} will do"
    return verdict._replace(valid=False, reason=reason)


def _length(puzzle: Puzzle, optimal: Metric | None, limits: Mapping[str, Any]) -> Length | None:
    return decided(search(puzzle, optimal=optimal, **limits)).length
