"""Writes pickles and batches with the installed Slide, into a folder named for its version.

Run it once for a release, with the Python that has that release's wheel.
"""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import slide
from slide import utility

CLASSIC = {"start": ["BAAC", "BAAC", "DEEF", "DGHF", "I..J"]}
SWAP = {"start": ["ab.", "..."], "goal": ["ba.", "..."]}
JAMMED = {"start": ["aab."], "goal": [".baa"]}
CARS = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
FEW_CARS = "ooooBoooooBoAAooBooooooooooooooooooo"


def lines(*items, end="\n"):
    return "".join((item if isinstance(item, str) else json.dumps(item)) + end for item in items)


# The digest covers each line's text, so these are spelt in several ways.
INPUTS = {
    "puzzles.jsonl": b"".join(
        [
            lines(CLASSIC, "# a comment", "", JAMMED, "{").encode(),
            '{"name": "caf\xe9", "start": ["ab."], "goal": [".ab"]}\n'.encode("cp1252"),
            '  {"name": "横刀", "start": ["ab."], "goal": [".ab"], "level": 1} \n'.encode(),
            lines(SWAP, JAMMED, {"start": ["aa.", "b.."], "goal": ["b..", ".aa"]}).encode(),
        ]
    ),
    "rush.txt": lines(
        f"02 {FEW_CARS} 14 ", FEW_CARS, f"60 {CARS} 2332", FEW_CARS.replace("o", "."), end="\r\n"
    ).encode("utf-8-sig"),
    "index.csv": lines(
        "Board,Goal,level", "first,first.goal,\xe9", "second,,2", "third,,3", "fourth,,4"
    ).encode("utf-16"),
    "first": b"1 3\n0 0 1 1\n",
    "first.goal": b"1 3\n0 2 1 1\n",
    "second": b"AAb\nc..\n\n...\n.AA\n",
    "third": b"ab.\n\n.ab\n",
    "fourth": b"AAb.\n\n.bAA\n",
}
BATCHES = {
    "json": "puzzles.jsonl",
    "json-optimal": "puzzles.jsonl --optimal steps --threads 1 --memory-limit 1G",
    "json-loading": "puzzles.jsonl --format json --distinct ba --axis-locked --partial",
    "rush-hour": "rush.txt",
    "rush-hour-options": "rush.txt --format rush-hour --optimal straight --time-limit 600",
    "index": "index.csv",
    "index-options": "index.csv --partial --distinct b --optimal moves",
}


def raised(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except (slide.SlideError, ImportError) as error:
        return error
    raise AssertionError(f"{function.__name__} raised nothing")


def objects():
    """Relative paths keep the writer's folders out of the pickles."""
    corner = slide.Shape.of([(0, 1), (1, 0), (1, 1)])
    piece = slide.Piece(0, 1, corner, "J", distinct=True)
    board = slide.Board(3, 4, [piece, (2, 0, 1, 2)], walls=[(0, 3)], axis_locked=True)
    small, klotski = slide.load("second"), slide.load("klotski")
    start, goal = slide.read_board("first"), slide.read_board("first.goal")
    answers = list(slide.solve_many([{**SWAP, "distinct": "ab", "name": "swap", "id": 7}, "{"]))
    return {
        "shape": corner,
        "piece": piece,
        "producer-piece": slide.ProducerPiece(2, 0, 1, 2),
        "board": board,
        "board-producer": slide.BoardProducer(),
        "puzzle": slide.Puzzle(small.start, small.goal, partial=True, name="small", notes=["Hi."]),
        "puzzle-as-read": slide.parse("BAAC\nBAAC\nDEEF\nDGHF\nI..J"),
        "moves": slide.solve(small, optimal="steps"),
        "length": slide.Length(116, 90, 81),
        "verdict-valid": slide.check(small, slide.solve(small, optimal="steps")),
        "verdict-invalid": slide.check(small, [(1, 0, 1, 1), (0, 0, 1, 0)]),
        "progress": slide.Progress("breadth-first", 12, 3456, 0.5, 1 << 20),
        "result-solved": slide.search(klotski, optimal="moves"),
        "result-unsolvable": slide.search(slide.load("fourth")),
        "result-stopped": slide.search(
            slide.load("pandemonium"), optimal="moves", memory_limit="2M"
        ),
        "batch-result": answers[0],
        "batch-result-error": answers[1],
        "exploration": slide.explore(small, metric="steps"),
        "exploration-unsolvable": slide.explore(slide.load("fourth")),
        "designs": slide.design(small, length=3, metric="steps", count=2, seed=5),
        "designs-empty": slide.design(small, length=99, seed=5),
        "solver": slide.Solver(small.start, small.goal, partial=True),
        "slide-error": slide.SlideError("Something went wrong."),
        "invalid-puzzle": raised(slide.Puzzle, start, board),
        "invalid-puzzle-overlap": raised(slide.Board, 1, 2, [(0, 0, 1, 2), (0, 1, 1, 1)]),
        "format-error": raised(slide.parse, "1 3\n0 0 1 x\n", "1 3\n0 2 1 1\n"),
        "format-error-missing-file": raised(slide.read_board, "absent"),
        "illegal-move": raised(start.apply, (0, 1, 0, 2)),
        "work-dir-error": slide.WorkDirError("work: another search is using it"),
        "search-stopped": raised(slide.solve, klotski, time_limit=0),
        "missing-extra": raised(export_without_numpy, slide.explore(small)),
        "generator": utility.BoardComboGenerator(3, 4, 3, 2, 1, 1, "made", seed=5, solvable=True),
        "reader": utility.BoardFileSyntaxCheckerAndReader("first"),
        "writer": utility.BoardFileWriter(goal, "written"),
        "checker": utility.SolutionChecker(start, goal, [slide.SolutionMove(0, 0, 0, 2)]),
        "checker-invalid": utility.SolutionChecker(start, goal, [(0, 0, 0, 1)]),
        "utility-test": utility.UtilityTest(),
    }


def export_without_numpy(exploration):
    sys.modules["numpy"] = None
    exploration.to_numpy()


def batch(arguments, **options):
    command = [sys.executable, "-m", "slide", "batch", *arguments.split()]
    assert subprocess.run(command, **options).returncode in (0, 2, 3)


def main():
    folder = Path(__file__).resolve().with_name(slide.__version__)
    (folder / "pickles").mkdir(parents=True)
    (folder / "batches").mkdir()
    os.chdir(folder / "batches")
    for name, data in INPUTS.items():
        Path(name).write_bytes(data)
    Path("commands.json").write_text(json.dumps(BATCHES, indent=2) + "\n")
    # This batch begins with a stopped line, which would be solved if it were tried again.
    batch("- --time-limit 0 --output json.out", input=lines(CLASSIC).encode())
    for name, arguments in BATCHES.items():
        batch(f"{arguments} --output {name}.out")
    for name, value in objects().items():
        (folder / "pickles" / f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=4))


if __name__ == "__main__":
    main()
