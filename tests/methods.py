"""Running one method alone, and boards on which to hold it to the reference solver."""

import rules
from slide import Board, Piece, Puzzle, reference
from slide.model.moves import unpack
from strategies import (
    BENT,
    RECTANGLES,
    SPLIT,
    UNIT,
    described,
    laid_out,
    rearranged,
    shuffled,
    walled_in,
)

# About a millisecond of counted work, for `share`.
MS = 100_000


def run(puzzle, method, **options):
    """The method's outcome, with any solution replayed. Only a limit that was given may end it."""
    outcome = puzzle._engine().search(method=method, **options)
    assert outcome.stop in (None, "undecided", *options)
    if outcome.status == "solved":
        rules.replay(puzzle, unpack(outcome.slides))
    return outcome


def checked(puzzle, method):
    """The method's outcome, which must not contradict the reference solver."""
    outcome = run(puzzle, method)
    if outcome.status == "unsolvable":
        assert reference.solve(puzzle, optimal="steps") is None, described(puzzle)
    return outcome


def unmirrored(cell):
    return cell


def random_board(rng, size, hole_count):
    return laid_out(
        rng,
        size,
        unmirrored,
        palette=RECTANGLES + rng.choice([[], [], BENT, BENT + SPLIT]),
        labels=rng.choice([[None], [None], [None, None, None, "a"]]),
        wall_count=rng.choice([0, 0, 1, 2]),
        hole_count=hole_count,
        axis_locked=rng.random() < 0.15,
    )


def with_goal(rng, start, pieces, partial):
    goal = [piece for piece in pieces if not partial or rng.random() < 0.6]
    return Puzzle(start, rearranged(start, goal), partial=partial)


def jumbled(rng, *, partial):
    """A small board whose goal has its pieces put down at random, so mostly out of reach."""
    board = random_board(rng, (rng.randint(2, 4), rng.randint(3, 4)), rng.randint(1, 4))
    board, _ = walled_in(rng, board, unmirrored)
    return with_goal(rng, board, shuffled(rng, board), partial)


def in_two_rooms(rng, *, partial):
    """A small board that walls part in two, with a goal that is shuffled or the end of a walk."""
    board = random_board(rng, (rng.randint(2, 3), rng.randint(5, 7)), rng.randint(2, 5))
    fence = {(row, board.width // 2) for row in range(board.height)}
    kept = [piece for piece in board.pieces if fence.isdisjoint(piece.cells)]
    walls = board.walls | fence
    board = Board(board.height, board.width, kept, walls=walls, axis_locked=board.axis_locked)
    board, positions = walled_in(rng, board, unmirrored)
    return with_goal(rng, board, rng.choice([positions[-1], shuffled(rng, board)]), partial)


def scrambled(rng, size, *, steps, partial=False):
    """A board of any size whose goal is the end of a random walk."""
    board = random_board(rng, size, rng.randint(2, 6))
    # Laying out leaves most of a large board empty, so fill it up with 1x1 pieces.
    empty = sorted(rules.holes(board, board.pieces))
    rng.shuffle(empty)
    fillers = [Piece(*cell, UNIT) for cell in empty[rng.randint(2, 8) :]]
    board = rearranged(board, [*board.pieces, *fillers])
    pieces = board.pieces
    for _ in range(steps):
        pieces = rng.choice([*rules.neighbours(board, pieces)] or [pieces])
    return with_goal(rng, board, pieces, partial)
