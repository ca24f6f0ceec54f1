"""Exploring, against the reference solver and the plain rules."""

import json
import pickle
import sys
from collections import Counter
from random import Random

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rules
import slide
from slide import Board, Puzzle, SolutionMove
from slide.model.moves import METRICS
from slide.solving.distance_table import CHUNK_BYTES
from strategies import PATIENCE, drawn, embedded, puzzles, rearranged

ENDLESS = Puzzle(
    drawn("abcd/efgh/ijkl/mn..", distinct="abcdefghijklmn"), drawn("..../" * 3 + "....")
)


def shortest(puzzle, board, metric):
    puzzle = Puzzle(board, puzzle.goal, partial=puzzle.partial)
    solution = slide.reference.solve(puzzle, optimal=metric)
    return None if solution is None else getattr(slide.check(puzzle, solution).length, metric)


def meets_goal(puzzle, pieces):
    wanted, present = rules.placed(puzzle.goal.pieces), rules.placed(pieces)
    return wanted <= present if puzzle.partial else wanted == present


def one_move_away(board, metric):
    """By the plain rules: the boards that one piece makes in one unit of the metric."""
    found = set()
    for index, piece in enumerate(board.pieces):
        seen, frontier = {piece}, [board.pieces]
        for pieces in frontier:
            for moved in rules.neighbours(board, pieces):
                now = moved[index]
                in_line = now.row == piece.row or now.col == piece.col
                if now not in seen and (metric == "moves" or in_line):
                    seen.add(now)
                    found.add(rearranged(board, moved))
                    if metric != "steps":
                        frontier.append(moved)
    return found


@pytest.fixture(scope="module")
def dads():
    return slide.explore(slide.load("dads"))


@pytest.mark.parametrize("metric", METRICS)
@settings(max_examples=25)
@given(puzzle=puzzles(), seed=st.integers(0, 99))
def test_it_agrees_with_the_reference_solver(metric, puzzle, seed):
    found = slide.explore(puzzle, metric=metric)
    layouts = rules.reachable(puzzle.start, 10_000)
    boards = [rearranged(puzzle.start, pieces) for pieces in layouts]
    assert found.states == len(boards)
    assert sorted(map(found.number, boards)) == list(range(found.states))
    assert found.goals == sum(meets_goal(puzzle, pieces) for pieces in layouts)
    distances = Counter(map(found.distance, boards))
    assert distances == (dict(enumerate(found.histogram)) or {None: found.states})
    if found.goals:
        assert shortest(puzzle, found.hardest, metric) == found.max_distance == max(distances)
    else:
        assert found.hardest is found.max_distance is None
    for board in [puzzle.start, *Random(seed).choices(boards, k=2)]:
        assert found.board(found.number(board)) == board
        distance = found.distance(board)
        assert distance == shortest(puzzle, board, metric)
        best = found.best_moves(board)
        nearer = {
            b for b in one_move_away(board, metric) if distance and found.distance(b) < distance
        }
        assert Counter(map(board.apply, best)) == Counter(nearer)
        assert all(getattr(slide.check(Puzzle(board, board), m).length, metric) == 1 for m in best)


@pytest.mark.parametrize(("side", "filler_kinds"), [(10, 0), (12, 0), (12, 1)])
@settings(max_examples=10)
@given(puzzle=puzzles(), metric=st.sampled_from(METRICS))
def test_a_larger_board_changes_nothing(side, filler_kinds, puzzle, metric):
    small = slide.explore(puzzle, metric=metric)
    larger = embedded(puzzle, side, side, corner="last", filler_kinds=filler_kinds)
    large = pickle.loads(pickle.dumps(slide.explore(larger, metric=metric)))
    assert (large.states, large.histogram) == (small.states, small.histogram)
    assert large.distance(large.board(large.states - 1)) == small.max_distance
    assert len(large.best_moves(larger.start)) == len(small.best_moves(puzzle.start))


def test_published_numbers_of_states(corpus):
    lines = (corpus / "published.jsonl").read_text(encoding="utf-8").splitlines()
    counted = [line for line in lines if "states" in json.loads(line)]
    assert len(counted) >= 11
    for line in counted:
        entry, puzzle = json.loads(line), slide.parse(line)
        found = slide.explore(puzzle, metric=entry["metric"])
        assert (found.states, found.distance(puzzle.start)) == (entry["states"], entry["optimal"])


def test_moves_between_goal_positions_lose_no_goal():
    found = slide.explore(slide.load("klotski"))
    assert (found.states, found.goals, found.max_distance) == (25_955, 964, 93)


@pytest.mark.parametrize(
    ("start", "goal", "partial", "states", "goals"),
    [
        ("../..", "../..", False, 1, 1),
        ("../..", "a./..", True, 1, 0),
        ("ab/..", "../..", True, 6, 6),
        ("ab/..", "a./..", False, 6, 0),
        ("a./..", "aa/..", True, 4, 0),
    ],
)
def test_odd_goals(start, goal, partial, states, goals):
    found = slide.explore(drawn(start), drawn(goal), partial=partial)
    assert (found.states, found.goals) == (states, goals)
    assert found.to_numpy()[1].tolist() == [0 if goals else -1] * states
    assert len(found.to_networkx()) == found.to_dict()["states"]


@pytest.mark.parametrize("other", ["ba.", "a..", "ab./...", "ab#", "abc", "aab"])
def test_a_position_out_of_reach_has_no_distance(other):
    start = drawn("ab.", distinct="a")
    found = slide.explore(start, drawn(".ab", distinct="a"))
    board = drawn(other, distinct="a")
    assert start in found
    assert board not in found
    for question in (found.distance, found.best_moves):
        with pytest.raises(ValueError, match="cannot be reached"):
            question(board)


def test_the_names_of_twins_do_not_change_a_distance():
    found = slide.explore(drawn("ab.."), drawn("..ab"), metric="steps")
    assert [found.distance(drawn(it)) for it in ("a.b.", "b.a.", "x.b.", "x.y.")] == [3] * 4


@pytest.mark.parametrize("number", [-1, 1398, 2**70])
def test_a_number_out_of_range(dads, number):
    with pytest.raises(IndexError, match="0 to 1397"):
        dads.board(number)


@settings(max_examples=25)
@given(puzzles())
def test_legal_moves_are_the_straight_slides(puzzle):
    board = puzzle.start
    assert Counter(map(board.apply, board.legal_moves())) == Counter(
        one_move_away(board, "straight")
    )


def test_apply_keeps_the_order_and_the_names():
    board = drawn("a.b/...")
    assert str(board.apply(SolutionMove(0, 0, 1, 0))) == "..b\na.."
    assert str(board.apply(np.array([0, 0, 1, 0]))) == "..b\na.."
    assert board.apply([(0, 0, 1, 0), (1, 0, 1, 2)]).pieces[0][:2] == (1, 2)
    assert board.apply([]) == board


@pytest.mark.parametrize(
    "move", [(0, 0, 0, 2), (0, 0, 1, 1), (1, 1, 1, 0), (0, 0, -1, 0), (0, 0), None, "down", [None]]
)
def test_apply_refuses_an_illegal_move(move):
    with pytest.raises(slide.IllegalMove):
        drawn("a.b/...").apply(move)


@settings(max_examples=15)
@given(puzzle=puzzles(), metric=st.sampled_from(METRICS))
def test_exports_hold_the_same_positions_and_moves(puzzle, metric):
    found = slide.explore(puzzle, metric=metric)
    (positions, distances), graph = found.to_numpy(), found.to_networkx()
    assert len(positions) == len(distances) == len(graph) == found.states
    assert found.board(graph.graph["start"]) == puzzle.start
    for number in range(0, found.states, 7):
        board = found.board(number)
        cells = dict.fromkeys(board.walls, -1)
        cells |= {cell: n for n, piece in enumerate(board.pieces, 1) for cell in piece.cells}
        assert {cell: n for cell, n in np.ndenumerate(positions[number]) if n} == cells
        distance = found.distance(board) if found.goals else -1
        assert distances[number] == graph.nodes[number]["distance"] == distance
        rows = graph.nodes[number]["position"].split()
        drawing = drawn("/".join(rows))
        assert {p[:3] for p in drawing.pieces} == {p[:3] for p in board.pieces}
        assert set(map(found.board, graph[number])) == one_move_away(board, metric)


def test_exports_span_several_chunks():
    found = slide.explore(
        drawn("aab./c..d/e.f.", distinct="b"), drawn("..../..../..aa"), partial=True
    )
    (positions, distances), graph = found.to_numpy(), found.to_networkx()
    assert len(np.unique(positions, axis=0)) == found.states > CHUNK_BYTES // 64
    measured = networkx.multi_source_dijkstra_path_length(graph, set(range(found.goals)))
    assert [measured[number] for number in graph] == distances.tolist()


def test_it_pickles(dads):
    copy = pickle.loads(pickle.dumps(dads))
    assert copy.to_dict() == dads.to_dict()
    assert copy.best_moves(dads.hardest) == dads.best_moves(dads.hardest) != []


@pytest.mark.parametrize("damage", [lambda b: b"\2" + b[1:], lambda b: b[:-8], lambda b: b""])
def test_a_pickle_of_another_version_is_refused(dads, damage):
    build, (*fields, stored) = dads.__reduce__()
    with pytest.raises(ValueError, match="another version"):
        build(*fields, damage(stored))


@pytest.mark.parametrize(
    ("limit", "cause"), [({"time_limit": 0.02}, "time limit"), ({"memory_limit": "1M"}, "memory")]
)
def test_a_limit_stops_it(limit, cause):
    with pytest.raises(slide.SearchStopped, match=cause) as stopped:
        slide.explore(ENDLESS, **limit)
    assert stopped.value.result.status == "stopped"


def test_what_progress_raises_ends_it():
    def interrupt(progress):
        if progress.states > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        slide.explore(ENDLESS, progress=interrupt, time_limit=PATIENCE)


def test_an_unknown_metric():
    with pytest.raises(ValueError, match="metric must be"):
        slide.explore(Board(1, 1, []), Board(1, 1, []), metric="hops")


def test_the_command_draws_a_histogram(run, dads):
    status, out, _ = run("explore dads", terminal=True)
    bars = [line.split() for line in out.splitlines() if set(line) & set("█▏▎▍▌▋▊▉")]
    assert (status, bars[0][0], bars[-1][0]) == (0, "0-4", "75-78")
    assert sum(int(bar[1]) for bar in bars) == 1398
    assert "1,398 states, 32 goals. The start takes 59 moves, and the hardest start 78." in out
    assert max(map(len, out.splitlines())) <= 80


def test_the_hardest_start_of_the_json_can_be_solved(run):
    report = json.loads(run("explore dads --metric steps --json").out)
    goal = json.loads(slide.to_text(slide.load("dads"), "json"))["goal"]
    hardest = slide.parse(json.dumps({"start": report["hardest"], "goal": goal}))
    assert slide.search(hardest, optimal="steps").length.steps == report["max_distance"]
    assert sum(report["histogram"]) == report["states"] == 1398


def test_the_command_says_when_it_is_stopped_or_finds_no_goal(run):
    whole = json.loads(run("explore zou-tou-wu-lu --json").out)
    assert (whole["status"], whole["goals"], whole["hardest"]) == ("unsolvable", 0, None)
    assert "no solution" in run("explore zou-tou-wu-lu").out
    status, out, err = run("explore klotski --json --memory-limit 1K")
    assert (status, json.loads(out)["states"], list(json.loads(out))) == (3, None, list(whole))
    assert "--memory-limit" in err


def test_the_command_writes_exports(run, dads, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("explore dads --numpy a.npz --graphml g.xml --edge-list e.txt").status == 0
    with np.load("a.npz") as arrays:
        assert np.array_equal(arrays["positions"], dads.to_numpy()[0])
        assert np.array_equal(arrays["distances"], dads.to_numpy()[1])
    graph = dads.to_networkx()
    assert dict(networkx.read_graphml("g.xml", int).nodes(data=True)) == dict(
        graph.nodes(data=True)
    )
    assert networkx.utils.edges_equal(
        networkx.read_edgelist("e.txt", nodetype=int).edges, graph.edges
    )
    for options in ("--numpy -", "--numpy x --graphml x", "--graphml nowhere/x"):
        assert run(f"explore dads {options}").status == 2


@pytest.mark.parametrize("library", ["numpy", "networkx"])
def test_a_missing_extra_says_how_to_install_it(dads, monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{library}]"'):
        getattr(dads, f"to_{library}")()


def test_the_command_misses_numpy_before_it_explores(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "numpy", None)
    status, out, err = run("explore dads --numpy file")
    assert (status, out) == (2, "")
    assert 'pip install ".[numpy]"' in err


def test_two_exports_cannot_share_a_file(run, tmp_path):
    ended = run(f"explore dads --graphml '{tmp_path}/graph' --edge-list '{tmp_path}/./graph'")
    assert (ended.status, "of its own" in ended.err, [*tmp_path.iterdir()]) == (2, True, [])


@pytest.mark.parametrize("name", ["fifteen", "loyd"])
def test_too_many_tiles_are_not_begun(run, name):
    status, out, err = run(f"explore {name} --json --memory-limit 1M")
    assert (status, json.loads(out)["status"]) == (3, "stopped")
    assert err == "15 tiles reach half of 16 factorial positions, too many for any table.\n"
