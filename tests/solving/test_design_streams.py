"""Designs are made and written a few at a time, and a limit leaves only whole ones."""

import json
import os
import pickle
import subprocess
import sys
import threading
from itertools import islice
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slide
from slide import Board, Puzzle
from slide.cli import design_output
from slide.cli.commands import design as command
from slide.solving import design_lines, drafting
from slide.solving.starts import Starts, shuffled
from slide.support import budget
from slide.support.budget import LimitReached
from strategies import PATIENCE, drawn, ruled_puzzles
from tracing import with_peak

# 39,271 starts take three moves.
THREE = Puzzle(
    drawn("abc.../" + "....../" * 4 + "......", distinct="abc"),
    drawn("....../" * 5 + "...cba", distinct="abc"),
)
GIVEN = slide.to_text(THREE, "json")


def assert_lines_are_the_writers(pattern, pieces=None, length=None, count=40):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drafting, "all_made", lambda starts: starts)
        draft = drafting.draft(
            pattern, pieces, length, "moves", count, 7, False, {"memory_limit": "4M"}
        )
    facts = {"metric": "moves", "optimal": draft.length}
    expected = [
        {"name": f"design-7-{number}", **json.loads(slide.to_text(puzzle, "json")), **facts}
        for number, puzzle in enumerate(draft.puzzles, 1)
    ]
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in expected)
    assert b"".join(design_lines.json_lines(draft)).decode() == text
    return draft


@settings(max_examples=20)
@given(puzzle=ruled_puzzles(), length=st.integers(0, 2))
def test_lines_are_what_the_writer_gives(puzzle, length):
    try:
        assume(assert_lines_are_the_writers(puzzle, length=length, count=20).size)
    except slide.SearchStopped:
        assume(False)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("a b c", ""),
        ("a b c", "a b c"),
        ("a a c", "a"),
        ("_ _ _", ""),
        ("a _ _", "a"),
        ("1 2 12", "1 2 12"),
        ("1 2 12", "1 2"),
        ('" \\ ,', '" \\ ,'),
        ("é 猫 \0", "é \0"),
        ("👍🏽 b c", "b"),
        ("car bus #", "car"),
    ],
)
@pytest.mark.parametrize("goal_has_names", [True, False])
def test_lines_are_the_writers_whatever_the_names(names, labels, goal_has_names):
    unit = slide.Shape.rectangle(1, 1)
    pieces = [
        slide.Piece(0, col, unit, None if name == "_" else name, name in labels.split())
        for col, name in enumerate(names.split())
    ]
    shown = [p if goal_has_names or p.distinct else p._replace(name=None) for p in pieces[:2]]
    start, goal = (Board(2, 4, it, walls=[(1, 3)]) for it in (pieces, shown))
    draft = assert_lines_are_the_writers(Puzzle(start, goal, partial=True), length=2, count=25)
    assert isinstance(draft.puzzles, Starts)


def test_lines_of_new_pieces_and_of_no_pieces(monkeypatch):
    monkeypatch.setattr(design_lines, "_MEMORY_OF_FORMS", 5000)
    monkeypatch.setattr(design_lines, "CHUNK_BYTES", 500)
    pieces = [(1, 2), (2, 1), (1, 1), (1, 1)]
    assert assert_lines_are_the_writers(drawn("..../..../..AA"), pieces, 2, 60).size == 60
    assert slide.design(Puzzle(drawn(".."), drawn(".."))).total == 1


def test_the_writer_is_asked_only_for_forms(run, monkeypatch):
    asked, to_text = [], design_lines.to_text
    monkeypatch.setattr(design_lines, "to_text", lambda *it: asked.append(it) or to_text(*it))
    status, out, _ = run("design - --length 3 --count 5000", GIVEN)
    assert (status, len(set(out.splitlines())), len(asked)) == (0, 5000, 2)


@pytest.mark.parametrize("count", [1, 31, 32, 1000])
def test_a_shuffle_is_the_same_however_much_of_it_is_taken(count):
    numbers, draw = list(range(50, 1050)), Random(3).random
    for at in range(1000):
        other = at + int(draw() * (1000 - at))
        numbers[at], numbers[other] = numbers[other], numbers[at]
    assert list(shuffled(range(50, 1050), count, 3)) == numbers[:count]


def test_many_designs_are_made_when_asked_for():
    many, peak = with_peak(lambda: slide.design(THREE, length=3, count=None, seed=1))
    assert peak < 25 * len(many) > 500_000
    few = slide.design(THREE, length=3, count=5, seed=1)
    assert many[:5] == tuple(islice(many, 5)) == few[:]
    assert (many[-1], many[4]) == (many[many.total - 1], few[4])
    with pytest.raises(IndexError):
        many[many.total]


def test_designs_that_are_not_yet_made_pickle(monkeypatch):
    made = slide.design(slide.load("dads"), length=9, count=5, seed=1)
    monkeypatch.setattr(drafting, "all_made", lambda starts: starts)
    unmade = slide.design(slide.load("dads"), length=9, count=5, seed=1)
    assert pickle.loads(pickle.dumps(unmade)) == unmade == made
    assert hash(unmade) == hash(made)


@pytest.mark.parametrize("count", [3, None])
def test_cancel_is_heard_after_the_table_is_built(monkeypatch, count):
    cancel, build_table = threading.Event(), drafting.build_table
    monkeypatch.setattr(drafting, "build_table", lambda *it: (build_table(*it), cancel.set())[0])
    with pytest.raises(slide.SearchStopped, match="cancelled"):
        slide.design(THREE, length=2, count=count, cancel=cancel)


@pytest.fixture
def _stop_at_the_third_part(monkeypatch):
    parts = iter(range(2))

    def check():
        if next(parts, None) is None:
            raise LimitReached("time_limit", 1)

    monkeypatch.setattr(budget, "check_between_parts", check)


@pytest.mark.usefixtures("_stop_at_the_third_part")
@pytest.mark.parametrize("what", ["- --length 3 --all", "--tiles 4x4 --length 20 --count 9"])
def test_a_stop_says_how_many_lines_were_written(run, what):
    status, out, err = run(f"design {what} --seed 1", GIVEN)
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, out[-1], lines[-1]["name"]) == (3, "\n", f"design-1-{len(lines)}")
    assert f"Wrote {len(lines):,} of " in err
    assert "Seed: 1" in err


@pytest.mark.usefixtures("_stop_at_the_third_part")
def test_a_stop_says_how_many_were_drawn(run):
    status, out, err = run("design - --length 3 --all", GIVEN, terminal=True)
    captions = [word for word in out.split() if word[0].isdigit()]
    assert (status, captions) == (3, ["1.", "2.", "3.", "4.", "5.", "6."])
    assert "Wrote 6 of 39,271 puzzles" in err


def test_a_stop_leaves_the_output_file_as_it_was(run, tmp_path, monkeypatch):
    def lines(_):
        yield b"{}\n"
        raise LimitReached("time_limit", 1)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(design_output, "json_lines", lines)
    status, _, err = run("design dads --count 2 -o out")
    assert (status, os.listdir(), (tmp_path / "out").read_text()) == (3, ["out"], "old")
    assert "out was not written" in err


@pytest.mark.skipif(os.name != "posix", reason="needs a write that a signal can break off")
def test_a_pipe_that_nobody_reads_gets_whole_lines_until_the_limit():
    line = [
        sys.executable,
        "-m",
        "slide",
        "design",
        GIVEN,
        "--length=3",
        "--all",
        "--time-limit=.5",
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.wait(PATIENCE) == 3
        out, err = process.communicate()
    lines = [json.loads(line) for line in out.splitlines()]
    # On a slow machine, the time may be up before the first.
    assert f"Wrote {len(lines):,} of" in err.decode() or (not out and b"Wrote" not in err)


def test_a_pictures_suffix_draws_the_puzzle(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = run("design dads --length 9 --seed 1 -o made.SVG --theme dark --json")
    (puzzle,) = slide.design(slide.load("dads"), length=9, seed=1)
    slide.draw(puzzle, "expected.svg", theme="dark")
    assert (status, slide.parse(out)) == (0, puzzle)
    assert (tmp_path / "made.SVG").read_bytes() == (tmp_path / "expected.svg").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--all -o d.png", "one puzzle"),
        ("--count 2 -o d.gif", "one puzzle"),
        ("--theme dark", ".svg"),
    ],
)
def test_a_picture_that_cannot_be_is_refused_before_the_search(run, monkeypatch, flags, cause):
    monkeypatch.delattr(command, "draft")
    status, _, err = run(f"design dads {flags}")
    assert (status, cause in err) == (2, True)
