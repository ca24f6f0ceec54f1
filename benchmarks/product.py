"""Slide's side of the benchmarks. Run as a script, it answers one request of the protocol.

It then times `slide.search`, or `slide.solve` if it is given the argument `solve`.
"""

import json
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from protocol import PuzzleSource, Reply, Request

import slide
from slide.utility import BoardComboGenerator

COMMAND = (sys.executable, __file__)
WARM_UP_RUNS = 3


def build_puzzle(source: PuzzleSource) -> slide.Puzzle:
    if "files" in source:
        return slide.load(*source["files"], format=source["format"])
    return slide.parse(json.dumps(source), format="json")


def generate(recipe: str, seed: int, folder: Path, solvable: bool = False) -> PuzzleSource:
    """Write what `slide generate` does for these arguments, over the last puzzle in the folder."""
    height, width, spaces, base, power, root = map(int, recipe.split())
    stem = folder / "board"
    BoardComboGenerator(
        height, width, spaces, base, power, root, stem, seed=seed, solvable=solvable
    ).write_files(force=True)
    return {"files": [f"{stem}Initial", f"{stem}Final"], "format": "slide"}


def time_solve(request: Request) -> Reply:
    """Time `slide.solve` in this process, warmed up, for puzzles that take milliseconds."""
    seconds = []
    for _ in range(WARM_UP_RUNS + request.repeats):
        # A puzzle keeps what a solve has prepared, so each run gets a new one.
        puzzle = build_puzzle(request.puzzle)
        began = time.perf_counter()
        try:
            solution = slide.solve(puzzle, **_options(request))
        except slide.SearchStopped:
            return Reply("stopped", None, [])
        seconds.append(time.perf_counter() - began)
    if solution is None:
        return Reply("unsolvable", None, seconds[WARM_UP_RUNS:])
    verdict = slide.check(puzzle, solution)
    if not verdict.valid:
        return Reply("failed", None, [])
    return Reply("solved", verdict.length.moves, seconds[WARM_UP_RUNS:])


def time_search(request: Request) -> Reply:
    """Time `slide.search`. The peak is the whole process's, so this needs one of its own."""
    seconds = []
    for _ in range(request.repeats):
        puzzle = build_puzzle(request.puzzle)
        began = time.perf_counter()
        result = slide.search(puzzle, **_options(request))
        seconds.append(time.perf_counter() - began)
    moves = None if result.length is None else result.length.moves
    return Reply(result.status, moves, seconds, _peak_bytes())


def _options(request: Request) -> dict[str, Any]:
    return {
        "optimal": "moves",
        "threads": request.threads,
        "time_limit": request.time_limit,
        "memory_limit": request.memory_limit,
        "work_dir": request.work_dir,
    }


def _peak_bytes() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


if __name__ == "__main__":
    timed = time_solve if sys.argv[1:] == ["solve"] else time_search
    print(json.dumps(asdict(timed(Request(**json.load(sys.stdin))))))
