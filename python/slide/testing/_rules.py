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

    Drawing a puzzle is mostly this, so each step is worked out once, on the bare floor. Sets of
    cells are bit masks, and so is a position's key, with a bit for each kind at each place.
    """
    floor = holes(board, ())
    kinds = list(map(board._kind_of, board.pieces))
    numbers: dict[object, int] = {}

    def bits(cells: Iterable[Cell]) -> int:
        return sum([1 << row * board.width + col for row, col in cells])

    def bit(index: int, piece: Piece) -> int:
        """The same for any piece of that kind at that place."""
        return 1 << numbers.setdefault((kinds[index], piece.row, piece.col), len(numbers))

    @cache
    def steps(index: int, row: int, col: int) -> list[tuple[int, int, int, Piece]]:
        """The cells that each step needs, the changes in cells and key, and the piece after it."""
        piece = Piece(row, col, *board.pieces[index][2:])
        own, here, found = bits(piece.cells), bit(index, piece), []
        for down, right in DIRECTIONS:
            if end := stepped(board, piece, floor, down, right):
                cells = bits(end.cells)
                found.append((cells & ~own, cells ^ own, here | bit(index, end), end))
        return found

    key = sum(starmap(bit, enumerate(board.pieces)))
    found = {key: board.pieces}
    covered = sum(bits(piece.cells) for piece in board.pieces)
    queue = deque([(board.pieces, covered, key)])
    while queue and len(found) < limit:
        pieces, covered, key = queue.popleft()
        for index, piece in enumerate(pieces):
            for ahead, cells, change, end in steps(index, piece.row, piece.col):
                if not ahead & covered and (after := key ^ change) not in found:
                    found[after] = (*pieces[:index], end, *pieces[index + 1 :])
                    queue.append((found[after], covered ^ cells, after))
    return list(found.values())[:limit]
