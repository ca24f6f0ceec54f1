"""Measure which tight boards Slide decides, and how it does on goals that are in plain sight."""

from itertools import product
from pathlib import Path
from typing import Final

from corpus import generated_cases
from product import build_puzzle, generate
from report import Report, parser_for, run_parts
from trial import Trial, try_here

import slide
from slide.model.moves import Metric

#: The share of the tight boards that must be decided.
SHARE: Final = 2 / 3
#: The recipes of the corpus: the piece sizes, the sides, and the per cent of holes.
SIZES, SIDES, HOLES = ("3 1 1", "5 1 1", "10 1 2", "16 1 1"), (12, 20, 40, 80, 255), (5, 10, 20)
#: Recipes, and the share of their seeds 1 to 10 that must be decided.
RECIPES: Final = {"20 20 60 5 1 1": 0.8, "40 40 160 5 1 1": 0.8, "255 255 3 2 1 4": 1}
#: Each file's metric, and the most steps that it may take. `None` steps is no solution.
PLAIN_SIGHT: Final[dict[str, tuple[Metric | None, int | None]]] = {
    "one-lane": (None, None),
    "corridor": (None, None),
    "corridor-beside-room": (None, None),
    "line": ("steps", 62),
    "ten-steps": (None, 12),
}


def listed(report: Report, folder: Path) -> None:
    trials, kept, ratios = [], [], []
    for case in generated_cases(report.arguments.corpus, folder, "tight"):
        if report.selects(case.name):
            trials.append(trial := try_here(build_puzzle(case.puzzle)))
            report.case(case.name, trial, case.solvable)
            kept += [trial] * case.was_decided
            if case.sketch_steps:
                ratios.append((trial.steps or float("inf")) / case.sketch_steps)
    report.decided("tight boards", trials, SHARE)
    report.decided("those that release 0.1.0 decides", kept)
    if ratios:
        report.at_most("worst steps over the sketch's", max(ratios), 1 / 5)


def generated(report: Report, folder: Path, cases: list[tuple[str, int]]) -> list[Trial]:
    """Tries each recipe with its seed."""
    trials = []
    for recipe, seed in cases:
        if report.selects(name := f"{recipe} --seed {seed}"):
            trials.append(try_here(build_puzzle(generate(recipe, seed, folder))))
            report.case(name, trials[-1], None)
    return trials


def fresh(report: Report, folder: Path) -> None:
    cases = [
        (f"{side} {side} {side * side * holes // 100} {sizes}", report.arguments.seed)
        for sizes, side, holes in product(SIZES, SIDES, HOLES)
    ]
    report.decided("fresh tight boards", generated(report, folder, cases), SHARE)


def seeds(report: Report, folder: Path) -> None:
    for recipe, share in RECIPES.items():
        cases = [(recipe, seed) for seed in range(1, 11)]
        report.decided(recipe, generated(report, folder, cases), share)


def plain_sight(report: Report, _: Path) -> None:
    for name in filter(report.selects, PLAIN_SIGHT):
        optimal, most = PLAIN_SIGHT[name]
        trial = try_here(slide.load(report.arguments.corpus / "faults" / f"{name}.json"), optimal)
        report.case(name, trial, most is not None)
        is_right = trial.decided and (trial.steps or 0) <= (most or 0)
        report.target(f"{name}: as it should be, within 1 s", met=is_right and trial.seconds < 1)


PARTS: Final = {"listed": listed, "fresh": fresh, "seeds": seeds, "plain-sight": plain_sight}

if __name__ == "__main__":
    parser = parser_for(PARTS, __doc__)
    parser.add_argument("--seed", type=int, default=101, help="for the fresh boards")
    run_parts(PARTS, parser.parse_args())
