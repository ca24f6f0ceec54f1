"""What a pack promises, checked without the code that makes it."""

import errno
import functools
import json
import os
import pickle
import threading
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import slide
from slide import Board, InvalidPuzzle, Puzzle, reference
from slide.solving.level_names import level_names
from slide.solving.presets import PRESETS

ORDERS = {
    "rush-hour": {"preset": "rush-hour", "length": (3, 14), "count": 12},
    "walls": {"preset": "rush-hour", "length": (14, 17), "count": 4, "walls": 1},
    "rush-hour in steps": {"preset": "rush-hour", "length": (9, 21), "count": 4, "metric": "steps"},
    "klotski": {"preset": "klotski", "length": (3, 17), "count": 8},
    "klotski in slides": {"preset": "klotski", "length": (8, 20), "count": 3, "metric": "straight"},
}
each_order = pytest.mark.parametrize("order", ORDERS)


@functools.cache
def pack_of(order):
    return slide.design(**ORDERS[order], seed=1)


def lengths(pack):
    return [level.length for level in pack.levels]


def shortest(puzzle, metric):
    return getattr(slide.search(puzzle, optimal=metric, threads=1).length, metric)


def rows_of(puzzle):
    return json.loads(slide.to_text(puzzle, "json"))["start"]


def redrawn(puzzle, rows):
    line = json.loads(slide.to_text(puzzle, "json")) | {"start": rows}
    line["goal"] = [row.replace("#", ".") for row in line["goal"]]
    return slide.parse(json.dumps(line))


def mirrored(puzzle):
    return redrawn(puzzle, [row[::-1] for row in rows_of(puzzle)])


def with_one_less(puzzle):
    """The puzzle without each of its walls, and each piece but the goal's."""
    rows = rows_of(puzzle)
    for name in set("".join(rows)) - set("A.#"):
        yield redrawn(puzzle, [row.replace(name, ".") for row in rows])
    for at, col in puzzle.start.walls:
        rest = f"{rows[at][:col]}.{rows[at][col + 1 :]}"
        yield redrawn(puzzle, [*rows[:at], rest, *rows[at + 1 :]])


def count_shortest(explored, board):
    @functools.cache
    def ways(number):
        board = explored.board(number)
        nearer = {explored.number(board.apply(move)) for move in explored.best_moves(board)}
        return sum(map(ways, nearer)) or 1

    return ways(explored.number(board))


def repeats(pack):
    """How many levels an earlier one slides into, or into whose mirror image."""
    starts = [(puzzle.start, mirrored(puzzle).start) for puzzle in pack]
    later = set()
    for index, puzzle in enumerate(pack):
        if index not in later:
            explored = slide.explore(puzzle)
            others = range(index + 1, len(pack))
            later |= {it for it in others if any(start in explored for start in starts[it])}
    return len(later)


def assert_is_as_stated(level):
    explored = slide.explore(level.puzzle, metric=level.metric)
    start = level.puzzle.start
    assert explored.distance(start) == level.length
    assert explored.states == level.positions
    assert count_shortest(explored, start) == level.shortest_solutions


def assert_needs_everything(level):
    for rest in with_one_less(level.puzzle):
        assert shortest(rest, level.metric) < level.length, f"{level.puzzle}\n\n{rest}"


@each_order
def test_the_figures_are_right(order):
    assert len(pack_of(order)) == ORDERS[order]["count"]
    for level in pack_of(order).levels:
        assert_is_as_stated(level)


@each_order
def test_the_reference_solver_agrees(order):
    level = min(pack_of(order).levels, key=lambda level: level.positions)
    solution = reference.solve(level.puzzle, optimal=level.metric)
    assert getattr(slide.check(level.puzzle, solution).length, level.metric) == level.length


@each_order
def test_nothing_is_there_for_nothing(order):
    for level in pack_of(order).levels:
        assert_needs_everything(level)


@each_order
def test_the_seed_alone_decides(order):
    lines = slide.to_text(pack_of(order), "json")
    assert slide.to_text(slide.design(**ORDERS[order], seed=1, threads=5), "json") == lines
    assert slide.design(**ORDERS[order], seed=2) != pack_of(order)


@pytest.mark.parametrize(
    ("preset", "length", "count"), [("rush-hour", 3, 25), ("rush-hour", 2, 5), ("klotski", 9, 15)]
)
def test_no_level_slides_into_another(preset, length, count):
    pack = slide.design(preset=preset, length=length, count=count, seed=1)
    assert (len(pack), repeats(pack), pack.notes) == (count, 0, ())


def test_levels_share_a_cluster_only_when_the_preset_runs_out():
    # Two clusters have starts of 100 moves or more, and their mirror images.
    pack = slide.design(preset="klotski", length=(100, 104), count=5, seed=1)
    assert (lengths(pack), repeats(pack)) == ([100, 101, 102, 103, 104], 3)
    assert "3 levels with the pieces of another" in pack.notes[0]


# The red car alone has three starts, and the climbs may miss the one with its whole row free.
@pytest.mark.parametrize(
    ("preset", "starts", "count"),
    [("rush-hour", {2, 3}, 16), ("klotski", {7}, 32), ("fifteen", {1}, 12)],
)
def test_a_length_that_runs_out_leaves_its_share_to_the_others(preset, starts, count):
    pack = slide.design(preset=preset, length=(1, 4), count=count, seed=1)
    assert lengths(pack).count(1) in starts
    assert (len(pack), len(set(pack)), pack.reason) == (count, count, None)
    short = slide.design(preset=preset, length=1, count=9, seed=1)
    assert len(short) in starts
    assert short.reason == "no more levels of these lengths were found"


def test_rush_hour_fits_the_boxed_game():
    for puzzle in [*pack_of("rush-hour"), *pack_of("walls")]:
        sizes = Counter(len(piece.cells) for piece in puzzle.start.pieces)
        assert sizes <= Counter({2: 12, 3: 4})
        assert slide.parse(slide.to_text(puzzle, "rush-hour")) == puzzle
    assert {len(puzzle.start.walls) for puzzle in pack_of("rush-hour")} == {0}
    assert {len(puzzle.start.walls) for puzzle in pack_of("walls")} == {1}


def test_a_wall_that_makes_no_difference_is_left_out():
    pack = slide.design(preset="rush-hour", length=1, walls=1, seed=1)
    assert (pack[0].start.walls, len(pack.notes)) == (frozenset(), 1)


@pytest.mark.parametrize(
    ("length", "count", "expected"),
    [
        ((10, 30), 5, [10, 15, 20, 25, 30]),
        ((10, 12), 7, [10, 10, 10, 11, 11, 12, 12]),
        (range(10, 21, 10), 4, [10, 10, 20, 20]),
        ("11-12", 2, [11, 12]),
        (33, 2, [33, 33]),
    ],
)
def test_lengths_rise_and_spread_evenly(length, count, expected):
    pack = slide.design(preset="fifteen", length=length, count=count, seed=1)
    assert lengths(pack) == [shortest(puzzle, "steps") for puzzle in pack] == expected


def test_no_tiles_are_mirror_images():
    def flipped(board):
        # Tile 4r + c + 1 has its home at (r, c).
        names = {str(n + 1): str(n % 4 * 4 + n // 4 + 1) for n in range(15)}
        tiles = (it._replace(row=it.col, col=it.row, name=names[it.name]) for it in board.pieces)
        return Board(4, 4, tiles)

    # There are 54 starts of five steps.
    pack = slide.design(preset="fifteen", length=5, count=40, seed=1)
    starts = {puzzle.start for puzzle in pack}
    assert len(starts | set(map(flipped, starts))) == 2 * len(pack) == 54
    assert {level.positions for level in pack.levels} == {10_461_394_944_000}


def test_the_shortest_solutions_of_tiles_are_counted():
    eight = slide.load("eight")
    explored, random = slide.explore(eight), Random(1)
    for number in [*random.sample(range(explored.states), 20), explored.states - 1]:
        board = explored.board(number)
        count = Puzzle(board, eight.goal)._engine().count_shortest
        expected, length = count_shortest(explored, board), explored.distance(board)
        assert [count(length, threads=threads) for threads in (1, 3)] == [expected] * 2


def test_a_level_of_tiles_has_the_solutions_of_its_nearer_neighbours():
    pack = slide.design(preset="fifteen", length=36, count=4, seed=1)
    for puzzle, _, length, _, solutions in pack.levels:
        near = (Puzzle(puzzle.start.apply(it), puzzle.goal) for it in puzzle.start.legal_moves())
        nearer = [it for it in near if shortest(it, "steps") < length]
        assert solutions == sum(it._engine().count_shortest(length - 1) for it in nearer) > 0


@pytest.mark.parametrize("preset", PRESETS)
def test_each_level_has_a_name_of_its_own(preset):
    names = list(islice(level_names(preset, Random(1)), 10_000))
    assert len(set(names)) == len(names)
    assert not [name for name in names[:1500] if name[-1].isdigit()]


@each_order
def test_a_pack_is_stored_whole(order, tmp_path):
    pack, file = pack_of(order), tmp_path / "pack.jsonl"
    file.write_text(slide.to_text(pack, "json"))
    for again in slide.load_pack(file), pickle.loads(pickle.dumps(pack)):
        assert again.levels == pack.levels
        assert [it.name for it in again] == [it.name for it in pack]
    assert len({puzzle.name for puzzle in pack}) == len(pack)


@pytest.mark.parametrize(
    ("preset", "length"), [("rush-hour", (5, 50)), ("klotski", (20, 40)), ("fifteen", (10, 70))]
)
def test_a_stop_keeps_the_levels_so_far(preset, length):
    cancel, reported = threading.Event(), []

    def cancel_at_a_level(progress):
        reported.append(progress.depth)
        if progress.depth:
            cancel.set()

    options = {"cancel": cancel, "progress": cancel_at_a_level}
    pack = slide.design(preset=preset, length=length, count=100, seed=1, **options)
    assert 0 < reported[-1] <= len(pack) < 100
    assert pack.reason == "the search was cancelled"
    assert lengths(pack) == sorted(lengths(pack))
    assert shortest(pack[-1], "moves") == lengths(pack)[-1]


@pytest.mark.parametrize("order", ["rush-hour", "klotski"])
def test_threads_give_way_to_a_memory_limit(order):
    assert slide.design(**ORDERS[order], seed=1, threads=32, memory_limit="16M") == pack_of(order)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "chess"}, "preset must be one of"),
        ({"length": (40, 20)}, "must rise"),
        ({"length": 0}, "at least 1 move, not 0"),
        ({"length": (20, 52)}, "at most 51 moves, not 52"),
        ({"length": 139, "preset": "klotski"}, "at most 138 moves"),
        ({"length": (1, 10**30), "preset": "fifteen"}, "at most 80 moves"),
        ({"length": 2.5}, "whole number"),
        ({"count": 10_001}, "at most 10,000 levels"),
        ({"count": None}, "give a count"),
        ({"walls": 4}, "0 to 3 walls"),
        ({"walls": 1, "preset": "klotski"}, "only the rush-hour preset"),
        ({"pattern": slide.load("klotski")}, "takes the place of"),
        ({"pattern": slide.load("klotski"), "preset": None, "length": (1, 2)}, "needs a preset"),
    ],
)
def test_what_cannot_be_made_is_refused_at_once(options, cause):
    with pytest.raises(InvalidPuzzle, match=cause):
        slide.design(**{"preset": "rush-hour"} | options)


@pytest.mark.parametrize("name", ["rush-hour-levels", "klotski-levels"])
def test_a_bundled_pack_is_as_stated(name):
    pack = slide.load_pack(name)
    assert lengths(pack) == sorted(lengths(pack)) == [shortest(it, "moves") for it in pack]
    assert lengths(pack)[0] in (3, 4)
    assert len({puzzle.name for puzzle in pack}) == len(pack)
    for level in pack.levels[::7]:
        assert_is_as_stated(level)
        assert_needs_everything(level)


class TestCommand:
    @pytest.fixture(autouse=True)
    def _empty_folder(self, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)

    def test_it_writes_what_python_gives(self, run):
        line = "design --preset rush-hour --walls --length 14-17 --count 4 --seed 1"
        lines = slide.to_text(pack_of("walls"), "json")
        assert run(line) == (0, lines, "4 levels, of 14 to 17 moves. Seed: 1\n")
        assert run(f"{line} --output pack.jsonl")[:2] == (0, "")
        assert Path("pack.jsonl").read_text() == lines

    def test_it_draws_a_sheet(self, run):
        status, out, _ = run("design --preset fifteen --length 5-6 --count 2 --json -o sheet.svg")
        names = [json.loads(line)["name"] for line in out.splitlines()]
        assert (status, len(names)) == (0, 2)
        assert all(name in Path("sheet.svg").read_text() for name in names)

    @pytest.mark.parametrize("ending", [KeyboardInterrupt, MemoryError])
    def test_an_early_end_keeps_the_levels_so_far(self, run, monkeypatch, ending):
        def end_at_a_level(_, progress):
            if progress.depth:
                raise ending

        monkeypatch.setattr("slide.cli.progress.ProgressDisplay.__call__", end_at_a_level)
        status, _, err = run("design --preset rush-hour --length 5-50 --count 99 -o pack.jsonl")
        assert status == (130 if ending is KeyboardInterrupt else 3)
        assert err.startswith(f"{len(slide.load_pack('pack.jsonl'))} of 99 levels, of 5")

    @pytest.mark.parametrize("file", ["pack.jsonl", "sheet.svg"])
    def test_a_pack_that_cannot_be_written_is_printed(self, run, monkeypatch, file):
        line = "design --preset fifteen --length 5-6 --count 2 --seed 1"
        _, lines, summary = run(line)

        def fail(*_):
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "replace", fail)
        status, out, err = run(f"{line} --output {file}")
        assert (status, out, err.startswith(summary)) == (4, lines, True)

    def test_a_file_stays_if_no_level_is_made(self, run):
        Path("pack.jsonl").write_text("as it was")
        status, _, err = run("design --preset rush-hour --length 51 --time-limit 0 -o pack.jsonl")
        assert (status, Path("pack.jsonl").read_text()) == (3, "as it was")
        assert "pack.jsonl was not written" in err
        assert "raise --time-limit" in err

    @pytest.mark.parametrize(
        ("words", "cause"),
        [
            ("klotski --length 20-40", "needs --preset"),
            ("klotski --walls 1", "needs --preset"),
            ("klotski --preset klotski", "takes no PUZZLE"),
            ("--preset klotski --axis-locked", "takes no --axis-locked"),
            ("--preset klotski --length 20-", "nor a range"),
            ("--preset klotski -o game.html", "slide export"),
            ("--preset klotski --all", "give a count"),
            ("--preset klotski -o nowhere/pack.jsonl", "folder does not exist"),
        ],
    )
    def test_mistakes(self, run, words, cause):
        status, out, err = run(f"design {words}")
        assert (status, out, cause in err) == (2, "", True), err
