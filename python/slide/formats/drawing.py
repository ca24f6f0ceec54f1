"""Drawings: one line a row and one character a cell, in letters, digits or Rush Hour's cars."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from slide.errors import FormatError
from slide.formats import digits, rush_hour
from slide.formats.blocks import (
    DIGITS,
    KLOTSKI_SIZE,
    ONE_LINE,
    RUSH_HOUR_SIZE,
    Block,
    read_blocks,
    read_goal_block,
)
from slide.formats.framing import fold, frame_goal, frame_start
from slide.formats.reading import (
    Reading,
    board_of,
    goal_of,
    klotski_goal,
    labels,
    refuse_labels,
    reshaped,
)
from slide.formats.rows import characters
from slide.formats.sheet import Sheet, split_piece, whole_pieces
from slide.formats.source import Source
from slide.model.board import Board
from slide.model.plain import EMPTY, WALL

if TYPE_CHECKING:
    from slide.formats.options import LoadOptions

NAME = "drawing"
_LOOK_EMPTY = frozenset("_-,'`~:\u25a1\u2b1c")


def read_drawing(source: Source, goal_source: Source | None, options: LoadOptions) -> Reading:
    """A drawn board, and the goal that is drawn after it, in `goal_source`, or understood."""
    notes: list[str] = []
    block, goal_block = read_blocks(source, notes)
    if goal_source is not None:
        height = ONE_LINE.get(block.size[1], (1,))[0] if len(block.rows) == 1 else len(block.rows)
        goal_block = read_goal_block(goal_source, notes, height)
    sheet, indent = frame_start(block, goal_block, notes)
    if _is_list_of_boards(block, sheet):
        raise source.error(block.rows[1].line, rush_hour.SEVERAL)
    format = options["format"] or _format_of(sheet, block, goal_block)
    if format == NAME and goal_block is None:
        sheet = _refolded(block, sheet, notes)
    if format == rush_hour.NAME:
        if options["format"] is None and len(block.rows) > 1:
            notes.append("Read the drawing as Rush Hour: cars slide only along their length.")
        reading = read_cars(sheet, options, notes)
        if goal_block is None:
            return reading
        return reading._replace(goal=_goal_for(reading.start, goal_block, notes))

    def goal_sheet(block: Block) -> Sheet:
        return frame_goal(block, sheet.size, indent, notes)

    if goal_block is None and sheet.size[0] == 1 and split_piece(sheet.pieces()) and format == NAME:
        raise _no_goal(block, sheet)  # More likely a folded board of the wrong length.
    if format == NAME:
        start = _lettered_board(sheet, options, notes)
        goal = goal_block and _lettered_goal(goal_sheet(goal_block), start, notes)
    elif options["distinct"]:
        raise refuse_labels(source)
    else:
        sheets = [sheet, goal_sheet(goal_block)] if goal_block else [sheet]
        if len(sheets) == 2 and not sheets[1].marks() <= DIGITS | {EMPTY}:
            (start,) = digits.read_digits([sheet], options["format"], options["axis_locked"], notes)
            goal = _lettered_goal(sheets[1], start, notes)
        else:
            start, *goals = digits.read_digits(
                sheets, options["format"], options["axis_locked"], notes
            )
            goal = goals[0] if goals else None
    goal = goal or klotski_goal(start, notes)
    return Reading(start, goal, notes, lack=None if goal else _no_goal(block, sheet))


def read_cars(sheet: Sheet, options: LoadOptions, notes: list[str]) -> Reading:
    distinct = labels(sheet.source, characters(options["distinct"]), sheet)
    return Reading(*rush_hour.read_traffic(sheet, distinct), notes)


def read_drawn_goal(source: Source, start: Board, notes: list[str]) -> Board:
    """A drawn goal for a board in another format."""
    return _goal_for(start, read_goal_block(source, notes, start.height), notes)


def _goal_for(start: Board, block: Block, notes: list[str]) -> Board:
    sheet = frame_goal(block, (start.height, start.width), 0, notes)
    names = {piece.name for piece in start.pieces}
    if start.axis_locked and sheet.size == RUSH_HOUR_SIZE and names.isdisjoint(rush_hour.MEANINGS):
        sheet = sheet.replaced(rush_hour.MEANINGS)
    return _lettered_goal(sheet, start, notes)


def _format_of(sheet: Sheet, block: Block, goal: Block | None) -> str:
    if sheet.size == RUSH_HOUR_SIZE and (
        len(block.rows) == 1 or (goal is None and rush_hour.is_traffic(sheet))
    ):
        return rush_hour.NAME
    marks = set().union(*(row.content for row in block.rows))
    if marks <= DIGITS:
        return digits.EITHER
    # Beside dots or spaces, digits are names, unless one of them marks several pieces.
    is_encoded = sheet.marks() <= DIGITS | {EMPTY} and split_piece(sheet.pieces())
    return digits.EITHER if is_encoded else NAME


def _refolded(block: Block, sheet: Sheet, notes: list[str]) -> Sheet:
    """Klotski's 20 characters may be broken into lines anywhere, if they are no board otherwise."""
    height, width = KLOTSKI_SIZE
    if sheet.size == KLOTSKI_SIZE or sum(len(row.content) for row in block.rows) != height * width:
        return sheet
    folded = fold(block, [cell for row in block.rows for cell in row.content], width)
    if split_piece(folded.pieces()) or not split_piece(sheet.pieces()):
        return sheet
    notes.append("Ignored the line breaks, and read the 20 characters as a 5x4 board.")
    return folded


def _is_list_of_boards(block: Block, sheet: Sheet) -> bool:
    """Is each line a Rush Hour board of its own, and the whole no drawing?"""
    side = RUSH_HOUR_SIZE[1]
    if len(block.rows) == 1 or any(len(row.content) != side**2 for row in block.rows):
        return False
    boards = (fold(block, row.content, side) for row in block.rows)
    return all(map(rush_hour.is_traffic, boards)) and split_piece(sheet.pieces()) is not None


def _one_width(sheet: Sheet, names: set[str] | None = None) -> Sheet:
    """Make a letter's narrow and full-width forms one: that in `names`, or else the narrow."""
    marks = sheet.marks()
    forms = {}
    for narrow in filter(str.isalnum, map(chr, range(128))):
        wide = chr(ord(narrow) + 0xFEE0)
        if wide in marks and narrow in (names or marks) and wide not in (names or ()):
            forms[wide] = narrow
        elif narrow in marks and names and wide in names and narrow not in names:
            forms[narrow] = wide
    return sheet.replaced(forms) if forms else sheet


def _lettered_board(sheet: Sheet, options: LoadOptions, notes: list[str]) -> Board:
    sheet = _one_width(sheet)
    marks = sheet.marks()
    if EMPTY not in marks and WALL in marks:
        sheet = sheet.replaced({WALL: EMPTY})
        notes.append("Read # as empty, not as a wall, since the drawing has no other empty cell.")
    elif EMPTY not in marks:
        notes.append("The board has no empty cell; an empty cell is a dot or a space.")
    elif doubtful := marks & _LOOK_EMPTY:
        notes.append(f"Read {min(doubtful)} as a piece; an empty cell is a dot or a space.")
    distinct = labels(sheet.source, characters(options["distinct"]), sheet)
    return board_of(sheet, whole_pieces(sheet, distinct), options["axis_locked"])


def _lettered_goal(sheet: Sheet, start: Board, notes: list[str]) -> Board:
    names = {piece.name for piece in start.pieces if piece.name}
    distinct = {piece.name for piece in start.pieces if piece.name and piece.distinct}
    sheet = _one_width(sheet, names)
    marks = sheet.marks()
    if marks <= DIGITS and marks.isdisjoint(names) and not start.walls:
        if distinct:
            raise refuse_labels(sheet.source)
        return digits.read_digits([sheet], None, start.axis_locked, notes)[0]
    if EMPTY not in marks and not start.walls:
        sheet = sheet.replaced({WALL: EMPTY})
    goal = goal_of(sheet, whole_pieces(sheet, distinct), start)
    if fault := reshaped(start, goal):
        raise sheet.error(fault[1], fault[0].cells)
    if names and (new := next((p for p in goal.pieces if p.name not in names), None)):
        notes.append(
            f"The board has no {new.name}, so the goal asks only for a piece of its shape."
        )
    return goal


def _no_goal(block: Block, sheet: Sheet) -> FormatError:
    """Say why no goal is understood, pointing at the slip if the board is nearly Klotski's."""
    height, width = sheet.size
    cause = (
        f"this {height}x{width} board has no goal; draw one after an empty line, or give a goal "
        "file. Only a 5x4 board with one 2x2 piece needs none"
    )
    if height == 1:
        cause += ", and a single line is a board only if it has 20 or 36 characters"
    usual = Counter(row.extent for row in block.rows).most_common(1)[0][0]
    longest = max(block.rows, key=lambda row: row.extent)
    if longest.extent > usual:
        return block.source.error(longest.line, f"this row is longer than most, and {cause}")
    return block.source.error(None, cause)
