import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import slide
from slide.cli.progress import ProgressDisplay

SLIDES = "0 1 0 2\n0 0 0 1\n"
WORDS = "1. B right 1\n2. A right 1\n"
BOARDS = " A  . [B][B]              . [A] B  B\n"


def on_a_terminal(line, width=80, **settings):
    """The bytes that the command sends to a pseudo-terminal."""
    termios = pytest.importorskip("termios")
    import fcntl
    import struct

    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    ignored = ("NO_COLOR", "FORCE_COLOR", "COLORTERM", "WT_SESSION", "COLUMNS")
    env = {name: value for name, value in os.environ.items() if name not in ignored}
    env |= {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8", **settings}
    command = [sys.executable, "-m", "slide", *line.split()]
    output = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                output += chunk
    assert process.returncode == 0, output
    return output


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({}, b"\x1b[38;5;16;48;5;203m"),
        ({"TERM": "linux", "NO_COLOR": ""}, b"\x1b[30;41m"),
        ({"COLORTERM": "truecolor", "FORCE_COLOR": ""}, b"\x1b[38;5;16;48;5;203m"),
        ({"NO_COLOR": "1", "FORCE_COLOR": "1"}, None),
        ({"TERM": "dumb", "COLORTERM": "truecolor"}, None),
    ],
)
def test_colour_is_used_only_where_the_terminal_has_it(settings, code):
    output = on_a_terminal("solve start near --boards", **settings)
    assert b"[B]" in output
    assert code in output if code else b"\x1b" not in output


@pytest.mark.parametrize("line", ["solve klotski --boards", "show klotski", "list"])
def test_a_narrow_ascii_terminal(line):
    output = on_a_terminal(line, 30, TERM="dumb", PYTHONIOENCODING="ascii")
    lines = output.decode("ascii").splitlines()
    assert len(lines) > 10
    assert all(len(line) <= 30 or " " not in line.strip() for line in lines)


@pytest.mark.parametrize(("force", "colored"), [("1", True), ("0", False), ("", False)])
def test_a_pipe_gets_colour_only_if_it_is_forced(run, monkeypatch, force, colored):
    monkeypatch.delenv("NO_COLOR")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", force)
    assert ("\x1b[" in run("solve start near --words").out) == colored


def test_a_terminal_gets_the_puzzle_words_and_every_length(run):
    status, out, err = run("solve start near", terminal=True)
    assert (status, err) == (0, "")
    assert f"Start          Goal\n A  B  B  .     .  A  B  B\n\n{WORDS}" in out
    assert "2 moves (2 straight slides, 2 steps). No solution has fewer moves." in out
    assert run("solve start near -o -", terminal=True).out == SLIDES


def test_an_unsolvable_puzzle_is_shown_as_it_was_read(run):
    status, out, _ = run("solve start never", terminal=True)
    assert status == 1
    assert " A  B  B  .     B  B  .  A\n\nNo solution." in out


def test_boards_never_mix_with_what_a_program_reads(run):
    assert BOARDS in run("solve start near --boards", terminal=True).out
    piped = run("solve start near --boards")
    as_json = run("solve start near --boards --json", terminal=True)
    filed = run("solve start near --boards -o moves")
    assert (piped.out, filed.out, Path("moves").read_text()) == (SLIDES, "", SLIDES)
    assert json.loads(as_json.out)["status"] == "solved"
    assert all(BOARDS in ended.err for ended in (piped, as_json, filed))


def test_words_go_into_a_pipe_or_a_file_when_asked(run):
    assert WORDS in run("solve start near --words").out
    assert run("solve start near --words --boards -o moves").out == ""
    assert BOARDS in Path("moves").read_text()


def test_a_long_solution_is_cut_short_and_never_unpacked(run, monkeypatch):
    def claim(count, tail):
        slides = bytes([0, 1, 0, 2, 0, 0, 0, 1, 0, 1, 0, 0, 0, 2, 0, 1]) * count + tail
        fields = {"optimal": None, "reason": None, "engine": "test", "states": 1, "seconds": 1}
        length = slide.Length(4 * count, 4 * count, 2 * count + 1)
        result = slide.Result(status="solved", slides=slides, length=length, **fields)
        monkeypatch.setattr("slide.cli.commands.solve.search", lambda *_, **__: result)

    claim(1_000_000, tail=b"\x09" * 4)  # Whatever walks as far as the tail fails there.
    for option in ("", "--boards"):
        status, out, _ = run(f"solve start near {option}", terminal=True)
        assert (status, out.count(". A "), out.count(". B ")) == (0, 10, 10)
        assert "1,999,981 more moves. Get them all with --output FILE" in out
    claim(1000, tail=b"")
    assert "\n2001. B left 1\n" in run("solve start near --words", terminal=True).out


@pytest.mark.parametrize(
    ("solution", "picture"),
    [
        ("0 1 0 2\n0 0 0 3\n", "After 1 slide   Goal\n[A] .  B  B "),
        ("0 1 0 2\n0 0 0 999\n", "After 1 slide   Goal\n[A] .  B  B "),
        ("0 1 0 2\n7 7 7 8\n", "After 1 slide   Goal\n A  .  B  B "),
        ("0 1 0 2\n", "After 1 slide   Goal\n A  .  B  B "),
    ],
)
def test_check_shows_a_terminal_where_a_solution_fails(run, solution, picture):
    assert picture in run("check start near", stdin=solution, terminal=True).out
    assert run("check start near", stdin=solution).out.count("\n") == 1


def test_progress_on_a_dumb_terminal_is_plain_lines(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    with ProgressDisplay() as display:
        display(slide.Progress("sweep", None, 4000, 2, 0))
        assert capsys.readouterr().err == "sweep: 4,000 states, 2,000/s, 0 MiB, 2 s\n"


@pytest.mark.parametrize("line", ["show", "solve", "solve --boards", "check"])
def test_a_files_control_characters_never_reach_the_terminal(run, line):
    puzzle = {"name": "\x1b[2J\x9b\u202e", "start": ["ab."], "goal": [".ab"]}
    Path("mine\x1b[1m" if os.name == "posix" else "mine").write_text(json.dumps(puzzle))
    status, out, err = run(f"{line} {next(Path().glob('mine*'))}", "0 0 0 2", terminal=True)
    assert status == (line == "check")
    assert (out + err).replace("\n", "").isprintable()
