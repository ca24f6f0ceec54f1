import itertools
import json
import shlex
import subprocess
import sys
import threading

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import rules
import slide
import strategies
from slide import reference, testing
from slide.model.moves import METRICS

CLAIM = '{"status": "unsolvable", "solution": null}'


@pytest.fixture
def jammed(tmp_path):
    path = tmp_path / "jammed.json"
    path.write_text(json.dumps({"start": ["AAB."], "goal": [".BAA"]}))
    return shlex.quote(str(path))


@settings(max_examples=20)
@given(strategies.puzzles())
def test_grades_agree_with_the_reference(puzzle):
    best = {metric: reference.solve(puzzle, optimal=metric) for metric in METRICS}
    assert slide.grade(puzzle, None).valid == (best["steps"] is None)
    for solution in best.values() if best["steps"] else ():
        for metric in METRICS:
            own, least = (
                getattr(rules.replay(puzzle, s), metric) for s in (solution, best[metric])
            )
            assert slide.grade(puzzle, solution, optimal=metric).valid == (own == least)
        assert not slide.grade(puzzle, solution[:-1], optimal="steps")


def test_a_legal_solution_that_is_too_long_fails(run):
    fewest_moves = run("solve klotski").out
    status, out, _ = run("check klotski --optimal moves", fewest_moves)
    assert (status, "No solution has fewer moves." in out) == (0, True)
    status, out, _ = run("check klotski --optimal steps", fewest_moves)
    assert (status, out) == (1, "Invalid: the solution takes 118 steps, but 116 will do.\n")
    status, out, _ = run("check klotski --optimal steps", "0 0 0 1\n")
    assert (status, "slide 1 (0 0 0 1) is illegal" in out) == (1, True)


@pytest.mark.parametrize(
    ("options", "stdin"),
    [
        ("--unsolvable", "never read"),
        ("--unsolvable --solution -", CLAIM),
        ("--unsolvable --solution -", ""),
        ("--optimal steps", CLAIM),
    ],
)
def test_a_claim_of_no_solution_is_tested(run, jammed, options, stdin):
    assert run(f"check {jammed} {options}", stdin)[:2] == (0, "Valid: there is no solution.\n")
    refuted = (1, "Invalid: there is a solution, of 81 moves.\n")
    assert run(f"check klotski {options}", stdin)[:2] == refuted


@pytest.mark.parametrize("limit", ["--time-limit 0", "--memory-limit 1K"])
@pytest.mark.parametrize("question", ["--optimal moves", "--optimal steps", "--unsolvable"])
def test_a_stopped_search_is_no_verdict(run, question, limit):
    status, out, _ = run(f"check klotski {question} {limit}", run("solve klotski").out)
    assert status == 3
    assert out.startswith("Undecided: ")
    assert ("--work-dir" in out, "--optimal" in out) == (False, False)


def test_grade_raises_at_a_limit_and_on_a_bad_metric():
    with pytest.raises(slide.SearchStopped):
        slide.grade(slide.load("klotski"), None, time_limit=0)
    with pytest.raises(ValueError, match="optimal must be"):
        slide.grade(slide.load("klotski"), [], optimal="fewest")


@settings(max_examples=15)
@given(st.booleans(), st.data())
def test_plain_puzzles_are_as_asked_for(solvable, data):
    puzzle = data.draw(testing.puzzles(max_height=3, max_width=4, solvable=solvable))
    start = puzzle.start
    assert (start.height <= 3, start.width <= 4) == (True, True)
    assert not any((start.walls, start.axis_locked, puzzle.partial))
    assert all(piece.shape.is_rectangle and not piece.distinct for piece in start.pieces)
    assert (reference.solve(puzzle, max_states=400) is not None) == solvable


@pytest.mark.parametrize(
    ("option", "has_it"),
    [
        ("walls", lambda board: board.walls),
        ("shapes", lambda board: not all(piece.shape.is_rectangle for piece in board.pieces)),
        ("labels", lambda board: any(piece.distinct for piece in board.pieces)),
        ("axis_locks", lambda board: board.axis_locked),
    ],
)
def test_each_feature_can_be_turned_on(option, has_it):
    quick = settings(phases=[Phase.generate])
    assert has_it(find(testing.boards(max_height=3, **{option: True}), has_it, settings=quick))


def test_a_size_out_of_range_is_refused():
    with pytest.raises(ValueError, match="max_width must be from 1 to 5"):
        testing.puzzles(max_width=6)


def test_a_missing_hypothesis_says_how_to_install_it():
    program = "import sys; sys.modules['hypothesis'] = None; import slide.testing"
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'pip install ".[testing]"' in ended.stderr


@pytest.mark.parametrize("moves", [[], [(0, 0, 0, 1)], None])
def test_a_mistyped_option_is_refused_even_where_nothing_is_searched(moves):
    with pytest.raises(TypeError, match="optimel"):
        slide.grade(slide.parse("a.\n\n.a"), moves, optimel="moves")


def test_grade_keeps_its_limits_while_it_replays():
    puzzle = slide.parse("a.\n\na.")
    endless = itertools.cycle([(0, 0, 0, 1), (0, 1, 0, 0)])
    with pytest.raises(slide.SearchStopped, match=r"time limit.*replaying the solution"):
        slide.grade(puzzle, endless, time_limit=0)


def test_a_few_slides_of_much_work_can_be_cancelled():
    comb = slide.Shape.of((row, col) for row in range(200) for col in range(0, 100, 2))
    board = slide.Board(200, 256, [slide.Piece(0, 0, comb)])
    puzzle, moves = slide.Puzzle(board, board), [(0, 0, 0, 100), (0, 100, 0, 0)] * 50
    cancel = threading.Event()
    assert slide.grade(puzzle, moves, cancel=cancel)
    cancel.set()
    with pytest.raises(slide.SearchStopped, match="cancelled"):
        slide.grade(puzzle, moves, cancel=cancel)


def checked(run, line, answer):
    status, out, _ = run(f"check {line} --json", answer)
    return status, json.loads(out)


@settings(max_examples=25)
@given(strategies.ruled_puzzles(), st.sampled_from(METRICS), st.data())
def test_distances_agree_with_the_reference(puzzle, metric, data):
    def distance(board):
        later = slide.Puzzle(board, puzzle.goals, partial=puzzle.partial)
        solution = reference.solve(later, optimal=metric)
        return None if solution is None else getattr(rules.replay(later, solution), metric)

    board, moves = puzzle.start, []
    while board.legal_moves() and len(moves) < 3:
        moves.append(data.draw(st.sampled_from(board.legal_moves())))
        board = board.apply(moves[-1])
    # The last slide of these may go some way before it is blocked, and must count for nothing.
    illegal = [(*piece[:2], piece.row, 200) for piece in board.pieces[:1]]
    for answer in moves, moves + illegal:
        verdict = slide.grade(puzzle, answer, optimal=metric, distances=True)
        assert (verdict.shortest, verdict.remaining) == (distance(puzzle.start), distance(board))


def test_check_prints_a_verdict_as_json(run):
    one = {"steps": 1, "straight": 1, "moves": 1}
    assert checked(run, "klotski", "H down") == (
        1,
        {
            "valid": False,
            "index": None,
            "reason": "the moves are legal, but do not reach the goal",
            "length": one,
            "notes": [],
        },
    )
    status, fields = checked(run, "klotski --optimal moves", "H down, A down")
    assert (status, fields["index"], fields["length"]) == (1, 1, one)
    assert (fields["shortest"], fields["remaining"]) == (81, 80)
    assert fields["reason"].startswith("move 2 (A down) on line 1 is illegal")
    solution = run("solve klotski").out
    for line, answer, expected in [
        ("klotski --optimal moves", solution, (0, True, 81, 0)),
        ("klotski --optimal steps", solution, (1, False, 116, 0)),
        ("klotski --optimal steps --time-limit 0", solution, (3, None, None, 0)),
        ("klotski --optimal steps --time-limit 0", "H down", (1, False, None, None)),
        ("klotski --optimal steps", "null", (1, False, 116, 116)),
        ("loyd --optimal steps", "null", (0, True, None, None)),
        ("loyd --optimal steps", "L", (1, False, None, None)),
    ]:
        status, fields = checked(run, line, answer)
        assert (status, fields["valid"], fields["shortest"], fields["remaining"]) == expected
    assert "blank's way" in fields["notes"][0]


def test_any_shorter_solution_proves_an_answer_too_long():
    """No search could prove the shortest length here, and none is given a limit."""
    solution = slide.solve(strategies.UNPROVABLE)
    row, col, to_row, to_col = solution[0]
    padded = [solution[0], (to_row, to_col, row, col), *solution]
    verdict = slide.grade(strategies.UNPROVABLE, padded, optimal="steps")
    assert verdict.reason.startswith(f"the solution takes {len(padded):,} steps, but ")


def test_grade_reads_text_and_passes_on_its_notes():
    puzzle = slide.parse("1 2 3\n4 5 6\n0 7 8")
    verdict = slide.grade(puzzle, "LL", optimal="steps")
    assert (verdict.valid, len(verdict)) == (True, 4)
    assert "directions='blank'" in verdict.notes[0]
    assert slide.grade(puzzle, ["7 left", "8 left"])
    assert not slide.grade(puzzle, "LL", directions="blank")
    assert slide.grade(puzzle, "LL", directions="tile").notes == ()
    with pytest.raises(ValueError, match="directions must be"):
        slide.grade(puzzle, [], directions="hole")
    with pytest.raises(ValueError, match="distances needs optimal"):
        slide.grade(puzzle, "LL", distances=True)
