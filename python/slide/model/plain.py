"""The plain picture of a board, and the marks that pieces and doors get in it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from slide.model.pieces import Cell, Piece
from slide.support.text import columns, listed, padded, printable, shortened

EMPTY = "."
WALL = "#"
PAGE_WIDTH = 80
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
DOOR_MARKS = "-=~+:"
_MAX_DOORS_EXPLAINED = 12
# In columns.
_NAME_THAT_ALWAYS_FITS = 4
_WIDEST_NAME = 16
# The digits of the last tile on the largest board.
_WIDEST_NUMBER = 5


class MarkedDoor(NamedTuple):
    """The cells that just these `owners` may enter."""

    mark: str
    owners: list[str]
    cells: list[Cell]


def picture(
    height: int,
    width: int,
    pieces: Sequence[Piece],
    walls: Iterable[Cell],
    doors: Mapping[str, frozenset[Cell]],
) -> str:
    """Draw each piece with its name, or else with a letter that no neighbour has."""
    marked, widest = marked_doors(doors), widest_name(PAGE_WIDTH // width)
    reserved = {door.mark for door in marked}
    letters = lettering(pieces, lambda name: fits_in(name, widest) and name not in reserved)
    grid = dict.fromkeys(walls, WALL) | {cell: door.mark for door in marked for cell in door.cells}
    for piece, mark in zip(pieces, letters, strict=True):
        grid.update(dict.fromkeys(piece.cells, mark))
    marks = {EMPTY, *grid.values()}
    cell_width = max(map(columns, marks)) + need_spaces(marks)
    digits = cell_width - need_spaces(marks) if all(map(str.isdecimal, letters)) else 0
    cells = {mark: padded(mark.rjust(digits), cell_width) for mark in marks}
    rows = [
        "".join(cells[grid.get((row, col), EMPTY)] for col in range(width)).rstrip()
        for row in range(height)
    ]
    drawn_as = {p.name: mark for p, mark in zip(pieces, letters, strict=True) if p.name in doors}
    legend = door_legend(marked, lambda name: drawn_as.get(name) or printable(shortened(name)))
    return "\n".join(rows + legend)


def widest_name(room: int) -> int:
    """The columns that a name may take, where there is `room` for a cell and what parts it."""
    return max(_NAME_THAT_ALWAYS_FITS, min(room - 2, _WIDEST_NAME))


def fits_in(name: str, widest: int) -> bool:
    """A tile's number always fits, since no letter could stand in for it."""
    return columns(name) <= (max(widest, _WIDEST_NUMBER) if name.isdecimal() else widest)


def need_spaces(marks: Iterable[str]) -> bool:
    """Whether these marks would run into each other."""
    return any(len(mark) > 1 and columns(mark) > columns(mark[0]) for mark in marks)


def marked_doors(doors: Mapping[str, frozenset[Cell]]) -> list[MarkedDoor]:
    """The doors in reading order. Each has a mark of its own, or if they are too many, none has."""
    names = defaultdict(list)
    for name, cells in doors.items():
        names[cells].append(name)
    shared_by = defaultdict(list)
    for cells in names:
        for cell in cells:
            shared_by[cell].append(cells)
    found = defaultdict(list)
    for cell in sorted(shared_by):
        found[tuple(shared_by[cell])].append(cell)
    marks = DOOR_MARKS if len(found) <= len(DOOR_MARKS) else DOOR_MARKS[0] * len(found)
    return [
        MarkedDoor(mark, sorted(name for cells in sets for name in names[cells]), door)
        for mark, (sets, door) in zip(marks, found.items(), strict=False)
    ]


def door_legend(doors: Sequence[MarkedDoor], called: Callable[[str], str]) -> list[str]:
    """A sentence for each door. `called` gives a name as the reader should see it."""
    legend = []
    for mark, owners, cells in doors[:_MAX_DOORS_EXPLAINED]:
        place = f" at {listed(map(str, cells))}" if len(doors) > len(DOOR_MARKS) else ""
        legend.append(f"The {mark}{place} is a door for {listed(map(called, owners))} only.")
    if more := len(doors) - len(legend):
        legend.append(f"... and {more:,} more.")
    return legend


def lettering(
    pieces: Sequence[Piece], fits: Callable[[str], bool], taken: Iterable[str] = ()
) -> list[str]:
    """A mark for each piece: its name if that `fits` and is safe to print, or else a letter.

    Letters go out in reading order. Once they run out they repeat, but not on neighbours.
    """
    marks = [p.name if p.name and can_be_drawn(p.name) and fits(p.name) else "" for p in pieces]
    if all(marks):
        return marks
    used = {*taken, *marks}
    letters = [letter for letter in _LETTERS if letter not in used] or list(_LETTERS)
    grid = {cell: mark for p, mark in zip(pieces, marks, strict=True) if mark for cell in p.cells}
    unnamed = sorted((pieces[index].cells, index) for index, mark in enumerate(marks) if not mark)
    for turn, (cells, index) in enumerate(unnamed):
        if turn < len(letters):
            letter = letters[turn]
        else:
            beside = {grid.get(cell) for row, col in cells for cell in _neighbours(row, col)}
            choices = (letters[(turn + skip) % len(letters)] for skip in range(len(letters)))
            letter = next((choice for choice in choices if choice not in beside), "?")
        marks[index] = letter
        grid.update(dict.fromkeys(cells, letter))
    return marks


def can_be_drawn(name: str) -> bool:
    visible = name.isprintable() and " " not in name and columns(name[0]) > 0
    return visible and name not in (EMPTY, WALL)


def _neighbours(row: int, col: int) -> tuple[Cell, ...]:
    return (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)
