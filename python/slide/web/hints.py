"""Hints: looked up where every position of a puzzle can be listed, and else searched for."""

import threading
from itertools import chain

from slide.errors import SearchStopped
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.puzzle import Puzzle
from slide.render.tiles import are_tiles
from slide.solving.exploration import Exploration, explore
from slide.web.answers import described, short_solution
from slide.web.searches import Answer, Searcher

_SECONDS_TO_EXPLORE = 1.5
_MEMORY_TO_EXPLORE = 64 * 2**20
_SECONDS_FOR_ANY = 15.0
_MAX_REMEMBERED = 3


class Hints:
    def __init__(self) -> None:
        # None marks a puzzle that proved too large, so that it is tried only once.
        self._explored: dict[tuple[Puzzle, Metric], Exploration | None] = {}
        self._lock = threading.Lock()

    def hint(
        self, searcher: Searcher, puzzle: Puzzle, now: Puzzle, optimal: Metric | None
    ) -> Answer:
        """A solution, or from a table its first move, with the `distance` if that is proved."""
        if optimal is None:
            return described(searcher.search(now, None, _SECONDS_FOR_ANY)) | {"distance": None}
        exploration = self._exploration(searcher, puzzle, optimal)
        if exploration is not None and now.start in exploration:
            return _looked_up(exploration, now.start)
        result = short_solution(searcher, now, optimal, _SECONDS_FOR_ANY)
        distance = getattr(result.length, optimal) if result.optimal == optimal else None
        return described(result) | {"distance": distance}

    def _exploration(
        self, searcher: Searcher, puzzle: Puzzle, metric: Metric
    ) -> Exploration | None:
        # Their own search is quicker than any table, and parity says why there is no solution.
        if are_tiles(puzzle.start, *puzzle.goals):
            return None
        with self._lock:
            if (puzzle, metric) not in self._explored:
                exploration = _explored(searcher, puzzle, metric)
                if searcher.cancel.is_set():
                    return exploration
                self._explored[puzzle, metric] = exploration
                if len(self._explored) > _MAX_REMEMBERED:
                    del self._explored[next(iter(self._explored))]
            return self._explored[puzzle, metric]


def _explored(searcher: Searcher, puzzle: Puzzle, metric: Metric) -> Exploration | None:
    try:
        return explore(
            puzzle,
            metric=metric,
            time_limit=min(_SECONDS_TO_EXPLORE, searcher.limits.time_limit),
            memory_limit=min(_MEMORY_TO_EXPLORE, searcher.limits.memory_limit),
            progress=searcher.report,
            cancel=searcher.cancel,
        )
    except SearchStopped:
        return None


def _looked_up(exploration: Exploration, board: Board) -> Answer:
    distance = exploration.distance(board)
    if distance is None:
        return {"status": "unsolvable", "reason": exploration.to_dict()["reason"]}
    move = next(iter(exploration.best_moves(board)), ())
    return {"status": "solved", "slides": bytes(chain(*move)), "distance": distance}
