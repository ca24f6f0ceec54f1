"""Time the installed Slide beside an earlier release, and check that its answers are no worse."""

import argparse
import hashlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from corpus import generated_cases, published_cases
from product import build_puzzle, generate
from table import duration, markdown

import slide

# A case counts if the release decides it within this time. After that it has room for noise.
TIME_LIMIT = 10
PATIENCE = 3
# A quick search is repeated for this long, and its best time counts.
LEAST_SECONDS = 0.05
#: For each part, the most that its time may be over the release's.
MOST_RATIOS = {"exact": 1.05, "generated": 1.0, "three-holes": 1 / 3}
MOST_MEDIAN_RATIO = 1.05


class Run(NamedTuple):
    seconds: float
    status: str
    answer: str
    steps: int


def serve() -> None:
    """Answer one request for each line of standard input."""
    for line in sys.stdin:
        source, options = json.loads(line)
        puzzle = build_puzzle(source)
        # The first search of a puzzle also converts it.
        slide.search(puzzle, time_limit=0)
        times: list[float] = []
        clock = time.process_time if options["threads"] == 1 else time.perf_counter
        while sum(times) < LEAST_SECONDS:
            began = clock()
            result = slide.search(puzzle, **options)
            times.append(clock() - began)
        answer = f"{result.engine} {hashlib.sha256(result._slides or b'').hexdigest()}"
        steps = result.length.steps if result.length else 0
        # The processor's clock may stand still for a very short search.
        print(json.dumps(Run(min(filter(None, times)), result.status, answer, steps)), flush=True)


@contextmanager
def served_by(python: str) -> Iterator[subprocess.Popen[str]]:
    # Another Python must import its own Slide.
    environment = os.environ | ({} if python == sys.executable else {"PYTHONPATH": ""})
    command, pipe = [python, __file__, "--serve"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as server:
        yield server


def ask(server: subprocess.Popen[str], request: object) -> Run:
    print(json.dumps(request), file=server.stdin, flush=True)
    return Run(*json.loads(next(server.stdout or iter(()))))


def cases(corpus: Path, folder: Path) -> Iterator[tuple[str, str, Any, dict[str, Any]]]:
    """The part, the name, the puzzle and the options of each case."""
    for case in published_cases(corpus):
        if not re.search("climb", case.name, re.IGNORECASE):
            yield "exact", case.name, case.puzzle, {"optimal": next(iter(case.lengths), "moves")}
    for generated in generated_cases(corpus, folder):
        yield "generated", generated.name, generated.puzzle, {}
    for seed in range(1, 11):
        yield "three-holes", f"seed {seed}", generate("255 255 3 2 1 4", seed, folder), {}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("python", help="a Python in which the release is installed")
    parser.add_argument("--only", default="", help="a regular expression for 'PART NAME'")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    parts: dict[str, list[tuple[Run, Run]]] = {}
    differing = []
    with (
        tempfile.TemporaryDirectory() as folder,
        served_by(arguments.python) as old,
        served_by(sys.executable) as new,
    ):
        for part, name, puzzle, options in cases(arguments.corpus, Path(folder)):
            if not re.search(arguments.only, f"{part} {name}"):
                continue
            options |= {"threads": arguments.threads, "time_limit": TIME_LIMIT}
            runs: dict[object, list[Run]] = {old: [ask(old, (puzzle, options))], new: []}
            if runs[old][0].status == "stopped":
                print(f"{name}: left out, as the release stops", flush=True)
                continue
            request = puzzle, options | {"time_limit": PATIENCE * TIME_LIMIT}
            # Each goes first as often as the other.
            for server in ([new, new, old, old] * arguments.rounds)[: 2 * arguments.rounds - 1]:
                runs[server].append(ask(server, request))
            before, now = min(runs[old]), min(runs[new])
            if before.status != now.status or (part == "exact" and before.answer != now.answer):
                differing.append(name)
            parts.setdefault(part, []).append((before, now))
            timing = f"{duration(now.seconds)}, {now.seconds / before.seconds:.2f}"
            print(f"{name}: {timing}; {now.steps:,} steps, before {before.steps:,}", flush=True)

    if not parts:
        sys.exit("error: no case is compared")
    rows, is_worse = [], bool(differing)
    for part, pairs in parts.items():
        seconds = [(before.seconds, now.seconds) for before, now in pairs]
        steps = [(before.steps, now.steps) for before, now in pairs]
        figures = [*ratios(seconds), *ratios(steps)]
        bounds = MOST_RATIOS[part], MOST_MEDIAN_RATIO, 1, 1
        is_worse |= any(figure > bound for figure, bound in zip(figures, bounds, strict=True))
        sums = [duration(sum(side)) for side in zip(*seconds, strict=True)]
        longer = sum(now > before for before, now in steps)
        rows.append([part, str(len(pairs)), *sums, *(f"{it:.3f}" for it in figures), str(longer)])
    headings = ["time: sums", "median", "steps: sums", "median", "longer"]
    print(markdown(["part", "cases", "release", "now", *headings], rows))
    print("Answers that differ:", ", ".join(differing) or "none")
    return int(is_worse)


def ratios(pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The present figure over the release's: that of their sums, and the median one."""
    pairs = [(before, now) for before, now in pairs if before] or [(1, 1)]
    before_all, now_all = map(sum, zip(*pairs, strict=True))
    return now_all / before_all, statistics.median(now / before for before, now in pairs)


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        sys.exit(main())
