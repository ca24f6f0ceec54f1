"""Goals that are a few steps away, on boards too large to search."""

from itertools import product
from random import Random

import pytest

import rules
import slide
from methods import MS, run
from slide import Board, Piece, Puzzle
from strategies import BENT, PATIENCE, RECTANGLES, SPLIT, UNIT, drawn, embedded, rearranged
from trays import tiles

WAYS = (0, 1), (1, 0), (0, -1), (-1, 0)
FAMILIES = {
    "a few large pieces": {"shapes": RECTANGLES, "large": 0.05},
    "many large pieces": {"shapes": RECTANGLES, "large": 0.6},
    "odd shapes and walls": {"shapes": BENT + SPLIT, "large": 0.1, "walls": 0.05},
    "locks": {"shapes": RECTANGLES, "large": 0.5, "axis_locked": True},
    "colours": {"labels": 3},
    "numbers": {"labels": 10**6},
}


def filled(rng, side, holes, *, shapes=(), large=0, labels=0, walls=0, axis_locked=False):
    cells = [*product(range(side), repeat=2)]
    rng.shuffle(cells)
    shut = cells[holes : holes + int(walls * len(cells))]
    free, pieces = set(cells[holes + len(shut) :]), []
    for index, cell in enumerate(cells):
        label = (str(index % labels), True) if labels else ()
        for shape in rng.choice(shapes) if rng.random() < large else UNIT, UNIT:
            if free.issuperset((piece := Piece(*cell, shape, *label)).cells):
                free.difference_update(piece.cells)
                pieces.append(piece)
    return Board(side, side, pieces, walls=shut, axis_locked=axis_locked)


def walked(rng, board, steps, spots):
    """The pieces after so many steps around each of a few holes. No step undoes the last."""
    pieces, holes = [*board.pieces], set(rules.holes(board, board.pieces))
    owners = {cell: index for index, piece in enumerate(pieces) for cell in piece.cells}
    for top, left in rng.sample(sorted(holes), spots):
        back = None
        for _ in range(steps):
            near = sorted(it for it in holes if abs(it[0] - top) + abs(it[1] - left) <= 5)
            choices = []
            for (row, col), (down, right) in product(near, WAYS):
                index = owners.get((row - down, col - right))
                if index is not None and rules.axes(board, piece := pieces[index])[abs(down)]:
                    moved = piece._replace(row=piece.row + down, col=piece.col + right)
                    if moved != back and holes.issuperset({*moved.cells} - {*piece.cells}):
                        choices.append((index, moved))
            if choices:
                index, moved = rng.choice(choices)
                back, pieces[index] = pieces[index], moved
                holes = (holes | {*back.cells}) - {*moved.cells}
                owners = {cell: it for cell, it in owners.items() if it != index}
                owners |= dict.fromkeys(moved.cells, index)
    return pieces


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_short_walk_is_undone_in_about_as_many_steps(family, partial):
    rng, ratios = Random(1), []
    for holes, (steps, spots) in product([4, 30, 120], [(10, 1), (24, 1), (8, 4)]):
        start = filled(rng, 24, holes, **FAMILIES[family])
        goal = [it for it in walked(rng, start, steps, spots) if not partial or rng.random() < 0.7]
        puzzle = Puzzle(start, rearranged(start, goal), partial=partial)
        result = slide.search(puzzle, time_limit=PATIENCE)
        ratios.append(rules.replay(puzzle, result.solution).steps / (steps * spots))
    assert max(ratios) <= 2
    assert sum(ratios) <= len(ratios)


@pytest.mark.parametrize("optimal", [None, "steps", "straight", "moves"])
def test_steps_in_many_spots_are_proved_fewest(optimal):
    rng = Random(2)
    start = filled(rng, 40, 160, shapes=RECTANGLES, large=0.3, labels=10**6)
    puzzle = Puzzle(start, rearranged(start, walked(rng, start, 1, 25)))
    moved = len({*puzzle.goal.pieces} - {*start.pieces})
    result = slide.search(puzzle, optimal=optimal, time_limit=PATIENCE)
    assert moved > 20
    assert (result.engine, result.optimal) == ("nearby", optimal or "moves")
    assert rules.replay(puzzle, result.solution).moves == moved


def test_a_near_goal_is_found_beside_a_far_one_and_a_door():
    rng = Random(3)
    board = filled(rng, 20, 30, labels=10**6)
    (door, *_), owner = sorted(rules.holes(board, board.pieces)), board.pieces[0].name
    start = Board(20, 20, board.pieces, doors={owner: [door]})
    shut = Board(20, 20, board.pieces, walls=[door])
    far = [
        it._replace(name=to.name) for it, to in zip(start.pieces, start.pieces[::-1], strict=True)
    ]
    goals = [rearranged(start, it) for it in (far, walked(rng, shut, 8, 2))]
    puzzle = Puzzle(start, goals)
    result = slide.search(puzzle, time_limit=PATIENCE)
    assert (result.engine, rules.replay(puzzle, result.solution).steps <= 16) == ("nearby", True)


@pytest.mark.parametrize("size", [(12, 12), (30, 30)])
def test_a_far_goal_gets_no_search(size):
    outcome = run(tiles(Random(1), size, holes=5), "nearby", share=MS)
    assert (outcome.stop, outcome.tried, outcome.states) == ("undecided", [], 0)


def test_a_hard_spot_gets_a_second_look_once_another_method_has_taken_far_more_steps():
    for seed in range(100):
        rng = Random(seed)
        start = filled(rng, 12, 4, labels=10**6)
        puzzle = Puzzle(start, rearranged(start, walked(rng, start, 30, 1)))
        if [run(puzzle, "nearby", share=it * MS).stop for it in (4, 30)] == ["undecided", None]:
            break
    else:
        pytest.fail("every walk is easy")
    results = [slide.search(puzzle, threads=it, time_limit=PATIENCE) for it in (1, 3)]
    assert results[0].solution == results[1].solution
    assert (results[0].engine, results[0].length.steps <= 60) == ("nearby", True)


def test_it_gives_up_without_a_claim_where_pieces_cannot_pass():
    small = Puzzle(drawn("ab..", distinct="ab"), drawn("ba..", distinct="ab"))
    outcome = run(embedded(small, 20, 20, corner="last"), "nearby")
    assert (outcome.stop, outcome.states > 0) == ("undecided", True)
