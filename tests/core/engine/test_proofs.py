"""Each proof by itself, against the reference solver."""

from collections import Counter
from random import Random

import pytest

import rules
from methods import MS, checked, jumbled, random_board, run, scrambled, with_goal
from slide import Board, Piece, Puzzle, Shape, reference
from strategies import UNIT, described, drawn, rearranged, shuffled


@pytest.mark.parametrize("proof", ["frozen", "relaxation"])
@pytest.mark.parametrize("partial", [False, True])
def test_proofs_are_sound_and_settle_most_jumbled_boards(proof, partial):
    rng = Random(1)
    endings = Counter(checked(jumbled(rng, partial=partial), proof).status for _ in range(150))
    assert endings["unsolvable"] > 40
    assert endings["stopped"] > 10


def line(rng):
    """A board one cell wide, with a goal whose pieces are spread anew and sometimes swapped."""
    length, is_row = rng.randint(1, 11), rng.random() < 0.5

    def point(offset):
        return (0, offset) if is_row else (offset, 0)

    walls = rng.sample(range(length), min(length, rng.choice([0, 0, 1, 2])))
    things = [(rng.choice([1, 1, 2, 3]), rng.choice([None, None, "a"])) for _ in range(5)]

    def spread(things):
        pieces, offset = [], 0
        for size, label in things:
            offset += rng.choice([0, 0, 1, 2])
            while any(offset <= wall < offset + size for wall in walls):
                offset += 1
            if offset + size <= length:
                shape = Shape.of([point(cell) for cell in range(size)])
                pieces.append(Piece(*point(offset), shape, label, label is not None))
            offset += size
        return pieces

    size = (1, length) if is_row else (length, 1)
    start = Board(*size, spread(things), walls=map(point, walls), axis_locked=rng.random() < 0.2)
    things = [(len(piece.cells), piece.label) for piece in start.pieces]
    if rng.random() < 0.4:
        rng.shuffle(things)
    partial = rng.random() < 0.5
    goal = [piece for piece in spread(things) if not partial or rng.random() < 0.6]
    return Puzzle(start, rearranged(start, goal), partial=partial)


def test_order_decides_every_line_and_claims_only_true_minima():
    rng, endings = Random(2), Counter()
    for _ in range(1500):
        puzzle = line(rng)
        outcome, best = run(puzzle, "order"), reference.solve(puzzle, optimal="steps")
        assert outcome.status == ("unsolvable" if best is None else "solved"), described(puzzle)
        if outcome.optimal:
            assert outcome.length[0] == rules.replay(puzzle, best).steps, described(puzzle)
        endings[outcome.engine, outcome.status, outcome.optimal] += 1
    assert endings["order", "unsolvable", None] > 100
    assert endings["order", "solved", "steps"] > 100
    assert endings["order", "solved", None] > 100


def test_order_steps_aside_for_pieces_with_gaps():
    assert run(Puzzle(drawn("a.ab."), drawn(".aba.")), "order").status == "stopped"


@pytest.mark.parametrize("partial", [False, True])
def test_order_is_sound_on_narrow_boards(partial):
    rng, endings = Random(3), Counter()
    for _ in range(250):
        size = rng.choice([(2, 5), (5, 2), (3, 4), (4, 3)])
        board = random_board(rng, size, rng.randint(1, 4))
        outcome = checked(with_goal(rng, board, shuffled(rng, board), partial), "order")
        endings[outcome.engine, outcome.status] += 1
    assert endings["order", "unsolvable"] > 15


@pytest.mark.parametrize("size", [(2, 30), (30, 2), (3, 20), (20, 3)])
def test_a_narrow_scramble_keeps_its_order(size):
    rng = Random(4)
    for _ in range(5):
        assert run(scrambled(rng, size, steps=40), "order").status == "stopped"


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        (
            "ba../.a..",
            ".ab./.a..",
            "too few rows for any 1x1 piece to pass the 2x1 piece at row 0, column 1; "
            "the start has 1 left of it, and the goal 0",
        ),
        (
            "aa./aa./.../.bb",
            "bb./.../.aa/.aa",
            "too few columns for any 1x2 piece to pass the 2x2 piece at row 0, column 0; "
            "the start has 0 above it, and the goal 1",
        ),
    ],
)
def test_order_names_the_pieces_that_cannot_pass(start, goal, reason):
    assert reason in checked(Puzzle(drawn(start), drawn(goal)), "order").reason


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ("aab/aac/de.", "baa/caa/de.", "the 2x2 piece at row 0, column 0 can never move"),
        ("aa./bcd", "bc./aad", "the 1x2 piece at row 0, column 0 is confined to at most 2 places"),
    ],
)
def test_frozen_names_the_piece(start, goal, reason):
    assert reason in run(Puzzle(drawn(start), drawn(goal)), "frozen").reason


def test_relaxation_proves_what_frozen_cannot():
    puzzle = Puzzle(drawn("aa....bbb/aa....bbb/...cc...."), drawn("bbb....aa/bbb....aa/...cc...."))
    assert run(puzzle, "frozen").status == "stopped"
    assert "taken off the board" in checked(puzzle, "relaxation").reason


def test_frozen_copes_with_thousands_of_kinds():
    cells = [(row, col) for row in range(2, 100) for col in range(100)][:-1]
    units = [Piece(*cell, UNIT, chr(0x100 + index), True) for index, cell in enumerate(cells)]
    block = Shape.of([(row, col) for row in range(2) for col in range(2)])
    fillers = [Piece(row, col, UNIT) for row in range(2) for col in range(2, 100)]
    start = Board(100, 100, [Piece(0, 0, block), *fillers, *units])
    moved = [piece._replace(col=piece.col - 2) for piece in fillers]
    goal = rearranged(start, [Piece(0, 98, block), *moved, *units])
    outcome = run(Puzzle(start, goal), "frozen", memory_limit=32 << 20)
    assert "the 2x2 piece at row 0, column 0 can never move" in outcome.reason


@pytest.mark.parametrize(
    ("proof", "least_finished"), [("order", 12), ("frozen", 12), ("relaxation", 6)]
)
def test_a_large_scramble_is_never_called_unsolvable(proof, least_finished):
    finished = 0
    for rng in map(Random, range(12)):
        puzzle = scrambled(rng, (rng.randint(10, 24), rng.randint(10, 24)), steps=150)
        outcome = run(puzzle, proof, share=100 * MS)
        assert outcome.stop == "undecided"
        # A proof that has run to its end is no longer among those that might yet decide.
        finished += proof not in outcome.tried
    assert finished >= least_finished
