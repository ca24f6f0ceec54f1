"""Random positions of numbered tiles.

Only `random()` is drawn on, the one method whose results Python keeps across versions.
"""

from collections.abc import Callable
from itertools import pairwise
from random import Random, SystemRandom

from slide.errors import InvalidPuzzle
from slide.generator.answers import from_core
from slide.generator.geometry import in_random_order
from slide.model.pieces import side_length, whole_number
from slide.model.puzzle import Puzzle
from slide.model.tiles import BLANK, TILE_ORDERS, TileOrder, can_reach, in_order, tile_board
from slide.support import budget
from slide.support.text import quoted

_MAX_SCRAMBLE = 1_000_000


def generate_tiles(
    height: int,
    width: int,
    *,
    tile_order: TileOrder = "blank-last",
    solvable: bool = True,
    scramble: int | None = None,
    seed: int | None = None,
) -> Puzzle:
    """Numbered tiles and one blank, drawn evenly from all positions that have a solution.

    Args:
        tile_order: The goal.
        solvable: If false, the position is drawn from those that have no solution.
        scramble: Make an easy position instead, by so many random steps from the goal. For one
            with no solution, two tiles are swapped first.
        seed: The same seed gives the same puzzle. By default a new one is chosen.
    """
    tiles = Tiles(height, width, tile_order, scramble)
    return tiles.puzzle(tiles.position(solvable, Random(chosen_seed(seed))))


class Tiles:
    """Draws positions, as flat lists, for one size and goal."""

    def __init__(self, height: int, width: int, order: TileOrder, scramble: int | None) -> None:
        height, width = side_length(height, "the height"), side_length(width, "the width")
        if order not in TILE_ORDERS:
            orders = ", ".join(map(repr, TILE_ORDERS))
            raise ValueError(f"tile_order must be one of {orders}, not {quoted(order)}")
        if height * width < 3:
            raise InvalidPuzzle(f"a {height}x{width} board has no room for two tiles and a blank")
        steps = None if scramble is None else whole_number(scramble, "scramble")
        if steps is not None and not 0 <= steps <= _MAX_SCRAMBLE:
            raise InvalidPuzzle(f"a scramble must have 0 to {_MAX_SCRAMBLE:,} steps, not {steps:,}")
        self.height, self.width, self.order, self.steps = height, width, order, steps
        self.goal = in_order(height, width, order)

    def position(self, solvable: bool, random: Random, trail: list[int] | None = None) -> list[int]:
        """A scramble adds the blank's cells to `trail`."""
        goal = self.goal
        if self.steps is not None:
            origin = goal if solvable else _last_two_swapped(goal)
            return walked(self.width, origin, self.steps, random, trail=trail)
        if not solvable or 1 not in (self.height, self.width):
            return _shuffled(self.width, goal, solvable, random)
        start = [number for number in goal if number != BLANK]
        start.insert(int(random.random() * len(goal)), BLANK)
        return start

    def puzzle(self, start: list[int]) -> Puzzle:
        budget.check()
        return Puzzle(*(tile_board(self.height, self.width, it) for it in (start, self.goal)))

    def walk_back(self, puzzle: Puzzle, trail: list[int]) -> bytes:
        """The slides that undo a scramble, without its loops."""
        steps = bytearray()
        for later, earlier in pairwise([*reversed(trail), self.goal.index(BLANK)]):
            steps.extend(divmod(earlier, self.width) + divmod(later, self.width))
        return from_core(puzzle._engine().without_loops, bytes(steps))


def chosen_seed(seed: int | None) -> int:
    if seed is None:
        return SystemRandom().getrandbits(32)
    if (seed := whole_number(seed, "seed")) < 0:
        raise InvalidPuzzle(f"seed must be at least 0, not {seed}")
    return seed


def neighbours(height: int, width: int, cell: int) -> list[int]:
    row, col = divmod(cell, width)
    sides = (row > 0, -width), (col > 0, -1), (col < width - 1, 1), (row < height - 1, width)
    return [cell + stride for is_inside, stride in sides if is_inside]


def walked(
    width: int,
    cells: list[int],
    steps: int,
    random: Random,
    prefer: Callable[[int, int, int], bool] | None = None,
    trail: list[int] | None = None,
) -> list[int]:
    """Where random steps lead. None undoes the one before, except at the end of a single row.

    `prefer` is asked about a tile's number, its cell and the blank's. `trail` gets the blank's
    cell after each step.
    """
    cells = cells.copy()
    before, blank = -1, cells.index(BLANK)
    for _ in range(steps):
        near = neighbours(len(cells) // width, width, blank)
        onward = [cell for cell in near if cell != before] or near
        if prefer:
            onward = [cell for cell in onward if prefer(cells[cell], cell, blank)] or onward
        before, blank = blank, onward[int(random.random() * len(onward))]
        cells[before], cells[blank] = cells[blank], BLANK
        if trail is not None:
            trail.append(blank)
    return cells


def _shuffled(width: int, goal: list[int], solvable: bool, random: Random) -> list[int]:
    """Swapping two tiles pairs the positions that have a solution with those that have none."""
    start = list(in_random_order(goal.copy(), random))
    if can_reach(width, start, goal) == solvable:
        return start
    if width in (1, len(goal)):  # In a single row, far more positions have none.
        return _shuffled(width, goal, solvable, random)
    return _last_two_swapped(start)


def _last_two_swapped(cells: list[int]) -> list[int]:
    last = len(cells) - 1
    return [{last: last - 1, last - 1: last}.get(number, number) for number in cells]
