from types import SimpleNamespace

import pytest

from slide import Board, Puzzle, SolutionMove, check

# A.B      ..B
# ...  to  ..A
PUZZLE = Puzzle(
    Board(2, 3, [(0, 0, 1, 1), (0, 2, 1, 1)]), Board(2, 3, [(1, 2, 1, 1), (0, 2, 1, 1)])
)
SOLUTION = [(0, 0, 1, 0), (1, 0, 1, 2)]


@pytest.mark.parametrize(
    "convert",
    [
        iter,
        lambda moves: map(SolutionMove._make, moves),
        lambda moves: map(list, moves),
        lambda moves: bytes(number for move in moves for number in move),
        lambda moves: [SimpleNamespace(**SolutionMove(*move)._asdict()) for move in moves],
        lambda moves: [SimpleNamespace(row=a, col=b, toRow=c, toCol=d) for a, b, c, d in moves],
    ],
)
def test_moves_come_in_many_forms(convert):
    assert check(PUZZLE, convert(SOLUTION)) == (True, None, None, (3, 2, 1))


@pytest.mark.parametrize(
    "bad",
    [
        (1, 0, 1, 0),
        (1, 0, 0, 1),
        (1, 1, 1, 2),
        (1, 0, 1, 3),
        (1, 0, 1, -1),
        (1, 0, 1, 258),
        (257, 0, 1, 2),
        (1, 0, 1, 2.0),
        (1, 0, 1),
        (1, 0, 1, 2, 0),
        "1012",
        None,
    ],
)
def test_the_first_bad_move_is_named(bad):
    verdict = check(PUZZLE, [SOLUTION[0], bad, SOLUTION[1], (999, 0, 0, 0)])
    assert not verdict
    assert (verdict.index, verdict.length) == (1, (1, 1, 1))
    assert verdict.reason


def test_fields_do_not_spill_from_one_move_into_the_next():
    assert check(PUZZLE, [(0, 0, 1), (0, 1, 0, 1, 2)]).index == 0
    assert check(PUZZLE, bytes([0, 0, 1, 0, 1, 0, 1, 2, 0])).index == 2


def test_a_jump_is_illegal():
    start = Board(1, 3, [(0, 0, 1, 1), (0, 1, 1, 1)])
    goal = Board(1, 3, [(0, 2, 1, 1), (0, 1, 1, 1)])
    assert check(Puzzle(start, goal), [(0, 0, 0, 2)]).index == 0


def test_legal_moves_must_also_reach_the_goal():
    verdict = check(PUZZLE, SOLUTION[:1])
    assert (verdict.valid, verdict.index) == (False, None)
    assert "goal" in verdict.reason


def test_the_far_corner_of_the_largest_board():
    puzzle = Puzzle(Board(256, 256, [(0, 0, 1, 1)]), Board(256, 256, [(255, 255, 1, 1)]))
    assert check(puzzle, [(0, 0, 0, 255), (0, 255, 255, 255)]) == (True, None, None, (510, 2, 1))
