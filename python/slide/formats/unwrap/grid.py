"""A grid of names, whatever it was wrapped in, and the pieces on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from slide.errors import FormatError
from slide.formats.source import Source
from slide.model.pieces import Cell, Piece, Shape, shape_of
from slide.model.plain import EMPTY, WALL
from slide.support.text import columns, printable

_ROWS_SHOWN = 12
_COLUMNS_SHOWN = 32


class Grid(NamedTuple):
    """Rows of equal length, and the line of the file that each came from."""

    source: Source
    rows: Sequence[Sequence[str]]
    lines: Sequence[int | None]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def marks(self) -> set[str]:
        return set().union(*self.rows)

    def cells_of(self, mark: str) -> list[Cell]:
        return [
            (row, col)
            for row, marks in enumerate(self.rows)
            if mark in marks
            for col, found in enumerate(marks)
            if found == mark
        ]

    def replaced(self, meanings: dict[str, str]) -> Grid:
        if self.marks().isdisjoint(meanings):
            return self
        return self._replace(rows=[[meanings.get(mark, mark) for mark in row] for row in self.rows])

    def pieces(self, distinct: Collection[str] = (), like: Iterable[Piece] = ()) -> list[Piece]:
        """One piece for each character, in reading order. To save room, shapes come from `like`."""
        firsts: dict[str, Cell] = {}
        # Only for pieces of several cells, since a list for each of 65,536 tiles is slow.
        bodies: dict[str, list[Cell]] = {}
        for row, marks in enumerate(self.rows):
            for col, mark in enumerate(marks):
                if mark in bodies:
                    bodies[mark].append((row, col))
                elif mark in firsts:
                    bodies[mark] = [firsts[mark], (row, col)]
                elif mark != EMPTY and mark != WALL:
                    firsts[mark] = row, col
        unit = Shape.rectangle(1, 1)
        known = {it.shape: it.shape for it in like if not it.shape.is_rectangle}

        def shape(mark: str) -> Shape:
            found = _shape(bodies.pop(mark))
            return known.get(found, found) if known else found

        return [
            Piece(*first, shape(mark) if mark in bodies else unit, mark, mark in distinct)
            for mark, first in firsts.items()
        ]

    def error(self, cause: str, cells: Sequence[Cell]) -> FormatError:
        """An error on the line of the first of the cells, which shows them all marked."""
        picture = _marked(self.rows, set(cells), cells[0])
        return FormatError(self.source.name, self.lines[cells[0][0]], cause, picture)


def _shape(cells: list[Cell]) -> Shape:
    (top, left), (bottom, right) = cells[0], cells[-1]
    height, width = bottom - top + 1, right - left + 1
    is_boxed = height == 1 or len(cells) == 2 or all(left <= col <= right for _, col in cells)
    if is_boxed and height * width == len(cells):
        return Shape.rectangle(height, width)
    return shape_of(cells)


def split_piece(pieces: Iterable[Piece]) -> tuple[Piece, list[Cell]] | None:
    """The first piece that is in separate patches, and its cells outside the first patch."""
    for piece in pieces:
        if piece.shape.is_rectangle:
            continue
        apart = set(piece.cells[1:])
        reached = [(piece.row, piece.col)]
        for row, col in reached:
            for cell in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
                if cell in apart:
                    apart.remove(cell)
                    reached.append(cell)
        if apart:
            return piece, sorted(apart)
    return None


def whole_pieces(grid: Grid, distinct: Collection[str] = ()) -> list[Piece]:
    """The pieces of a format in which each is one patch."""
    pieces = grid.pieces(distinct)
    if split := split_piece(pieces):
        piece, apart = split
        cause = f"{piece.name} marks two separate patches; give each piece a character of its own"
        raise grid.error(cause, [*apart, *piece.cells])
    return pieces


def _marked(rows: Sequence[Sequence[str]], cells: set[Cell], focus: Cell) -> str:
    """The part of the drawing around the focus, with a line of marks under each row at fault."""
    shown_rows = _window(len(rows), focus[0], _ROWS_SHOWN)
    shown_cols = _window(len(rows[0]), focus[1], _COLUMNS_SHOWN)
    shown = {row: [printable(rows[row][col]) for col in shown_cols] for row in shown_rows}
    width = max(columns(mark) for marks in shown.values() for mark in marks)
    # Names of several characters need a space between them.
    gap = " " * any(mark[1:].isalnum() for marks in shown.values() for mark in marks)
    before = "... " if shown_cols[0] else ""
    after = " ..." if shown_cols.stop < len(rows[0]) else ""
    lines = []
    for row, marks in shown.items():
        lines.append(before + gap.join(m + " " * (width - columns(m)) for m in marks) + after)
        under = gap.join(("^" if (row, col) in cells else " ") * width for col in shown_cols)
        if under.strip():
            lines.append(" " * len(before) + under)
    return "\n".join(f"    {line}".rstrip() for line in lines)


def _window(length: int, focus: int, most: int) -> range:
    start = max(0, min(focus - most // 2, length - most))
    return range(start, min(start + most, length))
