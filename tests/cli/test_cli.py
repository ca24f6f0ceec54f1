import errno
import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from random import Random

import pytest

import slide
from slide.cli.progress import ProgressDisplay
from slide.formats.notations import results

SLIDE = [sys.executable, "-m", "slide"]
STOPPED = "klotski --memory-limit 1"


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def result_of(slides):
    return slide.Result(
        status="solved",
        slides=slides,
        length=slide.Length(1, 1, 1),
        optimal=None,
        reason=None,
        engine="test",
        states=1,
        seconds=0.5,
    )


def test_a_pipe_gets_only_slides(run):
    status, out, err = run("solve start near")
    assert (status, out) == (0, "0 1 0 2\n0 0 0 1\n")
    assert "Solved in 2 moves" in err


@pytest.mark.parametrize("count", [0, 1, 2**16, 2**16 + 1])
def test_streamed_json_is_the_results_dictionary(count):
    result = result_of(Random(0).randbytes(4 * count))
    printed = b"".join(results.as_json(result, ["A note."])).decode()
    assert printed == json.dumps({**result.to_dict(), "notes": ["A note."]}) + "\n"


def test_optimal_reaches_the_engine(run):
    answer = json.loads(run("solve klotski --optimal steps --threads 1 --json").out)
    assert (answer["optimal"], answer["length"]["steps"]) == ("steps", 116)


@pytest.mark.parametrize(
    ("puzzle", "options", "solved", "checked", "words"),
    [
        ("klotski", "", 0, 0, "81 moves"),
        ("klotski", "--json", 0, 0, "81 moves"),
        ("start start", "", 0, 0, "0 moves"),
        ("start some --partial", "", 0, 0, "1 move "),
        ("start some", "", 1, 1, "no slides"),
        ("start never", "", 1, 1, "no slides"),
        ("start never", "--json", 1, 0, "not tested"),
        ("klotski", "--memory-limit 1", 3, 1, "no slides"),
        ("klotski", "--memory-limit 1 --json", 3, 2, "stopped"),
    ],
)
def test_solve_into_check(run, puzzle, options, solved, checked, words):
    solve = run(f"solve {puzzle} {options}")
    check = run(f"check {puzzle}", stdin=solve.out)
    assert (solve.status, check.status) == (solved, checked)
    assert words in check.out + check.err


@pytest.mark.parametrize(
    ("solution", "status", "words"),
    [
        ("0 1 0 2\n0 0 0 3\n", 1, "slide 2 (0 0 0 3) is illegal"),
        ("0 1 0 999\n", 1, "slide 1 (0 1 0 999) is illegal"),
        ("0 1 0 2\n", 1, "does not end at the goal"),
        ("0 1 0 2\n0 0 0\n", 2, "moves, line 2"),
    ],
)
def test_check_says_what_is_wrong(run, solution, status, words):
    Path("moves").write_text(solution)
    check = run("check start near --solution moves")
    assert check.status == status
    assert words in check.out + check.err


def test_output_is_replaced_only_by_a_solution(run):
    assert run("solve start near --output moves")[:2] == (0, "")
    assert run("solve start never --output moves").status == 1
    assert run(f"solve {STOPPED} --output moves").status == 3
    assert Path("moves").read_text() == "0 1 0 2\n0 0 0 1\n"


def test_a_full_disk_does_not_lose_the_solution(run, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(OSError(errno.ENOSPC, "No space left on device")))
    status, out, err = run("solve start near --output moves")
    assert (status, out) == (4, "0 1 0 2\n0 0 0 1\n")
    assert "cannot write moves: No space" in err
    assert sorted(os.listdir()) == ["near", "never", "some", "start"]


@pytest.mark.parametrize("line", ["solve klotski -o moves", "generate 5 4 3 1 1 1 a"])
def test_a_read_only_folder_is_the_systems_fault(run, monkeypatch, line):
    monkeypatch.setattr(os, "access", lambda *_: False)
    status, out, err = run(line)
    assert (status, out) == (4, "")
    assert "read-only" in err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Usage"),
        ("running", "No such command"),
        ("sovle klotski", "Did you mean 'solve'"),
        ("solve missing", "no such file"),
        ("solve start", "no goal"),
        ("solve klotski --time-limit nan", "seconds"),
        ("solve klotski --time-limit -1", "seconds"),
        ("solve klotski --memory-limit lots", "not a size"),
        ("solve klotski --threads 0", "--threads"),
        ("solve klotski --optimal fast", "straight"),
        ("solve klotski -o missing/moves", "does not exist"),
        ("solve klotski --words --json", "not both"),
        ("solve klotski -o .", "folder"),
        ("solve start near -o near", "would overwrite"),
        ("check - near", "--solution"),
        ("convert start near -o a.png", "no picture"),
        ("batch start -o a.SVG", "no picture"),
        ("show start --format corners", "line"),
        ("generate 5 4 -3 1 1 1 a", "open spaces"),
        ("generate 5 4 3 1 1 1 --forse", "no option"),
        ("generate 5 4 3 1 1 1 missing/a", "does not exist"),
    ],
)
def test_bad_input_is_status_2(run, line, words):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (BaseException("a panic"), 4),
        (RuntimeError(), 4),
        (MemoryError(), 3),
        (OSError(errno.EIO, "Input/output error"), 4),
        (KeyboardInterrupt(), 130),
    ],
)
def test_no_fault_looks_like_a_verdict(run, monkeypatch, error, status):
    monkeypatch.setattr("slide.cli.commands.solve.search", failing(error))
    ended = run("solve klotski")
    assert ended[:2] == (status, "")
    assert ended.err
    assert "Traceback" not in ended.err


@pytest.mark.parametrize(
    ("line", "status"), [("solve klotski", 0), ("check klotski", 1), ("--help", 0)]
)
def test_a_closed_pipe_is_quiet_and_keeps_the_status(line, status):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        ended = subprocess.run(
            [*SLIDE, *line.split()], input=b"", stdout=pipe, stderr=subprocess.PIPE, check=False
        )
    assert ended.returncode == status
    assert b"rror" not in ended.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_standard_output_is_a_fault():
    with open("/dev/full", "wb") as full:
        ended = subprocess.run(
            [*SLIDE, "solve", "klotski"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert ended.returncode == 4
    assert ended.stderr.startswith(b"Error: standard output")


def test_a_quick_solve_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "slide", "solve", "klotski"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "slide.cli.answer" in imported
    heavy = {"rich", "PIL", "resvg_py", "chardet", "starlette", "numpy", "hypothesis", "filelock"}
    assert not imported & {*heavy, "slide.batch"}


@pytest.mark.parametrize("command", ["", "solve", "check", "show", "list", "generate"])
def test_help_has_examples(run, command):
    status, out, _ = run(f"{command} -h")
    assert status == 0
    assert "Examples:" in out


def test_version(run, monkeypatch):
    monkeypatch.setattr(metadata, "version", {"slide-solver": "1.2.3"}.get)
    assert run("--version") == (0, "slide 1.2.3\n", "")
    monkeypatch.setattr(metadata, "version", failing(metadata.PackageNotFoundError()))
    assert slide.__version__ == "0+not.installed"
    assert run("--version") == (0, "slide 0+not.installed\n", "")


def test_show_prints_facts_and_a_picture(run):
    status, out, _ = run("show klotski")
    assert status == 0
    facts = ("5 rows by 4 columns", "Open cells: 2", "4 of 2x1: B C D F", "partial, with 1 piece")
    assert all(fact in out for fact in facts)
    puzzle = slide.load("klotski")
    assert out.endswith(f"\nStart\n{puzzle.start}\n\nGoal\n{puzzle.goal}\n")
    assert run("show start").out.endswith("1 of 1x2\n\nABB.\n")
    assert run("show start near", terminal=True).out.endswith(" A  B  B  .     .  A  B  B\n")


def test_generate_says_how_to_repeat_and_solve_the_pair(run):
    out = run("generate 5 4 3 1 1 1 'my board' --seed 7").out
    assert "Seed: 7" in out
    assert "may be no solution" in out
    assert run(out.split("Solve it with: slide ")[1].splitlines()[0]).status == 0
    again = run("generate 5 4 3 1 1 1 'my board'")
    assert again.status == 2
    assert "--force" in again.err
    assert "no solution" not in run("generate 5 4 3 1 1 1 'my board' --force --solvable").out
    assert "Warning: Found no other arrangement" in run("generate 2 2 0 1 1 1 full").err


def test_progress_is_logged_only_now_and_then(capsys):
    with ProgressDisplay() as display:
        for seconds in (0.5, 2, 3, 20):
            display(slide.Progress("breadth-first", 7, 4000, seconds, 5 << 20))
    first, _ = capsys.readouterr().err.splitlines()
    assert first == "breadth-first: depth 7, 4,000 states, 2,000/s, 5 MiB, 2 s"


def test_progress_is_live_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with ProgressDisplay() as display:
        display(slide.Progress("sweep", None, 4000, 2, 0))
        display(slide.Progress("sweep", None, 9000, 3, 0))
    out, err = capsys.readouterr()
    assert out == ""
    assert "sweep: 4,000 states" in err
    assert "sweep: 9,000 states" in err


def test_show_names_another_dialect(run):
    Path("tray").write_text("3 3\n1 2 0 0\n2 1 1 0\n")
    assert "size-first" in run("show tray").err
    assert "size-first" in run("show -", stdin=Path("tray").read_text()).err
    assert run("show tray --format size-first").err == ""
    assert run("show start").err == ""


@pytest.mark.skipif(not os.path.exists("/dev/stdout"), reason="needs /dev/stdout")
@pytest.mark.parametrize("output", ["/dev/stdout", "log"])
def test_output_to_where_standard_output_appends_loses_nothing(output):
    Path("log").write_text("earlier\n")
    with open("log", "ab") as log:
        subprocess.run([*SLIDE, "solve", "start", "near", "-o", output], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\n0 1 0 2\n0 0 0 1\n"
