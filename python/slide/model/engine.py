"""Boards in the form that the engine takes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from slide import _core
from slide.model.kinds import Kind
from slide.model.pieces import Cell, Piece, Shape

if TYPE_CHECKING:
    from slide.model.board import Board

_Kinds = list[tuple[Sequence[Cell], bool, bool, str | None, Sequence[Cell]]]
_Places = list[list[tuple[int, int, int]]]


def engine_puzzle(
    start: Board,
    goals: Sequence[Board] = (),
    partial: bool = True,
    first_kinds: Iterable[Shape] = (),
) -> _core.Puzzle:
    """Kinds are numbered as they come, after `first_kinds`. With no goal, any position will do."""
    boards = [[Piece(0, 0, shape) for shape in first_kinds], *(it.pieces for it in (start, *goals))]
    kinds, places = (_ruled_kinds if start._by_name.names else _plain_kinds)(start, boards)
    _, start_places, *goal_places = places
    # A door is a wall if its piece is not on the board, as may be so in a goal.
    doors = start._by_name.door_cells
    unowned = doors and doors.difference(*(kind[-1] for kind in kinds))
    return _core.Puzzle(
        start.height,
        start.width,
        walls=sorted(start.walls | unowned),
        kinds=kinds,
        start=start_places,
        goals=goal_places or [[]],
        partial=partial,
    )


def _ruled_kinds(start: Board, boards: Sequence[Sequence[Piece]]) -> tuple[_Kinds, _Places]:
    kind_of = start._kind_of
    kinds: dict[Kind, int] = {}
    places = [
        [(kinds.setdefault(kind_of(piece), len(kinds)), piece.row, piece.col) for piece in pieces]
        for pieces in boards
    ]
    described: _Kinds = [
        (kind.shape.cells, kind.horizontal, kind.vertical, _label(kind), [*kind.doors])
        for kind in kinds
    ]
    return described, places


def _plain_kinds(start: Board, boards: Sequence[Sequence[Piece]]) -> tuple[_Kinds, _Places]:
    """Without rules by name, shape and label make a kind. That is quicker for 65,535 tiles."""
    kinds: _Kinds = []
    places: _Places = [[] for _ in boards]
    # Apart, since there may be tens of thousands of labels, or else of shapes.
    unlabelled: dict[Shape, int] = {}
    labelled: dict[Shape, dict[str | None, int]] = defaultdict(dict)
    last_shape = labelled_shape = None
    for pieces, placed in zip(boards, places, strict=True):
        for row, col, shape, name, distinct in pieces:
            if distinct:
                if shape is not labelled_shape:
                    labelled_shape, by_label = shape, labelled[shape]
                kind = by_label.setdefault(name, len(kinds))
            else:
                kind = unlabelled.setdefault(shape, len(kinds))
            if kind == len(kinds):
                if shape is not last_shape:
                    last_shape, cells = shape, shape.cells
                    _, _, horizontal, vertical, *_ = start._kind_of(Piece(0, 0, shape))
                kinds.append((cells, horizontal, vertical, name if distinct else None, ()))
            placed.append((kind, row, col))
    return kinds, places


def _label(kind: Kind) -> str | None:
    """What follows the word "piece" where the core names one of this kind."""
    return kind.label if kind.group is None else f"grouped with {kind.group}"
