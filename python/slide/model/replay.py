"""Checking a solution, by replaying it cell by cell."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from slide.model.board import Board
from slide.model.moves import Length, pack_in_parts
from slide.model.packed import PackedSlides
from slide.model.pieces import Cell, Piece
from slide.model.puzzle import Puzzle, require_puzzle
from slide.support import budget


class _VerdictFields(NamedTuple):
    valid: bool
    index: int | None  # type: ignore[assignment]
    reason: str | None
    length: Length


class Verdict(_VerdictFields):
    """What a replay found. It is true only if the solution is valid.

    `index` counts from 0 to the first bad move, and is None if all are legal, even where they
    miss the goal. `length` counts the moves before any bad one.

    `grade` may also set `notes`, `shortest` and `remaining`. These are attributes only: the tuple
    has four fields.
    """

    notes: tuple[str, ...] = ()
    shortest: int | None = None
    remaining: int | None = None

    def __bool__(self) -> bool:
        return self.valid


class Ending(NamedTuple):
    """A replay's verdict, the place of a piece that was in the way, and the position it ends in."""

    verdict: Verdict
    obstacle: Cell | None
    start: Board
    places: bytes

    def pieces(self) -> list[Piece]:
        """The start's pieces, where the legal slides leave them."""
        places = zip(self.places[::2], self.places[1::2], self.start.pieces, strict=True)
        return [Piece(row, col, *piece[2:]) for row, col, piece in places]


def check(puzzle: Puzzle, moves: Iterable[Any] | bytes) -> Verdict:
    """Replay moves: `SolutionMove`s, or anything with their four fields, or 4-tuples."""
    return ending_of(puzzle, moves).verdict


def ending_of(puzzle: Puzzle, moves: Iterable[Any] | bytes) -> Ending:
    require_puzzle(puzzle)
    if isinstance(moves, PackedSlides):
        moves = bytes(moves)
    return played(puzzle, pack_in_parts(moves))


def played(puzzle: Puzzle, parts: Iterable[tuple[bytes, str | None]]) -> Ending:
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
        verdict = Verdict(False, *fault, length)
    elif malformed is not None:
        verdict = Verdict(False, count, malformed, length)
    elif not replay.reaches_goal:
        verdict = Verdict(False, None, "the moves are legal, but do not reach the goal", length)
    else:
        verdict = Verdict(True, None, None, length)
    return Ending(verdict, replay.obstacle, puzzle.start, replay.places)
