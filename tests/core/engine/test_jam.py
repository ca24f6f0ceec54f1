"""The proof that pieces hem each other in, against the reference solver and against scrambles."""

import re
from collections import Counter
from random import Random

import pytest

from methods import MS, checked, random_board, run, unmirrored, with_goal
from slide import Puzzle, reference
from slide.generator.boards import Boards, Recipe
from strategies import described, drawn, rearranged, shuffled, walled_in

FACTS = ["stays within", "always stays", "can ever get there", "the order that they keep"]
# The side, the holes, and the longest side of a piece.
TIGHT = [(12, 14, 5), (20, 20, 5), (20, 40, 16), (20, 80, 16), (40, 80, 16), (40, 160, 16)]


def boards(seed, side, holes, longest):
    return Boards(Recipe(side, side, holes, longest, 1, 1), Random(seed))


@pytest.mark.parametrize("partial", [False, True])
def test_it_rules_out_no_position_that_can_be_reached_and_most_others(partial):
    rng, facts, missed = Random(1), Counter(), 0
    for _ in range(150):
        size = rng.choice([(2, 6), (3, 4), (4, 3), (4, 4), (3, 5), (5, 4)])
        board, positions = walled_in(rng, random_board(rng, size, rng.randint(2, 5)), unmirrored)
        for pieces in positions[:: -(1 + len(positions) // 8)]:
            puzzle = with_goal(rng, board, pieces, partial)
            assert run(puzzle, "jam").status == "stopped", described(puzzle)
        puzzle = with_goal(rng, board, shuffled(rng, board), partial)
        reason = checked(puzzle, "jam").reason or ""
        facts.update(fact for fact in FACTS if fact in reason)
        missed += not reason and reference.solve(puzzle, optimal="steps") is None
        if found := re.search(r"row (\d+), column (\d+) stays within (.*?), and the goal", reason):
            assert_bounds_hold(board, positions, *map(int, re.findall(r"\d+", found[0])))
    assert facts.total() > max(50, 1.5 * missed)
    assert len(facts) >= 3


def assert_bounds_hold(board, positions, row, col, top, bottom, left, right):
    """Every position has a piece of that shape within the rows and columns that a reason gives."""
    (shape,) = (piece.shape for piece in board.pieces if piece[:2] == (row, col))
    for pieces in positions:
        assert any(
            all(top <= r <= bottom and left <= c <= right for r, c in piece.cells)
            for piece in pieces
            if piece.shape == shape
        )


@pytest.mark.parametrize("recipe", TIGHT)
def test_it_runs_to_its_end_on_a_tight_scramble_and_finds_nothing(recipe):
    for seed in range(3):
        puzzle = boards(seed, *recipe).scrambled().puzzle()
        half = rearranged(puzzle.start, puzzle.goal.pieces[::2])
        for each in puzzle, Puzzle(puzzle.start, half, partial=True):
            outcome = run(each, "jam")
            assert (outcome.stop, "jam" in outcome.tried) == ("undecided", False)


def test_it_rules_out_tight_rearrangements_that_frozen_does_not():
    puzzles = [boards(seed, *it).rearranged() for it in TIGHT[1:] for seed in range(4)]
    left = [puzzle for puzzle in puzzles if run(puzzle, "frozen").status == "stopped"]
    proved = sum(run(puzzle, "jam", share=100 * MS).status == "unsolvable" for puzzle in left)
    assert proved >= max(8, 0.7 * len(left))


def test_it_decides_in_the_schedule_what_search_cannot():
    outcome = boards(2, 80, 320, 16).rearranged()._engine().search(threads=1)
    assert (outcome.status, outcome.engine) == ("unsolvable", "jam")


@pytest.mark.parametrize(
    ("start", "goal", "words"),
    [
        (
            "aa.bbb/aa.bbb/.cc...",
            "bbb.aa/bbb.aa/.cc...",
            "the 2x3 piece at row 0, column 3 stays within rows 0 to 2 and columns 2 to 5, "
            "and the goal has no such piece there",
        ),
        (
            "...aa.bbb..../...aa.bbb..../.............",
            "....bbb.aa.../....bbb.aa.../.............",
            "the 2x3 piece at row 0, column 4 always stays left of the 2x2 piece at row 0, "
            "column 8, and in the start it is not",
        ),
    ],
)
def test_it_names_what_holds(start, goal, words):
    assert words in checked(Puzzle(drawn(start), drawn(goal)), "jam").reason
