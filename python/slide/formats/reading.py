"""What the readers share: the user's options, what a file held, and the puzzle made of that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from slide.errors import FormatError
from slide.formats.sheet import Sheet
from slide.formats.source import Source
from slide.model.board import Board
from slide.model.kinds import Kind
from slide.model.pieces import Piece, Shape, shape_in_words
from slide.model.plain import EMPTY, WALL
from slide.model.puzzle import Puzzle
from slide.support.text import shortened

KLOTSKI_NOTE = "Took Klotski's goal: the 2x2 piece in the middle of the bottom edge."


class Reading(NamedTuple):
    """A board, and its goal or else the error, `lack`, that says why it has none."""

    start: Board
    goal: Board | None
    notes: list[str]
    name: str | None = None
    # The goal has a size line, and so is full even if its pieces are not the board's.
    is_full: bool = False
    lack: FormatError | None = None

    def puzzle(self, source: Source, partial: bool, name: str | None) -> Puzzle:
        start, goal = self.start, self.goal
        if goal is None:
            raise self.lack or source.error(
                None, "this board has no goal; give a goal file as well"
            )
        partial = partial or not (self.is_full or has_all_pieces(start, goal))
        notes = [*self.notes, *(_twin_notes(start, goal) if partial else ())]
        return Puzzle(start, goal, partial=partial, name=self.name or name, notes=notes)


def whole_puzzle_note(name: str) -> str:
    return f"{name} is a whole puzzle; took its goal, not its starting layout."


def kinds(board: Board, rules: Board | None = None) -> Counter[Kind]:
    """A goal that is not yet part of a puzzle needs its start, as `rules`."""
    return Counter(map((rules or board)._kind_of, board.pieces))


def has_all_pieces(start: Board, goal: Board) -> bool:
    return len(start.pieces) == len(goal.pieces) and kinds(start) == kinds(goal, start)


def board_of(sheet: Sheet, pieces: Iterable[Piece], axis_locked: bool) -> Board:
    return Board(*sheet.size, pieces, walls=sheet.cells_of(WALL), axis_locked=axis_locked)


def goal_of(sheet: Sheet, pieces: list[Piece], start: Board) -> Board:
    """The goal's board. It may repeat the walls or leave them out, but not move or cover them."""
    if stray := [cell for cell in sheet.cells_of(WALL) if cell not in start.walls]:
        raise sheet.error("the goal has a wall where the board has none", stray)
    for row, col in sorted(start.walls):
        if (mark := sheet.rows[row][col]) not in (EMPTY, WALL):
            raise sheet.error(f"in the goal, {mark} covers a wall", [(row, col)])
    return start._with_pieces(pieces)


def reshaped(start: Board, goal: Board) -> tuple[Piece, str] | None:
    """A piece of the goal that has another shape than its namesake, and a sentence on it.

    A goal that has all the board's shapes is only lettered afresh.
    """
    shapes = {piece.name: piece.shape for piece in start.pieces}
    for piece in goal.pieces:
        shape = shapes.get(piece.name, piece.shape)
        if shape is not piece.shape and shape != piece.shape:
            if has_all_pieces(start, goal):
                break
            before, after = shape_in_words(shape), shape_in_words(piece.shape)
            after = "another shape" if after == before else after
            return piece, f"{piece.name} is {before} on the board, but {after} in the goal"
    return None


def labels(source: Source, names: Iterable[str], sheet: Sheet) -> set[str]:
    """The sheet's characters that are named as distinct. Spaces and commas may part the names."""
    wanted = list(names)
    marks = sheet.marks() - {EMPTY, WALL} if wanted else set()
    found = {name for name in wanted if name in marks}
    for name in wanted:
        if name not in marks and name not in " ,":
            cause = f"{shortened(name)} is named as distinct, but no piece has that character"
            raise source.error(None, cause)
    return found


def refuse_labels(source: Source) -> FormatError:
    return source.error(None, "pieces can be distinct only by their letters, and these have none")


def klotski_goal(start: Board, notes: list[str]) -> Board | None:
    """The goal of a 5x4 board with one 2x2 piece: that piece at the exit."""
    square = Shape.rectangle(2, 2)
    squares = [piece for piece in start.pieces if piece.shape == square]
    if (start.height, start.width, len(squares)) != (5, 4, 1):
        return None
    at_exit = squares[0]._replace(row=3, col=1)
    if not start.walls.isdisjoint(at_exit.cells):
        return None
    notes.append(KLOTSKI_NOTE)
    return start._with_pieces([at_exit])


def _twin_notes(start: Board, goal: Board) -> list[str]:
    shown = {p.shape: p.name for p in reversed(goal.pieces) if p.name and not p.distinct}
    twins: dict[Shape, list[str]] = {}
    for piece in start.pieces if shown else ():
        if piece.shape in shown and piece.name and not piece.distinct:
            twins.setdefault(piece.shape, []).append(piece.name)
    groups = [(shown[shape], names) for shape, names in twins.items() if len(names) > 1]
    return [
        f"{shortened(', '.join(names))} have the same shape, so any of them may take {name}'s "
        f"place in the goal; --distinct {name if name in names else names[0]} tells them apart."
        for name, names in groups[:3]
    ]
