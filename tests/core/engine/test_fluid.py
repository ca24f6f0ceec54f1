"""The fluid: like 1x1 pieces, moved by a cheapest flow."""

from collections import Counter
from itertools import product
from random import Random

import pytest

import rules
import slide
from methods import random_board, run
from slide import Board, Piece, Puzzle, reference
from slide.model.moves import unpack
from strategies import PATIENCE, UNIT, drawn, rearranged


def by_fluid(puzzle):
    return puzzle._engine().search(method="fluid")


def units(size, cells, walls=()):
    return Board(*size, [Piece(*cell, UNIT) for cell in cells], walls=walls)


def fewest_steps(puzzle):
    solution = reference.solve(puzzle, optimal="steps")
    return None if solution is None else rules.replay(puzzle, solution).steps


def test_it_steps_aside_only_for_solids_and_is_right_otherwise():
    rng, endings = Random(2), Counter()
    for _ in range(300):
        board = random_board(rng, (3, 4), rng.randint(2, 5))
        fluid = [piece for piece in board.pieces if (piece.shape, piece.label) == (UNIT, None)]
        solids = [p for p in board.pieces if p not in fluid and rng.random() < 0.7]
        start = rearranged(board, fluid + solids)
        free = sorted(rules.holes(start, solids))
        moved = [Piece(*cell, UNIT) for cell in rng.sample(free, len(fluid))]
        puzzle = Puzzle(start, rearranged(start, moved + solids))
        outcome, fewest = run(puzzle, "fluid"), fewest_steps(puzzle)
        endings[outcome.status, bool(solids)] += 1
        if outcome.status == "stopped":
            assert solids
        else:
            assert (outcome.status == "unsolvable") == (fewest is None)
            assert outcome.optimal is None or outcome.length[0] == fewest
    assert min(endings["solved", True], endings["stopped", True], endings["solved", False]) > 10


@pytest.mark.parametrize("partial", [False, True])
def test_it_decides_boards_of_fluid_in_the_fewest_steps(partial):
    rng, verdicts = Random(1), set()
    for _ in range(150):
        size = rng.choice([(1, 9), (2, 5), (3, 4), (4, 3)])
        cells = list(product(*map(range, size)))
        walls = rng.sample(cells, rng.randint(0, 4))
        free = [cell for cell in cells if cell not in walls]
        count = rng.randint(1, len(free))
        start, goal = (
            units(size, rng.sample(free, number), walls)
            for number in (count, rng.randint(1, count) if partial else count)
        )
        puzzle = Puzzle(start, goal, partial=partial)
        outcome, expected = by_fluid(puzzle), fewest_steps(puzzle)
        verdicts.add(outcome.status)
        assert outcome.status == ("unsolvable" if expected is None else "solved")
        if expected is not None:
            assert rules.replay(puzzle, unpack(outcome.slides)).steps == expected
    assert verdicts == {"solved", "unsolvable"}


def test_it_names_the_region_that_is_short():
    outcome = by_fluid(Puzzle(drawn("ab#c."), drawn("a.#bc")))
    assert "row 0, column 3 holds 1 piece, and the goal has 2 there" in outcome.reason


def test_it_flows_round_solids_but_proves_nothing_beside_them():
    assert by_fluid(Puzzle(drawn("abb./...."), drawn(".bba/...."))).length[0] == 5
    assert by_fluid(Puzzle(drawn("ab./.b./..."), drawn(".b./.b./..a"))).optimal is None
    assert by_fluid(Puzzle(drawn("ab./.b."), drawn(".ba/.b."))).status == "stopped"


def test_a_half_full_board_is_turned_in_the_fewest_steps():
    """The top right quarter goes to the bottom left: half a side down and half across."""
    side = 120
    top = list(product(range(side // 2), range(side)))
    left = [(col, row) for row, col in top]
    result = slide.search(
        Puzzle(units((side, side), top), units((side, side), left)), time_limit=PATIENCE
    )
    assert (result.length.steps, result.optimal) == ((side // 2) ** 2 * side, "steps")
