"""One search with the default options under fixed limits, its solution replayed."""

import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path
from typing import Final

from table import duration

import slide
from slide.model.moves import Metric

TIME_LIMIT: Final = 10
MEMORY_LIMIT: Final = "2G"


@dataclass(frozen=True)
class Trial:
    status: str
    steps: int | None
    seconds: float
    engine: str = ""
    peak_bytes: int | None = None

    @property
    def decided(self) -> bool:
        return self.status in ("solved", "unsolvable")

    def __str__(self) -> str:
        outcome = self.status if self.steps is None else f"{self.steps:,} steps"
        return f"{outcome:>15} {duration(self.seconds):>10}  {self.engine}".rstrip()


def try_here(puzzle: slide.Puzzle, optimal: Metric | None = None) -> Trial:
    began = time.perf_counter()
    result = slide.search(puzzle, optimal=optimal, time_limit=TIME_LIMIT, memory_limit=MEMORY_LIMIT)
    seconds = time.perf_counter() - began
    if result.status != "solved":
        return Trial(result.status if result.reason else "failed", None, seconds, result.engine)
    # Packed slides spare the replay millions of objects.
    verdict = slide.check(puzzle, result._slides or b"")
    status = "solved" if verdict.valid else "failed"
    return Trial(status, verdict.length.steps, seconds, result.engine)


def try_apart(puzzle: slide.Puzzle) -> Trial:
    """The same in a new process, and on Linux with the memory that the search adds to it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_try_with_peak, puzzle).result()


def _try_with_peak(puzzle: slide.Puzzle) -> Trial:
    reset = Path("/proc/self/clear_refs")
    try:
        reset.write_text("5")
    except OSError:
        return try_here(puzzle)
    before = _peak_bytes()
    return replace(try_here(puzzle), peak_bytes=_peak_bytes() - before)


def _peak_bytes() -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM"))
