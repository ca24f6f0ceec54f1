"""How a command ends at a signal, and what it leaves."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from slide.cli.running import _expanded
from strategies import PATIENCE

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# Signals itself while the solution's file is half written.
_SIGNALLED = """
import signal, sys, slide.cli, slide.cli.answer
def as_lines(slides):
    yield b"half"
    try:
        signal.raise_signal({number})
    finally:
        signal.raise_signal(signal.SIGHUP if {number} == signal.SIGHUP else signal.SIGWINCH)
    yield b" and half"
slide.cli.answer.as_lines = as_lines
slide.cli.main()
"""


def signalled(number, **settings):
    Path("out").write_text("old")
    before = set(os.listdir())
    command = [sys.executable, "-c", _SIGNALLED.format(number=int(number))]
    line = ["solve", "start", "near", "-o", "out"]
    ended = subprocess.run([*command, *line], timeout=PATIENCE, check=False, **settings)
    assert set(os.listdir()) == before
    return ended


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGHUP", -1)])
def test_a_signal_leaves_the_old_file_and_no_other(name, status):
    ended = signalled(getattr(signal, name), stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr) == (status, b"Interrupted.\n")
    assert Path("out").read_text() == "old"


@posix_only
def test_on_a_terminal_it_dies_of_ctrl_c_so_that_a_shell_leaves_its_loop():
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        assert signalled(signal.SIGINT, stderr=terminal).returncode == -signal.SIGINT
        assert screen.read(100).strip() == b"Interrupted."


@posix_only
def test_nohup_holds():
    ended = signalled(signal.SIGHUP, preexec_fn=lambda: signal.signal(1, signal.SIG_IGN))
    assert (ended.returncode, Path("out").read_text()) == (0, "half and half")


def test_a_command_leaves_the_handlers_as_they_were(run):
    before = [signal.getsignal(number) for number in signal.valid_signals()]
    assert run("solve start near --time-limit 60").status == 0
    assert [signal.getsignal(number) for number in signal.valid_signals()] == before


def test_arguments_are_expanded_for_windows(monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, "home")
    Path("[1].txt").touch()
    Path("1.txt").touch()
    assert _expanded(["ne*", "s?me", "~", "[1].txt", "[1]*", "none*", "[[1,2],[3,0]]"]) == [
        *["near", "never", "some", "home"],
        *["[1].txt", "[1].txt", "none*", "[[1,2],[3,0]]"],
    ]
