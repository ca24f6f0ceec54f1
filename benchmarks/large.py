"""Measure which hard and large puzzles Slide decides, how fast, and at what length."""

import argparse
import statistics
from collections.abc import Callable
from pathlib import Path
from random import Random
from shlex import split
from typing import Final

from corpus import GeneratedCase, berkeley_cases, generated_cases
from product import build_puzzle, generate
from protocol import PuzzleSource, Request, ask
from report import Report, parser_for, run_parts
from table import duration, mebibytes
from trial import TIME_LIMIT, Trial, try_apart, try_here

import slide

#: Arguments of `slide generate`.
RECIPES: Final = (
    "255 255 3 1 1 1",
    "40 40 3 2 1 4",
    "30 200 600 2 1 4",
    "60 60 1800 5 1 1",
    "1 255 20 3 1 1",
    "2 100 20 2 1 4",
    "5 4 3 5 1 1",
    "40 40 160 5 1 1",
)
#: For each of the families a to c: its holes on a board of so many cells, and its piece sizes.
FAMILIES: Final[dict[str, tuple[Callable[[int], int], tuple[int, int, int]]]] = {
    "a3": (lambda cells: 3, (1, 1, 1)),
    "a10": (lambda cells: cells // 10, (1, 1, 1)),
    "b": (lambda cells: 4, (1, 1, 1)),
    "c3": (lambda cells: 3, (2, 1, 4)),
    "c10": (lambda cells: cells // 10, (2, 1, 4)),
    "c25": (lambda cells: cells // 4, (2, 1, 4)),
    "c50": (lambda cells: cells // 2, (2, 1, 4)),
}
SIDES: Final = (80, 255)


def ask_peer(command: list[str], puzzle: PuzzleSource, time_limit: float) -> Trial:
    reply = ask(command, Request(puzzle, time_limit=time_limit))
    return Trial(reply.status, reply.length, reply.seconds[0] if reply.seconds else time_limit)


def berkeley(report: Report) -> None:
    java = report.arguments.java
    trials, stretches, hard_seconds, peers = [], [], [], []
    for case in berkeley_cases(report.arguments.corpus):
        if not report.selects(case.name):
            continue
        trials.append(trial := try_here(build_puzzle(case.puzzle)))
        remark = ""
        if case.name.startswith("hard/"):
            hard_seconds.append(trial.seconds)
            if trial.steps and (shortest := case.lengths.get("steps")):
                stretches.append(trial.steps / shortest)
                remark = f"{stretches[-1]:.2f} x shortest"
            if java:
                peers.append(ask_peer(java, case.puzzle, report.arguments.java_time_limit))
                remark += f"; Java: {peers[-1]}"
        report.case(case.name, trial, case.solvable, remark)
    report.decided("Berkeley", trials)
    if stretches:
        report.at_most("hard cases, worst steps over the shortest", max(stretches), 3)
    if hard_seconds:
        report.target(f"{len(hard_seconds)} hard cases: {duration(sum(hard_seconds))}", met=None)
    if peer_seconds := [peer.seconds for peer in peers if peer.decided]:
        name = f"that over Java's {duration(sum(peer_seconds))} for {len(peer_seconds)} of them"
        report.at_most(name, sum(hard_seconds) / sum(peer_seconds), 1 / 20)


def sketch_on(case: GeneratedCase, arguments: argparse.Namespace) -> Trial:
    listed = Trial(case.sketch_status, case.sketch_steps, case.sketch_seconds)
    if arguments.sketch is None or (arguments.skip_stopped and not listed.decided):
        return listed
    return ask_peer(arguments.sketch, case.puzzle, TIME_LIMIT)


def generated(report: Report, folder: Path) -> None:
    pairs: dict[GeneratedCase, tuple[Trial, Trial]] = {}
    cases = generated_cases(report.arguments.corpus, folder)
    for case in cases:
        if report.selects(case.name):
            ours, theirs = try_here(build_puzzle(case.puzzle)), sketch_on(case, report.arguments)
            report.case(case.name, ours, case.solvable, f"sketch: {theirs}")
            pairs[case] = ours, theirs
    if not pairs:
        return
    count, peer_count = (sum(pair[side].decided for pair in pairs.values()) for side in (0, 1))
    text = f"generated: {count} of {len(pairs)} decided; the sketch: {peer_count}"
    report.target(text, met=count >= 177 if len(pairs) == len(cases) else None)
    report.decided("families a to c", (pairs[case][0] for case in pairs if case.name[0] in "abc"))
    report.decided("8x8", (pairs[case][0] for case in pairs if "_8." in case.name))
    both = [(ours, theirs) for ours, theirs in pairs.values() if ours.decided and theirs.decided]
    if both:
        seconds, peer_seconds = (sum(pair[side].seconds for pair in both) for side in (0, 1))
        source = "measured" if report.arguments.sketch else "listed"
        name = f"time on the {len(both)} that both decide, over the sketch's {source}"
        report.at_most(f"{name} {duration(peer_seconds)}", seconds / peer_seconds, 0.5)
    if ratios := [a.steps / b.steps for a, b in both if a.steps and b.steps]:
        report.at_most("median of steps over the sketch's", statistics.median(ratios), 0.7)


def fresh(report: Report, folder: Path) -> None:
    for recipe in RECIPES:
        trials = []
        for seed in range(1, report.arguments.seeds + 1):
            for solvable in (False, True):
                name = f"{recipe} --seed {seed}{' --solvable' * solvable}"
                if report.selects(name):
                    trials.append(try_here(build_puzzle(generate(recipe, seed, folder, solvable))))
                    report.case(name, trials[-1], solvable or None)
        report.decided(recipe, trials)


def family_member(family: str, side: int, folder: Path) -> slide.Puzzle:
    holes, sizes = FAMILIES[family]
    if family != "b":
        recipe = " ".join(map(str, (side, side, holes(side * side), *sizes)))
        return build_puzzle(generate(recipe, 1, folder, family == "c3"))
    random = Random(side)

    def board() -> slide.Board:
        corners = [(row, col) for row in range(0, side - 1, 2) for col in range(0, side - 1, 2)]
        large = [(*corner, 2, 2) for corner in random.sample(corners, 4)]
        covered = {(row + i, col + j) for row, col, *_ in large for i in (0, 1) for j in (0, 1)}
        rest = sorted({(row, col) for row in range(side) for col in range(side)} - covered)
        units = random.sample(rest, len(rest) - holes(side * side))
        return slide.Board(side, side, large + [(*cell, 1, 1) for cell in units])

    return slide.Puzzle(board(), board())


def scaling(report: Report, folder: Path) -> None:
    for family in filter(report.selects, FAMILIES):
        small, large = trials = [try_apart(family_member(family, side, folder)) for side in SIDES]
        for side, trial in zip(SIDES, trials, strict=True):
            report.case(f"{family}_{side}", trial, None, mebibytes(trial.peak_bytes))
        if small.steps is None or large.steps is None:
            report.target(f"{family}: a board was not solved, so there is no growth", met=False)
            continue
        growth = (SIDES[1] ** 2 + large.steps) / (SIDES[0] ** 2 + small.steps)
        report.at_most(f"{family}, growth of time", large.seconds / small.seconds, growth)
        if small.peak_bytes and large.peak_bytes:
            name = f"{family}, growth of memory"
            report.at_most(name, large.peak_bytes / small.peak_bytes, growth)


PARTS: Final = {
    "berkeley": lambda report, _: berkeley(report),
    "generated": generated,
    "fresh": fresh,
    "scaling": scaling,
}


def parse_arguments() -> argparse.Namespace:
    parser = parser_for(PARTS, __doc__)
    add = parser.add_argument
    add("--sketch", type=split, metavar="COMMAND", help="without it, the listed figures are used")
    add("--skip-stopped", action="store_true", help="trust the list where the sketch stopped")
    add("--java", type=split, metavar="COMMAND")
    add("--java-time-limit", type=float, default=80, metavar="SECONDS")
    add("--seeds", type=int, default=10, metavar="N", help="for each kind of fresh board")
    return parser.parse_args()


if __name__ == "__main__":
    run_parts(PARTS, parse_arguments())
