"""Time `slide design --preset`, and solve each level afresh to check its stated length."""

import argparse
import json
import subprocess
import sys
from statistics import median
from time import perf_counter

from table import duration, markdown

import slide

COUNT = 100
# Each pack's arguments, and the most seconds that it may take.
PACKS = {
    "rush-hour --length 10-35 --metric straight": 30,
    "rush-hour --length 10-35 --metric straight --walls 1": 30,
    "klotski --length 20-40": 30,
    "fifteen --length 20-40": 30,
}


def timed(arguments: str, seed: int, *more: str) -> tuple[float, str]:
    words = [*arguments.split(), "--count", str(COUNT), "--seed", str(seed), *more]
    began = perf_counter()
    command = [sys.executable, "-m", "slide", "design", "--preset", *words]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return perf_counter() - began, lines


def exact_levels(lines: str) -> int:
    def is_exact(line: str) -> bool:
        stated = json.loads(line)
        length = slide.search(slide.parse(line), optimal=stated["metric"]).length
        return bool(getattr(length, stated["metric"], None) == stated["optimal"])

    return sum(map(is_exact, lines.splitlines()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="how many packs of each kind")
    seeds = range(1, max(1, parser.parse_args().seeds) + 1)

    rows, faults = [], []
    for arguments, most in PACKS.items():
        seconds, packs = zip(*(timed(arguments, seed) for seed in seeds), strict=True)
        alone, lines = timed(arguments, 1, "--threads", "1")
        exact = sum(map(exact_levels, packs))
        times = [duration(median(seconds)), duration(max(seconds)), f"{alone / seconds[0]:.1f}"]
        rows.append([arguments, *times, f"{exact} of {COUNT * len(seeds)}"])
        checks = {
            f"took over {most} s": max(seconds) > most,
            "has a wrong length, or too few levels": exact != COUNT * len(seeds),
            "differs on one thread": lines != packs[0],
        }
        faults += [f"error: {arguments} {fault}" for fault, failed in checks.items() if failed]
    print(markdown(["Preset", "Median", "Worst", "Gain over one thread", "Exact"], rows))
    print(*faults, sep="\n", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
