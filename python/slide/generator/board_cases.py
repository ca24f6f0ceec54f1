"""Cases of rectangles, in which a solvable one looks like an unsolvable one.

A scramble and a rearrangement are easy to tell apart: on a tight board the first moves a few small
pieces, and the second all. So each board gets both a scramble and a *near miss*, which has the same
pieces out of place but is proved unreachable. Which of the two it keeps is decided without a look.
"""

from collections import deque
from collections.abc import Callable, Iterator
from heapq import nsmallest
from random import Random

from slide.errors import InvalidPuzzle
from slide.generator.answers import searched
from slide.generator.boards import MORE_ROOM, Boards, Recipe, Scramble
from slide.generator.cases import Case
from slide.generator.geometry import Floor, Rectangle
from slide.model.puzzle import Puzzle

_PIECES_MOVED = 3
_PIECES_LIFTED = 6
_NEAR_MISSES_PER_BOARD = 6
# Up to so many cells, exact search decides within the opening, and the rounds would only cost time.
_SMALL = 48
_ROUNDS_TO_LABEL = 3
# On a small board most layouts may be stuck. Once so many good ones are known, some are used again.
_POOL_CELLS, _POOL_LEAST, _POOL_MOST = 100, 100, 2000


class _Patience:
    """A number of tries, which each success adds to. It is counted, so a seed gives one result."""

    def __init__(self, tries: int, *, is_last_resort: bool) -> None:
        self._left = tries
        self._reward = 4 * tries if is_last_resort else 1 + tries // 8
        self.tried = 0

    def __bool__(self) -> bool:
        return self._left > 0

    def record(self, is_success: bool) -> bool:
        self._left += self._reward if is_success else -1
        self.tried += 1
        return is_success


class BoardSupply:
    """With `is_mixed`, both sorts will be asked for, and should look alike."""

    def __init__(self, recipe: Recipe, random: Random, *, is_mixed: bool) -> None:
        self._recipe, self._random, self._boards = recipe, random, Boards(recipe, random)
        walks = max(2, min(600, 12_000 // recipe.cells))
        searches = 300 if recipe.cells <= 20 else max(3, min(100, 16_000 // recipe.cells))
        # What a scramble must be like. Each demand gives way to the next if it is seldom met.
        self._demands: list[tuple[Callable[[Scramble], bool], _Patience]] = [
            (self._is_well_mixed, _Patience(walks, is_last_resort=False)),
            (self._moves_several, _Patience(walks, is_last_resort=False)),
            (lambda it: it.goal != it.layout, _Patience(walks, is_last_resort=True)),
        ]
        self._near_misses = _Patience(searches if is_mixed else 0, is_last_resort=False)
        self._rearrangements = _Patience(searches, is_last_resort=True)
        self._pool: deque[list[Rectangle]] = deque(maxlen=_POOL_MOST)
        # How many were drawn in a row for the present case.
        self._new_layouts = 0
        self._is_mixed, self._stuck, self._unmatched = is_mixed, 0, 0

    def draw(self, solvable: bool | None) -> Case:
        self._require_possible(solvable)
        if solvable is None:
            puzzle = self._rearranged(lambda _: True, "other arrangement of the pieces", MORE_ROOM)
            status = searched(puzzle, _ROUNDS_TO_LABEL).status
            return Case(puzzle, None if status == "stopped" else status == "solved")
        near_miss = None
        while self._near_misses and near_miss is None:
            near_miss = self._near_miss(scramble := self._scramble())
        if near_miss is None and not solvable:
            self._unmatched += self._is_mixed
            remedy = "Give it fewer open cells or larger pieces, or make all the cases solvable"
            what = "case that could be proved unsolvable"
            return Case(self._rearranged(self._is_unsolvable, what, remedy), False)
        if near_miss is None:
            scramble = self._scramble()
        # Only a layout that was hard to find is worth using again.
        if self._recipe.cells <= _POOL_CELLS and self._new_layouts > 1:
            self._pool.append(scramble.goal)
        self._new_layouts = 0
        if near_miss is not None and not solvable:
            return Case(near_miss, False)
        self._stuck += scramble.is_stuck
        return Case(scramble.puzzle(), True, scramble.walk)

    def warnings(self) -> Iterator[str]:
        if self._stuck:
            yield (
                f"In {self._stuck:,} of the solvable cases, the scramble barely moved anything. "
                f"{MORE_ROOM}."
            )
        if self._unmatched:
            yield (
                f"In {self._unmatched:,} of the unsolvable cases, the board was drawn otherwise "
                "than for the solvable ones, so a solver may tell by its look. "
                "Fewer open cells or larger pieces make the two sorts alike."
            )

    def _require_possible(self, solvable: bool | None) -> None:
        recipe = self._recipe
        if recipe.spaces == recipe.cells:
            raise InvalidPuzzle("a board without pieces makes no case; give it fewer open cells")
        if not recipe.can_move and (solvable or self._is_mixed):
            raise InvalidPuzzle("with no open cell nothing can move, so no case is solvable")
        if solvable is False and recipe.max_base == 1:
            raise InvalidPuzzle(
                "pieces of 1x1 can reach any goal, so no case is unsolvable; "
                "raise the max base, or make all the cases solvable"
            )

    def _scramble(self) -> Scramble:
        for is_good, patience in self._demands:
            while patience:
                scramble = self._boards.walked(self._boards.unmoved(self._layout()))
                if patience.record(is_good(scramble)):
                    return scramble
        raise InvalidPuzzle(_not_found("board on which a piece could move", patience, MORE_ROOM))

    def _layout(self) -> list[Rectangle]:
        if len(self._pool) < _POOL_LEAST or self._random.getrandbits(1):
            self._new_layouts += 1
            return self._boards.layout()
        (height, width), flips = self._recipe[:2], self._random.getrandbits(2)
        layout = self._random.choice(self._pool)
        if flips & 1:
            layout = [(height - row - tall, col, tall, wide) for row, col, tall, wide in layout]
        if flips & 2:
            layout = [(row, width - col - wide, tall, wide) for row, col, tall, wide in layout]
        self._new_layouts = 0
        return sorted(layout)

    def _moves_several(self, scramble: Scramble) -> bool:
        # Among like pieces, no more are out of place than there are open cells.
        wanted = min(_PIECES_MOVED, len(scramble.layout))
        out_of_place = len(set(scramble.ends).difference(scramble.layout))
        return len(scramble.moved) >= wanted and out_of_place >= min(wanted, self._recipe.spaces)

    def _is_well_mixed(self, scramble: Scramble) -> bool:
        return self._moves_several(scramble) and not scramble.is_stuck

    def _near_miss(self, scramble: Scramble) -> Puzzle | None:
        goal = scramble.goal
        tried = [goal]
        for _ in range(_NEAR_MISSES_PER_BOARD):
            other = _with_some_replaced(self._recipe, scramble.layout, goal, self._random)
            if other is not None and other not in tried and self._near_misses:
                tried.append(other)
                if self._near_misses.record(self._is_unsolvable(puzzle := scramble.puzzle(other))):
                    return puzzle
        if not tried[1:]:
            self._near_misses.record(False)
        return None

    def _rearranged(self, is_good: Callable[[Puzzle], bool], what: str, remedy: str) -> Puzzle:
        while self._rearrangements:
            puzzle = self._boards.rearranged()
            if self._rearrangements.record(puzzle.start != puzzle.goal and is_good(puzzle)):
                return puzzle
        raise InvalidPuzzle(_not_found(what, self._rearrangements, remedy))

    def _is_unsolvable(self, puzzle: Puzzle) -> bool:
        return searched(puzzle, 0 if self._recipe.cells <= _SMALL else 1).status == "unsolvable"


def _with_some_replaced(
    recipe: Recipe, start: list[Rectangle], goal: list[Rectangle], random: Random
) -> list[Rectangle] | None:
    """The goal with a few neighbours that are out of place dropped anew, and still out of place."""
    before = set(start)
    moved = [piece for piece in goal if piece not in before]
    row, col, *_ = random.choice(moved)
    lifted = nsmallest(_PIECES_LIFTED, moved, lambda it: abs(it[0] - row) + abs(it[1] - col))
    pieces = [piece for piece in goal if piece not in lifted]
    floor = Floor(recipe.height, recipe.width, pieces)
    for _, _, tall, wide in sorted(lifted, key=lambda piece: -piece[2] * piece[3]):
        places = ((*place, tall, wide) for place in floor.places(tall, wide))
        if not (free := [piece for piece in places if piece not in before]):
            return None
        pieces.append(random.choice(free))
        floor.claim(*pieces[-1])
    return sorted(pieces)


def _not_found(what: str, patience: _Patience, remedy: str) -> str:
    return f"found no {what} in {patience.tried:,} tries. {remedy}"
