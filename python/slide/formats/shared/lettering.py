"""Choosing a character for each piece of a puzzle that is to be drawn, and drawing it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from string import ascii_lowercase, ascii_uppercase
from unicodedata import category

from slide.errors import InvalidPuzzle
from slide.formats.unwrap.rows import characters
from slide.model.board import Board
from slide.model.pieces import Piece, Shape
from slide.model.plain import EMPTY, WALL
from slide.support.text import shortened

# Ideographs and Hangul: enough letters for every cell of the largest board.
_MANY_LETTERS = ((0x4E00, 0x9FA6), (0xAC00, 0xD7A4), (0x3400, 0x4DB6), (0x20000, 0x2A6D7))


def alphabet() -> Iterator[str]:
    many = (map(chr, range(*block)) for block in _MANY_LETTERS)
    return chain(ascii_uppercase, ascii_lowercase, *many)


def is_plain(name: str) -> bool:
    """Is this one character, with no other meaning in any format?"""
    if name.isascii():
        return len(name) == 1 and (name.isalnum() or name in "*@$%&+?!<>^|")
    return category(name[0])[0] in "LNS" and characters("A" + name + "A") == ["A", name, "A"]


def lettered(
    boards: Sequence[Board], letters: Iterable[str], can_keep: Callable[[str], bool] = is_plain
) -> list[list[Piece]]:
    """The pieces of a board and of any goal, each with a letter of its own.

    A piece keeps its name where it can. One in the goal gets the letter of a piece of its kind.
    """
    labels: set[str] = set()
    for board in boards:
        counts = Counter(piece.name or "" for piece in board.pieces if piece.distinct)
        for label, count in counts.items():
            if count > 1:
                raise InvalidPuzzle(f"{count} pieces share the label {shortened(label)!r}")
            if not can_keep(label):
                raise InvalidPuzzle(f"the label {shortened(label)!r} cannot be drawn in one cell")
        labels.update(counts)
    names = {piece.name for board in boards for piece in board.pieces}
    fresh = (letter for letter in letters if letter not in names)

    def new_letter() -> str:
        if (letter := next(fresh, None)) is None:
            raise InvalidPuzzle("there are more pieces than letters")
        return letter

    taken = set(labels)
    start = []
    for piece in sorted(boards[0].pieces, key=lambda piece: piece[:2]):
        name = piece.name
        if not piece.distinct and (name is None or name in taken or not can_keep(name)):
            piece = piece._replace(name=new_letter())
        taken.add(piece.name or "")
        start.append(piece)
    return [start, *(_goal_pieces(goal, start, new_letter) for goal in boards[1:])]


def _goal_pieces(goal: Board, start: list[Piece], new_letter: Callable[[], str]) -> list[Piece]:
    free: dict[Shape, dict[str | None, None]] = {}
    for piece in reversed(start):
        if not piece.distinct:
            free.setdefault(piece.shape, {})[piece.name] = None
    standing = {piece[:2]: piece.name for piece in start}
    pieces, unnamed = [], []
    for piece in sorted(goal.pieces, key=lambda piece: piece[:2]):
        name = piece.name or standing.get(piece[:2])
        if piece.distinct:
            pieces.append(piece)
        elif name in free.get(piece.shape, ()):
            del free[piece.shape][name]
            pieces.append(piece._replace(name=name))
        else:
            unnamed.append(piece)
    for piece in unnamed:
        twins = free.get(piece.shape)
        pieces.append(piece._replace(name=twins.popitem()[0] if twins else new_letter()))
    return pieces


def drawn(board: Board, pieces: Iterable[Piece], empty: str = EMPTY, wall: str = WALL) -> list[str]:
    """The rows of the board with these named pieces on it."""
    grid = [[empty] * board.width for _ in range(board.height)]
    for row, col in board.walls:
        grid[row][col] = wall
    for row, col, shape, name, _ in pieces:
        for down, across in shape.cells:
            grid[row + down][col + across] = name or empty
    return list(map("".join, grid))
