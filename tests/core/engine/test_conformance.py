"""Every registered engine, by itself, against the reference solver. A new one needs no new test."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest
from hypothesis import given

import rules
from methods import MS, in_two_rooms, jumbled, random_board, run, scrambled, with_goal
from slide import Board, Piece, Puzzle, _core, reference
from slide.model.moves import METRICS, unpack
from strategies import UNIT, described, puzzles, rearranged, ruled_puzzles, shuffled, walled_in
from trays import tiles

each_engine = pytest.mark.parametrize("engine", _core.engines())
SHARE = 2 * MS


def fluid_only(rng):
    cells = list(product(range(3), range(3)))
    rng.shuffle(cells)
    walls, free, count = cells[:2], cells[2:], rng.randint(1, 6)
    start, goal = ([Piece(*cell, UNIT) for cell in rng.sample(free, count)] for _ in range(2))
    return Puzzle(Board(3, 3, start, walls=walls), Board(3, 3, goal))


def narrow(rng):
    board = random_board(rng, rng.choice([(1, 8), (8, 1), (2, 5)]), rng.randint(2, 4))
    board, _ = walled_in(rng, board, lambda cell: cell)
    return with_goal(rng, board, shuffled(rng, board), partial=rng.random() < 0.3)


def lacking(rng):
    puzzle = jumbled(rng, partial=False)
    return Puzzle(rearranged(puzzle.start, puzzle.start.pieces[1:]), puzzle.goal)


@cache
def pool():
    """Puzzles of every kind that some engine decides, with a shortest solution in each metric."""
    rng = Random(1)
    found = [jumbled(rng, partial=partial) for partial in [False, True] * 30]
    found += [make(rng) for make in [fluid_only, narrow, narrow, lacking] * 10]
    found += [tiles(rng, size) for size in [(2, 2), (2, 2), (2, 3), (3, 2)] * 4]
    found += [in_two_rooms(rng, partial=partial) for partial in [False, True] * 3]
    return [
        (it, {metric: reference.solve(it, optimal=metric) for metric in METRICS}) for it in found
    ]


def conforms(engine, puzzle, metric, shortest):
    """The engine's outcome, which agrees with a shortest solution in `metric`, or None."""
    outcome = run(puzzle, engine, optimal=metric, share=SHARE, threads=1)
    if outcome.status != "stopped":
        assert (outcome.status == "solved") == (shortest is not None), described(puzzle)
    if outcome.status == "unsolvable":
        assert outcome.reason
    elif shortest is not None:
        least = getattr(rules.replay(puzzle, shortest), metric)
        bounds = outcome.min_length or (0, 0, 0)
        assert bounds[METRICS.index(metric)] <= least, described(puzzle)
        if outcome.status == "solved":
            length = rules.replay(puzzle, unpack(outcome.slides))
            assert length == outcome.length
            assert outcome.optimal != metric or getattr(length, metric) == least, described(puzzle)
    return outcome


def decided(engine):
    """Some of the puzzles that the engine itself decides, with its outcomes."""
    outcomes = ((puzzle, run(puzzle, engine, share=SHARE, threads=1)) for puzzle, _ in pool())
    found = [(it, end) for it, end in outcomes if end.status != "stopped" and end.engine == engine]
    assert len(found) >= 5, "add puzzles for this engine to the pool"
    return found[:: len(found) // 5]


def answer(outcome):
    return outcome.status, outcome.slides, outcome.optimal, outcome.reason


@each_engine
def test_it_decides_its_part_of_the_pool_as_the_reference_does(engine):
    endings = Counter()
    for (puzzle, shortest), metric in product(pool(), METRICS):
        outcome = conforms(engine, puzzle, metric, shortest[metric])
        endings[outcome.engine, outcome.status] += 1
    assert endings[engine, "solved"] + endings[engine, "unsolvable"] >= 15


@given(puzzles() | ruled_puzzles())
def test_none_contradicts_the_reference(puzzle):
    shortest = reference.solve(puzzle, optimal="steps")
    for engine in _core.engines():
        conforms(engine, puzzle, "steps", shortest)


@each_engine
def test_threads_and_portable_code_change_no_answer(engine):
    for puzzle, outcome in decided(engine):
        again = run(puzzle, engine, share=SHARE, threads=3, portable=True, eager=True)
        assert answer(again) == answer(outcome)


@each_engine
def test_a_memory_limit_stops_it_or_changes_nothing(engine):
    for puzzle, outcome in decided(engine):
        tight, ample = (run(puzzle, engine, share=SHARE, memory_limit=it) for it in (1, 64 << 20))
        assert tight.stop == "memory_limit" or answer(tight) == answer(outcome)
        assert answer(ample) == answer(outcome)


@each_engine
def test_it_heeds_the_budget_within_its_turn(engine):
    outcome = run(scrambled(Random(1), (12, 12), steps=200), engine, time_limit=0)
    # These end at once on such a board. So does one that the schedule leaves out.
    has_work = outcome.engine not in ("inventory", "order", "parity")
    assert outcome.stop == ("time_limit" if has_work else "undecided")
