"""The order of pieces in lanes and corridors, against the reference solver."""

from collections import Counter
from itertools import product
from random import Random

import pytest

import rules
from methods import checked, run, with_goal
from slide import Board, Piece, Puzzle, Shape, reference
from strategies import RECTANGLES, TALL, UNIT, WIDE, described, drawn, rearranged, shuffled

PATHS = ["....../######", "..../###./....", ".#.../.#.#./...#.", "...#./.#.#./##.#."]
RINGS = ["..#/..#", ".../.#./...", "..../.##./....", "...#/.#../.##./...."]
FORKS = ["...../##.##", "..../.#.#/...#"]


def furnished(rng, floor, palette, count, **rules):
    """A drawn floor with up to `count` pieces, of which some are alike."""
    empty = drawn(floor)
    free, pieces = set(product(range(empty.height), range(empty.width))) - empty.walls, []
    for _ in range(20):
        label = rng.choice([None, "a", "b"])
        piece = Piece(*rng.choice(sorted(free)), rng.choice(palette), label, label is not None)
        if len(pieces) < count and set(piece.cells) < free:
            pieces.append(piece)
            free -= set(piece.cells)
    return Board(empty.height, empty.width, pieces, walls=empty.walls, **rules)


def reasons(rng, boards, partial):
    """Why shuffled goals are ruled out. Those at the end of a walk never are."""
    for board in boards:
        far = with_goal(rng, board, rules.reachable(board, 60)[-1], partial)
        assert run(far, "order").status != "unsolvable", described(far)
        yield checked(with_goal(rng, board, shuffled(rng, board), partial), "order").reason or ""


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize(("floors", "words"), [(PATHS, "the corridor"), (RINGS, "the ring")])
def test_it_is_sound_in_corridors_and_often_decides(floors, words, partial):
    rng, palette = Random(1), [UNIT, UNIT, UNIT, WIDE, TALL]
    boards = (furnished(rng, rng.choice(floors + FORKS), palette, 4) for _ in range(200))
    assert sum(words in reason for reason in reasons(rng, boards, partial)) >= 6


@pytest.mark.parametrize("partial", [False, True])
def test_it_decides_every_corridor_and_ring_of_units(partial):
    rng, endings = Random(2), Counter()
    for _ in range(120):
        floor = rng.choice(PATHS[:3] + ([] if partial else RINGS))
        board = furnished(rng, floor, [UNIT], rng.randint(2, 4))
        puzzle = with_goal(rng, board, shuffled(rng, board), partial)
        has_none = reference.solve(puzzle, optimal="steps") is None
        assert (run(puzzle, "order").status == "unsolvable") == has_none, described(puzzle)
        endings[has_none] += 1
    assert min(endings[True], endings[False]) > 20


@pytest.mark.parametrize("partial", [False, True])
def test_it_is_sound_in_lanes_and_often_decides(partial):
    rng, palette = Random(3), [*RECTANGLES[2:], Shape.of(product(range(2), range(3)))]
    floors = ["......./......./.......", "......./...#.../.......", ".../.../.../.../.#./..."]
    boards = (furnished(rng, rng.choice(floors), palette, 4, axis_locked=True) for _ in range(200))
    assert sum("are locked to" in reason for reason in reasons(rng, boards, partial)) >= 10


@pytest.mark.parametrize(
    ("start", "goal", "words"),
    [
        ("xx.yy./..a.../..a...", "yy.xx./..a.../..a...", "locked to row 0"),
        ("..x/..x/aa./..y/..y", "..y/..y/aa./..x/..x", "locked to column 2"),
        ("xxx.../xxx.yy/....../......", "...xxx/yy.xxx/....../......", "locked to row 1"),
        ("xx.yy#..../..........", "yy.xx#..../..........", "locked to row 0"),
        ("##x/..y/.##/...", "##y/..x/.##/...", "corridor that begins at row 0, column 2"),
        ("xyz/.#./...", "xzy/.#./...", "ring of cells at row 0, column 0"),
    ],
)
def test_it_names_the_place(start, goal, words):
    boards = (drawn(it, distinct="xyz", axis_locked="locked" in words) for it in (start, goal))
    assert words in checked(Puzzle(*boards), "order").reason


@pytest.mark.parametrize("swapped", [False, True])
def test_it_follows_a_corridor_that_winds_over_a_large_board(swapped):
    side = 101
    walls = {(row, col) for row in range(1, side, 2) for col in range(side)}
    walls -= {(row, side - 1 if row % 4 == 1 else 0) for row in range(side)}
    cells = [(row, col) for row in range(0, side - 2, 2) for col in range(side)]
    pieces = [Piece(*cell, UNIT, "ab"[at % 2], True) for at, cell in enumerate(cells)]
    start = Board(side, side, pieces, walls=walls)
    if swapped:
        pieces[-2:] = [
            it._replace(col=other.col)
            for it, other in zip(pieces[-2:], pieces[:-3:-1], strict=True)
        ]
    outcome = run(Puzzle(start, rearranged(start, pieces)), "order", share=500_000)
    assert (outcome.status == "unsolvable", "order" in outcome.tried) == (swapped, False)
