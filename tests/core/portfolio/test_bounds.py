"""The lower bounds of a result: when it has them, in which metric, and that they are true."""

import json
import pickle
import subprocess
import sys
import threading
from random import Random

import pytest
from hypothesis import given, settings

import rules
import slide
from methods import MS
from slide import Board, Length, Puzzle, _core, reference
from slide.model.moves import METRICS
from strategies import PATIENCE, drawn, puzzles, ruled_puzzles
from trays import tiles


def shortest(puzzle):
    if (solution := reference.solve(puzzle, optimal="steps")) is None:
        return None
    solutions = solution, *(reference.solve(puzzle, optimal=it) for it in METRICS[1:])
    return Length(*(rules.replay(puzzle, it)[index] for index, it in enumerate(solutions)))


def holds(bounds, least):
    return all(bound <= length for bound, length in zip(bounds or (0, 0, 0), least, strict=True))


@settings(max_examples=settings().max_examples // 4)
@given(puzzles() | ruled_puzzles())
def test_no_bound_exceeds_the_shortest_solution_in_any_metric(puzzle):
    if (least := shortest(puzzle)) is None:
        return
    search = puzzle._engine().search
    for metric in None, *METRICS:
        outcomes = [search(optimal=metric, time_limit=0)]
        outcomes += [search(optimal=metric, method="breadth-first", share=it) for it in (50, 2000)]
        outcomes += [search(optimal=metric, memory_limit=it << 10) for it in (8, 40, 200)]
        assert all(holds(it.min_length, least) for it in outcomes)
        assert (outcomes[0].min_length is None) == (least.steps == 0)
    assert all(holds(search(method=it, share=MS).min_length, least) for it in _core.engines())


@pytest.mark.parametrize("seed", range(12))
def test_spare_tiles_that_are_taken_as_alike_leave_it_true(seed):
    puzzle = tiles(Random(seed), (2, 3), holes=2, left_out=2)
    result = slide.search(puzzle, time_limit=0)
    assert holds(result.min_length, shortest(puzzle))


@pytest.mark.parametrize("metric", METRICS)
def test_a_resumed_search_begins_with_the_saved_bound(tmp_path, metric):
    puzzle, options = slide.load("klotski"), {"optimal": metric, "work_dir": str(tmp_path)}
    saved = puzzle._engine().search(eager=True, disk_limit=12_000, **options)
    resumed = slide.search(puzzle, time_limit=0, **options)
    assert 10 < resumed.lower_bound <= saved.min_length[METRICS.index(metric)]
    assert holds(resumed.min_length, (116, 90, 81))


def crossing(side=100, rows=10):
    """Rows of dominoes go from the top to the bottom. Also their number, and each one's steps."""
    boards = (
        Board(
            side, side, [(top + row, col, 1, 2) for row in range(rows) for col in range(0, side, 2)]
        )
        for top in (0, side - rows)
    )
    return Puzzle(*boards), rows * side // 2, side - rows


@pytest.mark.parametrize("metric", [None, *METRICS])
@pytest.mark.parametrize("cause", ["time_limit", "cancel"])
def test_a_search_that_stops_at_once_counts_every_piece_and_its_distance(metric, cause):
    (puzzle, pieces, distance), cancel = crossing(), threading.Event()
    cancel.set()
    result = slide.search(puzzle, optimal=metric, **{cause: cancel if cause == "cancel" else 0})
    assert (result.status, result.min_length) == ("stopped", (pieces * distance, pieces, pieces))
    assert result.lower_bound == getattr(result.min_length, metric or "moves")
    words = {
        None: "500 moves or 45,000 steps",
        "steps": "45,000 steps",
        "straight": "500 straight slides",
        "moves": "500 moves",
    }
    is_told = f"no solution has fewer than {words[metric]}" in result.reason
    assert is_told == (cause == "time_limit" or metric is not None)


@pytest.mark.parametrize(
    ("goal", "words"), [("b...a", "3 steps"), (".ba..", "2 moves"), ("...ba", "2 moves or 6 steps")]
)
def test_a_figure_that_adds_nothing_is_left_out(goal, words):
    boards = (drawn(it, distinct="ab") for it in ("ba...", goal))
    result = slide.search(Puzzle(*boards), time_limit=0)
    assert f"no solution has fewer than {words};" in result.reason


def test_a_stopped_search_has_the_matching_bound_around_walls():
    """Thirty pieces go around the end of a wall, which exact search is far from seeing."""
    wall = [(row, 30) for row in range(39)]
    puzzle = Puzzle(
        *(Board(40, 61, [(row, col, 1, 1) for row in range(30)], walls=wall) for col in (29, 31))
    )
    around = sum(2 * (39 - row) + 2 for row in range(30))
    result = slide.search(puzzle, optimal="straight", memory_limit="8M", time_limit=PATIENCE)
    assert (result.status, result.min_length.steps) == ("stopped", around)


@pytest.mark.parametrize(("goals", "has_flows"), [(1, True), (60, False)])
def test_flows_for_many_goals_do_not_hold_up_the_search(goals, has_flows):
    """Only a flow sees the way around the wall. No solution is proved in so little memory."""
    wall = [(row, 100) for row in range(249)]
    start, *ends = (
        Board(255, 255, [(10 * size, col, size, 2) for size in range(1, 7)], walls=wall)
        for col in (98, *range(101, 101 + goals))
    )
    result = slide.search(Puzzle(start, ends), optimal="straight", memory_limit="7M")
    assert (result.status, result.min_length.steps > 2000) == ("stopped", has_flows)


def test_an_unproved_solution_has_the_depth_of_exact_search():
    result = slide.search(slide.load("pandemonium"))
    assert result.optimal is None
    assert 10 < result.lower_bound == result.min_length.moves
    assert holds(result.min_length, (107, 88, 80))
    assert pickle.loads(pickle.dumps(result)).min_length == result.min_length


def test_built_tiles_have_at_least_their_manhattan_distance():
    puzzle = slide.generate_tiles(20, 20, seed=1)
    homes = {it.name: it for it in puzzle.goal.pieces}
    gaps = [
        (it.row - homes[it.name].row, it.col - homes[it.name].col) for it in puzzle.start.pieces
    ]
    result = slide.search(puzzle)
    assert sum(abs(rows) + abs(cols) for rows, cols in gaps) <= result.lower_bound
    assert result.lower_bound < result.length.moves


def test_a_proved_answer_has_none():
    swapped = Puzzle(drawn("ab.", distinct="ab"), drawn("ba.", distinct="ab"))
    for result in map(slide.search, [slide.load("klotski"), swapped]):
        assert (result.lower_bound, result.min_length) == (None, None)
        assert not {"lower_bound", "min_length"} & result.to_dict().keys()


def test_the_command_and_a_batch_show_it(tmp_path):
    def command(*arguments):
        words = [sys.executable, "-m", "slide", *arguments]
        return subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, check=True)

    (path := tmp_path / "tiles.txt").write_text(" ".join(map(str, [*range(2, 36), 1, 0])))
    least = slide.search(slide.load(path)).min_length
    assert least.steps == least.moves
    summary = f"No solution has fewer than {least.moves} moves."
    assert f"Not proved shortest. {summary}" in command("solve", path).stderr
    for arguments in ("solve", path, "--json"), ("batch", path):
        fields = json.loads(command(*arguments).stdout)
        assert (fields["lower_bound"], fields["min_length"]) == (least.moves, least._asdict())


@pytest.mark.parametrize("optimal", [None, "steps"])
@pytest.mark.parametrize("seed", range(4))
def test_an_unproved_solution_leaves_the_fluid_its_turn(seed, optimal):
    """On a line, `order` finds some solution first. The goal leaves a piece out."""
    rng = Random(seed)
    start, goal = (sorted(rng.sample(range(100), count)) for count in (25, 24))
    boards = (Board(1, 100, [(0, col, 1, 1) for col in cols]) for cols in (start, goal))
    puzzle = Puzzle(*boards, partial=True)
    kept = (start[:at] + start[at + 1 :] for at in range(25))
    least = min(sum(abs(a - b) for a, b in zip(cols, goal, strict=True)) for cols in kept)
    result = slide.search(puzzle, optimal=optimal, time_limit=PATIENCE)
    assert (result.optimal, rules.replay(puzzle, result.solution).steps) == ("steps", least)
