"""Small cases, and mock solvers. Those are shell scripts, which start at once."""

import csv
import json
import time
from pathlib import Path

import psutil

import slide
from strategies import PATIENCE

NEAR = {"name": "near", "start": ["A.."], "goal": ["..A"]}
NEVER = {"name": "never", "start": ["ABB."], "goal": ["BB.A"]}
THERE = {"name": "there", "start": ["A.."], "goal": ["A.."]}
# Answers to NEAR, of two steps and of four.
RIGHT = "echo 0 0 0 2"
ROUNDABOUT = "echo 0 0 0 1; echo 0 1 0 0; echo 0 0 0 2"


def cases_file(*cases):
    Path("cases.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases))


def mock(name, script):
    """The command for a script that has the board as $1, the goal as $2, and this folder as $3."""
    Path(f"{name}.sh").write_text(script)
    return f"{name}: sh {name}.sh {{board}} {{goal}} ."


def graded(cases, scripts, **options):
    options = {"threads": 1, "time_limit": PATIENCE, "search_limit": PATIENCE, **options}
    return slide.grade_solvers(cases, [mock(*it) for it in scripts.items()], **options)


def outcomes(book):
    return [mark.outcome for mark in book.marks]


def rows(path="marks.csv"):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lines(path):
    return Path(path).read_text().split("\n")[:-1] if Path(path).exists() else []


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
