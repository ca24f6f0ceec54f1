"""Stepping pieces, written a third time: apart from the engine and from the reference.

The puzzles that test a solver must not depend on that solver. A piece's rules come from the model.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product, starmap

from slide.model.board import Board
from slide.model.pieces import Cell, Piece, Shape

Pieces = tuple[Piece, ...]

DIRECTIONS = [(-1, 0), (0, -1), (0, 1), (1, 0)]


def holes(board: Board, pieces: Iterable[Piece]) -> set[Cell]:
    covered = {(top + r, left + c) for top, left, shape, _, _ in pieces for r, c in shape.cells}
    return set(product(range(board.height), range(board.width))) - board.walls - covered


@cache
def leading_cells(shape: Shape, down: int, right: int) -> tuple[Cell, ...]:
    """The cells that a shape newly covers when it steps, relative to its place."""
    return tuple({(row + down, col + right) for row, col in shape.cells} - set(shape.cells))


def stepped(board: Board, piece: Piece, empty: set[Cell], down: int, right: int) -> Piece | None:
    """The piece one cell further on, or None if it may not go there."""
    for row, col in leading_cells(piece.shape, down, right):
        if (piece.row + row, piece.col + col) not in empty:
            return None
    kind = board._kind_of(piece)
    if not (kind.vertical if down else kind.horizontal):
        return None
    moved = Piece(piece.row + down, piece.col + right, *piece[2:])
    return moved if may_stand(board, moved) else None


def may_stand(board: Board, piece: Piece) -> bool:
    """Whether the piece is clear of the doors that are not its own."""
    if not board.doors:
        return True
    shut = board._by_name.door_cells - board._kind_of(piece).doors
    return shut.isdisjoint(piece.cells)


def neighbours(board: Board, pieces: Pieces) -> Iterator[Pieces]:
    """Each arrangement that is one step from `pieces`."""
    empty = holes(board, pieces)
    beside = {(row + down, col + right) for row, col in empty for down, right in DIRECTIONS}
    for index, piece in enumerate(pieces):
        for direction in () if beside.isdisjoint(piece.cells) else DIRECTIONS:
            if moved := stepped(board, piece, empty, *direction):
                yield (*pieces[:index], moved, *pieces[index + 1 :])


def placed(board: Board, pieces: Iterable[Piece]) -> frozenset[object]:
    return frozenset((piece.row, piece.col, board._kind_of(piece)) for piece in pieces)


def reachable(board: Board, limit: int) -> list[Pieces]:
    """The arrangements that the board can reach, nearest first, up to `limit` of them.

    Drawing a puzzle is mostly this, so each step is worked out once, on the bare floor.
    """
    floor = holes(board, ())
    firsts: dict[object, int] = {}
    kinds = [firsts.setdefault(board._kind_of(p), index) for index, p in enumerate(board.pieces)]

    def number(index: int, piece: Piece) -> int:
        """The same for any piece of that kind at that place."""
        return (kinds[index] * board.height + piece.row) * board.width + piece.col

    @cache
    def steps(index: int, row: int, col: int) -> list[tuple[Piece, set[Cell], set[Cell], set[int]]]:
        """The piece after each step, the cells that it needs, and the changes in holes and key."""
        piece = Piece(row, col, *board.pieces[index][2:])
        own, here, found = set(piece.cells), number(index, piece), []
        for down, right in DIRECTIONS:
            if end := stepped(board, piece, floor, down, right):
                cells = set(end.cells)
                found.append((end, cells - own, cells ^ own, {here, number(index, end)}))
        return found

    key = frozenset(starmap(number, enumerate(board.pieces)))
    found = {key: board.pieces}
    queue = deque([(board.pieces, holes(board, board.pieces), key)])
    while queue and len(found) < limit:
        pieces, empty, key = queue.popleft()
        for index, piece in enumerate(pieces):
            for end, ahead, cells, change in steps(index, piece.row, piece.col):
                if ahead <= empty and (after := key ^ change) not in found:
                    found[after] = (*pieces[:index], end, *pieces[index + 1 :])
                    queue.append((found[after], empty ^ cells, after))
    return list(found.values())[:limit]
