"""Starts of an exact length, by search backwards from every position that meets a goal."""

from __future__ import annotations

import functools
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from slide import _core
from slide.errors import InvalidPuzzle
from slide.model.board import Board
from slide.model.engine import engine_puzzle
from slide.model.moves import Metric, in_units
from slide.model.pieces import Cell, Piece, Shape, whole_number
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle
from slide.solving.distance_table import build_table
from slide.solving.options import DesignOptions, check_metric
from slide.solving.starts import Starts, shuffled
from slide.support import budget
from slide.support.text import counted, quoted

# About what a puzzle takes, and each of its pieces.
_PUZZLE_BYTES, _PIECE_BYTES = 800, 100
# Puzzles that take no more are made at once.
_FEW_BYTES = 2 << 20


class Draft(NamedTuple):
    """The fields of `Designs`. Random walks are taken only as their puzzles are asked for."""

    puzzles: Iterable[Puzzle]
    size: int
    length: int | None
    metric: Metric
    total: int | None
    seed: int
    reason: str | None = None


def draft(
    pattern: Puzzle | Producer,
    pieces: Iterable[Shape | tuple[int, int]] | None,
    length: int | None,
    metric: Metric,
    count: int | None,
    seed: int | None,
    keep_lanes: bool,
    options: DesignOptions,
) -> Draft:
    """As `design`, for a caller that keeps a budget and takes the puzzles one by one."""
    # Loaded here, to keep the generator out of every command's start.
    from slide.generator.tiles import chosen_seed
    from slide.solving.tile_walks import is_tile_puzzle, walked_starts

    length = None if length is None else at_least(0, length, "length")
    count = None if count is None else at_least(1, count, "count")
    seed = chosen_seed(seed)
    rooms = _rooms(pattern.start) if isinstance(pattern, Puzzle) else []
    if pieces is not None:
        if keep_lanes:
            raise InvalidPuzzle("lanes can be kept only for a puzzle's own pieces")
        goals = pattern.goals if isinstance(pattern, Puzzle) else (Board.of(pattern),)
        shown = _pieces_of_all(goals)
        spare = _spare_shapes(shown, pieces)
        pattern = Puzzle(shown, goals, partial=bool(spare))
    elif isinstance(pattern, Puzzle):
        spare = []
    else:
        raise TypeError("expected a Puzzle, as from slide.load(), or a goal and a list of pieces")

    start, goals, partial = pattern.start, pattern.goals, pattern.partial
    # With one blank, a shortest solution has the same length in every metric.
    if not spare and is_tile_puzzle(pattern):
        metric = check_metric("metric", metric)
        if (walked := walked_starts(pattern, length, count, seed, options)) is not None:
            puzzles = (Puzzle(board, goals, partial=partial) for board in walked)
            return Draft(puzzles, count or 0, length, metric, None, seed)

    kinds = {shape: kind for kind, shape in enumerate(dict.fromkeys(spare))}
    build = functools.partial(
        _core.DistanceTable.design,
        engine_puzzle(start, goals, partial, first_kinds=kinds),
        spare=[kinds[shape] for shape in spare],
        rooms=rooms,
        keep_lanes=bool(keep_lanes),
        depth=None if length is None else min(length, sys.maxsize),
    )
    table = build_table(build, metric, options)

    ends = [0, *table.layer_ends]
    greatest = len(ends) - 2
    if greatest < 0:
        return Draft((), 0, length, metric, 0, seed, "no arrangement of the pieces meets the goal")
    if length is not None and length > greatest:
        reason = (
            f"no start takes {in_units(length, metric)}; "
            f"the hardest takes {in_units(greatest, metric)}"
        )
        return Draft((), 0, length, metric, 0, seed, reason)
    layer = range(*ends[-2:])
    chosen = shuffled(layer, min(count or len(layer), len(layer)), seed)
    every_piece = [*start.pieces, *(Piece(0, 0, shape) for shape in spare)]
    starts: Sequence[Puzzle] = Starts(table, chosen, pattern, every_piece)
    # A few puzzles are not worth keeping a large table for.
    if len(chosen) * _bytes_of(every_piece) <= max(_FEW_BYTES, table.states):
        starts = all_made(starts)
    return Draft(starts, len(chosen), greatest, metric, len(layer), seed)


def _bytes_of(pieces: Sequence[Piece]) -> int:
    return _PUZZLE_BYTES + _PIECE_BYTES * len(pieces)


def all_made(puzzles: Iterable[Puzzle]) -> tuple[Puzzle, ...]:
    made = []
    for puzzle in puzzles:
        made.append(puzzle)
        budget.check()
        budget.require(len(made) * _bytes_of(puzzle.start.pieces))
    return tuple(made)


def _rooms(board: Board) -> list[Cell]:
    """The cells of the pieces that the doors shut in."""
    shut_in = (piece for piece in board.pieces if board.doors and piece.name not in board.doors)
    return [cell for piece in shut_in for cell in piece.cells]


def _pieces_of_all(goals: Sequence[Board]) -> Board:
    """The first goal, whose pieces must be those of the others too."""
    first, *others = (Counter(map(goal._kind_of, goal.pieces)) for goal in goals)
    if any(kinds != first for kinds in others):
        raise InvalidPuzzle("new pieces can be given only if every goal shows the same pieces")
    return goals[0]


def _spare_shapes(goal: Board, pieces: Iterable[Any]) -> list[Shape]:
    """The shapes that are left when the goal has taken its own, in a fixed order."""
    room = goal.height * goal.width - len(goal.walls) - len(goal._unowned_doors)
    shapes: Counter[Shape] = Counter()
    covered = 0
    for shape in map(_as_shape, pieces):
        if shape.height > goal.height or shape.width > goal.width:
            raise InvalidPuzzle(
                f"a {shape.height}x{shape.width} piece does not fit "
                f"the {goal.height}x{goal.width} board"
            )
        shapes[shape] += 1
        if (covered := covered + len(shape.cells)) > room:
            raise InvalidPuzzle(f"the pieces need more than the board's {counted(room, 'cell')}")
    for piece in goal.pieces:
        shapes[piece.shape] -= 1
        if shapes[piece.shape] < 0:
            raise InvalidPuzzle(
                f"the pieces must include the goal's {piece.height}x{piece.width} piece "
                f"at ({piece.row}, {piece.col})"
            )
    return sorted(shapes.elements(), key=lambda shape: (-len(shape.cells), shape.cells))


def _as_shape(item: Any) -> Shape:
    if isinstance(item, Shape):
        return item
    try:
        height, width = item
    except (TypeError, ValueError):
        cause = f"a piece must be a Shape or a (height, width) pair, not {quoted(item)}"
        raise InvalidPuzzle(cause) from None
    return Shape.rectangle(height, width)


def at_least(least: int, value: object, what: str) -> int:
    if (number := whole_number(value, what)) < least:
        raise InvalidPuzzle(f"{what} must be at least {least}, not {number}")
    return number
