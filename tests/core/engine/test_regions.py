"""The search over regions by itself, against the reference solver."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given

from methods import checked, jumbled, run, scrambled
from slide import Board, Piece, Puzzle, Shape
from strategies import UNIT, described, embedded, puzzles


@given(puzzles())
def test_it_decides_as_the_reference_does(puzzle):
    assert checked(puzzle, "regions").status != "stopped"


@pytest.mark.parametrize("partial", [False, True])
def test_it_decides_jumbled_boards_wherever_they_lie_among_the_tiles(partial):
    rng, endings = Random(3), Counter()
    for _ in range(150):
        puzzle = jumbled(rng, partial=partial)
        status = checked(puzzle, "regions").status
        endings[status] += 1
        moved = embedded(puzzle, rng.randint(9, 10), rng.randint(9, 10), corner="last")
        assert run(moved, "regions").status == status, described(puzzle)
    assert endings.keys() == {"solved", "unsolvable"}
    assert min(endings.values()) > 15


@pytest.mark.parametrize("seed", range(16))
def test_it_solves_large_scrambles(seed):
    rng = Random(seed)
    size = rng.randint(7, 20), rng.randint(7, 20)
    puzzle = scrambled(rng, size, steps=100, partial=seed % 4 == 0)
    assert run(puzzle, "regions").status == "solved"


def test_it_carries_a_block_across_a_sea_of_units_with_two_holes():
    side, block = 40, Shape.of([(0, 0), (0, 1), (1, 0), (1, 1)])

    def board(corner):
        piece = Piece(corner, corner, block)
        cells = {(row, col) for row in range(side) for col in range(side)}
        cells -= {*piece.cells, (0, side - 1), (side - 1, 0)}
        return Board(side, side, [piece, *(Piece(*cell, UNIT) for cell in sorted(cells))])

    assert run(Puzzle(board(0), board(side - 2)), "regions").status == "solved"
