"""A folder of board pairs, as a batch and as `FOLDER#3`."""

import csv
import json
import os
import threading
from pathlib import Path

import pytest

import slide
from slide.batch.sources import jobs_in_file
from slide.cli.commands.batch.progress import _total
from slide.formats import LoadOptions
from slide.support.keywords import checked

OPTIONS = checked(LoadOptions, {})
BOARD, GOAL = "1 3\n0 0 1 1\n", "1 3\n0 2 1 1\n"
PAIR = slide.parse(BOARD, GOAL)
WHOLE = '{"start": ["A.."], "goal": [".A."]}\n'
# Each has a usual goal.
KLOTSKI, TILES = "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n", "1 2 3\n4 5 6\n7 0 8\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(files):
    for name, text in files.items():
        Path("cases", name).parent.mkdir(parents=True, exist_ok=True)
        Path("cases", name).write_text(text, encoding="utf-8")


def read(folder="cases"):
    """For each name, the puzzle or the error."""
    entries = [job.read(OPTIONS) for job in jobs_in_file(str(folder), OPTIONS)]
    assert len({entry.name for entry in entries}) == len(entries)
    return {entry.name: entry.puzzle for entry in entries}


@pytest.mark.parametrize(
    ("board", "goal", "name"),
    [
        ("xInitial", "xFinal", "x"),
        ("ABInitial.txt", "ABFinal.txt", "AB"),
        ("x", "x.goal", "x"),
        ("x.txt", "x.goal", "x"),
        ("x.txt", "x.txt.goal", "x.txt"),
        ("x.txt", "x_goal.TXT", "x"),
        ("x.sbp", "x.goal.sbp", "x"),
        ("x.start", "x.final", "x"),
        ("x-init.txt", "x-target.txt", "x"),
        ("x start.txt", "x end.txt", "x"),
        ("X_BOARD", "X_GOAL", "X"),
        ("xstart", "xgoal", "x"),
        ("board7.txt", "goal7.txt", "7"),
        ("board7", "board7.goal", "board7"),
        ("a_start_1", "a_goal_1", "a-1"),
        ("initial_board.txt", "goal_board.txt", "board"),
        ("big.tray+90", "big.tray+90.goal", "big.tray+90"),
        ("finalInitial", "finalFinal", "final"),
        ("no_solution", "no_solution.goal", "no_solution"),
        ("notes", "notes.goal", "notes"),
        (" a,b#1", " a,b#1.goal", " a,b#1"),
        ("week/3/initialState.txt", "week/3/goalState.txt", "week/3"),
        ("start.txt", "goal.txt", "start.txt"),
        ("boards/x.txt", "goals/x.txt", "x"),
        ("a/Initial/b/x", "a/Final/b/x", "a/b/x"),
        ("puzzles/x.txt", "goals/x.goal", "x"),
        ("x", "goals/x", "x"),
        ("final/x", "final/x.goal", "final/x"),
        ("boards/x", "boards/x.goal", "boards/x"),
    ],
)
def test_pairs_as_people_name_them(board, goal, name):
    put({board: BOARD, goal: GOAL})
    assert read() == {name: PAIR}
    assert slide.load("cases#1") == slide.load(f"cases/#{name}") == PAIR


def test_the_order_is_natural_and_a_whole_puzzle_is_a_case():
    names = ["2", "10", "a2", "A3", "a10", "b/1", "b2/1", "b10/1", "dead-end", "final/1", "legend"]
    put({f"{name}.json": WHOLE for name in names})
    put({"a4": BOARD, "a4.goal": GOAL})
    assert list(read()) == [*names[:4], "a4", *names[4:]]
    assert set(read().values()) == {slide.parse(WHOLE), PAIR}


@pytest.mark.parametrize(
    ("files", "causes"),
    [
        ("xInitial", {"xInitial": "no goal file's name goes with it"}),
        ("start/x", {"start/x": "no goal file's name goes with it"}),
        ("xFinal", {"xFinal": "no board's name goes with it"}),
        ("goals/x", {"goals/x": "no board's name goes with it"}),
        ("c22 22.goal", {"c22": "has no goal", "22.goal": "no board's name"}),
        ("1 goal.txt", {"1": "has no goal", "goal": "no board's name"}),
        ("a.1 a.goal.1", {"a.1": "has no goal", "a.goal.1": "no board's name"}),
        ("X x.goal", {"X": "has no goal", "x.goal": "no board's name"}),
        ("x x.goal y", {"x": None, "y": "has no goal"}),
        ("1/board 1/goal 2/board", {"1": None, "2/board": "has no goal"}),
        ("x x.goal x.final", {"x": "unclear how x, x.final and x.goal pair up"}),
        ("x.dat x.txt x.goal", {"x.dat": "unclear", "x.txt": "unclear"}),
        ("x xInitial xFinal", {"x": "unclear", "xInitial": "unclear"}),
    ],
)
@pytest.mark.parametrize("text", [KLOTSKI, TILES])
def test_nothing_is_paired_by_a_guess_or_given_the_usual_goal(files, causes, text):
    put(dict.fromkeys(files.split(), text))
    found = read()
    assert found.keys() == causes.keys()
    for name, cause in causes.items():
        if cause is None:
            assert isinstance(found[name], slide.Puzzle)
            continue
        assert cause in found[name].cause
        with pytest.raises(slide.FormatError, match=cause):
            slide.load(f"cases#{name}")


def test_boards_keep_their_usual_goal_where_no_file_is_a_goal():
    put({"board1.txt": KLOTSKI, "puzzle2.txt": TILES, "pairs/x": BOARD, "pairs/x.goal": GOAL})
    assert list(read().values()) == [slide.parse(KLOTSKI), PAIR, slide.parse(TILES)]


def test_a_bad_file_is_a_row_that_names_it():
    put({"a": BOARD, "a.goal": "1 3\n0 7 1 1\n", "b": "", "b.goal": GOAL, "c": WHOLE * 3})
    put({"d.json": WHOLE, "d-final.json": WHOLE})
    errors = {name: (Path(it.file).name, it.line, it.cause) for name, it in read().items()}
    assert errors["a"][:2] == ("a.goal", 2)
    assert errors["b"] == ("b", None, "the file is empty")
    assert "holds 3 puzzles" in errors["c"][2]
    assert "but it is a whole puzzle" in errors["d"][2]


def test_other_files_are_passed_over():
    others = ".DS_Store .git/HEAD README readme.txt x.png x.goal~ solver.py xSolution answers/x"
    put({"xInitial": BOARD, "xFinal": GOAL, "out.txt": "", **dict.fromkeys(others.split(), "?")})
    put({"marks.csv": "solver,name,outcome,length,shortest,seconds,reason\r\na,x,correct,,,,\r\n"})
    assert read() == {"x": PAIR}


def test_an_index_pairs_the_files_that_it_names():
    put({"in/a": BOARD, "in/b": GOAL, "in/a.goal": BOARD, "z": BOARD, "z.goal": GOAL})
    put({"in/goals.tsv": "name\tboard\tgoal\tlevel\nfirst\ta\tb\t1\nsecond\tb\ta.goal\t2\n"})
    assert read() == {"first": PAIR, "second": slide.parse(GOAL, BOARD), "z": PAIR}
    assert slide.load("cases#first") == slide.load("cases#3") == PAIR
    assert next(slide.solve_many(Path("cases"), threads=1)).input["level"] == "1"


@posix
def test_links_and_pipes_neither_hang_nor_repeat():
    put({"real/x": BOARD, "real/x.goal": GOAL, "y": BOARD, "../other/z.json": WHOLE})
    put({"../beside.json": WHOLE})
    links = {"alias": "real", "real/loop": "..", "up": "..", "out": "../other", "self": "self"}
    for name, target in links.items():
        os.symlink(target, f"cases/{name}")
    os.mkfifo("cases/y.goal")
    found = read()
    assert list(found) == ["out/z", "real/x", "self", "y"]
    assert "leads to no file" in str(found["self"])
    assert str(found["y"]).startswith("cases/y.goal: it is a pipe")


def test_an_empty_folder_is_an_error(run):
    put({"README.md": "Nothing yet."})
    assert run("batch cases") == (2, "", "Error: cases: the folder holds no puzzles\n")


def test_picking(run, monkeypatch):
    put({"a": BOARD, "a.goal": GOAL, "second.json": WHOLE})
    assert run("solve cases#a").out == "0 0 0 2\n"
    assert "the folder holds 2 puzzles" in run("solve cases#3").err
    assert "did you mean 'second'" in run("solve cases#secnd").err
    assert "as cases#1" in run("solve cases").err
    monkeypatch.chdir("cases")
    assert run("solve .#second").out == "0 0 0 1\n"
    # Not the parent folder's puzzle "A/....".
    assert run("solve ..#A/.... ..#./...A").out == "0 3 1 3\n"


def test_a_batch_resumes_with_its_output_in_the_folder_unless_a_board_has_changed(run):
    put({"a": BOARD, "a.goal": GOAL, "b.json": WHOLE})
    command, output = "batch cases --threads 1 --output cases/final.json", Path("cases/final.json")
    assert run(command).status == 0
    first, second = output.read_text().splitlines(keepends=True)
    assert [json.loads(line)["name"] for line in (first, second)] == ["a", "b"]
    for left in "", first[:5], first + second[:20]:
        output.write_text(left)
        assert _total("cases", OPTIONS, threading.Event()) == 2
    assert "resuming after the 1 line" in run(command).err
    assert len(output.read_text().splitlines()) == 2
    put({"a.goal": BOARD})
    assert "cannot resume" in run(command).err


def test_the_berkeley_folders_give_only_pairs_that_their_index_has(corpus):
    root = corpus / "berkeley"
    with open(root / "cases.tsv", encoding="utf-8") as index:
        rows = [(row["board"], row["goal"]) for row in csv.DictReader(index, delimiter="\t")]
    assert len(list(jobs_in_file(str(root), OPTIONS))) == len(rows)
    items = [job.item for it in ("easy", "hard") for job in jobs_in_file(str(root / it), OPTIONS)]
    pairs = {tuple(map(Path, item.files())) for item in items if item.pair.goal}
    assert pairs == {(root / board, root / goal) for board, goal in rows if goal == f"{board}.goal"}
