"""Solutions that a lower bound proves shortest, on boards too large to search."""

from random import Random

import pytest

import rules
import slide
from slide import Board, Piece, Puzzle
from slide.model.moves import METRICS
from strategies import PATIENCE, TALL, UNIT, WIDE


@pytest.mark.parametrize(
    ("board", "goal", "steps"),
    [
        ("hard/big.tray.4", "hard/many.blocks.20.goal", 20),
        ("hard/big.tray.4", "hard/many.blocks.100.goal", 100),
        ("hard/big.tray.4", "hard/many.blocks.20+180.goal", 180),
        ("hard/big.tray.1", "hard/big.tray.1.goal", 100),
        ("hard/big.tray.3", "hard/big.tray.3.goal", 198),
        ("easy/big.tray.2", "easy/big.tray.2.goal", 99),
        ("easy/140x140", "easy/140x140.goal", 139),
    ],
)
def test_the_large_berkeley_cases(corpus, board, goal, steps):
    puzzle = slide.load(corpus / "berkeley" / board, corpus / "berkeley" / goal, format="corners")
    solution = slide.solve(puzzle, optimal="steps", time_limit=PATIENCE)
    assert rules.replay(puzzle, solution).steps == steps


@pytest.mark.parametrize("metric", METRICS)
def test_pieces_in_lanes_of_their_own(metric):
    rng = Random(1)
    shapes = [rng.choice([UNIT, WIDE, TALL]) for _ in range(8)]
    distances = [rng.randint(1, 5) for _ in shapes]

    def board(cols):
        pieces = [Piece(12 * lane, cols[lane], shape) for lane, shape in enumerate(shapes)]
        return Board(100, 100, pieces)

    puzzle = Puzzle(board([0] * len(shapes)), board(distances))
    solution = slide.solve(puzzle, optimal=metric, time_limit=PATIENCE)
    expected = sum(distances) if metric == "steps" else len(shapes)
    assert getattr(rules.replay(puzzle, solution), metric) == expected
