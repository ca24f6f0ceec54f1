"""What an exported game knows of one level. Its work is counted, so any machine learns the same."""

import base64
from typing import Any, NamedTuple

from slide.errors import SearchStopped
from slide.model.endings import Stop
from slide.model.moves import METRICS, Metric
from slide.model.pack import Level
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, Result
from slide.render.tiles import are_tiles
from slide.solving.exploration import explore
from slide.solving.solver import result_of
from slide.solving.stops import without_advice
from slide.support import budget
from slide.web import levels, wire

# What a phone lists in a few seconds and some 60 MB: the positions, the steps between them, and
# the cells that all pieces cover in all of them.
MOST_POSITIONS = 500_000
_MOST_STEPS = 4_000_000
_MOST_CELLS = 12_000_000
# Far more than the engine needs for any table within those.
MEMORY_TO_EXPLORE = 64 << 20
# A longer solution would take megabytes, and a player hours.
MOST_STEPS_STORED = 1_000_000
# The only clock: a level that may never be decided must not hold up its pack for ever.
_SECONDS_FOR_A_LEVEL = 30.0
_UNDECIDED = "The search at export gave up, so it is not known whether there is one."


class Effort(NamedTuple):
    """`work` goes into a shorter solution or a proof. The rest is the level's part of a limit."""

    work: int
    memory: int
    threads: int


class _TooLarge(Exception):
    pass


def studied(level: Level, metric: Metric | None, effort: Effort) -> dict[str, Any]:
    """The level as export/backend.js reads it. Nothing that its file states is believed."""
    puzzle, listed = level.puzzle, levels.listing(level)
    metric = metric or listed["metric"]
    first = _best(puzzle, metric, effort)
    listed |= {"puzzle": wire.to_page(puzzle), "metric": metric, "length": None}
    listed |= {"hasPreview": levels.has_preview(puzzle)}
    listed |= {"shortest": {}, "known": {}, "solutions": {}}
    if first.status == "unsolvable":
        lack = {"status": "unsolvable", "reason": first._reason("page")}
        return listed | {"isUnsolvable": True, "lack": lack}
    if first.length is None:
        return listed | {"lack": {"status": "lacking", "reason": _UNDECIDED}}

    positions = _size_of_table(puzzle, first.length.steps, effort)
    if positions:
        found = {it: _search(puzzle, effort, optimal=it) for it in METRICS}
    else:
        found = {metric: first} | _in_other_metrics(puzzle, metric, first, effort)
    lengths = {it: result.length for it, result in found.items() if result.length}
    listed |= {
        "length": getattr(lengths[metric], metric),
        "isUnproved": found[metric].optimal != metric,
        "shortest": {it: getattr(lengths[it], it) for it in found if found[it].optimal == it},
        "known": {it: min(getattr(each, it) for each in lengths.values()) for it in METRICS},
    }
    if (steps := lengths[metric].steps) > MOST_STEPS_STORED:
        reason = f"There is one, but its {steps:,} steps are too many to keep."
        return listed | {"lack": {"status": "lacking", "reason": reason}}
    return listed | {"positions": positions, "solutions": {it: _stored(found[it]) for it in found}}


def _search(puzzle: Puzzle, effort: Effort, **aim: Any) -> Result:
    """It ends without a verdict only if it gives up. At one of the user's limits, it raises."""
    with budget.lent({"memory_limit": effort.memory, "threads": effort.threads, **aim}) as left:
        outcome = puzzle._engine().search(**left)
    budget.check()
    result = result_of(outcome, puzzle, aim.get("optimal"), aim.get("best"))
    if isinstance(stop := result._message, Stop) and stop.cause not in ("undecided", "time_limit"):
        raise SearchStopped(without_advice(result, "any_solution", "work_dir"))
    return result


def _best(puzzle: Puzzle, metric: Metric, effort: Effort) -> Result:
    return _search(puzzle, effort, best=metric, share=effort.work, time_limit=_SECONDS_FOR_A_LEVEL)


def _in_other_metrics(
    puzzle: Puzzle, metric: Metric, best: Result, effort: Effort
) -> dict[Metric, Result]:
    """The shortest solutions that come as cheaply as the one in the level's own metric."""
    found = {}
    for other in (it for it in METRICS if it != metric and best.optimal):
        # No solution has fewer steps or slides than moves.
        if metric == "moves" and best.length and getattr(best.length, other) == best.length.moves:
            found[other] = best._with(optimal=other)
        elif other != "straight":
            result = _best(puzzle, other, effort)
            found |= {other: result} if result.optimal == other else {}
    return found


def _size_of_table(puzzle: Puzzle, length: int, effort: Effort) -> dict[str, int] | None:
    """How many positions and steps the page will list, or None if they are too many."""
    cells = sum(len(piece.shape.cells) for piece in puzzle.start.pieces)
    most = min(MOST_POSITIONS, _MOST_CELLS // max(cells, 1))
    if length >= most or _has_many_tiles(puzzle):
        return None

    def give_up_early(progress: Progress) -> None:
        if progress.states > most:
            raise _TooLarge

    memory = min(MEMORY_TO_EXPLORE, effort.memory)
    try:
        found = explore(puzzle, metric="steps", memory_limit=memory, progress=give_up_early)
    except (_TooLarge, SearchStopped):
        budget.check()
        return None
    if found.states > most or (steps := found._table.count_moves(0, found.states)) > _MOST_STEPS:
        return None
    return {"states": found.states, "steps": steps}


def _has_many_tiles(puzzle: Puzzle) -> bool:
    """On an open board, ten reach millions of positions, which would take a moment to find out."""
    start = puzzle.start
    is_open = not start.walls and min(start.height, start.width) > 1
    is_open &= len(start.pieces) < start.height * start.width
    labels = {piece.name for piece in start.pieces}
    return is_open and len(labels) >= 10 and are_tiles(start, *puzzle.goals)


def _stored(result: Result) -> dict[str, Any]:
    return {
        "slides": base64.b64encode(result._slides or b"").decode(),
        "length": result.length and result.length._asdict(),
        "least": result.min_length and result.min_length._asdict(),
        "optimal": result.optimal,
    }
