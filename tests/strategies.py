"""Puzzles that are small enough for the reference solver, and aimed at the engine's corners."""

import functools
from itertools import product

import rules
from slide import Board, Piece, Puzzle, Shape, generate_tiles, parse, testing
from slide.testing._layouts import (
    BENT,
    MAX_POSITIONS,
    RAGGED,
    RECTANGLES,
    SPLIT,
    TALL,
    UNIT,
    WIDE,
    cells_of,
    described,
    laid_out,
    shuffled,
    walled_in,
)

# What the tests take from `slide.testing` through this module.
__all__ = ["MAX_POSITIONS", "described", "shuffled", "walled_in"]

# The 15-puzzle turned round, whose fewest moves take billions of states. N and O are alike, so that
# it does not get the search for numbered tiles, which soon ends.
LONG = parse("ABCD\nEFGH\nIJKL\nMNO.\n\n.ONM\nLKJI\nHGFE\nDCBA", distinct="ABCDEFGHIJKLM")
# A solution is built in milliseconds, and none can be proved shortest.
UNPROVABLE = generate_tiles(7, 7, seed=1)
# Seconds, far more than any machine needs. It only makes a test fail that would otherwise hang.
PATIENCE = 120

# Time limits to try in turn, for a test that needs the time to run out with a solution in hand.
EVER_LONGER = [0.1 * 2**doublings for doublings in range(10)]

rearranged = Board._with_pieces

puzzles = functools.partial(
    testing.puzzles, walls=True, shapes=True, labels=True, axis_locks=True, partial=None
)
ruled_puzzles = functools.partial(puzzles, doors=True, groups=True, locks=True, several_goals=True)


def drawn(drawing, *, distinct="", **rules):
    """The board of a drawing such as "aab/#.b"."""
    rows = drawing.split("/")
    pieces = []
    for letter in sorted(set(drawing) - set("/.#")):
        cells = cells_of(rows, letter)
        pieces.append(Piece(*cells[0], Shape.of(cells), letter, letter in distinct))
    walls = cells_of(rows, "#")
    return Board(len(rows), len(rows[0]), pieces, walls=walls, **rules)


def klotski_like(rng):
    """Rectangles and two holes, with a distant goal: where the metrics most often disagree."""
    features = {"palette": RECTANGLES, "labels": [None], "wall_count": 0, "axis_locked": False}
    while True:
        board = laid_out(rng, (5, 4), lambda cell: cell, hole_count=2, **features)
        positions = rules.reachable(board, 1000)
        if len(positions) == 1000 and sum(piece.shape == UNIT for piece in board.pieces) <= 6:
            return Puzzle(board, rearranged(board, positions[-1]))


def roomy(rng):
    """A few pieces with much room, so that many shortest solutions differ in the tie-break."""
    height, width = size = rng.choice([(3, 4), (4, 3), (4, 4), (3, 5)])
    features = {"palette": RECTANGLES, "labels": [None, *"ab"], "axis_locked": False}
    hole_count = height * width - rng.randint(6, 8)
    board = laid_out(rng, size, lambda cell: cell, wall_count=1, hole_count=hole_count, **features)
    board = rearranged(board, board.pieces[:3])
    return Puzzle(board, rearranged(board, rules.reachable(board, 1000)[-1]))


def ragged_board(rng, size, mirror=lambda cell: cell):
    """A piece with windows, teeth or many patches, and small ones around and inside it."""
    return laid_out(
        rng,
        size,
        mirror,
        ragged=RAGGED,
        palette=rng.choice([[UNIT], [UNIT, WIDE, TALL], [UNIT, WIDE, TALL, *BENT, *SPLIT]]),
        labels=rng.choice([[None], [None], [None, None, "a"]]),
        wall_count=rng.choice([0, 0, 1, 2]),
        hole_count=rng.randint(0, 6),
        axis_locked=rng.random() < 0.1,
    )


def crowded(rng, height, width, *, kinds, things=None):
    """A board with just `kinds` kinds and `things` pieces and holes, and a goal near at hand.

    Cells that are left over become walls. The holes are often in the last cells, which are the
    ones that a word too short would lose.
    """
    cells = list(product(range(height), range(width)))
    dominoes = int(kinds > 1)
    wall_count = 0 if things is None else len(cells) - things - dominoes
    walls, free = cells[:wall_count], cells[wall_count:]
    pieces = []
    if dominoes:
        shape = WIDE if height == 1 or (width > 1 and rng.random() < 0.5) else TALL
        options = [Piece(*cell, shape) for cell in free]
        pieces.append(rng.choice([p for p in options if set(p.cells) <= set(free)]))
        free = [cell for cell in free if cell not in pieces[0].cells]
    near = rng.choice([free[0], free[-1], free[-1], rng.choice(free)])
    free.sort(key=lambda cell: abs(cell[0] - near[0]) + abs(cell[1] - near[1]))
    labels = [chr(0x100 + index % (kinds - dominoes)) for index in range(len(free) - 2)]
    rng.shuffle(labels)
    pieces += [
        Piece(*cell, UNIT, label, True) for cell, label in zip(free[2:], labels, strict=True)
    ]
    start = Board(height, width, pieces, walls=walls)

    goal = rules.reachable(start, rng.randint(8, 24))[-1]
    partial = rng.random() < 0.5
    if partial:
        goal = [piece for piece in goal if piece not in start.pieces]
    return Puzzle(start, rearranged(start, goal), partial=partial)


def maze(rng, height, width):
    """One piece among scattered walls, with room for long slides and for every edge."""
    cells = list(product(range(height), range(width)))
    shape = rng.choice(
        [s for s in RECTANGLES + BENT + SPLIT if s.height <= height and s.width <= width]
    )
    places = [Piece(*cell, shape) for cell in cells]
    places = [piece for piece in places if set(piece.cells) <= set(cells)]
    ends = [places[-1], rng.choice([places[0], rng.choice(places)])]
    rng.shuffle(ends)
    density = 1 / len(cells) if 1 in (height, width) else 0.15 / len(shape.cells)
    walls = {cell for cell in cells if rng.random() < density} - {*ends[0].cells, *ends[1].cells}
    return Puzzle(*(Board(height, width, [piece], walls=walls) for piece in ends))


def embedded(puzzle, height, width, *, corner, filler_kinds=0):
    """The same puzzle in the first or last corner of a larger board.

    The rest is wall or, behind a fence, 1x1 pieces of `filler_kinds` kinds with no room to move.
    """
    small = puzzle.start
    top, left = (0, 0) if corner == "first" else (height - small.height, width - small.width)

    def area(margin):
        rows = range(top - margin, top + small.height + margin)
        return set(product(rows, range(left - margin, left + small.width + margin)))

    cells = set(product(range(height), range(width)))
    outside = cells - area(1) if filler_kinds else set()
    filler = [
        Piece(*cell, UNIT, chr(0x100 + index % filler_kinds), True)
        for index, cell in enumerate(sorted(outside))
    ]
    walls = cells - outside - area(0) | {(row + top, col + left) for row, col in small.walls}

    def moved(board):
        return [p._replace(row=p.row + top, col=p.col + left) for p in board.pieces]

    doors = {name: {(r + top, c + left) for r, c in cells} for name, cells in small.doors.items()}
    rules = small._rules | {"walls": walls, "doors": doors}
    start = Board(height, width, moved(small) + filler, **rules)
    extra = [] if puzzle.partial else filler
    goals = [rearranged(start, moved(goal) + extra) for goal in puzzle.goals]
    return Puzzle(start, goals, partial=puzzle.partial)
