import errno
import os
import subprocess
import sys

import pytest

import slide
from slide import Board, SolutionMove, utility
from slide.utility import (
    BoardComboGenerator,
    BoardFileSyntaxCheckerAndReader,
    BoardFileWriter,
    SolutionChecker,
)

START = Board(1, 4, [(0, 0, 1, 1), (0, 1, 1, 2)])
GOAL = Board(1, 4, [(0, 1, 1, 1), (0, 2, 1, 2)])


def run_module(name, *arguments):
    command = [sys.executable, "-W", "error", "-m", f"slide.utility.{name}", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_utility_test_prints_exactly_its_four_lines():
    run = run_module("utility_test")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.splitlines() == [
        "0 moves from one board to the same board is valid! Everything is OK.",
        "ERROR - SolutionChecker - checkSolution() - Board after moves does not equal goal board.",
        "0 moves from one board to another is not valid! Everything is OK. "
        "(You should see an error message above).",
        "null moves from one board to another is valid! Everything is OK.",
    ]


def test_the_generator_and_the_reader_run_on_their_own(tmp_path):
    run = run_module("board_combo_generator", 5, 4, 3, 1, 1, 1, tmp_path / "a")
    assert (run.returncode, run.stderr) == (0, "")
    run = run_module("board_file_syntax_checker_and_reader", tmp_path / "aFinal")
    assert (run.returncode, run.stderr) == (0, "")
    assert "17 of 1x1" in run.stdout
    assert run.stdout.count(".") == 3


def test_the_reader_never_tries_another_dialect(tmp_path):
    (tmp_path / "tray").write_text("2 2\n1 1 0 0\n")
    run = run_module("board_file_syntax_checker_and_reader", tmp_path / "tray")
    assert run.returncode == 2
    assert "tray, line 2" in run.stderr


def test_every_tool_is_exported():
    assert [getattr(utility, name).__name__ for name in utility.__all__] == utility.__all__
    assert not hasattr(utility, "Missing")


def test_a_written_board_reads_back(tmp_path):
    writer = BoardFileWriter(START, tmp_path / "board")
    assert os.listdir(tmp_path) == []
    assert writer.writeFile() is True
    reader = BoardFileSyntaxCheckerAndReader(tmp_path / "board")
    assert (reader.getBoardHeight(), reader.get_board_width()) == (1, 4)
    assert reader.getPieces() == reader.get_pieces() == START.get_pieces()


def test_the_writer_reports_failure_and_loses_nothing(tmp_path, capsys):
    assert BoardFileWriter(START, tmp_path / "missing" / "board").write_file() is False
    (tmp_path / "board").write_text("precious")
    assert BoardFileWriter(object(), tmp_path / "board").write_file() is False
    assert (tmp_path / "board").read_text() == "precious"
    assert capsys.readouterr().err.count("ERROR - BoardFileWriter") == 2


def test_the_checker_is_silent_on_valid_solutions(capsys):
    checker = SolutionChecker(START, GOAL, iter([SolutionMove(0, 1, 0, 2), (0, 0, 0, 1)]))
    assert checker.isSolutionValid() is True
    assert checker.is_solution_valid() is True
    assert SolutionChecker(START, GOAL, None).is_solution_valid() is True
    assert capsys.readouterr() == ("", "")


def test_the_checker_names_a_jump(capsys):
    assert SolutionChecker(START, GOAL, [(0, 0, 0, 3)]).is_solution_valid() is False
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("ERROR - SolutionChecker - checkSolution() - Move 1 is illegal")


def test_the_generator_overwrites_only_by_force(tmp_path):
    (tmp_path / "aFinal").write_text("precious")
    generator = BoardComboGenerator(5, 4, 3, 2, 1, 4, tmp_path / "a", seed=1)
    with pytest.raises(FileExistsError):
        generator.write_files()
    assert os.listdir(tmp_path) == ["aFinal"]
    assert generator.write_files(force=True) == slide.load(tmp_path / "a")


def test_a_full_disk_leaves_no_half_of_a_pair(tmp_path, monkeypatch):
    before = BoardComboGenerator(5, 4, 3, 2, 1, 4, tmp_path / "a", seed=1).write_files()
    synced = []

    def room_for_one_file(descriptor):
        if synced:
            raise OSError(errno.ENOSPC, "No space left on device")
        synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", room_for_one_file)
    with pytest.raises(OSError, match="aFinal"):
        BoardComboGenerator(6, 6, 3, 2, 1, 4, tmp_path / "a", seed=1).write_files(force=True)
    assert sorted(os.listdir(tmp_path)) == ["aFinal", "aInitial"]
    assert slide.load(tmp_path / "a") == before
