import math
import warnings
from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import slide
from slide.generator.sides import SizeDistribution, side_length
from slide.utility import BoardComboGenerator


def generate(*numbers, **options):
    return BoardComboGenerator(*numbers, "unused", **options).generate()


def sizes(board):
    return Counter((piece.height, piece.width) for piece in board.pieces)


def open_cells(board):
    return board.height * board.width - sum(piece.height * piece.width for piece in board.pieces)


def exact_side(base, power, root, limit):
    return next((s for s in range(1, limit + 1) if base**power < (s + 1) ** root), None)


def test_sides_are_exact():
    bases = [*range(1, 70), 125, 343, 255**7 - 1, 255**7, 256**7 - 1, 256**7]
    for base, power, root in product(bases, range(1, 5), range(1, 8)):
        assert side_length(base, power, root, 255) == exact_side(base, power, root, 255)


def test_sides_are_exact_a_hair_from_a_whole_number():
    huge = 10**80
    assert side_length(4, huge - 1, huge, 255) == 3
    assert side_length(4, huge + 1, huge, 255) == 4
    assert side_length(64, huge, 3 * huge, 255) == 4
    assert side_length(2, huge, 1, 255) is None


@pytest.mark.parametrize(
    ("maxima", "limit"), [((5, 1, 1), 9), ((2, 1, 4), 9), ((300, 4, 3), 7), ((9, 30, 5), 4)]
)
def test_sides_follow_the_formula_given_that_they_fit(maxima, limit):
    triples = product(*(range(1, maximum + 1) for maximum in maxima))
    expected = Counter(exact_side(*triple, limit) for triple in triples)
    del expected[None]
    distribution = SizeDistribution(*maxima, Random(0))
    drawn = Counter(distribution.side(limit) for _ in range(5000))
    assert drawn.keys() == expected.keys()
    for side, count in expected.items():
        assert drawn[side] / 5000 == pytest.approx(count / expected.total(), abs=0.025)


maxima = st.integers(1, 6) | st.sampled_from([1000, 10**18, 10**100])


@given(
    st.integers(1, 9), st.integers(1, 9), st.floats(0, 1), maxima, maxima, maxima, st.integers(0)
)
def test_any_pair_has_the_same_pieces_and_the_open_cells(height, width, share, b, p, r, seed):
    spaces = math.floor(share**3 * height * width)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        puzzle = generate(height, width, spaces, b, p, r, seed=seed)
    assert (puzzle.start.height, puzzle.start.width) == (height, width)
    assert open_cells(puzzle.start) == spaces
    assert sizes(puzzle.start) == sizes(puzzle.goal)
    assert bool(caught) == (puzzle.start == puzzle.goal)


@pytest.mark.parametrize("numbers", [(40, 40, 0), (40, 40, 160), (60, 60, 1800)])
def test_mixed_boards_are_faithful_and_shuffled(numbers):
    puzzle = generate(*numbers, 5, 1, 1, seed=3)
    start, goal = puzzle.start.get_pieces(), set(puzzle.goal.get_pieces())
    sides = Counter(side for piece in start for side in piece[2:])
    assert all(0.13 < sides[side] / sides.total() < 0.28 for side in range(1, 6))
    height, width, _ = numbers
    # Neither the start nor a mirror image of it is a shuffle.
    for upside_down, backwards in product((False, True), repeat=2):
        image = {
            (height - row - h if upside_down else row, width - col - w if backwards else col, h, w)
            for row, col, h, w in start
        }
        assert len(image & goal) < len(start) / 5


@pytest.mark.parametrize("numbers", [(1, 255, 20, 3, 1, 1), (100, 2, 0, 2, 1, 1)])
def test_narrow_boards_are_shuffled(numbers):
    puzzle = generate(*numbers, seed=0)
    assert open_cells(puzzle.goal) == numbers[2]
    assert len(set(puzzle.start.pieces) & set(puzzle.goal.pieces)) < len(puzzle.start.pieces) / 2


def test_the_seed_repeats_a_run():
    generator = BoardComboGenerator(12, 12, 5, 4, 1, 1, "unused")
    assert generator.generate() == generate(12, 12, 5, 4, 1, 1, seed=generator.seed)
    assert generator.generate() != generate(12, 12, 5, 4, 1, 1, seed=generator.seed + 1)


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.filterwarnings("ignore:The scramble barely moved")
def test_solvable_pairs_need_slides_and_have_them(seed):
    puzzle = generate(4, 4, 3, 2, 1, 1, seed=seed, solvable=True)
    assert slide.reference.solve(puzzle.start, puzzle.goal)


@pytest.mark.parametrize("solvable", [False, True])
def test_warns_where_there_is_one_arrangement(solvable):
    with pytest.warns(UserWarning, match="no other arrangement"):
        generate(3, 3, 0, 1, 1, 1, solvable=solvable)


@pytest.mark.parametrize(
    ("index", "value", "words"),
    [
        (0, 0, "height"),
        (1, 257, "width"),
        (2, 21, "open spaces"),
        (2, -1, "open spaces"),
        (3, 0, "max base"),
        (4, 10**101, "max power"),
        (5, 1.5, "max root"),
    ],
)
def test_impossible_arguments_are_named(index, value, words):
    numbers = [5, 4, 3, 1, 1, 1]
    numbers[index] = value
    with pytest.raises(ValueError, match=words):
        generate(*numbers)
