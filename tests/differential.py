"""Hold every method and proof to the reference solver: `python tests/differential.py`.

A puzzle depends on its number alone, so ranges can be run apart, and a fault can be seen again
with `--first NUMBER --count 1`. With `--piece-rules`, every puzzle has doors, groups, locks or
several goals. With `--ragged`, it has a piece with windows, teeth or many patches. The exit
status is 1 if there was a fault.
"""

import argparse
import sys
import time
from collections import Counter
from functools import cache
from random import Random

import rules
from methods import MS, unmirrored, with_goal
from slide import Puzzle, SearchStopped, _core, reference
from slide.model.moves import METRICS, unpack
from slide.testing._piece_rules import another_goal, with_piece_rules
from strategies import (
    BENT,
    RECTANGLES,
    SPLIT,
    UNIT,
    described,
    embedded,
    laid_out,
    ragged_board,
    rearranged,
    shuffled,
)
from trays import assorted

# Share of the puzzles, their sizes, and the most positions that the reference solver may meet.
TIERS = {
    "tiny": (974, [(1, 5), (6, 1), (2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)], 30),
    "small": (25, [(1, 9), (3, 3), (2, 5), (5, 2), (3, 4), (4, 3), (4, 4)], 250),
    "deep": (1, [(3, 4), (4, 4), (5, 4), (4, 5), (3, 7), (5, 5), (6, 6), (8, 9)], 2000),
}
# Doors and locks jam most tiny boards.
RULED_SHARES = [795, 200, 5]
# Such a piece needs room.
RAGGED_TIER = [(3, 4), (4, 3), (4, 4), (3, 5), (5, 3), (3, 6), (4, 5), (5, 4), (4, 6)], 300
# Boards for two-word bitboards, and for lists of places.
LARGER_SIZES = [(9, 11), (12, 13)]
STRATEGIES = ["plain", "bounded", "bidirectional"]
# These never tire of a puzzle that they cannot solve, so they get a small share.
CONSTRUCTIONS = ["placement", "sweep", "cloud", "coupling"]
OTHER_METHODS = [it for it in _core.engines() if it not in ("breadth-first", *CONSTRUCTIONS)]
ENDINGS = ["solved", "shortest", "unsolvable", "stopped"]


def random_puzzle(rng, sizes, piece_rules=False, ragged=False):
    height, width = size = rng.choice(sizes)
    if not piece_rules and not ragged and rng.random() < 0.1:
        return assorted(rng, size, walls=rng.choice([0, 0, 0, 1]))
    mirrors = [
        lambda cell: (cell[0], width - 1 - cell[1]),
        lambda cell: (height - 1 - cell[0], cell[1]),
    ]
    mirror = rng.choice(mirrors) if rng.random() < (0.5 if piece_rules else 0.25) else unmirrored
    board = (ragged_board if ragged else plain_board)(rng, size, mirror)
    if piece_rules:
        return with_rules(rng, board, mirror)
    pieces = shuffled(rng, board) if rng.random() < (0.5 if ragged else 0.8) else walked(rng, board)
    return with_goal(rng, board, pieces, partial=rng.random() < 0.4)


def plain_board(rng, size, mirror):
    height, width = size
    palette = RECTANGLES + rng.choice([[], [], [UNIT] * 5, BENT, BENT + SPLIT])
    return laid_out(
        rng,
        size,
        mirror,
        palette=[shape for shape in palette if shape.height <= height and shape.width <= width],
        labels=rng.choice([[None], [None], [None, None, "a"], [None, "a", "b"]]),
        wall_count=rng.choice([0, 0, 0, 1, 2]),
        hole_count=rng.choice([1, 2, 2, 3, 4]),
        axis_locked=rng.random() < 0.15,
    )


def with_rules(rng, board, mirror):
    """The board is the goal, so that its symmetry, or a rule that breaks it, matters."""
    counts = [0] * 4
    while not any(counts):
        counts = [rng.choice(it) for it in ([0, 1, 1, 2], [0, 0, 1, 2], [0, 0, 1], [0, 0, 1, 2])]
    doors, groups, locks, further_goals = counts
    board = with_piece_rules(rng, board, mirror, doors=doors, groups=groups, locks=locks)
    start = rearranged(board, shuffled(rng, board) if rng.random() < 0.5 else walked(rng, board))
    partial = rng.random() < 0.5
    left_out = {c for p in board.pieces if partial and rng.random() < 0.3 for c in p.cells}
    left_out |= set(map(mirror, left_out))
    goal = [piece for piece in board.pieces if left_out.isdisjoint(piece.cells)]
    if further_goals and rng.random() < 0.5:
        goal = rng.sample(shuffled(rng, board), len(goal))
    others = [
        another_goal(rng, board, goal, [walked(rng, board)], mirror) for _ in range(further_goals)
    ]
    return Puzzle(start, [rearranged(board, it) for it in (goal, *others)], partial=partial)


def walked(rng, board):
    pieces, seen = board.pieces, set()
    for _ in range(board.height * board.width):
        seen.add(pieces)
        fresh = [after for after in rules.neighbours(board, pieces) if after not in seen]
        if not fresh:
            break
        pieces = rng.choice(fresh)
    return pieces


def case(rng, metric, piece_rules=False, ragged=False) -> tuple[str, Puzzle, list | None]:
    """A tier, a puzzle that does not begin at its goal, and the reference solver's answer."""
    shares = RULED_SHARES if piece_rules else [share for share, _, _ in TIERS.values()]
    (tier,) = rng.choices(list(TIERS), shares)
    _, sizes, max_states = TIERS[tier]
    if ragged:
        tier, (sizes, max_states) = "ragged", RAGGED_TIER
    while True:
        puzzle = random_puzzle(rng, sizes, piece_rules, ragged)
        try:
            solution = reference.solve(puzzle, optimal=metric, max_states=max_states)
        except SearchStopped:
            continue
        if solution != []:
            return tier, puzzle, solution


def searches(rng, metric, *, is_tiny, is_solvable):
    """Each search's name and options, and whether it has to decide."""
    yield "unasked", {}, True
    yield "asked", {"optimal": metric}, True
    for strategy in STRATEGIES:
        options = {"method": "breadth-first", "optimal": metric, "strategy": strategy}
        options["portable"] = rng.random() < 0.25
        if rng.random() < (0.01 if is_tiny else 0.2):
            options |= {"eager": True, "threads": rng.randint(1, 3)}
        yield f"exact, {strategy}", options, True
    for method in OTHER_METHODS:
        yield method, {"method": method, "share": 50 * MS}, False
    if rng.random() < (0.1 if is_tiny else 1) * (1 if is_solvable else 0.1):
        for method in CONSTRUCTIONS:
            yield method, {"method": method, "share": MS}, False


def faults(number, tally, piece_rules=False, ragged=False):
    """What is wrong with the answers to one puzzle."""
    rng, metric = Random(number), METRICS[number % len(METRICS)]
    tier, puzzle, solution = case(rng, metric, piece_rules, ragged)
    least = None if solution is None else rules.cost(rules.replay(puzzle, solution), metric)
    if (piece_rules or ragged) and rng.random() < 0.1:
        size, corner = rng.choice(LARGER_SIZES), rng.choice(["first", "last"])
        puzzle = embedded(puzzle, *size, corner=corner, filler_kinds=rng.randint(0, 1))
    tally[f"{tier} puzzles", "unsolvable" if least is None else "solved"] += 1
    replayed = cache(lambda slides: rules.replay(puzzle, unpack(slides)))
    engine = puzzle._engine()
    for name, options, decides in searches(
        rng, metric, is_tiny=tier == "tiny", is_solvable=least is not None
    ):
        try:
            outcome = engine.search(**{"threads": 1} | options)
            ending = judged(outcome, replayed, metric, least, is_exact="strategy" in options)
            assert ending != "stopped" or not decides, outcome.stop
            assert ending != "solved" or "optimal" not in options, "not said to be shortest"
            tally[name, ending] += 1
        except KeyboardInterrupt:
            raise
        except BaseException as fault:  # A panic is no Exception.
            yield f"FAULT in puzzle {number}, {options}: {fault!r}\n{described(puzzle)}"


def judged(outcome, replayed, metric, least, *, is_exact):
    """How a search ended. `least` is the reference solver's cost in `metric`."""
    if outcome.status == "stopped":
        return "stopped"
    assert (outcome.status == "unsolvable") == (least is None), f"wrongly {outcome.status}"
    if least is None:
        return "unsolvable"
    length = replayed(outcome.slides)
    assert length == outcome.length, f"{length} is said to be {outcome.length}"
    cost = rules.cost(length, metric)
    assert cost >= least, f"{cost} beats the reference solver's {least}"
    if outcome.optimal != metric:
        return "solved"
    # Only exact search promises to settle ties.
    assert cost == least if is_exact else cost[0] == least[0], f"{cost} is not the least, {least}"
    return "shortest"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first puzzle's number")
    parser.add_argument("--count", type=int, default=1_000_000, help="how many puzzles")
    parser.add_argument("--piece-rules", action="store_true", help="use the rules by name")
    parser.add_argument("--ragged", action="store_true", help="use windows, combs and patches")
    arguments = parser.parse_args()
    numbers = range(arguments.first, arguments.first + arguments.count)
    tally, fault_count = Counter(), 0
    for number in numbers:
        for fault in faults(number, tally, arguments.piece_rules, arguments.ragged):
            fault_count += 1
            print(fault, flush=True)

    print(" " * 18 + "".join(f"{ending:>12}" for ending in ENDINGS))
    for name in sorted({name for name, _ in tally}, key=lambda name: ("puzzles" in name, name)):
        print(f"{name:18}" + "".join(f"{tally[name, ending]:12}" for ending in ENDINGS))
    print(
        f"Puzzles {numbers.start} to {numbers.stop - 1}: {fault_count} faults, "
        f"{time.process_time():.1f} s of CPU time."
    )
    return 1 if fault_count else 0


if __name__ == "__main__":
    sys.exit(main())
