"""The methods together: who decides what, what is promised, and how a search ends undecided."""

import signal
from random import Random

import pytest
from hypothesis import given, settings

import rules
import slide
from slide import Board, Puzzle, reference
from slide.generator.boards import Boards, Recipe
from slide.model.moves import METRICS
from strategies import LONG, PATIENCE, embedded, puzzles


def scrambled(height, width, holes, sizes, seed=1):
    return Boards(Recipe(height, width, holes, *sizes), Random(seed)).scrambled().puzzle()


def row_of_units(length, shift):
    """An open board with far too many positions, whose lower bound is easily met."""
    start, goal = ([(row, col, 1, 1) for col in range(length)] for row in (0, shift))
    return Puzzle(Board(40, 40, start), Board(40, 40, goal))


def undecidable():
    """A tight board that keeps every method busy."""
    return scrambled(24, 24, 58, (5, 1, 1))


@given(puzzles())
def test_small_puzzles_get_the_fewest_moves_by_default(puzzle):
    expected = reference.solve(puzzle, optimal="moves")
    result = slide.search(puzzle)
    if expected is None:
        assert result.status == "unsolvable"
        assert result.reason
    else:
        best, found = (rules.replay(puzzle, it) for it in (expected, result.solution))
        assert rules.cost(found, "moves") == rules.cost(best, "moves")
        assert result.optimal == "moves"


@settings(max_examples=settings().max_examples // 2)
@given(puzzles())
def test_optimal_keeps_the_tie_break_where_exact_search_is_cheap(puzzle):
    walled_in = embedded(puzzle, 12, 13, corner="last")
    for metric in METRICS:
        expected = reference.solve(puzzle, optimal=metric)
        result = slide.search(walled_in, optimal=metric)
        assert (result.solution is None) == (expected is None)
        if expected is not None:
            best, found = rules.replay(puzzle, expected), rules.replay(walled_in, result.solution)
            assert rules.cost(found, metric) == rules.cost(best, metric)
            assert result.optimal == metric


@pytest.mark.parametrize(
    "recipe",
    [
        (6, 6, 4, (2, 1, 1)),
        (7, 7, 12, (3, 1, 1)),
        (9, 9, 3, (2, 1, 4)),
        (20, 20, 200, (5, 1, 1)),
        (2, 60, 12, (2, 1, 4)),
        (40, 40, 30, (1, 1, 1)),
    ],
)
def test_a_scramble_has_one_solution_on_any_threads_and_under_any_limits(recipe):
    puzzle = scrambled(*recipe)
    first = slide.search(puzzle, threads=1)
    assert rules.replay(puzzle, first.solution) == first.length
    for options in {"threads": 2}, {"threads": 5, "time_limit": 600, "memory_limit": "300M"}:
        again = slide.search(puzzle, **options)
        assert (again.solution, again.engine) == (first.solution, first.engine)


@pytest.mark.parametrize("seed", range(6))
def test_the_share_of_exact_search_ends_alike_however_its_layers_are_split(seed):
    engine = scrambled(5, 6, 5, (2, 1, 1), seed)._engine()
    plain, split = engine.search(threads=1), engine.search(threads=3, eager=True)
    assert (split.status, split.engine, split.slides) == (plain.status, plain.engine, plain.slides)


@pytest.mark.parametrize(("metric", "length"), [("steps", 20 * 9), ("moves", 20)])
def test_optimal_takes_a_built_solution_that_meets_the_bound(metric, length):
    puzzle = row_of_units(20, 9)
    result = slide.search(puzzle, optimal=metric, time_limit=PATIENCE)
    assert result.optimal == metric
    assert getattr(rules.replay(puzzle, result.solution), metric) == length


def test_a_solution_is_not_called_shortest_without_proof():
    puzzle = slide.load("pandemonium")
    result = slide.search(puzzle)
    assert rules.replay(puzzle, result.solution).moves > 80
    assert result.optimal is None


def test_a_stopped_search_says_what_it_tried_and_what_to_raise():
    class Enough(Exception):
        pass

    methods = set()

    def watch(progress):
        methods.add(progress.method)
        if len(methods) > 1:
            raise Enough

    with pytest.raises(Enough):
        slide.search(undecidable(), progress=watch, time_limit=PATIENCE)
    result = slide.search(undecidable(), time_limit=0.2)
    assert result.status == "stopped"
    assert "raise time_limit=" in result.reason
    assert result.engine in result.reason.partition("tried: ")[2]


@pytest.mark.parametrize(
    ("limit", "text"), [(1, "1 byte "), (900, "900 bytes"), ("3K", "3.0 KiB"), ("1M", "1.0 MiB")]
)
def test_a_memory_limit_is_named_in_a_fitting_unit(limit, text):
    reason = slide.search(LONG, optimal="moves", memory_limit=limit).reason
    assert text in reason
    assert "raise memory_limit=" in reason
    assert "without optimal=" in reason


def test_states_are_counted_within_a_layer():
    states_at_depth = {}

    def watch(progress):
        first = states_at_depth.setdefault(progress.depth, progress.states)
        if progress.depth is not None and first < progress.states:
            raise LookupError

    with pytest.raises(LookupError):
        slide.search(LONG, optimal="moves", threads=1, progress=watch, time_limit=PATIENCE)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
def test_a_signal_ends_a_scramble():
    engine = slide.load("klotski")._engine()
    handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            engine.scramble(2**62, 1)
    finally:
        signal.signal(signal.SIGVTALRM, handler)
