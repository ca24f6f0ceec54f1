"""Checking a solution, by replaying it cell by cell."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from slide.model.moves import Length, pack_in_parts
from slide.model.packed import PackedSlides
from slide.model.puzzle import Puzzle
from slide.support import budget


class Verdict(NamedTuple):
    """What a replay found. It is true only if the solution is valid.

    `index` counts from 0 to the first bad move, and is None if all are legal, even where they
    miss the goal. `length` counts the moves before any bad one.
    """

    valid: bool
    index: int | None  # type: ignore[assignment]
    reason: str | None
    length: Length

    def __bool__(self) -> bool:
        return self.valid


def check(puzzle: Puzzle, moves: Iterable[Any] | bytes) -> Verdict:
    """Replay moves: `SolutionMove`s, or anything with their four fields, or 4-tuples."""
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a Puzzle, not {type(puzzle).__name__}")
    if isinstance(moves, PackedSlides):
        moves = bytes(moves)
    return replayed(puzzle, pack_in_parts(moves))


def replayed(puzzle: Puzzle, parts: Iterable[tuple[bytes, str | None]]) -> Verdict:
    """Replays what `pack` gives for each part. It takes none after that of the first bad move."""
    count, malformed = 0, None

    def slides() -> Iterator[bytes]:
        nonlocal count, malformed
        for packed, malformed in parts:
            if count:
                budget.check()
            count += len(packed) // 4
            yield packed
            if malformed is not None:
                return

    replay = puzzle._engine().replay(slides(), budget.check)
    length = Length(*replay.length)
    if (fault := replay.fault) is not None:
        return Verdict(False, *fault, length)
    if malformed is not None:
        return Verdict(False, count, malformed, length)
    if not replay.reaches_goal:
        return Verdict(False, None, "the moves are legal, but do not reach the goal", length)
    return Verdict(True, None, None, length)
