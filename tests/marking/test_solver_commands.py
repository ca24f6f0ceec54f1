"""Commands as a teacher types them."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import slide
from classroom import NEAR, RIGHT, cases_file, outcomes, rows
from strategies import PATIENCE


def script(path, text=RIGHT, mode=0o755):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"#!/bin/sh\n{text}\n")
    Path(path).chmod(mode)


def test_paths_start_where_the_teacher_stands(monkeypatch):
    for path in "solver", "my solver.sh", "classes/solver", "bin/on-path":
        script(path)
    script("by-option", 'exec "${1#--use=}"')
    script("by-class-path", 'exec "${1#*:}/solver"')
    script("by-folder", 'exec "$1/solver"')
    script("by-word", f'[ "$1" = classes ] && {RIGHT}')
    script("by-board", f'[ -s "${{1#--board=}}" ] && [ -s "$2" ] && {RIGHT}')
    Path("module.py").write_text("print(0, 0, 0, 2)")
    Path("here").mkdir()
    monkeypatch.setenv("PATH", "bin", prepend=":")
    commands = [
        "./solver",
        "classes/solver",
        "on-path",
        "sh solver",
        "sh 'my solver.sh'",
        "sh here/../solver",
        "./by-option --use=classes/solver",
        "./by-class-path lib/*:./classes",
        "./by-class-path .:classes",
        "./by-folder classes",
        "./by-word classes",
        "./by-board --board={board} {goal}",
        "sh -c 'cat {board} {goal} | ./solver'",
        "env A=1 on-path",
        f"{shlex.quote(sys.executable)} -S -m module",
    ]
    book = slide.grade_solvers([NEAR], commands, threads=1, time_limit=PATIENCE)
    assert {mark.solver: mark.outcome for mark in book.marks} == dict.fromkeys(commands, "correct")
    assert Path("classes/solver").exists()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--run 'cat < {board}'", "< needs a shell"),
        ("--run 'cat {board}|sort'", "| needs a shell"),
        ("--run '$HOME/solver {board}'", "$ needs a shell"),
        ("--run 'A=1 cat {board}'", "put env before it"),
        ("--run 'cat {start}'", "{start} is no placeholder"),
        ("--run 'cat --from={baord}'", "{baord} is no placeholder"),
        ("--run 'cat {board'", "{board is no placeholder"),
        ("""--run 'cat "{board}'""", "a quote is not closed"),
        ("--run 'name: '", "names no program"),
        ("--run 'nowhere {board}'", "there is no program nowhere"),
        ("--run 'solver {board}'", "write ./solver"),
        ("--run './cases.jsonl {board}'", "cases.jsonl is not executable"),
        ("--run 'a: true' --run 'a: false'", "two solvers are called a"),
        ("--run 'sh {submission}'", "name it with --submissions"),
        ("--run true --submissions .", "no command has {submission}"),
        ("--run 'sh {submission}' --submissions nowhere", "cannot list the submissions"),
        ("--run true --output cases.jsonl", "would overwrite"),
    ],
)
def test_a_slip_is_told_before_anything_runs(run, options, said):
    cases_file(NEAR)
    script("solver")
    status, _, err = run(f"grade cases.jsonl -o marks.csv {options}")
    assert (status, said in err) == (2, True), err
    assert not list(Path().glob("marks*"))


def test_a_folder_of_submissions_survives_those_that_cannot_start(run):
    cases_file(NEAR)
    script("class/good; {board}/solver")
    script("class/unexecutable/solver", mode=0o644)
    script("class/misnamed/main")
    script("class/.git/solver")
    script("class/garbled/solver")
    Path("class/garbled/solver").write_bytes(b"\x7fELF")
    script("class/windows/solver")
    Path("class/windows/solver").write_bytes(b"#!/bin/sh\r\n")
    line = "grade cases.jsonl --submissions class --run '{submission}/solver {board}' -o marks.csv"
    status, _, err = run(f"{line} --threads 1 --time-limit {PATIENCE}")
    assert status == 0
    assert [(it["solver"], it["outcome"]) for it in rows()] == [
        ("garbled", "crashed"),
        ("good; {board}", "correct"),
        ("misnamed", "crashed"),
        ("unexecutable", "crashed"),
        ("windows", "crashed"),
    ]
    assert "no #! line" in rows()[0]["reason"]
    assert "carriage return" in rows()[-1]["reason"]
    assert "misnamed is marked crashed: there is no program class/misnamed/solver" in err


def test_marks_among_the_submissions_are_no_solver():
    script("class/good")
    options = {"submissions": "class", "output": "class/marks.csv", "time_limit": PATIENCE}
    for _ in range(2):
        book = slide.grade_solvers([NEAR], "sh {submission}", **options)
        assert [mark.solver for mark in book.marks] == ["good"]


def test_a_submission_may_be_written_as_a_relative_path():
    script("class/good")
    commands = ["a: ./{submission} ./{board}", "b: sh class/{submission}", "c: sh {submission}"]
    book = slide.grade_solvers([NEAR], commands, submissions="class/", time_limit=PATIENCE)
    assert [(it.solver, it.outcome) for it in book.marks] == [
        (f"{n}/good", "correct") for n in "abc"
    ]


def test_the_manual_marks_its_class_as_shown(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "grading.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?ms)^```\w*\n(.*?)^```$", page.partition("## Solvers")[0])
    *commands, shown = blocks
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=":")
    patient = f"{''.join(commands).rstrip()} --time-limit {PATIENCE}"
    printed = subprocess.run(["sh", "-ec", patient], capture_output=True, text=True, check=True)
    seconds = re.compile(r" +\d+\.\d")
    assert seconds.sub("", printed.stdout) == seconds.sub("", shown)


def test_a_missing_script_is_noted_and_braces_in_code_are_not():
    commands = ["sh nowhere.sh {board}", f"sh -c 'x=; {RIGHT}${{x}}' {{board}}"]
    book = slide.grade_solvers([NEAR], commands, threads=1, time_limit=PATIENCE)
    assert outcomes(book) == ["crashed", "correct"]
    assert book.notes == ["sh nowhere.sh {board} may crash: there is no file nowhere.sh."]
