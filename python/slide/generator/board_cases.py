"""Cases of rectangles, in which a solvable one looks like an unsolvable one.

A scramble and a rearrangement are easy to tell apart: on a tight board the first moves a few small
pieces, and the second all. So each board gets both a scramble and a *near miss*, which has the same
pieces out of place but is proved unreachable. Which of the two it keeps is decided without a look.
"""

from collections import deque
from collections.abc import Callable
from itertools import islice
from random import Random

from slide.errors import InvalidPuzzle
from slide.generator.answers import searched
from slide.generator.boards import MORE_ROOM, Boards, Recipe, Scramble
from slide.generator.cases import Case
from slide.generator.geometry import Rectangle
from slide.generator.near_misses import near_misses
from slide.model.puzzle import Puzzle

_PIECES_MOVED = 3
_SEARCHES_PER_BOARD = 4
# Up to so many cells, exact search decides within the opening, and the rounds would only cost time.
_SMALL = 48
_ROUNDS_TO_LABEL = 3
_POOL_CELLS, _POOL_LEAST, _POOL_MOST = 100, 40, 2000
# If a good layout takes more draws than this, only this share of the layouts are new.
_RARE, _SHARE_OF_NEW = 4, 0.3
_LESS_ROOM = "Give the board fewer open cells or larger pieces"
_STUCK = f"In {{}} of the solvable cases, the scramble barely moved anything. {MORE_ROOM}."
_UNLIKE = (
    "For {} of the unsolvable cases, no solvable one was found that looks alike, "
    f"so a solver may tell them without a search. {_LESS_ROOM}."
)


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


class _Layouts:
    """Most of a small board's layouts may be stuck. Then the good ones are varied and reused."""

    def __init__(self, recipe: Recipe, boards: Boards, random: Random) -> None:
        self._recipe, self._boards, self._random = recipe, boards, random
        self._pool: deque[list[Rectangle]] = deque(maxlen=_POOL_MOST)
        self._drawn = 0
        self._new: list[Rectangle] | None = None

    def draw(self) -> list[Rectangle]:
        random, (height, width) = self._random, self._recipe[:2]
        may_reuse = _POOL_LEAST <= len(self._pool) < self._drawn / _RARE
        if not may_reuse or random.random() < _SHARE_OF_NEW:
            self._drawn += 1
            self._new = self._boards.layout()
            return self._new
        layout, self._new = random.choice(self._pool), None
        if random.getrandbits(1):
            layout = [(height - row - tall, col, tall, wide) for row, col, tall, wide in layout]
        if random.getrandbits(1):
            layout = [(row, width - col - wide, tall, wide) for row, col, tall, wide in layout]
        return self._boards.walked(self._boards.unmoved(sorted(layout))).goal

    def approve_last(self) -> None:
        if self._new is not None and self._recipe.cells <= _POOL_CELLS:
            self._pool.append(self._new)


class BoardSupply:
    """With `is_mixed`, both sorts will be asked for, and should look alike."""

    def __init__(self, recipe: Recipe, random: Random, *, is_mixed: bool) -> None:
        self._recipe, self._random = recipe, random
        self._boards = Boards(recipe, random, is_quick=recipe.cells <= _SMALL)
        self._plain_boards = Boards(recipe, random)
        walks = max(2, min(600, 12_000 // recipe.cells))
        searches = 300 if recipe.cells <= 20 else max(3, min(100, 16_000 // recipe.cells))
        # What a scramble must be like. Each demand gives way to the next if it is seldom met.
        self._demands: list[tuple[Callable[[Scramble], bool], _Patience]] = [
            (self._is_well_mixed, _Patience(walks, is_last_resort=False)),
            (self._moves_several, _Patience(walks, is_last_resort=False)),
            (lambda it: it.goal != it.layout, _Patience(walks, is_last_resort=True)),
        ]
        self._near_misses = _Patience(searches if is_mixed else 0, is_last_resort=False)
        # While this lasts, a near miss must also have its pieces as far from their places.
        self._closeness = _Patience(searches // 2, is_last_resort=False)
        self._rearrangements = _Patience(searches, is_last_resort=True)
        self._layouts = _Layouts(recipe, self._boards, random)
        self._is_mixed = is_mixed

    def __call__(self, solvable: bool | None) -> Case:
        self._require_possible(solvable)
        if solvable is None:
            puzzle = self._rearranged(lambda _: True, "other arrangement of the pieces", MORE_ROOM)
            status = searched(puzzle, _ROUNDS_TO_LABEL).status
            return Case(puzzle, None if status == "stopped" else status == "solved")
        while self._near_misses:
            scramble = self._scramble()
            if (near_miss := self._near_miss(scramble)) is not None:
                self._layouts.approve_last()
                return _solvable(scramble) if solvable else Case(near_miss, False)
        if solvable:
            scramble = self._scramble()
            self._layouts.approve_last()
            return _solvable(scramble)
        remedy = f"{_LESS_ROOM}, or make all the cases solvable"
        puzzle = self._rearranged(self._is_unsolvable, "case that is proved unsolvable", remedy)
        return Case(puzzle, False, flaw=_UNLIKE if self._is_mixed else None)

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
                scramble = self._boards.walked(self._boards.unmoved(self._layouts.draw()))
                if patience.record(is_good(scramble)):
                    return scramble
        raise InvalidPuzzle(_not_found("board on which a piece could move", patience, MORE_ROOM))

    def _moves_several(self, scramble: Scramble) -> bool:
        # Among like pieces, no more are out of place than there are open cells.
        wanted = min(_PIECES_MOVED, len(scramble.layout))
        out_of_place = len(set(scramble.ends).difference(scramble.layout))
        return len(scramble.moved) >= wanted and out_of_place >= min(wanted, self._recipe.spaces)

    def _is_well_mixed(self, scramble: Scramble) -> bool:
        return self._moves_several(scramble) and not scramble.is_stuck

    def _near_miss(self, scramble: Scramble) -> Puzzle | None:
        goal, is_choosy = scramble.goal, bool(self._closeness)
        misses = near_misses(self._recipe, scramble.layout, goal, self._random)
        others = (other for other, is_as_far in misses if is_as_far or not is_choosy)
        found = puzzle = None
        for puzzle in map(scramble.puzzle, islice(others, _SEARCHES_PER_BOARD)):
            if self._near_misses and self._near_misses.record(self._is_unsolvable(puzzle)):
                found = puzzle
                break
        if is_choosy:
            self._closeness.record(found is not None)
        elif puzzle is None:
            self._near_misses.record(False)
        return found

    def _rearranged(self, is_good: Callable[[Puzzle], bool], what: str, remedy: str) -> Puzzle:
        while self._rearrangements:
            puzzle = self._plain_boards.rearranged()
            if self._rearrangements.record(puzzle.start != puzzle.goal and is_good(puzzle)):
                return puzzle
        raise InvalidPuzzle(_not_found(what, self._rearrangements, remedy))

    def _is_unsolvable(self, puzzle: Puzzle) -> bool:
        return searched(puzzle, 0 if self._recipe.cells <= _SMALL else 1).status == "unsolvable"


def _solvable(scramble: Scramble) -> Case:
    return Case(scramble.puzzle(), True, scramble.walk, _STUCK if scramble.is_stuck else None)


def _not_found(what: str, patience: _Patience, remedy: str) -> str:
    return f"found no {what} in {patience.tried:,} tries. {remedy}"
