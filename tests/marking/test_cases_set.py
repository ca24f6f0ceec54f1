"""What solvers are handed, and where the answer key comes from."""

import json
import shlex
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings

import slide
from classroom import NEAR, NEVER, RIGHT, ROUNDABOUT, cases_file, graded, mock, outcomes, rows
from slide.batch.sources import jobs_in, jobs_in_file
from slide.formats import LoadOptions
from slide.marking import keys
from slide.marking.cases import read_cases
from slide.marking.handouts import handout_of
from slide.marking.options import GradeOptions
from slide.support.keywords import checked
from slide.testing import puzzles
from strategies import PATIENCE

RUSH_HOUR = "oooBooxooBooAAoBooooooooCCoooooooooo"
RULES = ("walls", "shapes", "labels", "axis_locks", "doors", "groups", "locks", "several_goals")


def cases_of(source, **options):
    reading = checked(LoadOptions, options)
    jobs = jobs_in(source, False) if isinstance(source, list) else jobs_in_file(source, reading)
    with closing(jobs):
        cases, errors = read_cases(jobs, reading, checked(GradeOptions, options), [].append)
    assert not errors
    return cases


@pytest.fixture
def searched(monkeypatch):
    """The names of the puzzles that Slide searches, once for each search."""
    names = []

    def watched(function):
        return lambda it, *more, **limits: names.append(it.name) or function(it, *more, **limits)

    for name in "search", "bounds":
        monkeypatch.setattr(keys, name, watched(getattr(keys, name)))
    return names


@settings(max_examples=60)
@given(puzzles(partial=None, **dict.fromkeys(RULES, True)) | puzzles(partial=None))
def test_the_files_hold_the_same_puzzle(puzzle):
    handout = handout_of(puzzle, None)
    seen = slide.parse(handout.board, handout.goal)
    assert seen == handout.puzzle
    ours, theirs = (slide.search(it, optimal="steps", threads=1) for it in (puzzle, seen))
    assert ours.status == theirs.status
    if theirs.solution is not None:
        assert slide.check(puzzle, theirs.solution)
        assert ours.length.steps == theirs.length.steps


def test_the_files_are_plain_boards_that_give_nothing_away():
    case = {"name": "secret", "start": ["b.AA"], "goal": [".bAA"], "solution": [[0, 0, 0, 1]]}
    graded([case], {"copies": 'ls -A > "$3/list"; cat "$1" "$2" > "$3/seen"'})
    assert Path("seen").read_text() == "1 4\n0 0 1 1\n0 2 1 2\n1 4\n0 1 1 1\n0 2 1 2\n"
    assert Path("list").read_text().split() == ["board.txt", "goal.txt"]
    (walled,) = cases_of([{**case, "start": ["b.#"], "goal": [".b#"]}])
    assert not {"name", "solution"} & json.loads(walled.handout.board).keys()


def test_slides_own_words_are_right_whatever_the_files_hold():
    renamed = {"name": "renamed", "start": ["BA..", "C..."], "goal": ["...A", "..BC"]}
    partial = {"name": "partial", "start": ["AAb.", "...."], "goal": ["....", "..AA"]}
    solve = f"{shlex.quote(sys.executable)} -m slide solve {{board}} {{goal}} --words"
    cases = [renamed, partial, RUSH_HOUR, "1 2 3/4 0 6/7 5 8"]
    book = slide.grade_solvers(cases, solve, optimal="moves", threads=1, time_limit=PATIENCE)
    assert outcomes(book) == ["correct"] * 4
    assert any(it.startswith("partial: the goal is partial") for it in book.notes)
    assert any(it.startswith(f"{RUSH_HOUR} and #4: ") and "JSON" in it for it in book.notes)


def test_a_format_that_cannot_hold_a_case_leaves_it_out():
    book = graded([NEAR, RUSH_HOUR], {"copies": 'cat "$1" > "$3/seen"'}, board_format="rush-hour")
    assert Path("seen").read_text() == f"{RUSH_HOUR}\n"
    assert [mark.name for mark in book.marks] == [RUSH_HOUR]
    assert "line 1: the rush-hour format cannot hold this puzzle" in str(*book.errors)


@pytest.mark.parametrize(
    ("case", "options", "stated"),
    [
        ({"optimal": 7, "metric": "steps"}, {}, [(True, 7)]),
        ({"optimal": 7, "metric": "moves"}, {}, [(True, None)]),
        ({"optimal": 7}, {}, [(True, None)]),
        ({"optimal": None, "metric": "moves"}, {}, [(False, None)]),
        ({"optimal": None}, {}, []),
        ({"optimal": None, "metric": "moves", "status": "stopped"}, {}, []),
        ({"Solvable": "No", "steps": "", "moves": ""}, {}, [(False, None)]),
        ({"steps": "7.0", "moves": "3"}, {}, [(True, 7), (True, None)]),
        ({"steps": 7, "metric": "moves"}, {}, [(True, None)]),
        ({"steps": 7, "optimal": False}, {}, [(True, None)]),
        ({"steps": 7, "optimal": True, "metric": ""}, {}, [(True, 7)]),
        ({"start": ["A."], "goal": [".A"], "length": 7}, {}, [(True, 7)]),
        ({"start": ["A."], "goal": [".A"], "length": 7, "metric": "rows"}, {}, [(True, None)]),
        ({"expected": "none", "metric": "steps"}, {}, [(False, None)]),
        ({"steps": True, "length": -1, "solvable": "perhaps", "expected": "invalid"}, {}, []),
        ({"steps": 7}, {"recompute": True}, []),
        ({"steps": 7}, {"all_distinct": True}, []),
        (f"07 {RUSH_HOUR} 99", {"optimal": "straight"}, [(True, 7)]),
        (f"07 {RUSH_HOUR} 99", {}, [(True, None)]),
        ("9 1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15 2", {"optimal": "moves"}, [(True, 2)]),
    ],
)
def test_what_a_case_states(case, options, stated):
    given = case if isinstance(case, str) else {**NEAR, **case}
    (read,) = cases_of([given], **{"optimal": "steps", **options})
    assert [it[1:] for it in read.stated] == stated


@pytest.mark.parametrize(
    ("optimal", "expected"), [(None, ["near", "never"]), ("steps", ["kept", "near", "never"])]
)
def test_a_case_is_searched_once_and_only_if_needed(searched, optimal, expected):
    cases = [
        NEAR,
        NEVER,
        {**NEAR, "name": "stated", "steps": 2},
        {**NEAR, "name": "kept", "solution": [[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 2]]},
        {**NEVER, "name": "hopeless", "solvable": False},
    ]
    scripts = dict.fromkeys("abc", "echo null")
    graded(cases, scripts, optimal=optimal, threads=2, output="marks.csv")
    book = graded(cases, {**scripts, "late": "echo null"}, optimal=optimal, output="marks.csv")
    assert sorted(searched) == expected
    assert [it == "correct" for it in outcomes(book)] == [False, True, False, False, True] * 4
    assert book.marks[3].shortest == (optimal and 2)


def test_a_legal_solution_needs_no_search(searched):
    book = graded([NEAR], {"roundabout": ROUNDABOUT, "gives-up": "echo null"})
    assert (outcomes(book), searched) == (["correct", "wrongly-unsolvable"], [])


@pytest.mark.parametrize("wrong", [{"steps": 4}, {"solvable": False}])
def test_a_replay_overrules_the_case_and_revises_earlier_marks(wrong):
    scripts = {"gives-up": "echo null", "roundabout": ROUNDABOUT, "right": RIGHT}
    book = graded([{**NEAR, **wrong}], scripts, optimal="steps", output="marks.csv")
    assert [it["outcome"] for it in rows()] == ["wrongly-unsolvable", "too-long", "correct"]
    assert [mark.shortest for mark in book.marks] == [2] * 3
    assert "line 1: near states that" in book.notes[-1]


@pytest.mark.parametrize(
    "wrong",
    [
        {"solution": [[0, 0, 0, 1]]},
        {"solution": ["nonsense"]},
        {"solvable": True, "expected": "none"},
        {"steps": 0},
    ],
)
def test_a_case_that_disproves_itself_is_not_believed(wrong):
    (case,), notes = cases_of([{**NEVER, **wrong}], optimal="steps"), []
    key = keys.Key(case, "steps", notes.append)
    assert (len(notes), key.shortest, key._is_open()) == (1, None, True)


def test_a_bad_case_loses_no_other(run):
    cases_file(NEAR, {"start": ["A."]}, NEAR, {**NEAR, "name": None})
    status, out, err = run(f"grade cases.jsonl --run '{mock('right', RIGHT)}' --threads 1")
    assert (status, "Error: cases.jsonl, line 2: " in err) == (2, True)
    assert [line.split(",")[1] for line in out.splitlines()] == ["name", "near", "near (2)", "#4"]


@pytest.mark.parametrize("file", ["published.jsonl", "berkeley/cases.tsv"])
def test_the_corpus_is_handed_over_as_it_is_and_states_its_answers(corpus, file):
    cases = cases_of(str(corpus / file))
    for case in cases:
        assert slide.parse(case.handout.board, case.handout.goal) == case.handout.puzzle
    assert all(case.stated for case in cases)
