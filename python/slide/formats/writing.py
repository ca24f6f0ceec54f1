"""Writing a puzzle or a board in any format that can hold it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from string import ascii_uppercase

from slide.errors import InvalidPuzzle
from slide.formats import dialects, digits, rush_hour
from slide.formats.blocks import ONE_LINE, RUSH_HOUR_SIZE
from slide.formats.lettering import alphabet, drawn, is_plain, lettered
from slide.formats.numbers import Dialect, piece_lines, require_plain
from slide.formats.readers import check_format
from slide.formats.reading import has_all_pieces, kinds
from slide.formats.sheet import split_piece
from slide.model.board import Board
from slide.model.pieces import Piece, shape_in_words
from slide.model.plain import EMPTY, WALL
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle
from slide.support.text import printable, shortened


def to_text(puzzle: Puzzle | Producer, format: str = "drawing") -> str:
    """The puzzle, or a board alone, as text that `parse` reads back.

    Raises InvalidPuzzle, with the reason, if the format cannot hold it.
    """
    board, goal = to_texts(puzzle, format)
    return board if goal is None else f"{board}\n{dialects.GOAL_LINE}\n{goal}"


def to_texts(puzzle: Puzzle | Producer, format: str) -> tuple[str, str | None]:
    """The text of the puzzle's file, and that of the goal's if the format keeps it in another."""
    check_format(format)
    subject = puzzle if isinstance(puzzle, Puzzle) else Board.of(puzzle)
    try:
        if format in dialects.BY_NAME:
            return _numbers(subject, dialects.BY_NAME[format])
        return _WRITERS[format](subject), None
    except InvalidPuzzle as error:
        what = "puzzle" if isinstance(subject, Puzzle) else "board"
        raise InvalidPuzzle(f"the {format} format cannot hold this {what}: {error}") from None


def _boards(subject: Puzzle | Board) -> list[Board]:
    return [subject.start, subject.goal] if isinstance(subject, Puzzle) else [subject]


def _drawable(subject: Puzzle | Board) -> list[Board]:
    """The boards, if a goal that shows only some pieces may be read as partial."""
    boards = _boards(subject)
    if isinstance(subject, Puzzle) and not subject.partial and kinds(boards[1]) < kinds(boards[0]):
        raise InvalidPuzzle("its goal is full, yet lacks pieces; --partial makes it partial")
    return boards


def _unlabelled(boards: list[Board]) -> list[Board]:
    """The boards without their labels, if these tell no two pieces of one shape apart."""
    if not any(piece.distinct for board in boards for piece in board.pieces):
        return boards
    all_kinds = {kind for board in boards for kind in kinds(board)}
    kinds_of_shape = Counter(kind.shape for kind in all_kinds)
    if needed := sorted(k.label for k in all_kinds if k.label and kinds_of_shape[k.shape] > 1):
        raise InvalidPuzzle(f"it has distinct pieces ({shortened(', '.join(needed))})")
    return [b._with_pieces(p._replace(distinct=False) for p in b.pieces) for b in boards]


def _numbers(subject: Puzzle | Board, dialect: Dialect) -> tuple[str, str | None]:
    boards = _unlabelled(_boards(subject))
    for board in boards:
        require_plain(board)
    size_line = f"{boards[0].height} {boards[0].width}\n"
    text = size_line + piece_lines(boards[0], dialect)
    if not isinstance(subject, Puzzle):
        return text, None
    goal = piece_lines(boards[1], dialect)
    if subject.partial and boards[0].pieces and not goal:
        raise InvalidPuzzle("its goal shows no piece")
    # Only Slide's own dialect has a size line as a rule, but only that line makes a goal full.
    is_implied = goal and dialect.name != "slide" and has_all_pieces(*boards)
    return text, goal if (subject.partial and goal) or is_implied else size_line + goal


def _drawings(subject: Puzzle | Board, pictures: list[list[str]]) -> str:
    board = _boards(subject)[0]
    if board.height == 1 and board.width in ONE_LINE:
        raise InvalidPuzzle(f"one row of {board.width} cells would be read as a folded board")
    name = subject.name if isinstance(subject, Puzzle) else None
    title = f"; {shortened(printable(name), 200)}\n" if name else ""
    return title + "\n\n".join(map("\n".join, pictures)) + "\n"


def _drawing(subject: Puzzle | Board) -> str:
    boards = _drawable(subject)
    if boards[0].axis_locked:
        raise InvalidPuzzle("it has axis locks")
    boards = _unlabelled(boards)
    if any(split_piece(board.pieces) for board in boards):
        raise InvalidPuzzle("a piece is in separate patches")
    names = {piece.name for board in boards for piece in board.pieces}

    def can_keep(name: str) -> bool:
        """A reader takes a full-width letter for its narrow form, if both occur."""
        return is_plain(name) and not ("\uff01" <= name <= "\uff5e" and _narrow(name) in names)

    letters = (letter for letter in alphabet() if chr(ord(letter) + 0xFEE0) not in names)
    pictures = list(map(drawn, boards, lettered(boards, letters, can_keep)))
    if boards[0].walls and not any(EMPTY in row for row in pictures[0]):
        raise InvalidPuzzle(f"it has walls and no empty cell, so {WALL} would be read as empty")
    return _drawings(subject, pictures)


def _narrow(name: str) -> str:
    return chr(ord(name[0]) - 0xFEE0)


def _digits(subject: Puzzle | Board, reading: str) -> str:
    digit_of = {size: digit for digit, size in digits.SIZES[reading].items()}
    pictures = []
    for board in _unlabelled(_drawable(subject)):
        require_plain(board)
        if other := next((p for p in board.pieces if (p.height, p.width) not in digit_of), None):
            raise InvalidPuzzle(f"no digit stands for a {shape_in_words(other.shape)} piece")
        pieces = [
            piece._replace(name=digit_of[piece.height, piece.width]) for piece in board.pieces
        ]
        pictures.append(drawn(board, pieces, empty="0"))
    return _drawings(subject, pictures)


def _json(subject: Puzzle | Board) -> str:
    boards = _drawable(subject)
    pieces = lettered(boards, alphabet(), _fits_json)
    on_board = [piece.name or "" for piece in pieces[0] if piece.distinct]
    if absent := {p.name for p in pieces[-1] if p.distinct} - set(on_board):
        raise InvalidPuzzle(f"the goal has a label that the board lacks: {absent.pop()}")
    document: dict[str, object] = {}
    if isinstance(subject, Puzzle) and subject.name:
        document["name"] = printable(subject.name)
    document |= zip(("start", "goal"), map(drawn, boards, pieces), strict=False)
    document |= {"distinct": "".join(on_board), "axis_locked": boards[0].axis_locked}
    return json.dumps(document, ensure_ascii=False) + "\n"


def _fits_json(name: str) -> bool:
    return is_plain(name) or (len(name) == 1 and "!" <= name <= "~" and name not in (EMPTY, WALL))


def _rush_hour(subject: Puzzle | Board) -> str:
    start = _boards(subject)[0]
    if (start.height, start.width) != RUSH_HOUR_SIZE:
        raise InvalidPuzzle(f"the board is {start.height}x{start.width}, not 6x6")
    if not start.axis_locked:
        raise InvalidPuzzle("it has no axis locks")
    if other := next((p for p in start.pieces if not rush_hour.is_car(p.shape)), None):
        raise InvalidPuzzle(f"a piece of {shape_in_words(other.shape)} is no car")
    red = _red_car(subject)
    cars = [
        car._replace(name=rush_hour.RED_CAR if car == red else car.name, distinct=car == red)
        for car in start.pieces
    ]
    (cars,) = lettered(
        [start._with_pieces(cars)], ascii_uppercase, set(ascii_uppercase).__contains__
    )
    return "".join(drawn(start, cars, empty="o", wall="x")) + "\n"


def _red_car(subject: Puzzle | Board) -> Piece:
    """The one car that can meet the goal. Cars never pass, so no other label can matter."""
    if isinstance(subject, Puzzle) and subject.partial and len(subject.goal.pieces) == 1:
        (end,) = subject.goal.pieces
        kind = end.row, end.shape, end.label
        cars = [car for car in subject.start.pieces if (car.row, car.shape, car.label) == kind]
        if cars and end.height == 1 and end.col + end.width == subject.start.width:
            return max(cars, key=lambda car: car.col)
    elif isinstance(subject, Puzzle) and len(subject.start.pieces) == 1 and not subject.partial:
        return _red_car(Puzzle(subject.start, subject.goal, partial=True))
    raise InvalidPuzzle("its goal must be to drive one car to the right edge")


_WRITERS: dict[str, Callable[[Puzzle | Board], str]] = {
    "drawing": _drawing,
    digits.EITHER: partial(_digits, reading=next(iter(digits.SIZES))),
    **{reading: partial(_digits, reading=reading) for reading in digits.SIZES},
    "json": _json,
    rush_hour.NAME: _rush_hour,
}
