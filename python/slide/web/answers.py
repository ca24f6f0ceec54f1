"""What the page asks of the engine: a solution, and the best possible lengths."""

import math

from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.model.replay import check
from slide.model.result import Result
from slide.web.searches import Answer, Searcher

# The page asks for this whenever it opens a puzzle, so it must not keep the machine busy.
_SECONDS_FOR_LENGTHS = 1.5
# How long a player waits for a proof, and then for a solution to get shorter.
_SECONDS_FOR_EXACT = 1.0
_SECONDS_TO_IMPROVE = 3.0
# Tiles at 255x255 take ten times as many, which would stall the page and fill its storage.
MAX_SLIDES_SENT = 4_000_000


def solution(searcher: Searcher, puzzle: Puzzle, optimal: Metric | None) -> Answer:
    return described(searcher.search(puzzle, optimal))


def short_solution(
    searcher: Searcher, puzzle: Puzzle, metric: Metric, seconds: float = math.inf
) -> Result:
    """A shortest solution if that is quick, and else the best that a few seconds find."""
    # Exact search comes first, since only it breaks ties.
    result = searcher.search(
        puzzle, metric, min(_SECONDS_FOR_EXACT, searcher.limits.time_limit / 4)
    )
    if result.status != "stopped":
        return result
    return searcher.best(puzzle, metric, soon=_SECONDS_TO_IMPROVE, seconds=seconds)


def best_solution(searcher: Searcher, puzzle: Puzzle, metric: Metric, patient: bool) -> Answer:
    """A `patient` player waits for a proof until the time limit."""
    if patient:
        return described(searcher.best(puzzle, metric, soon=math.inf, seconds=math.inf))
    return described(short_solution(searcher, puzzle, metric))


def shortest_lengths(searcher: Searcher, puzzle: Puzzle, first: Metric = "moves") -> Answer:
    """The fewest in one metric, then in moves and steps, as far as a short search proves them."""
    shortest: dict[Metric, int] = {}
    metrics: tuple[Metric, ...] = (first, "moves", "steps")
    for metric in dict.fromkeys(metrics):
        result = searcher.search(puzzle, metric, _SECONDS_FOR_LENGTHS)
        if result.length is None:
            return {"solvable": result.status != "unsolvable", "shortest": shortest}
        shortest[metric] = getattr(result.length, metric)
    return {"solvable": True, "shortest": shortest}


def outline(result: Result) -> Answer:
    """As `slide solve --json`, without the solution. `least` is the result's `min_length`."""
    return {
        "status": result.status,
        "length": result.length and result.length._asdict(),
        "optimal": result.optimal,
        "least": result.min_length and result.min_length._asdict(),
        "reason": result._reason("page"),
    }


def described(result: Result) -> Answer:
    """With the slides, packed: there may be millions.

    Of too many, only the first are sent. `length` is then theirs, and `whole` the solution's.
    """
    answer, slides = outline(result), result._slides
    if slides and result._puzzle and len(slides) > 4 * MAX_SLIDES_SENT:
        first = slides[: 4 * MAX_SLIDES_SENT]
        part = {"slides": first, "length": check(result._puzzle, first).length._asdict()}
        return answer | {"optimal": None, "whole": answer["length"], **part}
    return answer | {"slides": slides}
