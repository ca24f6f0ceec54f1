"""Designing numbered tiles that have too many positions for a distance table.

Random walks lead away from the goal, and the solver proves how far each has come.
"""

from __future__ import annotations

import time
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from slide.errors import SearchStopped
from slide.formats.advice import Advice
from slide.generator.tiles import neighbours, walked
from slide.messages import Text
from slide.model.board import Board
from slide.model.endings import Stop
from slide.model.moves import in_units
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, stopped
from slide.model.tiles import BLANK
from slide.solving.options import DesignOptions
from slide.solving.solver import search
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.keywords import checked

ENGINE = "random walks"

# A table of every position is quick up to the first size, and can fit in memory up to the second.
_CELLS_OF_A_SMALL_TABLE = 10
_CELLS_OF_A_LARGE_TABLE = 12
# For a table that ends at the wanted length: its positions times the board's cells.
_SMALL_TABLE = 10**7
_LARGE_TABLE = 2 * 10**9
# Walks find distinct starts only where there are many more of them than are wanted.
_WALKS_PER_START = 100
# On a larger board, the solver can prove only a walk that undoes little of itself.
_CELLS_OF_A_FREE_WALK = 16
_FAILURES_BEFORE_A_STEP_BACK = 4
_MAX_FAILURES = 300
_MAX_LENGTH = 1000
# The published greatest distances from a goal with its blank in a corner. They only spare a
# hopeless search, which then counts as stopped and not as a proof.
_GREATEST = {(2, 7): 108, (3, 5): 84, (2, 8): 140, (4, 4): 80}


def is_tile_puzzle(puzzle: Puzzle) -> bool:
    """Whether distinct 1x1 pieces, under no other rule, fill a rectangle but for one cell."""
    start, goal = puzzle.start, puzzle.goal
    if puzzle.goals[1:] or min(start.height, start.width) < 2 or start.doors or start.locks:
        return False
    kinds, tiles = set(map(start._kind_of, start.pieces)), start.height * start.width - 1
    return (
        not start.walls
        and len(kinds) == len(goal.pieces) == tiles
        and all(len(kind.shape.cells) == 1 for kind in kinds)
        and kinds == set(map(start._kind_of, goal.pieces))
    )


def walked_starts(
    puzzle: Puzzle, length: int | None, count: int | None, seed: int, options: DesignOptions
) -> Iterable[Board] | None:
    """`count` distinct starts of a tile puzzle, or None where a distance table should give them.

    The walks keep the budget of the code that takes the starts.
    """
    walker = _Walker(puzzle.goal, Random(seed), checked(DesignOptions, options))
    cells = len(walker.goal)
    if cells <= _CELLS_OF_A_SMALL_TABLE:
        return None
    can_tabulate = cells <= _CELLS_OF_A_LARGE_TABLE
    if length is None:
        if can_tabulate:
            return None
        fact = f"the hardest start of {cells - 1:,} tiles is out of reach: it takes a table of all"
        raise walker.stop(Advice(f"{fact} their positions", "; give a length, as {}", "length", 40))
    if length > (most := walker.greatest_length()) and not can_tabulate:
        raise walker.stop(f"lengths above {most:,} are out of reach for these tiles")

    walks = walker.count_walks(length)
    if walks * cells <= _SMALL_TABLE or (count and walks <= _WALKS_PER_START * count):
        return None
    if count is None:
        if can_tabulate or walks * cells <= _LARGE_TABLE:
            return None
        fact = "there are too many starts of that length to make them all"
        raise walker.stop(Advice(fact, "; give a number, as {}", "count", 100))
    if not can_tabulate:
        return walker.all_starts(length, count)
    # None may be handed on before it is known that the table will not take over.
    found = list(walker.starts(length, count)) if length <= most else []
    return map(walker.board_of, found) if len(found) == count else None


class _Walker:
    """A position is a list that has, for each cell, 0 or the goal's piece counted from 1."""

    def __init__(self, goal: Board, random: Random, options: dict[str, Any]) -> None:
        self._board, self._random, self._options = goal, random, options
        self._size = goal.height, goal.width
        self.goal = [BLANK] * (goal.height * goal.width)
        for number, piece in enumerate(goal.pieces, 1):
            self.goal[piece.row * goal.width + piece.col] = number
        self.furthest = self._states = 0
        self._began = time.perf_counter()

    def greatest_length(self) -> int:
        height, width = self._size
        if (greatest := _GREATEST.get((min(self._size), max(self._size)))) is None:
            return _MAX_LENGTH
        row, col = divmod(self.goal.index(BLANK), width)
        return greatest + min(row, height - 1 - row) + min(col, width - 1 - col)

    def count_walks(self, length: int) -> int:
        """Those of at most this length that never turn back: no fewer than the positions.

        The count ends once it is past any table's size.
        """
        ends, total = Counter({(-1, self.goal.index(BLANK)): 1}), 1
        for _ in range(length):
            ends, earlier = Counter(), ends
            for (before, blank), walks in earlier.items():
                onward = set(neighbours(*self._size, blank)) - {before}
                ends.update({(blank, cell): walks for cell in onward})
            if (total := total + ends.total()) > _LARGE_TABLE:
                break
        return total

    def all_starts(self, length: int, count: int) -> Iterator[Board]:
        found = 0
        for cells in self.starts(length, count):
            found += 1
            yield self.board_of(cells)
        if found < count:
            reached = f"only {found:,} such starts" if found else in_units(self.furthest, "steps")
            raise self.stop(f"random walks reached {reached}; ask for less")

    def starts(self, length: int, count: int) -> Iterator[list[int]]:
        """Fewer than `count` if the walks stop getting anywhere."""
        try:
            yield from self._starts(length, count)
        except LimitReached as reached:
            raise self.stop(Stop.at(reached)) from None

    def _starts(self, length: int, count: int) -> Iterator[list[int]]:
        found: set[bytes] = set()
        cells, distance, failures = self.goal, 0, 0
        is_stuck = False
        while len(found) < count and failures < _MAX_FAILURES:
            # A short search may end before it looks at the clock or the event.
            budget.check()
            is_free = is_stuck or (distance == 0 and len(cells) <= _CELLS_OF_A_FREE_WALK)
            # A step changes the distance by one, so this cannot overshoot.
            end = self._walk(cells, length - distance, is_free)
            key, reached = array("H", end).tobytes(), self._distance(self.board_of(end))
            self.furthest = max(self.furthest, reached)
            # Walks that lead only outwards may be too few to get any further.
            is_stuck = not is_free and (reached <= distance or key in found)
            failures += 1
            if reached == length:
                cells, distance = self.goal, 0
                if key not in found:
                    failures = 0
                    found.add(key)
                    yield end
            elif reached >= distance or failures % _FAILURES_BEFORE_A_STEP_BACK == 0:
                cells, distance = end, reached

    def _walk(self, cells: list[int], steps: int, is_free: bool) -> list[int]:
        """Unless it is free, the walk slides a tile away from its home wherever one can be."""
        width = self._size[1]

        def from_home(number: int, cell: int) -> int:
            home = self._board.pieces[number - 1]
            return abs(cell // width - home.row) + abs(cell % width - home.col)

        def leaves_home(number: int, cell: int, to: int) -> bool:
            return from_home(number, to) > from_home(number, cell)

        return walked(width, cells, steps, self._random, None if is_free else leaves_home)

    def board_of(self, cells: list[int]) -> Board:
        pieces, width = self._board.pieces, self._size[1]
        moved = (
            pieces[number - 1]._replace(row=cell // width, col=cell % width)
            for cell, number in enumerate(cells)
            if number != BLANK
        )
        return self._board._with_pieces(moved, known_to_fit=True)

    def _distance(self, board: Board) -> int:
        """Proved by the solver. The progress is that of all searches together."""
        options: dict[str, Any] = self._options | {"progress": self._report}
        result = search(Puzzle(board, self._board), optimal="steps", **options)
        self._states += result.states
        if isinstance(stop := result._message, Stop):
            raise self.stop(Stop(stop.cause, stop.limit))
        if result.length is None or result.optimal != "steps":
            raise RuntimeError("the search missed a legal solution; this is a fault in Slide")
        self._report(Progress(ENGINE, None, 0, 0, 0))
        return result.length.steps

    def _report(self, now: Progress) -> None:
        if (progress := self._options["progress"]) is not None:
            states = self._states + now.states
            progress(Progress(ENGINE, self.furthest, states, self._seconds(), now.memory))

    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    def stop(self, reason: Text) -> SearchStopped:
        return SearchStopped(stopped(reason, ENGINE, self._states, self._seconds()))
