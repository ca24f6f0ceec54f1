"""The signature: any change in what the search does changes one of these figures.

signature.jsonl pins the engine, the count of states and a hash of the solution for quick puzzles
that between them reach the engines and proofs. If a change is meant to alter them, run
`python tests/test_signature.py` to pin them anew, in a commit that says why.
"""

import hashlib
import json
from itertools import chain
from pathlib import Path
from random import Random

import pytest

import slide
from slide.generator.boards import Boards, Recipe

FILE = Path(__file__).with_name("signature.jsonl")
CASES = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()]


def puzzle_of(case):
    if "bundled" in case:
        return slide.load(case["bundled"])
    if "puzzle" in case:
        return slide.parse(json.dumps(case["puzzle"]))
    *recipe, seed = case.get("scrambled") or case["rearranged"]
    boards = Boards(Recipe(*recipe), Random(seed))
    return boards.scrambled().puzzle() if "scrambled" in case else boards.rearranged()


def signature(puzzle, optimal, threads):
    result = slide.search(puzzle, optimal=optimal, threads=threads)
    slides = bytes(chain.from_iterable(result.solution or ()))
    return {
        "status": result.status,
        "engine": result.engine,
        "optimal": result.optimal,
        "states": result.states,
        "solution": hashlib.sha256(slides).hexdigest()[:16] if result.solution else None,
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_signature_is_the_pinned_one(case):
    puzzle, pinned = puzzle_of(case), case["signature"]
    assert signature(puzzle, case["optimal"], threads=1) == pinned
    # Threads may begin work that turns out needless, which only the count of states shows.
    assert signature(puzzle, case["optimal"], threads=3) | {"states": pinned["states"]} == pinned


if __name__ == "__main__":
    for case in CASES:
        case["signature"] = signature(puzzle_of(case), case["optimal"], threads=1)
    FILE.write_text("".join(json.dumps(case) + "\n" for case in CASES), encoding="utf-8")
