"""Measure how short the solutions of `best` are: beside the optimum, and beside a plain solve."""

from pathlib import Path
from typing import Final

from corpus import generated_cases, listed, published_cases
from product import build_puzzle
from protocol import BenchmarkError
from report import Report, parser_for, run_parts
from table import duration

import slide
from slide.model.moves import Metric

LARGE: Final = ("Pandemonium", "The Time Machine", "Pelopones", "Climb 15")
#: Its length is only the best that is known.
LONGEST: Final = "Climb 24 Pro"
BOARDS: Final = (
    "c10_8.rearranged",
    "c10_12.rearranged",
    "c25_20.rearranged",
    "e25_20.rearranged",
    "c10_50.rearranged",
    "c25_100.rearranged",
)
TRAY_SIDES: Final = (7, 10, 14, 30)


def replayed(name: str, puzzle: slide.Puzzle, result: slide.Result, metric: Metric) -> int:
    if result.status != "solved":
        raise BenchmarkError(f"{name} is {result.status}: {result.reason}")
    verdict = slide.check(puzzle, result._slides or b"")
    if not verdict.valid:
        raise BenchmarkError(f"the solution of {name} fails its replay: {verdict.reason}")
    return int(getattr(verdict.length, metric))


def shortest(
    report: Report,
    name: str,
    puzzle: slide.Puzzle,
    metric: Metric,
    beside: int,
    seconds: float = 10,
) -> int:
    """Prints and returns the length that `best` finds."""
    arguments = report.arguments
    result = slide.search(
        puzzle,
        best=metric,
        time_limit=seconds * arguments.scale,
        memory_limit="8G",
        threads=arguments.threads,
    )
    length = replayed(name, puzzle, result, metric)
    bound = "proved" if result.optimal else f"at least {result.lower_bound:,}"
    print(
        f"{name:<28} {length:>8,} {metric:<6} beside {beside:>8,} {length / beside - 1:>+7.1%}"
        f"  {bound:<16} {duration(result.seconds):>8}  {result.engine}",
        flush=True,
    )
    return length


def published(report: Report, names: tuple[str, ...]) -> list[tuple[str, slide.Puzzle, int]]:
    return [
        (case.name, build_puzzle(case.puzzle), case.lengths["moves"])
        for case in published_cases(report.arguments.corpus)
        if any(name in case.name for name in names) and report.selects(case.name)
    ]


def large(report: Report, _: Path) -> None:
    for name, puzzle, fewest in published(report, LARGE):
        length = shortest(report, name, puzzle, "moves", fewest)
        report.at_most(f"{name}, moves", length, fewest * 105 // 100)


def longest(report: Report, _: Path) -> None:
    for name, puzzle, known in published(report, (LONGEST,)):
        report.at_most(f"{name}, moves", shortest(report, name, puzzle, "moves", known, 600), 250)


def tiles(report: Report, _: Path) -> None:
    folder, found, fewest = report.arguments.corpus / "collections/korf-felner50", 0, 0
    for case in listed(folder):
        if case["file"].startswith("korf-raw.txt#") and report.selects(case["file"]):
            puzzle, optimum = slide.load(folder / case["file"]), int(case["expected"])
            found += shortest(report, case["file"], puzzle, "steps", optimum)
            fewest += optimum
    if fewest:
        text = f"Korf and Felner's 24-puzzles, {found:,} steps over {fewest:,}"
        report.at_most(text, found / fewest, 1.1)


def beside_plain(report: Report, name: str, puzzle: slide.Puzzle, metric: Metric) -> None:
    plain = replayed(name, puzzle, slide.search(puzzle, threads=report.arguments.threads), metric)
    length = shortest(report, name, puzzle, metric, plain)
    report.at_most(f"{name}, {metric} over a plain solve's", length / plain, 1)


def generated(report: Report, folder: Path) -> None:
    cases = {case.name: case for case in generated_cases(report.arguments.corpus, folder)}
    for name in filter(report.selects, BOARDS):
        puzzle = build_puzzle(cases[name].puzzle)
        beside_plain(report, name, puzzle, "moves")
        beside_plain(report, name, puzzle, "steps")
    for side in TRAY_SIDES:
        if report.selects(name := f"{side}x{side} tiles"):
            beside_plain(report, name, slide.generate_tiles(side, side, seed=1), "steps")


def main() -> None:
    parts = {"large": large, "longest": longest, "tiles": tiles, "generated": generated}
    parser = parser_for(parts, __doc__)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1, help="a factor on every time limit")
    run_parts(parts, parser.parse_args())


if __name__ == "__main__":
    main()
