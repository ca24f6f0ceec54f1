"""Guided search by itself, against the reference solver."""

from random import Random

import pytest
from hypothesis import given, settings

import rules
import slide
from slide import reference
from slide.model.moves import unpack
from strategies import described, drawn, embedded, klotski_like, puzzles, rearranged, roomy

PANDEMONIUM = slide.load("pandemonium")


def guided(puzzle, **options):
    return puzzle._engine().search(method="guided", **options)


def assert_agrees(puzzle, solvable):
    print(described(puzzle))  # Shown only on failure.
    outcome = guided(puzzle)
    assert outcome.status == ("solved" if solvable else "unsolvable")
    if solvable:
        assert rules.replay(puzzle, unpack(outcome.slides)) == outcome.length
        assert outcome.optimal is None
    assert guided(puzzle, portable=True, threads=3).slides == outcome.slides


@settings(max_examples=2 * settings().max_examples)
@given(puzzles())
def test_random_puzzles(puzzle):
    assert_agrees(puzzle, reference.solve(puzzle) is not None)


@settings(max_examples=settings().max_examples // 3)
@given(puzzles())
def test_wide_keys(puzzle):
    solvable = reference.solve(puzzle) is not None
    for height, width in [(9, 9), (12, 13)]:
        assert_agrees(embedded(puzzle, height, width, corner="last"), solvable)


@pytest.mark.parametrize("make", [klotski_like, roomy])
@pytest.mark.parametrize("seed", range(8))
def test_distant_goals(make, seed):
    puzzle = make(Random(seed))
    assert_agrees(puzzle, reference.solve(puzzle) is not None)


def test_a_puzzle_of_millions_of_positions_takes_a_small_part_of_them():
    outcome = guided(PANDEMONIUM)
    assert rules.replay(PANDEMONIUM, unpack(outcome.slides)).steps <= 3 * 107
    assert outcome.states < 1_000_000


def test_the_memory_limit_stops_it():
    outcome = guided(PANDEMONIUM, memory_limit=1 << 20)
    assert (outcome.status, outcome.slides) == ("stopped", None)
    assert outcome.stop == "memory_limit"


def test_the_classic_layout():
    puzzle = slide.load("klotski")
    assert 116 <= rules.replay(puzzle, unpack(guided(puzzle).slides)).steps <= 2 * 116


@pytest.mark.parametrize("drawing", ["#a../bbc.", "aab./c..."])
def test_any_position_as_a_full_goal(drawing):
    # Both ends move on as pieces are agreed, so the start's side can come upon the goal itself.
    start = drawn(drawing)
    boards = [start]
    for board in boards:
        neighbours = (rearranged(start, pieces) for pieces in rules.neighbours(start, board.pieces))
        boards += [other for other in neighbours if other not in boards]
    for origin in boards[:: len(boards) // 6]:
        for goal in boards:
            assert guided(slide.Puzzle(origin, goal)).status == "solved"
