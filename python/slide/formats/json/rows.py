"""A board's rows in JSON: strings of characters, or lists of names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import isqrt
from typing import Any, TypeGuard

from slide.errors import FormatError
from slide.formats.json.values import Value
from slide.formats.unwrap.counting import counts_up
from slide.formats.unwrap.decoding import UNSEEN
from slide.formats.unwrap.grid import Grid
from slide.formats.unwrap.rows import characters
from slide.formats.unwrap.scanning import replaced
from slide.formats.unwrap.sides import Side, size_from
from slide.messages import Text
from slide.model.pieces import MAX_SIDE
from slide.model.plain import EMPTY
from slide.support.text import counted, quoted, shortened

_MAX_ROW = 16 * MAX_SIDE
_TOO_LARGE = f"is too large: a side is at most {MAX_SIDE}"
ZERO_NOTE = 'Read "0" as the name of a piece; an empty cell is 0, without quotes.'


def is_list(data: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(data, list | tuple)


def is_board(data: object) -> bool:
    return is_list(data) and bool(data) and all(isinstance(r, str) or is_list(r) for r in data)


def _folded(board: Value, sides: Sequence[Side]) -> Value:
    """Numbered tiles in one list, as rows of the size that is stated, or else as a square."""
    data = board.data
    is_flat = is_list(data) and 4 <= len(data) <= 2 * MAX_SIDE**2
    if not is_flat or not all(type(cell) is int for cell in data):
        return board
    if not counts_up(str(it) for it in data if it):
        return board
    height, width = size_from(sides, len(data)) if sides else (isqrt(len(data)),) * 2
    if height * width == len(data):
        return board._replace(data=[data[at : at + width] for at in range(0, len(data), width)])
    if sides:
        raise board.fault(f"has {len(data):,} cells, but the size is {height}x{width}")
    return board


def name_of(data: object) -> str | None:
    """A string, or a whole number as one. A table's export may write 1 as 1.0."""
    if isinstance(data, str):
        return data
    if isinstance(data, int | float) and not isinstance(data, bool) and data % 1 == 0:
        return str(int(data)) if abs(data) < 1e100 else None
    return None


def can_name_a_piece(name: str) -> bool:
    return not name.isspace() and re.search(r"[\ud800-\udfff]", name) is None


def grid_of(board: Value, notes: list[Text], sides: Sequence[Side] = ()) -> tuple[Grid, set[str]]:
    """The grid, and those of its names that were given as numbers."""
    board = _folded(board, sides)
    if not is_board(board.data):
        example = 'such as ["AA.", "B.."], or of lists with a name for each cell'
        raise board.fault(f"must be a list of strings, one a row, {example}")
    if len(board.data) > MAX_SIDE or max(map(len, board.data)) > _MAX_ROW:
        raise board.fault(_TOO_LARGE)

    numbers: set[str] = set()
    texts = [row for row in board.data if isinstance(row, str)]
    cells = iter(_cells(texts))
    rows = [
        next(cells) if isinstance(row, str) else _names(board.at(index), numbers)
        for index, row in enumerate(board.data)
    ]
    lengths = list(map(len, rows))
    width = max(lengths[:9], key=lengths.count)
    for index, (row, length) in enumerate(zip(board.data, lengths, strict=True)):
        if length != width or not length:
            shown = f', "{shortened(row)}",' if isinstance(row, str) else ""
            cause = f"row {index} of {board.title}{shown} has {counted(length, 'cell')}"
            raise board.at(index).error(cause + (f", not {width}" if width else ""))
    if width > MAX_SIDE:
        raise board.fault(_TOO_LARGE)
    if blank := re.search(r"[\s\ud800-\udfff]", "".join(texts)):
        raise board.fault(f"holds {blank[0]!a}, which is no piece; an empty cell is a dot")
    if (
        len(texts) < len(rows)
        and ZERO_NOTE not in notes
        and any(is_list(row) and "0" in row for row in board.data)
    ):
        notes.append(ZERO_NOTE)
    return Grid(board.source, rows, range(len(rows))), numbers


@contextmanager
def locating(board: Value) -> Iterator[None]:
    """Gives errors their lines. Finding those is slow, so a grid has its rows' indices instead."""
    try:
        yield
    except FormatError as error:
        line = board.at(error.line).error("").line
        raise FormatError(error.file, line, error._cause(), error.excerpt) from None


def _cells(texts: Sequence[str]) -> Sequence[Sequence[str]]:
    """Any code point is a piece, unless the rows are even without unseen marks or lone accents."""
    if all(map(str.isascii, texts)):
        return texts
    for rows in [replaced(text, UNSEEN) for text in texts], texts:
        joined = [characters(text) for text in rows]
        if len(set(map(len, joined))) == 1 and list(map(len, joined)) != list(map(len, texts)):
            return joined
        if rows != texts and len(set(map(len, rows))) == 1:
            return rows
    return texts


def _names(row: Value, numbers: set[str]) -> list[str]:
    names = []
    for col, cell in enumerate(row.data):
        name = EMPTY if cell is None or cell == "" else name_of(cell)
        if name is None or not (name.isalnum() or can_name_a_piece(name)):
            advice = "a cell is a name, a whole number, or 0 if it is empty"
            raise row.at(col).fault(f"holds {quoted(cell)}, which is no piece; {advice}")
        if cell == 0:
            name = EMPTY
        elif cell and name is not cell:
            numbers.add(name)
        names.append(name)
    return names
