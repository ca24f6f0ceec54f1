"""Telling the number dialects apart, from a board and its goal together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.numbers import DIALECTS, SLIDE, Dialect, Size, Table, read_table
from slide.formats.reading import Reading, kinds, refuse_labels
from slide.formats.source import Source
from slide.model.board import Board
from slide.model.puzzle import Puzzle

if TYPE_CHECKING:
    from slide.formats.options import LoadOptions

BY_NAME = {dialect.name: dialect for dialect in DIALECTS}
NAMES = tuple(BY_NAME)
GOAL_LINE = "goal"


def split_off_goal(source: Source) -> tuple[Source, Source | None]:
    """The board and the goal of a file that has both, with the word `goal` between them."""
    if "oal" not in source.text and "OAL" not in source.text:
        return source, None
    divider = re.search(rf'(?mi)^[ \t"]*{GOAL_LINE}[ \t:,;"]*$', source.text)
    before = source.text[: divider.start()] if divider else ""
    if divider is None or not re.search(r"\d", before):
        return source, None
    after = "\n" * before.count("\n") + source.text[divider.end() :]
    return source._replace(text=before), source._replace(text=after)


def read_numbers(source: Source, goal: Source | None, options: LoadOptions) -> Reading:
    if options["distinct"]:
        raise refuse_labels(source)
    tables = [read_table(source, needs_size=True)]
    size = tables[0].size
    assert size is not None
    if goal is not None:
        tables.append(_goal_table(goal, size))
    is_full = goal is not None and tables[1].size is not None

    notes = []
    if options["format"] is not None or is_full:
        boards = [table.board(size, BY_NAME[options["format"] or SLIDE.name]) for table in tables]
    elif goal is None and (board := _board_if_valid(tables[0], size, SLIDE)):
        boards = [board]
    else:
        dialect, boards = _detect(tables, size)
        notes.append(_note(dialect))
    start = (
        Board(*size, boards[0].pieces, axis_locked=True) if options["axis_locked"] else boards[0]
    )
    return Reading(start, None if goal is None else boards[1], notes, is_full=is_full)


def read_numbered_goal(source: Source, reading: Reading, format: str | None) -> Reading:
    """A goal of numbers for a board in another format, whose pieces settle the dialect."""
    start = reading.start
    if any(piece.distinct for piece in start.pieces):
        raise refuse_labels(source)
    size = start.height, start.width
    table = _goal_table(source, size)
    if format in BY_NAME or table.size is not None:
        goal = table.board(size, BY_NAME.get(format or "", SLIDE))
    else:
        boards = {dialect: _board_if_valid(table, size, dialect) for dialect in DIALECTS}
        likely = [d for d, board in boards.items() if board and kinds(board, start) <= kinds(start)]
        dialect, (goal,) = _detect([table], size, likely or DIALECTS)
        reading.notes.append(_note(dialect))
    try:
        goal = Puzzle(start, goal).goal
    except InvalidPuzzle as error:
        raise source.error(None, str(error)) from None
    return reading._replace(goal=goal, is_full=table.size is not None)


def _goal_table(source: Source, size: Size) -> Table:
    table = read_table(source, needs_size=False)
    if table.size is not None and table.size != size:
        height, width = table.size
        cause = f"the goal is {height}x{width}, but the board is {size[0]}x{size[1]}"
        raise source.error(table.size_line, cause)
    return table


def _board_if_valid(table: Table, size: Size, dialect: Dialect) -> Board | None:
    try:
        return table.board(size, dialect)
    except FormatError:
        return None


def _note(dialect: Dialect) -> str:
    return f"Read the numbers as {dialect}."


def _detect(
    tables: Sequence[Table], size: Size, dialects: Sequence[Dialect] = DIALECTS
) -> tuple[Dialect, list[Board]]:
    """The one meaning that the files can have."""
    readings = {}
    errors = {}
    for dialect in dialects:
        try:
            readings[dialect] = [table.board(size, dialect) for table in tables]
        except FormatError as error:
            errors[dialect] = error
    if not readings:
        raise errors[min(dialects, key=lambda d: sum(_faults(t, size, d) for t in tables))]

    (dialect, boards), *others = readings.items()
    if any(other != boards for _, other in others):
        choices = " and as ".join(map(str, readings))
        cause = f"the numbers are valid as {choices}; use --format (in Python, format=) to choose"
        raise tables[0].source.error(None, cause)
    return dialect, boards


def _faults(table: Table, size: Size, dialect: Dialect) -> int:
    """How many pieces cannot be laid on the board: how far the file is from the dialect."""
    filled = [0] * size[0]
    faults = 0
    for piece in table.pieces:
        row, col, height, width = dialect.rectangle(*piece)
        if not (0 <= row < row + height <= size[0] and 0 <= col < col + width <= size[1]):
            faults += 1
            continue
        mask = ((1 << width) - 1) << col
        if any(cells & mask for cells in filled[row : row + height]):
            faults += 1
            continue
        filled[row : row + height] = [cells | mask for cells in filled[row : row + height]]
    return faults
