"""Random positions of numbered tiles.

Only `random()` is drawn on, the one method whose results Python keeps across versions.
"""

from collections.abc import Callable
from random import Random, SystemRandom

from slide.errors import InvalidPuzzle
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
    height, width = side_length(height, "the height"), side_length(width, "the width")
    if tile_order not in TILE_ORDERS:
        orders = ", ".join(map(repr, TILE_ORDERS))
        raise ValueError(f"tile_order must be one of {orders}, not {quoted(tile_order)}")
    if height * width < 3:
        raise InvalidPuzzle(f"a {height}x{width} board has no room for two tiles and a blank")
    random = Random(chosen_seed(seed))
    goal = in_order(height, width, tile_order)
    if scramble is not None:
        if not 0 <= (steps := whole_number(scramble, "scramble")) <= _MAX_SCRAMBLE:
            raise InvalidPuzzle(f"a scramble must have 0 to {_MAX_SCRAMBLE:,} steps, not {steps:,}")
        start = walked(width, goal if solvable else _last_two_swapped(goal), steps, random)
    elif solvable and 1 in (height, width):
        start = [number for number in goal if number != BLANK]
        start.insert(int(random.random() * len(goal)), BLANK)
    else:
        start = _shuffled(width, goal, solvable, random)
    budget.check()
    return Puzzle(tile_board(height, width, start), tile_board(height, width, goal))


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
) -> list[int]:
    """Where random steps lead. None undoes the one before, except at the end of a single row.

    `prefer` is asked about a tile's number, its cell and the blank's.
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
