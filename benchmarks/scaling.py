"""See that reading, checking, batches and exports grow no faster than their input and output.

Each task is a whole command, at a usual size and at ten times that. It fails if a byte then costs
more than one and a half times the time or the memory.
"""

import argparse
import json
import math
import re
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median, median_low
from typing import NamedTuple

from process import Usage, measure
from table import duration, markdown, mebibytes

import slide

COMMAND = (sys.executable, "-m", "slide")
MOST_GROWTH = 1.5
# Less than this, beyond what starting takes, cannot be told from noise.
LEAST_SECONDS, LEAST_BYTES = 0.05, 4 << 20
SMALL = {"start": ["AAb", "c.."], "goal": ["...", ".AA"]}

# Writes its input at a scale of 1 or 10 into a folder, and returns the command's arguments.
Task = Callable[[Path, int], list[str | Path]]


class Cost(NamedTuple):
    size: int
    seconds: float
    memory: int


def written(path: Path, text: str | dict[str, object]) -> Path:
    path.write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
    return path


def reading_a_board(format: str) -> Task:
    def task(folder: Path, scale: int) -> list[str | Path]:
        side = round(80 * math.sqrt(scale))
        pieces = [(row, col, 1, 1) for row, col in product(range(side), repeat=2)]
        start, goal = (slide.Board(side, side, it) for it in (pieces[1:], pieces[:-1]))
        text = slide.to_text(slide.Puzzle(start, goal), format)
        return ["convert", written(folder / "puzzle", text), "--to", "json"]

    return task


def reading_goals(folder: Path, scale: int) -> list[str | Path]:
    def board(first: int, second: int) -> list[str]:
        cells = ["."] * 400
        cells[first], cells[200 + second] = "a", "b"
        return ["".join(cells[at : at + 20]) for at in range(0, 400, 20)]

    goals = [board(*divmod(number, 200)) for number in range(1, 1 + 1000 * scale)]
    puzzle = written(folder / "puzzle", {"start": board(0, 0), "goals": goals})
    return ["convert", puzzle, "--to", "json"]


def checking(as_json: bool) -> Task:
    def task(folder: Path, scale: int) -> list[str | Path]:
        puzzle = written(folder / "puzzle", {"start": ["a."], "goal": [".a"]})
        trips = 2_500_000 * scale
        if as_json:
            text = '{"solution": [' + "[0, 0, 0, 1], [0, 1, 0, 0], " * trips + "[0, 0, 0, 1]]}"
        else:
            text = "0 0 0 1\n0 1 0 0\n" * trips + "0 0 0 1\n"
        return ["check", puzzle, "--solution", written(folder / "solution", text)]

    return task


def batch_of_lines(folder: Path, scale: int) -> list[str | Path]:
    return ["batch", written(folder / "lines.jsonl", f"{json.dumps(SMALL)}\n" * 5000 * scale)]


def batch_of_an_index(folder: Path, scale: int) -> list[str | Path]:
    written(folder / "puzzle.json", {**SMALL})
    rows = (f'puzzle.json,,"row {number},\nquoted"\n' for number in range(3000 * scale))
    return ["batch", written(folder / "index.csv", "board,goal,title\n" + "".join(rows))]


def open_board(folder: Path, names: str, height: int, width: int) -> Path:
    empty = ["." * width] * (height - 1)
    start, goal = [names.ljust(width, "."), *empty], [*empty, names.rjust(width, ".")]
    return written(folder / "puzzle", {"start": start, "goal": goal, "distinct": names})


def exporting(option: str) -> Task:
    def task(folder: Path, scale: int) -> list[str | Path]:
        # Both have keys of two words. A smaller board would be explored by faster code.
        puzzle = open_board(folder, "abcd", 4 if scale == 1 else 7, 6)
        return ["explore", puzzle, "--metric", "steps", option, folder / "export"]

    return task


def designing(folder: Path, scale: int) -> list[str | Path]:
    puzzle = open_board(folder, "abc", 8, 8)
    return ["design", puzzle, "--length", "3", "--count", str(20_000 * scale), "--seed", "1"]


TASKS: dict[str, Task] = {
    "Read a drawing": reading_a_board("drawing"),
    "Read a list of pieces": reading_a_board("slide"),
    "Read many goals": reading_goals,
    "Check lines": checking(as_json=False),
    "Check JSON": checking(as_json=True),
    "Batch of JSON lines": batch_of_lines,
    "Batch of an index": batch_of_an_index,
    "Export an edge list": exporting("--edge-list"),
    "Export GraphML": exporting("--graphml"),
    "Export arrays": exporting("--numpy"),
    "Write designs": designing,
}


def used_by(arguments: list[str | Path], folder: Path) -> Usage:
    usage = measure([*COMMAND, *arguments], folder / "output")
    if usage.status:
        sys.exit(f"error: slide {' '.join(map(str, arguments))} failed")
    return usage


def costs_of(task: Task, rounds: int) -> list[Cost]:
    """At both scales, beyond what starting takes. They take turns, since the machine drifts."""
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(tempfile.mkdtemp(dir=name)) for _ in range(3)]
        starting: list[str | Path] = ["solve", "klotski"]
        commands = [starting, task(folders[1], 1), task(folders[2], 10)]
        runs = [list(map(used_by, commands, folders)) for _ in range(rounds)]
        return [
            Cost(
                sum(file.stat().st_size for file in folders[at].iterdir()),
                median(run[at].seconds - run[0].seconds for run in runs),
                median_low(run[at].peak_bytes - run[0].peak_bytes for run in runs),
            )
            for at in (1, 2)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="a regular expression for the tasks")
    arguments, rows, too_steep = parser.parse_args(), [], []
    for name in filter(re.compile(arguments.only).search, TASKS):
        usual, large = costs_of(TASKS[name], arguments.rounds)
        size = large.size / usual.size
        time = large.seconds / max(usual.seconds, LEAST_SECONDS)
        memory = max(large.memory, LEAST_BYTES) / max(usual.memory, LEAST_BYTES)
        if max(time, memory) > MOST_GROWTH * size:
            too_steep.append(name)
        figures = (
            f"{large.size / 1e6:.1f} MB",
            duration(large.seconds),
            mebibytes(max(large.memory, 0)),
        )
        rows.append([name, *figures, *(f"{it:.1f}" for it in (size, time, memory))])
    print(markdown(["task", "bytes", "time", "memory", "bytes x", "time x", "memory x"], rows))
    if too_steep:
        sys.exit(f"error: faster than the input and output: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
