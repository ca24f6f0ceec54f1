"""What `best=` promises in Python. The engines behind it are tested with the core."""

import asyncio
import copy
import math
import pickle
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slide
from slide import reference
from slide.model.moves import METRICS
from slide.solving import options
from strategies import EVER_LONGER, PATIENCE, UNPROVABLE, drawn, ruled_puzzles

KLOTSKI = slide.load("klotski")


def cancelling_once_solved(heard):
    """Options that cancel a search as soon as it reports a solution."""
    cancel = threading.Event()

    def progress(now):
        heard.append(now)
        if now.best is not None:
            cancel.set()

    return {"cancel": cancel, "progress": progress, "time_limit": PATIENCE, "threads": 1}


@settings(max_examples=60)
@given(ruled_puzzles(), st.sampled_from(METRICS))
def test_with_time_enough_it_proves_the_reference_solvers_length(puzzle, metric):
    shortest = reference.solve(puzzle, optimal=metric)
    result = slide.search(puzzle, best=metric, time_limit=PATIENCE, threads=1)
    if shortest is None:
        assert (result.status, result.to_dict()["lower_bound"]) == ("unsolvable", None)
        return
    fewest = getattr(slide.check(puzzle, shortest).length, metric)
    assert (result.status, result.optimal, result.reason) == ("solved", metric, None)
    assert slide.check(puzzle, result.solution) == (True, None, None, result.length)
    assert getattr(result.length, metric) == result.to_dict()["lower_bound"] == fewest


@settings(max_examples=60)
@given(ruled_puzzles(), st.sampled_from(METRICS), st.sampled_from([1, 4000, 40_000, 400_000]))
def test_within_any_memory_it_claims_only_what_is_true(puzzle, metric, memory):
    shortest = reference.solve(puzzle, optimal=metric)
    fewest = math.inf if shortest is None else getattr(slide.check(puzzle, shortest).length, metric)
    result = slide.search(puzzle, best=metric, memory_limit=memory, time_limit=0.05, threads=1)
    if result.status == "unsolvable":
        assert shortest is None
        return
    assert 0 <= result.lower_bound <= fewest
    if result.status == "solved":
        assert slide.check(puzzle, result.solution) == (True, None, None, result.length)
        is_met = getattr(result.length, metric) == result.lower_bound
        assert result.optimal == (metric if is_met else None)


def test_every_way_to_solve_takes_it():
    start, goal = KLOTSKI.start, KLOTSKI.goal
    moves = slide.solve(KLOTSKI, best="steps", time_limit=PATIENCE)
    assert slide.check(KLOTSKI, moves).length.steps == 116
    assert slide.Solver(start, goal, partial=True).solve(best="steps", time_limit=PATIENCE) == moves
    waited = slide.search_async(KLOTSKI, best="steps", time_limit=PATIENCE)
    assert asyncio.run(waited).solution == moves


@pytest.mark.parametrize(("given", "used"), [(None, 10), (0, 0), (99, 99), (math.inf, math.inf)])
def test_the_time_limit_is_ten_seconds_unless_one_is_given(given, used):
    assert options.for_core({"best": "moves", "time_limit": given})["time_limit"] == used
    assert options.for_core({"optimal": "moves"})["time_limit"] is None


def test_at_the_time_limit_the_best_so_far_is_the_solution():
    tries = (slide.search(UNPROVABLE, best="straight", time_limit=it) for it in EVER_LONGER)
    result = next(it for it in tries if it.status != "stopped")
    assert (result.status, result.optimal, result.reason) == ("solved", None, None)
    assert 1 < result.lower_bound == result.min_length.straight < result.length.straight
    assert slide.check(UNPROVABLE, result.solution)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_without_a_solution_it_is_stopped_and_advises_nothing_that_it_excludes():
    result = slide.search(KLOTSKI, best="steps", memory_limit="20K")
    assert (result.status, result.solution, result.best_so_far) == ("stopped", None, None)
    assert 0 <= result.lower_bound <= 116
    assert "raise memory_limit=" in result.reason
    assert "optimal" not in result.reason
    assert "work_dir" not in result.reason


def test_a_cancelled_search_is_stopped_and_keeps_its_solution_apart():
    heard = []
    with pytest.raises(slide.SearchStopped, match=r"^the search was cancelled$") as caught:
        slide.solve(UNPROVABLE, best="steps", **cancelling_once_solved(heard))
    result = pickle.loads(pickle.dumps(caught.value.result))
    assert (result.status, result.solution, result.length) == ("stopped", None, None)
    kept = result.best_so_far
    assert (kept.status, kept.optimal, kept.lower_bound) == ("solved", None, result.lower_bound)
    assert slide.check(UNPROVABLE, kept.solution)
    assert 0 < heard[-1].lower_bound <= kept.lower_bound < kept.length.steps <= heard[-1].best


def test_ctrl_c_propagates():
    def interrupt(now):
        if now.best is not None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        slide.search(UNPROVABLE, best="moves", progress=interrupt, time_limit=PATIENCE, threads=1)


def test_progress_is_still_a_tuple_of_five():
    fields = ("beam", 7, 4000, 1.5, 1 << 20)
    now = slide.Progress(*fields, best=106, lower_bound=64)
    for each in now, copy.copy(now), pickle.loads(pickle.dumps(now)):
        assert (tuple(each), each.best, each.lower_bound) == (fields, 106, 64)
    assert repr(now).endswith("memory=1048576, best=106, lower_bound=64)")
    assert repr(slide.Progress(*fields)).endswith("memory=1048576)")
    assert (slide.Progress._make(fields).best, len(now._asdict())) == (None, 5)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"best": True}, "best must be 'steps', 'straight' or 'moves', not True"),
        ({"best": "move"}, "best must be .* not 'move'"),
        ({"best": "moves", "optimal": "moves"}, "give optimal= or best=, not both"),
        ({"best": "moves", "work_dir": "work"}, "best= .* takes no work_dir="),
    ],
)
def test_bad_options(given, message):
    with pytest.raises(ValueError, match=message):
        slide.search(drawn("a."), drawn(".a"), **given)


def test_grading_takes_no_best():
    with pytest.raises(TypeError, match="unexpected keyword argument 'best'"):
        slide.grade(KLOTSKI, None, best="moves")
