"""What the page asks of the engine: a solution, and the best possible lengths."""

from __future__ import annotations

import base64

from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.web.searches import Answer, Watch

# The page asks for this unbidden, so it must not keep the machine busy.
_SECONDS_FOR_BEST = 1.5


def solution(watch: Watch, puzzle: Puzzle, optimal: Metric | None) -> Answer:
    return described(watch.search(puzzle, optimal))


def best(watch: Watch, puzzle: Puzzle) -> Answer:
    """The fewest moves and steps, as far as a short search proves them."""
    shortest: dict[Metric, int] = {}
    metrics: tuple[Metric, ...] = ("moves", "steps")
    for metric in metrics:
        result = watch.search(puzzle, metric, _SECONDS_FOR_BEST)
        if result.length is None:
            return {"solvable": result.status != "unsolvable", "shortest": shortest}
        shortest[metric] = getattr(result.length, metric)
    return {"solvable": True, "shortest": shortest}


def described(result: Result) -> Answer:
    """As `slide solve --json`, but with the slides packed: there may be millions."""
    slides = result._slides
    return {
        "status": result.status,
        "slides": None if slides is None else packed(slides),
        "length": result.length and result.length._asdict(),
        "optimal": result.optimal,
        "reason": result._reason("page"),
    }


def packed(slides: bytes) -> str:
    return base64.b64encode(slides).decode()
