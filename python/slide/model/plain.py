"""The plain picture of a board, one character a cell, and the letters that pieces get in it."""

from collections.abc import Callable, Iterable, Sequence

from slide.model.pieces import Cell, Piece
from slide.support.text import columns, padded

EMPTY = "."
WALL = "#"
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def picture(height: int, width: int, pieces: Sequence[Piece], walls: Iterable[Cell]) -> str:
    """Draw each piece with its name, or else with a letter that no neighbour has."""
    grid = dict.fromkeys(walls, WALL)
    for piece, mark in zip(pieces, lettering(pieces, lambda name: len(name) == 1), strict=True):
        grid.update(dict.fromkeys(piece.cells, mark))
    marks = {EMPTY, *grid.values()}
    cell_width = max(map(columns, marks))
    cells = {mark: padded(mark, cell_width) for mark in marks}
    return "\n".join(
        "".join(cells[grid.get((row, col), EMPTY)] for col in range(width)).rstrip()
        for row in range(height)
    )


def lettering(
    pieces: Sequence[Piece], fits: Callable[[str], bool], taken: Iterable[str] = ()
) -> list[str]:
    """A mark for each piece: its name if that `fits` and is safe to print, or else a letter.

    Letters go out in reading order. Once they run out they repeat, but not on neighbours.
    """
    marks = [p.name if p.name and _can_be_drawn(p.name) and fits(p.name) else "" for p in pieces]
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


def _can_be_drawn(name: str) -> bool:
    visible = name.isprintable() and " " not in name and columns(name[0]) > 0
    return visible and name not in (EMPTY, WALL)


def _neighbours(row: int, col: int) -> tuple[Cell, ...]:
    return (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)
