"""`best`: the methods that shorten a solution in hand, and exact search between them.

`share` ends these searches after so much counted work, so nothing here depends on a clock.
"""

import threading
from random import Random

import pytest
from hypothesis import given, settings

import rules
import slide
from methods import MS, scrambled
from slide import Board, Puzzle, reference
from slide.model.moves import METRICS, unpack
from strategies import PATIENCE, embedded, puzzles, ruled_puzzles
from trays import tiles

PANDEMONIUM = slide.load("pandemonium")
# Its fewest steps, straight slides and moves.
FEWEST = 107, 88, 80
# One for each kind of beam, and two that are too large for any.
HARD = {
    "one word": lambda: PANDEMONIUM,
    "two words": lambda: scrambled(Random(1), (9, 10), steps=500),
    "four words": lambda: slide.load("random-12"),
    "tiles": lambda: slide.generate_tiles(5, 6, seed=1),
    "large": lambda: slide.load("random-32"),
    "many tiles": lambda: slide.generate_tiles(17, 17, seed=1),
}


def best(puzzle, metric, **options):
    """The outcome, whose solution is replayed and is either proved shortest or above its bound."""
    outcome = puzzle._engine().search(best=metric, **options)
    if outcome.status == "solved":
        at = METRICS.index(metric)
        assert slide.check(puzzle, outcome.slides) == (True, None, None, outcome.length)
        assert outcome.optimal == metric or outcome.min_length[at] < outcome.length[at]
        assert outcome.optimal in (metric, None)
    return outcome


@settings(max_examples=settings().max_examples // 2)
@given(puzzles() | ruled_puzzles())
def test_a_small_puzzle_gets_the_length_of_the_reference_solver(puzzle):
    for metric in METRICS:
        expected, outcome = reference.solve(puzzle, optimal=metric), best(puzzle, metric)
        assert (outcome.status, outcome.stop) == (
            "unsolvable" if expected is None else "solved",
            None,
        )
        if expected is not None:
            lengths = (rules.replay(puzzle, it) for it in (expected, unpack(outcome.slides)))
            assert len({getattr(it, metric) for it in lengths}) == 1
            assert outcome.optimal == metric


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("name", ["klotski", "century", "eight"])
def test_a_classic_gets_the_solution_of_optimal(name, metric):
    puzzle = slide.load(name)
    assert best(puzzle, metric).slides == puzzle._engine().search(optimal=metric).slides


@pytest.mark.parametrize(("metric", "fewest"), [*zip(METRICS, FEWEST, strict=True)])
def test_half_a_second_of_work_comes_near_the_optimum(metric, fewest):
    outcome, at = best(PANDEMONIUM, metric, share=500 * MS), METRICS.index(metric)
    assert outcome.min_length[at] <= fewest <= outcome.length[at] <= 1.1 * fewest


def test_walls_around_the_board_do_not_keep_the_beam_away():
    outcome = best(embedded(PANDEMONIUM, 20, 20, corner="last"), "moves", share=200 * MS)
    assert outcome.length[2] <= 1.1 * FEWEST[2]


@pytest.mark.parametrize(("name", "metric"), [*zip(HARD, METRICS * 2, strict=True)])
def test_it_beats_a_plain_search_alike_on_any_threads(name, metric):
    puzzle, at = HARD[name](), METRICS.index(metric)
    alone, *others = (best(puzzle, metric, share=100 * MS, threads=it) for it in (1, 2, 8))
    assert alone.length[at] < puzzle._engine().search().length[at]
    assert all((it.slides, it.engine) == (alone.slides, alone.engine) for it in others)


def test_more_work_never_gives_a_longer_solution_or_a_lower_bound():
    puzzle = HARD["four words"]()
    outcomes = [best(puzzle, "moves", share=it * MS) for it in (0, 40, 80)]
    assert outcomes[0].slides == puzzle._engine().search().slides
    lengths, bounds = [it.length[2] for it in outcomes], [it.min_length[2] for it in outcomes]
    assert (lengths, bounds) == (sorted(lengths, reverse=True), sorted(bounds))
    assert lengths[-1] < lengths[0]


@pytest.mark.parametrize("seed", range(4))
def test_the_beam_for_tiles_takes_any_goal_that_names_most_of_them(seed):
    rng = Random(seed)
    puzzle = tiles(rng, rng.choice([(4, 6), (7, 3), (2, 9)]), left_out=rng.randint(2, 4))
    plain, outcome = puzzle._engine().search(), best(puzzle, "steps", share=100 * MS)
    assert outcome.length[0] < plain.length[0]


def test_exact_search_ends_it_once_the_bound_meets_the_length():
    puzzle = slide.generate_tiles(4, 4, seed=0)
    assert puzzle._engine().search().optimal is None
    outcome = best(puzzle, "steps", time_limit=PATIENCE)
    assert (outcome.optimal, outcome.stop) == ("steps", None)
    assert outcome.length == puzzle._engine().search(optimal="steps").length


def test_the_matching_bound_can_end_it_too():
    start, goal = ([(row, col, 1, 1) for col in range(20)] for row in (0, 9))
    outcome = best(Puzzle(Board(40, 40, start), Board(40, 40, goal)), "moves", time_limit=PATIENCE)
    assert (outcome.optimal, outcome.length[2]) == ("moves", 20)


@pytest.mark.parametrize("name", HARD)
def test_a_cancel_leaves_the_best_so_far(name):
    cancel, heard = threading.Event(), []

    def watch(*fields):
        if fields[5] is not None:
            heard.append(fields[5:])
        if len(heard) > 1:
            cancel.set()

    outcome = best(HARD[name](), "steps", cancel=cancel, progress=watch, time_limit=PATIENCE)
    assert (outcome.status, outcome.stop) == ("solved", "cancelled")
    assert heard[-1][1] <= outcome.min_length[0] < outcome.length[0] <= heard[-1][0] <= heard[0][0]


def test_the_time_limit_leaves_the_best_so_far():
    puzzle = slide.generate_tiles(9, 9, seed=1)
    tries = (best(puzzle, "moves", time_limit=0.1 * 2**it) for it in range(10))
    outcome = next(it for it in tries if it.status == "solved")
    assert outcome.stop == "time_limit"


@pytest.mark.parametrize("name", ["one word", "tiles", "large"])
def test_it_keeps_its_solution_where_memory_is_short(name):
    puzzle, limit = HARD[name](), 12 << 20
    plain = puzzle._engine().search(memory_limit=limit)
    outcome = best(puzzle, "moves", memory_limit=limit, share=100 * MS)
    assert outcome.length[2] <= plain.length[2]


def test_it_ends_by_itself_once_every_method_is_short_of_memory():
    outcome = best(slide.load("klotski"), "moves", memory_limit=300 << 10, time_limit=PATIENCE)
    assert (outcome.status, outcome.stop, outcome.length[2]) == ("solved", "memory_limit", 81)


@pytest.mark.parametrize("other", [{"optimal": "moves"}, {"work_dir": "work"}])
def test_it_excludes_the_options_of_exact_search(other):
    with pytest.raises(ValueError, match="best cannot be combined"):
        best(PANDEMONIUM, "moves", **other)
