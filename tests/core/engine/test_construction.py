"""The methods of construction, each by itself. They may give up, but are never wrong."""

from collections import Counter
from random import Random

import pytest

import rules
import slide
from methods import MS, jumbled, run, scrambled
from slide import Board, Piece, Puzzle, reference
from slide.generator.boards import Boards, Recipe
from strategies import PATIENCE, UNIT, described

CASES = [(method, False) for method in ("sweep", "cloud", "coupling", "placement")]
CASES += [("placement", True)]


def generated(height, width, holes, sizes):
    return Boards(Recipe(height, width, holes, *sizes), Random(1)).scrambled().puzzle()


@pytest.mark.parametrize(("method", "partial"), CASES)
def test_it_solves_only_what_the_reference_solves_and_proves_nothing(method, partial):
    rng, endings = Random(5), Counter()
    for _ in range(40):
        puzzle = jumbled(rng, partial=partial)
        solvable = reference.solve(puzzle, optimal="steps") is not None
        outcome = run(puzzle, method, share=5 * MS)
        assert outcome.status in ("stopped", "solved" if solvable else ""), described(puzzle)
        assert outcome.optimal is None
        endings[solvable, outcome.status] += 1
    assert endings[False, "stopped"] >= 3
    assert endings[True, "solved"] > 3 * endings[True, "stopped"]


@pytest.mark.parametrize(("method", "partial"), CASES)
@pytest.mark.parametrize("cells", ["#", "##", ".", "#.", "a", "a#", "a."])
def test_it_takes_a_board_with_no_floor_no_piece_or_no_hole(method, partial, cells):
    pieces = [Piece(0, col, UNIT) for col, cell in enumerate(cells) if cell == "a"]
    walls = {(0, col) for col, cell in enumerate(cells) if cell == "#"}
    board = Board(1, len(cells), pieces, walls=walls)
    outcome = run(Puzzle(board, board, partial=partial), method, share=MS)
    assert outcome.status == "solved" or set(cells) == {"#"}


@pytest.mark.parametrize(("method", "partial"), CASES)
def test_it_takes_walls_shapes_labels_and_locks(method, partial):
    rng = Random(7)
    # Random walks are slow to bring so few holes through much fluid.
    size, share = ((5, 6), 100) if method in ("cloud", "coupling") else ((8, 9), 20)
    puzzles = [scrambled(rng, size, steps=60, partial=partial) for _ in range(10)]
    endings = Counter(run(puzzle, method, share=share * MS).status for puzzle in puzzles)
    assert endings["solved"] >= 7
    assert endings["unsolvable"] == 0


@pytest.mark.parametrize(
    ("method", "recipe"),
    [
        ("placement", (16, 16, 3, (2, 1, 4))),
        ("sweep", (16, 16, 26, (2, 1, 4))),
        ("sweep", (24, 24, 150, (5, 1, 1))),
        ("sweep", (24, 24, 290, (5, 1, 1))),
        ("sweep", (96, 96, 4400, (16, 1, 1))),
        ("cloud", (30, 30, 90, (3, 1, 1))),
        ("cloud", (12, 70, 160, (5, 1, 1))),
        ("coupling", (9, 9, 16, (3, 1, 1))),
    ],
)
def test_restarts_give_one_solution_on_any_number_of_threads(method, recipe):
    puzzle = generated(*recipe)
    first = run(puzzle, method, threads=1)
    assert first.status == "solved"
    for threads in 2, 7:
        assert puzzle._engine().search(method=method, threads=threads).slides == first.slides


@pytest.mark.parametrize(("side", "holes", "count"), [(64, 3, 2), (64, 8, 1)])
def test_with_few_holes_placement_takes_little_work_for_each_cell(side, holes, count):
    for seed in range(count):
        puzzle = Boards(Recipe(side, side, holes, 2, 1, 4), Random(seed)).scrambled().puzzle()
        assert run(puzzle, "placement", share=1200 * side * side).status == "solved", seed


@pytest.mark.parametrize(
    "recipe",
    [
        (32, 32, 50, (3, 1, 1)),
        (40, 40, 160, (5, 1, 1)),
        (20, 60, 150, (5, 1, 1)),
        (40, 40, 320, (10, 1, 2)),
    ],
)
def test_the_cloud_rearranges_a_tight_board_in_few_steps_for_a_random_walk(recipe):
    *board, sizes = recipe
    puzzle = Boards(Recipe(*board, *sizes), Random(2)).rearranged()
    outcome = run(puzzle, "cloud", share=1000 * MS)
    assert outcome.status == "solved"
    assert outcome.length[0] < 4000 * len(puzzle.start.pieces)


def test_a_tight_board_goes_to_the_cloud_first_and_a_roomy_one_to_the_sweep():
    for holes, engine in [(90, "cloud"), (400, "sweep")]:
        assert slide.search(generated(30, 30, holes, (3, 1, 1))).engine == engine


@pytest.mark.parametrize("outlier", [(1, 30), (4, 20)])
def test_one_long_piece_does_not_make_a_roomy_board_tight(outlier):
    puzzle = generated(34, 40, 400, (2, 1, 1))
    boards = [Board(40, 40, [*it.pieces, (34, 0, *outlier)]) for it in (puzzle.start, puzzle.goal)]
    assert slide.search(Puzzle(*boards), time_limit=PATIENCE).engine == "sweep"


def test_a_block_crosses_the_largest_board_with_two_holes():
    side = 255
    block, holes = {(0, 0), (0, 1), (1, 0), (1, 1)}, {(100, 7), (side - 1, side - 1)}
    cells = ((row, col) for row in range(side) for col in range(side))
    units = [(*cell, 1, 1) for cell in cells if cell not in block | holes]
    start = Board(side, side, [(0, 0, 2, 2), *units])
    puzzle = Puzzle(start, Board(side, side, [(side - 2, side - 2, 2, 2)]), partial=True)
    result = slide.search(puzzle, time_limit=PATIENCE)
    assert slide.check(puzzle, result.solution).valid
    # Each of its 506 steps needs both holes brought round.
    assert result.length.steps < 506 * 12


def test_walls_are_locked_from_the_start():
    walls = {(row, 10) for row in range(20) if not 8 <= row <= 11}

    def board(left):
        blocks = [(row, left, 2, 2) for row in range(0, 20, 4)]
        units = [(row, col, 1, 1) for row in range(20) for col in (4, 5, 6, 14, 15, 16)]
        return Board(20, 21, blocks + units, walls=walls)

    puzzle = Puzzle(board(0), board(19))
    assert rules.replay(puzzle, slide.solve(puzzle, time_limit=PATIENCE)).steps >= 5 * 19
