"""Doors, groups, locks and several goals, in every engine and proof."""

import re
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import differential
import rules
import slide
from methods import run, scrambled
from slide import Board, Piece, Puzzle, Shape, reference
from slide.model.moves import METRICS
from strategies import LONG, PATIENCE, UNIT, described, drawn, embedded, rearranged, ruled_puzzles


def puzzle_of(start, *goals, **options):
    board = drawn(start, **options)
    distinct = options.get("distinct", "")
    return Puzzle(board, [drawn(goal, distinct=distinct) for goal in goals], partial=True)


def fewest(puzzle, metric="steps"):
    result = slide.search(puzzle, optimal=metric)
    assert result.status != "stopped"
    return result.length and getattr(rules.replay(puzzle, result.solution), metric)


@pytest.mark.parametrize(
    ("start", "goals", "options", "steps"),
    [
        ("a../##./##.", [".../.../..a"], {"doors": {"a": [(1, 2)]}}, 4),
        ("ab./##./##.", [".../.../..a"], {"doors": {"a": [(1, 2)]}}, None),
        ("ab./##./##.", [".../.../..b"], {"doors": {"b": [(1, 2)]}}, 3),
        ("ab./##./##.", [".../.../..a"], {"doors": {"a": [(1, 2)], "b": [(1, 2)]}}, 3),
        ("a../b..", ["..a/..."], {"doors": {"b": [(0, 1)]}}, 6),
        ("ab.", ["..a"], {}, 1),
        ("ab.", ["..a"], {"groups": ["ab"]}, 1),
        ("abc.", ["...a"], {"groups": ["ab"]}, None),
        ("abc.", ["..a."], {"groups": ["ab"]}, 2),
        ("ab./...", ["..a/..."], {"locks": {"a": "horizontal"}}, 3),
        ("ab./...", [".../a.."], {"locks": {"a": "horizontal"}}, None),
        ("aa/..", ["../aa"], {"axis_locked": True, "locks": {"a": "vertical"}}, 1),
        ("a...", ["...a", ".a..", "..a."], {}, 1),
        ("a.#.", ["...a", ".a.."], {}, 1),
        ("a.#.", ["...a", "aa.."], {}, None),
    ],
)
@pytest.mark.parametrize("size", [None, (9, 11), (12, 13)])
def test_each_rule_means_what_it_says(start, goals, options, steps, size):
    puzzle = puzzle_of(start, *goals, **options)
    solution = reference.solve(puzzle)
    assert (solution and rules.replay(puzzle, solution).steps) == steps
    assert fewest(embedded(puzzle, *size, corner="last") if size else puzzle) == steps


def test_every_method_agrees_with_the_reference_solver():
    tally = Counter()
    faults = [it for n in range(1200) for it in differential.faults(n, tally, piece_rules=True)]
    assert faults == []
    for method in ["guided", "regions", "fluid", "placement", "sweep", "cloud", "order"]:
        assert tally[method, "solved"] >= 10, method
    for method in ["guided", "regions", "frozen", "jam", "relaxation", "order"]:
        assert tally[method, "unsolvable"] >= 10, method


@settings(max_examples=40)
@given(ruled_puzzles(symmetric=True), st.sampled_from(METRICS))
def test_exact_search_is_right_where_rules_keep_or_break_a_symmetry(puzzle, metric):
    solution = reference.solve(puzzle, optimal=metric)
    least = None if solution is None else rules.cost(rules.replay(puzzle, solution), metric)
    for strategy in differential.STRATEGIES:
        outcome = run(puzzle, "breadth-first", optimal=metric, strategy=strategy)
        found = outcome.length and rules.cost(slide.Length(*outcome.length), metric)
        assert found == least, described(puzzle)


@pytest.mark.parametrize(
    ("options", "goals", "is_symmetric"),
    [
        ({"doors": {"a": [(0, 0)], "b": [(0, 4)]}}, ["..c../....."], True),
        ({"doors": {"a": [(0, 0), (0, 4)]}}, ["..c../....."], False),
        ({"doors": {"c": [(0, 0), (0, 4)]}}, ["..c../....."], True),
        ({"doors": {"c": [(0, 0)]}}, ["..c../....."], False),
        ({"locks": {"a": "vertical", "b": "vertical"}}, ["..c../....."], True),
        ({"locks": {"a": "vertical"}}, ["..c../....."], False),
        ({}, [".c.../.....", "...c./....."], True),
        ({}, [".c.../.....", "....c/....."], False),
        ({}, [".c.../.....", "...c./.....", "c..../....."], False),
    ],
)
def test_mirror_images_count_once_only_where_the_rules_are_symmetric(options, goals, is_symmetric):
    # The bent pieces are each other's images, and the wall keeps c from every goal.
    puzzle = puzzle_of(
        "...../aa.bb/a...b/#####/..c..",
        *(f"{goal}/...../...../....." for goal in goals),
        distinct="c",
        **options,
    )
    reason = run(puzzle, "breadth-first", strategy="plain").reason
    assert ("mirror images" in reason) == is_symmetric


def test_the_checker_names_the_door_and_the_lock():
    puzzle = puzzle_of("ab../c...", "..../...c", doors={"a": [(0, 3)]}, locks={"c": "horizontal"})
    assert "may not enter the door at row 0, column 3" in slide.check(puzzle, [(0, 1, 0, 3)]).reason
    assert "along that axis" in slide.check(puzzle, [(1, 0, 0, 0)]).reason
    assert (0, 1, 0, 3) not in puzzle.start.legal_moves()
    assert (0, 1, 0, 2) in puzzle.start.legal_moves()


def test_no_solution_gives_a_reason_for_each_goal():
    reason = slide.search(puzzle_of("a.#.", "...a", "aa..")).reason
    assert re.fullmatch(
        r"none of the 2 goals .*Goal 1: .*pass.*Goal 2: the pieces differ.*", reason
    )


def test_a_full_goal_that_lacks_pieces_is_never_met_beside_others():
    start = drawn("ab..")
    puzzle = Puzzle(start, [drawn("a..."), drawn("..ab")])
    assert fewest(puzzle) == rules.replay(puzzle, reference.solve(puzzle)).steps == 4
    assert not slide.check(puzzle, [])


def crowd(side):
    """A large board, full but for a few holes, with a 2x2 piece in its first corner."""
    inner = scrambled(Random(side), (side, side), steps=0).start
    corner = {(0, 0), (0, 1), (1, 0), (1, 1)}
    kept = [p for p in inner.pieces if p.shape == UNIT and corner.isdisjoint(p.cells)]
    kept = [piece._replace(name=None, distinct=False) for piece in kept]
    return [Piece(0, 0, Shape.rectangle(2, 2), "M"), *kept]


def test_a_large_board_is_solved_through_its_door():
    side, (master, *others) = 30, crowd(30)
    start = Board(
        side + 3,
        side,
        [master, *others, Piece(side + 2, 5, UNIT)],
        walls=[(side, col) for col in range(side - 2)],
        doors={"M": [(side, side - 2), (side, side - 1)]},
    )
    puzzle = Puzzle(start, rearranged(start, [master._replace(row=side + 1, col=9)]), partial=True)
    result = slide.search(puzzle, time_limit=PATIENCE)
    assert result.engine == "placement"
    assert rules.replay(puzzle, result.solution) == result.length


def test_a_large_board_is_solved_by_the_last_of_many_goals():
    side, (master, *others) = 30, crowd(30)
    start = Board(side + 3, side, [master, *others], walls=[(side, col) for col in range(side)])
    walled_off = [master._replace(row=side + 1, col=col) for col in range(20)]
    goals = [rearranged(start, [it]) for it in (*walled_off, master._replace(row=20, col=20))]
    puzzle = Puzzle(start, goals, partial=True)
    assert slide.check(puzzle, slide.solve(puzzle, time_limit=PATIENCE))
    result = slide.search(Puzzle(start, goals[:-1], partial=True), time_limit=PATIENCE)
    assert result.status == "unsolvable"


def test_hard_goals_do_not_keep_guided_search_from_an_easy_one():
    """Each of the first goals has two tiles exchanged, which takes long to reach."""
    tiles = sorted(LONG.start.pieces)
    goals = [
        [*tiles[:at], a._replace(name=b.name), b._replace(name=a.name), *tiles[at + 2 :]]
        for at, (a, b) in enumerate(pairwise(tiles[:10]))
    ]
    goals.append(differential.walked(Random(1), LONG.start))
    small = Puzzle(LONG.start, [rearranged(LONG.start, goal) for goal in goals])
    # Filler makes the board so large that exact search gets no further turn.
    puzzle = embedded(small, 14, 14, corner="first", filler_kinds=1)
    result = slide.search(puzzle, time_limit=PATIENCE)
    assert result.engine != "breadth-first"
    assert slide.check(puzzle, result.solution)


@settings(max_examples=25)
@given(ruled_puzzles(max_height=4, max_width=4))
def test_explore_counts_positions_and_goals_by_the_rules(puzzle):
    board, exploration = puzzle.start, slide.explore(puzzle, metric="steps")
    positions = [rules.standing(board, it) for it in rules.reachable(board, 1000)]
    goals = [rules.standing(board, goal.pieces) for goal in puzzle.goals]
    assert exploration.states == len(positions)
    assert exploration.goals == sum(any(goal <= it for goal in goals) for it in positions)
    solution = reference.solve(puzzle)
    steps = None if solution is None else rules.replay(puzzle, solution).steps
    assert exploration.distance(board) == steps
    if exploration.hardest:
        hardest = Puzzle(exploration.hardest, puzzle.goals, partial=puzzle.partial)
        assert rules.replay(hardest, reference.solve(hardest)).steps == exploration.max_distance


@settings(max_examples=30)
@given(ruled_puzzles(solvable=True, max_height=3, max_width=3))
def test_designs_keep_the_rules_and_have_their_length(puzzle):
    designs = slide.design(puzzle, metric="steps", count=2, seed=1)
    assert designs
    for design in designs:
        assert (design.start._rules, design.goals) == (puzzle.start._rules, puzzle.goals)
        assert rules.replay(design, reference.solve(design)).steps == designs.length


@pytest.mark.parametrize("pieces", [None, [(1, 1)] * 2])
def test_design_lays_no_piece_beyond_a_door_that_it_cannot_pass(pieces):
    puzzle = puzzle_of("ab./#.#/...", ".../.../a..", doors={"a": [(1, 1)]})
    designs = [it for n in range(8) for it in slide.design(puzzle, pieces, length=n, count=None)]
    assert {p.row for it in designs for p in it.start.pieces if p.name != "a"} == {0}


def test_design_from_a_goal_alone_uses_every_room():
    goal = drawn(".b./#.#/a..", doors={"a": [(1, 1)]})
    designs = slide.design(goal, [(1, 1)] * 3, length=0, count=None)
    assert {p.row for it in designs for p in it.start.pieces if p.name != "a"} == {0, 2}


def test_design_adds_pieces_to_several_goals():
    puzzle = puzzle_of("aa../....", "..aa/....", "..../..aa", doors={"a": [(0, 3)]})
    [design] = slide.design(puzzle, [(1, 2), (1, 1), (1, 1)], metric="steps", seed=1)
    assert (len(design.start.pieces), design.goals) == (3, puzzle.goals)
    with pytest.raises(slide.InvalidPuzzle, match="every goal shows the same pieces"):
        slide.design(puzzle_of("aab.", ".aa.", "...b"), [(1, 2), (1, 1)])
