"""What `slide grade` adds to each run, beside a plain loop that only starts the solver."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import duration, markdown

import slide
from slide.formats.writing import to_texts


def plain_loop(folder: Path, texts: list[str], runs: int) -> float:
    """It neither limits the solver nor reads its answer."""
    files = [folder / "board", folder / "goal"]
    began = time.perf_counter()
    for _ in range(runs):
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        subprocess.run(["cat", folder / "answer"], capture_output=True, check=True)
    return time.perf_counter() - began


def command(folder: Path, threads: int) -> float:
    arguments = ["grade", "cases.jsonl", "--run", "cat ./answer", "--optimal", "moves"]
    arguments += ["--threads", str(threads), "--output", "marks.csv", "--force"]
    began = time.perf_counter()
    program = [sys.executable, "-m", "slide", *arguments]
    subprocess.run(program, cwd=folder, capture_output=True, check=True)
    seconds = time.perf_counter() - began
    _, *rows = (folder / "marks.csv").read_text().splitlines()
    if not all(row.endswith(",correct") for row in rows):
        sys.exit("a right answer was not marked correct")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    puzzle = slide.load("klotski")
    case = {**json.loads(slide.to_text(puzzle, "json")), "metric": "moves", "optimal": 81}
    with tempfile.TemporaryDirectory() as name:
        folder, texts = Path(name), to_texts(puzzle, "slide")
        slide.search(puzzle, optimal="moves").write_solution(folder / "answer")
        lines = (json.dumps({**case, "name": str(number)}) for number in range(options.runs))
        (folder / "cases.jsonl").write_text("\n".join(lines))
        rounds = [
            (plain_loop(folder, texts, options.runs), command(folder, 1), command(folder, 2))
            for _ in range(options.rounds)
        ]
    names = ["A plain `subprocess.run` loop", "`slide grade --threads 1`", "`--threads 2`"]
    medians = map(statistics.median, zip(*rounds, strict=True))
    rows = [
        [n, duration(s), duration(s / options.runs)] for n, s in zip(names, medians, strict=True)
    ]
    print(markdown(["", f"{options.runs:,} runs", "each"], rows))


if __name__ == "__main__":
    main()
