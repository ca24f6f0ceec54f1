"""Large puzzles of odd kinds, in the core's own form, which is far quicker to build."""

from itertools import product
from random import Random

from slide import _core

UNIT = [(0, 0)]
DOMINO = [(0, 0), (0, 1)]


def square(side):
    return [*product(range(side), range(side))]


def windows(side):
    """A lattice around holes of one cell."""
    return [(row, col) for row, col in square(side | 1) if not row & col & 1]


def patches(side):
    """Cells that touch only at their corners."""
    return [(row, col) for row, col in square(side) if (row + col) % 2 == 0]


def comb(side):
    return [(row, col) for row, col in square(side) if row == 0 or col % 2 == 0]


def kind(cells, label=None, doors=()):
    return cells, True, True, label, [*doors]


def built(side, kinds, start, *goals, walls=(), partial=False):
    """A piece is the index of its kind, a row and a column."""
    return _core.Puzzle(
        side, side, walls=[*walls], kinds=kinds, start=start, goals=[*goals], partial=partial
    )


def alone(shape, side, size, *, fluid=0.0, partial=False):
    """One piece crosses the board, on which a share of the other cells holds 1x1 pieces."""
    rng, cells = Random(1), shape(size)
    far = side - 1 - max(row for row, _ in cells)

    def position(at):
        free = sorted({*square(side)} - {(row + at, col + at) for row, col in cells})
        return [(0, at, at), *((1, *it) for it in rng.sample(free, int(fluid * len(free))))]

    kinds = [kind(cells), kind(UNIT)][: 2 if fluid else 1]
    return built(side, kinds, position(0), position(far)[: 1 if partial else None], partial=partial)


def scattered(side, shape, places, count, *, kinds=1, walls=(), goals=1, named=None, doors=()):
    """So many pieces on some of the places. Each goal has `named` of them, or all, on others."""
    rng = Random(1)

    def position(count):
        return [(index % kinds, *it) for index, it in enumerate(rng.sample(places, count))]

    described = [kind(shape, str(index), doors[index::kinds]) for index in range(kinds)]
    ends = [position(named or count) for _ in range(goals)]
    return built(side, described, position(count), *ends, walls=walls, partial=bool(named))


def tiles(side, *, holes=1, kinds=None, **options):
    count = side * side - holes
    return scattered(side, UNIT, square(side), count, kinds=kinds or count, **options)


def dominoes(side, fill, *, kinds=1, **options):
    places = [*product(range(side), range(0, side - 1, 2))]
    count = int(fill * len(places))
    return scattered(side, DOMINO, places, count, kinds=kinds or count, **options)


def snake(side, shape):
    """Pieces go from one end of a winding corridor to the other."""
    gaps = {(row, 0 if row % 4 == 3 else side - 1) for row in range(1, side, 2)}
    walls = {it for it in square(side) if it[0] % 2} - gaps
    places = [*product(range(0, side // 3, 2), range(0, side - 1, len(shape)))]
    last = (side - 1) // 2 * 2
    ends = [(0, *it) for it in places], [(0, last - row, col) for row, col in places]
    return built(side, [kind(shape)], *ends, walls=walls)


def doors(side):
    """Each piece has a door of its own, in a row that none of them stands on."""
    places = [*product(range(1, side), range(0, side - 1, 2))]
    row = [(0, col) for col in range(side)]
    count = len(places) // 2
    return scattered(side, DOMINO, places, count, kinds=count, doors=row, goals=10)


# Each takes the side of the board.
FAMILIES = {
    "windows": lambda side: alone(windows, side, side - 9),
    "windows in the open": lambda side: alone(windows, side, side // 2),
    "windows in fluid": lambda side: alone(windows, side, side // 2, fluid=0.3),
    "patches": lambda side: alone(patches, side, side - 8),
    "patches in the open": lambda side: alone(patches, side, side // 2, partial=True),
    "patches in fluid": lambda side: alone(patches, side, side // 2, fluid=0.55, partial=True),
    "comb": lambda side: alone(comb, side, side // 2),
    "comb in fluid": lambda side: alone(comb, side, side // 2, fluid=0.6),
    "block": lambda side: alone(square, side, side * 3 // 4),
    "block in fluid": lambda side: alone(square, side, side // 2, fluid=0.95),
    "numbered tiles": tiles,
    "numbered tiles, few named": lambda side: tiles(side, named=side),
    "two colours": lambda side: tiles(side, holes=side * side // 2, kinds=2),
    "crowded dominoes": lambda side: dominoes(side, 0.9),
    "labelled dominoes": lambda side: dominoes(side, 0.6, kinds=None),
    "many goals": lambda side: dominoes(side, 0.02, goals=2000, named=4),
    "many full goals": lambda side: dominoes(side, 0.02, goals=2000),
    "many goals on a small board": lambda _: tiles(11, holes=3, goals=2000, named=60),
    "doors": doors,
    "snake of units": lambda side: snake(side, UNIT),
    "snake of dominoes": lambda side: snake(side, DOMINO),
}
