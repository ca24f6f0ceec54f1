"""Designing, against puzzles that are solved afresh."""

import json
import pickle
from collections import Counter, defaultdict
from itertools import product, repeat

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slide
from slide import Board, InvalidPuzzle, Puzzle, Shape
from slide.model.moves import METRICS
from strategies import drawn, puzzles, rearranged

GOAL = "..../..../..../.AA./.AA."


def klotski_set(tall, wide):
    return [(2, 2), *[(2, 1)] * tall, *[(1, 2)] * wide, *[(1, 1)] * 4]


def length_of(puzzle, metric):
    length = slide.search(puzzle, optimal=metric).length
    return None if length is None else getattr(length, metric)


def arrangements(board):
    """Every board with these pieces, by trying each piece at each place."""
    boards = {rearranged(board, [])}
    for piece in board.pieces:
        fuller = set()
        for fewer, row, col in product(boards, range(board.height), range(board.width)):
            try:
                fuller.add(rearranged(board, [*fewer.pieces, piece._replace(row=row, col=col)]))
            except InvalidPuzzle:
                continue
        boards = fuller
    return boards


@pytest.mark.parametrize(("tall", "wide", "hardest"), [(3, 2, 138), (4, 1, 93)])
def test_the_hardest_klotski_starts(tall, wide, hardest):
    designs = slide.design(drawn(GOAL), klotski_set(tall, wide), count=None)
    assert designs.length == hardest
    assert [length_of(puzzle, "moves") for puzzle in designs] == [hardest] * designs.total


def test_all_starts_of_sixty_moves():
    designs = slide.design(drawn(GOAL), klotski_set(3, 2), length=60, count=None, seed=1)
    assert len(set(designs)) == designs.total == 718
    assert {length_of(puzzle, "moves") for puzzle in designs[::8]} == {60}


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("start", "goal", "rules"),
    [
        ("aab/#.c/..c", ".../#../.aa", {}),
        ("aab/a.c/...", ".../.../..b", {"distinct": "b"}),
        ("aab./c.b./....", "..../..aa/....", {"axis_locked": True}),
        ("ab./cc.", ".cc/a.b", {}),
    ],
)
def test_it_finds_every_start_of_every_length(start, goal, rules, metric):
    pattern = Puzzle(drawn(start, **rules), drawn(goal, **rules), partial=True)
    by_length = defaultdict(set)
    for board in arrangements(pattern.start):
        puzzle = Puzzle(board, pattern.goal, partial=True)
        by_length[length_of(puzzle, metric)].add(puzzle)
    hardest = slide.design(pattern, metric=metric).length
    assert hardest == max(by_length.keys() - {None}) > 1
    for length in range(hardest + 2):
        designs = slide.design(pattern, length=length, metric=metric, count=None)
        assert Counter(designs) == Counter(by_length[length])


@settings(max_examples=25)
@given(puzzle=puzzles(), metric=st.sampled_from(METRICS), share=st.floats(0, 1))
def test_designs_have_the_length_asked_for(puzzle, metric, share):
    own = length_of(puzzle, metric)
    assume(own is not None)
    length = round(own * share)
    try:
        designs = slide.design(
            puzzle, length=length, metric=metric, count=3, seed=1, memory_limit="4M"
        )
    except slide.SearchStopped:
        assume(False)
    assert len(set(designs)) == min(3, designs.total) > 0
    for made in designs:
        assert rearranged(made.start, made.start.pieces) == made.start
        assert length_of(made, metric) == length


def test_lanes_can_be_kept():
    rules = {"axis_locked": True, "distinct": "a"}
    pattern = slide.Puzzle(
        drawn("..b./aab./..../.cc.", **rules), drawn("..../..aa/..../....", **rules), partial=True
    )

    def lanes(designs):
        return {(made.start.pieces[1].col, made.start.pieces[2].row) for made in designs}

    assert lanes(slide.design(pattern, length=1, count=None, keep_lanes=True)) == {(2, 3)}
    assert len(lanes(slide.design(pattern, length=1, count=None))) > 1


def test_the_seed_decides_the_puzzles():
    def draw(count, seed, order=1):
        pieces = klotski_set(4, 1)[::order]
        return slide.design(drawn(GOAL), pieces, length=5, count=count, seed=seed)

    assert draw(5, 1) == draw(5, 1, order=-1) == pickle.loads(pickle.dumps(draw(5, 1)))
    assert draw(9, 1)[:5] == draw(5, 1)[:] != draw(5, 2)[:]
    unseeded = draw(5, None)
    assert draw(5, unseeded.seed) == unseeded


def test_it_says_when_there_is_none():
    too_long = slide.design(slide.load("klotski"), length=10**30)
    assert (list(too_long), too_long.total) == ([], 0)
    assert too_long.reason.endswith("the hardest takes 93 moves")
    no_room = slide.design(drawn(".../.a./..."), [(1, 1), (2, 2)])
    assert (list(no_room), no_room.length) == ([], None)
    assert "no arrangement" in repr(no_room)


def test_pieces_of_any_shape_on_a_board_of_any_size():
    goal = Board(12, 12, [(0, 0, 1, 1)])
    designs = slide.design(goal, [(1, 1), Shape.of([(0, 1), (1, 0), (1, 1)])], metric="steps")
    assert length_of(designs[0], "steps") == designs.length >= 22


@pytest.mark.parametrize(
    ("pieces", "options", "cause"),
    [
        ([(1, 1)], {}, "must include the goal's 2x2"),
        ([(2, 2), (1, 5)], {}, "does not fit"),
        (repeat((2, 2)), {}, "more than the board's 20 cells"),
        ([(2, 2), 3], {}, "a piece must be"),
        ([(2, 2), (0, 1)], {}, "at least 1"),
        ([(2, 2)], {"length": -1}, "length must be at least 0"),
        ([(2, 2)], {"count": 0}, "count must be at least 1"),
        ([(2, 2)], {"seed": 1.5}, "whole number"),
        ([(2, 2)], {"keep_lanes": True}, "lanes"),
    ],
)
def test_a_bad_request(pieces, options, cause):
    with pytest.raises(InvalidPuzzle, match=cause):
        slide.design(drawn(GOAL), pieces, **options)


@pytest.mark.parametrize("limit", [{"time_limit": 0.02}, {"memory_limit": "1M"}])
def test_a_limit_is_not_taken_for_a_proof(limit):
    with pytest.raises(slide.SearchStopped):
        slide.design(Board(9, 9, [(0, 0, 1, 1)]), [(1, 1), (1, 2), (2, 1)] * 9, **limit)


def test_the_time_limit_holds_among_dead_ends():
    # Dominoes cannot cover a board that lacks two opposite corners.
    goal = Board(12, 12, [], walls=[(0, 0), (11, 11)])
    with pytest.raises(slide.SearchStopped, match="time limit"):
        slide.design(goal, [(1, 2)] * 35 + [(2, 1)] * 36, time_limit=0.02)


def test_the_command_prints_puzzles_that_can_be_read(run, tmp_path):
    line = f"design --goal {GOAL} --pieces 2x2,2x1:4,1x2,1x1:4 --length 30 --metric steps --seed 3"
    status, out, err = run(f"{line} --count 4")
    assert status == 0
    assert "starts of 30 steps. Seed: 3" in err
    assert [length_of(slide.parse(it), "steps") for it in out.splitlines()] == [30] * 4
    assert json.loads(out.splitlines()[0])["optimal"] == 30
    run(f"{line} --count 4 --output '{tmp_path / 'out'}'")
    assert (tmp_path / "out").read_text() == out


def test_the_command_keeps_walls_labels_and_locks(run):
    out = run(
        "design --goal '#.../..AA/..../....' --pieces 1x2:2,2x1 --axis-locked --distinct A"
    ).out
    made = slide.parse(out)
    assert (made.start.walls, made.start.axis_locked) == ({(0, 0)}, True)
    assert length_of(made, "moves") == json.loads(out)["optimal"] > 1


def test_the_command_draws_on_a_terminal(run):
    status, out, err = run("design klotski --count 3", terminal=True)
    assert (status, out.split()[:3]) == (0, ["1.", "2.", "Goal"])
    assert "2 of 2 starts of 93 moves, the hardest there is" in err
    assert "no more" in err


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("klotski --length 94", 1, "the hardest takes 93 moves"),
        ("klotski --memory-limit 1K", 3, "There may still be"),
        ("", 2, "either a PUZZLE"),
        (f"klotski --goal {GOAL}", 2, "either a PUZZLE"),
        (f"--goal {GOAL}", 2, "needs --pieces"),
        ("--goal ../A --pieces 1x1", 2, "--goal"),
        ("klotski --pieces 2by2", 2, "HEIGHTxWIDTH"),
        ("klotski --pieces 2x2:9", 2, "20 cells"),
        ("klotski --all --count 2", 2, "not both"),
    ],
)
def test_the_command_without_a_puzzle_to_give(run, line, status, message):
    ending = run(f"design {line}")
    assert (ending.status, ending.out) == (status, "")
    assert message in ending.err
