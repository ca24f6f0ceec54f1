"""Parts of a board that cannot affect each other, each as a puzzle of its own."""

from collections import Counter
from itertools import product
from random import Random

import pytest

import rules
import slide
from methods import MS, in_two_rooms, jumbled, run
from slide import Board, Piece, Puzzle, Shape, reference
from slide.model.moves import METRICS
from strategies import described, drawn, rearranged


def side_by_side(puzzles, fence):
    """The puzzles in rooms of one board. Between them is wall, or else a piece that is stuck."""
    height = max(puzzle.start.height for puzzle in puzzles)
    ends, walls, left = ([], []), set(), 0
    for number, puzzle in enumerate(puzzles, 1):
        room = puzzle.start
        for pieces, board in zip(ends, (room, puzzle.goal), strict=True):
            pieces += [it._replace(col=it.col + left, name=it.label) for it in board.pieces]
        walls |= {(row, col + left) for row, col in room.walls}
        walls |= set(product(range(room.height, height), range(left, left + room.width)))
        left += room.width + 1
        if number < len(puzzles) and fence == "wall":
            walls |= {(row, left - 1) for row in range(height)}
        elif number < len(puzzles):
            for pieces in ends:
                pieces.append(Piece(0, left - 1, Shape.of((row, 0) for row in range(height))))
    start = Board(height, left - 1, ends[0], walls=walls)
    return Puzzle(start, rearranged(start, ends[1]), partial=any(it.partial for it in puzzles))


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("make", [in_two_rooms, jumbled])
def test_it_agrees_with_the_reference_solver(make, partial):
    rng, endings = Random(1), Counter()
    for metric in METRICS * 50:
        puzzle = make(rng, partial=partial)
        outcome, best = (
            run(puzzle, "parts", optimal=metric),
            reference.solve(puzzle, optimal=metric),
        )
        if outcome.status != "stopped":
            assert (outcome.status == "solved") == (best is not None), described(puzzle)
        if outcome.optimal == metric:
            length = outcome.length[slide.Length._fields.index(metric)]
            assert length == getattr(rules.replay(puzzle, best), metric), described(puzzle)
        endings[outcome.status] += 1
        endings["shortest"] += outcome.optimal == metric
    assert endings["unsolvable"] > 25
    assert make is jumbled or endings["shortest"] > 25


def pair(start, goal, **rules):
    return Puzzle(drawn(start, **rules), drawn(goal, **rules))


HOPELESS = {
    "search": pair("aab./aac./deeg", "deeg/aab./aac."),
    "order": pair("ab.../ab...", "ba.../ba...", distinct="ab"),
    "parity": pair("abc/de.", "bac/de.", distinct="abcde"),
}


@pytest.mark.parametrize("fence", ["wall", "piece"])
@pytest.mark.parametrize("small", HOPELESS.values(), ids=HOPELESS)
def test_a_small_part_with_no_solution_is_found_beside_a_hard_one(small, fence):
    assert reference.solve(small) is None
    hard = slide.generate_tiles(24, 24, seed=1)
    outcome = side_by_side([hard, small], fence)._engine().search(threads=1)
    assert outcome.status == "unsolvable"
    assert run(side_by_side([hard, small], fence), "parts", share=5 * MS).reason.startswith(
        f"nothing can enter or leave a part of rows 0 to {small.start.height - 1} and columns 25 to"
    )


def test_a_reason_counts_rows_and_columns_on_the_whole_board():
    start, goal = "######/##ab../##ab../######", "######/##ba../##ba../######"
    reason = run(pair(start, goal, distinct="ab"), "parts").reason
    assert "rows 1 to 2 and columns 2 to 5" in reason
    assert "piece a at row 1, column 2" in reason


def test_a_piece_that_the_goal_has_in_another_room_is_missed_without_advice():
    puzzle = pair("aa.#..b/...#.../..c#...", "...#..b/...#aa./..c#...")
    result = slide.search(puzzle)
    assert result.status == "unsolvable"
    assert "partial" not in result.reason
    assert "the pieces differ" in run(puzzle, "parts").reason


def test_rooms_that_are_easy_alone_are_solved_in_the_fewest_moves():
    klotski = slide.load("klotski")
    result = slide.search(side_by_side([klotski] * 6, "wall"), optimal="moves")
    assert (result.engine, result.length.moves, result.optimal) == ("parts", 6 * 81, "moves")


def test_lanes_that_never_cross_are_parts():
    start, goal = (
        "/".join(row.replace("x", it) for it in "abcdefgh") for row in ("xx....", "....xx")
    )
    outcome = run(pair(start, goal, axis_locked=True), "parts")
    assert (outcome.status, outcome.length[0]) == ("solved", 32)


def test_the_bounds_of_the_parts_add_up():
    rooms = [slide.load("klotski")] * 3 + [slide.generate_tiles(6, 6, seed=1)]
    result = slide.search(side_by_side(rooms, "wall"))
    assert (result.engine, result.optimal) == ("parts", None)
    assert 3 * 81 + 80 < result.lower_bound < result.length.moves


@pytest.mark.parametrize(("metric", "least"), [("steps", 116), ("straight", 90), ("moves", 81)])
def test_their_sum_never_exceeds_the_shortest_solution(metric, least):
    puzzle, index = side_by_side([slide.load("klotski")] * 3, "wall"), METRICS.index(metric)
    outcomes = [run(puzzle, "parts", optimal=metric, share=it * MS // 10) for it in range(1, 12)]
    assert least < max(it.min_length[index] for it in outcomes if it.min_length) <= 3 * least
