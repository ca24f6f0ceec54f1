"""Grading an answer: a replay, and a search where a replay cannot tell."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

from slide.errors import SearchStopped
from slide.formats.notations.answers import read_answer
from slide.formats.notations.notation import Directions, check_directions
from slide.formats.notations.streaming import Printed
from slide.formats.source import TEXT
from slide.model.moves import Length, Metric, in_units
from slide.model.puzzle import Puzzle, as_puzzle, require_puzzle
from slide.model.replay import Ending, Verdict, ending_of
from slide.solving.bounding import Bounds, bounds
from slide.solving.options import SearchOptions
from slide.solving.solver import decided, search
from slide.solving.stops import within
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.keywords import checked, declared

REPLAYING = "replaying the solution"
# No verdict waits for these figures, so they do not wait for ever.
_SECONDS_FOR_DISTANCES = 10.0


def grade(
    puzzle: Puzzle,
    moves: Iterable[Any] | bytes | str | None,
    *,
    optimal: Metric | None = None,
    directions: Directions | None = None,
    distances: bool = False,
    **limits: Any,
) -> Verdict:
    """As `check`, but a solution must be shortest in `optimal`, and None claims that there is none.

    `moves` may also be a text in any notation, or a list of its lines. Then `directions` says
    whether directions alone are the "blank"'s or the "tile"'s, `notes` say what was assumed, and
    `FormatError` what cannot be read.

    With `distances` and `optimal`, the verdict has `shortest`, and `remaining`: the distance to
    the goal from where the legal moves end. Either is None if it is not proved in time.

    Takes the limits of `search`, and raises `SearchStopped` if one is reached before the verdict.
    """
    checked(SearchOptions, {"optimal": optimal})
    # Many answers need no search, and a mistyped `optimal` would pass them all.
    if unknown := limits.keys() - ({"partial", *declared(SearchOptions)} - {"best"}):
        raise TypeError(f"grade() got an unexpected keyword argument {min(unknown)!r}")
    check_directions("directions", directions)
    if distances and optimal is None:
        raise ValueError("distances needs optimal, which names their metric")
    if isinstance(moves, list | tuple) and moves and all(isinstance(it, str) for it in moves):
        moves = "\n".join(moves)
    if moves is not None:
        require_puzzle(puzzle)
    with within(limits):
        grading = Grading(puzzle, optimal, limits)
        with budget.doing(REPLAYING):
            if isinstance(moves, str):
                answer = read_answer(puzzle, Printed(TEXT, moves), directions=directions)
                ending, verdict, notes = answer.ending, answer.verdict, answer.notes
                is_claim = answer.says_unsolvable
            else:
                ending = ending_of(puzzle, b"" if moves is None else moves)
                verdict, notes, is_claim = ending.verdict, (), moves is None
        verdict = grading.of_claim() if is_claim else grading.of_length(verdict)
        if notes:
            verdict.notes = tuple(map(str, notes))
        if distances:
            verdict.shortest, verdict.remaining = grading.distances(ending)
        return verdict


class Grading:
    """The searches that one answer needs. They share one time limit, and what each has proved."""

    def __init__(self, puzzle: Puzzle, optimal: Metric | None, limits: Mapping[str, Any]) -> None:
        self._puzzle = as_puzzle(puzzle, None, limits.get("partial", False))
        self._limits = {name: value for name, value in limits.items() if name != "partial"}
        self._optimal, self._known = optimal, Bounds()
        self._began = time.monotonic()

    def of_claim(self) -> Verdict:
        """The verdict on the claim that there is no solution."""
        # Any solution refutes the claim, and any is far easier to find than the shortest.
        found = decided(search(self._puzzle, **self._limits)).length
        self._known = Bounds(is_unsolvable=found is None)
        reason = found and f"there is a solution, of {in_units(found.moves, 'moves')}"
        return Verdict(found is None, None, reason or None, Length(0, 0, 0))

    def of_length(self, verdict: Verdict) -> Verdict:
        """A replay's verdict, unless the solution is not shortest."""
        metric = self._optimal
        if metric is None or not verdict.valid or not verdict.length.steps:
            return verdict
        given: int = getattr(verdict.length, metric)
        known = self._known = bounds(self._puzzle, metric, self._limits, beat=given)
        if known.is_unsolvable or known.lower > given:
            raise RuntimeError("the search missed a legal solution; this is a fault in Slide")
        if known.upper is not None and known.upper < given:
            reason = f"the solution takes {in_units(given, metric)}, but {known.upper:,} will do"
            return verdict._replace(valid=False, reason=reason)
        if known.stop is not None:
            raise SearchStopped(known.stop)
        self._known = Bounds(given, given)
        return verdict

    def distances(self, ending: Ending) -> tuple[int | None, int | None]:
        """From the start and from the end of the legal moves to the goal, where that is proved."""
        puzzle, known = self._puzzle, self._known
        shortest, remaining = known.shortest, 0 if ending.verdict.valid else None
        if known.is_unsolvable:
            return None, None
        limit = self._limits.get("time_limit")
        now = time.monotonic()
        deadline = now + _SECONDS_FOR_DISTANCES if limit is None else self._began + limit
        has_moved = ending.verdict.length.steps > 0
        try:
            if remaining is None and has_moved:
                end = puzzle.start._with_pieces(ending.pieces(), known_to_fit=True)
                later = Puzzle(end, puzzle.goals, partial=puzzle.partial)
                remaining = self._distance(later, (deadline - now) / 2)
            if shortest is None:
                shortest = self._distance(puzzle, deadline - time.monotonic())
        except LimitReached as reached:
            if reached.cause == "cancelled":
                raise
        return shortest, remaining if has_moved else shortest

    def _distance(self, puzzle: Puzzle, seconds: float) -> int | None:
        # A work folder holds one search.
        limits: dict[str, Any] = {**self._limits, "work_dir": None, "disk_limit": None}
        limits["time_limit"] = max(seconds, 0)
        length = search(puzzle, optimal=self._optimal, **limits).length
        return length and getattr(length, str(self._optimal))
