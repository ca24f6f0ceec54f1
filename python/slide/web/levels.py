"""What the page lists of a pack's levels, whether it is served or exported."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from slide import library
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.pack import Level, Pack
from slide.model.puzzle import Puzzle
from slide.render.tiles import are_tiles
from slide.support import budget

UNTITLED = "Your levels"
# The page draws a larger board on a canvas, of which it cannot afford a hundred.
_LARGEST_PREVIEW_SIDE = 16


def digest(parts: Iterable[object]) -> str:
    summed = hashlib.sha256()
    for part in parts:
        budget.check()
        summed.update(json.dumps(part).encode() + b"\n")
    return summed.hexdigest()[:20]


def key_of(puzzle: Puzzle) -> str:
    """The browser keeps the player's best under it, so it must not change between versions.

    It depends on the rules and the places alone: a level may be renamed, or move to another pack.
    """
    start = puzzle.start

    def placed(board: Board) -> str:
        pieces = sorted(board.pieces, key=lambda piece: piece[:2])
        kinds = map(start._kind_of, pieces)
        return digest(
            (p[:2], k.shape.cells, k.label, k.group, k.horizontal, k.vertical, sorted(k.doors))
            for p, k in zip(pieces, kinds, strict=True)
        )

    tray = start.height, start.width, sorted(start.walls), puzzle.partial
    return digest([tray, placed(start), sorted(map(placed, puzzle.goals))])


def metric_of(level: Level) -> Metric:
    """Moves are what the counters show, so they stand for any metric that comes to the same."""
    puzzle = level.puzzle
    start = puzzle.start
    if level.metric == "straight" and all(start._kind_of(it).is_locked for it in start.pieces):
        return "moves"
    holes = start.height * start.width - len(start.walls) - len(start.pieces)
    return "moves" if holes == 1 and are_tiles(start, *puzzle.goals) else level.metric or "moves"


def has_several(pack: Pack) -> bool:
    """A pack of one is shown, and spoken of, as a single puzzle."""
    return len(pack) > 1


def has_preview(puzzle: Puzzle) -> bool:
    return max(puzzle.start.height, puzzle.start.width) <= _LARGEST_PREVIEW_SIDE


def listing(level: Level) -> dict[str, Any]:
    """`length` is only what the level's file states."""
    puzzle = level.puzzle
    return {
        "name": puzzle.name or None,
        "key": key_of(puzzle),
        "size": (puzzle.start.height, puzzle.start.width),
        "metric": metric_of(level),
        "length": level.length if level.metric else None,
    }


def title_of(pack: Pack) -> str:
    if pack.name in library.packs():
        return f"{pack.name.removesuffix('-levels').replace('-', ' ').title()} levels"
    return pack.name or UNTITLED
