"""`slide solve --best`, and the advice to use it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import slide
from slide.cli import answer
from slide.cli.commands import solve
from slide.cli.progress import ProgressDisplay, describe
from slide.solving import options
from slide.support import budget
from strategies import EVER_LONGER, PATIENCE, UNPROVABLE

PATIENTLY = f"solve tiles --threads 1 --time-limit {PATIENCE} --best steps"


@pytest.fixture(autouse=True)
def _tiles(_folder_of_boards):
    Path("tiles").write_text(slide.to_text(UNPROVABLE, "json"))


@pytest.fixture
def ctrl_c_once_solved(monkeypatch):
    def report(_display, now):
        if now.best is not None and not pressed:
            pressed.append(now)
            signal.raise_signal(signal.SIGINT)

    pressed = []
    monkeypatch.setattr(ProgressDisplay, "__call__", report)


def test_a_proof_ends_it_and_gives_the_bound_too(run):
    status, out, err = run(f"solve klotski --best straight --time-limit {PATIENCE} --json")
    result = json.loads(out)
    assert (status, result["optimal"], result["lower_bound"]) == (0, "straight", 90)
    assert "No solution has fewer straight slides." in err
    assert "Note" not in err


def test_the_time_limit_ends_it_with_a_solution_and_a_bound_in_the_metric(run, monkeypatch):
    for seconds in EVER_LONGER:
        monkeypatch.setattr(options, "_SECONDS_FOR_BEST", seconds)
        status, out, err = run("solve tiles --best straight --threads 1 --json")
        if status != 3:
            break
    result = json.loads(out)
    assert (status, result["status"], result["optimal"]) == (0, "solved", None)
    assert f"No solution has fewer than {result['lower_bound']} straight slides." in err
    assert f"so far: the time limit of {seconds} s ran out; raise --time-limit" in err
    assert run("check tiles", out).status == 0


@pytest.mark.parametrize("output", ["", "-o out"])
def test_the_time_limit_does_not_cut_the_writing_short(run, monkeypatch, output):
    def slowly(slides):
        monkeypatch.setattr(budget, "_FREE_SECONDS", -1e6)
        budget._current()._spared_until = 0
        budget.check()
        yield from as_lines(slides)

    as_lines = answer.as_lines
    monkeypatch.setattr(answer, "as_lines", slowly)
    status, out, _ = run(f"solve dads --best moves --time-limit {PATIENCE} {output}")
    assert (status, run("check dads", out or Path("out").read_text()).status) == (0, 0)


def test_without_a_solution_it_is_stopped(run, monkeypatch):
    status, out, err = run("solve klotski --best moves --memory-limit 20K --json")
    assert (status, json.loads(out)["lower_bound"] <= 81) == (3, True)
    assert ("raise --memory-limit" in err, "--optimal" in err, "--work-dir" in err) == (1, 0, 0)

    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr(solve.options, "load_puzzle", refuse)
    status, out, _ = run("solve klotski --best moves --json")
    assert (status, json.loads(out)["lower_bound"]) == (3, 0)


@pytest.mark.usefixtures("ctrl_c_once_solved")
@pytest.mark.parametrize("form", ["", "--json", "-o out", "--json -o out"])
def test_ctrl_c_prints_the_best_so_far(run, form):
    status, out, err = run(f"{PATIENTLY} {form}")
    assert status == 130
    assert err.endswith("Note: this is the best solution so far.\nInterrupted.\n")
    verdict = run("check tiles", out or Path("out").read_text())
    assert verdict.out.startswith("Valid: reaches the goal")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.usefixtures("ctrl_c_once_solved")
def test_a_second_ctrl_c_ends_it_at_once(run, monkeypatch):
    def twice(display, now):
        first(display, now)
        if now.best is not None:
            signal.raise_signal(signal.SIGINT)

    first = ProgressDisplay.__call__
    monkeypatch.setattr(ProgressDisplay, "__call__", twice)
    assert run(PATIENTLY) == (130, "", "Interrupted.\n")


def test_ctrl_c_before_any_solution_prints_none(run, monkeypatch):
    def search(*puzzle, **given):
        signal.raise_signal(signal.SIGINT)
        return slide.search(*puzzle, **given)

    monkeypatch.setattr(solve, "search", search)
    assert run("solve klotski --best moves --json -o out") == (130, "", "Interrupted.\n")
    assert not Path("out").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_real_process_shows_both_numbers_and_answers_ctrl_c(run):
    command = [sys.executable, "-m", "slide", *PATIENTLY.split(), "-o", "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        line = next(line for line in child.stderr if line.startswith("best "))
        child.send_signal(signal.SIGINT)
        assert child.stderr.read().endswith("Interrupted.\n")
    assert (child.returncode, "lower bound" in line) == (130, True)
    assert run("check tiles --solution out").status == 0


def test_progress_opens_with_both_numbers():
    now = slide.Progress("beam", 7, 4000, 2, 5 << 20, best=1106, lower_bound=64)
    assert describe(now).startswith("best 1,106, lower bound 64; beam: depth 7, ")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("tiles", "--best moves spends"),
        ("tiles --json", "--best moves spends"),
        ("tiles --optimal steps --time-limit 0.05", "--best steps, in place of --optimal,"),
        ("klotski", None),
        ("start never", None),
        ("klotski --memory-limit 1K", None),
    ],
)
def test_it_is_advised_where_it_would_help_and_only_on_standard_error(run, line, advice):
    _, out, err = run(f"solve {line} --threads 1")
    assert "--best" not in out
    assert f"Note: {advice}" in err if advice else "--best" not in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve klotski --best fast", "'fast' is not one of 'steps', 'straight', 'moves'"),
        ("solve klotski --best moves --optimal moves", "Give --optimal or --best, not both"),
        ("batch - --best moves --optimal steps", "Give --optimal or --best, not both"),
        ("solve klotski --best moves --work-dir work", "takes no --work-dir"),
        ("check klotski --best moves", "No such option"),
    ],
)
def test_bad_usage(run, line, message):
    status, out, err = run(line)
    assert (status, out, message in err) == (2, "", True)
