"""Each command and function, used badly: a right answer or a clear error, nothing half-written."""

import contextlib
import json
import os
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, repeat
from pathlib import Path
from types import SimpleNamespace

import pytest

import slide
from slide import reference
from slide.model.moves import METRICS
from slide.utility import BoardComboGenerator, BoardFileWriter, SolutionChecker
from strategies import LONG, PATIENCE

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, users and pipes")

KLOTSKI, DADS = slide.load("klotski"), slide.load("dads")
SMALL_TEXT = "AAb\nc..\n\n...\n.AA\n"
SMALL = slide.parse(SMALL_TEXT)
NOBODY = 65534

# Each reads from the folder `given`, and writes into the folder `out`.
WRITERS = [
    "solve klotski -o out/file",
    "solve klotski --json -o out/file",
    "solve given/small -o out/file.svg",
    "show given/small -o out/file.gif",
    "show klotski -o out/file",
    "show given/small -o out/file.png",
    "convert klotski -o out/file --force",
    "convert given/wordy given/wordy.goal --to slide -o out/file --force",
    "generate 9 9 9 2 1 4 out/file --force --seed 1",
    "design given/small -o out/file",
    "explore given/small --numpy out/file",
    "explore given/small --graphml out/file",
    "explore given/small --edge-list out/file",
]
PRINTERS = [
    ("solve given/small --boards --words", 0),
    ("solve given/stuck --json", 1),
    ("solve klotski --json --memory-limit 1", 3),
    ("check given/small --unsolvable", 1),
    ("batch given/lines --threads 1", 0),
    ("show klotski", 0),
    ("convert klotski", 0),
    ("list", 0),
    ("generate 5 4 3 1 1 1 out/pair", 0),
    ("explore given/small", 0),
    ("explore klotski --json --memory-limit 1", 3),
    ("design given/small", 0),
    ("--version", 0),
    ("solve --help", 0),
]


@pytest.fixture
def out(monkeypatch):
    """An empty folder. Unlike `tmp_path`, any user can reach it."""
    with tempfile.TemporaryDirectory() as name, monkeypatch.context() as patch:
        os.chmod(name, 0o755)
        patch.chdir(name)
        given, out = Path("given"), Path("out")
        given.mkdir()
        out.mkdir()
        (given / "small").write_text(SMALL_TEXT)
        (given / "stuck").write_text("AAb\n\nbAA\n")
        (given / "lines").write_text((slide.to_text(SMALL, "json").replace("\n", "") + "\n") * 5)
        # Its goal takes more bytes than its start.
        (given / "wordy").write_text("200 200\n0 0 1 1\n")
        (given / "wordy.goal").write_text("200 200\n199 199 1 1\n")
        yield out


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@contextlib.contextmanager
def room_for(size):
    """A disk that is full once a file has so many bytes."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        # Python would cache half of a module, here or in a worker, and break every later import.
        patch.setattr("sys.dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextlib.contextmanager
def read_only(path):
    """No mode stops a superuser, so that one becomes nobody meanwhile."""
    with contextlib.ExitStack() as stack:
        stack.callback(path.chmod, path.stat().st_mode)
        path.chmod(0o555)
        if os.geteuid() == 0:
            if not hasattr(os, "setresuid"):
                pytest.skip("cannot stop being the superuser for a while")
            stack.callback(os.setresuid, *os.getresuid())
            os.setresuid(NOBODY, NOBODY, 0)
        yield


def test_many_threads_share_puzzles_and_get_the_answers_of_one():
    def tasks():
        # Each time anew, so that threads also race to build what a puzzle keeps.
        puzzle = slide.load("dads")
        explored = slide.explore(SMALL)
        return [
            *(partial(slide.solve, puzzle, optimal=metric, threads=2) for metric in METRICS),
            slide.Solver(puzzle.start, puzzle.goal, partial=True).solve,
            lambda: slide.grade(puzzle, slide.solve(puzzle), optimal="steps"),
            lambda: slide.explore(puzzle).histogram,
            lambda: explored.best_moves(SMALL.start),
            lambda: slide.design(SMALL, count=3, seed=1),
            lambda: slide.parse(slide.to_text(puzzle, "json")),
            puzzle.start.legal_moves,
        ]

    alone, shared, together = [task() for task in tasks()], tasks(), threading.Barrier(12)

    def work(first):
        together.wait(PATIENCE)
        answers = [task() for task in shared[first:] + shared[:first]]
        return answers == alone[first:] + alone[:first]

    with ThreadPoolExecutor(together.parties) as pool:
        assert all(pool.map(work, range(together.parties)))


def test_one_threads_limit_or_error_leaves_the_others_alone(tmp_path):
    def give_up(_):
        raise LookupError

    with ThreadPoolExecutor(8) as pool:
        broken = pool.submit(slide.solve, LONG, optimal="moves", progress=give_up)
        starved = pool.submit(slide.search, KLOTSKI, memory_limit=1)
        batches = [pool.submit(list, slide.solve_many([KLOTSKI], threads=1)) for _ in range(2)]
        sound = [pool.submit(slide.search, KLOTSKI, work_dir=tmp_path / name) for name in "abcd"]
    assert isinstance(broken.exception(), LookupError)
    assert starved.result().status == "stopped"
    assert [task.result()[0].length.moves for task in batches] == [81] * 2
    assert [task.result().length.moves for task in sound] == [81] * 4


def test_threads_that_write_one_file_leave_one_whole_picture(out):
    boards, pictures = [KLOTSKI.start, DADS.start], []
    for board in boards:
        slide.draw(board, out / "board.svg")
        pictures.append(contents(out))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(slide.draw, boards * 4, repeat(out / "board.svg")))
    assert contents(out) in pictures


@posix_only
@pytest.mark.parametrize("closed", [["stdout"], ["stdout", "stderr"]], ids="+".join)
@pytest.mark.parametrize(("line", "status"), PRINTERS)
def test_a_closed_pipe_changes_no_status(run, out, monkeypatch, line, status, closed):
    with contextlib.ExitStack() as stack, monkeypatch.context() as patch:
        for name in closed:
            reader, writer = os.pipe()
            os.close(reader)
            patch.setattr(sys, name, stack.enter_context(open(writer, "w")))
        ended = run(line)
    assert ended.status == status
    assert "rror" not in ended.err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("line", [line for line, _ in PRINTERS])
def test_full_standard_output_is_never_taken_for_an_answer(run, out, monkeypatch, line):
    with open("/dev/full", "w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        ended = run(line)
    assert ended.status == 4
    assert "No space left" in ended.err


@posix_only
@pytest.mark.parametrize("line", WRITERS)
def test_a_full_or_read_only_folder_keeps_what_it_held(run, out, line):
    assert run(line).status == 0
    largest = max(map(len, contents(out).values()))
    for file in out.iterdir():
        file.write_text("old")
    before = contents(out)
    for trouble in room_for(0), room_for(largest * 9 // 10), read_only(out):
        with trouble:
            status, _, err = run(line)
        assert (status, contents(out)) == (4, before)
        assert "Error: cannot write out/file" in err


@posix_only
def test_a_board_is_not_replaced_without_its_goal(run, out):
    line = "convert given/wordy given/wordy.goal --to slide -o out/file --force"
    (out / "file").write_text("old")
    with room_for(len(Path("given/wordy").read_text())):
        status, _, err = run(line)
    assert (status, contents(out)) == (4, {"file": b"old"})
    assert "cannot write out/file.goal" in err


@posix_only
def test_a_batch_on_a_full_disk_keeps_whole_lines_and_resumes(run, out):
    line = "batch given/lines --threads 1 -o out/file"
    with room_for(1000):
        status, _, err = run(line)
    kept = (out / "file").read_text()
    assert (status, "cannot write out/file" in err, kept[-2:]) == (4, True, "}\n")
    with read_only(out / "file"):
        assert run(line).status == 4
    assert run(line).status == 0
    whole = (out / "file").read_text()
    assert whole.startswith(kept)
    assert [json.loads(line)["status"] for line in whole.splitlines()] == ["solved"] * 5


@posix_only
def test_functions_that_cannot_write_leave_nothing(out, capsys):
    slide.draw(SMALL, "given/warm.svg")  # Nobody may not be able to import.
    generator = BoardComboGenerator(9, 9, 9, 2, 1, 4, out / "pair", seed=1)
    for trouble in room_for(10), read_only(out):
        with trouble:
            with pytest.raises(OSError, match=r"board\.svg"):
                slide.draw(SMALL, out / "board.svg")
            with pytest.raises(OSError, match="pairInitial"):
                generator.write_files()
            assert not BoardFileWriter(KLOTSKI.start, out / "board").write_file()
        assert contents(out) == {}
        assert "Cannot write" in capsys.readouterr().err


@posix_only
def test_a_read_only_file_of_a_pair_keeps_both(out):
    out.chmod(0o777)
    BoardComboGenerator(9, 9, 9, 2, 1, 4, out / "pair", seed=1).write_files()
    (out / "pairInitial").chmod(0o666)
    before = contents(out)
    with read_only(out / "pairFinal"), pytest.raises(PermissionError, match="pairFinal"):
        BoardComboGenerator(9, 9, 9, 2, 1, 4, out / "pair", seed=2).write_files(force=True)
    assert contents(out) == before


@posix_only
def test_a_work_folder_that_is_read_only_or_full(run, out):
    line = "solve klotski --work-dir out"
    with room_for(10):
        status, printed, err = run(line)
    assert (status, printed, "work folder" in err, contents(out)) == (3, "", True, {})
    with read_only(out):
        status, printed, err = run(line)
    assert (status, printed, "cannot be used" in err, contents(out)) == (2, "", True, {})


@pytest.mark.parametrize(
    "line",
    [
        "solve klotski -o out/file",
        "solve klotski --optimal steps --work-dir out",
        "solve random-32 -o out/file.svg",
        "check klotski --unsolvable",
        "explore klotski --numpy out/file",
        "design klotski -o out/file",
        "batch given/lines",
    ],
)
def test_a_byte_of_memory_stops_every_command(run, out, line):
    status, printed, err = run(f"{line} --memory-limit 1")
    assert (status, contents(out)) == (3, {})
    assert "memory limit of 1 byte" in printed + err


def is_solved(puzzle, **limits):
    """Without `optimal`, a method that steps aside may change the solution."""
    return slide.check(puzzle, slide.solve(puzzle, **limits)).valid


def length_on_disk(**limits):
    with tempfile.TemporaryDirectory() as folder:
        return len(slide.solve(DADS, optimal="straight", work_dir=folder, **limits))


@pytest.mark.parametrize(
    "ask",
    [
        partial(is_solved, DADS),
        partial(slide.solve, DADS, optimal="steps", threads=3),
        partial(is_solved, BoardComboGenerator(16, 16, 90, 2, 1, 4, "", seed=1).generate()),
        length_on_disk,
        lambda **limits: slide.grade(DADS, None, **limits).valid,
        lambda **limits: slide.explore(DADS, **limits).histogram,
        partial(slide.design, DADS, length=5, seed=1),
    ],
)
def test_any_memory_limit_gives_the_answer_or_says_that_it_stopped(ask):
    for limit in (4**power for power in count()):
        try:
            answer = ask(memory_limit=limit)
            break
        except slide.SearchStopped as stopped:
            reason = str(stopped)
        assert "memory limit" in reason
    assert limit > 1
    assert answer == ask()


class Enough(BaseException):
    pass


@pytest.mark.parametrize(
    ("ask", "error"),
    [
        (partial(slide.solve, optimal="moves", threads=4), StopIteration),
        (partial(slide.search, optimal="steps", work_dir="out"), KeyboardInterrupt),
        (lambda it, **given: slide.Solver(it.start, it.goal, partial=True).solve(**given), Enough),
        (partial(slide.grade, moves=None), SystemExit),
        (slide.explore, MemoryError),
        (slide.design, OSError),
    ],
)
def test_what_progress_raises_comes_back_as_it_is(out, ask, error):
    raised = []

    def watch(_):
        assert slide.solve(SMALL)  # A callback may use the engine too.
        raised.append(error())
        raise raised[-1]

    with pytest.raises(error) as caught:
        ask(LONG, progress=watch, time_limit=PATIENCE)
    assert raised == [caught.value]
    assert "slide-search.lock" not in contents(out)


def producer(height, width, pieces):
    return SimpleNamespace(
        get_board_height=lambda: height, get_board_width=lambda: width, get_pieces=lambda: pieces
    )


def nonsense():
    yield from (producer(side, 3, []) for side in (None, float("nan"), 2.5, "2", -2, 10**5000))
    for pieces in (7, "AAb", b"\0\0\1\1", {"row": 0}, [{0, 1, 2, 3}], [[10**5000, 0, 1, 1]]):
        yield producer(2, 3, pieces)
    yield producer(2, 3, [(0, 0, 10**5000, 1)])
    yield producer(2, 3, [(10**5000,)])
    yield producer(2, 3, ((0, col, 1, 1) for col in count()))
    yield SimpleNamespace(get_board_height=2, get_board_width=3, get_pieces=[])


@pytest.mark.parametrize(
    "ask",
    [
        lambda board: slide.solve(board, SMALL.goal),
        lambda board: slide.search(SMALL.start, board),
        lambda board: slide.Solver(board, board),
        lambda board: reference.solve(board, SMALL.goal),
        lambda board: slide.explore(board, SMALL.goal),
        lambda board: slide.explore(SMALL).distance(board),
        lambda board: slide.design(board, [(1, 1)]),
        lambda board: slide.draw(board, "out/board.svg"),
        lambda board: slide.to_text(board, "json"),
        lambda board: SolutionChecker(board, SMALL.goal, []),
    ],
)
def test_a_producers_nonsense_is_an_invalid_puzzle(out, ask):
    for board in nonsense():
        with pytest.raises(slide.InvalidPuzzle) as caught:
            ask(board)
        assert len(str(caught.value)) < 200
    assert contents(out) == {}


def test_a_producers_nonsense_costs_a_batch_or_a_writer_nothing_else(out, capsys):
    pairs = [(board, SMALL.goal) for board in nonsense()]
    statuses = [answer.status for answer in slide.solve_many([*pairs, SMALL], threads=1)]
    assert statuses == ["error"] * len(pairs) + ["solved"]
    assert not any(BoardFileWriter(board, out / "board").write_file() for board in nonsense())
    assert (capsys.readouterr().err.count("ERROR"), contents(out)) == (len(pairs), {})
