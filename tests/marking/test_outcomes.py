"""Each outcome, from a mock solver that earns it."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

import slide
from classroom import (
    NEAR,
    NEVER,
    RIGHT,
    ROUNDABOUT,
    THERE,
    cases_file,
    graded,
    is_alive,
    lines,
    mock,
    outcomes,
    rows,
)
from slide.marking.marks import OUTCOMES
from strategies import LONG, PATIENCE

PYTHON = f"{shlex.quote(sys.executable)} -S -c"
JAVA = """Picked up JAVA_TOOL_OPTIONS: -Xmx8m
Exception in thread "main" java.lang.IllegalStateException: no piece
\tat Solver.main(Solver.java:3)"""
RUST = "thread main panicked at main.rs:2:5:\nno piece\nnote: run with RUST_BACKTRACE=1"
GO = "panic: no piece\n\ngoroutine 1 [running]:\nmain.onError()\n\t/main.go:4 +0x18\nexit status 2"

# The script, its outcome on NEAR, and a pattern for the reason.
MOCKS = {
    "right": (RIGHT, "correct", "^$"),
    "roundabout": (ROUNDABOUT, "too-long", "takes 4 steps, but 2 will do"),
    "jumps-off": ("echo 0 0 0 3", "illegal", "0 0 0 3"),
    "stops-short": ("echo 0 0 0 1", "unfinished", "after 1 step"),
    "silent": ("", "unfinished", "printed no moves, and the start is not the goal$"),
    "fails-in-a-pipe": ("echo Error: no >&2 | cat", "unfinished", "standard error: Error: no$"),
    "gives-up": ("echo null", "wrongly-unsolvable", "a solution, of 2 steps"),
    "debugs": (f"echo DEBUG: start; {RIGHT}", "unreadable", "'DEBUG: start'.*standard error"),
    "prints-bytes": (r"printf '\377\033\0\1'", "unreadable", "output"),
    "floods": ("yes 0 0 0 1", "unreadable", "output limit of 16.0 MiB"),
    "raises": (f"{PYTHON} '[][0]'", "crashed", "status 1: IndexError: list index out of range$"),
    "raises-aloud": (f"{PYTHON} '[][0]' 2>&1", "crashed", "status 1: IndexError"),
    "throws": (f"echo '{JAVA}' >&2; exit 1", "crashed", "1: Exception in thread.*no piece$"),
    "panics": (f"echo '{RUST}' >&2; exit 101", "crashed", "101: thread.*2:5: no piece$"),
    "panics-in-go": (f"echo '{GO}' >&2; exit 2", "crashed", "2: panic: no piece$"),
    "chatters": ("echo Error: no >&2; echo by default >&2; exit 9", "crashed", "9: Error: no$"),
    "segfaults": ("kill -SEGV $$", "crashed", "killed by SIGSEGV$"),
    "ends-its-group": ("kill 0", "crashed", "killed by SIGTERM$"),
    "dies-in-a-line": ("printf '0 0 0 1\n0 1'; exit 3", "crashed", "status 3"),
    "dies-after-a-line": ("echo 0 0 0 1; exit 3", "unfinished", "after 1 step.*status 3"),
    "right-but-fails": (f"{RIGHT}; exit 1", "correct", "^$"),
    "reads-input": (f"cat; {RIGHT}", "correct", "^$"),
    "floods-errors": (f"yes | head -c 20000000 >&2; {RIGHT}", "correct", "^$"),
    "leaves-a-child": (f'sleep 999 & echo $! > "$3/child"; {RIGHT}', "correct", "^$"),
    "moves-the-goal": ('cp "$1" "$2"', "unfinished", "printed no moves"),
}


def test_every_mock_gets_its_mark(run):
    cases_file(NEAR)
    solvers = (f"--run {shlex.quote(mock(name, it[0]))}" for name, it in MOCKS.items())
    options = f"--optimal steps --time-limit {PATIENCE} --threads 2 -o marks.csv"
    status, out, _ = run(f"grade cases.jsonl {' '.join(solvers)} {options}")
    marks = rows()
    assert status == 0
    assert ",".join(marks[0]) == "solver,name,length,shortest,seconds,reason,outcome"
    assert [(it["solver"], it["outcome"]) for it in marks] == [(k, v[1]) for k, v in MOCKS.items()]
    for mark in marks:
        assert re.search(MOCKS[mark["solver"]][2], mark["reason"]), mark
        length = {"correct": "2", "too-long": "4"}.get(mark["outcome"], "")
        assert (mark["name"], mark["length"], mark["shortest"]) == ("near", length, "2")
    assert not is_alive(*lines("child"))
    assert re.search(r"(?m)^right +1/1 +[\d.]+\nroundabout +0/1 +[\d.]+  1 too-long$", out)
    assert {it["outcome"] for it in marks} | {"timed-out", "undecided"} == set(OUTCOMES)


def test_a_solver_that_does_not_end_is_timed_out():
    scripts = {
        "ignores-sigterm": "trap '' TERM INT HUP; sleep 999",
        "closes-its-pipes": f"{RIGHT}; exec >&- 2>&-; sleep 999",
        "stops-itself": "kill -STOP $$",
        "floods-errors": "yes >&2",
    }
    book = graded([NEAR], scripts, time_limit=0.05)
    assert outcomes(book) == ["timed-out"] * 4
    assert all(mark.seconds >= 0.05 and mark.length is None for mark in book.marks)


def test_silence_is_never_a_claim():
    scripts = {"silent": "", "fails": "exit 1", "claims": "echo null; exit 1"}
    assert outcomes(graded([NEVER, THERE], scripts)) == [
        *("unfinished", "correct"),
        *("crashed", "crashed"),
        *("correct", "wrongly-unsolvable"),
    ]


def test_only_what_nothing_proves_is_undecided(run):
    """No search can finish, so the shorter answer is all that is known against the others."""
    cases_file(json.loads(slide.to_text(LONG, "json")))
    moves = slide.solve(LONG)
    row, col, to_row, to_col = moves[0]
    longer = [moves[0], (to_row, to_col, row, col), *moves]
    Path("short").write_text(json.dumps(moves))
    Path("long").write_text(json.dumps(longer))
    line = "grade cases.jsonl --optimal steps --search-limit 0 --threads 1 -o marks.csv"
    line += " --run 'echo null' --run 'cat ./long'"
    assert run(line.replace(" --run 'cat ./long'", "")).status == 3
    assert [it["outcome"] for it in rows()] == ["undecided"]
    assert run(f"{line} --run 'cat ./short'").status == 3
    assert [it["outcome"] for it in rows()] == ["wrongly-unsolvable", "too-long", "undecided"]
    assert "raise --search-limit" in rows()[2]["reason"]
    assert {it["shortest"] for it in rows()} == {""}


@pytest.mark.parametrize(("directions", "outcome"), [("blank", "correct"), ("tile", "illegal")])
def test_directions_can_be_prescribed(directions, outcome):
    book = graded(["1 2 3/4 5 6/0 7 8"], {"letters": "echo RR"}, directions=directions)
    assert outcomes(book) == [outcome]
