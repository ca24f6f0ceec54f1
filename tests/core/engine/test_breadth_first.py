"""Exact search against the reference solver, on every path through the engine."""

from math import isqrt
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import differential
import rules
import slide
from slide import Board, Puzzle, reference
from slide.model.moves import METRICS, unpack
from strategies import crowded, described, drawn, embedded, klotski_like, maze, puzzles, roomy

PATHS = [
    {"threads": 1},
    {"threads": 1, "strategy": "plain", "portable": True, "packed": True},
    {"threads": 1, "strategy": "bounded", "packed": True},
    {"threads": 2, "strategy": "bidirectional", "eager": True},
    {"threads": 3, "strategy": "bounded", "eager": True, "portable": True},
]
# Boards on either side of one and of two machine words.
WORD_EDGES = [
    *[(7, 9), (8, 8), (2, 32), (32, 2), (1, 64), (64, 1)],
    *[(5, 13), (13, 5), (1, 65), (65, 1)],
    *[(8, 16), (16, 8), (2, 64), (64, 2), (1, 128), (128, 1)],
    *[(3, 43), (43, 3), (1, 129), (129, 1)],
]


def reference_costs(puzzle):
    """The least cost in each metric, with its tie-break; None where there is no solution."""
    costs = dict.fromkeys(METRICS)
    for metric in METRICS:
        solution = reference.solve(puzzle, optimal=metric)
        if solution is None:
            break
        costs[metric] = rules.cost(rules.replay(puzzle, solution), metric)
    return costs


def assert_engine_finds(puzzle, costs, paths=PATHS):
    for metric, expected in costs.items():
        outcomes = [
            puzzle._engine().search(method="breadth-first", optimal=metric, **path)
            for path in paths
        ]
        first = outcomes[0]
        assert first.status == ("unsolvable" if expected is None else "solved"), metric
        if expected is not None:
            length = rules.replay(puzzle, unpack(first.slides))
            assert rules.cost(length, metric) == expected, metric
            assert (first.length, first.optimal) == (length, metric)
        for path, outcome in zip(paths, outcomes, strict=True):
            assert (outcome.status, outcome.slides) == (first.status, first.slides), (metric, path)


def assert_agrees(puzzle):
    print(described(puzzle))  # Shown only on failure.
    assert_engine_finds(puzzle, reference_costs(puzzle))


@given(puzzles(symmetric=False))
def test_random_puzzles(puzzle):
    assert_engine_finds(puzzle, reference_costs(puzzle))


@given(puzzles(symmetric=True))
def test_puzzles_with_mirror_symmetry(puzzle):
    assert_engine_finds(puzzle, reference_costs(puzzle))


@given(puzzles(), st.sampled_from([None, *METRICS]))
def test_public_search_whichever_method_it_picks(puzzle, optimal):
    result = slide.search(puzzle, optimal=optimal)
    metric = optimal or "moves"  # A small puzzle comes back with the fewest moves unasked.
    shortest = reference.solve(puzzle, optimal=metric)
    if shortest is None:
        assert (result.status, result.solution) == ("unsolvable", None)
        assert result.reason
    else:
        assert (result.status, result.optimal) == ("solved", metric)
        assert result.length == rules.replay(puzzle, result.solution)
        assert getattr(result.length, metric) == getattr(rules.replay(puzzle, shortest), metric)


@pytest.mark.parametrize("seed", range(12))
def test_deep_puzzles(seed):
    assert_agrees(klotski_like(Random(seed)))


@pytest.mark.parametrize("seed", range(24))
def test_ties_on_roomy_boards(seed):
    assert_agrees(roomy(Random(seed)))


def test_classic_layout():
    puzzle = Puzzle(
        drawn("baac/baac/deef/dghf/i..j"), drawn("..../..../..../.aa./.aa."), partial=True
    )
    assert_engine_finds(puzzle, {"steps": (116, 88), "straight": (90, 118), "moves": (81, 118)})


@pytest.mark.parametrize(("height", "width"), WORD_EDGES)
def test_crowded_boards_at_the_edge_of_a_word(height, width):
    rng = Random(f"{height}x{width}")
    for kinds in (1, 2, 4):
        assert_agrees(crowded(rng, height, width, kinds=kinds))


@pytest.mark.parametrize(("height", "width"), WORD_EDGES)
def test_open_boards_at_the_edge_of_a_word(height, width):
    rng = Random(f"{height}x{width}")
    for _ in range(2):
        assert_agrees(maze(rng, height, width))


@given(
    puzzles(),
    st.sampled_from([(8, 8), (5, 13), (13, 5), (8, 16), (16, 8), (10, 13), (5, 65), (65, 5)]),
    st.sampled_from(["first", "last"]),
    st.sampled_from([0, 1, 9, 300]),
)
def test_puzzles_in_the_corner_of_a_larger_board(puzzle, size, corner, filler_kinds):
    larger = embedded(puzzle, *size, corner=corner, filler_kinds=filler_kinds)
    assert_engine_finds(larger, reference_costs(puzzle))


def key_edges():
    """Counts of kinds, and of pieces and holes, whose key just fits or just overflows a word."""
    for key_bits in (64, 128):
        for kinds in (1, 2, 3, 4, 7, 8, 15, 16):
            fitting = key_bits // kinds.bit_length()
            if kinds + 2 <= fitting:
                yield from [(kinds, fitting), (kinds, fitting + 1)]


@pytest.mark.parametrize(("kinds", "things"), list(key_edges()))
def test_keys_at_the_edge_of_a_word(kinds, things):
    rng = Random(f"{kinds} kinds, {things} things")
    cells = things + (kinds > 1)
    width = isqrt(cells)
    height = -(-cells // width)
    # The taller board pairs the same key with a wider bitboard.
    for rows in (height, height + 64 // width):
        puzzle = crowded(rng, rows, width, kinds=kinds, things=things)
        board = puzzle.start
        assert len({(piece.shape, piece.label) for piece in board.pieces}) == kinds
        assert len(board.pieces) + len(rules.holes(board, board.pieces)) == things
        assert_agrees(puzzle)


@pytest.mark.parametrize(
    ("side", "kinds"), [(6, 31), (6, 32), (8, 61), (11, 64), (17, 255), (17, 256), (17, 257)]
)
def test_many_kinds(side, kinds):
    assert_agrees(crowded(Random(kinds), side, side, kinds=kinds))


@pytest.mark.parametrize(
    ("height", "width", "filler_kinds"), [(256, 256, 0), (256, 256, 300), (255, 5, 2), (5, 255, 2)]
)
def test_a_puzzle_in_the_last_corner_of_the_largest_boards(height, width, filler_kinds):
    puzzle = Puzzle(drawn("aab/ac./d.."), drawn("b../caa/da."))
    costs = reference_costs(puzzle)
    assert all(costs.values())
    larger = embedded(puzzle, height, width, corner="last", filler_kinds=filler_kinds)
    assert_engine_finds(larger, costs, [PATHS[0], PATHS[-1]])


@pytest.mark.parametrize(("height", "width"), [(250, 250), (256, 1), (1, 256), (255, 200)])
def test_one_large_piece_crosses_the_largest_board(height, width):
    down, right = 256 - height, 256 - width
    start = Board(256, 256, [(0, 0, height, width)])
    goal = Board(256, 256, [(down, right, height, width)])
    steps, slides = down + right, bool(down) + bool(right)
    expected = {"steps": (steps, 1), "straight": (slides, steps), "moves": (1, steps)}
    for metric, cost in expected.items():
        outcome = Puzzle(start, goal)._engine().search(method="breadth-first", optimal=metric)
        assert rules.cost(slide.Length(*outcome.length), metric) == cost
        assert unpack(outcome.slides)[-1][2:] == (down, right)


def framed(puzzle):
    """The puzzle in the corner of an 8x8 board, within a frame of walls."""
    return embedded(embedded(puzzle, 9, 9, corner="last"), 10, 10, corner="first")


def test_a_frame_of_walls_changes_no_solution_and_leaves_the_patterns(tmp_path):
    options = {"method": "breadth-first", "optimal": "moves", "strategy": "bounded"}
    rng, pruned = Random(1), 0
    for _ in range(60):
        _, small, _ = differential.case(rng, "moves", piece_rules=True)
        bare = embedded(small, 8, 8, corner="last")._engine().search(**options)
        puzzle = framed(small)
        outcome = puzzle._engine().search(**options)
        whole = puzzle._engine().search(work_dir=str(tmp_path), **options)
        assert (outcome.status, outcome.slides) == (whole.status, whole.slides)
        assert (outcome.length, outcome.states) == (bare.length, bare.states)
        pruned += outcome.states != whole.states
    assert pruned >= 10


def jam(rng, side):
    """Cars and trucks in their lanes, of which one has to reach the right-hand edge."""
    rows = [["."] * side for _ in range(side)]
    lane = rng.randrange(side)
    rows[lane][:2] = "**"
    names = list("abcdefghijklmnopqrstuvwxyz")
    for _ in range(400):
        length, (down, right) = rng.choice([2, 2, 3]), rng.choice([(0, 1), (1, 0)])
        row, col = (rng.randrange(side - (length - 1) * way) for way in (down, right))
        cells = [(row + at * down, col + at * right) for at in range(length)]
        has_room = sum(line.count(".") for line in rows) - length >= 5
        if has_room and (down or row != lane) and all(rows[r][c] == "." for r, c in cells):
            name = names.pop()
            for r, c in cells:
                rows[r][c] = name
    goal = ["." * (side - 2) + ("**" if row == lane else "..") for row in range(side)]
    start, goal = (
        drawn("/".join(map("".join, it)), distinct="*", axis_locked=True) for it in (rows, goal)
    )
    return Puzzle(start, goal, partial=True)


@pytest.mark.parametrize("side", [5, 6])
def test_locked_pieces_whose_keys_leave_out_the_empty_lanes(side):
    rng = Random(side)
    for _ in range(8):
        assert_agrees(jam(rng, side))


def test_an_upper_bound_saves_iterations_and_changes_no_solution():
    engine = slide.load("pandemonium")._engine()
    options = {"method": "breadth-first", "optimal": "moves", "threads": 2}
    # Only a search that is to run to its end asks the beam for a bound.
    leaping, stepping = engine.search(**options), engine.search(share=10**12, **options)
    assert (leaping.slides, leaping.length[2]) == (stepping.slides, 80)
    assert leaping.states < 0.8 * stepping.states


@pytest.mark.parametrize("side", [8, 14, 24, 36])
def test_the_way_back_does_not_get_lost_in_a_room_that_the_last_move_opens(side):
    # A queue of 20 makes way for a domino, which frees six more pieces to roam the room below.
    width = max(23, side)
    rows = ["#" * (width - 1) + name for name in "abcdef"]
    rows += ["#" * (width - 23) + ".ABCDEFGHIJKLMNOPQRSTzz", "#" * (width - 1) + "."]
    rows += ["#" * (width - side) + "." * side] * side
    # A piece in a room of its own widens the layers.
    rows[:5] = [("." if at else "g") + "...." + row[5:] for at, row in enumerate(rows[:5])]
    start = drawn("/".join(rows))
    goal = Board(len(rows), width, [(6, width - 3, 1, 2)], walls=start.walls)
    result = slide.search(Puzzle(start, goal, partial=True), optimal="moves", memory_limit="8M")
    assert (result.status, result.length.moves) == ("solved", 21)


def test_keys_with_marks_need_no_more_memory_or_work_than_packed_ones():
    tiles = slide.parse(
        "KMDC\nBAF.\nEIGH\nJNOL\n\nABCD\nEFGH\nIJKL\nMNO.", distinct="ABCDEFGHIJKLM"
    )
    options = {"method": "breadth-first", "optimal": "moves", "threads": 1}
    packed, marked = (
        tiles._engine().search(memory_limit=18 << 20, packed=it, **options) for it in (True, False)
    )
    assert (marked.status, marked.slides) == ("solved", packed.slides)
    blocks = "a.Bcc/ddBee/fgC.#/f.hhi/.Ajkk", "...C./.hh../....#/.kk../....."
    result = slide.search(Puzzle(*(drawn(it, distinct="ABC") for it in blocks), partial=True))
    assert (result.optimal, result.length.moves) == ("moves", 11)


def test_the_depth_that_is_shown_only_rises():
    depths = []
    options = {"method": "breadth-first", "optimal": "moves", "threads": 1, "portable": True}
    engine = slide.load("pandemonium")._engine()
    engine.search(progress=lambda _, depth, *rest: depths.append(depth), **options)
    assert depths == sorted(depths)
    assert 0 < depths[-1] < 80
