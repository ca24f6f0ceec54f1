"""What was written for, or by, a release still works.

saved/0.1.0 holds that release's interface.txt, and the pickles and batches that saved/write.py
wrote with it. These files never change: if a test here fails, the code must give way.
"""

import inspect
import json
import pickle
import re
import shutil
from pathlib import Path

import pytest

import slide
from slide import Board, Length, Piece, Puzzle, Shape, SolutionMove, utility
from slide.cli.group import load_command
from test_interface import interface

RELEASE = Path(__file__).parent / "saved" / "0.1.0"
PICKLES = sorted(file.stem for file in (RELEASE / "pickles").iterdir())
BATCHES = json.loads((RELEASE / "batches" / "commands.json").read_text())

CORNER = Shape.of([(0, 1), (1, 0), (1, 1)])
SMALL = slide.parse("AAb\nc..\n\n...\n.AA")
KLOTSKI = slide.load("klotski")


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(name):
    return pickle.loads((RELEASE / "pickles" / f"{name}.pickle").read_bytes())


def same(old, new):
    return (type(old), old, hash(old)) == (type(new), new, hash(new))


def test_there_is_a_pickle_of_every_class_of_the_release():
    listed = re.findall(r"(?m)^class slide\.([\w.]+)", (RELEASE / "interface.txt").read_text())
    values = [*map(stored, PICKLES), *stored("moves")]
    for name in listed:
        module = utility if name.startswith("utility.") else slide
        assert getattr(module, name.removeprefix("utility.")) in map(type, values)


@pytest.mark.parametrize("name", PICKLES)
def test_an_old_object_prints_and_pickles_again(name):
    old = stored(name)
    copy = pickle.loads(pickle.dumps(old))
    assert type(copy) is type(old)
    assert re.sub(" at 0x.*", "", f"{copy}\n{copy!r}") == re.sub(" at 0x.*", "", f"{old}\n{old!r}")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("shape", CORNER),
        ("piece", Piece(0, 1, CORNER, "J", distinct=True)),
        ("producer-piece", slide.ProducerPiece(row=2, col=0, height=1, width=2)),
        ("length", Length(steps=116, straight=90, moves=81)),
        ("progress", slide.Progress("breadth-first", 12, 3456, 0.5, 1 << 20)),
        ("verdict-valid", slide.Verdict(True, None, None, Length(6, 5, 5))),
    ],
)
def test_values(name, expected):
    assert same(stored(name), expected)


def test_a_shape_and_a_piece():
    shape, piece = stored("shape"), stored("piece")
    assert (shape.height, shape.width, shape.is_rectangle) == (2, 2, False)
    assert (piece.label, piece.cells) == ("J", ((0, 1), (1, 0), (1, 1)))
    assert str(Board(2, 4, [piece, Piece(0, 3, shape, "K")])) == ".J.K\nJJKK"


def test_a_board():
    board = stored("board")
    assert (board.height, board.width, board.walls, board.axis_locked) == (3, 4, {(0, 3)}, True)
    assert board.pieces == (stored("piece"), Piece(2, 0, Shape.rectangle(1, 2)))
    assert same(board, Board(3, 4, board.pieces, walls=[(0, 3)], axis_locked=True))
    assert board.legal_moves() == [(0, 1, 0, 2), (2, 0, 2, 1), (2, 0, 2, 2)]
    assert str(board.apply((2, 0, 2, 2))) == ".J.#\nJJ..\n..AA"
    with pytest.raises(AttributeError):
        board.height = 4


def test_puzzles_and_moves():
    puzzle, moves = stored("puzzle"), stored("moves")
    assert same(puzzle, SMALL)
    assert (puzzle.name, puzzle.partial, puzzle.notes) == ("small", True, ("Hi.",))
    assert slide.solve(puzzle, optimal="steps") == moves
    assert (moves[3], moves[3].direction, moves[3].distance) == ((1, 2, 1, 0), "left", 2)
    assert slide.check(puzzle, moves) == stored("verdict-valid")
    assert slide.parse(slide.to_text(puzzle, "json")) == SMALL


def test_a_puzzle_keeps_the_notes_on_how_it_was_read():
    puzzle = stored("puzzle-as-read")
    assert puzzle.notes == ("Took Klotski's goal: the 2x2 piece in the middle of the bottom edge.",)
    assert (puzzle, puzzle.name) == (KLOTSKI, None)


def test_a_verdict_is_true_only_if_valid():
    verdict = stored("verdict-invalid")
    assert (bool(stored("verdict-valid")), bool(verdict)) == (True, False)
    assert (verdict.index, verdict.length) == (1, (1, 1, 1))
    assert verdict.reason.startswith("the 1x2 piece at row 0, column 0 is blocked")


def test_a_solved_result():
    result = stored("result-solved")
    assert (result.status, result.optimal, result.length) == ("solved", "moves", (118, 90, 81))
    assert (result.engine, result.reason, result.lower_bound) == ("breadth-first", None, None)
    assert (result.states, result.seconds > 0) == (11925, True)
    assert result.solution[0] == SolutionMove(3, 2, 4, 2)
    assert slide.check(KLOTSKI, result.solution) == (True, None, None, result.length)
    assert result.to_dict()["solution"] == list(map(list, result.solution))
    assert same(pickle.loads(pickle.dumps(result)), result)
    assert result != stored("result-unsolvable")


@pytest.mark.parametrize(
    ("status", "engine", "reason", "lower_bound"),
    [
        ("unsolvable", "order", "pieces cannot pass each other on a board one cell wide", None),
        ("stopped", "breadth-first", "the memory limit of 2.0 MiB was reached", 60),
    ],
)
def test_a_result_without_a_solution(status, engine, reason, lower_bound):
    result = stored(f"result-{status}")
    fields = json.loads(json.dumps(result.to_dict()))
    assert (result.status, result.engine, result.lower_bound) == (status, engine, lower_bound)
    assert (result.solution, result.length, result.optimal) == (None, None, None)
    assert result.reason.startswith(reason)
    assert (fields["status"], fields["reason"]) == (status, result.reason)
    assert fields.get("lower_bound") == lower_bound
    assert result.reason in repr(result)
    assert same(pickle.loads(pickle.dumps(result)), result)


def test_batch_results():
    good, bad = stored("batch-result"), stored("batch-result-error")
    assert (good.name, good.input, good.status, good.error) == ("swap", {"id": 7}, "solved", None)
    assert (good.length, good.solution) == ((4, 4, 3), good.result.solution)
    assert slide.check(slide.parse("ab.\n...\n\nba.\n...", distinct="ab"), good.solution)
    assert good.to_dict() == {
        "name": "swap",
        **good.result.to_dict(),
        "notes": [],
        "input": {"id": 7},
    }
    assert (bad.status, bad.result, bad.solution, bad.error.line) == ("error", None, None, 2)
    assert bad.reason.startswith("<puzzles>, line 2: this is not valid JSON")
    assert (bad.to_dict()["status"], bad.to_dict()["reason"]) == ("error", bad.reason)


def test_an_exploration():
    old, new = stored("exploration"), slide.explore(SMALL, metric="steps")
    assert (old.puzzle, old.metric, old.states, old.goals) == (SMALL, "steps", 24, 6)
    assert (old.histogram, old.max_distance) == ((6, 4, 3, 3, 3, 3, 2), 6)
    assert (str(old.board(0)), old.hardest) == ("b..\ncAA", SMALL.start)
    for number in range(old.states):
        board = new.board(number)
        assert (old.number(board), old.distance(board)) == (number, new.distance(board))
        assert old.best_moves(board) == new.best_moves(board)
    assert {**old.to_dict(), "seconds": 0} == {**new.to_dict(), "seconds": 0}
    assert old.to_numpy()[0].tolist() == new.to_numpy()[0].tolist()
    assert old.to_networkx().edges == new.to_networkx().edges


def test_an_exploration_that_never_meets_the_goal():
    old = stored("exploration-unsolvable")
    assert (old.states, old.histogram, old.hardest) == (3, (), None)
    assert (old.distance(old.puzzle.start), old.to_dict()["status"]) == (None, "unsolvable")


def test_designs():
    old, empty = stored("designs"), stored("designs-empty")
    assert (old.length, old.metric, old.total, old.seed, old.reason) == (3, "steps", 3, 5, None)
    assert [str(puzzle.start) for puzzle in old] == ["..b\nAAc", "bAA\n..c"]
    assert same(old, slide.design(SMALL, length=3, metric="steps", count=2, seed=5))
    assert slide.search(old[-1], optimal="steps").length.steps == 3
    assert (len(empty), empty.reason) == (0, "no start takes 99 moves; the hardest takes 5 moves")


def test_a_solver():
    assert stored("solver").solve(optimal="steps") == stored("moves")


@pytest.mark.parametrize(
    ("name", "kinds", "message"),
    [
        ("slide-error", [slide.SlideError], "Something went wrong."),
        ("invalid-puzzle", [slide.InvalidPuzzle], "the goal is 3x4, but the board is 1x3"),
        ("invalid-puzzle-overlap", [slide.InvalidPuzzle], "the 1x2 piece at (0, 0) and the 1x1"),
        ("format-error", [slide.FormatError], "<text>, line 2: 'x' is not a number\n    0 0 1 x"),
        ("format-error-missing-file", [slide.FormatError, FileNotFoundError], "absent: there is"),
        ("illegal-move", [slide.IllegalMove], "there is no piece at row 0, column 1"),
        ("work-dir-error", [slide.WorkDirError], "work: another search is using it"),
        ("search-stopped", [slide.SearchStopped], "the time limit of 0 s ran out"),
        ("missing-extra", [ImportError], "Exporting arrays needs numpy"),
    ],
)
def test_an_error_can_be_raised_again(name, kinds, message):
    for kind in kinds:
        with pytest.raises(kind, match=f"^{re.escape(message)}"):
            raise stored(name)


def test_errors_keep_their_fields():
    error, stop = stored("format-error"), stored("search-stopped")
    assert (error.file, error.line, error.cause) == ("<text>", 2, "'x' is not a number")
    assert error.excerpt == "    0 0 1 x\n          ^"
    assert (stop.result.status, stop.result.reason) == ("stopped", str(stop))


def test_the_board_file_tools(capsys):
    reader = stored("reader")
    assert (reader.getBoardHeight(), reader.get_board_width()) == (1, 3)
    assert reader.get_pieces() == [(0, 0, 1, 1)]
    assert stored("writer").write_file()
    assert slide.solve(reader, slide.read_board("written")) == [(0, 0, 0, 2)]
    assert stored("checker").is_solution_valid()
    assert not stored("checker-invalid").is_solution_valid()
    assert "does not equal goal board" in capsys.readouterr().out
    assert stored("utility-test").main() == 0
    with pytest.raises(NotImplementedError):
        stored("board-producer").get_pieces()


def test_a_generator_makes_the_same_boards():
    generator = stored("generator")
    puzzle = generator.write_files()
    assert (generator.seed, str(puzzle)) == (5, "AB.C\nAB..\nDEFF\n\nAB.C\n..DC\nEEDF")
    assert Puzzle(slide.read_board("madeInitial"), slide.read_board("madeFinal")) == puzzle


def answers(lines):
    """Without the time, the reason, whose wording may change, and the notes, which are new."""
    return [{**json.loads(line), "seconds": None, "reason": None, "notes": None} for line in lines]


@pytest.mark.parametrize("name", BATCHES)
def test_a_half_finished_batch_resumes(run, name):
    shutil.copytree(RELEASE / "batches", ".", dirs_exist_ok=True)
    output = Path(f"{name}.out")
    whole = output.read_bytes().splitlines(keepends=True)
    half = len(whole) // 2
    # The file only grows, so this is what a kill in the middle of a line leaves.
    output.write_bytes(b"".join(whole[:half]) + whole[half][:40])
    # Solving the finished rows of the index again would now fail.
    for file in ("first", "first.goal", "second"):
        Path(file).unlink()

    status, _, err = run(f"batch {BATCHES[name]} --output {output}")
    lines = output.read_bytes().splitlines(keepends=True)
    assert f"resuming after the {half} lines" in err
    assert lines[:half] == whole[:half]
    assert answers(lines) == answers(whole)
    assert status == (2 if any(line["status"] == "error" for line in answers(whole)) else 0)


def parameters(line):
    return inspect.signature(eval(f"lambda {line.partition('(')[2][:-1]}: None")).parameters


def accepts_the_same_calls(old, new):
    def in_order(all_of_them):
        return [p.name for p in all_of_them.values() if p.kind is not p.KEYWORD_ONLY]

    def is_kept(was, now):
        # Every old call gives a required parameter, so a default for it changes none of them.
        now = now.replace(default=now.empty) if was.default is was.empty else now
        return repr(was) == repr(now) and was.kind is now.kind

    added = [p for name, p in new.items() if name not in old]
    return (
        all(name in new and is_kept(p, new[name]) for name, p in old.items())
        and in_order(new)[: len(in_order(old))] == in_order(old)
        and all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in added)
    )


def still_holds(old, new):
    """Whether one line of an interface list promises all that another did."""
    if "(" in old:
        same_name = new.startswith(old.partition("(")[0] + "(")
        return same_name and accepts_the_same_calls(parameters(old), parameters(new))
    if old.startswith("class "):
        (name, *bases), (new_name, *new_bases) = re.split("[:,] ", old), re.split("[:,] ", new)
        return name == new_name and set(bases) <= set(new_bases)
    if "|" in old:
        (flag, choices), (new_flag, _, new_choices) = old.rsplit(" ", 1), new.rpartition(" ")
        return flag == new_flag and set(choices.split("|")) <= set(new_choices.split("|"))
    return old == new


def test_every_line_of_the_releases_interface_still_holds():
    now = interface()
    promised = (RELEASE / "interface.txt").read_text().splitlines()
    assert [old for old in promised if not any(still_holds(old, new) for new in now)] == []


@pytest.mark.parametrize(
    ("command", "name", "default"),
    [("explore", "metric", "moves"), ("design", "metric", "moves"), ("play", "source", "klotski")],
)
def test_the_commands_keep_their_defaults(command, name, default):
    assert {p.name: p.default for p in load_command(command).params}[name] == default


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        ("f(a, *, b=1)", "f(a, c=2, *, d=None, b=1)", True),
        ("f(a, *, b=1)", "f(a)", False),
        ("f(a, *, b=1)", "f(a, *, b=True)", False),
        ("f(a, *, b=1)", "f(a, *, b=1, c)", False),
        ("f(a, b=1)", "f(a, c=2, b=1)", False),
        ("f(a, b=1)", "f(a, *, b=1)", False),
        ("f(a)", "f(a=None)", True),
        ("f(a=None)", "f(a)", False),
        ("f(a, b)", "f(b, a)", False),
        ("f(a)", "g(a)", False),
        ("class A: B", "class A: C, B", True),
        ("class A: B, C", "class A: B", False),
        ("slide show --theme light|dark", "slide show --theme light|grey|dark", True),
        ("slide show --theme light|dark", "slide show --theme light|grey", False),
        ("slide show -o, --output VALUE", "slide show --output VALUE", False),
    ],
)
def test_an_interface_may_only_grow(old, new, holds):
    assert still_holds(old, new) is holds
