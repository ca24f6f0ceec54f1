"""For readers of files that give each piece a line, or that only describe the goal's place."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from slide.errors import InvalidPuzzle
from slide.formats.advice import AboutFiles
from slide.formats.format import Reading
from slide.formats.source import Source
from slide.formats.unwrap.records import as_integer
from slide.formats.unwrap.scanning import lines_of
from slide.messages import Text
from slide.model.board import Board, MisplacedPieces
from slide.model.piece_rules import Axis
from slide.model.pieces import MAX_SIDE, Cell, Piece, Shape, side_length
from slide.support.text import shortened

SEVERAL = AboutFiles(
    "a second puzzle starts here; give one at a time",
    "a second puzzle starts here; paste one at a time",
)
_MAX_LINES = 4 * MAX_SIDE**2
_MAX_GOALS = 1000
SEPARATORS = ' \t,;"'
# A line's number and its text.
Numbered = tuple[int, str]


def filled_lines(text: str) -> Iterator[Numbered]:
    """The lines that are neither blank nor a comment."""
    for number, line in enumerate(lines_of(text), 1):
        if line.strip(SEPARATORS) and not re.match(r'[\s"]*(#+ |; |//\s)', line):
            yield number, line


def puzzle_lines(source: Source) -> list[Numbered]:
    """The filled lines of a file that holds one puzzle."""
    if source.text.count("\n") > _MAX_LINES:
        raise source.error(None, f"the file has more than {_MAX_LINES:,} lines")
    return list(filled_lines(source.text))


def number_in(source: Source, line: int, word: str) -> int:
    """The whole number that a field of this line gives."""
    if not re.fullmatch(r"[-+]?\d{1,9}", plain := as_integer(word)):
        start = source.line(line).find(word)
        cause = f"'{shortened(word)}' is not a whole number of at most nine digits"
        raise source.error(line, cause, (start, start + len(word)))
    return int(plain)


def side(source: Source, line: int | None, value: int, what: str) -> int:
    try:
        return side_length(value, what)
    except InvalidPuzzle as error:
        raise source.error(line, str(error)) from None


def vehicle(
    source: Source, line: int, name: str, place: Cell, orientation: str, length: int
) -> tuple[Piece, Axis]:
    """A vehicle whose orientation is h or v."""
    if orientation.lower() not in ("h", "v"):
        raise source.error(line, "the orientation must be h or v")
    side(source, line, length, "the length")
    if orientation.lower() == "h":
        return Piece(*place, Shape.rectangle(1, length), name), "horizontal"
    return Piece(*place, Shape.rectangle(length, 1), name), "vertical"


def traffic_rules(vehicles: Iterable[tuple[Piece, Axis]]) -> dict[str, Any]:
    """Vehicles slide along their length. Only one of a single cell needs a lock of its own."""
    locks = {car.name: axis for car, axis in vehicles if car.height == car.width}
    return {"axis_locked": True, "locks": locks}


def placed(
    source: Source, size: Cell, pieces: Iterable[Piece], lines: Sequence[int], **rules: Any
) -> Board:
    """The board, or an error on the line of a piece that does not fit."""
    try:
        return Board(*size, pieces, **rules)
    except MisplacedPieces as error:
        *other, line = (lines[index] for index in error.indices)
        # The fault's cell is left out, since the file may count otherwise.
        fault = f"overlaps that of line {other[0]}" if other else error.fault.split(" at (")[0]
        raise source.error(line, f"this piece {fault}") from None


def places(
    piece: Piece, size: Cell, within: Iterable[Cell], covering: Iterable[Cell] = ()
) -> Iterator[Piece]:
    """The piece at each place where it lies within some cells and covers others."""
    height, width = size

    def mask(cells: Iterable[Cell]) -> int:
        return sum(1 << row * width + col for row, col in cells)

    inset = -piece.shape._left
    body = mask((row, col + inset) for row, col in piece.shape.cells)
    allowed, needed = mask(within), mask(covering)
    for row in range(height - piece.height + 1):
        for col in range(width - piece.width + 1):
            cells = body << row * width + col
            if cells & allowed == cells and cells & needed == needed:
                yield piece._replace(row=row, col=col + inset)


def any_of(source: Source, start: Board, ends: Iterable[Piece], notes: list[Text]) -> Reading:
    """The puzzle of bringing one piece to any of these places."""
    first, *others = (start._with_pieces([end]) for end in islice(ends, _MAX_GOALS + 1))
    if len(others) == _MAX_GOALS:
        raise source.error(None, f"the goal allows more than {_MAX_GOALS:,} places")
    return Reading(start, first, notes, other_goals=tuple(others))
